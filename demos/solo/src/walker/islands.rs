//! The land: a grassy top and a rocky root for each island.

use cerium::glam::{Vec2Swizzles, Vec3Swizzles};
use cerium::prelude::*;

use super::route::RUIN;

/// Whatever falls below this is lost.
pub const ABYSS: f32 = -14.0;

/// The two small islands that lead up to the ferry.
pub const LEDGES: [Vec3; 2] = [vec3(9.9, 2.1, -30.4), vec3(5.3, 2.9, -31.8)];

pub const POND: Vec3 = vec3(6.6, -0.3, 3.2);
pub const POND_RADIUS: f32 = 4.0;

/// Those that the fox can reach.
pub const ISLANDS: [Island; 5] = [
    Island::new(Vec3::ZERO, 15.0),
    Island::new(vec3(21.0, 1.5, -24.0), 10.0),
    Island::new(LEDGES[0], 1.9),
    Island::new(LEDGES[1], 1.9),
    Island::new(vec3(-6.0, 7.0, -46.0), 9.0),
];

/// Those that are only scenery.
pub const FAR_ISLANDS: [Island; 8] = [
    Island::new(vec3(-38.0, 4.0, -30.0), 7.0),
    Island::new(vec3(-30.0, 14.0, -78.0), 8.0),
    Island::new(vec3(30.0, 12.0, -70.0), 7.0),
    Island::new(vec3(58.0, 2.0, -34.0), 9.0),
    Island::new(vec3(44.0, 6.0, 14.0), 6.0),
    Island::new(vec3(-46.0, -2.0, 16.0), 8.0),
    Island::new(vec3(6.0, 5.0, 52.0), 8.0),
    Island::new(vec3(-21.0, 6.0, -17.0), 2.2),
];

#[derive(Clone, Copy)]
pub struct Island {
    pub centre: Vec3,
    pub radius: f32,
}

/// The point of the nearest island's top that lies at this X and Z.
pub fn ground(at: Vec2) -> Vec3 {
    let nearest =
        ISLANDS.iter().chain(&FAR_ISLANDS).min_by(|one, other| one.share(at).total_cmp(&other.share(at)));
    nearest.map_or(Vec3::ZERO, |island| island.top(at))
}

/// The facets of a mesh, each a little lighter or darker, as if cut by hand.
pub fn chiselled(mesh: Mesh, amount: f32, random: &mut Random) -> Mesh {
    let mut mesh = mesh.flat();
    for corners in mesh.colours.chunks_mut(3) {
        let shade = Vec3::splat(1.0 + random.range(-amount..amount)).extend(1.0);
        corners.iter_mut().for_each(|colour| *colour *= shade);
    }
    mesh
}

impl Island {
    const fn new(centre: Vec3, radius: f32) -> Self {
        Self { centre, radius }
    }

    /// 0 at its middle, and 1 at its rim.
    pub fn share(&self, at: Vec2) -> f32 {
        let out = at - self.centre.xz();
        out.length() / self.rim(out.normalize_or_zero())
    }

    fn rim(&self, direction: Vec2) -> f32 {
        let Vec2 { x, y } = direction.rotate(Vec2::from_angle(self.centre.x));
        self.radius * (1.0 + 0.05 * x * (4.0 * x * x - 3.0) + 0.14 * x * y * (x * x - y * y))
    }

    fn top(&self, at: Vec2) -> Vec3 {
        let share = self.share(at);
        let free = [(POND.xz(), POND_RADIUS), (RUIN, 4.0)]
            .map(|(flat, size)| ramp(size, size + 2.5, at.distance(flat)));
        let hills =
            1.3 * Noise(5).at(at.extend(0.5) / 6.5) * ramp(1.0, 0.6, share) * ramp(2.0, 9.0, self.radius);
        let hollow = 0.8 * ramp(POND_RADIUS, 1.5, at.distance(POND.xz()));
        vec3(at.x, self.centre.y + hills * free[0] * free[1] - hollow - 0.25 * ramp(0.86, 1.05, share), at.y)
    }

    /// `square` is the size of a facet.
    pub fn mesh(&self, square: f32, random: &mut Random) -> Mesh {
        let squares = (2.0 * self.radius / square).max(6.0) as u32;
        let disc = |uv: Vec2| {
            let square = 2.0 * uv - 1.0;
            let round = square * (1.0 - 0.5 * square.yx() * square.yx()).map(f32::sqrt);
            self.centre.xz() + round * self.rim(round.normalize_or_zero())
        };
        let top = Mesh::sheet([squares; 2], |uv| {
            let is_inside = uv.min_element() > 0.0 && uv.max_element() < 1.0;
            let jitter = if is_inside { random.direction().xz() * 0.35 / squares as f32 } else { Vec2::ZERO };
            self.top(disc(uv + jitter))
        });
        let top = top.painted(|at, _| {
            let grass = hex(0x5fb646).lerp(hex(0xa6d84e), ramp(-0.35, 0.45, Noise(2).at(at / 4.0 + 0.5)));
            grass.lerp(hex(0xe9d29a), ramp(POND_RADIUS, POND_RADIUS - 0.8, at.distance(POND)))
        });
        chiselled(top, 0.05, random).joined(chiselled(self.root(4 * squares, random), 0.12, random))
    }

    /// Turf hangs over the rim, and under it the rock narrows to a point.
    fn root(&self, spokes: u32, random: &mut Random) -> Mesh {
        const OUTLINE: [(f32, f32); 9] = [
            (0.99, 0.0),
            (1.02, 0.02),
            (0.97, 0.05),
            (0.95, 0.17),
            (0.8, 0.33),
            (0.66, 0.52),
            (0.42, 0.72),
            (0.22, 0.95),
            (0.0, 1.25),
        ];
        let depth = 1.0 + 0.85 * self.radius;
        let cone = Spokes((spokes / 2).min(44)).lathe(&OUTLINE.map(|(out, down)| vec2(out, -down)));
        let rock = Noise(random.bits());
        let root = cone.painted(|at, _| match -at.y {
            ..0.03 => hex(0x57a843),
            down => hex(0xb07a4e).lerp(hex(0x8d7f9e), ramp(0.1, 0.7, down)),
        });
        root.bent(|at| {
            let bump = rock.at(at * 4.3 + 0.5) * ramp(0.03, 0.3, -at.y);
            let out = at.xz() * self.rim(at.xz().normalize_or_zero()) * (1.0 + 0.35 * bump);
            self.centre + vec3(out.x, (at.y + 0.12 * bump) * depth - 0.19, out.y)
        })
    }
}
