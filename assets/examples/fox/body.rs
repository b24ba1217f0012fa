//! The fox's meshes.

use std::f32::consts::FRAC_PI_2;

use cerium_render::colour::{WHITE, hex};
use cerium_render::{Mesh, Spokes};
use cerium_scene::ramp;
use glam::{Quat, Vec2, Vec3, Vec4, vec2, vec3};

use crate::skeleton::{CHEST, HEAD, HIPS, SCARF, SIDES, Side, TAIL, bind, place};

const FUR: Vec4 = hex(0xf5821f);
const CREAM: Vec4 = hex(0xfff4e0);
const DARK: Vec4 = hex(0x43281c);
const LEATHER: Vec4 = hex(0x8a5230);
const WOOL: Vec4 = hex(0xffd23c);

/// It has no colour of its own, so that a game can give each player another.
pub fn coat() -> Mesh {
    let outline =
        [(0.09, 0.96), (0.16, 0.9), (0.185, 0.8), (0.195, 0.7), (0.205, 0.6), (0.225, 0.47), (0.1, 0.47)];
    let trunk = turned(14, &outline).stretched(vec3(1.0, 1.0, 0.88));
    let sleeve = |Side { arm, .. }: Side| {
        let outline =
            [(0.0, 0.06), (0.055, 0.04), (0.068, -0.03), (0.062, -0.11), (0.06, -0.17), (0.062, -0.23)];
        bind(turned(8, &[&outline[..], &[(0.07, -0.29), (0.0, -0.29)]].concat()).moved(place(arm[0])), &arm)
    };
    tidy(bind(trunk, &[HIPS, CHEST]).joined(Mesh::join(SIDES.map(sleeve))))
}

pub fn rest() -> Mesh {
    let bib = ball(10, vec3(0.1, 0.15, 0.05), vec3(0.0, 0.76, 0.135), CREAM);
    let seat = ball(10, vec3(0.18, 0.12, 0.15), vec3(0.0, 0.49, 0.0), FUR);
    let pack = ball(10, vec3(0.15, 0.14, 0.09), vec3(0.0, 0.75, -0.2), LEATHER);
    let clasp = ball(6, Vec3::splat(0.028), vec3(0.0, 0.76, -0.285), WOOL);
    let parts =
        [bind(Mesh::join([bib, pack, clasp]), &[CHEST]), bind(seat, &[HIPS]), head(), tail(), scarf()];
    tidy(Mesh::join(parts.into_iter().chain(SIDES.map(limbs)).chain(SIDES.map(ear))))
}

fn head() -> Mesh {
    // A ball whose cheeks are drawn out to points, and its front to a snout.
    let skull = Spokes(28).sphere(1.0).rotated(Quat::from_rotation_x(FRAC_PI_2)).bent(|at| {
        let cheek = ramp(0.55, 0.0, (at.y + 0.3).abs()) * ramp(0.6, 1.0, at.x.abs());
        let snout = ramp(0.62, 0.0, vec2(at.x, 1.3 * (at.y + 0.25)).length()) * ramp(0.0, 0.5, at.z);
        at * vec3(0.27 + 0.07 * cheek, 0.24, 0.245) + Vec3::Z * 0.13 * snout
    });
    let bib = |at: Vec3| ramp(-0.035, -0.065, at.y - 0.06 * at.x.abs()) * ramp(-0.1, -0.02, at.z);
    let skull = skull.painted(|at, _| FUR.lerp(CREAM, bib(at)));
    let nose = ball(8, vec3(0.04, 0.03, 0.03), vec3(0.0, -0.035, 0.365), DARK);
    let eyes = SIDES.map(|Side { sign, .. }| {
        let glint = ball(6, Vec3::splat(0.012), vec3(sign * 0.125 + 0.008, 0.062, 0.228), WHITE);
        ball(8, vec3(0.034, 0.05, 0.028), vec3(sign * 0.125, 0.04, 0.208), hex(0x20140f)).joined(glint)
    });
    bind(Mesh::join([skull, nose].into_iter().chain(eyes)).moved(vec3(0.0, 1.17, 0.02)), &[HEAD])
}

fn ear(Side { sign, ear, .. }: Side) -> Mesh {
    let leaf = turned(8, &[(0.0, 0.3), (0.05, 0.22), (0.075, 0.17), (0.11, 0.06), (0.1, -0.08)]);
    let outside =
        leaf.clone().stretched(vec3(1.0, 1.0, 0.55)).painted(|at, _| FUR.lerp(DARK, ramp(0.15, 0.22, at.y)));
    let inside = leaf.stretched(vec3(0.62, 0.7, 0.3)).moved(vec3(0.0, 0.0, 0.036)).coloured(CREAM);
    bind(outside.joined(inside).rotated(Quat::from_rotation_z(-0.3 * sign)).moved(place(ear)), &[ear])
}

fn limbs(Side { arm, leg, .. }: Side) -> Mesh {
    let paw = ball(8, Vec3::splat(0.062), place(arm[0]) - Vec3::Y * 0.33, DARK);
    let outline = [
        (0.085, 0.52),
        (0.08, 0.42),
        (0.07, 0.35),
        (0.064, 0.29),
        (0.06, 0.23),
        (0.056, 0.17),
        (0.055, 0.08),
    ];
    let shank = turned(8, &outline).painted(|at, _| FUR.lerp(DARK, ramp(0.29, 0.22, at.y)));
    let foot = ball(10, vec3(0.075, 0.06, 0.12), vec3(0.0, 0.058, 0.04), DARK);
    let aside = place(leg[0]) * Vec3::X;
    Mesh::join([
        bind(paw, &arm[1..]),
        bind(shank.moved(aside), &leg[..2]),
        bind(foot.moved(aside), &leg[2..]),
    ])
}

fn tail() -> Mesh {
    let radii = [0.04, 0.065, 0.1, 0.13, 0.15, 0.155, 0.145, 0.135, 0.11, 0.065, 0.0];
    let outline =
        Vec::from_iter(radii.into_iter().zip(0_u8..).map(|(radius, ring)| (radius, 0.072 * f32::from(ring))));
    let brush = turned(12, &outline).painted(|at, _| FUR.lerp(CREAM, ramp(0.44, 0.5, at.y)));
    bind(brush.rotated(Quat::from_rotation_x(-FRAC_PI_2)).moved(place(TAIL[0])), &TAIL)
}

fn scarf() -> Mesh {
    let collar = Spokes(14).torus(0.135, 0.058).moved(Vec3::Y * 0.945);
    let end = turned(
        6,
        &[(0.0, 0.0), (0.04, 0.02), (0.05, 0.14), (0.06, 0.24), (0.07, 0.34), (0.08, 0.44), (0.0, 0.45)],
    );
    let end =
        end.stretched(vec3(1.0, 1.0, 0.3)).rotated(Quat::from_rotation_x(-FRAC_PI_2)).moved(place(SCARF[0]));
    bind(collar, &[CHEST]).joined(bind(end, &SCARF)).coloured(WOOL)
}

fn turned(spokes: u32, outline: &[(f32, f32)]) -> Mesh {
    Spokes(spokes).lathe(&Vec::from_iter(outline.iter().map(|&point| Vec2::from(point))))
}

fn ball(spokes: u32, radii: Vec3, centre: Vec3, colour: Vec4) -> Mesh {
    Spokes(spokes).sphere(1.0).stretched(radii).moved(centre).coloured(colour)
}

/// Drops what the file has no use for: texture coordinates, and digits past the third.
fn tidy(mut mesh: Mesh) -> Mesh {
    let round = |number: f32| (number * 1000.0).round() / 1000.0 + 0.0;
    mesh.positions.iter_mut().chain(&mut mesh.normals).for_each(|vector| *vector = vector.map(round));
    mesh.colours.iter_mut().for_each(|colour| *colour = colour.map(round));
    Mesh { uvs: Vec::new(), ..mesh }
}
