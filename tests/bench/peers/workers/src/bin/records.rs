//! bilrost, postcard and bitcode on the record workloads. Each has a format of its own, so the worker makes the data
//! itself, and checks a result by decoding it and comparing.

use bench_harness::Task;
use bilrost::buf::ReverseBuffer;
use bilrost::bytes::Buf;
use serde::{Serialize, de::DeserializeOwned};

#[macro_use]
#[path = "../../../../records/mod.rs"]
mod records;

/// Serves `encode` and `decode` (and drop).
fn run<M: PartialEq>(task: &Task, models: &[M], encode: impl Fn(&M) -> Vec<u8>, decode: impl Fn(&[u8]) -> M) {
    match task.job() {
        "encode" => task.time(&copies(models, &encode, &decode), |message, output| {
            output.verified(&encode(message), |bytes| decode(bytes) == *message);
        }),
        "decode" => {
            let inputs: Vec<_> = models.iter().map(|model| (encode(model), model)).collect();
            task.time(&inputs, |(bytes, model), output| output.verified(&decode(bytes), |message| message == *model));
        }
        _ => task.unknown(),
    }
}

/// The messages as decoding lays them out in memory, which is how the other contestants have theirs.
fn copies<M>(models: &[M], encode: impl Fn(&M) -> Vec<u8>, decode: impl Fn(&[u8]) -> M) -> Vec<M> {
    models.iter().map(|model| decode(&encode(model))).collect()
}

fn bilrost<M: PartialEq + bilrost::OwnedMessage>(task: &Task, models: &[M]) {
    let decode = |bytes: &[u8]| M::decode(bytes).expect("it decodes");
    let messages = || copies(models, M::encode_to_vec, decode);
    let is_reversed = |buffer: &ReverseBuffer, message: &M| {
        let mut reader = buffer.buf_reader();
        decode(&reader.copy_to_bytes(reader.remaining())) == *message
    };
    let (mut buffer, mut reverse) = (Vec::new(), ReverseBuffer::new());
    match (task.codec(), task.job()) {
        ("bilrost", "append") => task.time(&messages(), |message, output| {
            buffer.clear();
            message.encode(&mut buffer).expect("the buffer grows");
            output.verified(&buffer, |bytes| decode(bytes) == *message);
        }),
        ("bilrost_reverse", "append") => task.time(&messages(), |message, output| {
            reverse.clear();
            message.prepend(&mut reverse);
            output.verified(&reverse, |buffer| is_reversed(buffer, message));
        }),
        ("bilrost_reverse", "encode") => task.time(&messages(), |message, output| {
            output.verified(&message.encode_fast(), |buffer| is_reversed(buffer, message));
        }),
        _ => run(task, models, M::encode_to_vec, decode),
    }
}

fn postcard<M: PartialEq + Serialize + DeserializeOwned>(task: &Task, models: &[M]) {
    let encode = |message: &M| postcard::to_stdvec(message).expect("it encodes");
    let decode = |bytes: &[u8]| postcard::from_bytes::<M>(bytes).expect("it decodes");
    if task.job() != "append" {
        return run(task, models, encode, decode);
    }
    // A slice that is known to be large enough is postcard's fastest output.
    let mut buffer = vec![0; models.iter().map(|model| encode(model).len()).max().unwrap_or(0)];
    task.time(&copies(models, encode, decode), |message, output| {
        let bytes = postcard::to_slice(message, &mut buffer).expect("it fits");
        output.verified(&bytes, |bytes| decode(bytes) == *message);
    });
}

fn bitcode<M: PartialEq + bitcode::Encode + bitcode::DecodeOwned>(task: &Task, models: &[M]) {
    let decode = |bytes: &[u8]| bitcode::decode::<M>(bytes).expect("it decodes");
    let mut buffer = bitcode::Buffer::new();
    match task.job() {
        "append" => task.time(&copies(models, bitcode::encode, decode), |message, output| {
            output.verified(&buffer.encode(message), |bytes| decode(bytes) == *message);
        }),
        "decode" => {
            let inputs: Vec<_> = models.iter().map(|model| (bitcode::encode(model), model)).collect();
            task.time(&inputs, |(bytes, model), output| {
                output.verified(&buffer.decode::<M>(bytes).expect("it decodes"), |message| message == *model);
            });
        }
        _ => run(task, models, bitcode::encode, decode),
    }
}

fn main() {
    let task = Task::from_args();
    for_each_record!(|name, workload| if name == task.workload() {
        let models = workload::messages(&mut records::Random::default());
        match task.codec() {
            "postcard" => postcard(&task, &models),
            "bitcode" => bitcode(&task, &models),
            _ => bilrost(&task, &models),
        }
    });
}
