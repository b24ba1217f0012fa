//! Meshes that change from frame to frame. While only the vertices do, the meshlets are filled again, not cut again.

use super::part::{has_colours, lay_out};
use super::weld::{face_normal, vertex};
use super::{CHANGING, Meshlets};
use crate::lanes::LANES;
use crate::{Alpha, Bounds, Mesh, Result};

/// Cuts one mesh after another into [`Meshlets`], for [`Renderer::set_mesh`](crate::Renderer::set_mesh).
#[derive(Debug, Default)]
pub struct ChangingMesh {
    /// The last mesh that was cut, without its vertices.
    outline: Mesh,
    /// `None` if it cannot be filled again.
    traits: Option<Traits>,
    meshlets: Option<Meshlets>,
}

/// What else decides how a mesh is cut: its number of vertices, and whether it blends, has normals, and has colours.
type Traits = (usize, [bool; 3]);

impl ChangingMesh {
    /// The meshlets of `mesh`. If it joins its vertices as the last one did, this is quick and allocates nothing.
    pub fn cut(&mut self, mesh: &Mesh, alpha: Alpha) -> Result<&Meshlets> {
        mesh.check()?;
        // Cutting leaves out what is not finite, and adds a rig that refilling knows nothing of.
        let is_plain = !mesh.is_deformable() && mesh.positions.iter().all(|position| position.is_finite());
        let traits = (mesh.positions.len(), [alpha.blends(), mesh.normals.is_empty(), has_colours(mesh)]);
        let (Mesh { triangles, lines, points, .. }, last) = (mesh, &self.outline);
        let is_same = is_plain
            && self.traits == Some(traits)
            && (triangles, lines, points) == (&last.triangles, &last.lines, &last.points);
        let meshlets = match self.meshlets.take().filter(|_| is_same) {
            Some(meshlets) => meshlets.refilled(mesh),
            None => {
                let (triangles, lines, points) = (triangles.clone(), lines.clone(), points.clone());
                self.outline = Mesh { triangles, lines, points, ..Mesh::default() };
                self.traits = is_plain.then_some(traits);
                let meshlets = Meshlets::cut(mesh, alpha, CHANGING)?;
                Meshlets { lines: vec![meshlets.lines.concat()], ..meshlets }
            }
        };
        Ok(self.meshlets.insert(meshlets))
    }
}

impl Meshlets {
    /// Its lines must be one run.
    fn refilled(mut self, mesh: &Mesh) -> Self {
        let (mut rest, mut all) = (&self.sources[..], Bounds::EMPTY);
        for index in 0..self.summary.compact.meshlets as usize {
            let (group, lane) = (&mut self.groups[index / LANES], index % LANES);
            let meshlet = group.meshlets[lane];
            let sources = rest.split_off(..meshlet.plane(1) * LANES).expect("each place has a source");
            let bounds = lay_out(&mut self.lines[0], meshlet, |place| {
                let face = sources.as_chunks().0.get(place / 3).filter(|_| meshlet.is_flat());
                let own = || mesh.normals.get(sources[place] as usize).copied().unwrap_or_default();
                vertex(mesh, sources[place] as usize, face.map_or_else(own, |&face| face_normal(mesh, face)))
            });
            group.set_box(lane, bounds);
            all = all.union(bounds);
        }
        self.set_bounds(all);
        self
    }
}
