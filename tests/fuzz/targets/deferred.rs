#![no_main]

use tagwire_fuzz::deferred::{check, seeds};

libfuzzer_sys::fuzz_target!(init: tagwire_fuzz::write_seeds(seeds()), |data: &[u8]| check(data));
