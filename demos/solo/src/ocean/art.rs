//! All that the ocean shows, made in code.

use std::f32::consts::{PI, TAU};

use cerium::prelude::*;

/// The side of the ripples' texture, in metres.
pub const RIPPLE_TILE: f32 = 22.0;
/// The radius of the island in the middle.
pub const SHORE: f32 = 30.0;

const TO_SUN: Vec3 = vec3(0.2, 0.15, -0.968_246);
const HAZE: Vec4 = hex(0xe9b9b0);

/// A low sun, and the sky and the air that go with it.
pub fn add_evening(scene: &mut Scene) -> Result<()> {
    scene.set_sky(&Sky::from_fn(1536, sky)?)?;
    scene.set_ambient(vec3(0.2, 0.2, 0.3));
    scene.spawn(Node::shining(Light::sun(1.3).coloured(hex(0xffc896))).at(TO_SUN).looking_at(Vec3::ZERO))?;
    // The bright sky behind lights what the sun does not.
    scene.spawn(
        Node::shining(Light::sun(0.45).coloured(hex(0xffe0d8)))
            .at(vec3(0.3, 1.0, 0.8))
            .looking_at(Vec3::ZERO),
    )?;
    Ok(())
}

fn sky(way: Vec3) -> Vec4 {
    let (up, sunward) = (way.y.max(0.0), way.dot(TO_SUN) * 0.5 + 0.5);
    let glow = |width: f32| width * width / ((width + 1.0 - sunward) * (width + 1.0 - sunward));
    let low = hex(0xd9a9ae).lerp(hex(0xffb869), glow(0.25));
    let clear = low.lerp(hex(0x86a9cf), ramp(-0.04, 0.26, up)).lerp(hex(0x27549e), ramp(0.08, 0.7, up));
    let mut colour = clear + vec4(1.0, 0.55, 0.2, 0.0) * (0.4 * glow(0.012) + 5.0 * glow(0.0001));
    if way.y > 0.01 {
        let cloud =
            |way: Vec3| Noise(11).fractal(vec3(way.x, 0.0, way.z * 1.6) * 1.5 / (way.y + 0.25), 4, 0.5);
        let here = cloud(way);
        if here > 0.02 {
            // A cloud is bright on the side where it thins towards the sun.
            let lit = ramp(-0.12, 0.2, here - cloud(way + 0.04 * TO_SUN.with_y(-0.1)));
            let shade = hex(0x6f6a8c).lerp(hex(0xffd2b4), lit) + vec4(0.6, 0.3, 0.05, 0.0) * glow(0.03);
            colour = colour.lerp(shade, 0.9 * ramp(0.02, 0.35, here) * ramp(0.01, 0.12, up));
        }
    }
    colour.with_w(1.0)
}

/// Two slopes in red and green, and a froth in blue. Whole numbers of waves fit each way, so it tiles.
pub fn ripples() -> Result<Texture> {
    const SIDE: usize = 512;
    let circle: [Vec2; SIDE] = std::array::from_fn(|step| Vec2::from_angle(TAU * step as f32 / SIDE as f32));
    let mut random = Random::new(5);
    let waves: [(Vec2, Vec2, usize); 64] = std::array::from_fn(|index| {
        let (way, count) =
            (Vec2::from_angle(random.range(0.2..PI - 0.2)), 2.0 + 0.02 * (index * index) as f32);
        (way, (way * count).round(), random.below(SIDE))
    });
    Ok(Texture::from_fn(SIDE as u32, SIDE as u32, |uv| {
        let (texel, mut slope, mut veins) = ((uv * SIDE as f32).floor(), Vec2::ZERO, [0.0; 2]);
        for (index, (way, counts, start)) in waves.iter().enumerate() {
            let phase = circle[start.wrapping_add_signed(counts.dot(texel) as isize) % SIDE];
            slope += way * phase.x * 0.04;
            veins[index % 2] += phase.y * 0.005 * index as f32;
        }
        let froth = 1.0 - 0.5 * veins[0].abs().min(1.0) - 0.5 * veins[1].abs().min(1.0);
        let [red, green, blue] = (slope + 0.5).extend(froth).to_array().map(|share| (share * 255.0) as u8);
        hex(u32::from_be_bytes([0, red, green, blue]))
    })?)
}

/// The island with its lighthouse, and others along the horizon.
pub fn islands() -> Mesh {
    let far =
        [(-330.0, -620.0, 190.0), (620.0, -420.0, 150.0), (-640.0, 150.0, 210.0), (240.0, 700.0, 230.0)];
    let far = far.map(|(x, z, radius)| island(radius, 0.3 * radius, 0.4).moved(vec3(x, 0.0, z)));
    let stripe = |storey: usize| {
        let (low, colour) = (storey as f32 * 2.4, [WHITE, hex(0xd23c32)][storey % 2]);
        Spokes(12)
            .lathe(&[vec2(2.0 - 0.055 * low, low), vec2(2.0 - 0.055 * (low + 2.4), low + 2.4)])
            .coloured(colour)
    };
    let tower = Mesh::join((0..6).map(stripe))
        .joined(Mesh::cylinder(1.8, 0.3).moved(14.5 * Vec3::Y).coloured(hex(0x30303c)))
        .joined(Mesh::cylinder(0.9, 1.7).moved(15.5 * Vec3::Y).coloured(hex(0xfff0b4)))
        .joined(Mesh::cone(1.4, 1.3).moved(17.0 * Vec3::Y).coloured(hex(0xd23c32)));
    Mesh::join(far).joined(island(SHORE, 11.0, 0.0)).joined(tower.moved(8.0 * Vec3::Y))
}

fn island(radius: f32, peak: f32, haze: f32) -> Mesh {
    let height = |at: Vec2| {
        let rough = Noise(radius as u64).fractal(at.extend(0.0) * 2.2 / radius, 4, 0.55);
        peak * (ramp(1.15, 0.1, at.length() / radius) * (1.0 + 0.55 * rough) - 0.1)
            - 3.0 * ramp(0.9, 1.2, at.length() / radius)
    };
    let paint = |at: Vec3, normal: Vec3| {
        let grass = ramp(0.72, 0.9, normal.y) * ramp(0.1, 0.3, at.y / peak);
        hex(0x6e625c).lerp(hex(0x5c8246), grass).lerp(HAZE, haze)
    };
    Mesh::terrain(Vec2::splat(2.4 * radius), [30, 30], height).flat().painted(paint)
}

pub fn buoy() -> Mesh {
    let part = |outline: &[Vec2], colour| Spokes(14).lathe(outline).coloured(colour);
    part(&[vec2(0.8, -0.6), vec2(0.9, 0.35), vec2(0.4, 0.55), vec2(0.33, 1.1)], hex(0xf0502d))
        .joined(part(&[vec2(0.33, 1.1), vec2(0.25, 1.7)], WHITE))
        .joined(part(&[vec2(0.25, 1.7), vec2(0.17, 2.3), vec2(0.0, 2.3)], hex(0xf0502d)))
        .joined(Spokes(14).sphere(0.25).moved(2.5 * Vec3::Y).coloured(YELLOW))
}

/// The hull and all that is stiff on it. The bow points to -Z.
pub fn hull() -> Mesh {
    // From the bow to the stern: half the beam, the height of the deck, and how far along it is.
    let section = |aft: f32| {
        (
            1.05 * (aft * (1.35 - aft) / 0.455).sqrt() * ramp(-0.35, 0.35, aft),
            0.85 - 0.3 * ramp(0.0, 0.8, aft),
            5.6 * aft - 2.9,
        )
    };
    let rib = |round: f32, aft: f32| {
        let ((beam, deck, z), way) = (section(aft), Vec2::from_angle(PI * round));
        vec3(-beam * way.x, deck - 1.15 * way.y * way.y.abs().sqrt(), z + 0.7 * way.y * ramp(0.5, 0.0, aft))
    };
    let paint = |at: Vec3, _| if at.y > 0.3 { WHITE } else { hex(0x1e4678) };
    let shell = Mesh::sheet([40, 24], |uv| rib(1.0 - uv.x, uv.y)).painted(paint);
    let transom = Mesh::sheet([40, 1], |uv| rib(uv.x, 1.0).lerp(rib(0.0, 1.0).with_x(0.0), 1.0 - uv.y))
        .coloured(hex(0x1e4678));
    let deck = Mesh::sheet([12, 24], |uv| rib(0.0, uv.y).lerp(rib(1.0, uv.y), uv.x));
    let planks = |at: Vec3, _| hex(0xc8965a).lerp(hex(0x96643c), ((at.x * 6.0).round() % 2.0).abs() * 0.6);
    let spar = |from: Vec3, to: Vec3, radius: f32| {
        let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
        Spokes(8)
            .cylinder(radius, from.distance(to))
            .rotated(turn)
            .moved(from.midpoint(to))
            .coloured(hex(0x5a3c28))
    };
    Mesh::join([
        shell,
        transom,
        deck.painted(planks),
        Mesh::capsule(0.5, 2.0)
            .rotated(Quat::from_rotation_x(PI / 2.0))
            .stretched(vec3(1.15, 0.8, 1.0))
            .moved(vec3(0.0, 0.7, -0.1)),
        Mesh::cuboid(vec3(1.0, 0.1, 1.1)).moved(vec3(0.0, 0.54, 1.75)).coloured(hex(0x46322d)),
        spar(MAST_FOOT, MAST_HEAD + 0.4 * Vec3::Y, 0.05),
        spar(TACK, CLEW, 0.04),
        spar(STEM, MAST_HEAD, 0.012),
        spar(vec3(0.0, 0.55, 2.7), MAST_HEAD, 0.008),
    ])
}

const STEM: Vec3 = vec3(0.0, 0.9, -2.85);
const MAST_FOOT: Vec3 = vec3(0.0, 0.6, -0.6);
const MAST_HEAD: Vec3 = vec3(0.0, 6.9, -0.5);
const TACK: Vec3 = vec3(0.0, 1.5, -0.58);
const CLEW: Vec3 = vec3(-1.7, 1.55, 2.0);

/// The mainsail and the jib. The sun shines through them, so their light is painted on.
pub fn sails() -> Mesh {
    let sail = |head: Vec3, tack: Vec3, clew: Vec3, band: Vec4| {
        let belly = |uv: Vec2| 1.9 * uv.x * (1.0 - uv.x) * uv.y.sqrt() * (1.2 - 0.7 * uv.y);
        let mut cloth = Mesh::sheet([14, 56], |uv| {
            head.lerp(tack.lerp(clew, uv.x), uv.y) + vec3(-1.0, 0.0, -0.5) * belly(uv)
        });
        cloth.colours.extend(cloth.uvs.iter().map(|uv| {
            let dye =
                if (0.6..0.7).contains(&uv.y) || (0.74..0.77).contains(&uv.y) { band } else { hex(0xfff2e0) };
            dye * (0.5 + 0.5 * ramp(0.9, 0.1, uv.x)) * vec4(1.0, 0.95, 0.92, 1.0)
        }));
        cloth
    };
    sail(MAST_HEAD, TACK, CLEW, hex(0xe6463c)).joined(sail(
        STEM.lerp(MAST_HEAD, 0.88),
        STEM,
        vec3(-1.3, 1.2, -0.5),
        hex(0x2d78c8),
    ))
}
