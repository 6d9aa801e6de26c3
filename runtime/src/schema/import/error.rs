//! The error of an import: a cause, and the place that it concerns.

use std::path::Path;
use std::{fmt, prelude::rust_2024::*};

use crate::schema::{CompileError, CompileErrorKind};

/// The stage at which an [`Importer`](super::Importer) failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ImportErrorKind {
    /// The importer's settings contradict each other, name what the schema lacks, or give nothing to import.
    Settings,
    /// A file, an import or an include folder is missing, hidden by another, or unreadable.
    Input,
    /// A file is not in the .proto language.
    Syntax,
    /// The schema breaks a rule of protobuf, or a descriptor set is malformed.
    Invalid,
    /// The schema is past one of the limits of the compiler or of the derives.
    Limit,
    /// The output cannot be written.
    Output,
}

/// Why an [`Importer`](super::Importer) wrote nothing.
///
/// It displays as `file:line:column: cause`, without the parts that do not apply, and then the source line with a mark
/// under the fault. `Debug` shows the same, so that `unwrap` and `?` in a build script give a readable message.
///
/// ```
/// use tagwire::schema::{ImportErrorKind, Importer};
///
/// let error = Importer::new().file("missing.proto").generate().unwrap_err();
/// assert_eq!((error.kind(), error.file(), error.line()), (ImportErrorKind::Input, Some("missing.proto".as_ref()), None));
/// ```
pub struct ImportError {
    kind: ImportErrorKind,
    /// This has the place and the cause. Its own kind is not used.
    report: CompileError,
}

impl ImportError {
    pub(super) fn new(kind: ImportErrorKind, file: Option<&Path>, cause: impl fmt::Display) -> Self {
        Self { kind, report: CompileError::new(CompileErrorKind::Invalid, file, cause) }
    }

    pub(super) fn settings(cause: impl fmt::Display) -> Self {
        Self::new(ImportErrorKind::Settings, None, cause)
    }

    /// What went wrong.
    pub fn kind(&self) -> ImportErrorKind {
        self.kind
    }

    /// The file or folder at fault, if the fault is in one.
    pub fn file(&self) -> Option<&Path> {
        self.report.file()
    }

    /// The line at fault, counted from 1, if the fault is in the text of a .proto file.
    pub fn line(&self) -> Option<usize> {
        self.report.line()
    }

    /// The column at fault, in characters and counted from 1, if the fault is in the text of a .proto file.
    pub fn column(&self) -> Option<usize> {
        self.report.column()
    }
}

impl From<CompileError> for ImportError {
    fn from(report: CompileError) -> Self {
        let kind = match report.kind() {
            CompileErrorKind::Input => ImportErrorKind::Input,
            CompileErrorKind::Syntax => ImportErrorKind::Syntax,
            CompileErrorKind::Invalid => ImportErrorKind::Invalid,
            CompileErrorKind::Limit => ImportErrorKind::Limit,
        };
        Self { kind, report }
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.report.fmt(f)
    }
}

impl fmt::Debug for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for ImportError {}
