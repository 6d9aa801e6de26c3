//! The compiler's errors: the fault that a stage finds, and the public error that places it in a file.

use std::path::{Path, PathBuf};
use std::{fmt, format, prelude::rust_2024::*};

use crate::descriptor::error::shown;

/// The most characters of a source line that an error shows on each side of the fault.
const CONTEXT: usize = 80;

/// The stage at which a [`Compiler`](super::Compiler) failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CompileErrorKind {
    /// A file, an import or an include folder is missing, hidden by another, or unreadable.
    Input,
    /// The text is not in the .proto language.
    Syntax,
    /// The declarations break a rule of protobuf, or a descriptor set is malformed.
    Invalid,
    /// A file is too large, a name is too long, or something is nested too deeply.
    Limit,
}

/// Why a [`Compiler`](super::Compiler) failed.
///
/// It displays as `file:line:column: cause`, without the parts that do not apply, and then the source line with a mark
/// under the fault. `Debug` shows the same, so that `unwrap` and `?` in a build script give a readable message.
#[derive(Clone, PartialEq, Eq)]
pub struct CompileError(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: CompileErrorKind,
    file: Option<PathBuf>,
    excerpt: Option<Excerpt>,
    cause: String,
}

/// The part of a source line around a fault.
#[derive(Clone, PartialEq, Eq)]
struct Excerpt {
    line: usize,
    column: usize,
    text: String,
    /// How many characters of `text` come before the fault.
    indent: usize,
}

impl CompileError {
    pub(crate) fn new(kind: CompileErrorKind, file: Option<&Path>, cause: impl fmt::Display) -> Self {
        Self(Box::new(Details { kind, file: file.map(Path::to_path_buf), excerpt: None, cause: cause.to_string() }))
    }

    pub(super) fn input(file: &Path, cause: impl fmt::Display) -> Self {
        Self::new(CompileErrorKind::Input, Some(file), cause)
    }

    /// Places the error at byte `offset` of `source`.
    pub(super) fn at(mut self, source: &[u8], offset: usize) -> Self {
        let (before, after) = source.split_at(offset.min(source.len()));
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let before = String::from_utf8_lossy(before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default());
        let after = String::from_utf8_lossy(after.split(|&byte| byte == b'\n').next().unwrap_or_default());
        let before = before.trim_start_matches('\u{feff}');
        let count = before.chars().count();
        let visible = before.chars().skip(count.saturating_sub(CONTEXT)).chain(after.trim_end().chars().take(CONTEXT));
        let text = visible.map(|c| if c.is_control() { ' ' } else { c }).collect();
        self.0.excerpt = Some(Excerpt { line, column: count + 1, text, indent: count.min(CONTEXT) });
        self
    }

    /// What went wrong.
    pub fn kind(&self) -> CompileErrorKind {
        self.0.kind
    }

    /// The file or folder at fault, if the fault is in one.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line at fault, counted from 1, if the fault is in the text of a .proto file.
    pub fn line(&self) -> Option<usize> {
        self.0.excerpt.as_ref().map(|excerpt| excerpt.line)
    }

    /// The column at fault, in characters and counted from 1, if the fault is in the text of a .proto file.
    pub fn column(&self) -> Option<usize> {
        self.0.excerpt.as_ref().map(|excerpt| excerpt.column)
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.0.cause
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { file, excerpt, cause, .. } = &*self.0;
        match (file.as_ref().map(|file| shown(file.display())), excerpt) {
            (Some(file), Some(Excerpt { line, column, text, indent })) => {
                write!(f, "{file}:{line}:{column}: {cause}\n    {text}\n    {:indent$}^", "")
            }
            (Some(file), None) => write!(f, "{file}: {cause}"),
            (None, _) => f.write_str(cause),
        }
    }
}

impl fmt::Debug for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for CompileError {}

/// What a stage finds wrong in the file that it works on.
pub(super) struct Fault {
    pub(super) kind: CompileErrorKind,
    pub(super) site: Site,
    pub(super) cause: String,
}

pub(super) type Result<T = ()> = core::result::Result<T, Box<Fault>>;

/// Where in a file a fault is.
pub(super) enum Site {
    /// A byte of the text.
    Offset(usize),
    /// A part of the descriptor, as in source info. The file is parsed again to find its text, so that a successful
    /// run need not keep positions.
    Path(Vec<i32>),
}

impl From<usize> for Site {
    fn from(offset: usize) -> Self {
        Self::Offset(offset)
    }
}

impl Fault {
    #[cold]
    pub(super) fn new(kind: CompileErrorKind, site: impl Into<Site>, cause: fmt::Arguments<'_>) -> Box<Self> {
        Box::new(Self { kind, site: site.into(), cause: cause.to_string() })
    }
}

/// Text from a file, in backticks and fit for one line of a message.
pub(super) fn quoted(text: impl AsRef<[u8]>) -> String {
    format!("`{}`", shown(String::from_utf8_lossy(text.as_ref())))
}

/// Returns a [`Fault`] of a kind, at a site, with a formatted cause.
macro_rules! fail {
    ($kind:ident, $site:expr, $($cause:tt)+) => {
        return Err($crate::schema::compile::error::Fault::new(
            $crate::schema::compile::CompileErrorKind::$kind,
            $site,
            format_args!($($cause)+),
        ))
    };
}

/// Returns a [`Fault`] of the kind `Invalid` if a condition holds.
macro_rules! refuse_if {
    ($condition:expr, $site:expr, $($cause:tt)+) => {
        if $condition {
            fail!(Invalid, $site, $($cause)+);
        }
    };
}
