//! Vertex shaders, which geometry tasks call once a meshlet: after its pose, and before its light.

use super::{Float, Float3, IntoFloat, IntoFloat3, Program};
use crate::geometry::{Plane, attribute, set_attribute};
use crate::lanes::*;
use crate::meshlet::{Meshlet, NORMAL, POSITION, UV};
use fearless_simd::{Level, dispatch};
use glam::{Affine3A, Vec3, Vec4};
use std::any::TypeId;

/// Moves and colours the vertices of whatever has a material [with it](crate::Material::with_vertex_shader).
pub trait VertexShader: 'static {
    /// The farthest that it moves a vertex, in the mesh's units. Without a limit, no mesh is ever out of sight.
    const REACH: f32 = f32::INFINITY;

    /// Changes sixteen vertices. Mark it `#[inline(always)]`.
    fn vertex<S: Simd>(vertex: &mut Vertex<S>);
}

/// Sixteen vertices. A shader may change the first six fields.
#[derive(Debug)]
pub struct Vertex<S: Simd> {
    /// In the mesh's own space. A skinned mesh is in the world already.
    pub position: Float3<S>,
    /// In the same space. It need not keep its length.
    pub normal: Float3<S>,
    /// The texture coordinate across.
    pub u: Float<S>,
    /// The texture coordinate down.
    pub v: Float<S>,
    /// White at first. It multiplies the colour that the vertex has in the light.
    pub colour: Float3<S>,
    /// One at first. It multiplies the vertex's alpha.
    pub alpha: Float<S>,
    /// Where the vertex was in the world, before the shader.
    pub in_world: Float3<S>,
    /// Where the mesh's origin is in the world.
    pub origin: Vec3,
    /// The scene's time, in seconds.
    pub time: f32,
    /// The material's [`knobs`](crate::Material::knobs).
    pub knobs: Vec4,
}

/// A [`VertexShader`], as a material holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VertexProgram {
    pub(crate) program: Program<Kernel>,
    pub(crate) reach: f32,
}

impl VertexProgram {
    /// Compiles `T` for every instruction set.
    pub fn of<T: VertexShader>() -> Self {
        let kernel: Kernel = |level, work| dispatch!(level, s => shade::<T, _>(s, work));
        Self { program: Program { id: TypeId::of::<T>(), kernel }, reach: T::REACH }
    }
}

/// Returns whether the shader gave any vertex a colour or an alpha.
pub type Kernel = fn(Level, &mut Work) -> bool;

/// A meshlet in the store, to change in place.
pub struct Work<'a> {
    pub meshlet: Meshlet,
    pub lines: &'a mut [Line],
    /// For the shader's red, green, blue and alpha.
    pub tints: &'a mut [Plane; 4],
    pub world: Affine3A,
    pub origin: Vec3,
    pub time: f32,
    pub knobs: Vec4,
}

#[inline(always)]
fn shade<T: VertexShader, S: Simd>(s: S, work: &mut Work) -> bool {
    let Work { meshlet, ref mut lines, ref mut tints, world, origin, time, knobs } = *work;
    let (world, mut tinted) = (Transforms::splat(s, &world), false);
    for line in 0..meshlet.plane_lines as usize {
        let [position, normal] = each!(2, |i| attribute(s, lines, meshlet, [POSITION, NORMAL][i], line));
        let [u, v] = each!(2, |axis| Float(load_floats(s, &lines[meshlet.plane(UV + axis) + line])));
        let mut vertex = Vertex {
            position: Float3::from_lanes(position),
            normal: Float3::from_lanes(normal),
            u,
            v,
            colour: 1.0.into_float3(s),
            alpha: 1.0.into_float(s),
            in_world: Float3::from_lanes(world.point(position)),
            origin,
            time,
            knobs,
        };
        T::vertex(&mut vertex);

        let Vertex { position, normal, u, v, colour, alpha, .. } = vertex;
        set_attribute(lines, meshlet, POSITION, line, position.lanes());
        set_attribute(lines, meshlet, NORMAL, line, unit(normal.lanes()));
        each!(2, |axis| store::<S>(&mut lines[meshlet.plane(UV + axis) + line], [u, v][axis].0));
        each!(4, |channel| {
            let tint = [colour.x, colour.y, colour.z, alpha][channel].0;
            store::<S>(&mut tints[channel][line], tint);
            tinted |= !tint.simd_eq(1.0).all_true();
        });
    }
    tinted
}
