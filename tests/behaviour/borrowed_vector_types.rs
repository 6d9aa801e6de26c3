//! The messages of `vector_types.rs` as arena structs, under the same protobuf names.

use tagwire::{MapRef, Message, Oneof, Open, UnknownFieldsRef};

use crate::vector_types::{Choice, Color, Size};

/// Declares a message with a field of each scalar type, all in one shape.
macro_rules! scalars {
    ($name:ident, $shape:ident $(, $option:ident)?) => {
        #[derive(Message, Clone, Copy, Debug, Default)]
        #[message(package = "vectors", no_builder)]
        pub struct $name<'a> {
            #[field(1 $(, $option)?)] int32: $shape<'a, i32>,
            #[field(2 $(, $option)?)] int64: $shape<'a, i64>,
            #[field(3 $(, $option)?)] uint32: $shape<'a, u32>,
            #[field(4 $(, $option)?)] uint64: $shape<'a, u64>,
            #[field(5, sint $(, $option)?)] sint32: $shape<'a, i32>,
            #[field(6, sint $(, $option)?)] sint64: $shape<'a, i64>,
            #[field(7, fixed $(, $option)?)] fixed32: $shape<'a, u32>,
            #[field(8, fixed $(, $option)?)] fixed64: $shape<'a, u64>,
            #[field(9, fixed $(, $option)?)] sfixed32: $shape<'a, i32>,
            #[field(10, fixed $(, $option)?)] sfixed64: $shape<'a, i64>,
            #[field(11 $(, $option)?)] float: $shape<'a, f32>,
            #[field(12 $(, $option)?)] double: $shape<'a, f64>,
            #[field(13 $(, $option)?)] bool: $shape<'a, bool>,
            #[field(14 $(, $option)?)] color: $shape<'a, Open<Color>>,
            #[field(15)] string: $shape<'a, &'a str>,
            #[field(16)] bytes: $shape<'a, &'a [u8]>,
            #[field(unknown)] unknown: UnknownFieldsRef<'a>,
        }
    };
}

type Bare<'a, T> = T;
type Maybe<'a, T> = Option<T>;
type Slice<'a, T> = &'a [T];

scalars!(Scalars, Bare);
scalars!(Optionals, Maybe);
scalars!(Packed, Slice);
scalars!(Unpacked, Slice, unpacked);

#[derive(Message, Clone, Copy, Debug, Default)]
#[message(package = "vectors", no_builder)]
pub struct Maps<'a> {
    #[field(1)]
    int32: MapRef<'a, i32, i64>,
    #[field(2)]
    int64: MapRef<'a, i64, u32>,
    #[field(3)]
    uint32: MapRef<'a, u32, u64>,
    #[field(4, sint)]
    uint64: MapRef<'a, u64, i32>,
    #[field(5, key = sint, fixed)]
    sint32: MapRef<'a, i32, u32>,
    #[field(6, key = sint, fixed)]
    sint64: MapRef<'a, i64, i64>,
    #[field(7, key = fixed, sint)]
    fixed32: MapRef<'a, u32, i64>,
    #[field(8, key = fixed)]
    fixed64: MapRef<'a, u64, f32>,
    #[field(9, key = fixed)]
    sfixed32: MapRef<'a, i32, f64>,
    #[field(10, key = fixed)]
    sfixed64: MapRef<'a, i64, &'a [u8]>,
    #[field(11)]
    bool: MapRef<'a, bool, Open<Color>>,
    #[field(12)]
    string: MapRef<'a, &'a str, &'a str>,
    #[field(unknown)]
    unknown: UnknownFieldsRef<'a>,
}

#[derive(Message, Clone, Copy, Debug, Default)]
#[message(package = "vectors", no_builder)]
pub struct Tree<'a> {
    #[field(1)]
    pub value: i32,
    #[field(2)]
    child: Option<&'a Tree<'a>>,
    #[field(3)]
    pub children: &'a [Tree<'a>],
    #[field(4)]
    pub named: MapRef<'a, &'a str, Tree<'a>>,
    #[field(oneof(5, 7, 16))]
    pick: Option<Pick<'a>>,
    #[field(6)]
    label: &'a str,
    #[field(2048)]
    pub ids: &'a [u32],
    #[field(262144)]
    far: bool,
    #[field(536870910, fixed)]
    farthest: u32,
    #[field(unknown)]
    unknown: UnknownFieldsRef<'a>,
}

#[derive(Oneof, Clone, Copy, Debug)]
enum Pick<'a> {
    #[field(5, sint)]
    Number(i32),
    #[field(7)]
    Branch(&'a Tree<'a>),
    #[field(16)]
    Word(&'a str),
}

#[derive(Message, Clone, Copy, Debug, Default)]
#[message(package = "vectors", no_builder)]
pub struct Ticket<'a> {
    #[field(1, required)]
    id: Option<i32>,
    #[field(2)]
    note: Option<&'a str>,
    #[field(unknown)]
    unknown: UnknownFieldsRef<'a>,
}

#[derive(Message, Clone, Copy, Debug, Default)]
#[message(package = "vectors", no_builder)]
pub struct Legacy<'a> {
    #[field(1)]
    size: Option<Size>,
    #[field(2, unpacked)]
    sizes: &'a [Size],
    #[field(3)]
    packed_sizes: &'a [Size],
    #[field(4)]
    size_of: MapRef<'a, i32, Size>,
    #[field(5, group)]
    header: Option<Header<'a>>,
    #[field(6, group)]
    row: &'a [Row<'a>],
    #[field(7)]
    ticket: Option<&'a Ticket<'a>>,
    #[field(8)]
    tickets: &'a [Ticket<'a>],
    #[field(oneof(9, 10))]
    choice: Option<Choice>,
    #[field(unknown)]
    unknown: UnknownFieldsRef<'a>,
}

#[derive(Message, Clone, Copy, Debug, Default)]
#[message(package = "vectors", name = "Legacy.Header", no_builder)]
struct Header<'a> {
    #[field(1)]
    x: Option<i32>,
    #[field(2)]
    y: Option<i32>,
    #[field(unknown)]
    unknown: UnknownFieldsRef<'a>,
}

#[derive(Message, Clone, Copy, Debug, Default)]
#[message(package = "vectors", name = "Legacy.Row", no_builder)]
struct Row<'a> {
    #[field(1)]
    text: Option<&'a str>,
    #[field(unknown)]
    unknown: UnknownFieldsRef<'a>,
}
