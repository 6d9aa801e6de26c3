//! Logs: 10,000 requests to a web server, each of short strings and numbers.

use record_attribute::record;

use super::Random;

#[record(Message)]
pub struct Root {
    #[field(1)]
    lines: Vec<Line>,
}

#[record(Message)]
pub struct Line {
    #[field(1)]
    peer: Peer,
    #[field(2)]
    user: String,
    #[field(3)]
    time: String,
    #[field(4)]
    method: String,
    #[field(5)]
    path: String,
    #[field(6)]
    status: u32,
    #[field(7)]
    size: u64,
    #[field(8)]
    micros: u32,
}

#[record(Message)]
pub struct Peer {
    #[field(1)]
    a: u32,
    #[field(2)]
    b: u32,
    #[field(3)]
    c: u32,
    #[field(4)]
    d: u32,
}

fn line(random: &mut Random) -> Line {
    let (day, hour, minute) = (1 + random.below(28), random.below(24), random.below(60));
    Line {
        peer: Peer { a: random.below(256), b: random.below(256), c: random.below(256), d: random.below(256) },
        user: if random.chance(40) { "-".into() } else { random.word(3, 9) },
        time: format!("2026-03-{day:02}T{hour:02}:{minute:02}:{:02}Z", random.below(60)),
        method: random.pick(&["GET", "GET", "GET", "POST", "PUT", "DELETE"]).into(),
        path: random.list(1, 4, |random| format!("/{}", random.word(2, 12))).concat(),
        status: random.pick(&[200, 200, 200, 200, 204, 301, 304, 404, 500]),
        size: random.bits() >> (38 + random.below(20)),
        micros: random.below(400_000),
    }
}

pub fn messages(random: &mut Random) -> Vec<Root> {
    vec![Root { lines: random.list(10_000, 10_000, line) }]
}
