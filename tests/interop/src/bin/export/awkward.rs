//! Types that are hard to write as .proto files.
//!
//! Only those with extensions keep unknown fields, so a field that was exported wrongly is lost on its way through.

/// What proto3 can say.
pub mod plain {
    use std::collections::BTreeMap;

    use tagwire::well_known::{Duration, Struct};
    use tagwire::{Enumeration, Message, Oneof, Open};

    #[derive(Message)]
    #[message(package = "plain.v1", reserved(40, 41..=45, 1000.., "old"))]
    pub struct Everything {
        #[field(2, sint)]
        balance: i64,
        #[field(1, fixed, json_name = "ID")]
        id: u32,
        #[field(3)]
        maybe: Option<f32>,
        #[field(4, name = "_maybe_")]
        underscored: Option<bool>,
        #[field(5, unpacked)]
        loose: Vec<i32>,
        #[field(6, fixed)]
        packed: Vec<i64>,
        #[field(7, key = sint, fixed)]
        counts: BTreeMap<i32, u64>,
        #[field(8)]
        colours_by_name: BTreeMap<String, Open<Colour>>,
        #[field(oneof(9, 20, 21))]
        pick: Option<Pick>,
        #[field(10)]
        children: Vec<Everything>,
        #[field(11)]
        wait: Option<Duration>,
        #[field(12)]
        extra: Option<Struct>,
        #[field(13)]
        leaf: Option<Leaf>,
    }

    #[derive(Message)]
    #[message(package = "plain.v1", name = "Absent.Branch.Leaf")]
    pub struct Leaf(#[field(1)] Vec<u8>);

    #[derive(Oneof)]
    pub enum Pick {
        #[field(20)]
        Word(String),
        #[field(9)]
        Inner(Box<Everything>),
        #[field(21)]
        NotAtAll,
    }

    #[derive(Enumeration, Clone, Copy)]
    #[enumeration(package = "plain.v1", reserved(5..=7, 100.., "MAUVE"))]
    pub enum Colour {
        Infrared = -1,
        Unspecified = 0,
        #[value(alias = "CRIMSON")]
        Red = 1,
    }
}

/// What needs proto2.
pub mod legacy {
    use tagwire::{Enumeration, Extension, Message, UnknownFields};

    #[derive(Message)]
    #[message(package = "legacy", extensions(100..=199))]
    pub struct Record {
        #[field(1, required)]
        pub id: i32,
        #[field(2, default = i64::MIN)]
        least: Option<i64>,
        #[field(3, default = u64::MAX)]
        most: Option<u64>,
        #[field(4, default = true)]
        flag: Option<bool>,
        #[field(5, default = f32::NEG_INFINITY)]
        low: Option<f32>,
        #[field(6, default = 7.038531e-26)]
        rare: Option<f32>,
        #[field(7, default = 1e-300)]
        tiny: Option<f64>,
        #[field(8, default = f64::NAN)]
        odd: Option<f64>,
        #[field(9, default = -0.0)]
        zero: Option<f64>,
        #[field(10, default = "a \"b\"\\\n\0é☃ */ ??/")]
        text: Option<String>,
        #[field(11, default = b"\0\x017'\"\\\xff")]
        raw: Option<Vec<u8>>,
        #[field(12, default = Level::Low)]
        pub level: Option<Level>,
        #[field(13, unpacked, sint)]
        pub loose: Vec<i32>,
        #[field(14)]
        levels: Vec<Level>,
        /// The field of a group.
        #[field(15, group)]
        pub line: Vec<Line>,
        #[field(17, name = "Flag_", json_name = "a")]
        upper: Option<bool>,
        #[field(18, name = "_flag", json_name = "b")]
        same_default_json_name: Option<bool>,
        #[field(16)]
        pub bag: Option<Bag>,
        #[field(unknown)]
        unknown: UnknownFields,
    }

    /// The type of a group.
    #[derive(Message)]
    #[message(package = "legacy", name = "Record.Line")]
    pub struct Line {
        #[field(1)]
        pub count: Option<u32>,
    }

    #[derive(Enumeration, Clone, Copy)]
    #[enumeration(package = "legacy", closed)]
    pub enum Level {
        High = 2,
        Low = 1,
    }

    #[derive(Message)]
    #[message(package = "legacy", message_set, extensions(4..))]
    pub struct Bag {
        #[field(unknown)]
        unknown: UnknownFields,
    }

    #[derive(Message)]
    #[message(package = "legacy")]
    pub struct Note {
        #[field(1)]
        pub text: Option<String>,
    }

    #[derive(Extension)]
    #[extension(extends = Record, package = "legacy")]
    pub struct Bonus(#[field(100, sint)] pub Option<i32>);

    #[derive(Extension)]
    #[extension(extends = Bag, package = "legacy", name = "Note.note")]
    pub struct BagNote(#[field(5)] pub Option<Note>);
}

/// What only an edition can say.
pub mod mixed {
    use tagwire::{Enumeration, Message, Open};

    use super::{legacy, plain};

    #[derive(Message)]
    #[message(package = "mixed", reserved("old"))]
    pub struct Both {
        #[field(1)]
        implicit: String,
        #[field(2, required)]
        needed: u32,
        #[field(3, default = 4)]
        explicit: Option<i32>,
        #[field(4, group)]
        foreign_group: Option<legacy::Record>,
        #[field(5, unpacked)]
        open: Vec<Open<plain::Colour>>,
        #[field(6)]
        closed: Option<Shut>,
    }

    #[derive(Enumeration, Clone, Copy)]
    #[enumeration(package = "mixed", closed)]
    pub enum Shut {
        Tight = 3,
    }
}

pub mod generic {
    use tagwire::{Message, Open};

    use super::plain;

    #[derive(Message)]
    #[message(package = "generic")]
    pub struct Page<T> {
        #[field(1)]
        items: Vec<T>,
    }

    #[derive(Message)]
    #[message(package = "generic")]
    pub struct Pages {
        #[field(1)]
        words: Option<Page<String>>,
        #[field(2)]
        leaves: Option<Page<Page<plain::Leaf>>>,
        #[field(3)]
        colours: Option<Page<Open<plain::Colour>>>,
        #[field(4)]
        same_name: Option<Page<Box<str>>>,
    }
}

/// Two packages that use each other.
pub mod cyclic {
    use tagwire::Message;

    #[derive(Message)]
    #[message(package = "north")]
    pub struct Top(#[field(1)] Option<Middle>, #[field(2)] Option<Bottom>);

    #[derive(Message)]
    #[message(package = "south")]
    pub struct Middle(#[field(1)] Option<Bottom>);

    #[derive(Message)]
    #[message(package = "north")]
    pub struct Bottom(#[field(1)] u32);
}

/// Names that are keywords or hide each other, and docs that try to end their comments.
pub mod names {
    use tagwire::Message;

    #[doc = "*/ message Injected {} /* \\"]
    #[doc = "a\rmessage Injected {}\u{2028}\0 b"]
    #[doc = "two\nlines \"é\""]
    #[derive(Message)]
    #[message(package = "message.names")]
    pub struct Hostile {
        #[field(1)]
        message: Option<Keyword>,
        #[field(2)]
        option: Option<NotAScalar>,
        #[field(3)]
        outer: Option<Twin>,
        #[field(4)]
        inner: Option<NestedTwin>,
        #[field(5)]
        hidden_by_our_package: Option<Neighbour>,
        #[field(6)]
        without_a_package: Option<Bare>,
        #[field(7, json_name = "a \"quoted\"\n\\ é")]
        odd_json: bool,
        /// Its default JSON name is that of the field before it, which proto3 refuses.
        #[field(8, name = "oddJson", json_name = "other")]
        clashing: bool,
    }

    #[derive(Message)]
    #[message(package = "message.names", name = "optional")]
    pub struct Keyword(#[field(1)] u32);

    #[derive(Message)]
    #[message(package = "message.names", name = "string")]
    pub struct NotAScalar(#[field(2)] u32);

    #[derive(Message)]
    #[message(package = "message.names")]
    pub struct Twin(#[field(3)] u32);

    #[derive(Message)]
    #[message(package = "message.names", name = "Hostile.Twin")]
    pub struct NestedTwin(#[field(4)] u32);

    #[derive(Message)]
    #[message(package = "names", name = "Twin")]
    pub struct Neighbour(#[field(5)] u32);

    #[derive(Message)]
    #[message(name = "Twin")]
    pub struct Bare(#[field(6)] u32);
}
