//! Writes what a surface or a part holds.

use bytemuck::cast_slice;
use cerium_render::{Alpha, Lens, Light, LightKind, Material, Mesh};
use glam::{Quat, Vec3, Vec4};

use super::super::part::loose_triangles;
use super::super::vocabulary::{FILTERS, TRUTH, WRAPS, word};
use super::pen::Pen;
use crate::ModelNode;

/// All of a node but its name and what it refers to.
pub fn node(pen: &mut Pen, node: &ModelNode) {
    let transform = node.transform;
    let mut unless =
        |usual: bool, name, numbers: &[f32]| pen.list(name, if usual { &[] } else { numbers }, 16);
    unless(false, "model", transform.position.as_ref());
    unless(transform.rotation == Quat::IDENTITY, "rotation", transform.rotation.as_ref());
    unless(transform.scale == Vec3::ONE, "scale", transform.scale.as_ref());
    unless(transform.shear == Vec3::ZERO, "shear", transform.shear.as_ref());
    unless(false, "morphweight", &node.weights);
    node.lens.inspect(|&lens| camera(pen, lens));
    node.light.inspect(|&lamp| light(pen, lamp));
}

fn camera(pen: &mut Pen, lens: Lens) {
    let (kind, opening, size, near, far) = match lens {
        Lens::Perspective { fov_y, near, far } => ("perspective", "fov", fov_y, near, far),
        Lens::Orthographic { half_height, near, far } => {
            ("orthographic", "half-height", half_height, near, far)
        }
    };
    pen.start("camera").attribute("type", kind).numbers(opening, &[size]).numbers("near", &[near]);
    if far != f32::INFINITY {
        pen.numbers("far", &[far]);
    }
    pen.end();
}

fn light(pen: &mut Pen, Light { kind, colour, intensity, range }: Light) {
    pen.start("light");
    match kind {
        LightKind::Directional => pen.attribute("type", "directional"),
        LightKind::Point => pen.attribute("type", "point"),
        LightKind::Spot { inner, outer } => {
            pen.attribute("type", "spot").numbers("inner", &[inner]).numbers("outer", &[outer])
        }
    };
    pen.numbers("colour", &colour.to_array()).numbers("intensity", &[intensity]);
    if range != f32::INFINITY {
        pen.numbers("range", &[range]);
    }
    pen.end();
}

/// A primitive, with the name of its image.
pub fn part(pen: &mut Pen, mesh: &Mesh, paint: &Material, image: Option<&str>) {
    let Mesh { positions, normals, uvs, colours, triangles, lines, points, influences, morph_targets } = mesh;
    pen.list::<f32>("coordinate", cast_slice(positions), 3);
    pen.list::<f32>("normal", cast_slice(normals), 3);
    pen.list::<f32>("texture", cast_slice(uvs), 2);
    if uvs.is_empty() && image.is_some() {
        // The renderer takes them as zero, and the format wants that said.
        pen.list("texture", &vec![0_u32; 2 * positions.len()], 2);
    }
    pen.list::<f32>("colour", cast_slice(colours), 4);

    let loose = loose_triangles(positions.len()).is_ok_and(|loose| loose.eq(triangles.iter().copied()));
    if !(loose && lines.is_empty() && points.is_empty()) {
        if mesh.is_empty() {
            pen.start("triangle").end();
        }
        pen.list("triangle", triangles.as_flattened(), 3);
        pen.list("line", lines.as_flattened(), 2);
        pen.list("point", points, 1);
    }

    let (joints, weights): (Vec<_>, Vec<_>) = influences.iter().map(|pull| (pull.joint, pull.weight)).unzip();
    pen.list("joint", &joints, mesh.influences_a_vertex().max(1));
    pen.list("weight", &weights, mesh.influences_a_vertex().max(1));
    for target in morph_targets {
        pen.start("morph");
        pen.list::<f32>("coordinate", cast_slice(&target.positions), 3);
        pen.list::<f32>("normal", cast_slice(&target.normals), 3);
        pen.end();
    }
    material(pen, paint);
    if image.is_some() {
        pen.start("imageflag").attribute("name", image).end();
    }
}

fn material(pen: &mut Pen, material: &Material) {
    if *material == Material::default() {
        return;
    }
    let &Material { colour, filter, wrap, alpha, two_sided, unlit, billboard, reflect, .. } = material;
    pen.start("material");
    if colour != Vec4::ONE {
        pen.numbers("colour", &colour.to_array());
    }
    if reflect != 0.0 {
        pen.numbers("reflect", &[reflect]);
    }
    match alpha {
        Alpha::Opaque => &mut *pen,
        Alpha::CutOut(cutoff) => pen.attribute("alpha", "cutout").numbers("cutoff", &[cutoff]),
        Alpha::Blend => pen.attribute("alpha", "blend"),
        Alpha::Add => pen.attribute("alpha", "add"),
    }
    .attribute("filter", word(filter, FILTERS))
    .attribute("wrap-u", word(wrap[0], WRAPS))
    .attribute("wrap-v", word(wrap[1], WRAPS))
    .attribute("two-sided", word(two_sided, TRUTH))
    .attribute("unlit", word(unlit, TRUTH))
    .attribute("billboard", word(billboard, TRUTH))
    .end();
}
