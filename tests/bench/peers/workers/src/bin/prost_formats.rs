//! What prost leaves to other crates: JSON by pbjson; text format, reflection and dynamic messages by prost-reflect.

use bench_harness::Task;
use prost::Message;
use prost_reflect::text_format::FormatOptions;
use prost_reflect::{DescriptorPool, DynamicMessage, MapKey, MessageDescriptor, Value};

include!(env!("BENCH_TYPES"));

fn sum_message(message: &DynamicMessage) -> u64 {
    message.fields().map(|(_, value)| sum_value(value)).fold(1, u64::wrapping_add)
}

fn sum_value(value: &Value) -> u64 {
    match value {
        Value::Bool(value) => (*value).into(),
        Value::I32(value) | Value::EnumNumber(value) => *value as u64,
        Value::I64(value) => *value as u64,
        Value::U32(value) => (*value).into(),
        Value::U64(value) => *value,
        Value::F32(value) => value.to_bits().into(),
        Value::F64(value) => value.to_bits(),
        Value::String(value) => value.len() as u64,
        Value::Bytes(value) => value.len() as u64,
        Value::Message(message) => sum_message(message),
        Value::List(list) => list.iter().map(sum_value).fold(0, u64::wrapping_add),
        Value::Map(map) => {
            map.iter().map(|(key, value)| sum_key(key).wrapping_add(sum_value(value))).fold(0, u64::wrapping_add)
        }
    }
}

fn sum_key(key: &MapKey) -> u64 {
    match key {
        MapKey::Bool(key) => (*key).into(),
        MapKey::I32(key) => *key as u64,
        MapKey::I64(key) => *key as u64,
        MapKey::U32(key) => (*key).into(),
        MapKey::U64(key) => *key,
        MapKey::String(key) => key.len() as u64,
    }
}

/// prost-reflect reads a generated type only by copying it into a dynamic message.
fn sum_generated(message: &impl Message, root: &MessageDescriptor) -> u64 {
    let mut copy = DynamicMessage::new(root.clone());
    copy.transcode_from(message).expect("the types agree");
    sum_message(&copy)
}

fn main() {
    let task = Task::from_args();
    let pool = DescriptorPool::decode(&*task.schema()).expect("the schema loads");
    let root = pool.get_message_by_name(&task.root()).expect("the schema has the root");
    let decode = |payload: &[u8]| DynamicMessage::decode(root.clone(), payload);
    match (task.codec(), task.job()) {
        ("dynamic", "read") => task.reading(decode, sum_message),
        ("dynamic", _) => task.binary(decode, DynamicMessage::encode_to_vec),
        ("text", _) => {
            let options = FormatOptions::new().pretty(true);
            let parse = |text| DynamicMessage::parse_text_format(root.clone(), text);
            task.textual(decode, DynamicMessage::encode_to_vec, parse, |m| m.to_text_format_with_options(&options));
        }
        ("owned", _) => with_root!(task.workload(), task.reading(Root::decode, |m| sum_generated(m, &root))),
        ("json", _) => with_root!(task.workload(), {
            let print = |message: &Root| serde_json::to_string(message).expect("prints");
            task.textual(Root::decode, Root::encode_to_vec, serde_json::from_str, print);
        }),
        ("sonic", _) => with_root!(task.workload(), {
            let print = |message: &Root| sonic_rs::to_string(message).expect("prints");
            task.textual(Root::decode, Root::encode_to_vec, sonic_rs::from_str, print);
        }),
        _ => task.unknown(),
    }
}
