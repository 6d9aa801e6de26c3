//! Telemetry: one message of 50 MB, a robot's recorded poses, which lie two levels down.

use record_attribute::record;

use super::Random;

#[record(Message)]
pub struct Root {
    #[field(1)]
    robot: String,
    #[field(2)]
    recording: Recording,
}

#[record(Message)]
pub struct Recording {
    #[field(1)]
    frame: String,
    #[field(2)]
    samples: Vec<Sample>,
}

#[record(Message)]
pub struct Sample {
    #[field(1)]
    micros: u64,
    #[field(2)]
    position: Position,
    #[field(3)]
    rotation: Rotation,
    #[field(4)]
    millivolts: u32,
    #[field(5, sint)]
    celsius: i32,
    #[field(6)]
    moving: bool,
}

#[record(Message)]
pub struct Position {
    #[field(1)]
    x: f64,
    #[field(2)]
    y: f64,
    #[field(3)]
    z: f64,
}

#[record(Message)]
pub struct Rotation {
    #[field(1)]
    w: f32,
    #[field(2)]
    x: f32,
    #[field(3)]
    y: f32,
    #[field(4)]
    z: f32,
}

pub fn messages(random: &mut Random) -> Vec<Root> {
    let mut micros = 1_770_000_000_000_000;
    let samples = random.list(720_000, 720_000, |random| {
        micros += u64::from(900 + random.below(200));
        let [w, x, y, z] = [(); 4].map(|()| random.float(1.0) as f32);
        Sample {
            micros,
            position: Position { x: random.float(300.0), y: random.float(300.0), z: random.float(3.0) },
            rotation: Rotation { w, x, y, z },
            millivolts: 11_000 + random.below(1600),
            celsius: 20 + random.around_zero(60),
            moving: random.chance(80),
        }
    });
    vec![Root { robot: "forklift-7".into(), recording: Recording { frame: "warehouse".into(), samples } }]
}
