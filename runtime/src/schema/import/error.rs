//! The error of an import: a cause, and the file that it concerns.

use std::path::{Path, PathBuf};
use std::{fmt, prelude::rust_2024::*};

/// Why an [`Importer`](super::Importer) wrote nothing.
///
/// It displays as `file:line:column: cause`, without the parts that do not apply. `Debug` shows the same, so that
/// `unwrap` and `?` in a build script give a readable message.
pub struct ImportError {
    file: Option<PathBuf>,
    /// Whether `cause` opens with `line:column: `.
    located: bool,
    cause: String,
}

impl ImportError {
    pub(super) fn new(cause: impl fmt::Display) -> Self {
        Self { file: None, located: false, cause: cause.to_string() }
    }

    pub(super) fn in_file(file: impl Into<PathBuf>, cause: impl fmt::Display) -> Self {
        Self { file: Some(file.into()), ..Self::new(cause) }
    }

    /// `cause` opens with `line:column: `.
    pub(super) fn located(file: impl Into<PathBuf>, cause: impl fmt::Display) -> Self {
        Self { located: true, ..Self::in_file(file, cause) }
    }

    /// The file or folder at fault, if the fault is in one.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line at fault, counted from 1, if the fault is in the text of a .proto file.
    pub fn line(&self) -> Option<usize> {
        self.cause.split_once(':').filter(|_| self.located)?.0.parse().ok()
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}:{}", file.display(), if self.located { "" } else { " " })?;
        }
        f.write_str(&self.cause)
    }
}

impl fmt::Debug for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for ImportError {}
