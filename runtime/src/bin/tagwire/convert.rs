//! `tagwire convert`: reads messages in one format and writes them in another, one at a time.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use tagwire::reflect::{DynamicMessage, MessageDescriptor, Reflect, Registry};
use tagwire::stream::DelimitedReader;
use tagwire::wire::MAX_MESSAGE_SIZE;
use tagwire::{Arena, DecodeOptions, json, text};

use crate::Result;
use crate::files::{BUFFER_SIZE, Input, Output};
use crate::schema::{self, Includes};

const EXAMPLES: &str = "\
Examples:
  tagwire convert shop.proto --type shop.Order --from binary --to json order.bin
  tagwire convert shop.binpb --type shop.Order --from json --to binary --delimited <orders.jsonl >orders.bin";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    #[value(alias = "binpb")]
    Binary,
    Json,
    #[value(alias = "txtpb")]
    Text,
}

#[derive(Args)]
#[command(after_help = EXAMPLES, override_usage = "tagwire convert SCHEMA --type NAME --from FORMAT --to FORMAT [OPTIONS] [FILE]")]
pub(crate) struct Convert {
    /// The schema (.proto files, a folder of them, or a descriptor set), and then the input [default: standard input]
    #[arg(value_name = "SCHEMA", required = true)]
    arguments: Vec<PathBuf>,
    #[command(flatten)]
    includes: Includes,
    /// The full name of the message, such as shop.v1.Order
    #[arg(long = "type", value_name = "NAME")]
    type_name: String,
    /// The format of the input
    #[arg(long, value_name = "FORMAT")]
    from: Format,
    /// The format of the output
    #[arg(long, value_name = "FORMAT")]
    to: Format,
    /// Convert a stream: in binary each message follows its length, and in JSON and text each is one line
    #[arg(long)]
    delimited: bool,
    /// The file to write, left untouched on failure [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Skip the names in JSON or text that the schema lacks
    #[arg(long)]
    ignore_unknown_fields: bool,
    /// Write JSON on indented lines
    #[arg(long, conflicts_with = "delimited")]
    pretty: bool,
    /// Write JSON with the schema's field names, not in camel case
    #[arg(long)]
    proto_names: bool,
    /// Write JSON with the fields that have no presence and hold their default
    #[arg(long)]
    print_defaults: bool,
    /// Write JSON with enums as numbers
    #[arg(long)]
    enums_as_numbers: bool,
}

struct Converter<'c> {
    flags: &'c Convert,
    descriptor: MessageDescriptor<'c>,
    registry: &'c Registry<'c>,
    output: &'c RefCell<Output>,
    arena: Arena,
}

impl Convert {
    pub(crate) fn run(self) -> Result {
        let (schema, file) = schema::split_arguments(&self.arguments)?;
        let pool = self.includes.load(schema)?;
        let (descriptor, registry) = (schema::message(&pool, &self.type_name)?, Registry::from_pool(&pool));
        let open = if self.to == Format::Binary { Output::open_binary } else { Output::open };
        let output = RefCell::new(open(self.out.as_deref())?);
        let input = Input::open(file, Some(&output))?;
        let mut converter =
            Converter { flags: &self, descriptor, registry: &registry, output: &output, arena: Arena::new() };
        let name = input.name.clone();
        match (self.delimited, self.from) {
            (false, _) => converter.convert(&input.read_all()?, || name)?,
            (true, Format::Binary) => converter.records(input, &name)?,
            (true, _) => converter.lines(input, &name)?,
        }
        output.into_inner().finish()
    }
}

impl<'c> Converter<'c> {
    fn records(&mut self, input: Input<'_>, name: &str) -> Result {
        let mut reader = DelimitedReader::new(input);
        loop {
            let position = reader.position();
            match reader.read_bytes().map_err(|error| format!("{name}: {error}"))? {
                Some(bytes) => {
                    self.convert(bytes, || format!("{name}: record {} at byte {}", position.index, position.offset))?
                }
                None => return Ok(()),
            }
        }
    }

    /// An empty line is an empty message in text format, and nothing in JSON.
    fn lines(&mut self, input: Input<'_>, name: &str) -> Result {
        let (mut reader, mut line) = (BufReader::with_capacity(BUFFER_SIZE, input), Vec::new());
        for number in 1u64.. {
            line.clear();
            // A longer line is refused by the parser, so no more of it need be held.
            if reader.by_ref().take(MAX_MESSAGE_SIZE as u64 + 1).read_until(b'\n', &mut line)? == 0 {
                break;
            }
            if self.flags.from == Format::Text || !line.trim_ascii().is_empty() {
                self.convert(line.trim_ascii_end(), || format!("{name}:{number}"))?;
            }
        }
        Ok(())
    }

    /// `place` says where the message is, for an error.
    fn convert(&mut self, input: &[u8], place: impl FnOnce() -> String) -> Result {
        self.arena.reset();
        let converted = self.converted(input).map_err(|error| {
            let error = format!("{}: {error}", place());
            // The parser sees each line of a stream as a first line.
            if self.flags.delimited { error.replace(" at line 1, column ", " at column ") } else { error }
        })?;
        Ok(self.output.borrow_mut().write_all(&converted)?)
    }

    fn converted(&self, input: &[u8]) -> Result<Vec<u8>> {
        let (flags, mut bytes) = (self.flags, Vec::new());
        if flags.from == Format::Binary && flags.to != Format::Binary {
            let options = DecodeOptions::new().registry(self.registry);
            return self.print(&options.decode_dynamic_in(self.descriptor, input, &self.arena)?);
        }
        let message = self.parse(input)?;
        match flags.to {
            Format::Binary if flags.delimited => message.write_delimited_to(&mut bytes)?,
            Format::Binary => message.write_to(&mut bytes)?,
            Format::Json | Format::Text => bytes = self.print(&message)?,
        }
        if !flags.delimited {
            // The process ends after its one message, so freeing a large one piece by piece would only delay that.
            std::mem::forget(message);
        }
        Ok(bytes)
    }

    fn parse(&self, input: &[u8]) -> Result<DynamicMessage<'c>> {
        let ignores = self.flags.ignore_unknown_fields;
        Ok(match self.flags.from {
            Format::Binary => DecodeOptions::new().registry(self.registry).decode_dynamic(self.descriptor, input)?,
            Format::Json => {
                let options = json::ParseOptions::new().registry(self.registry).ignore_unknown_fields(ignores);
                json::from_str_dynamic_with(self.descriptor, utf8(input)?, &options)?
            }
            Format::Text => {
                let options = text::ParseOptions::new().registry(self.registry).ignore_unknown_fields(ignores);
                text::from_str_dynamic_with(self.descriptor, utf8(input)?, &options)?
            }
        })
    }

    /// The message in JSON or in text format.
    fn print(&self, message: &dyn Reflect) -> Result<Vec<u8>> {
        let flags = self.flags;
        let mut text = if flags.to == Format::Json {
            let options = (json::PrintOptions::new().registry(self.registry).deterministic(true))
                .pretty(flags.pretty)
                .proto_names(flags.proto_names)
                .print_defaults(flags.print_defaults)
                .enums_as_numbers(flags.enums_as_numbers);
            json::to_string_with(message, &options)?
        } else {
            let options = text::PrintOptions::new().registry(self.registry).single_line(flags.delimited);
            text::to_string_with(message, &options)?
        };
        text.extend((flags.to == Format::Json || flags.delimited).then_some('\n'));
        Ok(text.into_bytes())
    }
}

/// The text without the byte order mark that an editor may have put before it.
fn utf8(bytes: &[u8]) -> Result<&str> {
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text.strip_prefix('\u{feff}').unwrap_or(text)),
        Err(_) if matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => {
            Err("it is in UTF-16: save it as UTF-8".into())
        }
        Err(error) => {
            let line = bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count() + 1;
            Err(format!("invalid UTF-8 at line {line}, byte {}", error.valid_up_to()).into())
        }
    }
}
