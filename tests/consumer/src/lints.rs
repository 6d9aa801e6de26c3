//! Declarations whose generated code could set off a lint of rustc, clippy or rustdoc.

use alloc::{string::String, vec::Vec};

use proto::{Enumeration, Message, Oneof};

/// Has deprecated parts, of which only the user's own uses may warn.
#[derive(Message, Debug)]
#[message(crate = proto)]
pub struct Aged {
    /// A field.
    #[deprecated = "use `era`"]
    #[field(1)]
    pub year: Option<u32>,
    /// A list.
    #[deprecated]
    #[field(2)]
    pub months: Vec<u32>,
    /// A oneof.
    #[field(oneof(3))]
    pub calendar: Option<Calendar>,
    /// An enum.
    #[field(4)]
    pub era: Era,
}

/// Has a deprecated member.
#[derive(Oneof, Debug)]
#[oneof(crate = proto, parent = Aged, field = calendar)]
pub enum Calendar {
    /// The member.
    #[deprecated]
    #[field(3)]
    Julian(u32),
}

/// Has a deprecated value.
#[derive(Enumeration, Clone, Copy, Debug)]
#[enumeration(crate = proto)]
pub enum Era {
    /// Zero.
    Unspecified = 0,
    /// The value.
    #[deprecated]
    Bronze = 1,
}

/// Deprecated as a whole.
#[deprecated]
#[derive(Message)]
#[message(crate = proto)]
#[allow(missing_debug_implementations)]
pub struct Retired {
    /// A field.
    #[field(1)]
    pub id: u32,
}

/// Its builder, accessors and constants are never used.
#[derive(Message)]
#[message(crate = proto)]
struct Private {
    #[field(1)]
    id: Option<u32>,
    #[field(oneof(2))]
    choice: Option<PrivateChoice>,
}

#[derive(Oneof)]
#[oneof(crate = proto, parent = Private, field = choice)]
enum PrivateChoice {
    #[field(2)]
    Only(u32),
}

/// A public message with a private field of a private type, whose setters must be private too.
#[derive(Message)]
#[message(crate = proto)]
#[allow(missing_debug_implementations)]
pub struct Opaque {
    #[field(1)]
    hidden: Option<Private>,
}

/// Has field docs that must not break when they are copied to the setters.
#[derive(Message, Debug)]
#[message(crate = proto)]
pub struct Documented {
    /// Links to [`Self::second`], to [the enum](Era) and to [`Aged`], and has brackets that are no link: `a[0]`, \[b\].
    ///
    /// ```
    /// assert_eq!(tagwire_consumer::lints::Documented::FIRST_FIELD_NUMBER, 1);
    /// ```
    #[field(1)]
    pub first: String,
    /// Has an example in a fence of tildes, and one that is only indented.
    ///
    /// ~~~
    /// assert_eq!(tagwire_consumer::lints::Documented::SECOND_FIELD_NUMBER, 2);
    /// ~~~
    ///
    ///     assert_eq!(tagwire_consumer::lints::Documented::builder().add_second(1).second, [1]);
    #[field(2)]
    pub second: Vec<u32>,
    #[doc = concat!("Comes from ", "a macro.")]
    #[field(3)]
    pub third: Option<u32>,
}

#[test]
#[allow(deprecated)]
fn deprecated_and_private_fields_round_trip() {
    let aged = Aged::builder().set_year(1).set_julian(2).set_era(Era::Bronze).build();
    crate::assert_round_trip(&aged, b"\x08\x01\x18\x02\x20\x01");
    crate::assert_round_trip(&Opaque { hidden: Some(Private { id: Some(1), choice: None }) }, b"\x0a\x02\x08\x01");
}
