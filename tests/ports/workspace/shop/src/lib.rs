//! A package that takes `Money` from another crate.

include!(concat!(env!("OUT_DIR"), "/proto.rs"));
