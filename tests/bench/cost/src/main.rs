//! Decodes standard input as the workload named, and writes it out again: a program that uses every root type.

use std::error::Error;
use std::io::{Read, Write, stdin, stdout};

use tagwire::Message;

fn main() -> Result<(), Box<dyn Error>> {
    let workload = std::env::args().nth(1).ok_or("name a workload")?;
    let mut input = Vec::new();
    stdin().read_to_end(&mut input)?;
    Ok(stdout().write_all(&tagwire_cost::with_root!(workload.as_str(), Root::decode(&input)?.encode_to_vec()))?)
}
