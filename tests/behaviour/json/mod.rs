//! ProtoJSON, and serde in the same mapping.

mod both_formats;
mod cases;
mod errors;
mod limits;
mod options;
mod properties;
mod serde_formats;
mod serde_impls;
mod shapes;
mod tokens;
mod vectors;

use tagwire::json::{self, Error, FromJson};

/// The error for `input` as an `M`. A dynamic message of the same type must give the same one.
#[track_caller]
fn refusal<M: for<'de> FromJson<'de>>(input: &str) -> Error {
    let error = json::from_str::<M>(input).err().unwrap_or_else(|| panic!("{input} is accepted"));
    assert_eq!(json::from_str_dynamic(M::descriptor(), input).err().as_ref(), Some(&error));
    error
}
