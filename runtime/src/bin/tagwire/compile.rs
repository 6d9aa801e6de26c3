//! `tagwire compile`: .proto files in, a descriptor set out. protoc's spellings of the flags work too.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use tagwire::Message;
use tagwire::schema::Compiler;

use crate::Result;
use crate::files::Output;
use crate::schema::{self, Includes};

const EXAMPLES: &str = "\
Examples:
  tagwire compile -I proto proto/shop/order.proto -o shop.binpb --include-imports
  tagwire compile proto -o all.binpb --include-source-info";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Compile {
    /// The files to compile; a folder stands for all those under it, and - for standard input
    #[arg(value_name = "FILE.proto", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    includes: Includes,
    /// A FileDescriptorSet whose files can be imported, or a list of them; may be repeated
    #[arg(long, value_name = "SET", alias = "descriptor_set_in")]
    descriptor_set: Vec<OsString>,
    /// The file to write, left untouched on failure [default: standard output]
    #[arg(short, long, value_name = "SET", alias = "descriptor_set_out")]
    out: Option<PathBuf>,
    /// Also write all that the files import
    #[arg(long, alias = "include_imports")]
    include_imports: bool,
    /// Keep positions and comments
    #[arg(long, alias = "include_source_info")]
    include_source_info: bool,
}

impl Compile {
    pub(crate) fn run(self) -> Result {
        let compiler = self.includes.compiler(&self.files)?;
        let compiler =
            self.descriptor_set.iter().flat_map(env::split_paths).fold(compiler, Compiler::descriptor_set_file);
        let set = schema::compile(
            &compiler.include_imports(self.include_imports).include_source_info(self.include_source_info),
        )?;
        let mut output = Output::open_binary(self.out.as_deref())?;
        set.write_to(&mut output)?;
        // The process ends now, and freeing a large set piece by piece would only delay that.
        std::mem::forget(set);
        output.finish()
    }
}
