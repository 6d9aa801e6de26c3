//! The Rust side of suites/delimited.py: copies a stream of `WorkerPoolSpec`s from standard input to standard output.

use std::io::{self, BufWriter, Write};

use tagwire::{Message, stream::DelimitedReader};
use tagwire_messages::google::cloud::aiplatform::v1::WorkerPoolSpec;

fn main() -> io::Result<()> {
    let mut output = BufWriter::new(io::stdout());
    for spec in DelimitedReader::new(io::stdin()).messages::<WorkerPoolSpec>() {
        spec?.write_delimited_to(&mut output)?;
    }
    output.flush()
}
