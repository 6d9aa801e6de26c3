//! Behaviour tests, through the public API.

mod schema;
