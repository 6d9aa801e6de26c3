//! buffa's JSON, text format, reflection and dynamic messages.

use std::sync::Arc;

use bench_harness::Task;
use buffa::{Message, text};
use buffa_descriptor::DescriptorPool;
use buffa_descriptor::reflect::{DynamicMessage, MapKeyRef, ReflectMessage, ValueRef};

include!(env!("BENCH_TYPES"));

fn sum_message(message: &dyn ReflectMessage) -> u64 {
    let mut sum = 1u64;
    message.for_each_set(&mut |_, value| sum = sum.wrapping_add(sum_value(value)));
    sum
}

fn sum_value(value: ValueRef<'_>) -> u64 {
    let mut sum = 0u64;
    match value {
        ValueRef::Bool(value) => return value.into(),
        ValueRef::I32(value) | ValueRef::EnumNumber(value) => return value as u64,
        ValueRef::I64(value) => return value as u64,
        ValueRef::U32(value) => return value.into(),
        ValueRef::U64(value) => return value,
        ValueRef::F32(value) => return value.to_bits().into(),
        ValueRef::F64(value) => return value.to_bits(),
        ValueRef::String(value) => return value.len() as u64,
        ValueRef::Bytes(value) => return value.len() as u64,
        ValueRef::Message(message) => return sum_message(&*message),
        ValueRef::List(list) => list.for_each(&mut |value| sum = sum.wrapping_add(sum_value(value))),
        ValueRef::Map(map) => {
            map.for_each(&mut |key, value| sum = sum.wrapping_add(sum_key(key)).wrapping_add(sum_value(value)));
        }
    }
    sum
}

fn sum_key(key: MapKeyRef<'_>) -> u64 {
    match key {
        MapKeyRef::Bool(key) => key.into(),
        MapKeyRef::I32(key) => key as u64,
        MapKeyRef::I64(key) => key as u64,
        MapKeyRef::U32(key) => key.into(),
        MapKeyRef::U64(key) => key,
        MapKeyRef::String(key) => key.len() as u64,
    }
}

fn dynamic(task: &Task) {
    let pool = Arc::new(DescriptorPool::decode(&task.schema()).expect("the schema loads"));
    let root = pool.message_index(&task.root()).expect("the schema has the root");
    let decode = |payload| DynamicMessage::decode(pool.clone(), root, payload);
    match task.job() {
        "read" => task.reading(decode, |message| sum_message(message)),
        _ => task.binary(decode, DynamicMessage::encode_to_vec),
    }
}

fn main() {
    let task = Task::from_args();
    with_root!(task.workload(), {
        let (decode, encode) = (Root::decode_from_slice, Root::encode_to_vec);
        match task.codec() {
            "dynamic" => dynamic(&task),
            "owned" => task.reading(decode, |message| sum_message(message)),
            "json" => task.textual(decode, encode, serde_json::from_str, |m| serde_json::to_string(m).expect("prints")),
            "sonic" => task.textual(decode, encode, sonic_rs::from_str, |m| sonic_rs::to_string(m).expect("prints")),
            "text" => task.textual(decode, encode, text::decode_from_str, text::encode_to_string_pretty),
            _ => task.unknown(),
        }
    });
}
