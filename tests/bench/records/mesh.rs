//! Geometry: a mesh of 100,000 facets, all of floats. One facet in ten faces along an axis, so its normal has zeros.

use record_attribute::record;

use super::Random;

#[record(Message)]
pub struct Root {
    #[field(1)]
    facets: Vec<Facet>,
}

#[record(Message)]
pub struct Facet {
    #[field(1)]
    normal: Vector,
    #[field(2)]
    a: Vector,
    #[field(3)]
    b: Vector,
    #[field(4)]
    c: Vector,
}

#[record(Message)]
pub struct Vector {
    #[field(1)]
    x: f32,
    #[field(2)]
    y: f32,
    #[field(3)]
    z: f32,
}

fn vector(random: &mut Random, most: f64) -> Vector {
    Vector { x: random.float(most) as f32, y: random.float(most) as f32, z: random.float(most) as f32 }
}

fn facet(random: &mut Random) -> Facet {
    let normal = if random.chance(10) { Vector { x: 0.0, y: 0.0, z: 1.0 } } else { vector(random, 1.0) };
    Facet { normal, a: vector(random, 50.0), b: vector(random, 50.0), c: vector(random, 50.0) }
}

pub fn messages(random: &mut Random) -> Vec<Root> {
    vec![Root { facets: random.list(100_000, 100_000, facet) }]
}
