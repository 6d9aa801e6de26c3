//! `tagwire import`: the importer's options as flags.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use tagwire::schema::Importer;

use crate::Result;
use crate::files::Output;
use crate::schema::Includes;

const EXAMPLES: &str = "\
Examples:
  tagwire import -I proto proto/shop/order.proto --out src/shop.rs
  tagwire import --descriptor-set shop.binpb --out src/shop.rs --borrowed";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Import {
    /// The files to import, or names of files in the descriptor set
    #[arg(value_name = "FILE.proto", required_unless_present = "descriptor_set")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    includes: Includes,
    /// A FileDescriptorSet to import; may be repeated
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
    #[arg(long, conflicts_with = "no_std")]
    services: bool,
    /// The path of a type that implements tagwire::grpc::Limits, for all services
    #[arg(long, value_name = "TYPE", requires = "services")]
    service_limits: Option<String>,
    /// Make the string fields at this full name bytes, which need not be UTF-8; may be repeated
    #[arg(long, value_name = "PATH")]
    string_as_bytes: Vec<String>,
}

impl Import {
    pub(crate) fn run(self) -> Result {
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
        let importer = self.string_as_bytes.into_iter().fold(importer, Importer::string_as_bytes);
        let importer =
            self.includes.entries().fold(importer, |importer, (prefix, path)| importer.include_as(&prefix, path));
        let importer = self.descriptor_set.into_iter().fold(importer, Importer::descriptor_set_file);
        if let Some(out) = self.out.as_ref().filter(|out| Output::is_file(out)) {
            return Ok(importer.write_to(out)?);
        }
        let mut output = Output::open(self.out.as_deref())?;
        output.write_all(importer.generate()?.as_bytes())?;
        output.finish()
    }
}
