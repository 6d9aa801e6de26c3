//! Finds the known name that a misspelt one most likely stands for.

use alloc::string::String;

/// A longer name is not a typing mistake, and comparing it takes time in proportion to its length.
const LONGEST: usize = 200;

/// The first of the `known` names that is nearest to `name`, if any is near. Case and separators count for nothing.
pub(super) fn nearest(name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    if name.len() > LONGEST {
        return None;
    }
    let name = letters(name);
    let reach = name.len().div_ceil(3).min(name.len().saturating_sub(1));
    let scored = known.into_iter().filter_map(|candidate| {
        let folded = letters(candidate.as_ref());
        let distance = strsim::osa_distance(&name, &folded);
        // Enum values carry prefixes that people leave out.
        let is_tail = name.len() >= 3 && folded.ends_with(&name);
        let score = if is_tail { distance.min(1) } else { distance };
        (score <= reach).then_some((score, candidate))
    });
    scored.min_by_key(|(score, _)| *score).map(|(_, candidate)| candidate.as_ref().into())
}

fn letters(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).map(|c| c.to_ascii_lowercase()).collect()
}
