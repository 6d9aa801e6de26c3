//! The arguments that name a schema: .proto files, a folder of them, or a descriptor set.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use clap::Args;
use tagwire::reflect::{DescriptorPool, MessageDescriptor};
use tagwire::schema::Compiler;
use tagwire::well_known::descriptor::FileDescriptorSet;

use crate::files::{Input, is_standard};
use crate::progress::Progress;
use crate::{Result, report};

/// The import name of .proto text on standard input.
const STDIN_NAME: &str = "stdin.proto";

#[derive(Args)]
pub(crate) struct Includes {
    /// A folder to search for files and their imports, a list of them, or PREFIX=DIR; may be repeated [default: .]
    #[arg(short = 'I', long, value_name = "DIR", visible_alias = "proto_path", alias = "proto-path")]
    pub(crate) include: Vec<OsString>,
}

impl Includes {
    /// Each folder, after the import path under which it appears. As in protoc, a missing one is only warned of, unless
    /// all are missing.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (String, PathBuf)> {
        let paths = self.include.iter().flat_map(env::split_paths).filter(|path| !path.as_os_str().is_empty());
        let split = |path: PathBuf| match path.to_str().and_then(|text| text.split_once('=')) {
            Some((prefix, folder)) if Path::new(folder).exists() || !path.exists() => (prefix.into(), folder.into()),
            _ => (String::new(), path),
        };
        let (found, missing): (Vec<_>, Vec<_>) = paths.map(split).partition(|(_, path)| path.exists());
        if found.is_empty() {
            return missing.into_iter();
        }
        for (_, path) in missing {
            report(format_args!("warning: {}: there is no such include folder\n", path.display()));
        }
        found.into_iter()
    }

    /// A compiler of `paths`. A folder stands for all the .proto files under it, and is an include folder too.
    pub(crate) fn compiler(&self, paths: &[PathBuf]) -> Result<Compiler> {
        let mut compiler = self.entries().fold(Compiler::new(), |it, (prefix, path)| it.include_as(&prefix, path));
        for path in paths {
            compiler = if is_standard(path) {
                compiler.source(STDIN_NAME, Input::open(None, None)?.read_all()?).file(STDIN_NAME)
            } else if path.is_dir() {
                let files = proto_files_under(path).map_err(|error| format!("{}: {error}", path.display()))?;
                if files.is_empty() {
                    return Err(format!("{}: there are no .proto files in this folder", path.display()).into());
                }
                compiler.include(path).files(files)
            } else {
                compiler.file(path)
            };
        }
        Ok(compiler)
    }

    pub(crate) fn load(&self, paths: &[PathBuf]) -> Result<DescriptorPool> {
        let compiler = match paths {
            [path] if !is_source(path) => {
                let input = Input::open(Some(path), None)?;
                let (name, bytes) = (input.name.clone(), input.read_all()?);
                // Every descriptor set has control characters, in its tags and lengths, that no .proto file has.
                let is_text = !bytes.iter().any(|byte| matches!(byte, 0..=8 | 14..=31));
                match DescriptorPool::decode(&bytes) {
                    Ok(pool) if pool.files().len() > 0 => return Ok(pool),
                    _ if is_text && is_standard(path) => self.compiler(&[])?.source(STDIN_NAME, bytes).file(STDIN_NAME),
                    Ok(_) => return Err(format!("{name}: the descriptor set holds no files").into()),
                    Err(error) => return Err(format!("{name}: {error}").into()),
                }
            }
            _ => self.compiler(paths)?,
        };
        Ok(DescriptorPool::new(compile(&compiler.include_imports(true))?)?)
    }
}

pub(crate) fn compile(compiler: &Compiler) -> Result<FileDescriptorSet> {
    let mut progress = Progress::new(true);
    Ok(compiler.compile_with_progress(|done, all| progress.show(format_args!("compiled {done} of {all} files")))?)
}

fn is_proto_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("proto"))
}

fn is_source(path: &Path) -> bool {
    is_proto_file(path) || path.is_dir()
}

/// In the order of their paths. Hidden entries are left out, and links to folders are not followed.
fn proto_files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_path_buf()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            match entry.path() {
                _ if entry.file_name().as_encoded_bytes().starts_with(b".") => {}
                path if entry.file_type()?.is_dir() => folders.push(path),
                path if is_proto_file(&path) => files.push(path),
                _ => {}
            }
        }
    }
    files.sort();
    Ok(files)
}

/// Divides `SCHEMA [FILE]`. The schema is the first argument, and the .proto files and folders that follow it.
pub(crate) fn split_arguments(arguments: &[PathBuf]) -> Result<(&[PathBuf], Option<&Path>)> {
    let count = arguments.iter().take_while(|path| is_source(path)).count().max(1);
    let (schema, file) = match arguments.split_at_checked(count) {
        None => return Err("--type needs a schema: give .proto files or a descriptor set".into()),
        Some((_, [_, extra, ..])) => {
            return Err(format!("{}: only one input can follow the schema", extra.display()).into());
        }
        Some((schema, rest)) => (schema, rest.first().map(PathBuf::as_path)),
    };
    if is_standard(&schema[0]) && file.is_none_or(is_standard) {
        return Err("the schema and the messages cannot both come from standard input".into());
    }
    Ok((schema, file))
}

/// The message that has this full name, or else an error that lists those with the same last part.
pub(crate) fn message<'p>(pool: &'p DescriptorPool, name: &str) -> Result<MessageDescriptor<'p>> {
    pool.message(name).ok_or_else(|| {
        let last = name.rsplit('.').next().unwrap_or(name);
        let alike = pool.messages().filter(|message| message.name().eq_ignore_ascii_case(last)).take(5);
        let alike: Vec<_> = alike.map(|message| format!("`{}`", message.full_name())).collect();
        let hint = if alike.is_empty() { String::new() } else { format!("; did you mean {}?", alike.join(" or ")) };
        format!("the schema has no message `{name}`{hint}").into()
    })
}
