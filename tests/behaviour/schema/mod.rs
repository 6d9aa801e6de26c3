//! Descriptors, pools and export. tests/interop compares them with protoc's and with Google's runtime.

mod committed;
mod compatibility;
mod derived;
mod edits;
mod export;
mod googles_files;
mod invalid_sets;
mod limits;
mod names;
mod options;
mod pool;
mod protos;
