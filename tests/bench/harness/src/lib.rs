//! The timing loop and line protocol of every Rust worker.
//!
//! A worker is started as `WORKER CODEC.JOB INPUT [PASSES]`, and does that one job on that one file of
//! length-prefixed records. A pass goes once over the records. With `PASSES` it runs them and exits, for a profiler.
//! Without, it answers each line of its standard input with one line:
//!
//! - `time N` runs N passes, and answers with the nanoseconds of CPU time that the thread spent;
//! - `check PATH` runs one pass, writes what it produced to PATH as length-prefixed records, and answers `ok`.
//!
//! Both run the same machine code, so what is checked is what is timed. A worker panics on any failure.
#![forbid(unsafe_code)]

mod jobs;
mod records;

use std::fmt::Debug;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs, io};

use rustix::time::{ClockId, clock_gettime};

pub use records::frame;

/// What the command line asks of this worker.
pub struct Task {
    codec: String,
    job: String,
    input: PathBuf,
    passes: Option<usize>,
}

impl Task {
    /// Reads the command line.
    pub fn from_args() -> Task {
        const USAGE: &str = "usage: WORKER CODEC.JOB INPUT [PASSES]";
        let mut args = env::args().skip(1);
        let name = args.next().expect(USAGE);
        let (codec, job) = name.split_once('.').expect(USAGE);
        let input = args.next().expect(USAGE).into();
        let passes = args.next().map(|passes| passes.parse().expect(USAGE));
        Task { codec: codec.into(), job: job.into(), input, passes }
    }

    /// Which of the worker's representations or formats to use, such as `owned` or `json`.
    pub fn codec(&self) -> &str {
        &self.codec
    }

    /// What to do with it, such as `decode`.
    pub fn job(&self) -> &str {
        &self.job
    }

    /// The workload's name, which is that of the input's folder.
    pub fn workload(&self) -> &str {
        self.input.parent().and_then(|folder| folder.file_name()?.to_str()).expect("INPUT is in a workload's folder")
    }

    /// The workload's `FileDescriptorSet`.
    pub fn schema(&self) -> Vec<u8> {
        fs::read(self.input.with_file_name("schema.binpb")).expect("schema.binpb is beside INPUT")
    }

    /// The full name of the workload's message.
    pub fn root(&self) -> String {
        fs::read_to_string(self.input.with_file_name("root")).expect("root is beside INPUT").trim().into()
    }

    /// The input's records, each in an allocation of its own that lasts as long as the process.
    pub fn payloads(&self) -> Vec<&'static [u8]> {
        let file = fs::read(&self.input).expect("INPUT is readable");
        records::split(&file).map(|record| &*record.to_vec().leak()).collect()
    }

    /// The input's records, decoded ahead of the timing.
    pub fn messages<M, E: Debug>(&self, decode: impl Fn(&'static [u8]) -> Result<M, E>) -> Vec<M> {
        self.payloads().into_iter().map(|payload| decode(payload).expect("the payload decodes")).collect()
    }

    /// Refuses a job that this worker does not have.
    pub fn unknown(&self) -> ! {
        panic!("this worker has no job {}.{}", self.codec, self.job)
    }

    /// Times `operation` on each of `inputs`. It shows its result to the [`Output`], and then drops it.
    #[inline(never)]
    pub fn time<I>(&self, inputs: &[I], mut operation: impl FnMut(&I, &mut Output)) {
        self.serve(&mut |passes, output| {
            for _ in 0..passes {
                for input in inputs {
                    operation(black_box(input), output);
                }
            }
        });
    }

    fn serve(&self, run: &mut dyn FnMut(usize, &mut Output)) {
        let time = |run: &mut dyn FnMut(usize, &mut Output), passes| {
            let start = cpu_time();
            run(passes, &mut Output(None));
            println!("{}", (cpu_time() - start).as_nanos());
        };
        if let Some(passes) = self.passes {
            return time(run, passes);
        }
        for line in io::stdin().lines() {
            match line.expect("commands are text").split_once(' ') {
                Some(("time", passes)) => time(run, passes.parse().expect("a number of passes")),
                Some(("check", path)) => {
                    let mut output = Output(Some(Vec::new()));
                    run(1, &mut output);
                    fs::write(path, output.0.unwrap_or_default()).expect("PATH is writable");
                    println!("ok");
                }
                _ => panic!("the commands are `time N` and `check PATH`"),
            }
        }
    }
}

fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().expect("CPU time is not negative")
}

/// Takes each result, so that the compiler cannot leave out the work. In a check it also records it.
pub struct Output(Option<Vec<u8>>);

impl Output {
    /// Takes a decoded message, which a check records as `encode` writes it.
    #[inline(always)]
    pub fn message<M, E: Debug>(&mut self, result: &Result<M, E>, encode: impl FnOnce(&M) -> Vec<u8>) {
        let result = black_box(result);
        if let Some(file) = &mut self.0 {
            record_message(file, result, encode);
        }
    }

    /// Takes a result in a format that the driver cannot read. A check records the number 1 if it `is_right`.
    #[inline(always)]
    pub fn verified<R>(&mut self, result: &R, is_right: impl FnOnce(&R) -> bool) {
        let result = black_box(result);
        if let Some(file) = &mut self.0 {
            file.extend(frame(&u64::from(is_right(result)).to_le_bytes()));
        }
    }

    /// Takes encoded bytes or printed text.
    #[inline(always)]
    pub fn bytes(&mut self, bytes: &[u8]) {
        let bytes = black_box(bytes);
        if let Some(file) = &mut self.0 {
            file.extend(frame(bytes));
        }
    }

    /// Takes bytes that already begin with their length.
    #[inline(always)]
    pub fn framed(&mut self, bytes: &[u8]) {
        let bytes = black_box(bytes);
        if let Some(file) = &mut self.0 {
            file.extend(bytes);
        }
    }

    /// Takes a number, which a check records as eight bytes, little end first.
    #[inline(always)]
    pub fn number(&mut self, number: u64) {
        self.bytes(&number.to_le_bytes());
    }
}

#[cold]
#[inline(never)]
fn record_message<M, E: Debug>(file: &mut Vec<u8>, result: &Result<M, E>, encode: impl FnOnce(&M) -> Vec<u8>) {
    file.extend(frame(&encode(result.as_ref().expect("the input is accepted"))));
}
