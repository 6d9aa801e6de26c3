//! `tagwire import`: the importer's inputs and outputs. Its other options are in `import_flags`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use tagwire::schema::Importer;

use crate::Result;
use crate::files::Output;
use crate::import_flags::ImportFlags;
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
    /// Write a file for each package beside the one of --out, which includes them
    #[arg(long, requires = "out")]
    file_per_package: bool,
    /// Also write the schema here, as a FileDescriptorSet
    #[arg(long, value_name = "FILE", requires = "out")]
    file_descriptor_set_path: Option<PathBuf>,
    #[command(flatten)]
    flags: ImportFlags,
}

impl Import {
    pub(crate) fn run(self) -> Result {
        let importer = self.flags.importer().files(self.files).file_per_package(self.file_per_package);
        let writes_set = self.file_descriptor_set_path.is_some();
        let importer = self.file_descriptor_set_path.into_iter().fold(importer, Importer::file_descriptor_set_path);
        let importer =
            self.includes.entries().fold(importer, |importer, (prefix, path)| importer.include_as(&prefix, path));
        let importer = self.descriptor_set.into_iter().fold(importer, Importer::descriptor_set_file);
        if let Some(out) = self.out.as_ref().filter(|out| Output::is_file(out)) {
            return Ok(importer.write_to(out)?);
        }
        if writes_set {
            return Err("--file-descriptor-set-path needs --out to be a file".into());
        }
        let mut output = Output::open(self.out.as_deref())?;
        output.write_all(importer.generate()?.as_bytes())?;
        output.finish()
    }
}
