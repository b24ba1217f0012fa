//! The meshes, tapestries and materials that a renderer holds in main memory.
//!
//! They come in once, as meshlets, tiles and paints, and tasks fetch what they need in every frame.
//! Each kind lies in one buffer, so a task declares a handful of ranges however large the scene is.

use crate::lanes::Line;
use crate::meshlet::{Group, Summary};
use crate::paint::Paint;
use crate::shader::{Register, pixel, vertex};
use crate::tapestry::{Layout, Tile};
use crate::{
    Error, JointMatrix, Material, MaterialId, MeshId, Meshlets, Particle, Result, Tapestry, TapestryId,
};
use bytemuck::{Pod, Zeroable};
use cerium_core::{Buffer, Reach, TaskManager};
use rayon::prelude::*;
use std::ops::Range;

/// Keeps the number of every tile and line within 30 bits.
const MAX_GIGABYTES: usize = 64;
/// The most bytes that a buffer keeps spare. The system gives them no memory until they are written.
const MOST_SPARE: usize = 1 << 30;
/// A copy's time goes to the system, which clears each fresh page. So threads share it out by huge pages.
const WORDS_A_COPY: usize = 1 << 19;

pub struct Library {
    /// By [`MeshId`].
    pub summaries: Buffer<Summary>,
    pub groups: Shelf<Group>,
    pub lines: Shelf<Line>,
    /// By [`MaterialId`].
    pub paints: Buffer<Paint>,
    /// Tile after tile.
    pub texels: Shelf<i32>,
    pub vertex_shaders: Register<vertex::Kernel>,
    pub pixel_shaders: Register<pixel::Kernel>,
    /// Whether any material has ever taken meshes out of their boxes.
    pub reshapes: bool,
    meshes: Vec<MeshRoom>,
    /// By [`TapestryId`], with the room that each has among the texels.
    layouts: Vec<(Layout, Range<usize>)>,
    /// By [`MaterialId`].
    pub materials: Vec<Material>,
}

#[derive(Clone, Default)]
struct MeshRoom {
    groups: Range<usize>,
    lines: Range<usize>,
    /// If it is a ring of particles: its lines, and how many it has been given.
    ring: usize,
    emitted: usize,
}

impl Library {
    pub fn new(tasks: &mut TaskManager) -> Self {
        Self {
            summaries: tasks.buffer_from(&[Summary::zeroed()]),
            groups: Shelf::new(tasks, "meshes"),
            lines: Shelf::new(tasks, "meshes"),
            paints: tasks.buffer_from(&[Paint::new(&Material::default(), None)]),
            texels: Shelf::new(tasks, "textures"),
            vertex_shaders: Register::new(),
            pixel_shaders: Register::new(),
            reshapes: false,
            meshes: vec![MeshRoom::default()],
            layouts: Vec::new(),
            materials: vec![Material::default()],
        }
    }

    pub fn add_mesh(&mut self, tasks: &mut TaskManager, mesh: &Meshlets) -> Result<MeshId> {
        let id = MeshId(tasks.extend(self.summaries, &[Summary::zeroed()])? as u32);
        self.meshes.push(MeshRoom::default());
        self.set_mesh(tasks, id, mesh).map(|()| id)
    }

    pub fn set_mesh(&mut self, tasks: &mut TaskManager, id: MeshId, mesh: &Meshlets) -> Result<()> {
        let room = self.meshes.get_mut(id.0 as usize).filter(|_| id.0 != 0).ok_or(Error::UnknownDraw)?;
        let count = mesh.lines.iter().map(Vec::len).sum();
        copy_runs(self.lines.fit(tasks, &mut room.lines, count)?, &mesh.lines);
        let (first_line, groups) =
            (room.lines.start as u32, self.groups.fit(tasks, &mut room.groups, mesh.groups.len())?);
        groups.copy_from_slice(&mesh.groups);
        groups
            .iter_mut()
            .flat_map(|group| &mut group.meshlets)
            .for_each(|meshlet| meshlet.first_line += first_line);
        room.ring =
            if mesh.groups.first().is_some_and(|group| group.meshlets[0].is_particles()) { count } else { 0 };

        let mut summary = mesh.summary;
        summary.envelope.first_line += first_line;
        summary.compact.first_group += room.groups.start as u32;
        summary.in_order.first_group += room.groups.start as u32;
        tasks.write(self.summaries)?[id.0 as usize] = summary;
        Ok(())
    }

    pub fn emit(
        &mut self,
        tasks: &mut TaskManager,
        id: MeshId,
        particles: impl Iterator<Item = Particle>,
    ) -> Result<()> {
        let room =
            self.meshes.get_mut(id.0 as usize).filter(|room| room.ring > 0).ok_or(Error::UnknownDraw)?;
        let (ring, mut latest) =
            (&mut tasks.write(self.lines.buffer)?[room.lines.start..][..room.ring], None);
        for particle in particles {
            particle.write(ring, room.emitted);
            room.emitted += 1;
            latest = Some(particle.position).filter(|position| position.is_finite()).or(latest);
        }
        if let Some(position) = latest {
            // It gives them their turn among what blends.
            tasks.write(self.summaries)?[id.0 as usize].centre = position.into();
        }
        Ok(())
    }

    pub fn add_tapestry(&mut self, tasks: &mut TaskManager, tapestry: &Tapestry) -> Result<TapestryId> {
        let mut room = 0..0;
        let layout = self.shelve(tasks, &mut room, tapestry)?;
        self.layouts.push((layout, room));
        Ok(TapestryId(self.layouts.len() as u32 - 1))
    }

    pub fn set_tapestry(
        &mut self,
        tasks: &mut TaskManager,
        id: TapestryId,
        tapestry: &Tapestry,
    ) -> Result<()> {
        let (before, mut room) = self.layouts.get(id.0 as usize).ok_or(Error::UnknownTapestry)?.clone();
        let layout = self.shelve(tasks, &mut room, tapestry)?;
        self.layouts[id.0 as usize] = (layout, room);
        if (layout.size, layout.first_tile) != (before.size, before.first_tile) {
            let paints = tasks.write(self.paints)?.iter_mut().zip(&self.materials);
            paints.filter(|(_, own)| own.tapestry == Some(id)).for_each(|(paint, _)| paint.tapestry = layout);
        }
        Ok(())
    }

    fn shelve(
        &mut self,
        tasks: &mut TaskManager,
        room: &mut Range<usize>,
        tapestry: &Tapestry,
    ) -> Result<Layout> {
        let places = self.texels.fit(tasks, room, tapestry.texels.len())?.par_chunks_mut(WORDS_A_COPY);
        places
            .zip(tapestry.texels.par_chunks(WORDS_A_COPY))
            .for_each(|(place, texels)| place.copy_from_slice(texels));
        let (first_tile, mut layout) =
            ((room.start * size_of::<i32>() / size_of::<Tile>()) as i32, tapestry.layout);
        layout.first_tile.iter_mut().for_each(|tile| *tile += first_tile);
        Ok(layout)
    }

    pub fn layout(&self, id: TapestryId) -> Result<Layout> {
        self.layouts.get(id.0 as usize).map(|&(layout, _)| layout).ok_or(Error::UnknownTapestry)
    }

    pub fn add_material(&mut self, tasks: &mut TaskManager, material: &Material) -> Result<MaterialId> {
        let paint = self.paint(material)?;
        let id = tasks.extend(self.paints, &[paint])?;
        self.materials.push(*material);
        Ok(MaterialId(id as u32))
    }

    pub fn set_material(
        &mut self,
        tasks: &mut TaskManager,
        id: MaterialId,
        material: &Material,
    ) -> Result<()> {
        let paint = self.paint(material)?;
        *self.materials.get_mut(id.0 as usize).ok_or(Error::UnknownDraw)? = *material;
        tasks.write(self.paints)?[id.0 as usize] = paint;
        Ok(())
    }

    fn paint(&mut self, material: &Material) -> Result<Paint> {
        let layout = material.tapestry.map(|id| self.layout(id));
        let mut paint = Paint::new(material, layout.transpose()?);
        paint.vertex_shader =
            self.vertex_shaders.number(material.vertex_shader.map(|shader| shader.program))?;
        paint.pixel_shader = self.pixel_shaders.number(material.pixel_program().map(|shader| shader.0))?;
        self.reshapes |= paint.reshapes();
        Ok(paint)
    }

    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        tasks.free(self.summaries)?;
        tasks.free(self.groups.buffer)?;
        tasks.free(self.lines.buffer)?;
        tasks.free(self.paints)?;
        Ok(tasks.free(self.texels.buffer)?)
    }
}

/// The library and the poses, as sight and geometry tasks reach it.
#[derive(Clone, Copy)]
pub struct Meshes<'a> {
    pub groups: Reach<'a, Group>,
    pub lines: Reach<'a, Line>,
    pub paints: Reach<'a, Paint>,
    pub joints: Reach<'a, JointMatrix>,
    pub weights: Reach<'a, f32>,
}

/// The same, as a task declares them.
type Reaches<'a> =
    (Reach<'a, Group>, Reach<'a, Line>, Reach<'a, Paint>, Reach<'a, JointMatrix>, Reach<'a, f32>);

impl<'a> From<Reaches<'a>> for Meshes<'a> {
    fn from((groups, lines, paints, joints, weights): Reaches<'a>) -> Self {
        Self { groups, lines, paints, joints, weights }
    }
}

/// A large buffer that is handed out from its start. Growing moves all that it holds, so it grows in long strides.
pub struct Shelf<T> {
    pub buffer: Buffer<T>,
    used: usize,
    what: &'static str,
}

impl<T: Pod> Shelf<T> {
    fn new(tasks: &mut TaskManager, what: &'static str) -> Self {
        Self { buffer: tasks.buffer(0), used: 0, what }
    }

    /// The first `count` elements of a `room`, which moves if it is too small. It then at least doubles, so all
    /// that it ever leaves behind is less than it holds.
    fn fit<'a>(
        &mut self,
        tasks: &'a mut TaskManager,
        room: &mut Range<usize>,
        count: usize,
    ) -> Result<&'a mut [T]> {
        if count > room.len() {
            let needed = self.used + count.max(2 * room.len());
            if (needed * size_of::<T>()) as u64 >> 30 >= MAX_GIGABYTES as u64 {
                return Err(Error::Full { what: self.what, limit: MAX_GIGABYTES });
            }
            if needed > tasks.len(self.buffer)? {
                let spare = (15 * needed).min(MOST_SPARE / size_of::<T>());
                tasks.resize(self.buffer, needed + spare).or_else(|_| tasks.resize(self.buffer, needed))?;
            }
            *room = std::mem::replace(&mut self.used, needed)..needed;
        }
        Ok(&mut tasks.write(self.buffer)?[room.start..][..count])
    }
}

fn copy_runs(to: &mut [Line], runs: &[Vec<Line>]) {
    match runs.split_at(runs.len() / 2) {
        ([], last) => to.copy_from_slice(last.first().map_or(&[], Vec::as_slice)),
        (first, second) => {
            let (front, back) = to.split_at_mut(first.iter().map(Vec::len).sum());
            rayon::join(|| copy_runs(front, first), || copy_runs(back, second));
        }
    }
}
