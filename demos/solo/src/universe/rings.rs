//! Rings, and the shadows that they and their planet throw on each other.

use cerium::prelude::*;

use super::bodies::attach;
use super::shaders::{light_globe, to_sun};

/// A ring's inner and outer edge in its planet's radii, how much light it stops, and its colour.
type Ring = (f32, f32, f32, u32);

const SATURN: [Ring; 5] = [
    (1.24, 1.53, 0.3, 0x9c8c7c),
    (1.53, 1.72, 0.85, 0xe0c8a0),
    (1.72, 1.95, 0.97, 0xf8e4c0),
    (2.03, 2.2, 0.75, 0xd0c0a8),
    (2.215, 2.27, 0.6, 0xdcd0c0),
];
const URANUS: [Ring; 3] =
    [(1.55, 1.7, 0.16, 0x90b0c8), (1.78, 1.83, 0.3, 0xa8c8dc), (1.94, 2.0, 0.7, 0xd0e8f4)];
const SATURNS_AIR: Vec4 = vec4(0.9, 0.86, 0.75, 0.4);

/// Hangs a planet's rings on its axis, if it has any.
pub fn add(scene: &mut Scene, planet: &str, axis: NodeId) -> Result<Option<NodeId>> {
    let rings: &[Ring] = match planet {
        "Saturn" => &SATURN,
        "Uranus" => &URANUS,
        _ => return Ok(None),
    };
    let (inner, outer) = (rings[0].0 - 0.04, rings[rings.len() - 1].1 + 0.04);
    let bands = Texture::from_fn(2048, 1, |uv| {
        let radius = inner + (outer - inner) * uv.x;
        let grooves = Noise(6).fractal(vec3(radius * 22.0, 0.4, 0.7), 6, 0.8);
        let off = |ring: &&Ring| (ring.0 - radius).max(radius - ring.1);
        let ring = rings.iter().min_by(|one, other| off(one).total_cmp(&off(other))).unwrap_or(&rings[0]);
        let alpha = if off(&ring) <= 0.0 { ring.2 + 0.25 * grooves } else { 0.0 };
        (hex(ring.3) * (0.9 + 0.55 * grooves)).with_w(alpha)
    })?;
    let material = Material::textured(scene.add_texture(&bands)?).unlit().blended().two_sided();
    let material = Material { wrap: [Wrap::Clamp; 2], ..material.with_pixel_shader::<Rings>() };
    attach(scene, axis, &Spokes(192).ring(inner, outer), material).map(Some)
}

/// Tells the rings' shader where the planet is, and Saturn's how the rings lie.
pub fn cast_shadows(scene: &mut Scene, globe: NodeId, rings: NodeId, radius: f32) -> Result<()> {
    let world = scene.world(rings)?;
    let north = world.transform_vector3(Vec3::Y).normalize();
    for (node, knobs) in [(rings, world.translation.extend(radius)), (globe, north.extend(0.0))] {
        let shape = scene.shape_of(node)?;
        let material = scene.material(shape)?;
        if node == rings || material == material.with_pixel_shader::<Saturn>() {
            scene.set_material(shape, &Material { knobs, ..material })?;
        }
    }
    Ok(())
}

/// Its knobs are the planet's centre and radius.
struct Rings;

impl PixelShader for Rings {
    #[inline(always)]
    fn pixel<S: Simd>(pixel: &mut Pixel<S>) {
        let to_planet = (-pixel.position + pixel.knobs.truncate()) * (1.0 / pixel.knobs.w);
        let ahead = to_planet.dot(to_sun(pixel)).max(0.0);
        let miss = to_planet.dot(to_planet) - ahead * ahead;
        pixel.colour *= miss.smoothstep(0.94, 1.06) * 0.92 + 0.08;
    }
}

/// Its knobs are the direction of its axis.
pub struct Saturn;

impl PixelShader for Saturn {
    #[inline(always)]
    fn pixel<S: Simd>(pixel: &mut Pixel<S>) {
        let (to_sun, north) = (to_sun(pixel), pixel.knobs.truncate());
        let to_rings = (-pixel.normal.dot(north) / to_sun.dot(north)).max(0.0);
        let radius = (pixel.normal + to_sun * to_rings).length();
        let mut unshaded = radius.like(1.0);
        for (inner, outer, stops, _) in SATURN {
            let within =
                radius.smoothstep(inner - 0.03, inner + 0.03) - radius.smoothstep(outer - 0.03, outer + 0.03);
            unshaded -= within * (0.9 * stops);
        }
        light_globe(pixel, to_sun, unshaded, SATURNS_AIR);
    }
}
