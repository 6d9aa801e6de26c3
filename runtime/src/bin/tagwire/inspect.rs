//! `tagwire inspect`: lists the records of a binary message, with or without its schema.
//!
//! Nothing is decoded into a message, so damage loses nothing that came before it. A fault ends the message that it is
//! in, and the listing goes on after that message if its length is known.

use std::cell::RefCell;
use std::fmt;
use std::io::{self, BufReader, Read, Write};
use std::path::PathBuf;

use clap::Args;
use tagwire::DecodeError;
use tagwire::reflect::{DescriptorPool, FieldDescriptor, Kind, MessageDescriptor, Scalar};
use tagwire::wire::{CodedReader, MAX_MESSAGE_SIZE, WireType};

use crate::Result;
use crate::files::{BUFFER_SIZE, Input, Output};
use crate::schema::{self, Includes};

/// Anything deeper is shown as bytes, or is a fault if it is a group. Decoders stop at the same depth.
const MAX_DEPTH: usize = 100;

const EXAMPLES: &str = "\
Examples:
  tagwire inspect order.bin
  tagwire inspect shop.proto --type shop.Order order.bin";

#[derive(Args)]
#[command(after_help = EXAMPLES, override_usage = "tagwire inspect [SCHEMA --type NAME] [OPTIONS] [FILE]")]
pub(crate) struct Inspect {
    /// The schema if there is a --type, and then the input [default: standard input]
    #[arg(value_name = "FILE")]
    arguments: Vec<PathBuf>,
    #[command(flatten)]
    includes: Includes,
    /// The full name of the message, such as shop.v1.Order
    #[arg(long = "type", value_name = "NAME")]
    type_name: Option<String>,
    /// Read a stream in which each message follows its length
    #[arg(long)]
    delimited: bool,
}

impl Inspect {
    pub(crate) fn run(self) -> Result {
        let (pool, file) = match (&self.type_name, &self.arguments[..]) {
            (Some(_), arguments) => {
                let (schema, file) = schema::split_arguments(arguments)?;
                (self.includes.load(schema)?, file)
            }
            (None, [_, _, ..]) => return Err("a schema needs --type NAME, and there can be only one input".into()),
            (None, file) => (DescriptorPool::default(), file.first().map(PathBuf::as_path)),
        };
        let message = self.type_name.map(|name| schema::message(&pool, &name)).transpose()?;
        let layout = message.map_or(Layout::Unknown, Layout::Message);
        let output = RefCell::new(Output::open(None)?);
        let input = Input::open(file, Some(&output))?;
        let name = input.name.clone();
        let mut listing = Listing { pool: &pool, output: &output, depth: 0, first_fault: None };
        if self.delimited {
            listing.stream(BufReader::with_capacity(BUFFER_SIZE, input), layout)?;
        } else {
            listing.fields(&mut Excerpt::new(&input.read_all()?, 0), layout, None)?;
        }
        let fault = listing.first_fault;
        output.into_inner().finish()?;
        fault.map_or(Ok(()), |fault| Err(format!("{name}: {fault}").into()))
    }
}

/// What is known about the fields of a message.
#[derive(Clone, Copy)]
enum Layout<'p> {
    Unknown,
    Message(MessageDescriptor<'p>),
    MapEntry(FieldDescriptor<'p>),
}

/// What the schema says a field holds.
#[derive(Clone, Copy)]
enum Contents<'p> {
    Value(Kind<'p>),
    Fields(Layout<'p>),
}

/// A reader of part of the input, which starts at the offset `base`.
struct Excerpt<'a> {
    reader: CodedReader<'a>,
    base: u64,
}

impl<'a> Excerpt<'a> {
    fn new(bytes: &'a [u8], base: u64) -> Self {
        Self { reader: CodedReader::new(bytes), base }
    }

    fn offset(&self) -> u64 {
        self.base + self.reader.position() as u64
    }

    /// Takes `len` bytes, or all that are left.
    fn take(&mut self, len: u64) -> Self {
        let (rest, start) = (self.reader.remaining(), self.offset());
        let (taken, rest) = rest.split_at(len.min(rest.len() as u64) as usize);
        *self = Self::new(rest, start + taken.len() as u64);
        Self::new(taken, start)
    }
}

struct Listing<'p> {
    pool: &'p DescriptorPool,
    output: &'p RefCell<Output>,
    depth: usize,
    first_fault: Option<String>,
}

impl<'p> Listing<'p> {
    fn line(&self, offset: u64, text: fmt::Arguments<'_>) -> io::Result<()> {
        writeln!(self.output.borrow_mut(), "{offset:>6}  {:1$}{text}", "", 2 * self.depth)
    }

    /// Gives `false`, as the methods that list fields do when they cannot go on.
    fn fault(&mut self, offset: u64, cause: impl fmt::Display) -> io::Result<bool> {
        self.first_fault.get_or_insert_with(|| format!("at byte {offset}: {cause}"));
        self.line(offset, format_args!("error: {cause}")).map(|()| false)
    }

    /// `DelimitedReader` gives out only whole records, and here the start of a cut one is wanted too.
    fn stream(&mut self, mut input: impl Read, layout: Layout<'p>) -> io::Result<()> {
        let (mut offset, mut bytes) = (0, Vec::new());
        for index in 0u64.. {
            bytes.clear();
            while bytes.len() < 10 && bytes.last().is_none_or(|byte| byte & 0x80 != 0) {
                if input.by_ref().take(1).read_to_end(&mut bytes)? == 0 {
                    break;
                }
            }
            let len = match CodedReader::new(&bytes).read_varint() {
                _ if bytes.is_empty() => break,
                Ok(len) if len <= MAX_MESSAGE_SIZE as u64 => len,
                _ => return self.fault(offset, format_args!("record {index} has no valid length")).map(drop),
            };
            let start = offset + bytes.len() as u64;
            bytes.clear();
            input.by_ref().take(len).read_to_end(&mut bytes)?;
            self.delimited(
                offset,
                &format!("record {index}"),
                len,
                Excerpt::new(&bytes, start),
                Some(Contents::Fields(layout)),
            )?;
            offset = start + bytes.len() as u64;
        }
        Ok(())
    }

    /// Lists fields up to the end of the input, or of the group that has the number `group`.
    fn fields(&mut self, excerpt: &mut Excerpt<'_>, layout: Layout<'p>, group: Option<u32>) -> io::Result<bool> {
        loop {
            let offset = excerpt.offset();
            let (number, wire_type) = match (excerpt.reader.read_tag(), group) {
                (Ok(Some((number, WireType::EndGroup))), _) if group == Some(number) => return Ok(true),
                (Ok(Some(tag)), _) => tag,
                (Ok(None), None) => return Ok(true),
                (Ok(None), Some(number)) => return self.fault(offset, format_args!("the group {number} has no end")),
                (Err(error), _) => return self.fault(offset, cause(&error)),
            };
            let (label, contents) = self.describe(layout, number);
            let goes_on = match wire_type {
                WireType::EndGroup => self.fault(offset, format_args!("the group {number} ends, but is not open"))?,
                WireType::StartGroup if self.depth >= MAX_DEPTH => {
                    self.fault(offset, "groups are nested too deeply")?
                }
                WireType::StartGroup => {
                    let layout = if let Some(Contents::Fields(layout)) = contents { layout } else { Layout::Unknown };
                    self.line(offset, format_args!("{label}: group"))?;
                    self.nested(excerpt, layout, Some(number))?
                }
                WireType::Len => match excerpt.reader.read_varint() {
                    Ok(len) => self.delimited(offset, &label, len, excerpt.take(len), contents)?,
                    Err(error) => self.fault(offset, format_args!("field {label}: {}", cause(&error)))?,
                },
                _ => match number_text(&mut excerpt.reader, wire_type, contents) {
                    Ok(text) => self.line(offset, format_args!("{label}: {text}")).map(|()| true)?,
                    Err(error) => self.fault(offset, format_args!("field {label}: {}", cause(&error)))?,
                },
            };
            if !goes_on {
                return Ok(false);
            }
        }
    }

    fn nested(&mut self, excerpt: &mut Excerpt<'_>, layout: Layout<'p>, group: Option<u32>) -> io::Result<bool> {
        self.depth += 1;
        let is_whole = self.fields(excerpt, layout, group);
        self.depth -= 1;
        is_whole
    }

    /// The field's number with its name, and what it holds.
    fn describe(&self, layout: Layout<'p>, number: u32) -> (String, Option<Contents<'p>>) {
        let of_kind = |kind: Kind<'p>| {
            kind.as_message().map_or(Contents::Value(kind), |it| Contents::Fields(Layout::Message(it)))
        };
        let of_field = |field: FieldDescriptor<'p>| match field.is_map() {
            true => Contents::Fields(Layout::MapEntry(field)),
            false => of_kind(field.kind()),
        };
        match (layout, number) {
            (Layout::MapEntry(map), 1) => ("1 key".into(), map.map_key().map(|key| Contents::Value(Kind::Scalar(key)))),
            (Layout::MapEntry(map), 2) => ("2 value".into(), Some(of_kind(map.kind()))),
            (Layout::Message(message), _) => {
                if let Some(field) = message.field_by_number(number) {
                    (format!("{number} {}", field.name()), Some(of_field(field)))
                } else if let Some(extension) = self.pool.extension_by_number(&message.full_name(), number) {
                    (format!("{number} [{}]", extension.full_name()), Some(of_field(extension.field())))
                } else {
                    (format!("{number} (unknown)"), None)
                }
            }
            _ => (number.to_string(), None),
        }
    }

    /// Shows a value whose length is `len`. `body` is shorter than that if the input is cut.
    fn delimited(
        &mut self,
        offset: u64,
        label: &str,
        len: u64,
        mut body: Excerpt<'_>,
        contents: Option<Contents<'p>>,
    ) -> io::Result<bool> {
        let bytes = body.reader.remaining();
        let (end, missing) = (body.base + bytes.len() as u64, len - bytes.len() as u64);
        let guess =
            || (!is_text(bytes) && could_be_message(bytes, missing > 0)).then_some(Contents::Fields(Layout::Unknown));
        let is_sound = self.first_fault.is_none();
        match contents.or_else(guess) {
            Some(Contents::Fields(layout)) if self.depth < MAX_DEPTH => {
                self.line(offset, format_args!("{label}: message of {len} bytes"))?;
                self.nested(&mut body, layout, None)?;
            }
            Some(Contents::Value(kind)) if kind.is_packable() => self.packed(offset, label, body, kind)?,
            _ => match str::from_utf8(bytes) {
                Ok(text) => self.line(offset, format_args!("{label}: {text:?}"))?,
                Err(_) => self.line(offset, format_args!("{label}: b\"{}\"", bytes.escape_ascii()))?,
            },
        }
        // A cut is reported once, for the innermost value.
        if missing > 0 && (!is_sound || self.first_fault.is_none()) {
            self.fault(end, format_args!("the value is cut: {} of its {len} bytes are here", bytes.len()))?;
        }
        Ok(missing == 0)
    }

    fn packed(&mut self, offset: u64, label: &str, mut body: Excerpt<'_>, kind: Kind<'p>) -> io::Result<()> {
        let (mut values, mut fault) = (String::new(), None);
        while !body.reader.is_at_end() && fault.is_none() {
            match number_text(&mut body.reader, wire_type_of(kind), Some(Contents::Value(kind))) {
                Ok(text) => values.extend([if values.is_empty() { "" } else { ", " }, &text]),
                Err(error) => fault = Some(cause(&error)),
            }
        }
        self.line(offset, format_args!("{label}: [{values}]"))?;
        fault.map_or(Ok(()), |cause| self.fault(body.offset(), format_args!("field {label}: {cause}")).map(drop))
    }
}

/// The error's text without its offset, which counts from the start of a part of the input.
fn cause(error: &DecodeError) -> String {
    error.to_string().replace(&format!(" at byte {}", error.offset()), "")
}

fn wire_type_of(kind: Kind<'_>) -> WireType {
    match kind {
        Kind::Scalar(Scalar::Float | Scalar::Fixed32 | Scalar::Sfixed32) => WireType::Fixed32,
        Kind::Scalar(Scalar::Double | Scalar::Fixed64 | Scalar::Sfixed64) => WireType::Fixed64,
        _ if kind.is_packable() => WireType::Varint,
        _ => WireType::Len,
    }
}

/// Reads a varint or a fixed-width value. If the schema gives no type that fits, each likely reading is shown.
fn number_text(
    reader: &mut CodedReader<'_>,
    wire_type: WireType,
    contents: Option<Contents<'_>>,
) -> std::result::Result<String, DecodeError> {
    let zigzag = reader.clone().read_sint();
    let bits = match wire_type {
        WireType::Fixed32 => reader.read_fixed32()?.into(),
        WireType::Fixed64 => reader.read_fixed64()?,
        _ => reader.read_varint()?,
    };
    let (float, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
    Ok(match contents {
        Some(Contents::Value(kind)) if wire_type_of(kind) == wire_type => match kind {
            Kind::Enum(values) => match values.value_by_number(bits as i32) {
                Some(value) => format!("{} ({})", value.name(), value.number()),
                None => (bits as i32).to_string(),
            },
            Kind::Scalar(Scalar::Bool) => (bits != 0).to_string(),
            Kind::Scalar(Scalar::Float) => format!("{float:?}"),
            Kind::Scalar(Scalar::Double) => format!("{double:?}"),
            Kind::Scalar(Scalar::Int32 | Scalar::Sfixed32) => (bits as i32).to_string(),
            Kind::Scalar(Scalar::Int64 | Scalar::Sfixed64) => (bits as i64).to_string(),
            Kind::Scalar(Scalar::Sint32 | Scalar::Sint64) => zigzag?.to_string(),
            _ => bits.to_string(),
        },
        _ => {
            let text = match wire_type {
                WireType::Fixed32 => format!("{bits} (fixed32, or the float {float:?})"),
                WireType::Fixed64 => format!("{bits} (fixed64, or the double {double:?})"),
                _ if (bits as i64) < 0 => format!("{bits} (or {})", bits as i64),
                _ => bits.to_string(),
            };
            text + if contents.is_some() { " (the schema has another wire type)" } else { "" }
        }
    })
}

/// A message whose first field is number 1 and holds a string or a message starts with a newline, so text may not.
fn is_text(bytes: &[u8]) -> bool {
    let is_plain = |c: char| !c.is_control() || matches!(c, '\n' | '\r' | '\t');
    bytes.first().is_none_or(|&first| first >= b' ')
        && str::from_utf8(bytes).is_ok_and(|text| text.chars().all(is_plain))
}

/// Whether `bytes` are whole fields. If they are cut, it is enough that they start with a tag.
fn could_be_message(bytes: &[u8], is_cut: bool) -> bool {
    let mut reader = CodedReader::new(bytes);
    loop {
        match reader.read_tag() {
            Ok(Some(_)) if is_cut => return true,
            Ok(Some((number, wire_type))) if reader.skip(number, wire_type).is_ok() => {}
            end => return matches!(end, Ok(None)),
        }
    }
}
