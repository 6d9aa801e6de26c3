//! Behaviour tests, through the public API.

mod adapters;
mod builders;
mod case_types;
mod cases;
mod derive_names;
mod enums;
mod errors;
mod java_api;
mod limits;
mod properties;
mod read_write;
mod schema;
mod support;
mod type_table;
mod unknown_fields;
mod vector_types;
mod vectors;
