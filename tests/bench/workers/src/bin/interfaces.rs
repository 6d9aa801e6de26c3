//! Each interface that users call, on the types of interfaces.proto.

use std::collections::HashMap;
use std::convert::Infallible;

use bench_harness::{Task, frame};
use bytes::{Bytes, BytesMut};
use tagwire::wire::CodedReader;
use tagwire::{Arena, DecodeError, EncodeOptions, MapRef, Message, UnknownFields, UnknownFieldsRef};

/// Declares `Batch` and `Record` in a module, with these types for their fields.
macro_rules! schema {
    ($module:ident $(<$a:lifetime>)?: $string:ty, $bytes:ty, $counts:ty, $records:ty, $map:ident, $unknown:ty) => {
        mod $module {
            use super::*;

            #[derive(Message, Clone)]
            pub struct Batch$(<$a>)? {
                #[field(1)]
                pub id: u64,
                #[field(2)]
                pub source: $string,
                #[field(3)]
                pub records: $records,
                #[field(4)]
                pub by_id: $map<$($a,)? u64, u32>,
                #[field(5)]
                pub by_name: $map<$($a,)? $string, u32>,
                #[field(unknown)]
                pub unknown: $unknown,
            }

            #[derive(Message, Clone)]
            pub struct Record$(<$a>)? {
                #[field(1)]
                pub id: u64,
                #[field(2)]
                pub name: $string,
                #[field(3)]
                pub score: f64,
                #[field(4)]
                pub counts: $counts,
                #[field(5)]
                pub data: $bytes,
                #[field(6)]
                pub origin: Option<Point>,
                #[field(7)]
                pub labels: $map<$($a,)? $string, $string>,
                #[field(unknown)]
                pub unknown: $unknown,
            }
        }
    };
}

schema!(owned: String, Vec<u8>, Vec<u32>, Vec<Record>, HashMap, UnknownFields);
schema!(shared: String, Bytes, Vec<u32>, Vec<Record>, HashMap, UnknownFields);
schema!(borrowed<'a>: &'a str, &'a [u8], &'a [u32], &'a [Record<'a>], MapRef, UnknownFieldsRef<'a>);

impl Copy for borrowed::Record<'_> {}

use owned::{Batch, Record};

#[derive(Message, Clone, Copy)]
struct Point {
    #[field(1, sint)]
    x: i32,
    #[field(2, sint)]
    y: i32,
}

#[derive(Message)]
struct Narrow {
    #[field(1)]
    id: u64,
    #[field(27)]
    name: String,
}

/// A `Batch` as a proxy sees it.
#[derive(Message)]
struct Opaque {
    #[field(1)]
    id: u64,
    #[field(unknown)]
    unknown: UnknownFields,
}

fn build(model: &Batch) -> Batch {
    let records = model.records.iter().map(|record| {
        let builder = Record::builder()
            .set_id(record.id)
            .set_name(&record.name)
            .set_score(record.score)
            .add_all_counts(record.counts.iter().copied())
            .set_data(&record.data[..])
            .put_all_labels(&record.labels);
        match record.origin {
            Some(origin) => builder.set_origin(origin).build(),
            None => builder.build(),
        }
    });
    Batch::builder().set_id(model.id).set_source(&model.source).add_all_records(records).build()
}

fn count_tags(payload: &[u8]) -> Result<u64, DecodeError> {
    let mut reader = CodedReader::new(payload);
    let mut count = 0;
    while let Some((number, wire_type)) = reader.read_tag()? {
        reader.skip(number, wire_type)?;
        count += 1;
    }
    Ok(count)
}

fn main() {
    let task = Task::from_args();
    let batches = || task.messages(Batch::decode);
    let (mut arena, mut buffer, mut stream) = (Arena::new(), BytesMut::new(), Vec::new());
    match task.job() {
        "decode" | "encode" | "hold" => task.binary(Batch::decode, Batch::encode_to_vec),
        "hold_in" => task.hold(|payload| borrowed::Batch::decode_in(payload, &arena), |batch| batch.encode_to_vec()),
        job @ ("hold_encoded" | "hold_deterministic") => {
            let options = EncodeOptions::new().deterministic(job == "hold_deterministic");
            let (payloads, batches) = (task.payloads(), batches());
            let batch_of = |payload| &batches[payloads.iter().position(|&own| own == payload).expect("a payload")];
            task.hold(|payload| Ok::<_, Infallible>(options.encode_to_vec(batch_of(payload))), Vec::clone);
        }
        "decode_in" => task.time(&task.payloads(), |payload, output| {
            arena.reset();
            output.message(&borrowed::Batch::decode_in(payload, &arena), |batch| batch.encode_to_vec());
        }),
        "decode_shared" => {
            let inputs = task.messages(|payload| Ok::<_, Infallible>(Bytes::copy_from_slice(payload)));
            task.time(&inputs, |bytes, output| {
                output.message(&shared::Batch::decode_shared(bytes.clone()), shared::Batch::encode_to_vec);
            });
        }
        "merge" => {
            let mut batch = Batch::empty();
            task.time(&task.payloads(), |payload, output| {
                batch.clear();
                output.message(&batch.merge(payload), |()| batch.encode_to_vec());
            });
        }
        "in_place" => {
            let mut batch = Batch::empty();
            task.time(&task.payloads(), |payload, output| {
                output.message(&batch.decode_in_place(payload), |()| batch.encode_to_vec());
            });
        }
        "merge_from" => task.time(&batches(), |other, output| {
            let mut batch = Batch::empty();
            batch.merge_from(other);
            output.message(&Ok::<_, Infallible>(batch), Batch::encode_to_vec);
        }),
        "read_delimited" => {
            let frames: Vec<_> = task.payloads().into_iter().map(frame).collect();
            task.time(&frames, |frame, output| {
                let result = Batch::read_delimited_from(&mut &frame[..]);
                output.message(&result, |batch| batch.as_ref().expect("a record").encode_to_vec());
            });
        }
        "encode_buf" => task.time(&batches(), |batch, output| {
            buffer.clear();
            batch.encode(&mut buffer).expect("the buffer grows");
            output.bytes(&buffer);
        }),
        "write_delimited" => task.time(&batches(), |batch, output| {
            stream.clear();
            batch.write_delimited_to(&mut stream).expect("the buffer grows");
            output.framed(&stream);
        }),
        "encoded_len" => task.time(&batches(), |batch, output| output.number(batch.encoded_len() as u64)),
        "deterministic" => {
            let options = EncodeOptions::new().deterministic(true);
            task.time(&batches(), |batch, output| output.bytes(&options.encode_to_vec(batch)));
        }
        "build" => task.time(&batches(), |model, output| output.bytes(&build(model).encode_to_vec())),
        "unknown" => task.time(&task.payloads(), |payload, output| {
            output.bytes(&Opaque::decode(payload).expect("the payload decodes").encode_to_vec());
        }),
        "skip" => task.time(&task.payloads(), |payload, output| {
            output.message(&Narrow::decode(payload), Narrow::encode_to_vec);
        }),
        "tags" => task.time(&task.payloads(), |payload, output| output.number(count_tags(payload).expect("tags"))),
        _ => task.unknown(),
    }
}
