//! What tagwire's two reflective workers share: the sum that `Task::reading` defines.
#![cfg(feature = "reflect")]

use std::ops::ControlFlow;

use tagwire::reflect::{Reflect, Value};

/// Visits every value that is set in `message`.
pub fn sum_message(message: &dyn Reflect) -> u64 {
    let mut sum = 1u64;
    let _ = message.visit_fields(&mut |_, value| {
        sum = sum.wrapping_add(sum_value(value));
        ControlFlow::Continue(())
    });
    sum
}

fn sum_value(value: Value<'_>) -> u64 {
    match value {
        Value::Bool(value) => value.into(),
        Value::I32(value) | Value::Enum(value) => value as u64,
        Value::I64(value) => value as u64,
        Value::U32(value) => value.into(),
        Value::U64(value) => value,
        Value::F32(value) => value.to_bits().into(),
        Value::F64(value) => value.to_bits(),
        Value::String(value) => value.len() as u64,
        Value::Bytes(value) => value.len() as u64,
        Value::Message(message) => sum_message(&*message),
        Value::List(list) => list.iter().map(sum_value).fold(0, u64::wrapping_add),
        Value::Map(map) => {
            let mut sum = 0u64;
            let _ = map.visit_entries(&mut |key, value| {
                sum = sum.wrapping_add(sum_value(key)).wrapping_add(sum_value(value));
                ControlFlow::Continue(())
            });
            sum
        }
    }
}
