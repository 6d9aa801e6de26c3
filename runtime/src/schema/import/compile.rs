//! Compiles .proto files into a descriptor set, with protox.
//!
//! Files are found as protoc finds them, except that the built-in `google/protobuf` files come before any copy in an
//! include folder: newer copies use editions, which protox does not read.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::{format, fs, io, prelude::rust_2024::*, vec};

use protox::file::{ChainFileResolver, File, FileResolver, GoogleFileResolver};

use super::{ImportError, json_clash};
use crate::Message;
use crate::well_known::descriptor::FileDescriptorSet;

const DESCRIPTOR_PROTO: &str = "google/protobuf/descriptor.proto";

pub(super) struct Compiled {
    /// The files and all that they import.
    pub(super) descriptor_set: FileDescriptorSet,
    /// The import names of the files that were asked for.
    pub(super) names: Vec<String>,
    /// Every file that was read.
    pub(super) paths: Vec<PathBuf>,
}

pub(super) fn compile(includes: &[PathBuf], files: &[&Path]) -> Result<Compiled, ImportError> {
    let folders = Folders::new(includes)?;
    let mut resolver = ChainFileResolver::new();
    resolver.add(GoogleFileResolver::new());
    resolver.add(folders.clone());
    let mut compiler = protox::Compiler::with_file_resolver(resolver);
    compiler.include_imports(true).include_source_info(true);

    let mut names = Vec::new();
    for file in files {
        let name = folders.import_name(file)?;
        compiler.open_file(&name).map_err(|error| folders.explain(&error, file))?;
        names.push(name);
    }
    let paths = folders.seen.take().paths.into_values().collect();
    let mut descriptor_set =
        FileDescriptorSet::decode(&compiler.encode_file_descriptor_set()).map_err(ImportError::new)?;
    // Where it is only imported, the pool supplies our own version, with which a borrowed copy must agree on export.
    if !names.iter().any(|name| name == DESCRIPTOR_PROTO) {
        descriptor_set.file.retain(|file| file.name() != DESCRIPTOR_PROTO);
    }
    descriptor_set.file.iter_mut().for_each(|file| json_clash::restore(&mut file.message_type));
    Ok(Compiled { descriptor_set, names, paths })
}

/// The include folders, and a record of what was read from them.
#[derive(Clone)]
struct Folders {
    includes: Vec<PathBuf>,
    seen: Rc<RefCell<Seen>>,
}

#[derive(Default)]
struct Seen {
    paths: BTreeMap<String, PathBuf>,
    /// Why the last file could not be read, where we can say more than protox.
    failure: Option<ImportError>,
}

impl Folders {
    fn new(includes: &[PathBuf]) -> Result<Self, ImportError> {
        if let Some(missing) = includes.iter().find(|folder| !folder.is_dir()) {
            return Err(ImportError::in_file(missing, "there is no such include folder"));
        }
        let includes = if includes.is_empty() { vec![PathBuf::from(".")] } else { includes.to_vec() };
        Ok(Self { includes, seen: Rc::default() })
    }

    /// The file that `import "name"` means.
    fn find(&self, name: &str) -> Option<PathBuf> {
        let path = self.includes.iter().map(|folder| folder.join(name)).find(|path| path.is_file())?;
        Some(path.strip_prefix(".").map_or_else(|_| path.clone(), Path::to_path_buf))
    }

    /// The name by which other files import `file`, which is a path into an include folder or is itself such a name.
    fn import_name(&self, file: &Path) -> Result<String, ImportError> {
        let inside = || self.includes.iter().find_map(|folder| slashed(&relative(file, folder)?));
        if let Some(name) = file.is_file().then(inside).flatten() {
            return match self.find(&name) {
                Some(first) if first.canonicalize().ok() != file.canonicalize().ok() => Err(ImportError::in_file(
                    file,
                    format!("it is hidden by {}, whose include folder comes first", first.display()),
                )),
                _ => Ok(name),
            };
        }
        let known = |name: &String| self.find(name).is_some() || GoogleFileResolver::new().open_file(name).is_ok();
        slashed(file).filter(known).ok_or_else(|| {
            let cause = match fs::metadata(file) {
                Ok(found) if found.is_dir() => "it is a folder; name the .proto files in it",
                Ok(_) => "it is in none of the include folders; add the one that holds it (-I)",
                Err(_) => "there is no such file, here or in the include folders",
            };
            ImportError::in_file(file, cause)
        })
    }

    /// Gives an error of protox the path of its file, in place of the import name.
    fn explain(&self, error: &protox::Error, asked: &Path) -> ImportError {
        let mut seen = self.seen.borrow_mut();
        if let Some(failure) = seen.failure.take() {
            return failure;
        }
        let Some(name) = error.file() else { return ImportError::in_file(asked, error) };
        let path = seen.paths.get(name).map_or(Path::new(name), PathBuf::as_path);
        // protox gives the position only in its `Debug` form, `name:line:column: cause`.
        let located = format!("{error:?}");
        match located.strip_prefix(name).and_then(|rest| rest.strip_prefix(':')) {
            Some(rest) if rest.starts_with(|c: char| c.is_ascii_digit()) => ImportError::located(path, rest),
            _ => ImportError::in_file(path, error),
        }
    }

    fn fail(&self, failure: ImportError) -> protox::Error {
        let error = protox::Error::new(failure.to_string());
        self.seen.borrow_mut().failure = Some(failure);
        error
    }
}

impl FileResolver for Folders {
    fn open_file(&self, name: &str) -> Result<File, protox::Error> {
        let path = self.find(name).ok_or_else(|| protox::Error::file_not_found(name))?;
        self.seen.borrow_mut().paths.insert(name.to_owned(), path.clone());
        let text = read_text(&path).map_err(|failure| self.fail(failure))?;
        File::from_source(name, &text).map(json_clash::hide).map_err(|error| match edition_line(&text) {
            Some(line) => self.fail(ImportError::located(path, format!("{line}:1: {EDITIONS}"))),
            None => error,
        })
    }
}

const EDITIONS: &str = "a file in an edition is imported through a descriptor set: make one with `protoc \
                        --include_imports --include_source_info -o FILE`, and give that (--descriptor-set)";

/// The line of the `edition = "…"` statement, counted from 1.
fn edition_line(text: &str) -> Option<usize> {
    let declares = |line: &str| {
        let value = line.trim_start().strip_prefix("edition")?.trim_start().strip_prefix('=')?;
        value.trim_start().strip_prefix(['"', '\'']).map(drop)
    };
    text.lines().position(|line| declares(line).is_some()).map(|index| index + 1)
}

/// Reads UTF-8, without a byte order mark and with Unix line ends.
fn read_text(path: &Path) -> Result<String, ImportError> {
    let bytes = fs::read(path).map_err(|error: io::Error| ImportError::in_file(path, error))?;
    let text = str::from_utf8(&bytes).map_err(|error| {
        let lines = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n');
        let (line, column) = lines.fold((0, 0), |(count, _), line| (count + 1, line.len() + 1));
        ImportError::located(path, format!("{line}:{column}: the file is not valid UTF-8"))
    })?;
    Ok(text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n"))
}

/// The path from `folder` down to `file`. Links above the folder are followed, and those inside it are not.
fn relative(file: &Path, folder: &Path) -> Option<PathBuf> {
    let (file, folder) = (std::path::absolute(file).ok()?, folder.canonicalize().ok()?);
    let above = file.ancestors().find(|above| above.canonicalize().is_ok_and(|above| above == folder))?;
    file.strip_prefix(above).ok().map(Path::to_path_buf)
}

/// A path that only goes down, with `/` between its parts.
pub(super) fn slashed(path: &Path) -> Option<String> {
    let parts = path.components().filter(|part| *part != Component::CurDir).map(|part| match part {
        Component::Normal(part) => part.to_str(),
        _ => None,
    });
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}
