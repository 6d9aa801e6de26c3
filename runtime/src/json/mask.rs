//! The paths of a `FieldMask`, which JSON writes in lowerCamelCase. Each direction refuses what the other cannot undo.

use alloc::string::String;

/// Appends the JSON form of `path` to `out`, if it has one.
pub(super) fn push_json(path: &str, out: &mut String) -> Option<()> {
    let mut chars = path.chars();
    while let Some(c) = chars.next() {
        out.push(match c {
            'A'..='Z' | ',' => return None,
            '_' => chars.next().filter(char::is_ascii_lowercase)?.to_ascii_uppercase(),
            _ => c,
        });
    }
    (!path.is_empty()).then_some(())
}

/// The path that `json` stands for, if it is in lowerCamelCase.
pub(super) fn from_json(json: &str) -> Option<String> {
    let mut path = String::with_capacity(json.len());
    for c in json.chars() {
        match c {
            '_' => return None,
            'A'..='Z' => path.extend(['_', c.to_ascii_lowercase()]),
            _ => path.push(c),
        }
    }
    Some(path)
}
