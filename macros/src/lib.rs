//! The derive macros of tagwire.
