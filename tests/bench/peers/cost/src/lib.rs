//! The corpus's types, as the peer that is switched on generates them.

include!(env!("BENCH_TYPES"));
