//! Writes and reads a large file of the workload's messages, over and over: delimited, or as one repeated field.
//!
//! Each contestant does a part of its file in each turn. Files go through the page cache, and nobody waits for the disk.

use std::fs::{self, File};
use std::{hint::black_box, io::Read, iter, path::Path};

use anyhow::{Context, Result, bail, ensure};

use crate::contestants::{Record, with_buffa, with_prost, with_tagwire};
use crate::worker::{LIBRARIES, Worker, answer, peaks};
use crate::{Options, PAGE, SMALL, Workload, decode_all, take_turns};

pub fn work<const IS_MESSAGE: bool>(library: &str, workload: &str, writes: bool, path: &Path) -> Result<()> {
    let run = match (library, workload == SMALL.name) {
        ("tagwire", true) => serve::<with_tagwire::Small, IS_MESSAGE>,
        ("tagwire", false) => serve::<with_tagwire::Page, IS_MESSAGE>,
        ("prost", true) => serve::<with_prost::Small, IS_MESSAGE>,
        ("prost", false) => serve::<with_prost::Page, IS_MESSAGE>,
        ("buffa", true) => serve::<with_buffa::Small, IS_MESSAGE>,
        ("buffa", false) => serve::<with_buffa::Page, IS_MESSAGE>,
        _ => bail!("no library is named {library}"),
    };
    run(if workload == SMALL.name { SMALL } else { PAGE }, writes, path)
}

fn serve<R: Record, const IS_MESSAGE: bool>(workload: Workload, writes: bool, path: &Path) -> Result<()> {
    if writes {
        let (messages, mut write) = (decode_all::<R>(workload.file)?, R::writer::<IS_MESSAGE>(File::create(path)?));
        return answer(|passes| {
            for message in (0..passes).flat_map(|_| &messages) {
                write(Some(black_box(message)))?;
            }
            write(None).map(|()| 0)
        });
    }
    let (mut next, mut count) = (R::reader::<IS_MESSAGE>(File::open(path)?), 0);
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

/// Checks that the file is the workload `passes` times. Maps may be in another order, but in the same one each pass.
fn check_written<R: Record, const IS_MESSAGE: bool>(path: &Path, workload: Workload, passes: u64) -> Result<()> {
    let (mut file, mut first) = (File::open(path)?, Vec::new());
    let size = file.metadata()?.len();
    (&mut file).take(size / passes).read_to_end(&mut first)?;
    let mut next = R::reader::<IS_MESSAGE>(&*first);
    let messages = iter::from_fn(|| next().transpose()).collect::<Result<Vec<_>>>()?;
    ensure!(size % passes == 0 && messages == decode_all::<R>(workload.file)?, "wrong messages");
    let mut later = first.clone();
    for _ in 1..passes {
        file.read_exact(&mut later)?;
        ensure!(later == first, "one pass differs from the first");
    }
    Ok(())
}

/// The figures of one job, in which each library has its file in `paths`. Each turn must give `digest`.
fn cells(workload: Workload, job: &str, paths: [&Path; 3], rounds: u64, passes: u64, digest: u64) -> Result<String> {
    let workers = LIBRARIES.iter().zip(paths).map(|(library, path)| Worker::start(library, workload.name, job, path));
    let mut workers = workers.collect::<Result<Vec<_>>>()?;
    let [ours, prost, buffa] = take_turns(rounds, |contestant| {
        let (seconds, found) = workers[contestant].run(passes)?;
        ensure!(found == digest, "{} read {} wrongly", LIBRARIES[contestant], workload.name);
        Ok((passes * workload.file.len() as u64) as f64 / 1e6 / seconds)
    })?;
    Ok(format!("{ours:.0} | {prost:.0} | {buffa:.0} | {:.2} | {}", ours / prost.max(buffa), peaks(workers)?))
}

/// The rows of one workload. `R` is prost's type, which judges everyone's results.
fn rows<R: Record, const IS_MESSAGE: bool>(workload: Workload, megabytes: u64, options: &Options) -> Result<()> {
    let [(write, writer), (read, reader)] = match IS_MESSAGE {
        true => [("write_field", "FieldWriter"), ("read_field", "FieldReader")],
        false => [("write", "write_delimited_to"), ("read", "DelimitedReader")],
    };
    let print = |name, cells| println!("| `{name}`, {} | {megabytes} MB | {cells} |", workload.name);
    let passes = (megabytes * 1_000_000).div_ceil(workload.file.len() as u64 * options.rounds);
    let folder = tempfile::tempdir_in(&options.folder)?;
    let paths = LIBRARIES.map(|library| folder.path().join(library));
    let written = cells(workload, write, paths.each_ref().map(|path| &**path), options.rounds, passes, 0)?;
    for path in &paths {
        let checked = check_written::<R, IS_MESSAGE>(path, workload, passes * options.rounds);
        checked.with_context(|| path.display().to_string())?;
    }
    print(writer, written);

    // Everyone reads one file, which is on the disk by then, so that writing it back takes nobody's time.
    paths[1..].iter().try_for_each(fs::remove_file)?;
    File::open(&paths[0])?.sync_all()?;
    let digest = decode_all::<R>(workload.file)?.iter().map(R::digest).fold(0, u64::wrapping_add).wrapping_mul(passes);
    print(reader, cells(workload, read, [&paths[0]; 3], options.rounds, passes, digest)?);
    Ok(())
}

pub fn table(options: &Options) -> Result<()> {
    println!("| File | size | tagwire, MB/s | prost, MB/s | buffa, MB/s | ratio | peak memory of each, MB |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let megabytes = options.megabytes;
    rows::<with_prost::Small, false>(SMALL, megabytes, options)?;
    rows::<with_prost::Page, false>(PAGE, megabytes, options)?;
    rows::<with_prost::Small, true>(SMALL, megabytes, options)?;
    // By default this one is past protobuf's limit of 2 GiB.
    rows::<with_prost::Page, true>(PAGE, 5 * megabytes, options)
}
