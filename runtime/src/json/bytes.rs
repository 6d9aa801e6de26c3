//! `bytes` as base64: written in the standard alphabet with padding, read in either alphabet with or without it. A field
//! may choose another spelling.

use alloc::{format, string::String, vec::Vec};
use std::sync::LazyLock;

use base64::Engine as _;
use base64::engine::general_purpose::{GeneralPurposeConfig, PAD_INDIFFERENT};

use crate::field::adapter::Spelling;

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

/// `bytes` in a spelling other than base64.
pub(super) fn spell(bytes: &[u8], spelling: Spelling<'_>) -> Result<String, String> {
    match spelling {
        Spelling::Custom(_, Some((print, _))) => Ok(print(bytes)),
        Spelling::Custom(name, None) => Err(only_named(name)),
        _ => {
            let digit = |value: u8| char::from(b"0123456789abcdef"[usize::from(value & 0xf)]);
            let mut text = String::with_capacity(2 * bytes.len());
            bytes.iter().for_each(|byte| text.extend([digit(byte >> 4), digit(*byte)]));
            Ok(text)
        }
    }
}

/// The bytes that `text` stands for, in a spelling other than base64.
pub(super) fn read_spelt(text: &str, spelling: Spelling<'_>) -> Result<Vec<u8>, String> {
    match spelling {
        Spelling::Custom(name, Some((_, parse))) => {
            parse(text).map_err(|cause| format!("the string is not {name}: {cause}"))
        }
        Spelling::Custom(name, None) => Err(only_named(name)),
        _ => read_hex(text).ok_or_else(|| "the string is not hex, with two digits for each byte".into()),
    }
}

fn read_hex(text: &str) -> Option<Vec<u8>> {
    let (pairs, []) = text.as_bytes().as_chunks() else { return None };
    let (digit, mut bytes) = (|digit: u8| char::from(digit).to_digit(16), Vec::with_capacity(pairs.len()));
    for &[high, low] in pairs {
        bytes.push((digit(high)? << 4 | digit(low)?) as u8);
    }
    Some(bytes)
}

/// Taking such a field for base64 could give other bytes with no error.
fn only_named(name: &str) -> String {
    format!("it has the custom form {name:?} in JSON, which only its Rust type can read and write")
}
