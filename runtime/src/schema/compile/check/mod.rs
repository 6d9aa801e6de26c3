//! The rules that a file must keep once its names are resolved and its standard options are known. They are protoc's.
//! What protoc only warns of is accepted.

mod enumeration;
mod field;
mod message;
mod style;

use std::ops::RangeInclusive;
use std::prelude::rust_2024::*;

use super::element::{Element, Visit};
use super::error::{Result, Site, quoted};
use super::link::Linker;
use super::paths::{self, file};
use super::symbols::SymbolKind;
use crate::well_known::descriptor::feature_set::FieldPresence;
use crate::well_known::descriptor::field_options::FeatureSupport;
use crate::well_known::descriptor::{Edition, FileDescriptorProto};

impl Linker<'_, '_> {
    pub(super) fn check(&self, element: &Element<'_>, at: Visit<'_>) -> Result {
        match (element, self.symbols[self.nodes[at.index].symbol].kind) {
            (Element::File(proto), _) => self.check_file(proto, at)?,
            (Element::Message(proto), SymbolKind::Message(id)) => self.check_message(proto, id, at)?,
            (Element::Field(proto), SymbolKind::Field(id)) => self.check_field(proto, &self.symbols[id], at)?,
            (Element::Enum(proto), SymbolKind::Enum(id)) => self.check_enum(proto, id, at)?,
            (Element::EnumValue(proto), _) => {
                check_support(proto.options.as_ref().and_then(|options| options.feature_support.as_ref()), at)?;
            }
            _ => {}
        }
        self.check_style(element, at)
    }

    fn check_file(&self, proto: &FileDescriptorProto, at: Visit<'_>) -> Result {
        let is_lite = self.symbols[self.file].is_lite;
        for (index, &import) in (0..).zip(self.imports) {
            refuse_if!(
                self.symbols[import].is_lite && !is_lite,
                at.site(&[file::IMPORT, index]),
                "{} has `optimize_for = LITE_RUNTIME`, so only such a file can import it",
                quoted(&self.symbols[import].name)
            );
        }
        let Some(options) = &proto.options else { return Ok(()) };
        let site = || at.site(&[file::OPTIONS]);
        let has_generic_services = options.cc_generic_services() || options.java_generic_services();
        refuse_if!(
            is_lite && has_generic_services && !proto.service.is_empty(),
            at.site(&[file::SERVICE, 0]),
            "a file with `optimize_for = LITE_RUNTIME` cannot have generic services"
        );
        refuse_if!(
            self.nodes[at.index].features.field_presence == FieldPresence::LegacyRequired,
            site(),
            "`LEGACY_REQUIRED` cannot be the default of a file"
        );
        refuse_if!(
            self.edition >= Edition::Edition2023 && options.java_string_check_utf8(),
            site(),
            "editions have no `java_string_check_utf8`: set `features.(pb.java).utf8_validation`"
        );
        Ok(())
    }
}

/// Checks that the `feature_support` of a field or an enum value agrees with itself.
fn check_support(support: Option<&FeatureSupport>, at: Visit<'_>) -> Result {
    let Some(support) = support else { return Ok(()) };
    let (introduced, deprecated, removed) =
        (support.edition_introduced, support.edition_deprecated, support.edition_removed);
    let site = || at.site(&[paths::NAME]);
    refuse_if!(
        deprecated.is_some() != support.deprecation_warning.is_some(),
        site(),
        "`edition_deprecated` and `deprecation_warning` must be set together"
    );
    refuse_if!(removed.is_none() && support.removal_error.is_some(), site(), "`removal_error` needs `edition_removed`");
    refuse_if!(
        removed.is_some() && removed != introduced && support.removal_error.is_none(),
        site(),
        "`edition_removed` needs `removal_error`"
    );
    let is_early = |edition: Option<Edition>| edition.is_some() && edition < introduced;
    refuse_if!(
        is_early(deprecated) || is_early(removed) || (removed.is_some() && deprecated >= removed),
        site(),
        "`feature_support` must be introduced, deprecated and removed in that order"
    );
    Ok(())
}

/// Ranges of numbers that do not overlap, each with the field and the index by which its message or enum holds it.
struct Ranges(Vec<(RangeInclusive<i32>, [i32; 2])>);

impl Ranges {
    fn new(mut ranges: Vec<(RangeInclusive<i32>, [i32; 2])>, at: Visit<'_>) -> Result<Self> {
        ranges.sort_by_key(|(range, _)| *range.start());
        for (index, (range, steps)) in ranges.iter().enumerate() {
            refuse_if!(range.is_empty(), at.site(steps), "this range ends before it starts");
            if let Some((before, _)) = ranges[..index].last().filter(|(before, _)| before.end() >= range.start()) {
                fail!(Invalid, at.site(steps), "this range overlaps {} to {}", before.start(), before.end());
            }
        }
        Ok(Self(ranges))
    }

    /// The field that holds the range that has `number`.
    fn step_of(&self, number: i32) -> Option<i32> {
        let (range, [step, _]) = self.0.get(self.0.partition_point(|(range, _)| *range.end() < number))?;
        range.contains(&number).then_some(*step)
    }
}

/// Checks that no name is reserved twice, and that none of `used` is reserved.
fn check_reserved_names<'p>(
    reserved: &[String],
    used: impl Iterator<Item = &'p str>,
    reserved_site: impl Fn(i32) -> Site,
    used_site: impl Fn(i32) -> Site,
) -> Result {
    if reserved.is_empty() {
        return Ok(());
    }
    if let Some((_, index)) = first_repeat(reserved.iter()) {
        fail!(Invalid, reserved_site(index as i32), "{} is reserved twice", quoted(&reserved[index]));
    }
    let reserved: std::collections::HashSet<&str> = reserved.iter().map(String::as_str).collect();
    match (0..).zip(used).find(|(_, name)| reserved.contains(name)) {
        Some((index, name)) => fail!(Invalid, used_site(index), "the name {} is reserved", quoted(name)),
        None => Ok(()),
    }
}

/// Each pair of indices whose keys are equal: the first with that key, and a later one.
fn repeats<K: Ord>(keys: impl Iterator<Item = K>) -> Vec<(usize, usize)> {
    let mut keys: Vec<_> = keys.zip(0..).collect();
    keys.sort_unstable();
    let runs = keys.chunk_by(|a, b| a.0 == b.0);
    runs.flat_map(|run| run[1..].iter().map(|&(_, later)| (run[0].1, later))).collect()
}

/// The one of the [`repeats`] that comes first in the file.
fn first_repeat<K: Ord>(keys: impl Iterator<Item = K>) -> Option<(usize, usize)> {
    repeats(keys).into_iter().min_by_key(|&(_, later)| later)
}
