//! Satellite positions: 500 journeys, each a list of small steps with optional readings. It is held out of tuning.

use record_attribute::record;

use super::Random;

#[record(Message)]
pub struct Root {
    #[field(1)]
    tracks: Vec<Track>,
}

#[record(Message)]
pub struct Track {
    #[field(1, fixed)]
    #[bilrost(encoding(fixed))]
    device: u64,
    #[field(2)]
    start: Place,
    #[field(3)]
    steps: Vec<Step>,
}

#[record(Message)]
pub struct Place {
    #[field(1)]
    latitude: f64,
    #[field(2)]
    longitude: f64,
}

#[record(Message)]
pub struct Step {
    #[field(1, sint)]
    north: i32,
    #[field(2, sint)]
    east: i32,
    #[field(3)]
    millis: u32,
    #[field(4)]
    accuracy: f32,
    #[field(5)]
    pulse: Option<u32>,
}

fn track(random: &mut Random) -> Track {
    let has_pulse = random.chance(50);
    let step = |random: &mut Random| Step {
        north: random.around_zero(900),
        east: random.around_zero(900),
        millis: 800 + random.below(400),
        accuracy: 8.0 + random.float(5.0) as f32,
        pulse: has_pulse.then(|| 60 + random.below(120)),
    };
    Track {
        device: random.bits(),
        start: Place { latitude: random.float(80.0), longitude: random.float(180.0) },
        steps: random.list(100, 700, step),
    }
}

pub fn messages(random: &mut Random) -> Vec<Root> {
    vec![Root { tracks: random.list(500, 500, track) }]
}
