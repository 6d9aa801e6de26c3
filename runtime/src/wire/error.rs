//! The errors of binary decoding and encoding. Each is one word wide, and is built only on failure.

use alloc::{boxed::Box, format, string::String, vec::Vec};
use core::{error::Error, fmt};

/// Why decoding failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DecodeErrorKind {
    /// The input, or the record around the value, ends too early.
    Truncated,
    /// A varint runs past 10 bytes, or a length past 5.
    VarintTooLong,
    /// A tag has field number 0, or runs past 5 bytes or 32 bits.
    InvalidTag,
    /// A tag has wire type 6 or 7.
    InvalidWireType,
    /// An end-group tag closes no open group.
    UnmatchedEndGroup,
    /// A string is not UTF-8.
    InvalidUtf8,
    /// A declared number has another wire type, and the message keeps no unknown fields.
    WrongWireType,
    /// An enum number is one that the field cannot hold.
    UnlistedEnum,
    /// The message refuses numbers that it does not declare.
    UnknownField,
    /// A `required` field, or one whose type has no zero, is absent.
    MissingField,
    /// A value does not convert to the field's Rust type.
    InvalidValue,
    /// Nesting is past the limit on depth.
    TooDeep,
    /// A message is past the limit on size.
    TooLarge,
    /// The decoded message would be past the limit on memory.
    TooMuchMemory,
    /// Reading from a stream failed; [`Error::source`] has the cause.
    Io,
}

impl DecodeErrorKind {
    fn message(self) -> &'static str {
        match self {
            Self::Truncated => "truncated input",
            Self::VarintTooLong => "varint is too long",
            Self::InvalidTag => "invalid tag",
            Self::InvalidWireType => "invalid wire type",
            Self::UnmatchedEndGroup => "end-group tag matches no open group",
            Self::InvalidUtf8 => "invalid UTF-8",
            Self::WrongWireType => "wrong wire type",
            Self::UnlistedEnum => "unlisted enum number",
            Self::UnknownField => "unknown field",
            Self::MissingField => "missing required field",
            Self::InvalidValue => "invalid value",
            Self::TooDeep => "nested too deeply",
            Self::TooLarge => "message is too large",
            Self::TooMuchMemory => "decoded message needs too much memory",
            Self::Io => "read failed",
        }
    }
}

/// The first `most` bytes of what `text` displays, with `...` in place of any more. Input is never quoted whole.
#[cold]
pub(crate) fn shortened(text: &dyn fmt::Display, most: usize) -> String {
    struct Bounded(String, usize);

    impl fmt::Write for Bounded {
        fn write_str(&mut self, more: &str) -> fmt::Result {
            let fits = boundary_before(more, self.1 - self.0.len());
            self.0.push_str(&more[..fits]);
            if fits == more.len() { Ok(()) } else { Err(fmt::Error) }
        }
    }

    let mut out = Bounded(String::new(), most);
    if fmt::write(&mut out, format_args!("{text}")).is_err() {
        out.0.push_str("...");
    }
    out.0
}

/// The last boundary between characters at or before `index`.
fn boundary_before(text: &str, index: usize) -> usize {
    (0..=index.min(text.len())).rfind(|&index| text.is_char_boundary(index)).unwrap_or(0)
}

/// `path`, without its middle if it is very long.
#[cold]
pub(crate) fn shortened_path(mut path: String) -> String {
    const END: usize = 2000;
    if path.len() > 2 * END + 3 {
        path.replace_range(boundary_before(&path, END)..boundary_before(&path, path.len() - END), "...");
    }
    path
}

/// A list's index or a map's key, as a part of a path.
#[cold]
pub(crate) fn path_element(key: &dyn fmt::Debug) -> String {
    format!("[{}]", shortened(&format_args!("{key:?}"), 120))
}

/// The way from a message down to one of its values, collected from the inside out.
#[derive(Clone, Debug, Default)]
pub(crate) struct ErrorPath {
    parts: Vec<String>,
    is_redacted: bool,
}

/// What an error says in place of anything about the value of a `redact` field.
pub(crate) const REDACTED: &str = "[REDACTED]";

impl ErrorPath {
    /// Tells that the field which is added next is `redact`. The keys of its maps are dropped with the rest.
    #[cold]
    pub(crate) fn redact(&mut self) {
        *self = Self { parts: Vec::new(), is_redacted: true };
    }

    pub(crate) fn is_redacted(&self) -> bool {
        self.is_redacted
    }

    #[cold]
    pub(crate) fn field(&mut self, name: &dyn fmt::Display) {
        self.parts.push(format!(".{name}"));
    }

    /// Adds a list index or a map key.
    #[cold]
    pub(crate) fn element(&mut self, key: &dyn fmt::Debug) {
        self.parts.push(path_element(key));
    }

    /// The whole path, starting from the message named `root`.
    #[cold]
    pub(crate) fn join(self, root: &str) -> String {
        shortened_path(core::iter::once(root).chain(self.parts.iter().rev().map(String::as_str)).collect())
    }
}

/// Input that is not a valid message, with the cause and the place.
///
/// ```
/// # use tagwire::{DecodeErrorKind, Message};
/// #[derive(Message, Debug)]
/// struct Shelf { #[field(1)] titles: Vec<String> }
///
/// let error = Shelf::decode(b"\x0a\x01a\x0a\x01\xff").unwrap_err();
/// assert_eq!(error.kind(), DecodeErrorKind::InvalidUtf8);
/// assert!(error.to_string().starts_with("Shelf.titles[1]: invalid UTF-8 at byte 5"));
/// ```
#[derive(Clone)]
pub struct DecodeError(Box<Cause>);

#[derive(Clone)]
struct Cause {
    kind: DecodeErrorKind,
    offset: usize,
    path: String,
    detail: String,
    #[cfg(feature = "std")]
    source: Option<std::sync::Arc<std::io::Error>>,
}

impl DecodeError {
    /// An error with no path yet. `detail`, unless empty, follows the kind and the offset.
    #[cold]
    pub(crate) fn new(kind: DecodeErrorKind, offset: usize, detail: String) -> Self {
        Self(Box::new(Cause {
            kind,
            offset,
            path: String::new(),
            detail,
            #[cfg(feature = "std")]
            source: None,
        }))
    }

    #[cfg(feature = "std")]
    #[cold]
    pub(crate) fn io(error: std::io::Error, offset: usize) -> Self {
        let mut this = Self::new(DecodeErrorKind::Io, offset, String::new());
        this.0.source = Some(error.into());
        this
    }

    /// The same error, with nothing that could quote a value.
    pub(crate) fn redacted(mut self) -> Self {
        if matches!(self.0.kind, DecodeErrorKind::InvalidValue | DecodeErrorKind::UnlistedEnum) {
            self.0.detail = REDACTED.into();
        }
        self
    }

    pub(crate) fn with_path(mut self, path: String) -> Self {
        self.0.path = path;
        self
    }

    /// What went wrong.
    pub fn kind(&self) -> DecodeErrorKind {
        self.0.kind
    }

    /// The place in the input, in bytes from the start of the outermost message.
    pub fn offset(&self) -> usize {
        self.0.offset
    }

    /// The message's name and the fields that lead to the fault, such as `Shelf.books[3].title`.
    pub fn path(&self) -> &str {
        &self.0.path
    }
}

/// proto2 lets a string hold any bytes, so the data may be sound and only the Rust type too narrow for it.
const NOT_TEXT: &str = "to accept it, make the field bytes (`tagwire import --string-as-bytes`)";

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Cause { kind, offset, path, detail, .. } = &*self.0;
        let detail = if *kind == DecodeErrorKind::InvalidUtf8 && detail.is_empty() { NOT_TEXT } else { detail };
        let colon = |text: &str| if text.is_empty() { "" } else { ": " };
        write!(f, "{path}{}{} at byte {offset}{}{detail}", colon(path), kind.message(), colon(detail))
    }
}

impl fmt::Debug for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DecodeError({self})")
    }
}

impl PartialEq for DecodeError {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (&*self.0, &*other.0);
        (a.kind, a.offset, &a.path, &a.detail) == (b.kind, b.offset, &b.path, &b.detail)
    }
}

impl Eq for DecodeError {}

impl Error for DecodeError {
    #[cfg(feature = "std")]
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(self.0.source.as_deref()?)
    }
}

#[cfg(feature = "std")]
impl From<DecodeError> for std::io::Error {
    fn from(error: DecodeError) -> Self {
        let kind = match (&error.0.source, error.kind()) {
            (Some(source), _) => source.kind(),
            (None, DecodeErrorKind::Truncated) => std::io::ErrorKind::UnexpectedEof,
            (None, _) => std::io::ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}

/// Why encoding failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EncodeErrorKind {
    /// The message is past protobuf's limit of 2 GiB - 1.
    TooLarge,
    /// The buffer is too small, and cannot grow.
    BufferFull,
    /// A `required` field is not set.
    MissingField,
    /// A field holds a value that could not be read back.
    InvalidValue,
}

/// A message that could not be encoded. Nothing was written.
///
/// ```
/// # use tagwire::{EncodeErrorKind, Message};
/// #[derive(Message)]
/// struct Ticket { #[field(1, required)] id: Option<u32> }
///
/// let error = Ticket { id: None }.try_encode_to_vec().unwrap_err();
/// assert_eq!((error.kind(), error.path()), (EncodeErrorKind::MissingField, "Ticket.id"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct EncodeError(Box<EncodeCause>);

#[derive(Clone, PartialEq, Eq)]
struct EncodeCause {
    kind: EncodeErrorKind,
    len: usize,
    path: String,
    reason: String,
}

impl EncodeError {
    /// `room` is the space in the caller's buffer, or `None` when the limit is protobuf's own.
    #[cold]
    pub(crate) fn new(len: usize, room: Option<usize>) -> Self {
        let (kind, reason) = match room {
            Some(room) => (EncodeErrorKind::BufferFull, format!("but the buffer has room for {room}")),
            None => (EncodeErrorKind::TooLarge, "past protobuf's limit of 2 GiB - 1".into()),
        };
        let reason = format!("the message takes {len} bytes, {reason}");
        Self(Box::new(EncodeCause { kind, len, path: String::new(), reason }))
    }

    /// An error for the field at `path` of a message of `len` bytes: its value is refused for `reason` or, with none,
    /// it is `required` and not set.
    #[cold]
    pub(crate) fn in_field(len: usize, path: String, reason: Option<String>) -> Self {
        let kind = if reason.is_some() { EncodeErrorKind::InvalidValue } else { EncodeErrorKind::MissingField };
        let reason = match reason {
            Some(reason) => format!("the value cannot be written: {reason}"),
            None => "missing required field; set it, or allow this with EncodeOptions::partial".into(),
        };
        Self(Box::new(EncodeCause { kind, len, path, reason }))
    }

    /// What went wrong.
    pub fn kind(&self) -> EncodeErrorKind {
        self.0.kind
    }

    /// The message's name and the fields that lead to the fault. It is empty if the fault is the message's size.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// The size of the message, in bytes.
    pub fn encoded_len(&self) -> usize {
        self.0.len
    }
}

impl fmt::Display for EncodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let EncodeCause { path, reason, .. } = &*self.0;
        write!(f, "{path}{}{reason}", if path.is_empty() { "" } else { ": " })
    }
}

impl fmt::Debug for EncodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "EncodeError({self})")
    }
}

impl Error for EncodeError {}

#[cfg(feature = "std")]
impl From<EncodeError> for std::io::Error {
    fn from(error: EncodeError) -> Self {
        Self::new(std::io::ErrorKind::InvalidInput, error)
    }
}
