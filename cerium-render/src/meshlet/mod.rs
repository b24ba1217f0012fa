//! A mesh as the SPEs want it: in pieces that are small enough to cull, copy and transform whole.

mod cut;
mod weld;

use crate::lanes::{LANES, Line};
use crate::{Bounds, Mesh, Result};
use bytemuck::{Pod, Zeroable};
use cut::Patch;
use glam::{Vec3, Vec4};
use weld::Welded;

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
    pub triangle_lines: u16,
}

impl Meshlet {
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
pub(crate) struct Shape {
    pub centre: [f32; 3],
    pub reach: [f32; 3],
    pub compact: Cut,
    /// Blended triangles must keep their order, though that makes poorer meshlets.
    pub in_order: Cut,
}

/// A mesh cut into meshlets of up to 64 vertices. Cutting is the slow part of loading, and needs no renderer.
#[derive(Clone)]
pub struct Meshlets {
    pub(crate) shape: Shape,
    pub(crate) groups: Vec<Group>,
    pub(crate) lines: Vec<Line>,
    bounds: Bounds,
    triangles: usize,
}

impl Meshlets {
    /// Cuts up `mesh`. Fails if its lists disagree in length, or a triangle names a missing vertex.
    pub fn new(mesh: &Mesh) -> Result<Self> {
        mesh.check()?;
        let planes = if mesh.colours.iter().all(|&colour| colour == Vec4::ONE) { COLOUR } else { PLANES };
        let mesh = weld::weld(mesh);
        let (groups, lines, triangles) = (Vec::new(), Vec::new(), mesh.triangles.len());
        let mut all = Self { shape: Shape::zeroed(), groups, lines, bounds: Bounds::EMPTY, triangles };

        let mut in_order = Cut::zeroed();
        cut::in_order(&mesh, |patch| all.push(&mesh, planes, patch, &mut in_order));
        let mut compact = in_order;
        if in_order.meshlets > 1 {
            compact = Cut { first_group: all.groups.len() as u32, meshlets: 0 };
            cut::compactly(&mesh, all.bounds, |patch| all.push(&mesh, planes, patch, &mut compact));
        }
        if triangles > 0 {
            let (centre, reach) = (all.bounds.centre().into(), all.bounds.reach().into());
            all.shape = Shape { centre, reach, compact, in_order };
        }
        Ok(all)
    }

    /// How many triangles it draws.
    pub fn triangles(&self) -> usize {
        self.triangles
    }

    /// The box around its triangles.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    fn push(&mut self, mesh: &Welded, planes: usize, patch: &Patch, cut: &mut Cut) {
        let vertex =
            |place| &mesh.vertices[*patch.vertices.get(place).unwrap_or(&patch.vertices[0]) as usize];
        let meshlet = Meshlet {
            first_line: self.lines.len() as u32,
            plane_lines: patch.vertices.len().div_ceil(LANES) as u8,
            planes: planes as u8,
            triangle_lines: patch.triangles.len().div_ceil(LANES) as u16,
        };
        self.lines.resize(self.lines.len() + meshlet.triangles().end, [0; LANES]);
        let words = self.lines[meshlet.first_line as usize..].as_flattened_mut();
        let plane_words = meshlet.plane(1) * LANES;
        for place in 0..plane_words {
            let numbers: &[i32; PLANES] = bytemuck::cast_ref(vertex(place));
            (0..planes).for_each(|plane| words[plane * plane_words + place] = numbers[plane]);
        }
        for (word, &[a, b, c]) in words[planes * plane_words..].iter_mut().zip(&patch.triangles) {
            *word = i32::from_le_bytes([a, b, c, 0]);
        }

        let bounds =
            Bounds::around((0..patch.vertices.len()).map(|place| Vec3::from(vertex(place).position)));
        self.bounds = self.bounds.union(bounds);
        let (group, lane) =
            (cut.first_group as usize + cut.meshlets as usize / LANES, cut.meshlets as usize % LANES);
        self.groups.resize(group + 1, Group::zeroed());
        let group = &mut self.groups[group];
        group.meshlets[lane] = meshlet;
        for axis in 0..3 {
            (group.centre[axis][lane], group.reach[axis][lane]) =
                (bounds.centre()[axis], bounds.reach()[axis]);
        }
        cut.meshlets += 1;
    }
}

impl std::fmt::Debug for Meshlets {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Meshlets({} triangles in {})", self.triangles, self.shape.compact.meshlets)
    }
}
