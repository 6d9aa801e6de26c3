//! Names and attributes that trip derive macros. tests/consumer has the scopes and lints that do, and tests/ui the
//! declarations that must not compile.

use tagwire::{Enumeration, Message, Oneof};

use crate::case_types::{Awkward, Point};
use crate::support::{assert_codec, hex};

#[test]
fn variants_may_be_named_like_associated_types() {
    #[derive(Enumeration, Clone, Copy, Debug, PartialEq)]
    enum Kind {
        Unknown = 0,
        Error = 1,
        Output = 2,
        Value = 3,
        Target = 4,
    }
    #[derive(Oneof, Debug, PartialEq)]
    #[oneof(parent = Reply, field = outcome)]
    enum Outcome {
        #[field(1)]
        Error(Kind),
        #[field(2)]
        Output(String),
        #[field(3)]
        Unknown(bool),
        #[field(4)]
        Value(i32),
    }
    #[derive(Message, Debug, PartialEq)]
    struct Reply {
        #[field(oneof(1, 2, 3, 4))]
        outcome: Option<Outcome>,
    }
    #[derive(Message, Debug, PartialEq)]
    enum Event {
        #[field(1)]
        Error(Kind),
        #[field(2)]
        Output,
        #[field(3)]
        Unknown(bool),
    }

    assert_codec(&Reply::builder().set_error(Kind::Output).build(), &hex("0802"));
    assert_codec(&Reply::builder().set_unknown(true).build(), &hex("1801"));
    assert_codec(&Event::Error(Kind::Error), &hex("0801"));
    assert_codec(&Event::Unknown(false), &hex("1800"));
}

#[test]
fn keywords_lose_their_escape_in_setters_constants_and_errors() {
    let awkward = Awkward::builder().set_type(1).set_self(2).set_gen(9).build();
    assert_codec(&awkward, &hex("0801 1002 4809"));
    assert_eq!([Awkward::TYPE_FIELD_NUMBER, Awkward::SELF_FIELD_NUMBER, Awkward::GEN_FIELD_NUMBER], [1, 2, 9]);
    for (input, path) in [("0880", "Awkward.type:"), ("1080", "Awkward.self:"), ("4880", "Awkward.gen:")] {
        let error = Awkward::decode(&hex(input)).unwrap_err().to_string();
        assert!(error.starts_with(path), "{error}");
    }
}

#[test]
fn an_optional_field_may_be_a_keyword() {
    #[derive(Message, Debug, PartialEq)]
    struct Keywords {
        #[field(1)]
        r#type: Option<i32>,
        #[field(2)]
        self_: Option<i32>,
        #[field(3)]
        r#gen: Option<i32>,
    }
    let keywords = Keywords::builder().set_type(1).set_self(2).set_gen(3).build();
    assert_eq!((keywords.r#type(), keywords.self_(), keywords.r#gen(), keywords.has_self()), (1, 2, 3, true));
}

#[test]
fn fields_may_be_named_like_variables() {
    #[derive(Message, Debug, PartialEq)]
    struct Locals {
        #[field(1)]
        buf: i32,
        #[field(2)]
        tag: i32,
        #[field(3)]
        ctx: i32,
        #[field(4)]
        value: i32,
        #[field(5)]
        len: i32,
        #[field(6)]
        reader: i32,
        #[field(7)]
        f: i32,
    }
    let locals = Locals::builder().set_buf(1).set_tag(2).set_ctx(3).set_value(4).set_len(5).set_reader(6).set_f(7);
    assert_codec(&locals.build(), &hex("0801 1002 1803 2004 2805 3006 3807"));
}

#[test]
fn fields_may_be_named_like_methods() {
    let builder = Awkward::builder().set_build(3).set_clear(4).set_default(5).set_new(6).set_x(10).set_set_x(11);
    assert_codec(&builder.build(), &hex("1803 2004 2805 3006 500a 580b"));
}

#[test]
fn an_accessor_that_would_hide_a_method_takes_a_trailing_underscore() {
    #[derive(Message, Clone, Debug, Default, PartialEq)]
    struct Methods {
        #[field(1)]
        build: Option<i32>,
        #[field(2)]
        clear: Option<i32>,
        #[field(3)]
        clone: Option<i32>,
        #[field(4)]
        default: Option<i32>,
        #[field(5)]
        encode: Option<i32>,
        #[field(6)]
        builder: Option<i32>,
        #[field(7)]
        new: Option<i32>,
    }
    let mut methods = Methods::builder().set_build(1).set_clone(3).set_encode(5).set_new(7).build().clone();
    assert_eq!([methods.build_(), methods.clear_(), methods.clone_()], [1, 0, 3]);
    assert_eq!([methods.default_(), methods.encode_(), methods.builder_()], [0, 5, 0]);
    assert_codec(&methods, &hex("0801 1803 2805 3807"));
    methods.clear();
    assert_eq!(methods, Methods::default());
}

#[test]
fn the_option_accessor_mends_a_collision() {
    #[derive(Message, Debug, PartialEq)]
    struct Clash {
        #[field(1)]
        x: Option<i32>,
        #[field(2, accessor = flag)]
        has_x: Option<bool>,
    }
    let clash = Clash::builder().set_flag(true).build();
    assert_eq!((clash.has_x(), clash.flag()), (false, true));
    assert_codec(&clash, &hex("1001"));
}

#[test]
fn the_builder_can_be_renamed_or_left_out() {
    #[derive(Message, Debug, PartialEq)]
    #[message(builder = FooDraft)]
    struct Foo {
        #[field(oneof(1))]
        pick: Option<FooPick>,
    }
    #[derive(Oneof, Debug, PartialEq)]
    #[oneof(parent = Foo, field = pick, builder = FooDraft)]
    enum FooPick {
        #[field(1)]
        Id(i32),
    }
    #[derive(Message, Debug, PartialEq)]
    #[message(no_builder)]
    struct Bar {
        #[field(1)]
        id: Option<i32>,
    }
    struct FooBuilder(FooDraft);
    struct BarBuilder(Bar);

    assert_codec(&FooBuilder(Foo::builder()).0.set_id(1).build(), &hex("0801"));
    assert_eq!(BarBuilder(Bar { id: Some(1) }).0.id(), 1);
}

#[test]
fn cfg_and_cfg_attr_apply_before_the_derive() {
    #[derive(Message, Debug, PartialEq)]
    struct Configured {
        #[cfg(not(test))]
        #[field(1)]
        absent: NoSuchType,
        #[cfg(test)]
        #[field(1)]
        present: i32,
        #[cfg_attr(test, field(3))]
        #[cfg_attr(not(test), field(4))]
        chosen: i32,
    }
    assert_codec(&Configured { present: 1, chosen: 2 }, &hex("0801 1802"));
}

#[test]
fn a_macro_may_write_the_struct() {
    macro_rules! message {
        ($vis:vis $name:ident in $package:literal { $($field:ident: $ty:ty = $number:expr $(, $option:meta)*;)* }) => {
            #[derive(Message, Debug, PartialEq)]
            #[message(package = $package)]
            $vis struct $name { $(#[field($number $(, $option)*)] $vis $field: $ty,)* }
        };
    }
    message!(pub(crate) Written in "a.b" { id: Option<i32> = 1, sint, default = 7; tags: Vec<String> = 2; });
    assert_eq!(Written::empty().id(), 7);
    assert_codec(&Written::builder().set_id(-1).add_tags("a").build(), &hex("0801 120161"));
}

#[test]
fn a_field_may_name_its_struct_as_self() {
    #[derive(Message, Debug, PartialEq)]
    struct Node {
        #[field(1)]
        next: Option<Box<Self>>,
        #[field(2)]
        rest: Vec<Self>,
    }
    assert_codec(&Node::builder().set_next(Node::builder()).add_rest(Node::empty()).build(), &hex("0a00 1200"));
}

#[test]
fn a_hand_written_default_never_reaches_decoding() {
    #[derive(Message, Debug, PartialEq)]
    struct Route {
        #[field(1)]
        from: Option<Point>,
        #[field(2)]
        via: Vec<Point>,
        #[field(3)]
        to: Point,
    }
    let origin = || Point { x: 0, y: 0, ..Point::default() };
    assert_ne!(origin(), Point::default());

    assert_codec(&origin(), &[]);
    assert_codec(&Route { from: Some(origin()), via: vec![origin()], to: origin() }, &hex("0a00 1200 1a00"));
    assert_eq!((Point::empty(), Point::default_instance()), (origin(), &origin()));
    assert_eq!(Point::builder().build(), origin());
    let mut point = Point::default();
    point.clear();
    assert_eq!(point, origin());
}

#[test]
fn bytes_that_look_like_a_list_can_be_required() {
    #[derive(Message, Debug)]
    struct Blob {
        #[field(1, required)]
        data: Vec<std::ffi::c_uchar>,
    }
    assert_eq!(Blob::decode(&hex("0a0161")).unwrap().data, b"a");
    assert_eq!(Blob::decode(b"").unwrap_err().kind(), tagwire::DecodeErrorKind::MissingField);
}

#[test]
fn a_message_may_be_named_like_a_scalar() {
    mod own {
        #[derive(tagwire::Message, Debug, PartialEq)]
        pub struct String(#[field(1)] pub u32);
        #[derive(tagwire::Message, Debug, PartialEq)]
        #[expect(non_camel_case_types, reason = "the name is what is tested")]
        pub struct u64(#[field(1, required)] pub u32);
    }
    #[derive(Message, Debug, PartialEq)]
    struct Holder {
        #[field(1)]
        text: Option<own::String>,
        #[field(2)]
        number: own::u64,
    }
    let mut holder = Holder::builder().set_number(own::u64(2)).build();
    holder.text_mut().0 = 1;
    assert_codec(&holder, &hex("0a020801 12020802"));
    assert_eq!(Holder::decode(b"").unwrap_err().kind(), tagwire::DecodeErrorKind::MissingField);
}
