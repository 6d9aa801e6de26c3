//! The jobs that several contestants share. Each is written once, so that they differ only in the library's calls.

use std::fmt::Debug;

use crate::Task;

impl Task {
    /// Serves `decode` (and drop), `encode` and `hold`.
    pub fn binary<M, E: Debug>(&self, decode: impl Fn(&'static [u8]) -> Result<M, E>, encode: impl Fn(&M) -> Vec<u8>) {
        match self.job() {
            "encode" => self.time(&self.messages(decode), |message, output| output.bytes(&encode(message))),
            _ => self.decoding(decode, encode),
        }
    }

    /// Serves `append`, which encodes into a buffer that is cleared and used again.
    pub fn appending<M, E: Debug>(
        &self,
        decode: impl Fn(&'static [u8]) -> Result<M, E>,
        append: impl Fn(&M, &mut Vec<u8>),
    ) {
        let mut buffer = Vec::new();
        self.time(&self.messages(decode), |message, output| {
            buffer.clear();
            append(message, &mut buffer);
            output.bytes(&buffer);
        });
    }

    /// Serves `decode` (and drop) and `hold`.
    pub fn decoding<M, E: Debug>(
        &self,
        decode: impl Fn(&'static [u8]) -> Result<M, E>,
        encode: impl Fn(&M) -> Vec<u8>,
    ) {
        match self.job() {
            "decode" => self.time(&self.payloads(), |payload, output| output.message(&decode(payload), &encode)),
            "hold" => self.hold(decode, encode),
            _ => self.unknown(),
        }
    }

    /// Keeps every message of every pass until the last pass ends, for the driver to read the peak of memory.
    pub fn hold<M, E: Debug>(&self, decode: impl Fn(&'static [u8]) -> Result<M, E>, encode: impl Fn(&M) -> Vec<u8>) {
        let payloads = self.payloads();
        self.serve(&mut |passes, output| {
            let mut held = Vec::with_capacity(passes * payloads.len());
            for _ in 0..passes {
                held.extend(payloads.iter().map(|payload| decode(payload).expect("the payload decodes")));
            }
            for message in &held {
                output.message(&Ok::<_, E>(message), |message| encode(message));
            }
        });
    }

    /// Serves `parse` (and drop), whose input is text, and `print`, whose input is binary.
    pub fn textual<M, E: Debug, F: Debug>(
        &self,
        decode: impl Fn(&'static [u8]) -> Result<M, E>,
        encode: impl Fn(&M) -> Vec<u8>,
        parse: impl Fn(&'static str) -> Result<M, F>,
        print: impl Fn(&M) -> String,
    ) {
        match self.job() {
            "parse" => self.time(&self.messages(str::from_utf8), |text, output| output.message(&parse(text), &encode)),
            "print" => self.time(&self.messages(decode), |message, output| output.bytes(print(message).as_bytes())),
            _ => self.unknown(),
        }
    }

    /// Serves `read`, which visits by reflection every value that is set, at every depth, and gives their wrapping sum.
    ///
    /// An integer, bool or enum counts as its number, sign-extended; a float as its bits; a string or bytes as its
    /// length; a message as one more than its fields; a list as its elements; a map as its keys and values.
    pub fn reading<M, E: Debug>(&self, decode: impl Fn(&'static [u8]) -> Result<M, E>, sum: impl Fn(&M) -> u64) {
        match self.job() {
            "read" => self.time(&self.messages(decode), |message, output| output.number(sum(message))),
            _ => self.unknown(),
        }
    }
}
