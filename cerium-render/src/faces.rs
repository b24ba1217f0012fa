//! The triangles of a draw list, read back from its meshlets on the PPE. Picking looks for what a frame shows in these.

use cerium_core::{Buffer, TaskManager};
use glam::{Affine3A, Vec2, Vec3};

use crate::lanes::{LANES, Line};
use crate::library::Library;
use crate::meshlet::{COLOUR, MAX_VERTICES, MORPH_PLANES, Meshlet, POSITION, Rig, UV, WHOLE_WEIGHT};
use crate::paint::{Coat, Paint};
use crate::tapestry::TILE;
use crate::{Bounds, Camera, Draw, Error, JointMatrix, Result, Wrap, envelope};

/// A blended surface with less alpha than this is too faint to point at.
const FAINTEST: f32 = 0.1;

/// A triangle as a frame draws it, but for what shaders do.
pub struct Face<'a> {
    /// Its draw's place in the list.
    pub draw: usize,
    /// In the world, and counter-clockwise from the front.
    pub corners: [Vec3; 3],
    vertices: [usize; 3],
    stored: Stored<'a>,
    paint: &'a Paint,
    texels: &'a [i32],
}

impl Face<'_> {
    /// Whether it shows to an eye that looks along `direction`, at the point where its corners have these `shares`.
    pub fn shows(&self, direction: Vec3, shares: Vec3) -> bool {
        let [a, b, c] = self.corners;
        let least_alpha = match self.paint.coat() {
            _ if !self.paint.is_two_sided() && (b - a).cross(c - a).dot(direction) > 0.0 => return false,
            Coat::Opaque => return true,
            Coat::CutOut => self.paint.cutoff() as f32 / 255.0,
            Coat::Blend => FAINTEST,
        };
        let Stored { meshlet, .. } = self.stored;
        let mix =
            |plane| shares.dot(self.vertices.map(|at| self.stored.number(meshlet.plane(plane), at)).into());
        let own = if meshlet.is_coloured() { mix(COLOUR + 3) } else { 1.0 };
        let texel =
            if self.paint.is_textured() { self.alpha_at(Vec2::new(mix(UV), mix(UV + 1))) } else { 1.0 };
        self.paint.colour[3] * own * texel >= least_alpha
    }

    fn alpha_at(&self, uv: Vec2) -> f32 {
        let [x, y] = [0, 1].map(|axis| {
            let side = self.paint.tapestry.size[axis];
            let place = (uv[axis] * side as f32).floor() as i32;
            match self.paint.wrap(axis) {
                Wrap::Repeat => place.rem_euclid(side),
                Wrap::Clamp => place.clamp(0, side - 1),
                Wrap::Mirror => place.rem_euclid(2 * side).min((!place).rem_euclid(2 * side)),
            }
        });
        let side = TILE as i32;
        let tile = self.paint.tapestry.copy(0).tile(x / side, y / side) as usize;
        f32::from(self.texels[tile * TILE * TILE + (y % side * side + x % side) as usize].to_le_bytes()[3])
            / 255.0
    }
}

/// A meshlet where it lies in the library.
#[derive(Clone, Copy)]
struct Stored<'a> {
    meshlet: Meshlet,
    lines: &'a [Line],
}

impl Stored<'_> {
    fn word(&self, line: usize, place: usize) -> u32 {
        self.lines[line + place / LANES][place % LANES].cast_unsigned()
    }

    fn number(&self, line: usize, vertex: usize) -> f32 {
        f32::from_bits(self.word(line, vertex))
    }

    fn vector(&self, line: usize, vertex: usize) -> Vec3 {
        [0, 1, 2].map(|axis| self.number(line + self.meshlet.plane(axis), vertex)).into()
    }

    /// Where a vertex is in the world, as the geometry task would pose it.
    fn position(&self, vertex: usize, draw: &Draw, joints: &[JointMatrix], weights: &[f32]) -> Vec3 {
        let mut position = self.vector(self.meshlet.plane(POSITION), vertex);
        if !(draw.is_posed() && self.meshlet.is_rigged()) {
            return draw.world().transform_point3(position);
        }
        let start = self.meshlet.triangles().end;
        let rig: Rig = bytemuck::cast(self.lines[start]);
        let after = |lines: usize| start + 1 + rig.pulls.iter().take(lines).sum::<u32>() as usize;
        if let Some(first) = draw.first_weight() {
            let (numbers, targets) = (after(usize::MAX), rig.targets as usize);
            for target in 0..targets {
                let offsets = numbers + targets.div_ceil(LANES) + target * self.meshlet.plane(MORPH_PLANES);
                position +=
                    self.vector(offsets, vertex) * weights[first + self.word(numbers, target) as usize];
            }
        }
        let Some(first) = draw.first_joint().filter(|_| self.meshlet.is_skinned()) else {
            return draw.world().transform_point3(position);
        };
        let pulls =
            (after(vertex / LANES)..after(vertex / LANES + 1)).map(|line| self.word(line, vertex % LANES));
        let pulled = pulls.map(|pull| {
            let joint = Affine3A::from(joints[first + (pull >> 16) as usize]);
            joint.transform_point3(position) * ((pull & 0xffff) as f32 / WHOLE_WEIGHT as f32)
        });
        pulled.sum()
    }
}

/// See [`Renderer::visit_faces`](crate::Renderer::visit_faces).
pub(crate) fn visit(
    tasks: &TaskManager,
    (library, joints, weights): (&Library, Buffer<JointMatrix>, Buffer<f32>),
    (draws, camera): (Buffer<Draw>, &Camera),
    wanted: impl Fn(Bounds) -> bool,
    mut visit: impl FnMut(&Face),
) -> Result<()> {
    fn fetch<T: Copy>(list: &[T]) -> impl Fn(usize) -> Result<T> {
        |index| list.get(index).copied().ok_or(Error::UnknownDraw)
    }
    let (summaries, paints) = (tasks.peek(library.summaries)?, tasks.peek(library.paints)?);
    let (groups, lines) = (tasks.peek(library.groups.buffer)?, tasks.peek(library.lines.buffer)?);
    let (texels, joints, weights) =
        (tasks.peek(library.texels.buffer)?, tasks.peek(joints)?, tasks.peek(weights)?);
    let axes = camera.axes();
    for (index, draw) in tasks.peek(draws)?.iter().enumerate() {
        let summary = summaries.get(draw.mesh.0 as usize).ok_or(Error::UnknownDraw)?;
        let paint = paints.get(draw.material.0 as usize).ok_or(Error::UnknownDraw)?;
        let draw = if paint.is_billboard() { draw.turned(axes) } else { *draw };
        // Finding the box also proves that every joint and weight is there.
        if summary.compact.meshlets == 0
            || !wanted(envelope::posed(summary, &draw, fetch(lines), fetch(joints), fetch(weights))?)
        {
            continue;
        }
        let order = if draw.is_mirrored() { [0, 2, 1] } else { [0, 1, 2] };
        for (group, lane) in
            summary.compact.groups().flat_map(|(group, lanes)| (0..lanes).map(move |lane| (group, lane)))
        {
            let (group, meshlet) = (&groups[group], groups[group].meshlets[lane]);
            let [centre, reach] =
                [&group.centre, &group.reach].map(|[x, y, z]| Vec3::new(x[lane], y[lane], z[lane]));
            let bounds = Bounds { min: centre - reach, max: centre + reach }.transformed(&draw.world());
            if meshlet.is_hairlines() || meshlet.is_particles() || !(draw.is_posed() || wanted(bounds)) {
                continue;
            }
            let (stored, mut positions) = (
                Stored { meshlet, lines: &lines[meshlet.first_line as usize..] },
                [Vec3::ZERO; MAX_VERTICES],
            );
            for (vertex, position) in positions.iter_mut().enumerate().take(meshlet.plane(1) * LANES) {
                *position = stored.position(vertex, &draw, joints, weights);
            }
            for triangle in stored.lines[meshlet.triangles()].as_flattened().iter().filter(|&&word| word != 0)
            {
                let vertices = order.map(|corner: usize| usize::from(triangle.to_le_bytes()[corner]));
                visit(&Face {
                    draw: index,
                    corners: vertices.map(|vertex| positions[vertex]),
                    vertices,
                    stored,
                    paint,
                    texels,
                });
            }
        }
    }
    Ok(())
}
