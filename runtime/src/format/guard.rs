//! The limits of one call that parses or prints, and the record of how it failed.

use alloc::boxed::Box;
use alloc::string::String;
use core::fmt::{self, Display};

use super::error::Details;
use super::{Error, ErrorKind, Position, redact, suggest};
use crate::raw::{budget::Budget, stack::StackLimit};
use crate::reflect::{FieldDescriptor, MessageDescriptor, Reflect, ReflectError, ReflectErrorKind};
use crate::wire::context::Limits;
use crate::{DecodeError, DecodeErrorKind, DecodeOptions};

/// Counts depth and memory, and makes errors. Offsets are into the input without its BOM; a printer passes 0.
pub(crate) struct Guard {
    pub(super) limits: Limits,
    /// Levels of nesting left, counting the outermost message.
    depth: usize,
    stack: StackLimit,
    pub(crate) memory: Budget,
    /// The bytes of adapted values that were converted again, and the most that one had.
    #[cfg(feature = "text")]
    converted: (usize, usize),
    pub(super) input_len: usize,
    fault: Option<Fault>,
    /// Whether the error has come out of a redacted field.
    pub(super) is_redacted: bool,
    /// Whether a printer has met a message whose Rust type can hold a value that cannot be written.
    has_checked_values: bool,
}

struct Fault {
    kind: ErrorKind,
    offset: usize,
    suggestion: Option<String>,
}

impl Guard {
    /// A guard for an input of `input_len` bytes.
    #[inline]
    pub(crate) fn new(limits: Limits, input_len: usize) -> Self {
        let (depth, memory) = (limits.depth.saturating_add(1), Budget::new(limits.memory_for(input_len)));
        Self {
            limits,
            depth,
            stack: limits.stack(),
            memory,
            #[cfg(feature = "text")]
            converted: (0, 0),
            input_len,
            fault: None,
            is_redacted: false,
            has_checked_values: false,
        }
    }

    /// Refuses an input that is past the limit on size.
    #[inline]
    pub(crate) fn admit(&mut self) -> Result<(), ReflectError> {
        if self.input_len > self.limits.size { Err(self.too_large()) } else { Ok(()) }
    }

    /// Takes note of a message that is about to be printed. Unless `partial`, it must have its `required` fields.
    #[inline]
    pub(crate) fn admit_printed(
        &mut self,
        message: &dyn Reflect,
        descriptor: MessageDescriptor<'_>,
        partial: bool,
    ) -> Result<(), ReflectError> {
        // The value of a lazy field that does not decode has no fields, and that is not its fault.
        if self.has_checked_values && message.decode_error().is_some() {
            return message.check_values();
        }
        self.has_checked_values |= descriptor.def.has_checked_values;
        if descriptor.required_count() > 0 && !partial { self.require_fields(message, 0) } else { Ok(()) }
    }

    /// Refuses the `len` bytes that `message` was printed as, if an adapter would not read one of its values back, or
    /// if they are past both this call's limit on size and a parser's default one.
    #[inline]
    pub(crate) fn check_printed(&mut self, message: &dyn Reflect, len: usize) -> Result<(), ReflectError> {
        if self.has_checked_values {
            message.check_values().map_err(|error| self.in_message(error, message.descriptor_for_type()))?;
        }
        if len <= Limits::DEFAULT.size || len <= self.limits.size {
            return Ok(());
        }
        Err(self.fail(ErrorKind::TooLarge, 0, "the output is larger than a parser accepts (raise `max_size` on both)"))
    }

    #[cold]
    pub(crate) fn too_large(&mut self) -> ReflectError {
        self.past_limit(ErrorKind::TooLarge, 0)
    }

    /// Goes one level down, into the message or map entry at `offset`.
    #[inline]
    pub(crate) fn descend(&mut self, offset: usize) -> Result<(), ReflectError> {
        if self.depth == 0 || !self.stack.has_room() {
            return Err(self.past_limit(ErrorKind::TooDeep, offset));
        }
        self.depth -= 1;
        Ok(())
    }

    /// Refuses the large message at `offset`, of `size` bytes, if the stack has no room to read it.
    pub(crate) fn require_stack(&mut self, size: usize, offset: usize) -> Result<(), ReflectError> {
        if self.stack.has_room_to_edit(size) { Ok(()) } else { Err(self.past_stack(offset)) }
    }

    #[inline]
    pub(crate) fn ascend(&mut self) {
        self.depth += 1;
    }

    /// How many more times [`descend`](Self::descend) would succeed.
    pub(crate) fn levels_left(&self) -> usize {
        self.depth
    }

    /// Accounts for an allocation of `bytes` that the input at `offset` asks for.
    #[inline]
    pub(crate) fn charge(&mut self, bytes: usize, offset: usize) -> Result<(), ReflectError> {
        if self.memory.spend(1, bytes) { Ok(()) } else { Err(self.past_limit(ErrorKind::TooMuchMemory, offset)) }
    }

    /// Accounts for converting an adapted value of `bytes` again, for another piece at `offset`. With no bound, many
    /// pieces of a large value would take quadratic time.
    #[cfg(feature = "text")]
    pub(crate) fn convert_again(&mut self, bytes: usize, offset: usize) -> Result<(), ReflectError> {
        let (all, largest) = (self.converted.0.saturating_add(bytes.saturating_sub(64)), self.converted.1.max(bytes));
        self.converted = (all, largest);
        if all / 8 <= self.input_len.saturating_add(largest.saturating_mul(4)) {
            return Ok(());
        }
        Err(self.fail(
            ErrorKind::TooLarge,
            offset,
            "this field has an adapter and is given too many times; give it once",
        ))
    }

    /// Refuses the message at `offset` if one of its own `required` fields is unset.
    #[inline(never)]
    pub(crate) fn require_fields(&mut self, message: &dyn Reflect, offset: usize) -> Result<(), ReflectError> {
        let is_missing =
            |field: &FieldDescriptor<'_>| field.is_required() && message.field_value(field.index()).is_none();
        match message.descriptor_for_type().fields().find(is_missing) {
            Some(field) => Err(self.missing(offset).in_field(field.name())),
            None => Ok(()),
        }
    }

    #[cold]
    pub(crate) fn missing(&mut self, offset: usize) -> ReflectError {
        self.fail(ErrorKind::MissingField, offset, "missing required field")
    }

    /// Whether this guard has made an error.
    #[cfg(feature = "json")]
    pub(crate) fn has_failed(&self) -> bool {
        self.fault.is_some()
    }

    /// Options for decoding bytes that are inside the message, with this guard's limit on the stack.
    pub(super) fn decode_options(&self, levels: usize) -> DecodeOptions<'static> {
        DecodeOptions {
            limits: Limits { depth: levels, stack: Some(self.stack), ..self.limits },
            ..DecodeOptions::new()
        }
    }

    #[cold]
    fn past_limit(&mut self, kind: ErrorKind, offset: usize) -> ReflectError {
        let (what, limit, unit, option) = match kind {
            ErrorKind::TooDeep if !self.stack.has_room() => return self.past_stack(offset),
            ErrorKind::TooDeep => ("the nesting", self.limits.depth, "levels", "max_depth"),
            ErrorKind::TooLarge => ("the input", self.limits.size, "bytes", "max_size"),
            _ => ("the memory needed", self.limits.memory_for(self.input_len), "bytes", "max_memory"),
        };
        self.fail(kind, offset, format_args!("{what} is over the limit of {limit} {unit} (raise it with `{option}`)"))
    }

    #[cold]
    fn past_stack(&mut self, offset: usize) -> ReflectError {
        let levels = self.limits.depth;
        self.fail(
            ErrorKind::TooDeep,
            offset,
            format_args!("the stack needed is over the limit of {levels} ordinary levels (raise it with `max_depth`)"),
        )
    }

    /// An error of `kind` in the input at `offset`.
    #[cold]
    pub(crate) fn fail(&mut self, kind: ErrorKind, offset: usize, reason: impl Display) -> ReflectError {
        self.fault = Some(Fault { kind, offset, suggestion: None });
        ReflectError::new(ReflectErrorKind::Malformed, reason)
    }

    /// An error that reads `unknown {what} "{name}"`, and suggests the nearest of the `known` names.
    #[cold]
    pub(crate) fn unknown(
        &mut self,
        kind: ErrorKind,
        offset: usize,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> ReflectError {
        self.fault = Some(Fault { kind, offset, suggestion: suggest::nearest(name, known) });
        ReflectError::new(ReflectErrorKind::NotFound, format_args!("unknown {what} {}", Quoted(name)))
    }

    /// An error for an `Any` whose `url` names no type in the registry.
    #[cold]
    pub(crate) fn unknown_type(&mut self, offset: usize, url: &str) -> ReflectError {
        let fault = if url.contains('/') {
            "names no type in the options' registry"
        } else {
            "does not end in `/` and the full name of a type"
        };
        self.fail(ErrorKind::UnknownType, offset, format_args!("the type URL {} {fault}", Quoted(url)))
    }

    /// An error for the bytes of an `Any` or of an extension that do not decode.
    #[cold]
    pub(crate) fn undecodable(&mut self, offset: usize, error: &DecodeError) -> ReflectError {
        match error.kind() {
            DecodeErrorKind::TooDeep => self.past_limit(ErrorKind::TooDeep, offset),
            DecodeErrorKind::TooLarge => self.past_limit(ErrorKind::TooLarge, offset),
            DecodeErrorKind::TooMuchMemory => self.past_limit(ErrorKind::TooMuchMemory, offset),
            DecodeErrorKind::MissingField => self.fail(ErrorKind::MissingField, offset, error),
            _ => self.fail(ErrorKind::InvalidValue, offset, format_args!("its bytes do not decode: {error}")),
        }
    }

    /// Completes an error that has come out of the message `root`.
    ///
    /// A parser gives its `input`, and the offset of the last value that it read. That is the place of an error that
    /// this guard did not make, such as a Rust type's refusal of a value.
    #[cold]
    pub(crate) fn finish(
        &mut self,
        error: ReflectError,
        root: MessageDescriptor<'_>,
        input: Option<(&[u8], usize)>,
    ) -> Error {
        let fault = self.fault.take().unwrap_or_else(|| {
            let kind = match error.kind() {
                ReflectErrorKind::NeedsArena => ErrorKind::NeedsArena,
                ReflectErrorKind::WrongType => ErrorKind::WrongType,
                ReflectErrorKind::MissingField => ErrorKind::MissingField,
                ReflectErrorKind::Limit => ErrorKind::TooLarge,
                _ => ErrorKind::InvalidValue,
            };
            Fault { kind, offset: input.map_or(0, |(_, offset)| offset), suggestion: None }
        });
        let error = error.in_field(&root.name_in_package());
        Error(Box::new(Details {
            kind: fault.kind,
            reason: redact::reason(fault.kind).filter(|_| self.is_redacted).unwrap_or(error.reason()).into(),
            path: error.path().into(),
            position: input.map(|(input, _)| Position::of(input, fault.offset)),
            suggestion: fault.suggestion.filter(|_| !self.is_redacted),
        }))
    }
}

/// `input` without a leading byte order mark.
#[inline]
pub(crate) fn without_bom(input: &str) -> &str {
    input.strip_prefix('\u{feff}').unwrap_or(input)
}

/// `input` as text, or an error in the message `root` at its first byte that is not UTF-8.
pub(crate) fn utf8<'i>(input: &'i [u8], root: MessageDescriptor<'_>) -> Result<&'i str, Error> {
    simdutf8::compat::from_utf8(input).map_err(|error| {
        let bom = if input.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        let mut guard = Guard::new(Limits::DEFAULT, 0);
        let error = guard.fail(ErrorKind::Syntax, error.valid_up_to() - bom, "the input is not UTF-8");
        guard.finish(error, root, Some((&input[bom..], 0)))
    })
}

/// Displays text from the input in quotes, escaped, and cut short if it is long.
pub(crate) struct Quoted<'a>(pub(crate) &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.char_indices().nth(100) {
            Some((end, _)) => write!(f, "{:?}...", &self.0[..end]),
            None => write!(f, "{:?}", self.0),
        }
    }
}

/// The setters of an options type that has a field `limits: Limits`.
macro_rules! limit_options {
    () => {
        /// How deep messages and map entries may nest. The default is 100. Each level takes some stack.
        pub const fn max_depth(mut self, levels: usize) -> Self {
            self.limits.depth = levels;
            self
        }

        /// How many bytes the input, or the encoded message inside an `Any`, may have. The default is 2 GiB - 1.
        pub const fn max_size(mut self, bytes: usize) -> Self {
            self.limits.size = bytes;
            self
        }

        /// How much memory the lists, maps and boxes that are made from the input may take. The default is 256 MiB and
        /// 64 times the input's length.
        pub const fn max_memory(mut self, bytes: usize) -> Self {
            self.limits.memory = Some(bytes);
            self
        }
    };
}

pub(crate) use limit_options;
