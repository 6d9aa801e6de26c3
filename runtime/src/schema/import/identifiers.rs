//! Makes Rust identifiers from a schema's names: valid, in the case that rustc's lints want, and unique.
//!
//! A name that is already fit is kept as it is. Schema names are ASCII identifiers; the pool has checked that.

use std::collections::{HashMap, HashSet};
use std::{format, prelude::rust_2024::*};

use heck::{ToSnakeCase, ToUpperCamelCase};

/// The way back: the names that the derives make from Rust's.
#[allow(dead_code, reason = "the derives have more rules than the importer needs")]
pub(super) mod derived {
    use std::prelude::rust_2024::*;

    tagwire_macros::naming_rules!();
}

/// Keywords, in any edition, that `r#` turns into identifiers.
const KEYWORDS: [&str; 47] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
    "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod", "move", "mut",
    "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe",
    "unsized", "use", "virtual", "where", "while", "yield",
];

/// The name of a field or a module, before [`escape`].
pub(super) fn snake_case(name: &str) -> String {
    with_valid_start(name.to_snake_case(), "n")
}

/// The name of a type or a variant, before [`escape`].
pub(super) fn camel_case(name: &str) -> String {
    with_valid_start(name.to_upper_camel_case(), "N")
}

/// Puts `_` before a digit, as prost does. A name that was all underscores becomes `letter`.
fn with_valid_start(name: String, letter: &str) -> String {
    if name.is_empty() { letter.into() } else { derived::with_no_first_digit(name) }
}

/// Gets a keyword past the parser. No other name ends in `_`, so distinct names stay distinct.
pub(super) fn escape(name: &str) -> String {
    match name {
        "self" | "Self" | "super" | "crate" | "extern" => format!("{name}_"),
        _ if KEYWORDS.contains(&name) => format!("r#{name}"),
        _ => name.into(),
    }
}

/// The names that are taken in one module, struct or enum.
#[derive(Default)]
pub(super) struct Namespace {
    taken: HashSet<String>,
    /// The last number given to each contested name, so that many rivals take linear time.
    numbers: HashMap<String, u32>,
}

impl Namespace {
    pub(super) fn contains(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    /// Takes `name` if it is free.
    pub(super) fn try_claim(&mut self, name: &str) -> bool {
        self.taken.insert(name.into())
    }

    /// Takes `name`, or else `name` with a number after it.
    pub(super) fn claim(&mut self, name: &str) -> String {
        self.claim_family(name, name, |name| [name.into()].into())
    }

    /// Takes all the names in `family(x)`, and gives `x`: the first that has them all free, of `name`, `second`, and
    /// `second` with a number after it.
    pub(super) fn claim_family(&mut self, name: &str, second: &str, family: impl Fn(&str) -> Vec<String>) -> String {
        if let Some(free) = [name, second].into_iter().find(|name| self.try_claim_all(family(name))) {
            return free.into();
        }
        let joint = if second.starts_with(|c: char| c.is_ascii_lowercase()) { "_" } else { "" };
        loop {
            let number = self.numbers.entry(second.into()).or_insert(1);
            *number += 1;
            let numbered = format!("{second}{joint}{number}");
            if self.try_claim_all(family(&numbered)) {
                return numbered;
            }
        }
    }

    /// Takes `names` if all of them are free.
    pub(super) fn try_claim_all(&mut self, names: Vec<String>) -> bool {
        let free = !names.iter().any(|name| self.taken.contains(name));
        if free {
            self.taken.extend(names);
        }
        free
    }

    /// Names several things, each given as its name in the schema and the name that it wants. One that wants its own
    /// name gets it; the others are served in order.
    pub(super) fn claim_each<S: AsRef<str>>(&mut self, wishes: impl Iterator<Item = (S, String)>) -> Vec<String> {
        let mut wishes: Vec<_> =
            wishes.map(|(name, wish)| (name.as_ref() == wish && self.try_claim(&wish), wish)).collect();
        // A numbered name must not take one that a later thing wants.
        for (granted, wish) in &mut wishes {
            *granted = *granted || self.try_claim(wish);
        }
        wishes.into_iter().map(|(granted, wish)| if granted { wish } else { self.claim(&wish) }).collect()
    }
}
