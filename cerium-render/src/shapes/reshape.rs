//! Changing and joining meshes.

use foldhash::HashMap;
use glam::{Affine3A, Mat3A, Quat, Vec2, Vec3, Vec4};

use crate::{Influence, Mesh, MorphTarget};

/// Changing a mesh. Each method takes the mesh and gives it back, so that they chain.
impl Mesh {
    /// Moves it.
    #[must_use]
    pub fn moved(mut self, by: Vec3) -> Self {
        self.positions.iter_mut().for_each(|position| *position += by);
        self
    }

    /// Turns it about the origin.
    #[must_use]
    pub fn rotated(self, by: Quat) -> Self {
        self.transformed(Affine3A::from_quat(by))
    }

    /// Scales it about the origin.
    #[must_use]
    pub fn scaled(self, by: f32) -> Self {
        self.stretched(Vec3::splat(by))
    }

    /// Scales it by another amount along each axis. A negative amount mirrors.
    #[must_use]
    pub fn stretched(self, by: Vec3) -> Self {
        self.transformed(Affine3A::from_scale(by))
    }

    /// Applies any matrix. Normals follow, and a mirror keeps the outside out.
    #[must_use]
    pub fn transformed(mut self, by: impl Into<Affine3A>) -> Self {
        let by: Affine3A = by.into();
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = by.matrix3;
        let mirrors = by.matrix3.determinant() < 0.0;
        // Unlike the inverse, the cofactors exist for a matrix that flattens too.
        let bend = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * if mirrors { -1.0 } else { 1.0 };
        for target in &mut self.morph_targets {
            target.positions.iter_mut().for_each(|shift| *shift = by.transform_vector3(*shift));
            for (shift, &normal) in target.normals.iter_mut().zip(&self.normals) {
                *shift = bend * *shift / (bend * normal).length().max(f32::MIN_POSITIVE);
            }
        }
        self.positions.iter_mut().for_each(|position| *position = by.transform_point3(*position));
        self.normals.iter_mut().for_each(|normal| *normal = (bend * *normal).normalize_or(*normal));
        if mirrors {
            self.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        self
    }

    /// Moves each vertex by a function. If the mesh has normals, it is then made [`smooth`](Self::smooth).
    #[must_use]
    pub fn bent(mut self, mut place: impl FnMut(Vec3) -> Vec3) -> Self {
        self.positions.iter_mut().for_each(|position| *position = place(*position));
        if self.normals.is_empty() { self } else { self.smooth() }
    }

    /// Shows its inside in place of its outside, as for a room.
    #[must_use]
    pub fn inside_out(mut self) -> Self {
        let morphed = self.morph_targets.iter_mut().flat_map(|target| &mut target.normals);
        self.normals.iter_mut().chain(morphed).for_each(|normal| *normal = -*normal);
        self.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        self
    }

    /// Gives every vertex one colour, which it keeps when it is joined to other meshes.
    #[must_use]
    pub fn coloured(self, colour: Vec4) -> Self {
        self.painted(|_, _| colour)
    }

    /// Colours each vertex by a function of its position and its normal, which is zero if it has none.
    #[must_use]
    pub fn painted(mut self, mut colour: impl FnMut(Vec3, Vec3) -> Vec4) -> Self {
        let normals = self.normals.iter().copied().chain(std::iter::repeat(Vec3::ZERO));
        self.colours = self.positions.iter().zip(normals).map(|(&at, normal)| colour(at, normal)).collect();
        self
    }

    /// Repeats its texture so many times, across and down.
    #[must_use]
    pub fn tiled(mut self, repeats: Vec2) -> Self {
        self.uvs.iter_mut().for_each(|uv| *uv *= repeats);
        self
    }

    /// Shows its facets: each triangle gets corners of its own, with the triangle's normal.
    #[must_use]
    pub fn flat(mut self) -> Self {
        // Such a mesh stays as it is, and is refused with a reason when it is added.
        if self.check().is_err() {
            return self;
        }
        let normals = Vec::from_iter(self.triangles.iter().flat_map(|&corners| [self.facing(corners); 3]));
        let lists = [self.triangles.as_flattened_mut(), self.lines.as_flattened_mut(), &mut self.points];
        let renumber = |(corner, new): (&mut u32, u32)| std::mem::replace(corner, new) as usize;
        let sources = Vec::from_iter(lists.into_iter().flatten().zip(0..).map(renumber));
        let vertices = self.positions.len();
        pick(&mut self.positions, vertices, &sources);
        pick(&mut self.uvs, vertices, &sources);
        pick(&mut self.colours, vertices, &sources);
        pick(&mut self.influences, vertices, &sources);
        for target in &mut self.morph_targets {
            pick(&mut target.positions, vertices, &sources);
            target.normals.clear();
        }
        self.normals = normals;
        self.normals.resize(sources.len(), Vec3::Y);
        self
    }

    /// Hides its facets: vertices in one place share the mean normal of the triangles there.
    #[must_use]
    pub fn smooth(mut self) -> Self {
        if self.check().is_err() {
            return self;
        }
        // Adding zero turns -0 into 0.
        let place = |position: &Vec3| (position + 0.0).to_array().map(f32::to_bits);
        let mut firsts = HashMap::default();
        let twins =
            self.positions.iter().enumerate().map(|(vertex, at)| *firsts.entry(place(at)).or_insert(vertex));
        let twins = Vec::from_iter(twins);
        let mut sums = vec![Vec3::ZERO; twins.len()];
        for &corners in &self.triangles {
            let facing = self.facing(corners);
            for first in 0..3 {
                let [at, next, last] =
                    [0, 1, 2].map(|step| self.positions[corners[(first + step) % 3] as usize]);
                // Weighed by its angle, a face counts the same however it is cut into triangles.
                let angle = libm::atan2f((next - at).cross(last - at).length(), (next - at).dot(last - at));
                sums[twins[corners[first] as usize]] += facing * angle;
            }
        }
        self.normals = twins.iter().map(|&twin| sums[twin].normalize_or(Vec3::Y)).collect();
        self.morph_targets.iter_mut().for_each(|target| target.normals.clear());
        self
    }

    /// One mesh of many, which draws faster than they would apart.
    pub fn join(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self::default(), Self::joined)
    }

    /// Adds another mesh to it. A part that lacks what the other has keeps its look: it gets flat normals, white,
    /// or morph targets that move nothing.
    #[must_use]
    pub fn joined(mut self, mut other: Self) -> Self {
        match (self.normals.is_empty(), other.normals.is_empty()) {
            _ if self.positions.is_empty() => return other,
            (true, false) => self = self.flat(),
            (false, true) => other = other.flat(),
            _ => {}
        }
        let each = self.influences_a_vertex().max(other.influences_a_vertex());
        let targets = self.morph_targets.len().max(other.morph_targets.len());
        for part in [&mut self, &mut other] {
            part.widen_influences(each);
            part.morph_targets.resize(targets, MorphTarget::default());
        }
        let counts = [self.positions.len(), other.positions.len()];
        for (target, more) in self.morph_targets.iter_mut().zip(other.morph_targets) {
            append(&mut target.positions, more.positions, counts, Vec3::ZERO);
            append(&mut target.normals, more.normals, counts, Vec3::ZERO);
        }
        append(&mut self.uvs, other.uvs, counts, Vec2::ZERO);
        append(&mut self.colours, other.colours, counts, Vec4::ONE);
        self.positions.extend(other.positions);
        self.normals.extend(other.normals);
        self.influences.extend(other.influences);
        let renumber = |vertex: u32| vertex.saturating_add(counts[0] as u32);
        self.triangles.extend(other.triangles.into_iter().map(|corners| corners.map(renumber)));
        self.lines.extend(other.lines.into_iter().map(|ends| ends.map(renumber)));
        self.points.extend(other.points.into_iter().map(renumber));
        self
    }

    fn facing(&self, corners: [u32; 3]) -> Vec3 {
        let [a, b, c] = corners.map(|corner| self.positions[corner as usize]);
        (b - a).cross(c - a).normalize_or_zero()
    }

    fn widen_influences(&mut self, each: usize) {
        let had = self.influences_a_vertex();
        if had < each {
            let spare = std::iter::repeat_n(Influence::default(), each - had);
            let widened =
                |vertex: usize| self.influences[vertex * had..][..had].iter().copied().chain(spare.clone());
            self.influences = (0..self.positions.len()).flat_map(widened).collect();
        }
    }
}

/// Keeps what a list holds for the vertices `sources`, in that order.
fn pick<T: Copy>(list: &mut Vec<T>, vertices: usize, sources: &[usize]) {
    let each = list.len() / vertices.max(1);
    *list = sources.iter().flat_map(|source| &list[source * each..][..each]).copied().collect();
}

/// Joins two lists of an attribute. Where only one is empty, its vertices get `missing`.
fn append<T: Copy>(list: &mut Vec<T>, more: Vec<T>, counts: [usize; 2], missing: T) {
    match (list.is_empty(), more.is_empty()) {
        (true, false) => list.resize(counts[0], missing),
        (false, true) => list.resize(list.len() + counts[1], missing),
        _ => {}
    }
    list.extend(more);
}
