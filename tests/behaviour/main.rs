//! Behaviour tests, through the public API.
