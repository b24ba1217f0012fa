//! The meshes, tapestries and materials that a renderer holds in main memory.
//!
//! Each kind lies in one buffer, so a task declares a handful of ranges however large the scene is.

use crate::lanes::{LANES, Line};
use crate::material::Paint;
use crate::meshlet::{Group, Shape};
use crate::tapestry::{Layout, Tile};
use crate::{Error, Material, MaterialId, MeshId, Meshlets, Result, Tapestry, TapestryId};
use bytemuck::{Pod, Zeroable};
use cerium_core::{Buffer, TaskManager};
use rayon::prelude::*;

/// Keeps the number of every tile and line within 30 bits.
const MAX_GIGABYTES: usize = 64;
/// The most bytes that a buffer keeps spare. The system gives them no memory until they are written.
const MOST_SPARE: usize = 1 << 30;
/// A copy's time goes to the system, which clears each fresh page. So threads share it out by huge pages.
const WORDS_A_COPY: usize = 1 << 19;

pub struct Library {
    /// By [`MeshId`].
    pub shapes: Buffer<Shape>,
    pub groups: Buffer<Group>,
    pub lines: Buffer<Line>,
    /// By [`MaterialId`].
    pub paints: Buffer<Paint>,
    /// Tile after tile.
    pub texels: Buffer<i32>,
    /// By [`TapestryId`].
    layouts: Vec<Layout>,
    /// The rest of these two buffers is spare.
    lines_used: usize,
    texels_used: usize,
}

impl Library {
    pub fn new(tasks: &mut TaskManager) -> Self {
        Self {
            shapes: tasks.buffer_from(&[Shape::zeroed()]),
            groups: tasks.buffer(0),
            lines: tasks.buffer(0),
            paints: tasks.buffer_from(&[Paint::new(&Material::default(), None)]),
            texels: tasks.buffer(0),
            layouts: Vec::new(),
            lines_used: 0,
            texels_used: 0,
        }
    }

    pub fn add_mesh(&mut self, tasks: &mut TaskManager, mesh: &Meshlets) -> Result<MeshId> {
        let (first_line, count) = (self.lines_used, mesh.lines.iter().map(Vec::len).sum());
        let mut room = take_room(tasks, self.lines, &mut self.lines_used, count, "meshes")?;
        let places: Vec<_> = mesh.lines.iter().flat_map(|run| room.split_off_mut(..run.len())).collect();
        places.into_par_iter().zip(&mesh.lines).for_each(|(place, run)| place.copy_from_slice(run));

        let first_group = extend(tasks, self.groups, &mesh.groups, "meshes")?;
        for group in &mut tasks.write(self.groups)?[first_group..] {
            (0..LANES).for_each(|lane| group.meshlets[lane].first_line += first_line as u32);
        }
        let mut shape = mesh.shape;
        shape.envelope.first_line += first_line as u32;
        shape.compact.first_group += first_group as u32;
        shape.in_order.first_group += first_group as u32;
        Ok(MeshId(extend(tasks, self.shapes, &[shape], "meshes")? as u32))
    }

    pub fn add_tapestry(&mut self, tasks: &mut TaskManager, tapestry: &Tapestry) -> Result<TapestryId> {
        let (first_texel, texels) = (self.texels_used, &tapestry.texels);
        let room = take_room(tasks, self.texels, &mut self.texels_used, texels.len(), "textures")?;
        let copies = room.par_chunks_mut(WORDS_A_COPY).zip(texels.par_chunks(WORDS_A_COPY));
        copies.for_each(|(place, texels)| place.copy_from_slice(texels));

        let first_tile = (first_texel * size_of::<i32>() / size_of::<Tile>()) as i32;
        let mut layout = tapestry.layout;
        layout.first_tile.iter_mut().for_each(|tile| *tile += first_tile);
        self.layouts.push(layout);
        Ok(TapestryId(self.layouts.len() as u32 - 1))
    }

    pub fn add_material(&mut self, tasks: &mut TaskManager, material: &Material) -> Result<MaterialId> {
        let layout =
            material.tapestry.map(|id| self.layouts.get(id.0 as usize).ok_or(Error::UnknownTapestry));
        let paint = Paint::new(material, layout.transpose()?.copied());
        Ok(MaterialId(extend(tasks, self.paints, &[paint], "materials")? as u32))
    }

    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        tasks.free(self.shapes)?;
        tasks.free(self.groups)?;
        tasks.free(self.lines)?;
        tasks.free(self.paints)?;
        Ok(tasks.free(self.texels)?)
    }
}

fn extend<T: Pod>(
    tasks: &mut TaskManager,
    buffer: Buffer<T>,
    more: &[T],
    what: &'static str,
) -> Result<usize> {
    check_size::<T>(tasks.len(buffer)? + more.len(), what)?;
    Ok(tasks.extend(buffer, more)?)
}

/// The next `count` elements of a large buffer. Growing moves all that it holds, so it grows in long strides.
fn take_room<'a, T: Pod>(
    tasks: &'a mut TaskManager,
    buffer: Buffer<T>,
    used: &mut usize,
    count: usize,
    what: &'static str,
) -> Result<&'a mut [T]> {
    let needed = *used + count;
    check_size::<T>(needed, what)?;
    if needed > tasks.len(buffer)? {
        let spare = (15 * needed).min(MOST_SPARE / size_of::<T>());
        tasks.resize(buffer, needed + spare).or_else(|_| tasks.resize(buffer, needed))?;
    }
    Ok(&mut tasks.write(buffer)?[std::mem::replace(used, needed)..needed])
}

fn check_size<T>(len: usize, what: &'static str) -> Result<()> {
    let fits = ((len * size_of::<T>()) as u64 >> 30) < MAX_GIGABYTES as u64;
    if fits { Ok(()) } else { Err(Error::Full { what, limit: MAX_GIGABYTES }) }
}
