//! The corpus's types, as the importer writes them.

include!(env!("BENCH_TYPES"));
