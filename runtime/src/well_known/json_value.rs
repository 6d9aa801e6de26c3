//! `google/protobuf/struct.proto`: JSON's data model as messages.

use alloc::{collections::BTreeMap, string::String, vec::Vec};

use crate::Enumeration;

/// Declares the module `value`, given the types that differ between the owned and the borrowed form.
macro_rules! value_module {
    ($kind:ident $(<$a:lifetime>)?, $string:ty, $(#[$attribute:meta])*) => {
        /// The types nested in `Value`.
        pub mod value {
            /// Which of JSON's six kinds a `Value` is.
            #[derive(crate::Oneof, Clone, Debug, PartialEq)]
            $(#[$attribute])*
            pub enum $kind$(<$a>)? {
                /// `null`.
                #[field(1)]
                NullValue(crate::Open<crate::well_known::NullValue>),
                /// A number. JSON has no form for an infinity or a NaN.
                #[field(2)]
                NumberValue(f64),
                /// A string.
                #[field(3)]
                StringValue($string),
                /// `true` or `false`.
                #[field(4)]
                BoolValue(bool),
                /// An object.
                #[field(5)]
                StructValue(super::Struct$(<$a>)?),
                /// An array.
                #[field(6)]
                ListValue(super::ListValue$(<$a>)?),
            }
        }
    };
}

value_module!(Kind, alloc::string::String, #[oneof(parent = super::Value, field = kind)]);

messages! {
    /// A JSON object.
    pub struct Struct {
        /// Its members, by name.
        #[field(1)] fields: BTreeMap<String, Value> => crate::MapRef<'a, &'a str, Value<'a>>,
    }

    /// Any JSON value.
    pub struct Value {
        /// The value itself. With `None` the message has no JSON form.
        #[field(oneof(1, 2, 3, 4, 5, 6))] kind: Option<value::Kind> => Option<value::Kind<'a>>,
    }

    /// A JSON array.
    pub struct ListValue {
        /// Its elements.
        #[field(1)] values: Vec<Value> => &'a [Value<'a>],
    }

    borrowed:
    value_module!(Kind<'a>, &'a str, #[derive(Copy)] #[oneof(parent = super::Value<'a>, field = kind, no_builder)]);
}

/// The type of JSON's `null`.
#[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[enumeration(package = "google.protobuf")]
pub enum NullValue {
    /// Its only value.
    #[default]
    NullValue = 0,
}
