//! Descriptors, and reading and changing messages whose type is known only at run time.
//!
//! Import the [`prelude`]. [`ReflectExt`] then reads any message and [`ReflectMutExt`] changes it, whether it is
//! derived, a [`DynamicMessage`] or a trait object, and [`ExtendableExt`] gives typed extensions. [`Reflect`],
//! [`ReflectMut`] and [`Source`] are the small interface under those methods, and under JSON and text format.

mod any;
pub(crate) mod assign;
mod collections;
pub(crate) mod compare;
mod dynamic;
mod edit;
mod error;
mod extension;
#[cfg(feature = "serde_json")]
mod json_value;
mod key;
pub(crate) mod mask;
mod read;
mod registry;
mod required;
mod source;
mod traits;
pub(crate) mod typed;
mod value;
pub(crate) mod visitor;

pub use crate::descriptor::*;
pub use crate::schema::export::Schema;
pub use collections::{EntryVisitor, ListAccess, MapAccess, Scalars};
pub use dynamic::DynamicMessage;
pub use edit::{EditFn, InArena, ReflectMutExt};
pub use error::{ReflectError, ReflectErrorKind};
pub use extension::{ExtendableExt, Extensions, append_extension};
pub use key::{FieldKey, OneofKey};
pub use read::ReflectExt;
pub use registry::Registry;
pub use source::{MapStep, ScalarsMut, Source};
pub use traits::{Edit, Reflect, ReflectMut};
pub use typed::DescribedEnum;
pub use value::{MessageRef, Value};
pub use visitor::Visitor;

/// What code that uses reflection needs in scope.
pub mod prelude {
    pub use super::{
        DynamicMessage, ExtendableExt, Reflect, ReflectError, ReflectExt, ReflectMut, ReflectMutExt, Value,
    };
}
