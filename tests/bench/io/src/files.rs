//! Writes and reads a large delimited file: the workload's messages, over and over.
//!
//! Each contestant is a process of its own, so that its peak memory is its own. It does a part of its file each time
//! that it gets a line with a number of passes, and answers with the seconds taken and a digest of what it read.
//! Files go through the page cache, and nobody waits for the disk.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, hint::black_box, time::Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::contestants::{BUFFER_SIZE, Record, with_buffa, with_prost, with_tagwire};
use crate::{Options, PAGE, SMALL, Workload, decode_all, take_turns};

const LIBRARIES: [&str; 3] = ["tagwire", "prost", "buffa"];

pub fn work(library: &str, workload: &str, job: &str, path: &Path) -> Result<()> {
    let run = match (library, workload == SMALL.name) {
        ("tagwire", true) => serve::<with_tagwire::Small>,
        ("tagwire", false) => serve::<with_tagwire::Page>,
        ("prost", true) => serve::<with_prost::Small>,
        ("prost", false) => serve::<with_prost::Page>,
        ("buffa", true) => serve::<with_buffa::Small>,
        ("buffa", false) => serve::<with_buffa::Page>,
        _ => bail!("no library is named {library}"),
    };
    run(if workload == SMALL.name { SMALL } else { PAGE }, job, path)
}

fn serve<R: Record>(workload: Workload, job: &str, path: &Path) -> Result<()> {
    if job == "write" {
        let (messages, mut scratch) = (decode_all::<R>(workload.file)?, Vec::new());
        let mut file = BufWriter::with_capacity(BUFFER_SIZE, File::create(path)?);
        return answer(|passes| {
            for message in (0..passes).flat_map(|_| &messages) {
                black_box(message).write(&mut file, &mut scratch)?;
            }
            Ok(file.flush().map(|()| 0)?)
        });
    }
    let (mut next, mut count) = (R::reader(File::open(path)?), 0);
    let mut records = tagwire::stream::DelimitedReader::new(workload.file);
    while records.read_bytes()?.is_some() {
        count += 1;
    }
    drop(records);
    answer(|passes| {
        (0..passes * count).try_fold(0u64, |sum, _| {
            let message = next()?.context("the file ends early")?;
            Ok(sum.wrapping_add(black_box(&message).digest()))
        })
    })?;
    ensure!(next()?.is_none(), "the file goes on past its last record");
    Ok(())
}

fn answer(mut part: impl FnMut(u64) -> Result<u64>) -> Result<()> {
    for line in io::stdin().lines() {
        let (passes, start) = (line?.parse()?, Instant::now());
        let digest = part(passes)?;
        println!("{} {digest}", start.elapsed().as_secs_f64());
    }
    Ok(())
}

struct Worker {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    fn start(library: &str, workload: Workload, job: &str, path: &Path) -> Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.arg(path).args(["--worker", library, workload.name, job]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        Ok(Self { answers: BufReader::new(process.stdout.take().context("no pipe")?), process })
    }

    /// The seconds that `passes` take, and the digest of what was read.
    fn run(&mut self, passes: u64) -> Result<(f64, u64)> {
        writeln!(self.process.stdin.as_mut().context("no pipe")?, "{passes}")?;
        let mut line = String::new();
        self.answers.read_line(&mut line)?;
        let (seconds, digest) = line.trim_end().split_once(' ').context("a worker failed")?;
        Ok((seconds.parse()?, digest.parse()?))
    }

    /// Ends the process, and gives its peak resident memory in MB.
    fn finish(mut self) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        ensure!(self.process.wait()?.success(), "a worker failed");
        Ok(peak.context("the kernel gave no peak")?.trim().parse::<f64>()? * 1024.0 / 1e6)
    }
}

/// Checks that the file is the workload `passes` times. Maps may be in another order, but in the same one each pass.
fn check_written<R: Record>(path: &Path, workload: Workload, passes: u64) -> Result<()> {
    let (mut file, mut first) = (File::open(path)?, Vec::new());
    let size = file.metadata()?.len();
    (&mut file).take(size / passes).read_to_end(&mut first)?;
    ensure!(size % passes == 0 && decode_all::<R>(&first)? == decode_all::<R>(workload.file)?, "wrong messages");
    let mut later = first.clone();
    for _ in 1..passes {
        file.read_exact(&mut later)?;
        ensure!(later == first, "one pass differs from the first");
    }
    Ok(())
}

/// The row of one job, in which each library has its file in `paths`. Each turn must give `digest`.
fn row(workload: Workload, job: &str, paths: [&Path; 3], rounds: u64, passes: u64, digest: u64) -> Result<String> {
    let workers = LIBRARIES.iter().zip(paths).map(|(library, path)| Worker::start(library, workload, job, path));
    let mut workers = workers.collect::<Result<Vec<_>>>()?;
    let [ours, prost, buffa] = take_turns(rounds, |contestant| {
        let (seconds, found) = workers[contestant].run(passes)?;
        ensure!(found == digest, "{} read {} wrongly", LIBRARIES[contestant], workload.name);
        Ok((passes * workload.file.len() as u64) as f64 / 1e6 / seconds)
    })?;
    let peaks = workers.into_iter().map(|worker| Ok(format!("{:.1}", worker.finish()?))).collect::<Result<Vec<_>>>()?;
    let (name, ratio) = (workload.name, ours / prost.max(buffa));
    Ok(format!("| {job} {name} | {ours:.0} | {prost:.0} | {buffa:.0} | {ratio:.2} | {} |", peaks.join(" / ")))
}

/// The rows of one workload. `R` is prost's type, which judges everyone's results.
fn rows<R: Record>(workload: Workload, options: &Options) -> Result<()> {
    let passes = (options.megabytes * 1_000_000).div_ceil(workload.file.len() as u64 * options.rounds);
    let folder = tempfile::tempdir_in(&options.folder)?;
    let paths = LIBRARIES.map(|library| folder.path().join(library));
    let written = row(workload, "write", paths.each_ref().map(|path| &**path), options.rounds, passes, 0)?;
    for path in &paths {
        check_written::<R>(path, workload, passes * options.rounds).with_context(|| path.display().to_string())?;
    }
    println!("{written}");

    // Everyone reads one file, which is on the disk by then, so that writing it back takes nobody's time.
    paths[1..].iter().try_for_each(fs::remove_file)?;
    File::open(&paths[0])?.sync_all()?;
    let digest = decode_all::<R>(workload.file)?.iter().map(R::digest).fold(0, u64::wrapping_add).wrapping_mul(passes);
    println!("{}", row(workload, "read", [&paths[0]; 3], options.rounds, passes, digest)?);
    Ok(())
}

pub fn table(options: &Options) -> Result<()> {
    let megabytes = options.megabytes;
    println!(
        "| File of {megabytes} MB | tagwire, MB/s | prost, MB/s | buffa, MB/s | ratio | peak memory of each, MB |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    rows::<with_prost::Small>(SMALL, options)?;
    rows::<with_prost::Page>(PAGE, options)
}
