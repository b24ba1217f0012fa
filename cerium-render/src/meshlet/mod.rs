//! A mesh in, meshlets out: pieces that are small enough for an SPE to cull, copy and transform whole.
//!
//! Each `part` of a mesh has its vertices `weld`ed, and is `cut` into patches, which are laid out in planes. A
//! *plane* is one number of every vertex, side by side. The `library` then holds them for `geometry` tasks.

mod changing;
mod cut;
mod part;
mod rig;
mod weld;

pub use changing::ChangingMesh;
pub(crate) use rig::{MORPH_PLANES, Rig, WHOLE_WEIGHT, offset};

use crate::envelope::Envelope;
use crate::lanes::{LANES, Line};
use crate::particles;
use crate::{Alpha, Bounds, Mesh, Result};
use bytemuck::{Pod, Zeroable};
use part::Part;

pub(crate) const MAX_VERTICES: usize = 64;
pub(crate) const MAX_TRIANGLES: usize = 128;

// A meshlet is its planes, one number of every vertex each, and then its triangles. These are the first
// planes of each attribute.
pub(crate) const POSITION: usize = 0;
pub(crate) const NORMAL: usize = 3;
pub(crate) const UV: usize = 6;
pub(crate) const COLOUR: usize = 8;
const PLANES: usize = 12;
pub(crate) const MAX_LINES: usize = (PLANES * MAX_VERTICES + MAX_TRIANGLES) / LANES;

/// Where a meshlet lies, and how much it holds.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Meshlet {
    pub first_line: u32,
    /// The length of each plane, which is padded with copies of its first vertex.
    pub plane_lines: u8,
    pub planes: u8,
    /// Each is a word of three corners, a byte each. Zero pads the last line, and has no area.
    pub triangle_lines: u8,
    traits: u8,
}

/// It holds lines and points in place of triangles.
const HAIRLINES: u8 = 1;
/// Its mesh gave no normals.
const NO_NORMALS: u8 = 2;
/// A [`Rig`] follows its triangles.
const RIGGED: u8 = 4;
const SKINNED: u8 = 8;
/// It can be filled again from its mesh.
const CHANGING: u8 = 16;
/// It holds sixteen particles in place of vertices.
const PARTICLES: u8 = 32;

impl Meshlet {
    pub const PARTICLES: Self = Self {
        first_line: 0,
        plane_lines: 1,
        planes: particles::NUMBERS as u8,
        triangle_lines: 1,
        traits: PARTICLES,
    };
    /// Sixteen coloured quads, with a line of vertices for each corner.
    pub const QUADS: Self =
        Self { first_line: 0, plane_lines: 4, planes: PLANES as u8, triangle_lines: 2, traits: 0 };

    #[inline(always)]
    pub fn is_particles(self) -> bool {
        self.traits & PARTICLES != 0
    }

    /// Whether each of its vertices must be traced back to one of the mesh's.
    pub fn has_sources(self) -> bool {
        self.traits & (RIGGED | CHANGING) != 0
    }

    #[inline(always)]
    pub fn is_hairlines(self) -> bool {
        self.traits & HAIRLINES != 0
    }

    /// Whether it has faces, and takes its normals from them.
    #[inline(always)]
    pub fn is_flat(self) -> bool {
        self.traits & (HAIRLINES | NO_NORMALS) == NO_NORMALS
    }

    /// Whether it has neither normals nor faces for a light to fall on.
    #[inline(always)]
    pub fn is_unlit(self) -> bool {
        self.traits & (HAIRLINES | NO_NORMALS) == HAIRLINES | NO_NORMALS
    }

    #[inline(always)]
    pub fn is_rigged(self) -> bool {
        self.traits & RIGGED != 0
    }

    #[inline(always)]
    pub fn is_skinned(self) -> bool {
        self.traits & SKINNED != 0
    }

    #[inline(always)]
    pub fn is_coloured(self) -> bool {
        self.planes as usize > COLOUR
    }

    /// The line on which a plane starts.
    #[inline(always)]
    pub fn plane(self, plane: usize) -> usize {
        plane * self.plane_lines as usize
    }

    #[inline(always)]
    pub fn triangles(self) -> std::ops::Range<usize> {
        let first = self.plane(self.planes as usize);
        first..first + self.triangle_lines as usize
    }
}

/// Up to sixteen meshlets, with a lane for each one's box.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Group {
    pub centre: [[f32; LANES]; 3],
    pub reach: [[f32; LANES]; 3],
    pub meshlets: [Meshlet; LANES],
}

impl Group {
    fn set_box(&mut self, lane: usize, bounds: Bounds) {
        for axis in 0..3 {
            (self.centre[axis][lane], self.reach[axis][lane]) = (bounds.centre()[axis], bounds.reach()[axis]);
        }
    }
}

/// A mesh's meshlets in one order: they fill the groups from `first_group` on.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Cut {
    pub first_group: u32,
    pub meshlets: u32,
}

impl Cut {
    /// Each group, with the number of meshlets in it.
    #[inline(always)]
    pub fn groups(self) -> impl ExactSizeIterator<Item = (usize, usize)> {
        let (first, meshlets) = (self.first_group as usize, self.meshlets as usize);
        (0..meshlets.div_ceil(LANES)).map(move |group| (first + group, (meshlets - group * LANES).min(LANES)))
    }
}

/// What the renderer knows of a mesh before it looks at the meshlets.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Summary {
    pub centre: [f32; 3],
    pub reach: [f32; 3],
    pub compact: Cut,
    /// Blended triangles must keep their order, though that makes poorer meshlets.
    pub in_order: Cut,
    pub envelope: Envelope,
}

/// A mesh cut into meshlets of up to 64 vertices. Cutting is the slow part of loading, and needs no renderer.
#[derive(Clone)]
pub struct Meshlets {
    pub(crate) summary: Summary,
    pub(crate) groups: Vec<Group>,
    /// In runs, which the library lays end to end.
    pub(crate) lines: Vec<Vec<Line>>,
    /// For a changing mesh: which of its vertices fills each place of each meshlet.
    sources: Vec<u32>,
    bounds: Bounds,
    triangles: usize,
}

impl Meshlets {
    /// Cuts up `mesh`, for any material. Fails if its lists disagree in length, or a triangle names a
    /// missing vertex.
    pub fn new(mesh: &Mesh) -> Result<Self> {
        let mut all = Self::for_alpha(mesh, Alpha::Blend)?;
        if all.summary.in_order.meshlets > 1 {
            all.summary.compact = all.append(part::compactly(mesh, 0));
        }
        Ok(all)
    }

    /// The same in half the time and memory, for materials with this kind of alpha only.
    ///
    /// With another kind it still draws, but solid meshlets blend out of order, and blended ones are slower.
    pub fn for_alpha(mesh: &Mesh, alpha: Alpha) -> Result<Self> {
        Self::cut(mesh, alpha, 0)
    }

    fn cut(mesh: &Mesh, alpha: Alpha, traits: u8) -> Result<Self> {
        mesh.check()?;
        let may_be_one = mesh.triangles.len() + mesh.lines.len() + mesh.points.len() <= MAX_TRIANGLES;
        let parts = match (alpha.blends() || may_be_one).then(|| part::in_order(mesh, traits)) {
            Some(parts) if alpha.blends() || parts.iter().all(|part| part.meshlets.len() == 1) => parts,
            _ => part::compactly(mesh, traits),
        };
        Ok(Self::of_parts(parts, Envelope::around(mesh)))
    }

    /// `count` copies of one meshlet.
    pub(crate) fn repeating(meshlet: Meshlet, lines: &[Line], bounds: Bounds, count: usize) -> Self {
        let meshlets =
            (0..count).map(|index| (Meshlet { first_line: (index * lines.len()) as u32, ..meshlet }, bounds));
        let part = Part { lines: lines.repeat(count), meshlets: meshlets.collect(), ..Part::default() };
        Self::of_parts(vec![part], (Envelope::zeroed(), Vec::new()))
    }

    fn of_parts(parts: Vec<Part>, (envelope, boxes): (Envelope, Vec<Line>)) -> Self {
        let triangles = parts.iter().map(|part| part.triangles).sum();
        let lines = if boxes.is_empty() { Vec::new() } else { vec![boxes] };
        let (groups, sources) = (Vec::new(), Vec::new());
        let mut all =
            Self { summary: Summary::zeroed(), groups, lines, sources, bounds: Bounds::EMPTY, triangles };
        let cut = all.append(parts);
        if cut.meshlets > 0 {
            all.summary = Summary { compact: cut, in_order: cut, envelope, ..all.summary };
            all.set_bounds(all.bounds);
        }
        all
    }

    fn set_bounds(&mut self, bounds: Bounds) {
        (self.bounds, self.summary.centre, self.summary.reach) =
            (bounds, bounds.centre().into(), bounds.reach().into());
    }

    /// How many triangles it draws.
    pub fn triangles(&self) -> usize {
        self.triangles
    }

    /// The box around it, before any pose.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    fn append(&mut self, parts: Vec<Part>) -> Cut {
        let mut cut = Cut { first_group: self.groups.len() as u32, meshlets: 0 };
        let mut first_line = self.lines.iter().map(Vec::len).sum::<usize>() as u32;
        for part in parts {
            for (meshlet, bounds) in part.meshlets {
                let (group, lane) = (cut.meshlets as usize / LANES, cut.meshlets as usize % LANES);
                self.groups.resize(cut.first_group as usize + group + 1, Group::zeroed());
                let group = &mut self.groups[cut.first_group as usize + group];
                group.meshlets[lane] = Meshlet { first_line: first_line + meshlet.first_line, ..meshlet };
                group.set_box(lane, bounds);
                self.bounds = self.bounds.union(bounds);
                cut.meshlets += 1;
            }
            first_line += part.lines.len() as u32;
            self.lines.push(part.lines);
            self.sources.extend(part.sources);
        }
        cut
    }
}

impl std::fmt::Debug for Meshlets {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Meshlets({} triangles in {})", self.triangles, self.summary.compact.meshlets)
    }
}
