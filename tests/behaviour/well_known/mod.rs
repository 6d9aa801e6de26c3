//! The utilities of the well-known types.

mod any;
mod field_mask;
mod json_value;
mod mask_laws;
