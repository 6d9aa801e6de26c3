//! The rules for an enum as a whole.

use std::prelude::rust_2024::*;

use super::{Ranges, check_reserved_names, first_repeat, repeats};
use crate::descriptor::names::camel_case;
use crate::schema::compile::element::Visit;
use crate::schema::compile::error::{Result, quoted};
use crate::schema::compile::link::Linker;
use crate::schema::compile::paths::{self, enumeration, value};
use crate::schema::compile::symbols::EnumId;
use crate::well_known::descriptor::{Edition, EnumDescriptorProto};

impl Linker<'_, '_> {
    pub(super) fn check_enum(&self, proto: &EnumDescriptorProto, id: EnumId, at: Visit<'_>) -> Result {
        let (info, values) = (&self.symbols[id], &proto.value);
        let site = |index: usize, step: i32| at.site(&[enumeration::VALUE, index as i32, step]);
        refuse_if!(values.is_empty(), at.site(&[paths::NAME]), "an enum must have at least one value");
        refuse_if!(
            !info.is_closed && info.first_number != 0,
            site(0, value::NUMBER),
            "the first value of an open enum must be 0"
        );

        let reserved =
            (0..).zip(&proto.reserved_range).map(|(i, it)| (it.start()..=it.end(), [enumeration::RESERVED_RANGE, i]));
        let reserved = Ranges::new(reserved.collect(), at)?;
        if let Some(index) = values.iter().position(|value| reserved.step_of(value.number()).is_some()) {
            fail!(Invalid, site(index, value::NUMBER), "the number {} is reserved", values[index].number());
        }
        check_reserved_names(
            &proto.reserved_name,
            values.iter().map(|value| value.name()),
            |index| at.site(&[enumeration::RESERVED_NAME, index]),
            |index| site(index as usize, paths::NAME),
        )?;

        let allows_alias = proto.options.as_ref().is_some_and(|options| options.allow_alias());
        match first_repeat(values.iter().map(|value| value.number())) {
            Some((first, later)) if !allows_alias => fail!(
                Invalid,
                site(later, value::NUMBER),
                "{} has this number already; to allow that, set `option allow_alias = true;`",
                quoted(values[first].name())
            ),
            None if allows_alias => {
                fail!(
                    Invalid,
                    at.site(&[enumeration::OPTIONS]),
                    "`allow_alias` is set, but no two values share a number"
                )
            }
            _ => {}
        }

        #[allow(deprecated, reason = "files may still set the option")]
        let is_lenient =
            proto.options.as_ref().is_some_and(|it| it.deprecated_legacy_json_field_conflicts == Some(true));
        if is_lenient && self.edition == Edition::Proto2 {
            return Ok(());
        }
        let clashes = repeats(values.iter().map(|value| short_name(proto.name(), value.name())));
        match clashes.into_iter().find(|&(first, later)| values[first].number() != values[later].number()) {
            Some((first, later)) => fail!(
                Invalid,
                site(later, paths::NAME),
                "this name and {} differ only in case or by the enum's name as a prefix",
                quoted(values[first].name())
            ),
            None => Ok(()),
        }
    }
}

/// The name that some generators give a value: in Pascal case, and without the name of its enum before it.
fn short_name(enum_name: &str, value: &str) -> String {
    let mut letters = value.char_indices().filter(|&(_, c)| c != '_');
    let has_prefix = (enum_name.chars().filter(|&c| c != '_'))
        .all(|wanted| letters.next().is_some_and(|(_, c)| c.eq_ignore_ascii_case(&wanted)));
    let start = letters.next().filter(|_| has_prefix).map_or(0, |(start, _)| start);
    camel_case(&value[start..].to_ascii_lowercase(), true).collect()
}
