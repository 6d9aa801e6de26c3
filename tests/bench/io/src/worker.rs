//! A contestant in a process of its own, so that its peak memory is its own.
//!
//! Each time that it gets a line with a number of passes, it does them, and answers with the seconds taken and a digest
//! of what it read.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, fs, time::Instant};

use anyhow::{Context, Result, ensure};

pub const LIBRARIES: [&str; 3] = ["tagwire", "prost", "buffa"];

/// The worker's side: `part` does a number of passes, and gives their digest.
pub fn answer(mut part: impl FnMut(u64) -> Result<u64>) -> Result<()> {
    for line in io::stdin().lines() {
        let (passes, start) = (line?.parse()?, Instant::now());
        let digest = part(passes)?;
        println!("{} {digest}", start.elapsed().as_secs_f64());
    }
    Ok(())
}

pub struct Worker {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    pub fn start(library: &str, workload: &str, job: &str, path: &Path) -> Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.arg(path).args(["--worker", library, workload, job]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        Ok(Self { answers: BufReader::new(process.stdout.take().context("no pipe")?), process })
    }

    /// The seconds that `passes` take, and the digest of what was read.
    pub fn run(&mut self, passes: u64) -> Result<(f64, u64)> {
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

/// Ends the `workers`, and gives the cell of their peak memory.
pub fn peaks(workers: Vec<Worker>) -> Result<String> {
    let peaks = workers.into_iter().map(|worker| Ok(format!("{:.1}", worker.finish()?)));
    Ok(peaks.collect::<Result<Vec<_>>>()?.join(" / "))
}
