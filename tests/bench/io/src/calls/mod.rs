//! The table of single calls that leave data where it is, each on a small input and a large one.
//!
//! A worker reads its inputs from a file. It first writes what it makes of each to another file, which prost's types
//! then judge, and is timed on the same code.

mod keep;
mod relay;
mod upload;

use std::fs::{self, File};
use std::io::{IoSlice, Write};
use std::{hint::black_box, path::Path};

use anyhow::{Context, Result, bail, ensure};
use tagwire::bytes::{Buf, Bytes};
use tagwire::stream::DelimitedReader;

use crate::contestants::with_prost;
use crate::worker::{LIBRARIES, Worker, answer, peaks};
use crate::{Options, PAGE, SMALL, take_turns};

/// The least time of a turn, in seconds.
const TURN: f64 = 0.01;

/// Takes each result. In a check it records it in the file, which is otherwise /dev/null.
struct Output {
    file: File,
    is_check: bool,
}

impl Output {
    /// Takes an encoded message.
    #[inline]
    fn encoded(&mut self, message: impl Buf) -> Result<()> {
        let message = black_box(message);
        if self.is_check {
            let mut length = Vec::new();
            prost::encode_length_delimiter(message.remaining(), &mut length)?;
            self.write(length.chain(message))?;
        }
        Ok(())
    }

    /// Writes `bytes` to the file from where they are.
    fn write(&mut self, mut bytes: impl Buf) -> Result<()> {
        while bytes.has_remaining() {
            let mut slices = [IoSlice::new(&[]); 16];
            let count = bytes.chunks_vectored(&mut slices);
            let written = self.file.write_vectored(&slices[..count])?;
            bytes.advance(written);
        }
        Ok(())
    }
}

/// A worker's inputs, and the file for its results.
struct Task {
    inputs: Vec<Bytes>,
    results: File,
}

impl Task {
    /// Serves `call` on each input.
    fn serve(self, call: impl FnMut(&Bytes, &mut Output) -> Result<()>) -> Result<()> {
        self.serve_on(Ok, call)
    }

    /// Serves `call` on what `prepare` makes of each input.
    fn serve_on<T>(
        self,
        prepare: impl Fn(Bytes) -> Result<T>,
        mut call: impl FnMut(&T, &mut Output) -> Result<()>,
    ) -> Result<()> {
        let inputs = self.inputs.into_iter().map(prepare).collect::<Result<Vec<_>>>()?;
        let mut pass = |output: &mut Output| inputs.iter().try_for_each(|input| call(black_box(input), output));
        pass(&mut Output { file: self.results, is_check: true })?;
        let mut output = Output { file: File::options().write(true).open("/dev/null")?, is_check: false };
        answer(|passes| (0..passes).try_for_each(|_| pass(&mut output)).map(|()| 0))
    }
}

/// The records of a delimited file, which share its memory.
fn records(mut file: Bytes) -> Result<Vec<Bytes>> {
    let mut all = Vec::new();
    while file.has_remaining() {
        let len = prost::decode_length_delimiter(&mut file)?;
        ensure!(len <= file.len(), "a record is cut");
        all.push(file.split_to(len));
    }
    Ok(all)
}

pub fn work(library: &str, workload: &str, job: &str, folder: &Path) -> Result<()> {
    let inputs = records(fs::read(folder.join("inputs"))?.into())?;
    let task = Task { inputs, results: File::create(folder.join(library))? };
    match job {
        "keep" => keep::work(library, workload == SMALL.name, task),
        "relay" => relay::to_buffer(library, task),
        "relay_ref" => relay::borrowed(library, task),
        "relay_chunks" => relay::to_chunks(library, task),
        "chunks" => upload::to_chunks(library, task),
        "vectored" => upload::to_file(library, task),
        _ => bail!("no job is named {job}"),
    }
}

/// Prints the row of a `job` that must turn the messages of the delimited file `inputs` into what `expect` makes of them.
fn row<M: prost::Message + Default + PartialEq>(
    (title, job): (&str, &str),
    (workload, inputs): (&str, &[u8]),
    expect: fn(M) -> M,
    options: &Options,
) -> Result<()> {
    let messages = |file: &[u8]| -> Result<Vec<M>> {
        let (mut reader, mut all) = (DelimitedReader::new(file), Vec::new());
        while let Some(bytes) = reader.read_bytes()? {
            all.push(M::decode(bytes)?);
        }
        Ok(all)
    };
    let expected: Vec<M> = messages(inputs)?.into_iter().map(expect).collect();
    let folder = tempfile::tempdir_in(&options.folder)?;
    fs::write(folder.path().join("inputs"), inputs)?;
    let (mut workers, mut passes) = (Vec::new(), Vec::new());
    for library in LIBRARIES {
        let (mut worker, mut count) = (Worker::start(library, workload, job, folder.path())?, 1);
        while worker.run(count)?.0 < TURN {
            count *= 2;
        }
        let results = messages(&fs::read(folder.path().join(library))?).context(library)?;
        ensure!(results == expected, "{library} did {job} on {workload} wrongly");
        workers.push(worker);
        passes.push(count);
    }
    let [ours, prost, buffa] = take_turns(options.rounds, |contestant| {
        let (seconds, _) = workers[contestant].run(passes[contestant])?;
        Ok(seconds * 1e9 / (passes[contestant] as f64 * expected.len() as f64))
    })?;
    let size = match inputs.len() / expected.len() {
        bytes @ ..10_000 => format!("{bytes} B"),
        bytes => format!("{} kB", bytes / 1000),
    };
    let ratios = format!("{:.2} | {:.2}", prost / ours, buffa / ours);
    println!("| {title} | {size} | {ours:.0} | {prost:.0} | {buffa:.0} | {ratios} | {} |", peaks(workers)?);
    Ok(())
}

pub fn table(options: &Options) -> Result<()> {
    println!(
        "| Call | size | tagwire, ns | prost, ns | buffa, ns | over prost | over buffa | peak memory of each, MB |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let keep = ("`Owned`: decode, and keep the last 100", "keep");
    row::<with_prost::Small>(keep, (SMALL.name, SMALL.file), |same| same, options)?;
    row::<with_prost::Page>(keep, (PAGE.name, PAGE.file), |same| same, options)?;
    for job in [
        ("`Lazy`: change a header, encode to a buffer", "relay"),
        ("`LazyRef`: the same", "relay_ref"),
        ("`Lazy`: change a header, encode to chunks", "relay_chunks"),
    ] {
        for size in [1, 100_000] {
            row(job, ("envelope", &relay::input(size)?), relay::expect, options)?;
        }
    }
    for job in [("`encode_to_chunks`", "chunks"), ("`write_delimited_to` /dev/null", "vectored")] {
        for size in [256, 8 << 10, 1 << 20] {
            row::<with_prost::Upload>(job, ("upload", &upload::input(size)), |same| same, options)?;
        }
    }
    println!();
    Ok(())
}
