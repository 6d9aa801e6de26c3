//! Business records: 20 pages of shipments, with addresses, lists of items and notes. It is held out of tuning.

use record_attribute::record;

use super::Random;

#[record(Message)]
pub struct Root {
    #[field(1)]
    shipments: Vec<Shipment>,
    #[field(2)]
    next_page: String,
}

#[record(Message)]
pub struct Shipment {
    #[field(1)]
    id: u64,
    #[field(2)]
    to: Address,
    #[field(3)]
    items: Vec<Item>,
    #[field(4)]
    stage: Stage,
    #[field(5)]
    grams: u32,
    #[field(6)]
    note: Option<String>,
    #[field(7)]
    tags: Vec<String>,
    #[field(8)]
    insured: bool,
}

#[record(Message)]
pub struct Address {
    #[field(1)]
    name: String,
    #[field(2)]
    street: String,
    #[field(3)]
    city: String,
    #[field(4)]
    postcode: u32,
}

#[record(Message)]
pub struct Item {
    #[field(1)]
    sku: String,
    #[field(2)]
    count: u32,
    #[field(3, sint)]
    cents: i64,
    #[field(4)]
    discount: f32,
}

#[record(Enumeration)]
#[derive(Clone, Copy, Eq)]
pub enum Stage {
    Ordered = 0,
    Packed = 1,
    Sent = 2,
    Delivered = 3,
}

fn item(random: &mut Random) -> Item {
    Item {
        sku: random.word(8, 10),
        count: 1 + random.below(5),
        cents: random.below(90_000).into(),
        discount: random.pick(&[0.0, 0.0, 0.1, 0.25]),
    }
}

fn shipment(random: &mut Random) -> Shipment {
    Shipment {
        id: random.bits() >> 24,
        to: Address {
            name: random.word(8, 24),
            street: random.word(10, 30),
            city: random.word(4, 14),
            postcode: random.below(100_000),
        },
        items: random.list(1, 6, item),
        stage: random.pick(&[Stage::Ordered, Stage::Packed, Stage::Sent, Stage::Delivered]),
        grams: random.below(30_000),
        note: random.chance(20).then(|| random.word(20, 200)),
        tags: random.list(0, 2, |random| random.word(3, 8)),
        insured: random.chance(30),
    }
}

pub fn messages(random: &mut Random) -> Vec<Root> {
    random.list(20, 20, |random| Root { shipments: random.list(300, 300, shipment), next_page: random.word(24, 24) })
}
