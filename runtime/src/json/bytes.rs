//! `bytes` as base64: written in the standard alphabet with padding, read in either alphabet with or without it.

use alloc::vec::Vec;
use std::sync::LazyLock;

use base64::Engine as _;
use base64::engine::general_purpose::{GeneralPurposeConfig, PAD_INDIFFERENT};

/// Google's parsers ignore the spare bits of the last character.
const CONFIG: GeneralPurposeConfig = PAD_INDIFFERENT.with_decode_allow_trailing_bits(true);

#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
static ENGINES: LazyLock<[base64::engine::Simd; 2]> =
    LazyLock::new(|| [base64::engine::Simd::standard(CONFIG), base64::engine::Simd::url_safe(CONFIG)]);

#[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon"))))]
static ENGINES: LazyLock<[base64::engine::GeneralPurpose; 2]> = LazyLock::new(|| {
    [base64::alphabet::STANDARD, base64::alphabet::URL_SAFE]
        .map(|alphabet| base64::engine::GeneralPurpose::new(&alphabet, CONFIG))
});

/// Fills `to`, which has four bytes for every three of `bytes` or part of three.
pub(super) fn encode(bytes: &[u8], to: &mut [u8]) {
    ENGINES[0].encode_slice(bytes, to).expect("the room is that of padded base64");
}

pub(super) fn decode(text: &[u8]) -> Option<Vec<u8>> {
    ENGINES.iter().find_map(|engine| engine.decode(text).ok())
}
