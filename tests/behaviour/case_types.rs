//! The messages of data/cases.proto.

use std::collections::BTreeMap;

use tagwire::well_known::{Any, Duration, FieldMask, Int64Value, Timestamp, Value};
use tagwire::{Enumeration, Message, Oneof, Open, UnknownFields};

#[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq)]
#[enumeration(package = "cases")]
pub enum Shade {
    Unspecified = 0,
    #[value(name = "SHADE_LIGHT")]
    Light = 1,
    #[value(name = "SHADE_DARK")]
    Dark = 2,
    #[value(name = "SHADE_VOID")]
    Void = -3,
}

#[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq)]
#[enumeration(package = "cases")]
pub enum Gear {
    Unspecified = 0,
    #[value(name = "GEAR_LOW", alias = "GEAR_FIRST")]
    Low = 1,
    #[value(name = "GearOverdrive")]
    Overdrive = 2,
}

#[derive(Message, Clone, Debug, PartialEq)]
#[message(package = "cases")]
pub struct Point {
    #[field(1)]
    pub x: i32,
    #[field(2)]
    pub y: i32,
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// Not all zero, so that a decoder which starts from it is found out.
impl Default for Point {
    fn default() -> Self {
        Self { x: 3, y: 4, unknown: UnknownFields::new() }
    }
}

#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "cases")]
pub struct Scalars {
    #[field(1)]
    pub count: i32,
    #[field(2)]
    pub big_count: i64,
    #[field(3, sint)]
    pub delta: i32,
    #[field(4)]
    pub flag: bool,
    #[field(5)]
    pub ratio: f32,
    #[field(6)]
    pub weight: f64,
    #[field(7)]
    pub label: String,
    #[field(8)]
    pub blob: Vec<u8>,
    #[field(9)]
    pub shade: Open<Shade>,
    #[field(10)]
    pub gear: Open<Gear>,
    #[field(unknown)]
    pub unknown: UnknownFields,
}

#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "cases")]
pub struct Holder {
    #[field(1)]
    pub point: Option<Point>,
    #[field(2)]
    pub scalars: Option<Scalars>,
    #[field(3)]
    pub lists: Option<Lists>,
    #[field(unknown)]
    pub unknown: UnknownFields,
}

#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "cases")]
pub struct Lists {
    #[field(1)]
    pub ids: Vec<u32>,
    #[field(2)]
    pub samples: Vec<f32>,
    #[field(3)]
    pub points: Vec<Point>,
    #[field(4, sint, unpacked)]
    pub loose: Vec<i64>,
    #[field(unknown)]
    pub unknown: UnknownFields,
}

#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "cases")]
pub struct Maps {
    #[field(1)]
    pub scores: BTreeMap<String, i32>,
    #[field(2)]
    pub places: BTreeMap<String, Point>,
    #[field(3, key = sint, fixed)]
    pub codes: BTreeMap<i32, u32>,
    #[field(4)]
    pub notes: BTreeMap<String, String>,
    #[field(unknown)]
    pub unknown: UnknownFields,
}

#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "cases")]
pub struct Choice {
    #[field(oneof(1, 2, 3))]
    pub pick: Option<Pick>,
    #[field(unknown)]
    pub unknown: UnknownFields,
}

#[derive(Oneof, Clone, Debug, PartialEq)]
pub enum Pick {
    #[field(1)]
    Number(i32),
    #[field(2)]
    Word(String),
    #[field(3)]
    Point(Point),
}

#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "cases")]
pub struct Shuffled {
    #[field(9)]
    pub last: String,
    #[field(1)]
    pub first: Vec<i32>,
    #[field(oneof(4))]
    pub middle: Option<Middle>,
    #[field(2)]
    pub second: BTreeMap<i32, i32>,
    #[field(unknown)]
    pub unknown: UnknownFields,
}

#[derive(Oneof, Clone, Debug, PartialEq)]
pub enum Middle {
    #[field(4)]
    On(bool),
}

#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "cases")]
pub struct Known {
    #[field(1)]
    pub at: Option<Timestamp>,
    #[field(2)]
    pub took: Option<Duration>,
    #[field(3)]
    pub value: Option<Value>,
    #[field(4)]
    pub boxed: Option<Int64Value>,
    #[field(5)]
    pub mask: Option<FieldMask>,
    #[field(6)]
    pub extra: Option<Any>,
    #[field(unknown)]
    pub unknown: UnknownFields,
}

#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "cases")]
pub struct Awkward {
    #[field(1)]
    pub r#type: i32,
    #[field(2, name = "self")]
    pub self_: i32,
    #[field(3)]
    pub build: i32,
    #[field(4)]
    pub clear: i32,
    #[field(5)]
    pub default: i32,
    #[field(6)]
    pub new: i32,
    #[field(7)]
    pub map: i32,
    #[field(8)]
    pub buf: i32,
    #[field(9)]
    pub r#gen: i32,
    #[field(10)]
    pub x: i32,
    #[field(11)]
    pub set_x: i32,
    #[field(unknown)]
    pub unknown: UnknownFields,
}
