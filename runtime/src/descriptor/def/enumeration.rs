//! The data behind the descriptors of enums and their values.

use super::*;

#[derive(Clone, Copy)]
pub struct EnumSpec {
    pub header: HeaderSpec,
    /// In declaration order, and never empty. An alias is a later value with the same number.
    pub values: &'static [EnumValueDef],
    pub closed: bool,
    pub reserved_ranges: &'static [RangeInclusive<i32>],
    pub reserved_names: &'static [&'static str],
}

#[derive(Clone)]
pub struct EnumDef {
    pub(crate) header: Header,
    pub(crate) values: Cow<'static, [EnumValueDef]>,
    pub(crate) closed: bool,
    pub(crate) reserved_ranges: Cow<'static, [RangeInclusive<i32>]>,
    pub(crate) reserved_names: Names,
    pub(crate) null_value: bool,
    /// Whether export gave it its value 0, which the Rust enum does not have.
    pub(crate) added_zero: bool,
}

impl EnumDef {
    pub const fn new(spec: EnumSpec) -> Self {
        Self {
            header: Header::new(spec.header),
            values: Cow::Borrowed(spec.values),
            closed: spec.closed,
            reserved_ranges: Cow::Borrowed(spec.reserved_ranges),
            reserved_names: Names::Static(spec.reserved_names),
            added_zero: false,
            null_value: crate::descriptor::well_known::is_null_value(spec.header.full_name),
        }
    }
}

#[derive(Clone)]
pub struct EnumValueDef {
    pub(crate) name: Text,
    pub(crate) number: i32,
    pub(crate) docs: Text,
    pub(crate) deprecated: bool,
    pub(crate) alias: bool,
    /// Its part of its enum's indexes.
    pub(crate) by_name: IndexEntry,
    pub(crate) by_number: IndexEntry,
}

/// What the derive says of an enum's value.
#[derive(Clone, Copy)]
pub struct EnumValueSpec {
    name: &'static str,
    number: i32,
    docs: &'static str,
    deprecated: bool,
    alias: bool,
}

impl EnumValueSpec {
    pub const fn new(name: &'static str, number: i32, docs: &'static str, deprecated: bool) -> Self {
        Self { name, number, docs, deprecated, alias: false }
    }

    /// A further name for the number of an earlier value.
    pub const fn alias(name: &'static str, number: i32) -> Self {
        Self { alias: true, ..Self::new(name, number, "", false) }
    }

    const fn def(self, by_name: IndexEntry, by_number: IndexEntry) -> EnumValueDef {
        let Self { name, number, docs, deprecated, alias } = self;
        EnumValueDef {
            name: Cow::Borrowed(name),
            number,
            docs: Cow::Borrowed(docs),
            deprecated,
            alias,
            by_name,
            by_number,
        }
    }
}

/// The values of a derived enum, with their indexes.
pub const fn value_defs<const N: usize>(specs: [EnumValueSpec; N]) -> [EnumValueDef; N] {
    const BLANK: EnumValueDef = EnumValueSpec::alias("", 0).def(IndexEntry::BLANK, IndexEntry::BLANK);
    let (mut names, mut numbers, mut place) = ([""; N], [0; N], 0);
    while place < N {
        (names[place], numbers[place]) = (specs[place].name, specs[place].number);
        place += 1;
    }
    let (by_name, by_number) = (index::of_constant(&names, None), index::of_constant(&[""; N], Some(&numbers)));
    let mut values = [BLANK; N];
    while place > 0 {
        place -= 1;
        // Constant code cannot drop, and a blank has nothing to free.
        core::mem::forget(core::mem::replace(&mut values[place], specs[place].def(by_name[place], by_number[place])));
    }
    values
}
