//! `export_records OUT` writes the record workloads to OUT as a corpus, for the driver and for prost.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use tagwire::Message;
use tagwire::schema::Schema;

#[macro_use]
#[path = "../../../records/mod.rs"]
mod records;

fn export<M: Message>(messages: &[M], folder: &Path) -> Result<(), Box<dyn Error>> {
    let [file] = &Schema::of::<M>().to_proto_files()?[..] else { return Err("a workload must fit in one file".into()) };
    let mut payloads = Vec::new();
    messages.iter().try_for_each(|message| message.encode_delimited(&mut payloads))?;
    fs::create_dir(folder)?;
    fs::write(folder.join("schema.proto"), &file.text)?;
    fs::write(folder.join("root"), "records.Root")?;
    Ok(fs::write(folder.join("payloads.binpb"), payloads)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::args_os().nth(1).ok_or("usage: export_records OUT")?);
    for_each_record!(|name, workload| export(&workload::messages(&mut records::Random::default()), &out.join(name))?);
    Ok(())
}
