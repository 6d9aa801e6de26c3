//! Descriptors, and reading and changing messages whose type is known only at run time.

mod collections;
mod compare;
#[doc(hidden)]
pub mod descriptor;
mod error;
mod source;
mod traits;
pub(crate) mod typed;
mod value;

pub use collections::{EntryVisitor, ListAccess, MapAccess, Scalars};
pub use descriptor::*;
pub use error::{ReflectError, ReflectErrorKind};
pub use source::{MapStep, ScalarsMut, Source};
pub use traits::{Edit, FieldVisitor, Reflect, ReflectMut};
pub use typed::{Described, DescribedEnum};
pub use value::{MessageRef, Value};
