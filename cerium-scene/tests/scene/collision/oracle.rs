//! Slow and plain geometry, by other methods than Cerium's.

use fastrand::Rng;

use super::*;

/// A box with a skin, as it stands in the world, or else a triangle.
#[derive(Clone, Copy, Debug)]
pub enum Thing {
    Solid { place: Transform, half: Vec3, radius: f32 },
    Triangle([Vec3; 3]),
}

pub fn vector(random: &mut Rng) -> Vec3 {
    vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0
}

/// A sphere, a capsule or a box within `room` of the origin. Some are upright and on a grid, as in a real level.
pub fn solid(random: &mut Rng, room: f32, size: f32) -> (Thing, Collider, Transform) {
    let (sides, radius) = ((vector(random).abs() + 0.1) * size, (0.1 + 0.5 * random.f32()) * size);
    let place = match random.u8(..4) {
        0 => Transform::at((vector(random) * room * 2.0).round() / 2.0),
        _ => Transform::at(vector(random) * room).rotated(Quat::from_scaled_axis(vector(random) * 3.0)),
    };
    let (collider, half, radius) = match random.u8(..3) {
        0 => (Collider::sphere(radius), Vec3::ZERO, radius),
        1 => (Collider::capsule(radius, 2.0 * (sides.y + radius)), sides * Vec3::Y, radius),
        _ => (Collider::cuboid(2.0 * sides), sides, 0.0),
    };
    (Thing::Solid { place, half, radius }, collider, place)
}

impl Thing {
    pub fn moved(self, by: Vec3) -> Self {
        match self {
            Self::Solid { place, half, radius } => {
                Self::Solid { place: Transform { position: place.position + by, ..place }, half, radius }
            }
            Self::Triangle(corners) => Self::Triangle(corners.map(|corner| corner + by)),
        }
    }

    /// How far it goes in a direction.
    pub fn furthest(&self, direction: Vec3) -> f32 {
        match *self {
            Self::Solid { place, half, radius } => {
                place.position.dot(direction)
                    + (place.rotation.inverse() * direction).abs().dot(half)
                    + radius
            }
            Self::Triangle(corners) => Vec3::from(corners.map(|corner| corner.dot(direction))).max_element(),
        }
    }

    /// How far it must move along a direction to be past `other`.
    pub fn overlap(&self, other: &Self, direction: Vec3) -> f32 {
        self.furthest(-direction) + other.furthest(direction)
    }

    pub fn nearest(&self, to: Vec3) -> Vec3 {
        match *self {
            Self::Solid { place, half, radius } => {
                let own = (place.rotation.inverse() * (to - place.position)).clamp(-half, half);
                (place.position + place.rotation * own).move_towards(to, radius)
            }
            Self::Triangle([a, b, c]) => {
                let shares = Mat3::from_cols(b - a, c - a, (b - a).cross(c - a)).inverse() * (to - a);
                if shares.x >= 0.0 && shares.y >= 0.0 && shares.x + shares.y <= 1.0 {
                    return a + (b - a) * shares.x + (c - a) * shares.y;
                }
                let on = |(from, end): (Vec3, Vec3)| {
                    from.lerp(end, ((to - from).dot(end - from) / from.distance_squared(end)).clamp(0.0, 1.0))
                };
                let edges = [(a, b), (b, c), (c, a)].map(on).into_iter();
                edges.min_by(|one, other| one.distance(to).total_cmp(&other.distance(to))).unwrap()
            }
        }
    }

    /// `None` where hopping between the two finds neither a point of both nor a plane between them.
    pub fn touches(&self, other: &Self) -> Option<bool> {
        let mut own = self.nearest(Vec3::ZERO);
        for _ in 0..30 {
            let theirs = other.nearest(own);
            if theirs.distance(own) < 1e-5 {
                // They may only graze, unless they still meet when nudged any way.
                let nudges =
                    Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|way| self.moved(way * 2e-3));
                let hop = |thing: Self| (0..8).fold(own, |at, _| thing.nearest(other.nearest(at)));
                return nudges.map(hop).all(|at| other.nearest(at).distance(at) < 1e-5).then_some(true);
            } else if self.overlap(other, (own - theirs).normalize()) < -1e-3 {
                return Some(false);
            }
            own = self.nearest(theirs);
        }
        None
    }
}
