//! A scene's colliders: which node has which, the contacts of the last step, and the search that queries share.
//!
//! Queries use the tree that the last step built. A few colliders that have come or moved since then are kept in a
//! list of *late* ones, which is searched one by one. When there are more, the next query builds the tree again.

use cerium_core::{Buffer, TaskManager};
use cerium_render::Draw;
use foldhash::HashMap;
use glam::{Affine3A, Vec3};

use super::meet::{self, Meetings, UNTESTED};
use super::survey::{Body, Entry, Survey};
use super::sweep::Meeting;
use super::{Collider, Contact, MeshCollider, Piece, Probe, touch, tree};
use crate::{NodeId, Result};

#[derive(Default)]
pub(crate) struct Colliders {
    /// Made with the first collider.
    buffers: Option<(Survey, Meetings)>,
    /// By a node's slot, as far as the last that has had a collider.
    places: Vec<Place>,
    count: usize,
    meshes: HashMap<NodeId, (MeshCollider, Affine3A)>,
    /// Fast nodes whose next sweep starts from wherever they are when the scene next looks.
    pub unsettled: Vec<NodeId>,

    /// Whether the tree holds every collider but those of `late`, and those at or under the nodes of `moved`.
    is_current: bool,
    pub moved: Vec<NodeId>,
    late: Vec<Body>,

    pub contacts: Vec<Contact>,
    /// The answer to the last overlap query.
    pub overlaps: Vec<NodeId>,
    scratch: Scratch,
}

/// Each is one more than an index, or zero for none.
#[derive(Clone, Copy, Default)]
struct Place {
    entry: u32,
    late: u32,
}

/// Kept so that a steady step allocates nothing.
#[derive(Default)]
struct Scratch {
    with_meshes: Vec<Contact>,
    triangles: Vec<(usize, Meeting)>,
    buckets: Vec<u32>,
}

/// Changes.
impl Colliders {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        self.buffers.map_or(Ok(()), |(survey, meetings)| survey.free(tasks).and(meetings.free(tasks)))
    }

    pub fn set(&mut self, tasks: &mut TaskManager, node: NodeId, collider: Collider) -> Result<()> {
        self.remove(tasks, node)?;
        let (survey, _) = self.buffers.get_or_insert_with(|| (Survey::new(tasks), Meetings::new(tasks)));
        tasks.extend(survey.entries, &[Entry { node, collider, before: Vec3::NAN, way_back: Vec3::ZERO }])?;
        self.count += 1;
        self.places.resize(self.places.len().max(node.index() + 1), Place::default());
        self.places[node.index()].entry = self.count as u32;
        self.unsettled.extend(collider.is_fast().then_some(node));
        self.note_move(node);
        Ok(())
    }

    pub fn set_mesh(&mut self, tasks: &mut TaskManager, node: NodeId, mesh: &MeshCollider) -> Result<()> {
        self.set(tasks, node, mesh.outline)?;
        self.meshes.insert(node, (mesh.clone(), Affine3A::IDENTITY));
        Ok(())
    }

    #[inline]
    pub fn remove(&mut self, tasks: &mut TaskManager, node: NodeId) -> Result<()> {
        let Some((entries, index)) = self.locate(node) else { return Ok(()) };
        self.count -= 1;
        let list = tasks.write(entries)?;
        if list[index].collider.is_mesh() {
            self.meshes.remove(&node);
        }
        list[index] = list[self.count];
        self.places[list[index].node.index()].entry = index as u32 + 1;
        if let Some(late) = std::mem::take(&mut self.places[node.index()]).late.checked_sub(1) {
            self.late[late as usize].layers = 0;
        }
        Ok(tasks.resize(entries, self.count)?)
    }

    /// The node's next sweep will start from where it is at `world`, or from nowhere.
    pub fn settle(&mut self, tasks: &mut TaskManager, node: NodeId, world: Option<Affine3A>) -> Result<()> {
        let Some((entries, index)) = self.locate(node) else { return Ok(()) };
        let entry = &mut tasks.write(entries)?[index];
        entry.way_back = Vec3::ZERO;
        entry.before = world.map_or(Vec3::NAN, |world| world.transform_point3(entry.collider.offset));
        self.unsettled.extend((world.is_none() && entry.collider.is_fast()).then_some(node));
        Ok(())
    }

    /// Notes that a node, with all under it, is no longer where the tree has it.
    #[inline]
    pub fn note_move(&mut self, node: NodeId) {
        if self.is_current && self.moved.last() != Some(&node) {
            self.moved.push(node);
            self.is_current = self.moved.len() <= self.most_late();
        }
    }

    /// Notes that any node may have moved.
    pub fn note_all_moves(&mut self) {
        self.is_current = false;
    }

    pub fn is_current(&self) -> bool {
        self.is_current
    }

    pub fn has(&self, node: NodeId) -> bool {
        self.locate(node).is_some()
    }

    /// Lets queries find the node's collider at `world`.
    pub fn catch_up(&mut self, tasks: &mut TaskManager, node: NodeId, world: Affine3A) -> Result<()> {
        let Some((entries, index)) = self.locate(node) else { return Ok(()) };
        let (body, place) = (Body::new(&tasks.read(entries)?[index], &world), &mut self.places[node.index()]);
        if place.late == 0 {
            self.late.push(body);
            place.late = self.late.len() as u32;
        }
        self.late[place.late as usize - 1] = body;
        self.meshes.entry(node).and_modify(|(_, place)| *place = world);
        self.is_current &= self.late.len() <= self.most_late();
        Ok(())
    }

    fn most_late(&self) -> usize {
        64 + self.count / 32
    }

    #[inline]
    fn locate(&self, node: NodeId) -> Option<(Buffer<Entry>, usize)> {
        let index = self.places.get(node.index())?.entry.checked_sub(1)?;
        Some((self.buffers.as_ref()?.0.entries, index as usize))
    }
}

/// Finding contacts.
impl Colliders {
    /// Builds the tree from the places in `draws`.
    pub fn survey(&mut self, tasks: &mut TaskManager, draws: Buffer<Draw>, is_step: bool) -> Result<()> {
        let Some((survey, _)) = self.buffers else { return Ok(()) };
        survey.build(tasks, draws, is_step)?;
        let draws = tasks.read(draws)?;
        self.meshes.iter_mut().for_each(|(node, (_, world))| *world = draws[node.index()].world());
        self.late.drain(..).for_each(|body| self.places[body.node.index()].late = 0);
        self.moved.clear();
        self.is_current = true;
        Ok(())
    }

    /// Lists the contacts of a step that has left the nodes as in `draws`.
    pub fn collide(&mut self, tasks: &mut TaskManager, draws: Buffer<Draw>) -> Result<()> {
        self.contacts.clear();
        self.survey(tasks, draws, true)?;
        let Some((survey, meetings)) = &mut self.buffers else { return Ok(()) };
        let found = meetings.find(tasks, *survey)?;
        tasks.wait()?;
        let (found, bodies) = (tasks.peek(found)?, tasks.peek(survey.bodies)?);
        let body = |node: NodeId| &bodies[self.places[node.index()].entry as usize - 1];

        let Scratch { with_meshes, triangles, buckets } = &mut self.scratch;
        with_meshes.clear();
        for pair in found.iter().filter(|contact| contact.time == UNTESTED) {
            let (mesh, world) = &self.meshes[&pair.other];
            let meeting = meet_mesh(body(pair.node), mesh, world, triangles);
            with_meshes.extend(
                meeting
                    .into_iter()
                    .flat_map(|it| meet::tell(body(pair.node), body(pair.other), it))
                    .flatten(),
            );
        }
        let tested = found.iter().filter(|contact| contact.time != UNTESTED);
        meet::sort(tested.chain(&*with_meshes).copied(), &mut self.contacts, buckets);

        let entries = tasks.write(survey.entries)?;
        for swept in self.contacts.iter().rev().filter(|contact| contact.time < 1.0 && contact.depth > 0.0) {
            entries[self.places[swept.node.index()].entry as usize - 1].way_back = swept.normal * swept.depth;
        }
        Ok(())
    }

    /// Shows `visit` what lies near a probe: each piece's node, its number in its mesh, and the probe's limit
    /// to shorten.
    pub fn search(
        &self,
        tasks: &TaskManager,
        mut probe: Probe,
        visit: &mut dyn FnMut(NodeId, usize, &Piece, &mut f32),
    ) -> Result<()> {
        let Some((survey, _)) = self.buffers else { return Ok(()) };
        let mut enter = |body: &Body, probe: &mut Probe| {
            if body.is_mesh == 0 {
                return visit(body.node, 0, &Piece::Solid(body.solid), &mut probe.limit);
            }
            let (mesh, world) = &self.meshes[&body.node];
            mesh.search(world, probe, &mut |index, piece, limit| visit(body.node, index, piece, limit));
        };
        let bodies = tasks.peek(survey.bodies)?;
        tree::search(tasks.peek(survey.packs)?, bodies.len(), &mut probe, &mut |item, probe| {
            if let Place { entry: 1.., late: 0 } = self.places[bodies[item].node.index()] {
                enter(&bodies[item], probe);
            }
        });
        for body in &self.late {
            let bounds = body.solid.bounds_since(Vec3::ZERO);
            if body.layers & probe.layers != 0 && bounds.reach().is_finite() && probe.enters(bounds) {
                enter(body, &mut probe);
            }
        }
        Ok(())
    }
}

/// The one meeting that stands for all those of a body with a mesh's triangles: the first, and of those the deepest.
fn meet_mesh(
    body: &Body,
    mesh: &MeshCollider,
    world: &Affine3A,
    all: &mut Vec<(usize, Meeting)>,
) -> Option<Meeting> {
    let Body { solid, motion, .. } = *body;
    let mut probe = Probe::new(solid.centre - motion, solid.reach(), motion, 1.0, Collider::ALL);
    all.clear();
    mesh.search(world, &mut probe, &mut |index, piece, _| {
        all.extend(touch(&solid, motion, piece).map(|it| (index, it)))
    });
    // The floor that a fast ball rolls on must not hide the wall that it runs into.
    let deepest = all.iter().fold(0.0, |deepest, (_, meeting)| meeting.depth.max(deepest));
    let serious = all.iter().filter(|(_, meeting)| meeting.depth >= deepest / 10.0);
    serious
        .min_by_key(|(index, it)| (it.time.to_bits(), !it.depth.to_bits(), *index))
        .map(|&(_, meeting)| meeting)
}
