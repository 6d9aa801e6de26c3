//! Replaces a file in one step, so that no reader ever finds half of it.

use core::sync::atomic::{AtomicU32, Ordering};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{format, fs, process};

/// Makes the folder if need be, and leaves a file that already has these contents alone. A link stays a link.
pub(super) fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    if path.is_file() && fs::read(path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    let mut draft = Draft::create(path)?;
    draft.write_all(contents)?;
    draft.commit()
}

/// The next contents of a file, written beside it. They are thrown away unless they are committed.
#[derive(Debug)]
pub struct Draft {
    file: fs::File,
    path: PathBuf,
    target: PathBuf,
}

impl Draft {
    /// Starts to replace or create `target`, and makes its folder if need be. A link stays a link.
    ///
    /// # Errors
    ///
    /// If `target` is there and is not a regular file, or if its folder cannot be written.
    pub fn create(target: &Path) -> io::Result<Self> {
        static DRAFTS: AtomicU32 = AtomicU32::new(0);
        let target = target.canonicalize().or_else(|_| std::path::absolute(target))?;
        let old = fs::metadata(&target).ok();
        let folder = target.parent().filter(|_| old.as_ref().is_none_or(fs::Metadata::is_file));
        fs::create_dir_all(folder.ok_or_else(|| io::Error::other("it is not a regular file"))?)?;
        let path = target.with_extension(format!("{}-{}.tmp", process::id(), DRAFTS.fetch_add(1, Ordering::Relaxed)));
        let draft = Self { file: fs::File::create(&path)?, path, target };
        old.map_or(Ok(()), |old| draft.file.set_permissions(old.permissions()))?;
        Ok(draft)
    }

    /// Puts what was written in the target's place.
    ///
    /// # Errors
    ///
    /// If the draft cannot be renamed. The target is then as it was.
    pub fn commit(self) -> io::Result<()> {
        fs::rename(&self.path, &self.target)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Draft {
    /// After a commit there is nothing to remove. Before one, the error that ended the writing is the one to report.
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}
