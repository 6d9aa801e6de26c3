//! Market data: 50 separate messages of about 10 kB, each a run of changes to an order book.

use record_attribute::record;

use super::Random;

#[record(Message)]
pub struct Root {
    #[field(1)]
    venue: String,
    #[field(2)]
    session: u32,
    #[field(3)]
    changes: Vec<Change>,
}

#[record(Message)]
pub struct Change {
    #[field(1)]
    order: u64,
    #[field(2)]
    micros: u64,
    #[field(3)]
    action: Action,
    #[field(4)]
    sells: bool,
    #[field(5)]
    price: f64,
    #[field(6)]
    quantity: u32,
}

#[record(Enumeration)]
#[derive(Clone, Copy, Eq)]
pub enum Action {
    Add = 0,
    Amend = 1,
    Cancel = 2,
    Fill = 3,
}

fn change(random: &mut Random) -> Change {
    Change {
        order: random.bits() >> 26,
        micros: 1_770_000_000_000_000 + (random.bits() >> 30),
        action: random.pick(&[Action::Add, Action::Add, Action::Amend, Action::Cancel, Action::Fill]),
        sells: random.chance(50),
        price: 250.0 + random.float(5.0),
        quantity: 1 + random.below(2000),
    }
}

pub fn messages(random: &mut Random) -> Vec<Root> {
    random.list(50, 50, |random| Root {
        venue: random.word(4, 4),
        session: random.below(400),
        changes: random.list(200, 400, change),
    })
}
