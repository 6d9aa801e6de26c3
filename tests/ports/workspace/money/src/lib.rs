//! The package that the other crates share.

include!(concat!(env!("OUT_DIR"), "/proto.rs"));
