//! Behaviour tests, through the public API.

mod adapters;
mod borrowed_messages;
#[path = "../fixtures/borrowed_vector_types.rs"]
mod borrowed_vector_types;
mod bounded;
mod builders;
#[path = "../fixtures/case_types.rs"]
mod case_types;
mod cases;
mod chunks;
mod delimited;
mod derive_names;
mod dynamic;
mod enums;
mod errors;
mod extensions;
mod hostile;
mod import;
mod in_place;
mod java_api;
mod json;
mod layers;
mod lazy;
mod limits;
mod limits_by_format;
mod memory;
mod outputs;
mod own_types;
mod owned;
mod page_boundary;
mod pieces;
mod placeholders;
mod properties;
mod read_write;
mod reflection;
#[path = "../fixtures/rust_types.rs"]
mod rows;
mod rust_types;
mod schema;
mod stack;
mod support;
mod tags;
mod text;
mod time_text;
mod type_table;
mod unknown_fields;
mod unwritable;
#[path = "../fixtures/vector_types.rs"]
mod vector_types;
mod vectors;
mod well_known;
mod wide;
mod zero_copy;
