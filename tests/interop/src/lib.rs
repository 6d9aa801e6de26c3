//! What the Rust sides of the suites share: the line protocol of harness/peer.py, and finding a type by its name.

use std::error::Error;
use std::io::{self, BufRead, Write};

mod types;

/// The bytes that answer a request, or why there are none.
pub type Answer = Result<Vec<u8>, Box<dyn Error>>;

/// One line of standard input: these three parts, separated by spaces, with the inputs in hex.
pub struct Request<'a> {
    /// What to do.
    pub operation: &'a str,
    /// The full protobuf name of the type to do it with.
    pub type_name: &'a str,
    /// The operation's arguments.
    pub inputs: Vec<Vec<u8>>,
}

/// Answers each request with a line, `ok HEX` or `error HEX`, until standard input ends.
///
/// Fails on a malformed request or a closed pipe.
pub fn serve(answer: impl Fn(&Request) -> Answer) -> Result<(), Box<dyn Error>> {
    let mut out = io::stdout().lock();
    for line in io::stdin().lock().lines() {
        let line = line?;
        let mut words = line.split(' ');
        let (operation, type_name) = words.next().zip(words.next()).ok_or("a request needs an operation and a type")?;
        let inputs = words.map(hex::decode).collect::<Result<_, _>>()?;
        match answer(&Request { operation, type_name, inputs }) {
            Ok(bytes) => writeln!(out, "ok {}", hex::encode(bytes))?,
            Err(error) => writeln!(out, "error {}", hex::encode(error.to_string()))?,
        }
    }
    Ok(())
}
