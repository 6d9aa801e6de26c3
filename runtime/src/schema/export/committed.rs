//! Writes a schema to disk, and keeps the copies in version control up to date from a test.
//!
//! Nothing is written until the whole schema has been exported, and each file is replaced in one step.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::{format, fs, string::String, vec::Vec};

use super::{Schema, SchemaError, compare::Detail, files::differences_in, print};
use crate::Message;
use crate::descriptor::DescriptorPool;
use crate::descriptor::SchemaErrorKind;

type Result<T> = core::result::Result<T, SchemaError>;

impl Schema<'_> {
    /// Writes the files of [`to_proto_files`](Self::to_proto_files) under `directory`, and gives the paths of those
    /// that changed. A file that differs only in its line endings or a byte order mark is left alone.
    ///
    /// # Errors
    ///
    /// As for `to_proto_files`, and if a file cannot be read or written.
    pub fn write_proto_files(&self, directory: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let mut changed = Vec::new();
        for file in self.to_proto_files()? {
            let path = directory.as_ref().join(&file.path);
            if read_text(&path)?.as_ref() != Some(&file.text) {
                replace(&path, file.text.as_bytes())?;
                changed.push(path);
            }
        }
        Ok(changed)
    }

    /// Keeps the .proto files under `directory` up to date. Call it from a test, where a relative path starts at the
    /// package's folder, and give each schema a directory of its own.
    ///
    /// ```no_run
    /// # #[derive(tagwire::Message)] struct Order {}
    /// tagwire::schema::Schema::of::<Order>().assert_up_to_date("proto");
    /// ```
    ///
    /// # Panics
    ///
    /// If any file was missing or stale, after writing it: so CI fails, and locally the next run passes. Also if the
    /// directory has an exported file that the schema no longer needs, and on any error of
    /// [`write_proto_files`](Self::write_proto_files).
    #[track_caller]
    pub fn assert_up_to_date(&self, directory: impl AsRef<Path>) {
        fail_on(self.update_proto_files(directory.as_ref()));
    }

    /// Checks this schema against the descriptor set at `path`, and records safe changes there. Call it from a test.
    ///
    /// ```no_run
    /// # #[derive(tagwire::Message)] struct Order {}
    /// tagwire::schema::Schema::of::<Order>().assert_compatible("proto/schema.binpb");
    /// ```
    ///
    /// # Panics
    ///
    /// On any of the [`breaking_changes`](Self::breaking_changes), leaving the file as it is. If the file was missing
    /// or the schema has changed safely, after writing it, so that the next change is judged against this one. Also if
    /// the file is not a valid descriptor set, or cannot be read or written.
    #[track_caller]
    pub fn assert_compatible(&self, path: impl AsRef<Path>) {
        fail_on(self.update_descriptor_set(path.as_ref()));
    }

    /// Gives what the user must know, if anything.
    fn update_proto_files(&self, directory: &Path) -> Result<Vec<String>> {
        let written = self.write_proto_files(directory)?;
        let mut notes: Vec<_> = written
            .iter()
            .map(|path| format!("{} was out of date and has been written: commit it", path.display()))
            .collect();
        let wanted: Vec<_> = self.to_proto_files()?.iter().map(|file| directory.join(&file.path)).collect();
        for path in proto_files_under(directory).map_err(|error| io_error(directory, "list", &error))? {
            if !wanted.contains(&path) && read_text(&path)?.is_some_and(|text| text.starts_with(print::HEADER)) {
                notes.push(format!("{} is no longer part of the schema: delete it", path.display()));
            }
        }
        Ok(notes)
    }

    /// Gives what the user must know, if anything.
    fn update_descriptor_set(&self, path: &Path) -> Result<Vec<String>> {
        let shown = path.display();
        if let Some(bytes) = read(path)? {
            let earlier = DescriptorPool::decode(&bytes)
                .map_err(|error| SchemaError::new("", &error).of_kind(error.kind()).in_file(&shown))?;
            let changes = self.breaking_changes(&earlier)?;
            if !changes.is_empty() {
                let mut notes = std::vec![format!("these changes since {shown} would break stored data:")];
                notes.extend(changes.iter().map(|change| format!("  {change}")));
                notes.push("If no such data exists, delete that file and run the test again.".into());
                return Ok(notes);
            }
            let has_rules = earlier.messages().any(|message| message.rules().is_some());
            let detail = if has_rules { Detail::Rules } else { Detail::Presence };
            if differences_in(&Schema::new().pool(&earlier), &Schema::new().pool(&self.to_pool()?), detail).is_empty() {
                return Ok(Vec::new());
            }
        }
        let mut set = self.to_descriptor_set()?;
        set.file.iter_mut().for_each(|file| file.source_code_info = None);
        replace(path, &set.encode_to_vec())?;
        Ok(std::vec![format!("{shown} was out of date and has been written: commit it")])
    }
}

#[track_caller]
fn fail_on(outcome: Result<Vec<String>>) {
    match outcome {
        Ok(notes) => assert!(notes.is_empty(), "{}", notes.join("\n")),
        Err(error) => panic!("{error}"),
    }
}

fn io_error(path: &Path, action: &str, error: &io::Error) -> SchemaError {
    SchemaError::new("", format_args!("cannot {action} it: {error}"))
        .of_kind(SchemaErrorKind::Io)
        .in_file(path.display())
}

/// `None` if there is no such file.
fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(io_error(path, "read", &error)),
    }
}

/// The file as it was before an editor or a checkout added a byte order mark or carriage returns.
fn read_text(path: &Path) -> Result<Option<String>> {
    Ok(read(path)?.map(|bytes| String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n")))
}

fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    crate::schema::output::replace(path, contents).map_err(|error| io_error(path, "write", &error))
}

/// Does not follow links.
fn proto_files_under(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            found.extend(proto_files_under(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "proto") {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}
