//! Prints a file of a pool as .proto text.
//!
//! The pool has checked every name, so only comments and quoted strings hold free text, and both are escaped here.

use core::ops::RangeInclusive;
use std::collections::HashSet;
use std::{format, string::String, vec::Vec};

use super::{dialect, print_options};
use crate::descriptor::def::{MAX_FIELD_NUMBER, MAX_MESSAGE_SET_NUMBER};
use crate::descriptor::literal::{default_text, escape};
use crate::descriptor::names::{SCALAR_TYPES, split};
use crate::descriptor::pool::Symbol;
use crate::reflect::{
    DefaultValue, DescriptorPool, EnumDescriptor, ExtensionDescriptor, FieldDescriptor, FileDescriptor, Kind,
    MessageDescriptor, Reflect, SchemaError, ServiceDescriptor, Shape, Syntax,
};

/// The first line of every exported file.
pub(super) const HEADER: &str = "// Exported from Rust by tagwire. Change the Rust types, not this file.";

/// Besides the scalars, the words that the parser would not read as the start of a type's name.
const KEYWORDS: [&str; 15] = [
    "enum",
    "export",
    "extend",
    "extensions",
    "group",
    "local",
    "map",
    "message",
    "oneof",
    "option",
    "optional",
    "repeated",
    "required",
    "reserved",
    "stream",
];

pub(super) fn file(pool: &DescriptorPool, file: FileDescriptor<'_>) -> Result<String, SchemaError> {
    let mut printer = Printer { pool, file, text: String::new(), depth: 0, wants_gap: false, error: None };
    printer.line(HEADER);
    printer.gap();
    printer.line(match file.syntax() {
        Syntax::Proto2 => "syntax = \"proto2\";",
        Syntax::Proto3 => "syntax = \"proto3\";",
        Syntax::Edition2023 => "edition = \"2023\";",
        Syntax::Edition2024 => "edition = \"2024\";",
    });
    printer.gap();
    if !file.package().is_empty() {
        printer.line(&format!("package {};", file.package()));
        printer.gap();
    }
    file.imports().for_each(|import| printer.line(&format!("import {};", quoted(import.name()))));
    printer.gap();
    printer.options(file.package(), Ok(file.options()));
    file.services().for_each(|service| printer.service(service));
    let groups = printer.inline_groups(file.extensions().map(ExtensionDescriptor::field));
    file.messages().filter(|message| !groups.contains(message)).for_each(|message| printer.message(message));
    file.enums().for_each(|enumeration| printer.enumeration(enumeration));
    printer.extensions(file.extensions());
    printer.error.map_or(Ok(printer.text), Err)
}

struct Printer<'p> {
    pool: &'p DescriptorPool,
    file: FileDescriptor<'p>,
    text: String,
    depth: usize,
    /// Whether a blank line is due, should anything else follow in this block.
    wants_gap: bool,
    error: Option<SchemaError>,
}

impl<'p> Printer<'p> {
    fn line(&mut self, line: &str) {
        if core::mem::take(&mut self.wants_gap) {
            self.text.push('\n');
        }
        self.text.extend(core::iter::repeat_n("  ", self.depth).chain([line, "\n"]));
    }

    fn gap(&mut self) {
        self.wants_gap = true;
    }

    /// Prints `head { … }` under its docs, set apart from its neighbours.
    fn block(&mut self, docs: &str, head: &str, body: impl FnOnce(&mut Self)) {
        self.wants_gap |= !self.text.ends_with("{\n");
        self.comment(docs);
        self.line(&format!("{head} {{"));
        let start = self.text.len();
        self.depth += 1;
        body(self);
        (self.depth, self.wants_gap) = (self.depth - 1, false);
        if self.text.len() == start {
            self.text.insert(start - 1, '}');
        } else {
            self.line("}");
        }
        self.gap();
    }

    /// Prints `statement [options];`, set apart from its neighbours if it has docs.
    fn statement(&mut self, docs: &str, statement: &str, options: &[String]) {
        self.wants_gap |= !docs.is_empty() && !self.text.ends_with("{\n");
        self.comment(docs);
        self.line(&format!("{statement}{};", bracketed(options)));
        self.wants_gap = !docs.is_empty();
    }

    fn comment(&mut self, docs: &str) {
        for line in docs.lines() {
            let mut comment = String::from(if line.is_empty() { "//" } else { "// " });
            for c in line.chars() {
                // Some reader would take each of these for the end of the line, or of the file.
                if c.is_control() && c != '\t' || matches!(c, '\u{2028}' | '\u{2029}') {
                    comment.extend(c.escape_default());
                } else {
                    comment.push(c);
                }
            }
            self.line(&comment);
        }
    }

    /// The assignments that set the `options` of the declaration with this full name.
    fn assignments(&mut self, owner: &str, options: Result<impl Reflect, SchemaError>) -> Vec<String> {
        options.and_then(|options| print_options::assignments(self.pool, owner, &options)).unwrap_or_else(|error| {
            self.error.get_or_insert(error);
            Vec::new()
        })
    }

    /// Prints them as statements.
    fn options(&mut self, owner: &str, options: Result<impl Reflect, SchemaError>) {
        for option in self.assignments(owner, options) {
            self.line(&format!("option {option};"));
        }
        self.wants_gap |= !self.text.ends_with("{\n");
    }

    /// The types of those `fields` that are proto2 groups, and so are printed with their fields.
    fn inline_groups(&self, fields: impl Iterator<Item = FieldDescriptor<'p>>) -> HashSet<MessageDescriptor<'p>> {
        fields.filter_map(|field| self.inline_group(field)).collect()
    }

    fn inline_group(&self, field: FieldDescriptor<'p>) -> Option<MessageDescriptor<'p>> {
        field.kind().as_message().filter(|_| field.is_group() && self.file.syntax() == Syntax::Proto2)
    }

    fn message(&mut self, message: MessageDescriptor<'p>) {
        self.block(message.docs(), &format!("message {}", message.name()), |this| this.message_body(message));
    }

    fn message_body(&mut self, message: MessageDescriptor<'p>) {
        self.options(&message.full_name(), message.options());

        let groups = self.inline_groups(message.fields().chain(message.nested_extensions().map(|e| e.field())));
        message.nested_messages().filter(|nested| !groups.contains(nested)).for_each(|nested| self.message(nested));
        message.nested_enums().for_each(|nested| self.enumeration(nested));
        for run in message.declared_fields().chunk_by(|a, b| a.oneof() == b.oneof()) {
            let fields = |this: &mut Self| run.iter().for_each(|&field| this.field(field));
            match run[0].oneof() {
                Some(oneof) => self.block(oneof.docs(), &format!("oneof {}", oneof.name()), |this| {
                    this.options(&message.full_name(), oneof.options());
                    fields(this);
                }),
                None => fields(self),
            }
        }
        self.extensions(message.nested_extensions());

        self.wants_gap |= !self.text.ends_with("{\n");
        let max = if message.is_message_set() { MAX_MESSAGE_SET_NUMBER } else { MAX_FIELD_NUMBER };
        self.list("extensions", ranges(message.extension_ranges(), max));
        self.list("reserved", ranges(message.reserved_ranges(), max));
        self.reserved_names(message.reserved_names());
    }

    fn list(&mut self, keyword: &str, items: Vec<String>) {
        if !items.is_empty() {
            self.line(&format!("{keyword} {};", items.join(", ")));
        }
    }

    fn reserved_names<'n>(&mut self, names: impl Iterator<Item = &'n str>) {
        let bare = self.file.syntax() >= Syntax::Edition2023;
        self.list("reserved", names.map(|name| if bare { name.into() } else { quoted(name) }).collect());
    }

    fn extensions(&mut self, extensions: impl Iterator<Item = ExtensionDescriptor<'p>>) {
        for run in extensions.collect::<Vec<_>>().chunk_by(|a, b| a.extendee() == b.extendee()) {
            let extendee = self.reference(split(&run[0].full_name()).0, Kind::Message(run[0].extendee()), |_| true);
            self.block("", &format!("extend {extendee}"), |this| run.iter().for_each(|e| this.field(e.field())));
        }
    }

    fn field(&mut self, field: FieldDescriptor<'p>) {
        let syntax = self.file.syntax();
        let label = match (field.shape(), syntax) {
            (Shape::Repeated { .. }, _) => "repeated ",
            (Shape::Required, Syntax::Proto2) => "required ",
            (Shape::Optional, Syntax::Proto2) if field.oneof().is_none() => "optional ",
            (_, Syntax::Proto3) if dialect::is_proto3_optional(field) => "optional ",
            _ => "",
        };
        let default = default_text(field).map(|text| match field.declared_default() {
            Some(DefaultValue::String(_)) => format!("default = {}", quoted(&text)),
            Some(DefaultValue::Bytes(_)) => format!("default = \"{text}\""),
            _ => format!("default = {text}"),
        });
        let json_name = field.has_custom_json_name().then(|| format!("json_name = {}", quoted(field.json_name())));
        let mut options: Vec<_> = default.into_iter().chain(json_name).collect();
        options.extend(self.assignments(&field.full_name(), field.options()));

        let number = field.number();
        if let Some(group) = self.inline_group(field) {
            let mut docs = [field.docs(), group.docs()].to_vec();
            docs.retain(|docs| !docs.is_empty());
            docs.dedup();
            let head = format!("{label}group {} = {number}{}", group.name(), bracketed(&options));
            return self.block(&docs.join("\n\n"), &head, |this| this.message_body(group));
        }
        let mut kind = self.reference(split(&field.full_name()).0, field.kind(), Symbol::is_type);
        if let Some(key) = field.map_key() {
            kind = format!("map<{}, {kind}>", key.name());
        }
        self.statement(field.docs(), &format!("{label}{kind} {} = {number}", field.name()), &options);
    }

    fn enumeration(&mut self, enumeration: EnumDescriptor<'p>) {
        self.block(enumeration.docs(), &format!("enum {}", enumeration.name()), |this| {
            this.options(&enumeration.full_name(), enumeration.options());
            for value in enumeration.values() {
                if matches!(value.name(), "option" | "reserved") {
                    let cause = "a .proto file cannot declare a value of this name; set another with `#[value(name = \"...\")]`";
                    this.error.get_or_insert(SchemaError::new(format_args!("{value:?}"), cause));
                }
                let options = this.assignments(&format!("{value:?}"), value.options());
                this.statement(value.docs(), &format!("{} = {}", value.name(), value.number()), &options);
            }
            this.gap();
            this.list("reserved", ranges(enumeration.reserved_ranges(), i32::MAX));
            this.reserved_names(enumeration.reserved_names());
        });
    }

    fn service(&mut self, service: ServiceDescriptor<'p>) {
        self.block(service.docs(), &format!("service {}", service.name()), |this| {
            this.options(&service.full_name(), service.options());
            for method in service.methods() {
                let sides =
                    [(method.is_client_streaming(), method.input()), (method.is_server_streaming(), method.output())];
                let [input, output] = sides.map(|(streams, message)| {
                    let name = this.reference(&service.full_name(), Kind::Message(message), |_| true);
                    if streams { format!("stream {name}") } else { name }
                });
                let head = format!("rpc {}({input}) returns ({output})", method.name());
                if method.options().is_ok_and(|options| options != Default::default()) {
                    this.block(method.docs(), &head, |this| this.options(&format!("{method:?}"), method.options()));
                } else {
                    this.statement(method.docs(), &head, &[]);
                }
            }
        });
    }

    /// How to name `kind` inside `scope`: as briefly as protoc allows within this package, and else in full.
    /// `hides` tells which symbols of the same name protoc would find in its place.
    fn reference(&self, scope: &str, kind: Kind<'p>, hides: fn(Symbol) -> bool) -> String {
        let package = match kind {
            Kind::Scalar(scalar) => return scalar.name().into(),
            Kind::Enum(enumeration) => enumeration.package(),
            Kind::Message(message) => message.package(),
        };
        let absolute = format!(".{kind}");
        let meaning = |name: &str| self.pool.resolve(scope, name, hides, |_, _| true);
        let dots = absolute.rmatch_indices('.').map(|(dot, _)| dot);
        let dots = dots.filter(|&dot| dot == 0 || package == self.file.package() && dot > package.len());
        let shorter = dots.map(|dot| &absolute[dot + 1..]).find(|name| {
            let first = name.split('.').next().unwrap_or(name);
            let is_keyword = KEYWORDS.contains(&first) || SCALAR_TYPES.iter().any(|(scalar, _)| scalar.name() == first);
            !is_keyword && meaning(name) == meaning(&absolute)
        });
        shorter.unwrap_or(&absolute).into()
    }
}

fn bracketed(options: &[String]) -> String {
    if options.is_empty() { String::new() } else { format!(" [{}]", options.join(", ")) }
}

fn ranges<T: Copy + PartialEq + core::fmt::Display>(ranges: &[RangeInclusive<T>], max: T) -> Vec<String> {
    let text = |range: &RangeInclusive<T>| match (*range.start(), *range.end()) {
        (start, end) if start == end => format!("{start}"),
        (start, end) if end == max => format!("{start} to max"),
        (start, end) => format!("{start} to {end}"),
    };
    ranges.iter().map(text).collect()
}

/// A string literal, in which letters of any script stay readable.
pub(super) fn quoted(text: &str) -> String {
    let escaped = |c: char| if c.is_alphanumeric() { c.into() } else { escape(c.encode_utf8(&mut [0; 4]).as_bytes()) };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
