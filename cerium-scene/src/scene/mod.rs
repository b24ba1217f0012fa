//! The scene: what a game changes, and what the renderer is given.

mod acting;
mod colliding;
mod copies;
mod looks;
mod models;
mod nodes;
mod playing;
mod stepping;

use std::mem::replace;

use cerium_core::TaskManager;
use cerium_render::{
    Bounds, Camera, Lens, Material, MaterialId, Mesh, MeshId, Meshlets, Renderer, TapestryId,
};
use glam::Affine3A;

use self::copies::Copies;
use self::looks::Looks;
pub use self::looks::{Burst, ParticlesId};
use self::models::Held;
pub use self::models::ModelId;
pub use self::nodes::Node;
use self::nodes::Record;
pub use self::playing::ClipChoice;
use crate::animate::Tracks;
use crate::behaviour::Behaviours;
use crate::collision::Colliders;
use crate::follow::Followers;
use crate::graph::{Graph, Names, Rooms};
use crate::smooth::Smoother;
use crate::{Error, NodeId, Random, Result, Texture, Transform, limits};

/// Nodes, what they show, and the SPEs that move and draw them.
///
/// At equal depth the node that was added first wins, unless a later one has the room of one that was removed.
pub struct Scene {
    tasks: TaskManager,
    renderer: Renderer,
    graph: Graph,
    /// One for each of the graph's slots.
    records: Vec<Record>,
    names: Names,
    tracks: Tracks,
    followers: Followers,
    smoother: Smoother,
    looks: Looks,
    colliders: Colliders,
    behaviours: Behaviours,
    /// The runs of the renderer's weights.
    weights: Rooms,
    shapes: Vec<HeldShape>,
    models: Vec<Held>,
    copies: Copies,
    /// From the oldest to the newest.
    cameras: Vec<(NodeId, Lens)>,
    /// The one of them that was chosen.
    camera: NodeId,
    /// How often it was cleared. Shapes and models carry this, so that older ones are refused.
    era: u32,
    /// The time at which the clips are posed next.
    now: f64,
}

/// A mesh and a material that a scene holds. Any number of its nodes may show them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    mesh: MeshId,
    material: MaterialId,
    index: usize,
    era: u32,
}

struct HeldShape {
    handle: Shape,
    bounds: Bounds,
    /// Its morph targets.
    targets: usize,
}

fn no_weights() -> Rooms {
    Rooms::new(limits::WEIGHTS as usize, "morph weights")
}

/// Filling a scene.
impl Scene {
    /// An empty scene that runs on these SPEs.
    pub fn new(mut tasks: TaskManager) -> Self {
        Self {
            renderer: Renderer::new(&mut tasks),
            graph: Graph::new(&mut tasks),
            tracks: Tracks::new(&mut tasks),
            followers: Followers::new(&mut tasks),
            smoother: Smoother::new(&mut tasks),
            behaviours: Behaviours::new(&mut tasks, Random::new(0)),
            tasks,
            colliders: Colliders::default(),
            looks: Looks::default(),
            records: Vec::new(),
            names: Names::default(),
            weights: no_weights(),
            shapes: Vec::new(),
            models: Vec::new(),
            copies: Copies::default(),
            cameras: Vec::new(),
            camera: NodeId::default(),
            era: 0,
            now: 0.0,
        }
    }

    /// Removes every node, as between a title and its game. Shapes, textures, models, kinds and facts stay.
    pub fn remove_all(&mut self) -> Result<()> {
        let tasks = &mut self.tasks;
        self.graph.reset(tasks)?;
        self.behaviours.disband(tasks)?;
        replace(&mut self.followers, Followers::new(tasks)).free(tasks)?;
        replace(&mut self.smoother, Smoother::new(tasks)).free(tasks)?;
        std::mem::take(&mut self.colliders).free(tasks)?;
        tasks.resize(self.renderer.joints(), 0)?;
        tasks.resize(self.renderer.weights(), 0)?;
        tasks.resize(self.renderer.lamps(), 0)?;
        self.weights = no_weights();
        (self.records, self.names, self.copies, self.cameras) = Default::default();
        Ok(())
    }

    /// Removes everything and gives its memory back. Pictures, the SPEs and the time stay; the handles of nodes,
    /// shapes and models are stale from then on.
    pub fn clear(&mut self) -> Result<()> {
        self.remove_all()?;
        self.clear_looks()?;
        let tasks = &mut self.tasks;
        replace(&mut self.renderer, Renderer::new(tasks)).free(tasks)?;
        replace(&mut self.tracks, Tracks::new(tasks)).free(tasks)?;
        let random = self.behaviours.random;
        replace(&mut self.behaviours, Behaviours::new(tasks, random)).free(tasks)?;
        (self.shapes, self.models) = Default::default();
        self.era += 1;
        Ok(())
    }

    /// Adds a texture, for a [`Material`] to name.
    pub fn add_texture(&mut self, texture: &Texture) -> Result<TapestryId> {
        Ok(self.renderer.add_tapestry(&mut self.tasks, &texture.tapestry)?)
    }

    /// Adds a mesh that was made in code. It takes a colour, a texture or a whole [`Material`].
    pub fn add_shape(&mut self, mesh: &Mesh, material: impl Into<Material>) -> Result<Shape> {
        let material = material.into();
        let meshlets = Meshlets::for_alpha(mesh, material.alpha)?;
        let material = self.renderer.add_material(&mut self.tasks, &material)?;
        self.shape(mesh, &meshlets, material)
    }

    /// Adds a mesh, and a node at the origin that shows it. It takes a colour, a texture or a whole [`Material`].
    /// For many nodes of one look, [`add_shape`](Self::add_shape) holds the mesh only once.
    pub fn spawn_mesh(&mut self, mesh: &Mesh, material: impl Into<Material>) -> Result<NodeId> {
        let shape = self.add_shape(mesh, material)?;
        self.spawn(Node::showing(shape))
    }

    fn shape(&mut self, mesh: &Mesh, meshlets: &Meshlets, material: MaterialId) -> Result<Shape> {
        let id = self.renderer.add_mesh(&mut self.tasks, meshlets)?;
        let handle = Shape { mesh: id, material, index: self.shapes.len(), era: self.era };
        self.shapes.push(HeldShape { handle, bounds: meshlets.bounds(), targets: mesh.morph_targets.len() });
        Ok(handle)
    }

    /// What the scene holds of a shape, unless the handle is stale.
    fn held_shape(&self, shape: Shape) -> Result<&HeldShape> {
        let held = self.shapes.get(shape.index).filter(|held| held.handle == shape);
        held.ok_or_else(|| Error::Invalid("the shape is from another scene, or from before `clear`".into()))
    }

    /// How many morph weights a node needs to show this.
    fn targets(&self, shape: Option<Shape>) -> Result<usize> {
        shape.map_or(Ok(0), |shape| Ok(self.held_shape(shape)?.targets))
    }

    /// The SPEs: to make a [`Picture`](cerium_render::Picture) on, to count their work, or to give them tasks of
    /// your own.
    pub fn tasks(&mut self) -> &mut TaskManager {
        &mut self.tasks
    }
}

/// Finding and moving nodes.
impl Scene {
    /// The oldest node with this name.
    pub fn find(&self, name: &str) -> Result<NodeId> {
        self.names
            .find(name)
            .map(|slot| self.graph.id(slot))
            .ok_or_else(|| Error::NoSuchNode(name.to_owned()))
    }

    /// The node that carries this one.
    pub fn parent(&self, node: NodeId) -> Result<Option<NodeId>> {
        Ok(self.graph.family.parent(self.graph.check(node)?).map(|parent| self.graph.id(parent)))
    }

    /// The nodes that it carries, in the order in which they came to it. The list is a copy, so a loop over it
    /// may change the scene.
    pub fn children(&self, node: NodeId) -> Result<Vec<NodeId>> {
        Ok(self.graph.family.children(self.graph.check(node)?).map(|child| self.graph.id(child)).collect())
    }

    /// Where the node stands in its parent.
    pub fn transform(&mut self, node: NodeId) -> Result<Transform> {
        Ok(self.tasks.read(self.graph.links)?[self.graph.check(node)?].transform)
    }

    /// The same, to change. Its descendants move with it. A clip that plays on the node overrides
    /// the parts that it animates.
    #[inline]
    pub fn transform_mut(&mut self, node: NodeId) -> Result<&mut Transform> {
        let index = self.graph.check(node)?;
        self.graph.moved(index);
        self.colliders.note_move(node);
        Ok(&mut self.tasks.write(self.graph.links)?[index].transform)
    }

    /// From the node's own space to the world's.
    pub fn world(&mut self, node: NodeId) -> Result<Affine3A> {
        self.graph.world(&mut self.tasks, node)
    }

    /// How much of each morph target the node's mesh shows, to read or change. A clip that plays on the node
    /// overrides those that it animates.
    pub fn weights_mut(&mut self, node: NodeId) -> Result<&mut [f32]> {
        let weights = self.records[self.graph.check(node)?].weights();
        Ok(&mut self.tasks.write(self.renderer.weights())?[weights])
    }

    /// Whether any node is a camera.
    pub fn has_camera(&self) -> bool {
        !self.cameras.is_empty()
    }

    /// The nodes that are cameras.
    pub fn cameras(&self) -> impl ExactSizeIterator<Item = NodeId> {
        self.cameras.iter().map(|&(node, _)| node)
    }

    /// Makes one of them the scene's [`camera`](Self::camera), in place of the oldest.
    pub fn use_camera(&mut self, node: NodeId) -> Result<()> {
        if !self.records[self.graph.check(node)?].is_camera {
            return Err(Error::NotACamera(node));
        }
        self.camera = node;
        Ok(())
    }

    /// The camera in use, where it is now. As glTF asks, a scale on its node or above does not change the view.
    pub fn camera(&mut self) -> Result<Option<Camera>> {
        self.camera_between(1.0)
    }

    /// The same, where [`draw_between`](Self::draw_between) shows its node.
    pub fn camera_between(&mut self, share: f32) -> Result<Option<Camera>> {
        let chosen = self.cameras.iter().find(|&&(node, _)| node == self.camera);
        let Some(&(node, lens)) = chosen.or(self.cameras.first()) else { return Ok(None) };
        let Affine3A { matrix3: axes, translation } = self.world_between(node, share)?;
        let back = axes.z_axis.normalize();
        let right = axes.y_axis.cross(back).normalize();
        Ok(Some(Camera { place: Affine3A::from_cols(right, back.cross(right), back, translation), lens }))
    }

    /// A box around everything that is shown, as it stands now.
    pub fn bounds(&mut self) -> Result<Bounds> {
        self.follow();
        self.tasks.read(self.graph.draws)?;
        let mut bounds = Bounds::EMPTY;
        for (slot, record) in self.records.iter().enumerate().filter(|(_, record)| !record.is_unseen) {
            let Some(shape) = record.shape else { continue };
            let draw = self.tasks.peek(self.graph.draws)?[slot];
            bounds = bounds.union(match draw.is_posed() {
                true => self.renderer.bounds(&mut self.tasks, &draw)?,
                false => self.shapes[shape as usize].bounds.transformed(&draw.world()),
            });
        }
        Ok(bounds)
    }
}
