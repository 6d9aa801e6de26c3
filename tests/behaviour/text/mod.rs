//! The text format.

mod errors;
mod forms;
mod vectors;
