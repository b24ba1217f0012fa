//! Decides which triangles make a meshlet.

use super::weld::Welded;
use super::{MAX_TRIANGLES, MAX_VERTICES};

/// One meshlet's share of a mesh.
#[derive(Default)]
pub struct Patch {
    /// Indices into the mesh's vertices.
    pub vertices: Vec<u32>,
    /// Indices into `vertices`.
    pub triangles: Vec<[u8; 3]>,
}

/// Fills one patch after another.
struct Cutter<F> {
    patch: Patch,
    /// Each mesh vertex's place in the patch.
    places: Vec<Option<u8>>,
    finished: F,
}

impl<F: FnMut(&Patch)> Cutter<F> {
    fn new(mesh: &Welded, finished: F) -> Self {
        Self { patch: Patch::default(), places: vec![None; mesh.vertices.len()], finished }
    }

    fn has_room(&self, triangle: [u32; 3]) -> bool {
        let new = triangle.iter().filter(|&&vertex| self.places[vertex as usize].is_none()).count();
        self.patch.vertices.len() + new <= MAX_VERTICES && self.patch.triangles.len() < MAX_TRIANGLES
    }

    /// Starts a new patch if this one is too full.
    fn add(&mut self, triangle: [u32; 3]) {
        if !self.has_room(triangle) {
            self.finish();
        }
        let Patch { vertices, triangles } = &mut self.patch;
        triangles.push(triangle.map(|vertex| {
            *self.places[vertex as usize].get_or_insert_with(|| {
                vertices.push(vertex);
                vertices.len() as u8 - 1
            })
        }));
    }

    fn finish(&mut self) {
        if !self.patch.triangles.is_empty() {
            (self.finished)(&self.patch);
        }
        self.patch.vertices.drain(..).for_each(|vertex| self.places[vertex as usize] = None);
        self.patch.triangles.clear();
    }
}

/// Keeps the triangles in the order given.
pub fn in_order(mesh: &Welded, finished: impl FnMut(&Patch)) {
    let mut cutter = Cutter::new(mesh, finished);
    mesh.triangles.iter().for_each(|&triangle| cutter.add(triangle));
    cutter.finish();
}

/// Grows each patch outwards from a seed, so that it shares many vertices and touches few regions.
/// `seeds` lists every triangle.
pub fn compactly(mesh: &Welded, seeds: &[usize], finished: impl FnMut(&Patch)) {
    let (starts, users) = users_of_vertices(mesh);
    let mut taken = vec![false; mesh.triangles.len()];
    let mut cutter = Cutter::new(mesh, finished);
    for &seed in seeds {
        if std::mem::replace(&mut taken[seed], true) {
            continue;
        }
        let known = cutter.patch.vertices.len();
        cutter.add(mesh.triangles[seed]);
        let mut visited = if cutter.patch.triangles.len() == 1 { 0 } else { known };
        while let Some(&vertex) = cutter.patch.vertices.get(visited) {
            // The hub of a huge fan must not be walked whole for each of its patches.
            let users = &users[starts[vertex as usize]..starts[vertex as usize + 1]];
            for &user in users.iter().take(MAX_TRIANGLES) {
                let triangle = mesh.triangles[user as usize];
                if !taken[user as usize] && cutter.has_room(triangle) {
                    taken[user as usize] = true;
                    cutter.add(triangle);
                }
            }
            visited += 1;
        }
    }
    cutter.finish();
}

/// The triangles that use vertex `v` are `users[starts[v]..starts[v + 1]]`.
fn users_of_vertices(mesh: &Welded) -> (Vec<usize>, Vec<u32>) {
    let corners = mesh.triangles.as_flattened();
    let mut starts = vec![0; mesh.vertices.len() + 1];
    corners.iter().for_each(|&vertex| starts[vertex as usize] += 1);
    for vertex in 1..starts.len() {
        starts[vertex] += starts[vertex - 1];
    }
    let mut users = vec![0; corners.len()];
    for (corner, &vertex) in corners.iter().enumerate().rev() {
        starts[vertex as usize] -= 1;
        users[starts[vertex as usize]] = (corner / 3) as u32;
    }
    (starts, users)
}
