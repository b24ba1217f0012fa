//! Cuts a face into triangles, though it be concave or not quite flat.

use earcut::Earcut;
use glam::Vec3;

/// Points out of the front of the face, and is twice as long as its area.
pub fn area_normal(mut corners: impl Iterator<Item = Vec3>) -> Vec3 {
    let first = corners.next().unwrap_or_default();
    let spokes = corners.map(|corner| corner - first);
    spokes.fold((Vec3::ZERO, Vec3::ZERO), |(sum, last), spoke| (sum + last.cross(spoke), spoke)).0
}

/// Keeps its working memory from one face to the next.
#[derive(Default)]
pub struct Triangulator {
    earcut: Earcut<f64>,
    corners: Vec<usize>,
}

impl Triangulator {
    /// Adds triangles that cover the face with these vertices, and that face its way.
    #[inline]
    pub fn cut(&mut self, face: &[u32], positions: &[Vec3], triangles: &mut Vec<[u32; 3]>) {
        let at = |vertex: u32| positions[vertex as usize];
        match *face {
            [a, b, c] => triangles.push([a, b, c]),
            [a, b, c, d] => {
                // If b and d lie on one side of this diagonal, it is outside the quad.
                let diagonal = at(c) - at(a);
                let [b_side, d_side] = [b, d].map(|vertex| diagonal.cross(at(vertex) - at(a)));
                let outside = b_side.dot(d_side) > 0.0;
                triangles.extend(if outside { [[a, b, d], [b, c, d]] } else { [[a, b, c], [a, c, d]] });
            }
            _ => self.cut_ears(face, at, triangles),
        }
    }

    fn cut_ears(&mut self, face: &[u32], at: impl Fn(u32) -> Vec3, triangles: &mut Vec<[u32; 3]>) {
        let normal = area_normal(face.iter().map(|&vertex| at(vertex)));
        // Seen along an axis, corners that are in line stay exactly so. Earcut's triangles run
        // counter-clockwise, so the face is seen from its front.
        let axis = normal.abs().max_position();
        let (one, other) = ((axis + 1) % 3, (axis + 2) % 3);
        let axes = if normal[axis] > 0.0 { [one, other] } else { [other, one] };
        let flat = face.iter().map(|&vertex| axes.map(|axis| f64::from(at(vertex)[axis])));
        self.earcut.earcut(flat, &[], &mut self.corners);
        triangles.extend(self.corners.as_chunks().0.iter().map(|corners| corners.map(|corner| face[corner])));
    }
}
