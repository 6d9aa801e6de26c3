//! The walks over a message's list of fields that describe, view and edit them. Reading goes by index, and an entry
//! of the list has as many indices as it has numbers.

use super::{EditField, Edited, ViewField};
use crate::Message;
use crate::descriptor::def::{FieldDef, FieldSpec, FieldTypeDef, IndexedFields};
use crate::descriptor::index;
use crate::message::fields::{Block, BlockMut, Entry, Fields, FieldsMut, Halves, Sparse, for_each_tuple};
use crate::reflect::{Edit, Source, Value, Visitor};
use core::ops::ControlFlow;

/// A list of fields that reflection can read.
pub trait ViewFields<'a>: Fields<'a> {
    /// What the fields' Rust types say of them.
    const TYPES: Types;

    /// Lends the field at `index`, if it is present.
    fn view(self, index: usize) -> Option<Value<'a>>;

    /// Passes the fields that are present to `visitor`. The first has `index`.
    fn visit(self, index: usize, visitor: &mut dyn Visitor) -> ControlFlow<()>;
}

/// A list of fields that reflection can change.
pub trait EditFields<'de, O>: FieldsMut<'de, O> {
    /// Applies `edit` to the field with this `number`, if it is in the list.
    fn edit(self, number: u32, edit: Edit, source: &mut dyn Source<'de>) -> Option<Edited>;
}

macro_rules! walks {
    ($(($place:tt $type:ident $codec:ident))*) => {
        #[allow(unused_variables, reason = "nothing follows the last entry")]
        impl<'a, $($type, $codec: ViewField<$type>),*> ViewFields<'a> for Block<($(Entry<&'a $type, $codec>,)*)> {
            const TYPES: Types = Types::Entries(&[$(Typed {
                width: $codec::WIDTH,
                own: FieldTypeDef { kind: $codec::TYPE.0, shape: $codec::TYPE.1, constraint: &$codec::CONSTRAINT },
                members: $codec::MEMBERS,
            }),*]);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn view(self, index: usize) -> Option<Value<'a>> {
                $(
                    if index < $codec::WIDTH {
                        return if $codec::rank(self.0.$place.0) == index { $codec::view(self.0.$place.0) } else { None };
                    }
                    let index = index - $codec::WIDTH;
                )*
                None
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn visit(self, index: usize, visitor: &mut dyn Visitor) -> ControlFlow<()> {
                $(
                    $codec::visit(self.0.$place.0, index, visitor)?;
                    let index = index + $codec::WIDTH;
                )*
                ControlFlow::Continue(())
            }
        }

        #[allow(unused_variables, reason = "the empty list uses nothing")]
        impl<'a, 'de, O, G: FnOnce(O) -> ($(&'a $type,)*), $($type, $codec: EditField<'de, $type>),*> EditFields<'de, O>
            for BlockMut<($(Entry<&'a mut $type, $codec>,)*), G>
        {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn edit(self, number: u32, edit: Edit, source: &mut dyn Source<'de>) -> Option<Edited> {
                $(
                    if $codec::owns(self.0.$place.1, number) {
                        return Some($codec::edit(self.0.$place.0, number, edit, source));
                    }
                )*
                None
            }
        }
    };
}

for_each_tuple!(walks);

impl<'a, L: ViewFields<'a>, R: ViewFields<'a>> ViewFields<'a> for Halves<L, R> {
    const TYPES: Types = Types::Halves(L::WIDTH, &L::TYPES, &R::TYPES);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn view(self, index: usize) -> Option<Value<'a>> {
        if index < L::WIDTH { self.0.view(index) } else { self.1.view(index - L::WIDTH) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit(self, index: usize, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        self.0.visit(index, visitor)?;
        self.1.visit(index + L::WIDTH, visitor)
    }
}

impl<'a, F: ViewFields<'a>> ViewFields<'a> for Sparse<F> {
    const TYPES: Types = F::TYPES;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn view(self, index: usize) -> Option<Value<'a>> {
        self.0.view(index)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit(self, index: usize, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        if self.has_any() { self.0.visit(index, visitor) } else { ControlFlow::Continue(()) }
    }
}

impl<'de, O: Copy, L: EditFields<'de, O>, R: EditFields<'de, O>> EditFields<'de, O> for Halves<L, R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn edit(self, number: u32, edit: Edit, source: &mut dyn Source<'de>) -> Option<Edited> {
        // A oneof in the first half may have numbers between those of the second.
        if number <= self.0.last()
            && let Some(edited) = self.0.edit(number, edit, source)
        {
            return Some(edited);
        }
        self.1.edit(number, edit, source)
    }
}

/// What the Rust types in a list say of its fields.
pub enum Types {
    /// Those of a tuple.
    Entries(&'static [Typed]),
    /// The width of the first half, and both.
    Halves(usize, &'static Self, &'static Self),
}

/// What one entry's Rust type says.
pub struct Typed {
    width: usize,
    own: FieldTypeDef,
    members: &'static [FieldSpec],
}

impl Types {
    const fn of<'a, M, F: ViewFields<'a>>(_: fn(&'a M) -> F) -> Self {
        F::TYPES
    }

    const fn at(&self, index: usize) -> &'static Typed {
        match *self {
            Self::Halves(width, left, _) if index < width => left.at(index),
            Self::Halves(width, _, right) => right.at(index - width),
            Self::Entries([first, ..]) if index < first.width => first,
            Self::Entries([first, rest @ ..]) => Self::Entries(rest).at(index - first.width),
            Self::Entries([]) => panic!("the list has an entry for each number"),
        }
    }
}

/// The fields of `M`, from what the derive says of each, in number order, and from what their Rust types say.
pub const fn field_defs<M: Message, const N: usize>(specs: [FieldSpec; N]) -> IndexedFields<N> {
    const BLANK: FieldDef = FieldDef::new(FieldSpec::new(0, "", "", 0), (0, 0));
    let (types, mut index) = (Types::of(M::field_list), 0);
    let mut fields = [BLANK; N];
    let (mut names, mut json_names) = ([""; N], [""; N]);
    #[cfg(feature = "json")]
    let mut json_keys = [crate::descriptor::JsonKey::BLANK; N];
    while index < N {
        let typed = types.at(index);
        let (spec, position) = specs[index].resolve(typed.own, typed.members);
        (names[index], json_names[index]) = (spec.name, spec.json_name);
        // Constant code cannot drop, and a blank has nothing to free.
        core::mem::forget(core::mem::replace(&mut fields[index], FieldDef::new(spec, position)));
        #[cfg(feature = "json")]
        {
            json_keys[index] = crate::descriptor::JsonKey::new(&fields[index], spec.json_name);
        }
        index += 1;
    }
    let (by_name, by_json_name) = (index::of_constant(&names, None), index::of_constant(&json_names, None));
    while index > 0 {
        index -= 1;
        (fields[index].by_name, fields[index].by_json_name) = (by_name[index], by_json_name[index]);
    }
    IndexedFields {
        fields,
        #[cfg(feature = "json")]
        json_keys,
        undeclared: M::OUTLINE.undeclared,
    }
}
