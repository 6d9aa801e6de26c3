//! Game state: 1,000 snapshots of nested units, with random small integers, optional parts and short packed lists.

use record_attribute::record;

use super::Random;

#[record(Message)]
pub struct Root {
    #[field(1)]
    snapshots: Vec<Snapshot>,
}

#[record(Message)]
pub struct Snapshot {
    #[field(1)]
    tick: u32,
    #[field(2)]
    score: u32,
    #[field(3)]
    radius: f32,
    #[field(4)]
    units: Vec<Unit>,
    #[field(5)]
    terrain: Vec<Patch>,
}

#[record(Message)]
pub struct Unit {
    #[field(1)]
    id: u32,
    #[field(2)]
    class: Class,
    #[field(3)]
    health: u32,
    #[field(4)]
    owner: Option<u32>,
    #[field(5)]
    place: Place,
    #[field(6)]
    order: Option<Order>,
    #[field(7)]
    visible: bool,
    #[field(8)]
    #[bilrost(encoding(packed))]
    cooldowns: Vec<u32>,
    #[field(9)]
    #[bilrost(encoding(packed))]
    loaded: Vec<bool>,
}

#[record(Message)]
pub struct Place {
    #[field(1)]
    x: f32,
    #[field(2)]
    y: f32,
    #[field(3)]
    heading: u32,
    #[field(4, sint)]
    speed: i32,
}

#[record(Message)]
pub struct Order {
    #[field(1)]
    target: u32,
    #[field(2, sint)]
    turn: i32,
    #[field(3)]
    urgent: bool,
}

#[record(Message)]
pub struct Patch {
    #[field(1, sint)]
    column: i32,
    #[field(2, sint)]
    row: i32,
    #[field(3)]
    #[bilrost(encoding(plainbytes))]
    heights: Vec<u8>,
}

#[record(Enumeration)]
#[derive(Clone, Copy, Eq)]
pub enum Class {
    Scout = 0,
    Tank = 1,
    Boat = 2,
    Plane = 3,
    Tower = 4,
    Worker = 5,
}

fn unit(random: &mut Random) -> Unit {
    Unit {
        id: random.bits() as u32,
        class: random.pick(&[Class::Scout, Class::Tank, Class::Boat, Class::Plane, Class::Tower, Class::Worker]),
        health: random.below(256),
        owner: random.chance(70).then(|| random.below(1000)),
        place: Place {
            x: random.float(4000.0) as f32,
            y: random.float(4000.0) as f32,
            heading: random.below(1 << 16),
            speed: random.around_zero(300),
        },
        order: random.chance(60).then(|| Order {
            target: random.below(50_000),
            turn: random.around_zero(180),
            urgent: random.chance(50),
        }),
        visible: random.chance(50),
        cooldowns: random.list(0, 4, |random| random.below(600)),
        loaded: random.list(0, 6, |random| random.chance(50)),
    }
}

fn patch(random: &mut Random) -> Patch {
    let heights = random.list(8, 200, |random| random.bits() as u8);
    Patch { column: random.around_zero(100), row: random.around_zero(100), heights }
}

fn snapshot(random: &mut Random) -> Snapshot {
    Snapshot {
        tick: random.below(1 << 24),
        score: random.below(5000),
        radius: random.float(900.0) as f32,
        units: random.list(10, 50, unit),
        terrain: random.list(0, 4, patch),
    }
}

pub fn messages(random: &mut Random) -> Vec<Root> {
    vec![Root { snapshots: random.list(1000, 1000, snapshot) }]
}
