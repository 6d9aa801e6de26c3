//! The `tagwire` command. Each subcommand has a file, and `schema`, `files` and `progress` are what they share.

mod breaking;
mod compile;
mod convert;
mod files;
mod import;
mod import_flags;
mod inspect;
mod progress;
mod schema;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Protocol Buffers for Rust, code first.
#[derive(Parser)]
#[command(name = "tagwire", version)]
enum Command {
    /// Write Rust source, with tagwire's derives, for .proto files or a descriptor set.
    Import(Box<import::Import>),
    /// Compile .proto files to a descriptor set, as protoc does.
    Compile(compile::Compile),
    /// Convert messages between binary, JSON and text format.
    Convert(convert::Convert),
    /// Show the offsets, numbers and values in a binary message, even a damaged one.
    Inspect(inspect::Inspect),
    /// List the changes to a schema that would break stored data.
    Breaking(breaking::Breaking),
}

fn main() -> ExitCode {
    let succeeded = |()| ExitCode::SUCCESS;
    let outcome = match Command::parse() {
        Command::Import(command) => command.run().map(succeeded),
        Command::Compile(command) => command.run().map(succeeded),
        Command::Convert(command) => command.run().map(succeeded),
        Command::Inspect(command) => command.run().map(succeeded),
        Command::Breaking(command) => command.run(),
    };
    outcome.unwrap_or_else(|error| {
        if is_closed_pipe(&*error) {
            return ExitCode::SUCCESS;
        }
        report(format_args!("error: {error}\n"));
        ExitCode::FAILURE
    })
}

/// A reader that has seen enough, such as `head`, is no failure.
fn is_closed_pipe(error: &(dyn Error + 'static)) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes to standard error. If that is closed there is no one to tell, and `eprint!` would panic.
fn report(text: std::fmt::Arguments<'_>) {
    _ = io::stderr().write_fmt(text);
}
