//! The include folders: finds the file that an import names, and the import name of a file that is given by its path.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::{format, fs, prelude::rust_2024::*, vec};

use super::{CompileError, CompileErrorKind};

/// The most bytes in a .proto file. Lines and columns then fit in 32 bits, even if the file is all tabs.
pub(super) const MAX_FILE_SIZE: usize = 128 << 20;

/// A folder or a file on disk, and the import path under which it appears. That path is usually empty.
#[derive(Clone, Debug)]
pub(super) struct Include {
    pub(super) prefix: String,
    pub(super) path: PathBuf,
}

pub(super) struct Folders(Vec<Include>);

impl Folders {
    pub(super) fn new(includes: &[Include]) -> Result<Self, CompileError> {
        if let Some(missing) =
            includes.iter().find(|it| !(it.path.is_dir() || !it.prefix.is_empty() && it.path.is_file()))
        {
            return Err(CompileError::input(&missing.path, "there is no such include folder"));
        }
        Ok(Self(if includes.is_empty() {
            vec![Include { prefix: String::new(), path: ".".into() }]
        } else {
            includes.into()
        }))
    }

    /// The file that `import "name"` means.
    pub(super) fn find(&self, name: &str) -> Option<PathBuf> {
        let mut candidates = self.0.iter().filter_map(|Include { prefix, path }| match name.strip_prefix(prefix)? {
            "" => Some(path.clone()),
            rest => Some(path.join(if prefix.is_empty() { rest } else { rest.strip_prefix('/')? })),
        });
        let path = candidates.find(|path| path.is_file())?;
        Some(path.strip_prefix(".").map_or_else(|_| path.clone(), Path::to_path_buf))
    }

    /// The name by which other files import `file`, if it is a path into an include folder.
    pub(super) fn import_name(&self, file: &Path) -> Result<Option<String>, CompileError> {
        let name_by = |below: fn(&Path, &Path) -> Option<PathBuf>| {
            self.0.iter().find_map(|include| slashed(&Path::new(&include.prefix).join(below(file, &include.path)?)))
        };
        let inside = || name_by(written_below).or_else(|| name_by(really_below));
        let Some(name) = file.is_file().then(inside).flatten() else { return Ok(None) };
        match self.find(&name) {
            Some(first) if first != file && first.canonicalize().ok() != file.canonicalize().ok() => {
                Err(CompileError::input(
                    file,
                    format!("it is hidden by {}, whose include folder comes first", first.display()),
                ))
            }
            _ => Ok(Some(name)),
        }
    }
}

/// The path from `folder` down to `file`, if the one is written as the start of the other.
fn written_below(file: &Path, folder: &Path) -> Option<PathBuf> {
    let [file, folder] = [file, folder].map(|path| path.strip_prefix(".").unwrap_or(path));
    file.strip_prefix(folder).ok().map(Path::to_path_buf)
}

/// The path from `folder` down to `file`. Links above the folder are followed, and those inside it are not.
fn really_below(file: &Path, folder: &Path) -> Option<PathBuf> {
    let (file, folder) = (std::path::absolute(file).ok()?, folder.canonicalize().ok()?);
    let above = file.ancestors().find(|above| above.canonicalize().is_ok_and(|above| above == folder))?;
    file.strip_prefix(above).ok().map(Path::to_path_buf)
}

/// A path that only goes down, with `/` between its parts.
pub(crate) fn slashed(path: &Path) -> Option<String> {
    let parts = path.components().filter(|part| *part != Component::CurDir).map(|part| match part {
        Component::Normal(part) => part.to_str(),
        _ => None,
    });
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}

/// Whether `name` only goes down, and is the one way to write its path. No other import can leave the include folders.
pub(super) fn is_import_path(name: &str) -> bool {
    !name.contains('\\') && slashed(Path::new(name)).is_some_and(|plain| plain == name && !name.is_empty())
}

/// Reads at most one byte more than [`MAX_FILE_SIZE`].
pub(super) fn read(path: &Path) -> Result<Vec<u8>, CompileError> {
    let read = || -> io::Result<_> {
        let (file, most) = (fs::File::open(path)?, MAX_FILE_SIZE as u64 + 1);
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most) as usize + 1);
        file.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|error| CompileError::new(CompileErrorKind::Input, Some(path), error))
}
