//! Market data: 2,000 separate messages of about 100 bytes, each the best prices of one instrument.

use record_attribute::record;

use super::Random;

#[record(Message)]
pub struct Root {
    #[field(1)]
    symbol: String,
    #[field(2)]
    sequence: u64,
    #[field(3, fixed)]
    #[bilrost(encoding(fixed))]
    nanos: u64,
    #[field(4)]
    bids: Vec<Level>,
    #[field(5)]
    asks: Vec<Level>,
    #[field(6)]
    halted: bool,
}

#[record(Message)]
pub struct Level {
    #[field(1, sint)]
    price: i64,
    #[field(2)]
    size: u32,
    #[field(3)]
    orders: u32,
}

fn quote(random: &mut Random) -> Root {
    let middle = i64::from(10_000 + random.below(5_000_000));
    let level = |random: &mut Random| Level {
        price: middle + i64::from(random.around_zero(50)),
        size: 100 * (1 + random.below(300)),
        orders: 1 + random.below(40),
    };
    Root {
        symbol: random.word(2, 5).to_uppercase(),
        sequence: 40_000_000 + u64::from(random.below(1 << 20)),
        nanos: 1_770_000_000_000_000_000 + (random.bits() >> 20),
        bids: random.list(2, 5, level),
        asks: random.list(2, 5, level),
        halted: random.chance(1),
    }
}

pub fn messages(random: &mut Random) -> Vec<Root> {
    random.list(2000, 2000, quote)
}
