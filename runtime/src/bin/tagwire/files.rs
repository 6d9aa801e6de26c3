//! The input and the output of a command: a file, or a standard stream for `-`. Their errors name them.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::Path;

use tagwire::schema::Draft;
use tagwire::wire::MAX_MESSAGE_SIZE;

use crate::Result;
use crate::progress::Progress;

pub(crate) const BUFFER_SIZE: usize = 64 << 10;

pub(crate) fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

fn named(name: &str, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{name}: {error}"))
}

pub(crate) struct Input<'o> {
    pub(crate) name: String,
    source: Box<dyn Read>,
    /// The size of a regular file.
    size: Option<u64>,
    offset: u64,
    progress: Progress,
    /// This is flushed before each read, so that the records of a slow pipe come out as they arrive.
    output: Option<&'o RefCell<Output>>,
}

impl<'o> Input<'o> {
    pub(crate) fn open(path: Option<&Path>, output: Option<&'o RefCell<Output>>) -> Result<Self> {
        let (name, source, size): (_, Box<dyn Read>, _) = match path.filter(|path| !is_standard(path)) {
            Some(path) => {
                let name = path.display().to_string();
                let file = File::open(path).map_err(|error| named(&name, error))?;
                let size = file.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
                (name, Box::new(file), size)
            }
            None => ("standard input".into(), Box::new(io::stdin().lock()), None),
        };
        let is_typed = size.is_none() && io::stdin().is_terminal();
        let progress = Progress::new(!is_typed && output.is_some_and(|output| !output.borrow().is_terminal));
        Ok(Self { name, source, size, offset: 0, progress, output })
    }

    /// Reads to the end, unless that is further than any message can be.
    pub(crate) fn read_all(mut self) -> Result<Vec<u8>> {
        let most = MAX_MESSAGE_SIZE as u64;
        let mut bytes = Vec::new();
        if self.size.is_none_or(|size| size <= most) {
            bytes.reserve(self.size.unwrap_or(0) as usize);
            if self.by_ref().take(most + 1).read_to_end(&mut bytes)? as u64 <= most {
                return Ok(bytes);
            }
        }
        Err(format!("{}: it has over 2 GiB, which is more than one message can; records need --delimited", self.name)
            .into())
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(output) = self.output {
            // An error here comes back at the next write, where it is known to be the output's.
            _ = output.borrow_mut().flush();
        }
        let count = self.source.read(buffer).map_err(|error| named(&self.name, error))?;
        self.offset += count as u64;
        let megabytes = self.offset / 1_000_000;
        match self.size {
            Some(size) => self.progress.show(format_args!("read {megabytes} of {} MB", size / 1_000_000)),
            None => self.progress.show(format_args!("read {megabytes} MB")),
        }
        Ok(count)
    }
}

/// A regular file changes only when [`finish`](Self::finish) is called.
pub(crate) struct Output {
    name: String,
    writer: BufWriter<Destination>,
    is_terminal: bool,
}

enum Destination {
    Stream(Box<dyn Write>),
    File(Draft),
}

impl Output {
    /// Whether `path` is, or will be, a regular file. A pipe or a device is written as a stream.
    pub(crate) fn is_file(path: &Path) -> bool {
        !is_standard(path) && !path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
    }

    pub(crate) fn open(path: Option<&Path>) -> Result<Self> {
        let path = path.filter(|path| !is_standard(path));
        let name = path.map_or_else(|| "standard output".into(), |path| path.display().to_string());
        let destination = match path {
            Some(path) if Self::is_file(path) => Draft::create(path).map(Destination::File),
            Some(path) => File::options().write(true).open(path).map(|file| Destination::Stream(Box::new(file))),
            None => Ok(Destination::Stream(Box::new(io::stdout().lock()))),
        };
        let writer = BufWriter::with_capacity(BUFFER_SIZE, destination.map_err(|error| named(&name, error))?);
        Ok(Self { name, writer, is_terminal: path.is_none() && io::stdout().is_terminal() })
    }

    /// As [`open`](Self::open), for bytes that would garble a terminal.
    pub(crate) fn open_binary(path: Option<&Path>) -> Result<Self> {
        let output = Self::open(path)?;
        if output.is_terminal {
            return Err("the output is binary, and standard output is a terminal: give --out FILE, or a pipe".into());
        }
        Ok(output)
    }

    pub(crate) fn finish(mut self) -> Result {
        self.flush()?;
        match self.writer.into_parts().0 {
            Destination::File(draft) => Ok(draft.commit().map_err(|error| named(&self.name, error))?),
            Destination::Stream(_) => Ok(()),
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| named(&self.name, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| named(&self.name, error))
    }
}

impl Destination {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(stream) => stream,
            Self::File(draft) => draft,
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}
