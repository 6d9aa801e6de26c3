//! The messages of data/vectors3.proto and data/vectors2.proto.

use std::collections::{BTreeMap, HashMap};

use tagwire::{Enumeration, Message, Oneof, Open, UnknownFields};

#[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq)]
#[enumeration(package = "vectors")]
pub enum Color {
    Unspecified = 0,
    Red = 1,
    Green = 2,
    Infrared = -1,
}

/// Declares a message with a field of each scalar type, all in one shape.
macro_rules! scalars {
    ($name:ident, $shape:ident $(, $option:ident)?) => {
        #[derive(Message, Clone, Debug, Default, PartialEq)]
        #[message(package = "vectors")]
        pub struct $name {
            #[field(1 $(, $option)?)]
            pub int32: $shape<i32>,
            #[field(2 $(, $option)?)]
            pub int64: $shape<i64>,
            #[field(3 $(, $option)?)]
            pub uint32: $shape<u32>,
            #[field(4 $(, $option)?)]
            pub uint64: $shape<u64>,
            #[field(5, sint $(, $option)?)]
            pub sint32: $shape<i32>,
            #[field(6, sint $(, $option)?)]
            pub sint64: $shape<i64>,
            #[field(7, fixed $(, $option)?)]
            pub fixed32: $shape<u32>,
            #[field(8, fixed $(, $option)?)]
            pub fixed64: $shape<u64>,
            #[field(9, fixed $(, $option)?)]
            pub sfixed32: $shape<i32>,
            #[field(10, fixed $(, $option)?)]
            pub sfixed64: $shape<i64>,
            #[field(11 $(, $option)?)]
            pub float: $shape<f32>,
            #[field(12 $(, $option)?)]
            pub double: $shape<f64>,
            #[field(13 $(, $option)?)]
            pub bool: $shape<bool>,
            #[field(14 $(, $option)?)]
            pub color: $shape<Open<Color>>,
            #[field(15)]
            pub string: $shape<String>,
            #[field(16)]
            pub bytes: $shape<Vec<u8>>,
            #[field(unknown)]
            pub unknown: UnknownFields,
        }
    };
}

type Bare<T> = T;

scalars!(Scalars, Bare);
scalars!(Optionals, Option);
scalars!(Packed, Vec);
scalars!(Unpacked, Vec, unpacked);

/// Declares a message with a map for each type of key.
macro_rules! maps {
    ($name:ident, $map:ident) => {
        #[derive(Message, Clone, Debug, Default, PartialEq)]
        #[message(package = "vectors")]
        pub struct $name {
            #[field(1)]
            pub int32: $map<i32, i64>,
            #[field(2)]
            pub int64: $map<i64, u32>,
            #[field(3)]
            pub uint32: $map<u32, u64>,
            #[field(4, sint)]
            pub uint64: $map<u64, i32>,
            #[field(5, key = sint, fixed)]
            pub sint32: $map<i32, u32>,
            #[field(6, key = sint, fixed)]
            pub sint64: $map<i64, i64>,
            #[field(7, key = fixed, sint)]
            pub fixed32: $map<u32, i64>,
            #[field(8, key = fixed)]
            pub fixed64: $map<u64, f32>,
            #[field(9, key = fixed)]
            pub sfixed32: $map<i32, f64>,
            #[field(10, key = fixed)]
            pub sfixed64: $map<i64, Vec<u8>>,
            #[field(11)]
            pub bool: $map<bool, Open<Color>>,
            #[field(12)]
            pub string: $map<String, String>,
            #[field(unknown)]
            pub unknown: UnknownFields,
        }
    };
}

maps!(Maps, BTreeMap);
maps!(HashMaps, HashMap);

#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "vectors")]
pub struct Tree {
    #[field(1)]
    pub value: i32,
    #[field(2)]
    pub child: Option<Box<Tree>>,
    #[field(3)]
    pub children: Vec<Tree>,
    #[field(4)]
    pub named: BTreeMap<String, Tree>,
    #[field(oneof(5, 7, 16))]
    pub pick: Option<Pick>,
    #[field(6)]
    pub label: String,
    #[field(2048)]
    pub ids: Vec<u32>,
    #[field(262144)]
    pub far: bool,
    #[field(536870910, fixed)]
    pub farthest: u32,
    #[field(unknown)]
    pub unknown: UnknownFields,
}

#[derive(Oneof, Clone, Debug, PartialEq)]
#[oneof(parent = Tree, field = pick)]
pub enum Pick {
    #[field(5, sint)]
    Number(i32),
    #[field(7)]
    Branch(Box<Tree>),
    #[field(16)]
    Word(String),
}

#[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq)]
#[enumeration(package = "vectors", closed)]
pub enum Size {
    None = 0,
    Small = 1,
    Large = 3,
}

#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "vectors")]
pub struct Ticket {
    #[field(1, required)]
    pub id: Option<i32>,
    #[field(2)]
    pub note: Option<String>,
    #[field(unknown)]
    pub unknown: UnknownFields,
}

#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "vectors")]
pub struct Legacy {
    #[field(1)]
    pub size: Option<Size>,
    #[field(2, unpacked)]
    pub sizes: Vec<Size>,
    #[field(3)]
    pub packed_sizes: Vec<Size>,
    #[field(4)]
    pub size_of: BTreeMap<i32, Size>,
    #[field(5, group)]
    pub header: Option<Header>,
    #[field(6, group)]
    pub row: Vec<Row>,
    #[field(7)]
    pub ticket: Option<Ticket>,
    #[field(8)]
    pub tickets: Vec<Ticket>,
    #[field(oneof(9, 10))]
    pub choice: Option<Choice>,
    #[field(unknown)]
    pub unknown: UnknownFields,
}

#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "vectors", name = "Legacy.Header")]
pub struct Header {
    #[field(1)]
    pub x: Option<i32>,
    #[field(2)]
    pub y: Option<i32>,
    #[field(unknown)]
    pub unknown: UnknownFields,
}

#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "vectors", name = "Legacy.Row")]
pub struct Row {
    #[field(1)]
    pub text: Option<String>,
    #[field(unknown)]
    pub unknown: UnknownFields,
}

#[derive(Oneof, Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    #[field(9)]
    Chosen(Size),
    #[field(10)]
    Count(i32),
}
