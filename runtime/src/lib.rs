//! Protocol Buffers for Rust, code first.
