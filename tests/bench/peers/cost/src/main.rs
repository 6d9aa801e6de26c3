//! Decodes standard input as the workload named, and writes it out again: a program that uses every root type.

use std::error::Error;
use std::io::{Read, Write, stdin, stdout};

#[cfg(feature = "buffa")]
fn again<M: buffa::Message>(input: &[u8]) -> Result<Vec<u8>, Box<dyn Error>> {
    Ok(M::decode_from_slice(input)?.encode_to_vec())
}

#[cfg(feature = "prost")]
fn again<M: prost::Message + Default>(input: &[u8]) -> Result<Vec<u8>, Box<dyn Error>> {
    Ok(M::decode(input)?.encode_to_vec())
}

fn main() -> Result<(), Box<dyn Error>> {
    let workload = std::env::args().nth(1).ok_or("name a workload")?;
    let mut input = Vec::new();
    stdin().read_to_end(&mut input)?;
    Ok(stdout().write_all(&peer_cost::with_root!(workload.as_str(), again::<Root>(&input)?))?)
}
