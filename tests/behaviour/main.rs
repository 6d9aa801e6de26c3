//! Behaviour tests, through the public API.

mod adapters;
mod borrowed_vector_types;
mod builders;
mod case_types;
mod cases;
mod delimited;
mod derive_names;
mod dynamic;
mod enums;
mod errors;
mod extensions;
mod java_api;
mod json;
mod limits;
mod own_types;
mod properties;
mod read_write;
mod reflection;
mod schema;
mod support;
mod time_text;
mod type_table;
mod unknown_fields;
mod vector_types;
mod vectors;
