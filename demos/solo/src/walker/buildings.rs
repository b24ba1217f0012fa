//! What was built on the islands, all from ready-made shapes. Each stands on the origin, with its front to +Z.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use cerium::prelude::*;

use super::islands::chiselled;

const PLASTER: Vec4 = hex(0xfff3dc);
const TILES: Vec4 = hex(0xe0523d);
const TIMBER: Vec4 = hex(0x8a5a3a);
const PLANKS: Vec4 = hex(0xd39a5b);
const STONE: Vec4 = hex(0xd8cfc6);
const GLASS: Vec4 = hex(0x3d6fb0);

/// Where the windmill's sails turn, and where the lighthouse's lamp burns.
pub const HUB: Vec3 = vec3(0.0, 5.7, 1.95);
pub const LAMP: Vec3 = vec3(0.0, 8.9, 0.0);

fn block(size: Vec3, centre: Vec3, colour: Vec4) -> Mesh {
    Mesh::cuboid(size).moved(centre).coloured(colour)
}

/// A piece of a tower, from (radius, height) points.
fn drum<const N: usize>(spokes: u32, outline: [(f32, f32); N], colour: Vec4) -> Mesh {
    Spokes(spokes).lathe(&outline.map(Vec2::from)).coloured(colour).flat()
}

fn pole(from: Vec3, to: Vec3, radius: f32, colour: Vec4) -> Mesh {
    let (along, length) = (to - from).normalize_and_length();
    let pole = Spokes(5).cylinder(radius, length).rotated(Quat::from_rotation_arc(Vec3::Y, along));
    pole.moved(from.midpoint(to)).coloured(colour)
}

/// Copies of a mesh, evenly round the Y axis.
fn around(count: u8, mesh: &Mesh) -> Mesh {
    Mesh::join(
        (0..count).map(|index| {
            mesh.clone().rotated(Quat::from_rotation_y(TAU * f32::from(index) / f32::from(count)))
        }),
    )
}

/// A door or a window, in its frame.
fn opening(size: Vec2, centre: Vec3, colour: Vec4) -> Mesh {
    block((size + 0.2).extend(0.3), centre, TIMBER).joined(block(size.extend(0.36), centre, colour))
}

pub fn cottage(random: &mut Random) -> Mesh {
    let gable =
        Mesh::cuboid(vec3(2.5, 2.5, 4.18)).rotated(Quat::from_rotation_z(FRAC_PI_4)).moved(Vec3::Y * 2.3);
    let row = |row: u8| {
        let tiles = Mesh::cuboid(vec3(0.72, 0.14, 4.9)).rotated(Quat::from_rotation_z(-0.68)).coloured(TILES);
        tiles.moved(vec3(0.22, 4.05, 0.0) + vec3(0.44, -0.44, 0.0) * f32::from(row))
    };
    let posts = [-1.0, 1.0].map(|side| block(vec3(0.22, 3.3, 0.22), vec3(1.76, 0.65, 2.06 * side), TIMBER));
    let window =
        opening(vec2(0.8, 0.7), vec3(0.0, 1.3, 1.68), GLASS).rotated(Quat::from_rotation_y(FRAC_PI_2));
    Mesh::join([
        block(vec3(3.54, 3.3, 4.2), Vec3::Y * 0.65, PLASTER),
        block(vec3(3.7, 1.3, 4.36), Vec3::Y * -0.35, STONE),
        gable.coloured(PLASTER),
        around(
            2,
            &chiselled(Mesh::join((0..5).map(row)), 0.06, random).joined(Mesh::join(posts)).joined(window),
        ),
        block(vec3(0.6, 1.8, 0.6), vec3(-0.9, 3.9, -1.0), STONE),
        opening(vec2(0.9, 1.7), vec3(0.0, 0.9, 2.05), hex(0x2f9e9a)),
        opening(vec2(0.5, 0.5), vec3(0.0, 2.8, 2.0), GLASS),
    ])
}

/// Round steps, with what is left of a ring of columns.
pub fn ruin(random: &mut Random) -> Mesh {
    let step = |step: u8| {
        let (radius, top) = (4.0 - 0.45 * f32::from(step), 0.26 * f32::from(step + 1));
        drum(16, [(0.0, top), (radius - 0.05, top), (radius, top - 0.05), (radius, -1.0)], STONE)
    };
    let column = |(angle, height): (f32, f32)| {
        let shaft =
            drum(10, [(0.0, height), (0.26, height), (0.31, 1.3), (0.42, 1.25), (0.42, 1.0)], PLASTER);
        let capital = (height > 3.0).then(|| block(vec3(0.75, 0.2, 0.75), Vec3::Y * height, PLASTER));
        Mesh::join(capital).joined(shaft).moved(Vec3::Z * 2.1).rotated(Quat::from_rotation_y(angle))
    };
    let columns = [(-0.7, 1.9), (-1.6, 2.7), (-2.5, 4.1), (2.88, 4.1)].map(column);
    let lintel =
        block(vec3(2.9, 0.45, 0.7), vec3(0.0, 4.42, 1.89), STONE).rotated(Quat::from_rotation_y(-2.95));
    chiselled(Mesh::join((0..4).map(step).chain(columns).chain([lintel])), 0.06, random)
}

/// A stack of so many crates, each 0.9 high.
pub fn crates(count: u8) -> Mesh {
    let rails = [0.07, 0.83].map(|y| block(vec3(1.4, 0.14, 0.14), vec3(0.0, y, 0.63), TIMBER));
    let frame = Mesh::join(rails).joined(block(vec3(0.16, 0.88, 0.16), vec3(0.63, 0.45, 0.63), TIMBER));
    let one = block(vec3(1.3, 0.88, 1.3), Vec3::Y * 0.45, PLANKS).joined(around(4, &frame));
    let stack = Mesh::join((0..count).map(|level| one.clone().moved(Vec3::Y * 0.9 * f32::from(level))));
    stack.joined(block(vec3(1.5, 1.0, 1.5), Vec3::Y * -0.5, STONE))
}

/// An arch of planks between two points of the world.
pub fn bridge(from: Vec3, to: Vec3, random: &mut Random) -> Mesh {
    const PLANK_COUNT: u8 = 24;
    let aside = (to - from).cross(Vec3::Y).normalize();
    let deck = |plank: u8| {
        let share = f32::from(plank) / f32::from(PLANK_COUNT);
        from.lerp(to, share) + Vec3::Y * 3.2 * share * (1.0 - share)
    };
    let mut parts = Vec::new();
    for plank in 0..PLANK_COUNT {
        let (start, end) = (deck(plank), deck(plank + 1));
        let board = Mesh::cuboid(vec3(random.range(2.1..2.3), 0.1, 0.9 * start.distance(end)));
        let board = board.coloured(PLANKS.lerp(TIMBER, random.range(0.0..0.45)));
        parts.push(board.transformed(View::new(start.midpoint(end), end).camera().place));
    }
    for (post, side) in (0..=PLANK_COUNT).step_by(4).flat_map(|post| [(post, aside), (post, -aside)]) {
        let foot = deck(post) + side;
        parts.push(pole(foot - Vec3::Y * 0.4, foot + Vec3::Y * 1.0, 0.08, TIMBER));
        if post < PLANK_COUNT {
            let next = deck(post + 4) + side;
            parts.push(pole(foot + Vec3::Y * 0.85, next + Vec3::Y * 0.85, 0.04, hex(0xf0dcae)));
            parts.push(pole(foot - Vec3::Y * 0.15, next - Vec3::Y * 0.15, 0.09, TIMBER));
        }
    }
    Mesh::join(parts)
}

pub fn windmill() -> Mesh {
    let tower = Mesh::join([
        drum(8, [(1.35, 5.6), (2.05, 0.9)], PLASTER),
        drum(8, [(2.0, 0.95), (2.2, 0.9), (2.3, -1.0)], STONE),
        drum(8, [(0.0, 7.7), (1.15, 6.7), (1.75, 5.4), (1.3, 5.4)], hex(0x3f7fc4)),
    ]);
    Mesh::join([
        tower.rotated(Quat::from_rotation_y(TAU / 16.0)),
        pole(HUB.with_z(0.0), HUB + Vec3::Z * 0.2, 0.2, TIMBER),
        opening(vec2(0.9, 1.7), vec3(0.0, 0.85, 2.0), TILES),
        around(4, &opening(vec2(0.45, 0.65), vec3(0.0, 3.5, 1.45), GLASS)),
    ])
}

/// They turn about Z.
pub fn sails() -> Mesh {
    let spar = block(vec3(0.13, 0.13, 3.7), Vec3::Z * 1.85, TIMBER);
    let cloth = block(vec3(0.95, 0.04, 2.8), vec3(0.54, 0.0, 2.25), WHITE);
    let battens = (0..4_u8)
        .map(|at| block(vec3(1.05, 0.09, 0.06), vec3(0.54, 0.0, 0.85 + 0.93 * f32::from(at)), PLANKS));
    around(4, &Mesh::join(battens.chain([spar, cloth]))).rotated(Quat::from_rotation_x(FRAC_PI_2))
}

pub fn lighthouse() -> Mesh {
    let band = |band: u8| {
        let at = |level: u8| (1.75 - 0.13 * f32::from(level), 0.6 + 1.45 * f32::from(level));
        drum(14, [at(band + 1), at(band)], if band.is_multiple_of(2) { PLASTER } else { TILES })
    };
    let iron = hex(0x39466b);
    let rail = Spokes(14).torus(1.65, 0.04).moved(Vec3::Y * 8.75).coloured(iron);
    Mesh::join((0..5).map(band).chain([
        drum(14, [(1.7, 0.7), (2.0, 0.6), (2.1, -1.0)], STONE),
        drum(14, [(0.0, 8.15), (1.75, 8.15), (1.75, 7.95), (1.1, 7.5)], iron),
        drum(14, [(0.0, 11.3), (0.12, 10.7), (1.3, 9.75), (0.0, 9.75)], TILES),
        around(7, &pole(vec3(0.0, 8.1, 0.9), vec3(0.0, 9.8, 0.9), 0.06, iron)),
        around(14, &pole(vec3(0.0, 8.1, 1.65), vec3(0.0, 8.75, 1.65), 0.03, iron)).joined(rail),
        opening(vec2(0.9, 1.7), vec3(0.0, 0.85, 1.85), GLASS),
        opening(vec2(0.35, 0.55), vec3(0.0, 4.2, 1.3), GLASS),
    ]))
}

/// Two shafts of light along X, which fade as they go.
pub fn beams() -> Mesh {
    let shaft = Spokes(12).lathe(&[vec2(2.6, 24.0), vec2(1.2, 8.0), vec2(0.35, 0.5)]);
    let shaft = shaft.painted(|at, _| hex(0xffe9a0).with_w(0.5 * ramp(24.0, -6.0, at.y)));
    around(2, &shaft.rotated(Quat::from_rotation_z(FRAC_PI_2)))
}

/// A round raft whose deck is at the origin.
pub fn ferry() -> Mesh {
    Mesh::join([
        drum(12, [(0.0, 0.0), (1.45, 0.0)], PLANKS),
        drum(12, [(1.45, 0.0), (1.62, 0.0), (1.62, -0.25), (0.7, -0.6), (0.0, -0.6)], TIMBER),
        drum(5, [(0.35, -0.55), (0.5, -0.95), (0.0, -1.8)], hex(0x6fe3ff)),
    ])
}

/// The corners of a star of radius one, counter-clockwise from its top. The even ones are its tips.
pub fn star_corner(corner: usize) -> Vec2 {
    Vec2::from_angle(FRAC_PI_2 + TAU * corner as f32 / 10.0)
        * if corner.is_multiple_of(2) { 1.0 } else { 0.48 }
}

pub fn star() -> Mesh {
    let positions = (0..10).map(|corner| star_corner(corner).extend(0.0)).chain([Vec3::Z * 0.36]).collect();
    let triangles = (0..10).map(|corner| [corner, (corner + 1) % 10, 10]).collect();
    around(2, &Mesh { positions, triangles, ..Mesh::default() }.flat()).scaled(0.42)
}
