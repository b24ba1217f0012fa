//! The sea floor: sand, rocks, corals and weed.

use std::f32::consts::{PI, TAU};

use cerium::glam::Vec3Swizzles;
use cerium::prelude::*;

use super::sine;

/// The mounds of rock: X, Z and radius. Corals grow on the first [`HEADS`]; the rest are shapes in the distance.
const MOUNDS: [[f32; 3]; 13] = [
    [-9.5, 6.5, 3.3],
    [-5.2, 8.8, 1.5],
    [10.0, 5.5, 3.0],
    [6.4, 9.0, 1.4],
    [-13.5, -1.0, 4.4],
    [14.5, -3.0, 4.0],
    [-4.5, -3.0, 1.9],
    [5.0, -9.0, 2.6],
    [-11.0, -15.0, 5.0],
    [17.0, -18.0, 6.5],
    [-25.0, -10.0, 7.5],
    [27.0, -4.0, 5.5],
    [-1.0, -22.0, 3.5],
];
const HEADS: usize = 8;

const CORAL: [u32; 7] = [0xff5f8f, 0xff8a3c, 0xb56cff, 0xffd24a, 0xff4f4f, 0x4fe0b8, 0xffb3c8];

/// Builds it all, and returns the tops of the heads of coral.
pub fn build(scene: &mut Scene) -> Result<Vec<Vec3>> {
    let random = &mut Random::new(2009);
    let grains = scene.add_texture(&Texture::from_fn(512, 512, sunlit_sand)?)?;
    scene.spawn_mesh(&sand(), Material::textured(grains).with_vertex_shader::<Ripple>())?;

    let stone = scene.add_texture(&Texture::from_fn(256, 256, pitted)?)?;
    let mut tops = Vec::new();
    for (number, [x, z, radius]) in MOUNDS.into_iter().enumerate() {
        let foot = on_sand(vec2(x, z));
        // The fog would hide a far rock's texture.
        let (spokes, tapestry) = if z > -2.0 { (20, Some(stone)) } else { (12, None) };
        let colour = if tapestry.is_some() { WHITE } else { hex(0xc8c8c8) };
        scene
            .spawn_mesh(&rock(foot, radius, spokes), Material { colour, tapestry, ..Material::default() })?;
        if number < HEADS {
            let corals = (0..(radius * if z > 0.0 { 7.0 } else { 3.0 }) as usize).map(|_| {
                let out = (random.direction() + vec3(0.0, 0.9, 0.35)).normalize();
                let upright = Quat::from_rotation_arc(Vec3::Y, (out + Vec3::Y * 1.5).normalize());
                let place =
                    Transform::at(on_rock(foot, radius, out) - out * 0.08).scaled(random.range(0.55..1.1));
                coral(random)
                    .transformed(place.rotated(upright * Quat::from_rotation_y(random.range(0.0..TAU))))
            });
            scene.spawn_mesh(&Mesh::join(corals), Material::default())?;
            tops.push(on_rock(foot, radius, Vec3::Y) + Vec3::Y * 0.6);
        }
    }
    let pebbles = (0..20).map(|_| {
        rock(on_sand(vec2(random.range(-12.0..12.0), random.range(-4.0..13.0))), random.range(0.06..0.22), 7)
    });
    scene.spawn_mesh(&Mesh::join(pebbles), Material::textured(stone))?;

    let weed = Material::default().two_sided().with_vertex_shader::<Sway>();
    for [x, z, height, stalks] in
        [[-13.0, 4.0, 12.0, 5.0], [13.5, 2.5, 11.0, 5.0], [-8.0, -9.0, 10.0, 3.0], [10.5, -10.0, 12.0, 3.0]]
    {
        let stalks = (0..stalks as usize).map(|_| {
            let foot = on_sand(vec2(x, z) + random.direction().xz() * 1.7);
            kelp(height * random.range(0.55..1.0), random).moved(foot)
        });
        scene.spawn_mesh(&Mesh::join(stalks), weed)?;
    }
    for [x, z] in [
        [-3.2, 9.6],
        [4.2, 8.2],
        [-6.5, 3.0],
        [7.0, 2.0],
        [-1.8, -1.5],
        [2.5, -6.0],
        [-7.0, 10.5],
        [8.2, 9.8],
    ] {
        let blades = (0..14).map(|_| {
            let foot = on_sand(vec2(x, z) + random.direction().xz() * 0.8);
            let lean = Quat::from_rotation_y(random.range(0.0..TAU));
            blade(random.range(0.5..1.5), 0.07, [0x14502c, 0x8fdc50]).rotated(lean).moved(foot)
        });
        scene.spawn_mesh(&Mesh::join(blades), weed)?;
    }
    Ok(tops)
}

fn on_sand(at: Vec2) -> Vec3 {
    vec3(at.x, Noise(5).fractal(at.extend(0.5) * 0.11, 2, 0.5) * 1.3, at.y)
}

/// Dunes, which are darker round the foot of each mound.
fn sand() -> Mesh {
    // The squares grow with the distance, as they shrink in the picture.
    let spread = |uv: Vec2| {
        vec2(
            (uv.x - 0.5) * (30.0 + 400.0 * (uv.x - 0.5) * (uv.x - 0.5)),
            17.0 - (1.0 - uv.y) * (70.0 - 50.0 * uv.y),
        )
    };
    let dunes = Mesh::sheet([32, 20], |uv| on_sand(spread(uv)));
    // The shade is in the normals, since light is less work than vertex colours.
    let normal = |at: &Vec3| {
        let shade = MOUNDS.map(|[x, z, radius]| {
            ramp(radius * 0.7, radius * 1.25 + 1.2, at.xz().distance(vec2(x + 0.3, z - 0.2)))
        });
        vec3(1.0, 0.0, -1.0).lerp(vec3(1.0, 2.0, 1.0), shade.into_iter().fold(1.0, f32::min))
    };
    let (uvs, normals) = dunes.positions.iter().map(|at| (at.xz() / 8.0, normal(at))).unzip();
    Mesh { uvs, normals, ..dunes }
}

/// Noise that repeats across a texture, with about `features` to a side.
fn tiling(seed: u64, uv: Vec2, features: f32) -> f32 {
    let (round, across) = (Vec2::from_angle(TAU * uv.x), Vec2::from_angle(TAU * uv.y));
    Noise(seed).at((round * (2.0 + across.x)).extend(across.y) * features / 9.0)
}

/// Rippled sand, under the net of light that waves throw on it. That is bright where two bent sets of waves cancel.
fn sunlit_sand(uv: Vec2) -> Vec4 {
    let ripple = sine(TAU * (11.0 * uv.y + uv.x) + 7.0 * tiling(6, uv, 5.0));
    let net = |waves: f32, seed: u64| {
        let along = sine(TAU * waves * uv.x + 7.0 * tiling(seed, uv, waves * 1.3));
        let across = sine(TAU * waves * uv.y + 7.0 * tiling(seed + 1, uv, waves * 1.3));
        let line = 1.0 - (along + 0.85 * across).abs().min(1.0);
        line * line * line * line
    };
    let sand = hex(0xcfc8a4).truncate() * (0.78 + 0.1 * ripple + 0.3 * tiling(7, uv, 200.0));
    (sand + vec3(0.45, 0.52, 0.55) * (0.8 * net(3.0, 20) + 0.35 * net(5.0, 22))).min(Vec3::ONE).extend(1.0)
}

fn pitted(uv: Vec2) -> Vec4 {
    let bumps = tiling(8, uv, 9.0) + 0.8 * tiling(9, uv, 27.0) + 0.6 * tiling(10, uv, 80.0);
    (Vec3::ONE * (0.62 + 0.6 * bumps).clamp(0.15, 1.0)).extend(1.0)
}

/// Makes the light on the sand wander and flicker, as waves pass overhead.
struct Ripple;

impl VertexShader for Ripple {
    const REACH: f32 = 0.0;

    #[inline(always)]
    fn vertex<S: Simd>(vertex: &mut Vertex<S>) {
        let (x, z, time) = (vertex.position.x, vertex.position.z, vertex.time);
        let (one, other) = ((z * 1.3 + x * 0.5 + time * 1.5).sin(), (x * 1.2 - z * 0.4 - time * 1.2).sin());
        vertex.u += one * 0.016;
        vertex.v += other * 0.02;
    }
}

/// The point of a lumpy rock that lies in one direction from its foot.
fn on_rock(foot: Vec3, radius: f32, out: Vec3) -> Vec3 {
    let lumps = Noise(12).fractal(out * 1.5 + foot, 3, 0.55);
    foot + out * vec3(1.0, 0.8, 0.9) * radius * (0.92 + 0.5 * lumps)
}

fn rock(foot: Vec3, radius: f32, spokes: u32) -> Mesh {
    let lump = Spokes(spokes).sphere(1.0).bent(|out| on_rock(foot, radius, out));
    lump.tiled(vec2(2.0, 1.0) * radius.ceil()).painted(|at, normal| {
        let crust = hex(0x8a7f86).lerp(hex(0xc06a9a), ramp(0.0, 0.3, Noise(13).at(at * 0.9)));
        let mossy = crust.lerp(hex(0x8fae54), ramp(0.5, 1.0, normal.y + Noise(14).at(at * 1.4)));
        hex(0x283848).lerp(mossy, ramp(-0.3, 0.5, (at.y - foot.y) / radius))
    })
}

/// One of four kinds of coral, about a unit high, and paler towards its tips.
fn coral(random: &mut Random) -> Mesh {
    let colour = hex(random.pick(&CORAL));
    let (mesh, height) = match random.below(7) {
        0..3 => (
            Mesh::join((0..3).map(|_| antler(Vec3::ZERO, Vec3::Y + random.direction() * 0.7, 2, random))),
            1.15,
        ),
        3 | 4 => (Mesh::join((0..4).map(|_| sponge(random))), 1.1),
        5 => {
            let outline =
                [vec2(0.12, 0.0), vec2(0.2, 0.25), vec2(0.85, 0.42), vec2(0.8, 0.48), vec2(0.0, 0.42)];
            (Spokes(12).lathe(&outline).bent(|at| at * (1.0 + 0.45 * Noise(15).at(at * 3.0))), 0.65)
        }
        _ => (Spokes(10).sphere(0.45).bent(|at| at * (1.0 + 0.3 * Noise(16).at(at * 7.0))), 0.7),
    };
    let tip = colour.lerp(WHITE, 0.4);
    mesh.painted(|at, _| {
        (colour * 0.2)
            .with_w(1.0)
            .lerp(colour, ramp(-0.1, 0.6, at.y / height))
            .lerp(tip, ramp(0.65, 1.0, at.y / height))
    })
}

/// A branch, and `forks` levels of branches that grow from its end.
fn antler(foot: Vec3, towards: Vec3, forks: u32, random: &mut Random) -> Mesh {
    let (towards, length, thick) =
        (towards.normalize(), random.range(0.3..0.48), 0.045 + 0.012 * forks as f32);
    let tip = if forks == 0 { 0.012 } else { thick - 0.012 };
    let branch = Spokes(3).lathe(&[vec2(thick, -0.02), vec2(tip, length)]);
    let branch = branch.rotated(Quat::from_rotation_arc(Vec3::Y, towards)).moved(foot);
    let twigs = (0..2 * forks.min(1)).map(|_| {
        antler(
            foot + towards * length,
            towards + random.direction() * 0.75 + Vec3::Y * 0.3,
            forks - 1,
            random,
        )
    });
    Mesh::join(twigs).joined(branch)
}

fn sponge(random: &mut Random) -> Mesh {
    let outline = [vec2(0.06, 0.0), vec2(0.13, 0.55), vec2(0.12, 1.0), vec2(0.08, 0.98), vec2(0.0, 0.4)];
    let lean = Quat::from_rotation_arc(Vec3::Y, (Vec3::Y + random.direction() * 0.45).normalize());
    Spokes(6).lathe(&outline).scaled(random.range(0.55..1.15)).rotated(lean)
}

/// A leaf that rises from the origin and arches over, between two colours.
fn blade(length: f32, width: f32, [root, tip]: [u32; 2]) -> Mesh {
    let leaf = Mesh::sheet([1, 3], |uv| {
        let up = 1.0 - uv.y;
        vec3((uv.x - 0.5) * width * sine(PI * (0.12 + 0.86 * up)), up * length, 0.35 * up * up * length)
    });
    // Light comes through a leaf, so neither side is ever dark.
    let normals = leaf.normals.iter().map(|normal| (*normal * 0.4 + Vec3::Y).normalize()).collect();
    Mesh { normals, ..leaf }.painted(|at, _| hex(root).lerp(hex(tip), at.y / length))
}

/// A stalk with leaves all the way up.
fn kelp(height: f32, random: &mut Random) -> Mesh {
    let stalk = Mesh::sheet([1, 9], |uv| vec3((uv.x - 0.5) * 0.06, height * (1.0 - uv.y), 0.0));
    let leaves = (2..(height * 2.8) as usize).map(|number| {
        let out = Quat::from_rotation_y(2.4 * number as f32) * Quat::from_rotation_x(random.range(0.3..0.8));
        let leaf = blade(random.range(0.9..1.5), 0.3, [0x2c6a24, 0xb4cc3c]);
        leaf.rotated(out).moved(Vec3::Y * number as f32 / 2.8)
    });
    Mesh::join(leaves).joined(stalk.coloured(hex(0x4a6a20)))
}

/// Bends weed in the swell, the more the higher.
struct Sway;

impl VertexShader for Sway {
    const REACH: f32 = 1.5;

    #[inline(always)]
    fn vertex<S: Simd>(vertex: &mut Vertex<S>) {
        let at = vertex.position;
        let (phase, give) =
            (at.x * 0.4 + at.z * 0.3 - at.y * 0.45 + vertex.time * 0.9, at.y.clamp(0.0, 16.0).sqrt() * 0.2);
        vertex.position.x += phase.sin() * give;
        vertex.position.z += (phase * 0.7).cos() * give * 0.5;
    }
}
