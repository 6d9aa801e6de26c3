//! The text of one Rust module as it is written, with the imports and the lint exceptions that it turns out to need.
//!
//! A name from outside is written short only where nothing in the module shadows it. The top level has no `use` at
//! all, as it may be included beside the user's own.

use std::collections::{BTreeMap, BTreeSet};
use std::{format, prelude::rust_2024::*};

use super::comment;
use super::identifiers::Namespace;

const WIDTH: usize = 120;

pub(super) struct Scope<'t> {
    pub(super) module: usize,
    declared: &'t Namespace,
    no_std: bool,
    /// Whether this is the top level of a file.
    pub(super) is_top: bool,
    /// Whether the derives' attributes are spelled `#[tagwire]`, which leaves `#[field]` and `#[value]` to the user's
    /// derives.
    pub(super) long_spelling: bool,
    indent: usize,
    /// From a module's path to the names imported from it.
    imports: BTreeMap<String, BTreeSet<&'static str>>,
    /// The lints that what was written would set off, through no fault that we could mend.
    pub(super) lints: BTreeSet<&'static str>,
    pub(super) text: String,
}

impl<'t> Scope<'t> {
    pub(super) fn new(module: usize, declared: &'t Namespace, depth: usize, no_std: bool) -> Self {
        let (imports, lints, text) = Default::default();
        Self {
            module,
            declared,
            no_std,
            is_top: depth == 0,
            long_spelling: false,
            indent: 4 * depth,
            imports,
            lints,
            text,
        }
    }

    /// How to write `tagwire::{path}`.
    pub(super) fn runtime(&mut self, path: &'static str) -> String {
        self.import("tagwire", path)
    }

    /// `tagwire::{path}` in full, for a name that is not worth importing.
    pub(super) fn rooted(&self, path: &str) -> String {
        format!("{}tagwire::{path}", if self.declared.contains("tagwire") { "::" } else { "" })
    }

    /// How to write `std::{path}`, which is also in `alloc`.
    pub(super) fn collection(&mut self, path: &'static str) -> String {
        match path.rsplit_once("::") {
            Some(("vec" | "string" | "boxed", name)) if !self.no_std && !self.declared.contains(name) => name.into(),
            _ => self.import(if self.no_std { "alloc" } else { "std" }, path),
        }
    }

    pub(super) fn option(&mut self) -> String {
        if self.declared.contains("Option") { self.import("core", "option::Option") } else { "Option".into() }
    }

    fn import(&mut self, package: &str, path: &'static str) -> String {
        let root = if self.declared.contains(package) { format!("::{package}") } else { package.into() };
        let (parent, name) = match path.rsplit_once("::") {
            Some((parent, name)) => (format!("{root}::{parent}"), name),
            None => (root, path),
        };
        if self.is_top || self.declared.contains(name) {
            return format!("{parent}::{name}");
        }
        self.imports.entry(parent).or_default().insert(name);
        name.into()
    }

    /// Puts the `use` lines before what was written.
    pub(super) fn finish(mut self) -> String {
        let body = std::mem::take(&mut self.text);
        for (parent, names) in std::mem::take(&mut self.imports) {
            let names = Vec::from_iter(names);
            match names[..] {
                [name] => self.line(&format!("use {parent}::{name};")),
                _ => self.line(&format!("use {parent}::{{{}}};", names.join(", "))),
            }
        }
        self.separate();
        self.text + &body
    }

    pub(super) fn line(&mut self, line: &str) {
        self.text.extend(std::iter::repeat_n(' ', self.indent));
        self.text.extend([line, "\n"]);
    }

    /// A blank line, unless nothing comes before it.
    pub(super) fn separate(&mut self) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
    }

    /// Writes `head {`, what `body` writes, and `}`.
    pub(super) fn block(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        self.line(&format!("{head} {{"));
        self.indent += 4;
        body(self);
        self.indent -= 4;
        self.line("}");
    }

    pub(super) fn docs(&mut self, comment: &str, deprecated: bool) {
        let lines = comment::to_markdown(comment);
        if lines.is_empty() {
            self.lints.insert("missing_docs");
        }
        for line in lines {
            self.line(format!("/// {line}").trim_end());
        }
        if deprecated {
            self.lints.insert("deprecated");
            self.line("#[deprecated]");
        }
    }

    /// Writes the user's own attributes.
    pub(super) fn verbatim(&mut self, attributes: &[&str]) {
        attributes.iter().for_each(|attribute| self.line(attribute));
    }

    /// How to write the derives' attribute `name`.
    pub(super) fn spelling<'a>(&self, name: &'a str) -> &'a str {
        let is_ours = matches!(name, "message" | "field" | "oneof" | "enumeration" | "value");
        if self.long_spelling && is_ours { "tagwire" } else { name }
    }

    /// Writes `#[name(options)]`, unless there are no options.
    pub(super) fn attribute(&mut self, name: &str, options: &[String]) {
        let name = self.spelling(name);
        let whole = format!("#[{name}({})]", options.join(", "));
        if self.indent + whole.len() > WIDTH && options.len() > 1 {
            self.line(&format!("#[{name}("));
            for (index, option) in options.iter().enumerate() {
                self.line(&format!("    {option}{}", if index + 1 < options.len() { "," } else { "" }));
            }
            self.line(")]");
        } else if !options.is_empty() {
            self.line(&whole);
        }
    }
}
