//! The record workloads: data on structs that are declared code-first, with no unknown fields.
//!
//! To add one, write a module with a message `Root` and a function `messages`, and name it in both lists below.
//! bilrost numbers fields from 1 in their order, and takes its own options as `#[bilrost(..)]`.

pub mod depth;
pub mod game;
pub mod logs;
pub mod mesh;
pub mod quotes;
pub mod shipments;
pub mod telemetry;
pub mod tracks;

/// Runs `$body` for each workload, with `$name` as its name and `$module` as its module.
macro_rules! for_each_record {
    (|$name:ident, $module:ident| $body:expr) => {
        for_each_record!($name, $module, $body; quotes depth logs game mesh telemetry shipments tracks)
    };
    ($name:ident, $module:ident, $body:expr; $($each:ident)*) => {{$({
        use records::$each as $module;
        let $name = stringify!($each);
        $body;
    })*}};
}

/// A seeded source of values, so that every contestant makes the same data.
#[derive(Default)]
pub struct Random(u64);

impl Random {
    /// 64 random bits.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = u128::from(self.0) * u128::from(self.0 ^ 0xd1b5_4a32_d192_ed03);
        (mixed >> 64) as u64 ^ mixed as u64
    }

    /// A number from 0 to `end - 1`.
    pub fn below(&mut self, end: u32) -> u32 {
        (self.bits() % u64::from(end)) as u32
    }

    /// A number from `-most` to `most`.
    pub fn around_zero(&mut self, most: u32) -> i32 {
        self.below(2 * most + 1) as i32 - most as i32
    }

    /// True `percent` times in a hundred.
    pub fn chance(&mut self, percent: u32) -> bool {
        self.below(100) < percent
    }

    /// A number from `-most` to `most`.
    pub fn float(&mut self, most: f64) -> f64 {
        (self.bits() as i64 as f64) / i64::MAX as f64 * most
    }

    /// One of `choices`.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    /// From `least` to `most` lower-case letters.
    pub fn word(&mut self, least: u32, most: u32) -> String {
        self.list(least, most, |random| char::from(b'a' + random.below(26) as u8)).into_iter().collect()
    }

    /// From `least` to `most` values.
    pub fn list<T>(&mut self, least: u32, most: u32, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..least + self.below(most - least + 1)).map(|_| make(self)).collect()
    }
}
