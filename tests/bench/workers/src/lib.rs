//! What tagwire's two reflective workers share: the sum that `Task::reading` defines.
#![cfg(feature = "reflect")]

use std::ops::ControlFlow;

use tagwire::reflect::{ListAccess, MapAccess, Reflect, Scalars, Value, Visitor};

/// Visits every value that is set in `message`.
pub fn sum_message(message: &dyn Reflect) -> u64 {
    let mut sum = Sum(0);
    let _ = sum.message(0, message);
    sum.0
}

struct Sum(u64);

impl Sum {
    fn add(&mut self, number: u64) -> ControlFlow<()> {
        self.0 = self.0.wrapping_add(number);
        ControlFlow::Continue(())
    }

    fn add_all<T: Copy>(
        &mut self,
        values: &[T],
        add: impl Fn(&mut Self, usize, T) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        values.iter().enumerate().try_for_each(|(index, &value)| add(self, index, value))
    }
}

impl Visitor for Sum {
    fn value(&mut self, index: usize, value: Value<'_>) -> ControlFlow<()> {
        value.visit(index, self)
    }

    fn bool(&mut self, _: usize, value: bool) -> ControlFlow<()> {
        self.add(value.into())
    }

    fn i32(&mut self, _: usize, value: i32) -> ControlFlow<()> {
        self.add(value as u64)
    }

    fn i64(&mut self, _: usize, value: i64) -> ControlFlow<()> {
        self.add(value as u64)
    }

    fn u32(&mut self, _: usize, value: u32) -> ControlFlow<()> {
        self.add(value.into())
    }

    fn u64(&mut self, _: usize, value: u64) -> ControlFlow<()> {
        self.add(value)
    }

    fn f32(&mut self, _: usize, value: f32) -> ControlFlow<()> {
        self.add(value.to_bits().into())
    }

    fn f64(&mut self, _: usize, value: f64) -> ControlFlow<()> {
        self.add(value.to_bits())
    }

    fn enum_number(&mut self, _: usize, number: i32) -> ControlFlow<()> {
        self.add(number as u64)
    }

    fn string(&mut self, _: usize, text: &str) -> ControlFlow<()> {
        self.add(text.len() as u64)
    }

    fn bytes(&mut self, _: usize, bytes: &[u8]) -> ControlFlow<()> {
        self.add(bytes.len() as u64)
    }

    fn message(&mut self, _: usize, message: &dyn Reflect) -> ControlFlow<()> {
        self.add(1)?;
        message.visit_fields(self)
    }

    fn list(&mut self, _: usize, list: &dyn ListAccess) -> ControlFlow<()> {
        match list.as_scalars() {
            None => list.visit_elements(self),
            Some(Scalars::Bool(values)) => self.add_all(values, Self::bool),
            Some(Scalars::I32(values)) => self.add_all(values, Self::i32),
            Some(Scalars::I64(values)) => self.add_all(values, Self::i64),
            Some(Scalars::U32(values)) => self.add_all(values, Self::u32),
            Some(Scalars::U64(values)) => self.add_all(values, Self::u64),
            Some(Scalars::F32(values)) => self.add_all(values, Self::f32),
            Some(Scalars::F64(values)) => self.add_all(values, Self::f64),
        }
    }

    fn map(&mut self, _: usize, map: &dyn MapAccess) -> ControlFlow<()> {
        map.visit_entries(&mut |key, value| {
            key.visit(0, self)?;
            value.visit(0, self)
        })
    }
}
