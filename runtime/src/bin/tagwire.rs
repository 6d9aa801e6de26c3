//! The `tagwire` command: arguments in, one call of the library out.

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser};
use tagwire::schema::Importer;

/// Protocol Buffers for Rust, code first.
#[derive(Parser)]
#[command(name = "tagwire", version)]
enum Command {
    /// Write Rust source, with tagwire's derives, for .proto files or a descriptor set.
    #[command(after_help = EXAMPLES)]
    Import(Import),
}

const EXAMPLES: &str = "\
Examples:
  tagwire import -I proto proto/shop/order.proto --out src/shop.rs
  tagwire import --descriptor-set shop.binpb --out src/shop.rs --borrowed";

#[derive(Args)]
struct Import {
    /// The files to import, in proto2 or proto3; or names of files in the descriptor set
    #[arg(value_name = "FILE.proto", required_unless_present = "descriptor_set")]
    files: Vec<PathBuf>,
    /// A folder to search for files and their imports; may be repeated [default: .]
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,
    /// A FileDescriptorSet to import, in any syntax or edition; may be repeated
    #[arg(long, value_name = "FILE")]
    descriptor_set: Vec<PathBuf>,
    /// The file to write, left untouched on failure [default: standard output]
    #[arg(short, long, value_name = "FILE.rs")]
    out: Option<PathBuf>,
    /// Write arena structs, which borrow from the input and are read with decode_in
    #[arg(long, conflicts_with_all = ["inline_strings", "shared"])]
    borrowed: bool,
    /// Use CompactString for strings (needs tagwire's feature compact_str)
    #[arg(long, conflicts_with = "shared")]
    inline_strings: bool,
    /// Use SharedStr and Bytes, which decode_shared slices from the input
    #[arg(long)]
    shared: bool,
    /// Leave out builders, for a quicker build
    #[arg(long)]
    no_builders: bool,
    /// Give messages Serialize and Deserialize, as ProtoJSON (needs tagwire's feature serde)
    #[arg(long)]
    serde: bool,
    /// Add a function `registry` that lists every type and extension
    #[arg(long)]
    registry: bool,
    /// Take collections from alloc, for a no_std crate
    #[arg(long)]
    no_std: bool,
    /// Write a tonic client and server for each service (needs tagwire's feature tonic)
    #[arg(long, conflicts_with_all = ["borrowed", "no_std"])]
    services: bool,
    /// The path of a type that implements tagwire::grpc::Limits, for all services
    #[arg(long, value_name = "TYPE", requires = "services")]
    service_limits: Option<String>,
}

impl Import {
    fn run(self) -> Result<(), Box<dyn Error>> {
        let importer = Importer::new()
            .borrowed(self.borrowed)
            .inline_strings(self.inline_strings)
            .shared(self.shared)
            .builders(!self.no_builders)
            .serde(self.serde)
            .registry(self.registry)
            .no_std(self.no_std)
            .services(self.services)
            .files(self.files);
        let importer = self.service_limits.into_iter().fold(importer, Importer::service_limits);
        let importer = self.include.into_iter().fold(importer, Importer::include);
        let importer = self.descriptor_set.into_iter().fold(importer, Importer::descriptor_set_file);
        match self.out {
            Some(out) => Ok(importer.write_to(out)?),
            None => match io::stdout().write_all(importer.generate()?.as_bytes()) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
                written => Ok(written?),
            },
        }
    }
}

fn main() -> ExitCode {
    let Command::Import(import) = Command::parse();
    match import.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
