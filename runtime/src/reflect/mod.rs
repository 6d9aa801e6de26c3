//! Descriptors, and reading and changing messages whose type is known only at run time.
//!
//! Import the [`prelude`]. [`ReflectExt`] then reads any message and [`ReflectMutExt`] changes it, whether it is
//! derived, a [`DynamicMessage`] or a trait object, and [`ExtendableExt`] gives typed extensions. [`Reflect`] and
//! [`ReflectMut`] are the traits to ask for when any message will do.

mod any;
pub(crate) mod assign;
mod collections;
pub(crate) mod compare;
mod debug;
pub(crate) mod dynamic;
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
pub(crate) mod source;
mod stack;
mod traits;
pub(crate) mod typed;
mod value;
pub(crate) mod visitor;
mod writable;

pub use crate::descriptor::*;
pub use crate::schema::export::Schema;
pub use collections::{EntryVisitor, ListAccess, MapAccess, Scalars};
pub use dynamic::{DynamicMessage, DynamicRef};
pub use edit::{InArena, ReflectMutExt};
pub use error::{ReflectError, ReflectErrorKind};
pub use extension::{ExtendableExt, Extensions};
pub use key::{FieldKey, OneofKey};
pub use read::ReflectExt;
pub use registry::Registry;
pub use traits::{Reflect, ReflectMut};
pub use typed::DescribedEnum;
pub use value::{MessageRef, Value};
pub use visitor::Visitor;

// The protocol by which parsers fill messages. It is public only because generated code names it.
#[doc(hidden)]
pub use self::{
    extension::append_extension,
    source::{MapStep, ScalarsMut, Source},
    traits::Edit,
};

/// What code that uses reflection needs in scope.
pub mod prelude {
    pub use super::{
        DynamicMessage, DynamicRef, ExtendableExt, Reflect, ReflectError, ReflectExt, ReflectMut, ReflectMutExt, Value,
    };
}
