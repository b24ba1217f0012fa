//! A frame, as the PPE sees it: a draw list in, three arrays of tasks out.
//!
//! [`Renderer::draw`] is the way in. Its tasks are `sight`, `geometry` and `span`, to be read in that order.

use crate::faces::{self, Face};
use crate::geometry::{self, Job};
use crate::lanes::first_lanes;
use crate::library::Library;
use crate::shot::Shot;
use crate::sight::{self, DRAWS_A_TASK, Sight};
use crate::span::{self, REGION};
use crate::{
    Bounds, Camera, Draw, Error, JointMatrix, Lamp, Material, MaterialId, MeshId, Meshlets, Particle,
    Picture, Result, Settings, Surroundings, Tapestry, TapestryId, envelope,
};
use cerium_core::{AppendBuffer, Buffer, TaskManager};
use fearless_simd::dispatch;

/// Enough geometry tasks that the last to finish keeps nobody waiting long.
const TASKS_A_WORKER: usize = 8;
/// Each task leaves a page in most bins, so tiny tasks would cost the span tasks more than they save.
const LEAST_MESHLETS_A_TASK: usize = 32;
const MOST_JOBS_A_TASK: usize = 1024;

/// Holds meshes, tapestries and materials, and draws lists of them. Use it with one [`TaskManager`].
pub struct Renderer {
    /// The air, the sky and the time of the next frames.
    pub surroundings: Surroundings,
    library: Library,
    joints: Buffer<JointMatrix>,
    weights: Buffer<f32>,
    lamps: Buffer<Lamp>,
    sights: Buffer<Sight>,
    /// The sights that are not empty, in turn.
    order: Vec<Sight>,
    jobs: Buffer<Job>,
    packs: AppendBuffer,
    shadow_map: Buffer<u32>,
}

impl Renderer {
    /// A renderer that holds nothing yet.
    pub fn new(tasks: &mut TaskManager) -> Self {
        let (sights, jobs, packs) = (tasks.buffer(0), tasks.buffer(0), tasks.append_buffer(1));
        let (joints, weights, lamps) = (tasks.buffer(0), tasks.buffer(0), tasks.buffer(0));
        let (library, shadow_map, surroundings) =
            (Library::new(tasks), tasks.buffer(0), Surroundings::default());
        Self {
            surroundings,
            library,
            joints,
            weights,
            lamps,
            sights,
            order: Vec::new(),
            jobs,
            packs,
            shadow_map,
        }
    }

    /// Copies a mesh to where the SPEs reach it. Any number of draws may share it.
    pub fn add_mesh(&mut self, tasks: &mut TaskManager, mesh: &Meshlets) -> Result<MeshId> {
        self.library.add_mesh(tasks, mesh)
    }

    /// Copies a tapestry to where the SPEs reach it. Any number of materials may share it.
    pub fn add_tapestry(&mut self, tasks: &mut TaskManager, tapestry: &Tapestry) -> Result<TapestryId> {
        self.library.add_tapestry(tasks, tapestry)
    }

    /// Copies a material to where the SPEs reach it.
    pub fn add_material(&mut self, tasks: &mut TaskManager, material: &Material) -> Result<MaterialId> {
        self.library.add_material(tasks, material)
    }

    /// A material that it holds.
    pub fn material(&self, id: MaterialId) -> Result<Material> {
        self.library.materials.get(id.0 as usize).copied().ok_or(Error::UnknownDraw)
    }

    /// The width and height of a tapestry that it holds.
    pub fn tapestry_size(&self, id: TapestryId) -> Result<[u32; 2]> {
        Ok(self.library.layout(id)?.size.map(i32::cast_unsigned))
    }

    /// Replaces a mesh for all that draw it, in the old one's room if it fits.
    pub fn set_mesh(&mut self, tasks: &mut TaskManager, id: MeshId, mesh: &Meshlets) -> Result<()> {
        self.library.set_mesh(tasks, id, mesh)
    }

    /// Replaces a tapestry likewise. Its size may change.
    pub fn set_tapestry(
        &mut self,
        tasks: &mut TaskManager,
        id: TapestryId,
        tapestry: &Tapestry,
    ) -> Result<()> {
        self.library.set_tapestry(tasks, id, tapestry)
    }

    /// Replaces a material for all that draw with it.
    pub fn set_material(
        &mut self,
        tasks: &mut TaskManager,
        id: MaterialId,
        material: &Material,
    ) -> Result<()> {
        self.library.set_material(tasks, id, material)
    }

    /// Puts particles into a [ring](crate::Particles::meshlets), in place of its oldest.
    pub fn emit(
        &mut self,
        tasks: &mut TaskManager,
        ring: MeshId,
        particles: impl IntoIterator<Item = Particle>,
    ) -> Result<()> {
        self.library.emit(tasks, ring, particles.into_iter())
    }

    /// The matrices of all [skinned](Draw::skinned) draws. The caller extends it, and it or its tasks write it.
    pub fn joints(&self) -> Buffer<JointMatrix> {
        self.joints
    }

    /// The weights of all [morphed](Draw::morphed) draws, likewise.
    pub fn weights(&self) -> Buffer<f32> {
        self.weights
    }

    /// The lights, likewise. While there are none, the default light shines.
    pub fn lamps(&self) -> Buffer<Lamp> {
        self.lamps
    }

    /// A box around a draw in its present pose, in the world. It may be a little too large, never too small.
    pub fn bounds(&self, tasks: &mut TaskManager, draw: &Draw) -> Result<Bounds> {
        fn fetch<T: bytemuck::Pod>(tasks: &TaskManager, buffer: Buffer<T>, index: usize) -> Result<T> {
            tasks.peek(buffer)?.get(index).copied().ok_or(Error::UnknownDraw)
        }
        tasks.wait()?;
        let summary = fetch(tasks, self.library.summaries, draw.mesh.0 as usize)?;
        if summary.compact.meshlets == 0 {
            return Ok(Bounds::EMPTY);
        }
        envelope::posed(
            &summary,
            draw,
            |index| fetch(tasks, self.library.lines.buffer, index),
            |index| fetch(tasks, self.joints, index),
            |index| fetch(tasks, self.weights, index),
        )
    }

    /// Shows `visit` the triangles of `draws`, posed, and with billboards facing `camera`. It passes over those
    /// in any box of the world that is not `wanted`.
    pub fn visit_faces(
        &self,
        tasks: &mut TaskManager,
        (draws, camera): (Buffer<Draw>, &Camera),
        wanted: impl Fn(Bounds) -> bool,
        visit: impl FnMut(&Face),
    ) -> Result<()> {
        tasks.wait()?;
        faces::visit(tasks, (&self.library, self.joints, self.weights), (draws, camera), wanted, visit)
    }

    /// Draws one frame, after any submitted tasks that write `draws`, and waits until its pixels are finished.
    pub fn draw(
        &mut self,
        tasks: &mut TaskManager,
        draws: Buffer<Draw>,
        camera: &Camera,
        settings: &Settings,
        picture: &Picture,
    ) -> Result<()> {
        let size = [picture.width(), picture.height()].map(|side| side as i32);
        let shot =
            Shot::new((camera, size, settings), &self.surroundings, tasks.read(self.lamps)?, &self.library)?;
        if let Some(casting) = shot.for_casting() {
            tasks.resize(self.shadow_map, casting.view.size[0].pow(2) as usize)?;
            self.pass(tasks, draws, casting, self.shadow_map)?;
        }
        self.pass(tasks, draws, shot, picture.pixels)?;
        Ok(tasks.wait()?)
    }

    /// Submits the three arrays of tasks that draw a list into `pixels`.
    fn pass(
        &mut self,
        tasks: &mut TaskManager,
        draws: Buffer<Draw>,
        shot: Shot,
        pixels: Buffer<u32>,
    ) -> Result<()> {
        let (size, level) = (shot.view.size.map(|side| side as usize), shot.settings.simd.level());
        let Library { summaries, groups, lines, paints, texels, .. } = &self.library;
        let (paints, texels) = (paints.reach(..), texels.buffer.reach(..));
        let meshes = (
            groups.buffer.reach(..),
            lines.buffer.reach(..),
            paints,
            self.joints.reach(..),
            self.weights.reach(..),
        );

        let count = tasks.len(draws)?;
        tasks.resize(self.sights, count)?;
        let lists = (draws.read(..).chunks(DRAWS_A_TASK), self.sights.write(..).chunks(DRAWS_A_TASK));
        tasks.array("sight", count.div_ceil(DRAWS_A_TASK), (summaries.reach(..), meshes, lists), move |spe, (summaries, meshes, (draws, sights))| {
            dispatch!(level, s => sight::task(s, spe, &shot, summaries, meshes.into(), draws, sights))
        });

        let (job_count, jobs_a_task) = self.plan_jobs(tasks)?;
        tasks.clear(self.packs, size[1].div_ceil(REGION))?;
        let jobs = self.jobs.read(..job_count).chunks(jobs_a_task);
        let sources = (meshes, self.lamps.reach(..), draws.reach(..), jobs, self.packs.append());
        tasks.array("geometry", job_count.div_ceil(jobs_a_task), sources, move |spe, (meshes, lamps, draws, jobs, packs)| {
            dispatch!(level, s => geometry::task(s, spe, &shot, (meshes.into(), lamps), draws, jobs, packs))
        });

        let (regions, readable) =
            (pixels.grid(size, [REGION; 2]), if shot.casting { 0 } else { tasks.len(self.shadow_map)? });
        let sources = (self.packs.pages(), paints, texels, self.shadow_map.reach(..readable), regions);
        tasks.array(
            "span",
            regions.shape(),
            sources,
            move |spe, sources| dispatch!(level, s => span::task(s, spe, &shot, sources)),
        );
        Ok(())
    }

    /// Gives its memory back, which otherwise lasts as long as the manager.
    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        tasks.free(self.joints)?;
        tasks.free(self.weights)?;
        tasks.free(self.lamps)?;
        tasks.free(self.sights)?;
        tasks.free(self.jobs)?;
        tasks.free(self.shadow_map)?;
        tasks.free_append_buffer(self.packs)?;
        self.library.free(tasks)
    }

    /// Lists the meshlets in sight, in turn. Returns the number of jobs, and how many of them make a task.
    fn plan_jobs(&mut self, tasks: &mut TaskManager) -> Result<(usize, usize)> {
        let sights = tasks.read(self.sights)?;
        self.order.clear();
        self.order.extend(sights.iter().filter(|sight| sight.cut.meshlets > 0));
        self.order.sort_unstable_by_key(|sight| sight.turn);

        let count = self.order.iter().map(|sight| sight.cut.groups().len()).sum();
        tasks.resize(self.jobs, count)?;
        let (jobs, mut count, mut meshlets) = (tasks.write(self.jobs)?, 0, 0);
        for sight in &self.order {
            for (group, lanes) in sight.cut.groups() {
                jobs[count] = Job { draw: sight.draw(), group: group as u32, lanes: first_lanes(lanes) };
                count += 1;
            }
            meshlets += sight.cut.meshlets as usize;
        }
        let task_count = (meshlets / LEAST_MESHLETS_A_TASK).clamp(1, tasks.workers() * TASKS_A_WORKER);
        Ok((count, count.div_ceil(task_count).clamp(1, MOST_JOBS_A_TASK)))
    }
}
