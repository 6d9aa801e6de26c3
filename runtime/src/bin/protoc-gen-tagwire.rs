//! The importer as a plugin of protoc and buf. Its options are the flags of `tagwire import`, without their dashes.

#[path = "tagwire/import_flags.rs"]
mod import_flags;

use std::error::Error;
use std::io::{self, IsTerminal, Read, Write};
use std::process::ExitCode;

use clap::Parser;
use tagwire::Message;

/// What we read of `google.protobuf.compiler.CodeGeneratorRequest`.
#[derive(Message)]
#[message(no_builder, no_accessors)]
struct Request<'a> {
    #[field(1)]
    file_to_generate: Vec<&'a str>,
    #[field(2)]
    parameter: &'a str,
    #[field(15)]
    proto_file: Vec<&'a [u8]>,
}

/// A `FileDescriptorSet` whose files stay encoded.
#[derive(Message)]
#[message(no_builder, no_accessors)]
struct Set<'a> {
    #[field(1)]
    file: Vec<&'a [u8]>,
}

/// `google.protobuf.compiler.CodeGeneratorResponse`.
#[derive(Message)]
#[message(no_builder, no_accessors)]
struct Response {
    #[field(1)]
    error: String,
    #[field(2)]
    supported_features: u64,
    #[field(3)]
    minimum_edition: i32,
    #[field(4)]
    maximum_edition: i32,
    #[field(15)]
    file: Vec<File>,
}

#[derive(Message)]
#[message(no_builder, no_accessors)]
struct File {
    #[field(1)]
    name: String,
    #[field(15)]
    content: String,
}

const PROTO3_OPTIONAL: u64 = 1;
const SUPPORTS_EDITIONS: u64 = 2;
const EDITION_PROTO2: i32 = 998;
const EDITION_2024: i32 = 1001;

#[derive(Parser)]
#[command(name = "protoc-gen-tagwire", no_binary_name = true, disable_help_flag = true)]
struct Options {
    /// The name of the root file.
    #[arg(long, default_value = "mod.rs")]
    root: String,
    /// Write everything in the root file.
    #[arg(long)]
    single_file: bool,
    #[command(flatten)]
    flags: import_flags::ImportFlags,
}

fn main() -> ExitCode {
    let outcome = match std::env::args_os().nth(1) {
        Some(flag) if flag == "--version" => {
            writeln!(io::stdout(), "protoc-gen-tagwire {}", env!("CARGO_PKG_VERSION")).map_err(Into::into)
        }
        None if !io::stdin().is_terminal() => answer(),
        _ => Err("this is a plugin, for `protoc --tagwire_out=DIR` or `buf generate`. `tagwire import --help` lists its options".into()),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    _ = writeln!(io::stderr(), "error: {error}");
    ExitCode::FAILURE
}

/// A fault in the options or the schema goes in the response, for the caller to show.
fn answer() -> Result<(), Box<dyn Error>> {
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    let request =
        Request::decode(&input).map_err(|error| format!("the input is not a CodeGeneratorRequest: {error}"))?;
    let (file, error) = generate(request).map_or_else(|error| (Vec::new(), error), |files| (files, String::new()));
    let response = Response {
        error,
        supported_features: PROTO3_OPTIONAL | SUPPORTS_EDITIONS,
        minimum_edition: EDITION_PROTO2,
        maximum_edition: EDITION_2024,
        file,
    };
    let mut output = io::stdout().lock();
    response.write_to(&mut output)?;
    Ok(output.flush()?)
}

fn generate(request: Request<'_>) -> Result<Vec<File>, String> {
    let options = Options::try_parse_from(arguments(request.parameter)).map_err(|error| {
        let text = error.to_string();
        text.split("\nUsage:").next().unwrap_or_default().trim_start_matches("error: ").trim().to_owned()
    })?;
    let importer = options.flags.importer().file_per_package(!options.single_file);
    let importer = importer.descriptor_set(Set { file: request.proto_file }.encode_to_vec());
    let files = importer.files(request.file_to_generate).generate_files(&options.root).map_err(|it| it.to_string())?;
    Ok(files.into_iter().map(|(name, content)| File { name, content }).collect())
}

/// Splits the parameter into flags. A comma ends an option, unless it follows `\` or is in brackets or quotes, so that
/// `#[derive(A, B)]` stays whole.
fn arguments(parameter: &str) -> Vec<String> {
    let (mut options, mut option) = (Vec::new(), String::new());
    let (mut depth, mut is_quoted) = (0_usize, false);
    let mut letters = parameter.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' if letters.peek() != Some(&',') => option.extend([letter].into_iter().chain(letters.next())),
            '\\' => option.extend(letters.next()),
            ',' if depth == 0 && !is_quoted => options.push(std::mem::take(&mut option)),
            _ => {
                match letter {
                    '"' => is_quoted = !is_quoted,
                    '(' | '[' if !is_quoted => depth += 1,
                    ')' | ']' if !is_quoted => depth = depth.saturating_sub(1),
                    _ => {}
                }
                option.push(letter);
            }
        }
    }
    options.push(option);
    let flags = options.iter().map(|option| option.trim()).filter(|option| !option.is_empty()).map(|option| {
        let (name, value) = option.split_at(option.find('=').unwrap_or(option.len()));
        format!("--{}{value}", name.replace('_', "-"))
    });
    flags.collect()
}
