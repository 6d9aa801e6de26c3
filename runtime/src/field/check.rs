//! The search of a message for what keeps it from being read or written: a placeholder, a `required` field that is not
//! set, or a value that its adapter refuses. It runs only after something has hinted at one, and gives the path.

use crate::wire::context::Context;
use crate::wire::error::{DecodeErrorKind, ErrorPath, REDACTED, shortened};
use crate::wire::presence::{FieldId, Placeholders};
use crate::wire::reader::Reader;
use alloc::string::String;
use core::fmt::Display;

/// One search. Its default looks for nothing.
#[derive(Default)]
pub struct Check<'r> {
    /// Whether to look for a `required` `Option` that is not set, and for a message that its validator refuses.
    pub(crate) unset: bool,
    /// Whether to look for a value that cannot be written.
    pub(crate) values: bool,
    /// Whether to decode lazy values, to look inside them and for one that does not decode.
    pub(crate) encoded: bool,
    /// The placeholders to look for.
    pub(crate) placeholders: Option<&'r Placeholders>,
    /// The extensions to look inside as well.
    pub(crate) extensions: Option<&'r mut InExtensions<'r>>,

    /// Once something is found, the path to it so far.
    pub(crate) path: ErrorPath,
    pub(crate) found: Found,
}

/// Searches the extensions of a message, given its package, its name and its unknown fields.
type InExtensions<'r> = dyn FnMut(&str, &str, &[u8]) -> Option<ErrorPath> + 'r;

/// What a search that succeeded has found.
#[derive(Default)]
pub(crate) enum Found {
    #[default]
    Unset,
    /// A placeholder, in the message at an offset. Number 0 is an enum with no member.
    Placeholder { offset: usize, number: u32 },
    /// A value that cannot be written, and why.
    Refused(String),
}

impl Check<'_> {
    /// Whether `field` is one of the placeholders.
    pub(crate) fn finds_placeholder(&mut self, field: FieldId, number: u32) -> bool {
        let offset = self.placeholders.and_then(|noted| noted.get(field));
        offset.map(|offset| self.found = Found::Placeholder { offset, number }).is_some()
    }

    /// Why what was found is refused, unless it is only absent.
    pub(crate) fn reason(&self) -> Option<String> {
        let Found::Refused(reason) = &self.found else { return None };
        Some(if self.path.is_redacted() { REDACTED.into() } else { reason.clone() })
    }

    /// Ends the search if a validator's `verdict` is a refusal, and tells whether it is.
    pub(crate) fn refuses(&mut self, verdict: Result<(), String>) -> bool {
        verdict.is_err_and(|reason| self.refuse(&reason))
    }

    /// Ends the search at a value that cannot be written.
    #[cold]
    pub(crate) fn refuse(&mut self, reason: &dyn Display) -> bool {
        self.found = Found::Refused(shortened(reason, 1000));
        true
    }
}

/// A function that searches a value. A `dyn Fn` would put three copies of each into its table of methods.
pub(crate) trait Search {
    fn search(&self, check: &mut Check) -> bool;
}

impl<F: Fn(&mut Check) -> bool> Search for F {
    fn search(&self, check: &mut Check) -> bool {
        self(check)
    }
}

/// Fails if the search of `value` finds a placeholder in what was decoded from `r` on or, if there is an offset to
/// report it at, a `required` field that is `unset`.
#[cold]
#[inline(never)]
pub(crate) fn fail_if_missing<'de>(
    value: &dyn Search,
    unset: Option<usize>,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<()> {
    let unset = unset.filter(|_| cx.suspects_unset());
    if unset.is_none() && !cx.may_have_placeholders(r) {
        return Some(());
    }
    let placeholders = core::mem::take(cx.placeholders_mut());
    let mut extensions = |package: &str, name: &str, records: &[u8]| {
        cx.extensions.filter(|_| unset.is_some())?.find_unset(package, name, records, cx)
    };
    let mut check = Check {
        unset: unset.is_some(),
        placeholders: Some(&placeholders),
        extensions: Some(&mut extensions),
        ..Check::default()
    };
    let is_missing = value.search(&mut check);
    let Check { path, found, .. } = check;
    if !is_missing {
        *cx.placeholders_mut() = placeholders;
        cx.forget_placeholders(r);
        return Some(());
    }
    *cx.path() = path;
    match (found, *cx.undeclared_member()) {
        (Found::Placeholder { offset, number: 0 }, Some((at, number))) if at >= offset => {
            cx.record(DecodeErrorKind::UnknownField, at, Some(&format_args!("number {number}")));
        }
        (Found::Placeholder { offset, number: 0 }, _) => {
            cx.record(DecodeErrorKind::MissingField, offset, Some(&"none of the enum's variants is present"));
        }
        (Found::Placeholder { offset, .. }, _) => cx.record(DecodeErrorKind::MissingField, offset, None),
        (Found::Refused(reason), _) => {
            cx.record(DecodeErrorKind::InvalidValue, unset.unwrap_or_default(), Some(&reason))
        }
        _ => cx.record(DecodeErrorKind::MissingField, unset.unwrap_or_default(), None),
    }
    None
}
