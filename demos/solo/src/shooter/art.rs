//! The shapes of everything that flies. Each craft faces +X, and shows its top to the camera.

use std::f32::consts::{FRAC_PI_2, TAU};

use cerium::prelude::*;

/// The colours of what can hurt. The player's own things are cyan.
#[derive(Clone, Copy, PartialEq)]
pub enum Hue {
    Rose,
    Amber,
    Violet,
    Lime,
}

impl Hue {
    pub const fn colour(self) -> Vec4 {
        hex([0xff2e7e, 0xff9420, 0xa25cff, 0xa8ff3c][self as usize])
    }
}

pub const ICE: Vec4 = hex(0x4fd8ff);
const ROSE: Vec4 = Hue::Rose.colour();
const AMBER: Vec4 = Hue::Amber.colour();
const VIOLET: Vec4 = Hue::Violet.colour();
const PEARL: Vec4 = hex(0xf2f5ff);
const STEEL: Vec4 = hex(0x9aa3c0);
const IRON: Vec4 = hex(0x4d4c6b);
const GOLD: Vec4 = hex(0xf0c060);

/// A lit hull, and the glow that it carries.
#[derive(Clone, Copy)]
pub struct Craft {
    pub hull: Shape,
    pub lights: Shape,
}

/// A fact, so that behaviours can spawn things that show.
#[derive(Clone, Copy)]
pub struct Art {
    pub ship: Craft,
    pub dart: Craft,
    pub swooper: Craft,
    pub spinner: Craft,
    pub gunship: Craft,
    pub core: Craft,
    pub wheels: [Craft; 2],
    /// By [`Hue`].
    pub bullets: [Shape; 4],
    pub shot: Shape,
    pub gem: Shape,
    pub shield: Shape,
    pub nova: Shape,
}

impl Art {
    pub fn new(scene: &mut Scene) -> Result<Self> {
        let halo = glow(scene, [64, 64], |at| WHITE.with_w(falloff(at.length())))?;
        let mut craft = |(hull, lights): (Mesh, Mesh)| -> Result<Craft> {
            let hull = scene.add_shape(&hull, Material::default().two_sided())?;
            Ok(Craft { hull, lights: scene.add_shape(&lights, halo)? })
        };
        let band = |inner: f32| Spokes(96).ring(inner, 1.0).rotated(Quat::from_rotation_x(FRAC_PI_2));
        Ok(Self {
            ship: craft(ship())?,
            dart: craft(dart())?,
            swooper: craft(swooper())?,
            spinner: craft(spinner())?,
            gunship: craft(gunship())?,
            core: craft(core())?,
            wheels: [craft(inner_wheel())?, craft(outer_wheel())?],
            bullets: [
                bullet(scene, vec2(0.56, 0.34), ROSE)?,
                bullet(scene, vec2(0.42, 0.42), AMBER)?,
                bullet(scene, vec2(0.42, 0.42), VIOLET)?,
                bullet(scene, vec2(0.6, 0.3), Hue::Lime.colour())?,
            ],
            shot: scene.add_shape(&light([0.0; 3], [2.2, 0.42], hex(0x1e9bff)), halo)?,
            gem: scene.add_shape(&gem(), Material::default().unlit())?,
            shield: wavefront(scene, &band(0.5).scaled(1.35))?,
            nova: wavefront(scene, &band(0.84))?,
        })
    }
}

/// A material that adds a picture's light. `paint` is given places from -1 to 1.
pub fn glow(
    scene: &mut Scene,
    [width, height]: [u32; 2],
    paint: impl Fn(Vec2) -> Vec4 + Sync,
) -> Result<Material> {
    let texture = scene.add_texture(&Texture::from_fn(width, height, |uv| paint(uv * 2.0 - 1.0))?)?;
    Ok(Material {
        alpha: Alpha::Add,
        wrap: [Wrap::Clamp; 2],
        ..Material::textured(texture).unlit().two_sided()
    })
}

/// From one at the centre of a light to zero at its rim.
pub fn falloff(distance: f32) -> f32 {
    ramp(1.0, 0.0, distance) / (1.0 + 9.0 * distance * distance)
}

/// A white core in a skin of colour. It blends, so a crowd of them keeps that colour.
fn bullet(scene: &mut Scene, size: Vec2, colour: Vec4) -> Result<Shape> {
    let material = glow(scene, [32, 32], |at| {
        let alpha = 0.45 * ramp(0.7, 0.55, at.length()) + 0.55 * ramp(1.0, 0.5, at.length());
        colour.lerp(WHITE, ramp(0.42, 0.2, at.length())).with_w(alpha)
    })?;
    Ok(scene.add_shape(&Mesh::quad(size), material.blended())?)
}

/// A ring that is brightest at its outer edge.
fn wavefront(scene: &mut Scene, ring: &Mesh) -> Result<Shape> {
    let material = glow(scene, [128, 1], |at| {
        let out = at.x / 2.0 + 0.5;
        ICE.lerp(WHITE, ramp(0.8, 0.95, out)).with_w(out * out * out * ramp(1.0, 0.93, out))
    })?;
    Ok(scene.add_shape(ring, material)?)
}

/// A flat outline, drawn up to a `peak` and down to its mirror image: a cut stone.
fn facet(outline: &[[f32; 2]], peak: [f32; 3], colour: Vec4) -> Mesh {
    let corners = outline.iter().map(|&[x, y]| vec3(x, y, 0.0));
    let positions = corners.chain([Vec3::from(peak), Vec3::from(peak) * vec3(1.0, 1.0, -1.0)]).collect();
    let count = outline.len() as u32;
    let sides = (0..count)
        .flat_map(|from| [[from, (from + 1) % count, count], [(from + 1) % count, from, count + 1]]);
    Mesh { positions, triangles: sides.collect(), ..Mesh::default() }.flat().coloured(colour)
}

/// A long stone along X.
fn spindle(from: f32, widest: f32, to: f32, half_width: f32, colour: Vec4) -> Mesh {
    facet(
        &[[to, 0.0], [widest, half_width], [from, 0.0], [widest, -half_width]],
        [widest, 0.0, half_width],
        colour,
    )
}

/// Parts, and their mirror images on the other wing.
fn both_sides<const N: usize>(parts: [Mesh; N]) -> Mesh {
    let side = Mesh::join(parts);
    side.clone().stretched(vec3(1.0, -1.0, 1.0)).joined(side)
}

/// Copies of a part, round the Z axis.
fn all_round(count: u8, part: &Mesh) -> Mesh {
    let turn = |index| Quat::from_rotation_z(f32::from(index) * TAU / f32::from(count));
    Mesh::join((0..count).map(|index| part.clone().rotated(turn(index))))
}

fn hoop(radius: f32, thickness: f32, sides: u32, colour: Vec4) -> Mesh {
    Spokes(sides).torus(radius, thickness).rotated(Quat::from_rotation_x(FRAC_PI_2)).flat().coloured(colour)
}

/// A patch of glow, with a white heart.
fn light(at: [f32; 3], size: [f32; 2], colour: Vec4) -> Mesh {
    let patch = |scale: f32, colour| Mesh::quad(Vec2::from(size) * scale).coloured(colour);
    patch(1.0, colour).joined(patch(0.36, WHITE)).moved(at.into())
}

fn ship() -> (Mesh, Mesh) {
    let wings = both_sides([
        facet(&[[0.35, 0.1], [-0.42, 0.78], [-0.68, 0.8], [-0.5, 0.1]], [-0.3, 0.25, 0.1], PEARL),
        facet(&[[0.62, 0.05], [0.3, 0.34], [0.2, 0.05]], [0.35, 0.1, 0.05], hex(0x2f7dff)),
        spindle(-0.85, -0.55, 0.25, 0.075, hex(0x2f7dff)).moved(vec3(0.0, 0.78, 0.0)),
        spindle(-0.85, -0.6, 0.1, 0.12, STEEL).moved(vec3(0.0, 0.25, 0.06)),
        spindle(-0.6, -0.45, -0.05, 0.045, AMBER).moved(vec3(0.0, 0.5, 0.06)),
    ]);
    let canopy = spindle(-0.28, 0.0, 0.5, 0.11, hex(0x1466b8)).moved(vec3(0.0, 0.0, 0.13));
    let engines =
        both_sides([light([-1.0, 0.25, 0.06], [1.3, 0.5], ICE), light([0.2, 0.78, 0.1], [0.3, 0.3], ICE)]);
    let hull = Mesh::join([spindle(-0.75, -0.2, 1.1, 0.21, PEARL), canopy, wings]);
    (hull, engines.joined(light([0.0, 0.0, 0.26], [0.6, 0.6], ICE)))
}

fn dart() -> (Mesh, Mesh) {
    let wings =
        both_sides([facet(&[[0.45, 0.1], [-0.7, 0.72], [-0.3, 0.08]], [-0.15, 0.22, 0.14], hex(0xe0405f))]);
    let lights = light([0.1, 0.0, 0.25], [0.7, 0.7], ROSE).joined(light([-0.8, 0.0, 0.0], [1.5, 0.6], ROSE));
    (spindle(-0.6, -0.1, 0.85, 0.22, STEEL).joined(wings), lights)
}

fn swooper() -> (Mesh, Mesh) {
    let wings = both_sides([
        facet(&[[0.15, 0.1], [0.0, 0.5], [-0.25, 0.8], [-0.5, 0.1]], [-0.2, 0.3, 0.14], IRON),
        facet(&[[0.85, 0.5], [-0.15, 0.88], [-0.5, 0.7], [-0.1, 0.52]], [-0.1, 0.68, 0.14], GOLD),
    ]);
    let lights =
        light([0.0, 0.0, 0.3], [0.8, 0.8], AMBER).joined(light([-0.85, 0.0, 0.0], [1.5, 0.6], AMBER));
    (spindle(-0.65, -0.1, 0.45, 0.26, STEEL).joined(wings), lights)
}

fn spinner() -> (Mesh, Mesh) {
    let blade =
        facet(&[[0.25, -0.12], [0.62, -0.2], [1.0, 0.16], [0.5, 0.16]], [0.55, 0.0, 0.14], hex(0xb9a4f0));
    let hull = Mesh::join([all_round(5, &blade), hoop(0.36, 0.11, 10, IRON)]);
    (
        hull,
        all_round(5, &light([0.95, 0.14, 0.1], [0.4, 0.4], VIOLET)).joined(light(
            [0.0, 0.0, 0.2],
            [1.7, 1.7],
            VIOLET,
        )),
    )
}

fn gunship() -> (Mesh, Mesh) {
    let sides = both_sides([
        facet(&[[0.25, 0.1], [0.0, 0.6], [-0.55, 0.72], [-0.65, 0.1]], [-0.3, 0.3, 0.13], IRON),
        facet(&[[0.95, 0.14], [0.3, 0.36], [-0.35, 0.3], [0.1, 0.12]], [0.2, 0.24, 0.17], hex(0xd9622b)),
        spindle(-0.85, -0.35, 0.6, 0.13, STEEL).moved(vec3(0.0, 0.62, 0.03)),
        spindle(-0.6, -0.35, 0.0, 0.06, GOLD).moved(vec3(0.0, 0.42, 0.1)),
    ]);
    let engines = both_sides([
        light([-0.95, 0.62, 0.0], [0.9, 0.36], AMBER),
        light([0.6, 0.62, 0.1], [0.25, 0.25], AMBER),
    ]);
    (
        spindle(-0.9, -0.3, 0.45, 0.27, STEEL).joined(sides),
        engines.joined(light([0.5, 0.0, 0.1], [0.8, 0.6], AMBER)),
    )
}

fn core() -> (Mesh, Mesh) {
    let lid = facet(&[[0.55, 0.0], [1.35, 0.5], [1.75, 0.0], [1.35, -0.5]], [1.2, 0.0, 0.55], IRON);
    let eye = Spokes(10).sphere(0.85).flat().coloured(hex(0xff4f86));
    (Mesh::join([all_round(8, &lid), eye]), light([0.0, 0.0, 0.9], [5.5, 5.5], ROSE))
}

fn inner_wheel() -> (Mesh, Mesh) {
    let tooth = spindle(1.6, 2.1, 2.9, 0.24, GOLD).moved(vec3(0.0, 0.0, 0.15));
    (
        hoop(2.05, 0.17, 12, STEEL).joined(all_round(12, &tooth)),
        all_round(12, &light([2.1, 0.0, 0.45], [0.6, 0.6], AMBER)),
    )
}

fn outer_wheel() -> (Mesh, Mesh) {
    let blade = Mesh::join([
        facet(&[[2.5, 0.0], [3.2, 0.75], [5.3, 0.0], [3.2, -0.75]], [3.4, 0.0, 0.5], hex(0x8d86b8)),
        both_sides([facet(
            &[[2.7, 0.8], [3.1, 1.35], [4.3, 1.25], [3.4, 0.9]],
            [3.25, 1.08, 0.25],
            hex(0xc23a6b),
        )]),
        spindle(3.5, 3.8, 4.9, 0.14, GOLD).moved(vec3(0.0, 0.0, 0.3)),
    ]);
    let (hull, lamp) =
        (hoop(3.1, 0.2, 18, IRON).joined(all_round(6, &blade)), light([3.3, 0.0, 0.55], [1.3, 1.3], VIOLET));
    (hull.moved(vec3(0.0, 0.0, -0.5)), all_round(6, &lamp).moved(vec3(0.0, 0.0, -0.5)))
}

/// It is unlit, so its faces are painted light and dark.
fn gem() -> Mesh {
    let stone = facet(&[[0.15, 0.0], [0.0, 0.24], [-0.15, 0.0], [0.0, -0.24]], [0.0, 0.0, 0.15], WHITE);
    stone.painted(|_, normal| hex(0x0fbf9a).lerp(hex(0xb8fff0), ramp(-1.0, 1.3, normal.x + normal.y)))
}
