//! The shape of the place: a square floor, with four pillars to hide behind.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

/// From the middle to a wall.
pub const HALF_SIDE: f32 = 13.0;
/// Their middles, on the floor.
pub const PILLARS: [Vec2; 4] = [vec2(-5.0, -5.0), vec2(5.0, -5.0), vec2(-5.0, 5.0), vec2(5.0, 5.0)];
/// From a pillar's middle to its face.
pub const PILLAR_RADIUS: f32 = 0.9;
/// How near a chair comes to a wall or a pillar.
pub const CHAIR_RADIUS: f32 = 0.7;
/// From a chair's castors to its middle.
pub const SEAT: Vec3 = Vec3::new(0.0, 0.9, 0.0);

/// The nearest place where a chair fits.
pub fn keep_clear(position: Vec3) -> Vec3 {
    let reach = Vec2::splat(HALF_SIDE - CHAIR_RADIUS);
    let mut ground = position.xz().clamp(-reach, reach);
    for pillar in PILLARS {
        let gap = PILLAR_RADIUS + CHAIR_RADIUS;
        if ground.distance(pillar) < gap {
            ground = pillar + (ground - pillar).normalize_or(Vec2::X) * gap;
        }
    }
    Vec3::new(ground.x, position.y.max(0.0), ground.y)
}

/// Whether a point is in a wall or a pillar.
pub fn is_solid(point: Vec3) -> bool {
    point.xz().abs().max_element() > HALF_SIDE
        || PILLARS.iter().any(|pillar| pillar.distance(point.xz()) < PILLAR_RADIUS)
}

/// How far a level ray goes before it meets a pillar or a wall.
pub fn range(from: Vec3, direction: Vec3) -> f32 {
    let (start, way) = (from.xz(), direction.xz());
    let walls = ((HALF_SIDE - start * way.signum()) / way.abs()).min_element();
    let pillar = |at: &Vec2| reach_to(from, direction, Vec3::new(at.x, from.y, at.y), PILLAR_RADIUS);
    PILLARS.iter().filter_map(pillar).fold(walls, f32::min)
}

/// How far a ray goes before it meets a ball, if it does.
pub fn reach_to(from: Vec3, direction: Vec3, centre: Vec3, radius: f32) -> Option<f32> {
    let along = (centre - from).dot(direction);
    let within = radius * radius - centre.distance_squared(from + direction * along);
    (along > 0.0 && within > 0.0).then(|| (along - within.sqrt()).max(0.0))
}
