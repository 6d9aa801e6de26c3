//! `tagwire breaking`: compares a schema with an earlier one.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use tagwire::schema::Schema;

use crate::files::{Output, is_standard};
use crate::schema::Includes;
use crate::{Result, is_closed_pipe};

/// The exit code for breaking changes. A failure has 1, and wrong arguments have 2.
const BREAKS: u8 = 3;

const EXAMPLES: &str = "\
The exit code is 3 if there are breaking changes.

Examples:
  tagwire breaking proto --against released.binpb
  tagwire breaking proto --against ../main/proto";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Breaking {
    /// The new schema: .proto files, a folder of them, or a descriptor set
    #[arg(value_name = "SCHEMA", required = true)]
    schema: Vec<PathBuf>,
    /// The earlier schema, in any of the same forms
    #[arg(long, value_name = "SCHEMA", required = true, num_args = 1..)]
    against: Vec<PathBuf>,
    #[command(flatten)]
    includes: Includes,
    /// As --include, for the earlier schema [default: the same folders]
    #[arg(long, value_name = "DIR")]
    against_include: Vec<OsString>,
}

impl Breaking {
    pub(crate) fn run(self) -> Result<ExitCode> {
        if self.schema.iter().chain(&self.against).filter(|path| is_standard(path)).count() > 1 {
            return Err("only one of the schemas can come from standard input".into());
        }
        let now = self.includes.load(&self.schema)?;
        let includes =
            if self.against_include.is_empty() { self.includes } else { Includes { include: self.against_include } };
        let changes = Schema::new().pool(&now).breaking_changes(&includes.load(&self.against)?)?;
        let mut output = Output::open(None)?;
        let written = changes.iter().try_for_each(|change| writeln!(output, "{change}"));
        match written.map_err(Into::into).and_then(|()| output.finish()) {
            // The verdict stands even if no one reads the whole list.
            Err(error) if !is_closed_pipe(&*error) => Err(error),
            _ => Ok(if changes.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(BREAKS) }),
        }
    }
}
