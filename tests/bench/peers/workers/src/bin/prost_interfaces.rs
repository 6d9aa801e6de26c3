//! prost's form of each interface that it has, on the types of interfaces.proto.

use std::collections::HashMap;
use std::convert::Infallible;

use bench_harness::{Task, frame};
use prost::Message;
use prost::bytes::{Bytes, BytesMut};

macro_rules! batch {
    ($batch:ident, $record:ident, $bytes:ty, $kind:tt) => {
        #[derive(Message)]
        struct $batch {
            #[prost(uint64, tag = "1")]
            id: u64,
            #[prost(string, tag = "2")]
            source: String,
            #[prost(message, repeated, tag = "3")]
            records: Vec<$record>,
            #[prost(map = "uint64, uint32", tag = "4")]
            by_id: HashMap<u64, u32>,
            #[prost(map = "string, uint32", tag = "5")]
            by_name: HashMap<String, u32>,
        }

        #[derive(Message)]
        struct $record {
            #[prost(uint64, tag = "1")]
            id: u64,
            #[prost(string, tag = "2")]
            name: String,
            #[prost(double, tag = "3")]
            score: f64,
            #[prost(uint32, repeated, tag = "4")]
            counts: Vec<u32>,
            #[prost(bytes = $kind, tag = "5")]
            data: $bytes,
            #[prost(message, optional, tag = "6")]
            origin: Option<Point>,
            #[prost(map = "string, string", tag = "7")]
            labels: HashMap<String, String>,
        }
    };
}

batch!(Batch, Record, Vec<u8>, "vec");
batch!(SharedBatch, SharedRecord, Bytes, "bytes");

#[derive(Message, Clone, Copy)]
struct Point {
    #[prost(sint32, tag = "1")]
    x: i32,
    #[prost(sint32, tag = "2")]
    y: i32,
}

#[derive(Message)]
struct Narrow {
    #[prost(uint64, tag = "1")]
    id: u64,
    #[prost(string, tag = "27")]
    name: String,
}

fn build(model: &Batch) -> Batch {
    let records = model.records.iter().map(|record| Record {
        id: record.id,
        name: record.name.clone(),
        score: record.score,
        counts: record.counts.clone(),
        data: record.data.clone(),
        origin: record.origin,
        labels: record.labels.iter().map(|(key, value)| (key.clone(), value.clone())).collect(),
    });
    Batch { id: model.id, source: model.source.clone(), records: records.collect(), ..Batch::default() }
}

fn main() {
    let task = Task::from_args();
    let batches = || task.messages(Batch::decode);
    let mut buffer = BytesMut::new();
    match task.job() {
        "decode" | "encode" => task.binary(Batch::decode, Batch::encode_to_vec),
        "decode_shared" => {
            let shared = task.messages(|payload| Ok::<_, Infallible>(Bytes::copy_from_slice(payload)));
            task.time(&shared, |bytes, output| {
                output.message(&SharedBatch::decode(bytes.clone()), |m| m.encode_to_vec())
            });
        }
        "merge" => {
            let mut batch = Batch::default();
            task.time(&task.payloads(), |payload, output| {
                batch.clear();
                output.message(&batch.merge(*payload), |()| batch.encode_to_vec());
            });
        }
        "read_delimited" => {
            let frames: Vec<_> = task.payloads().into_iter().map(frame).collect();
            task.time(&frames, |frame, output| {
                output.message(&Batch::decode_length_delimited(&frame[..]), Batch::encode_to_vec);
            });
        }
        "encode_buf" => task.time(&batches(), |batch, output| {
            buffer.clear();
            batch.encode(&mut buffer).expect("the buffer grows");
            output.bytes(&buffer);
        }),
        "write_delimited" => {
            let mut stream = Vec::new();
            task.time(&batches(), |batch, output| {
                stream.clear();
                batch.encode_length_delimited(&mut stream).expect("the buffer grows");
                output.framed(&stream);
            });
        }
        "encoded_len" => task.time(&batches(), |batch, output| output.number(batch.encoded_len() as u64)),
        "build" => task.time(&batches(), |model, output| output.bytes(&build(model).encode_to_vec())),
        "skip" => task.time(&task.payloads(), |payload, output| {
            output.message(&Narrow::decode(*payload), Narrow::encode_to_vec);
        }),
        _ => task.unknown(),
    }
}
