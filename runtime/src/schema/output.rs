//! Replaces a file in one step, so that no reader ever finds half of it.

use core::sync::atomic::{AtomicU32, Ordering};
use std::path::Path;
use std::{format, fs, io, process};

/// Makes the folder if need be, and leaves a file that already has these contents alone. A link stays a link.
pub(super) fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    static DRAFTS: AtomicU32 = AtomicU32::new(0);
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let old = fs::metadata(&path).ok();
    let folder = path.parent().filter(|_| old.as_ref().is_none_or(fs::Metadata::is_file));
    let folder = folder.ok_or_else(|| io::Error::other("it is not a regular file"))?;
    if fs::read(&path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    let draft = path.with_extension(format!("{}-{}.tmp", process::id(), DRAFTS.fetch_add(1, Ordering::Relaxed)));
    fs::write(&draft, contents)
        .and_then(|()| old.map_or(Ok(()), |old| fs::set_permissions(&draft, old.permissions())))
        .and_then(|()| fs::rename(&draft, &path))
        // The draft may never have been made, and the first error is the one to report.
        .inspect_err(|_| _ = fs::remove_file(&draft))
}
