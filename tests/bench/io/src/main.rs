//! Times gRPC round trips, single calls and large files. Contestants take turns in short rounds, and a figure is the median of
//! its rounds, in wall-clock time. Any wrong result stops the run.

mod calls;
mod contestants;
mod files;
mod grpc;
mod worker;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use contestants::Payload;
use tagwire::stream::DelimitedReader;

#[derive(Parser)]
#[command(name = "run")]
struct Options {
    /// Where the files go, three at a time; they are removed afterwards
    folder: PathBuf,
    /// The size of each file, but for the last, which is five times that
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    megabytes: u64,
    /// The turns that each contestant gets; a file is read or written once, a part in each
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u64).range(1..=1000))]
    rounds: u64,
    /// Only this table
    #[arg(long)]
    only: Option<Table>,
    /// Be the process of one contestant: LIBRARY WORKLOAD JOB
    #[arg(long, hide = true, num_args = 3)]
    worker: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Table {
    Grpc,
    Calls,
    Files,
}

/// Messages that Google's runtime wrote, each behind its length.
#[derive(Clone, Copy)]
struct Workload {
    name: &'static str,
    file: &'static [u8],
}

const SMALL: Workload =
    Workload { name: "reservation", file: include_bytes!(concat!(env!("RESERVATION"), "/payloads.binpb")) };
const PAGE: Workload =
    Workload { name: "tpu_page", file: include_bytes!(concat!(env!("TPU_PAGE"), "/payloads.binpb")) };

fn decode_all<R: Payload>(file: &[u8]) -> Result<Vec<R>> {
    let (mut reader, mut messages) = (DelimitedReader::new(file), Vec::new());
    while let Some(bytes) = reader.read_bytes()? {
        messages.push(R::decode(bytes)?);
    }
    Ok(messages)
}

/// The median of `turn(contestant)` for each of `N` contestants, who go in another order each round.
fn take_turns<const N: usize>(rounds: u64, mut turn: impl FnMut(usize) -> Result<f64>) -> Result<[f64; N]> {
    let mut samples = [const { Vec::new() }; N];
    for round in 0..rounds as usize {
        for contestant in (0..N).map(|place| (place + round) % N) {
            samples[contestant].push(turn(contestant)?);
        }
    }
    Ok(samples.map(|mut samples| {
        samples.sort_by(f64::total_cmp);
        samples[samples.len() / 2]
    }))
}

fn main() -> Result<()> {
    let options = Options::parse();
    if let [library, workload, job] = &options.worker[..] {
        return match &**job {
            "write" | "read" => files::work::<false>(library, workload, job == "write", &options.folder),
            "write_field" | "read_field" => {
                files::work::<true>(library, workload, job == "write_field", &options.folder)
            }
            _ => calls::work(library, workload, job, &options.folder),
        };
    }
    let wants = |table| options.only.is_none_or(|only| only == table);
    if wants(Table::Grpc) {
        grpc::table(options.rounds)?;
    }
    if wants(Table::Calls) {
        calls::table(&options)?;
    }
    if wants(Table::Files) {
        files::table(&options)?;
    }
    Ok(())
}
