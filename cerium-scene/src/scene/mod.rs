//! The scene: what a game changes, and what the renderer is given.

mod copies;
mod playing;

use std::mem::replace;
use std::ops::Range;

use cerium_core::TaskManager;
use cerium_render::{Bounds, Camera, Draw, Lens, Light, Material, MaterialId, Mesh, MeshId, Meshlets};
use cerium_render::{Picture, Renderer, Settings, TapestryId};
use foldhash::HashMap;
use glam::{Affine3A, Vec3};

pub use self::copies::ModelId;
use self::copies::{Held, ModelCopy};
pub use self::playing::ClipChoice;
use crate::animate::Tracks;
use crate::follow::Followers;
use crate::graph::Graph;
use crate::{Error, NodeId, Result, Texture, Transform};

/// Nodes, what they show, and the SPEs that move and draw them.
///
/// Nodes are drawn in the order in which they were added; at equal depth the earlier one wins.
pub struct Scene {
    tasks: TaskManager,
    renderer: Renderer,
    graph: Graph,
    tracks: Tracks,
    followers: Followers,
    models: Vec<Held>,
    /// In the order of their roots.
    copies: Vec<ModelCopy>,
    /// Those of them that have clips.
    animated: Vec<usize>,
    /// The time of the last update.
    now: f64,
    index: Index,
}

/// Which nodes have what. The lists are in the nodes' order.
#[derive(Default)]
struct Index {
    names: HashMap<String, NodeId>,
    /// Each node that shows something rigid, and the box around that in the node's own space.
    boxes: Vec<(NodeId, Bounds)>,
    /// Each node that shows something skinned or morphed, and which of the renderer's weights it reads.
    posed: Vec<(NodeId, Range<usize>)>,
    cameras: Vec<(NodeId, Lens)>,
    /// The one of them that is in use.
    camera: usize,
}

/// Which of the renderer's joints and weights shape a node's mesh.
struct Pose {
    first_joint: Option<usize>,
    weights: Range<usize>,
}

/// A mesh and a material that a scene holds. Any number of its nodes may show them.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    mesh: MeshId,
    material: MaterialId,
    bounds: Bounds,
    targets: usize,
}

/// A node to [`spawn`](Scene::spawn).
#[derive(Clone, Copy, Debug, Default)]
pub struct Node<'a> {
    /// What [`Scene::find`] knows it by. May be empty.
    pub name: &'a str,
    /// The node that carries it.
    pub parent: Option<NodeId>,
    /// Where it stands in its parent, or else in the world.
    pub transform: Transform,
    /// What it shows.
    pub shape: Option<Shape>,
    /// Makes it a camera.
    pub lens: Option<Lens>,
    /// Makes it a light. The first in a scene puts out the default light.
    pub light: Option<Light>,
}

impl Node<'_> {
    /// A node at the origin that shows `shape`.
    pub fn showing(shape: Shape) -> Self {
        Self { shape: Some(shape), ..Self::default() }
    }

    /// The same node, carried by `parent`.
    pub fn under(self, parent: NodeId) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// The same node at `position`.
    pub fn at(self, position: Vec3) -> Self {
        Self { transform: Transform { position, ..self.transform }, ..self }
    }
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
            tasks,
            models: Vec::new(),
            copies: Vec::new(),
            animated: Vec::new(),
            now: 0.0,
            index: Index::default(),
        }
    }

    /// Removes everything and gives its memory back. Pictures, the SPEs and the time stay; nodes, shapes and
    /// models from before mean nothing any more.
    pub fn clear(&mut self) -> Result<()> {
        let tasks = &mut self.tasks;
        replace(&mut self.renderer, Renderer::new(tasks)).free(tasks)?;
        replace(&mut self.graph, Graph::new(tasks)).free(tasks)?;
        replace(&mut self.tracks, Tracks::new(tasks)).free(tasks)?;
        replace(&mut self.followers, Followers::new(tasks)).free(tasks)?;
        (self.models, self.copies, self.animated, self.index) = Default::default();
        Ok(())
    }

    /// Adds a texture, for a [`Material`] to name.
    pub fn add_texture(&mut self, texture: &Texture) -> Result<TapestryId> {
        Ok(self.renderer.add_tapestry(&mut self.tasks, &texture.tapestry)?)
    }

    /// Adds a mesh that was made in code.
    pub fn add_shape(&mut self, mesh: &Mesh, material: &Material) -> Result<Shape> {
        let meshlets = Meshlets::for_alpha(mesh, material.alpha)?;
        let material = self.renderer.add_material(&mut self.tasks, material)?;
        self.shape(mesh, &meshlets, material)
    }

    /// Adds a mesh, and a node at the origin that shows it. It takes a colour, a texture or a whole [`Material`].
    /// For many nodes of one look, [`add_shape`](Self::add_shape) holds the mesh only once.
    pub fn spawn_mesh(&mut self, mesh: &Mesh, material: impl Into<Material>) -> Result<NodeId> {
        let shape = self.add_shape(mesh, &material.into())?;
        self.spawn(Node::showing(shape))
    }

    fn shape(&mut self, mesh: &Mesh, meshlets: &Meshlets, material: MaterialId) -> Result<Shape> {
        Ok(Shape {
            mesh: self.renderer.add_mesh(&mut self.tasks, meshlets)?,
            material,
            bounds: meshlets.bounds(),
            targets: mesh.morph_targets.len(),
        })
    }

    /// Adds a node.
    pub fn spawn(&mut self, node: Node) -> Result<NodeId> {
        self.followers.check_room(node.light.iter().len())?;
        let weights = self.add_weights(&[], node.shape.map_or(0, |shape| shape.targets))?;
        self.spawn_posed(node, &Pose { first_joint: None, weights })
    }

    fn spawn_posed(&mut self, node: Node, pose: &Pose) -> Result<NodeId> {
        let draw = node.shape.map(|shape| {
            let draw = Draw::new(Affine3A::IDENTITY, shape.mesh, shape.material);
            let draw = pose.first_joint.map_or(draw, |first| draw.skinned(first));
            if pose.weights.is_empty() { draw } else { draw.morphed(pose.weights.start) }
        });
        let id = self.graph.push(&mut self.tasks, node.parent, node.transform, draw)?;
        if !node.name.is_empty() && !self.index.names.contains_key(node.name) {
            self.index.names.insert(node.name.to_owned(), id);
        }
        if draw.is_some_and(|draw| draw.is_posed()) {
            self.index.posed.push((id, pose.weights.clone()));
        } else {
            self.index.boxes.extend(node.shape.map(|shape| (id, shape.bounds)));
        }
        self.index.cameras.extend(node.lens.map(|lens| (id, lens)));
        if let Some(light) = &node.light {
            self.graph.keep_placed(&mut self.tasks, id)?;
            self.followers.add_light(&mut self.tasks, &self.renderer, id, light)?;
        }
        Ok(id)
    }

    /// Adds `count` weights, of which the first are `given` and the others zero.
    fn add_weights(&mut self, given: &[f32], count: usize) -> Result<Range<usize>> {
        if count == 0 {
            return Ok(0..0);
        }
        let first = self.tasks.extend(self.renderer.weights(), given)?;
        self.tasks.resize(self.renderer.weights(), first + count)?;
        Ok(first..first + count)
    }
}

/// Finding and moving nodes.
impl Scene {
    /// The first node that was given this name.
    pub fn find(&self, name: &str) -> Result<NodeId> {
        self.index.names.get(name).copied().ok_or_else(|| Error::NoSuchNode(name.to_owned()))
    }

    /// The node that carries this one.
    pub fn parent(&mut self, node: NodeId) -> Result<Option<NodeId>> {
        let link = self.tasks.read(self.graph.links)?[self.graph.check(node)?];
        Ok(link.parent().map(|parent| NodeId(parent as u32)))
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
        self.graph.moved(node);
        Ok(&mut self.tasks.write(self.graph.links)?[index].transform)
    }

    /// From the node's own space to the world's.
    pub fn world(&mut self, node: NodeId) -> Result<Affine3A> {
        self.graph.world(&mut self.tasks, node)
    }

    /// How much of each morph target the node's mesh shows, to read or change. A clip that plays on the node
    /// overrides those that it animates.
    pub fn weights_mut(&mut self, node: NodeId) -> Result<&mut [f32]> {
        self.graph.check(node)?;
        let found = self.index.posed.binary_search_by_key(&node, |(node, _)| *node);
        let weights = found.map_or(0..0, |at| self.index.posed[at].1.clone());
        Ok(&mut self.tasks.write(self.renderer.weights())?[weights])
    }

    /// Whether any node is a camera.
    pub fn has_camera(&self) -> bool {
        !self.index.cameras.is_empty()
    }

    /// The nodes that are cameras.
    pub fn cameras(&self) -> impl ExactSizeIterator<Item = NodeId> {
        self.index.cameras.iter().map(|&(node, _)| node)
    }

    /// Makes one of them the scene's [`camera`](Self::camera), in place of the first.
    pub fn use_camera(&mut self, node: NodeId) -> Result<()> {
        let found = self.cameras().position(|camera| camera == node);
        self.index.camera = found.ok_or(Error::NotACamera(node))?;
        Ok(())
    }

    /// The camera in use, where it is now. As glTF asks, a scale on its node or above does not change the view.
    pub fn camera(&mut self) -> Result<Option<Camera>> {
        let Some(&(node, lens)) = self.index.cameras.get(self.index.camera) else { return Ok(None) };
        let Affine3A { matrix3: axes, translation } = self.world(node)?;
        let back = axes.z_axis.normalize();
        let right = axes.y_axis.cross(back).normalize();
        Ok(Some(Camera { place: Affine3A::from_cols(right, back.cross(right), back, translation), lens }))
    }

    /// A box around everything, as it stands now.
    pub fn bounds(&mut self) -> Result<Bounds> {
        self.place();
        let draws = self.tasks.read(self.graph.draws)?;
        let rigid = self.index.boxes.iter().map(|(node, own)| own.transformed(&draws[node.index()].world()));
        let rigid = rigid.fold(Bounds::EMPTY, Bounds::union);
        self.index.posed.iter().try_fold(rigid, |bounds, (node, _)| {
            let draw = self.tasks.read(self.graph.draws)?[node.index()];
            Ok(bounds.union(self.renderer.bounds(&mut self.tasks, &draw)?))
        })
    }
}

/// A frame.
impl Scene {
    /// Submits the tasks that pose the animations as they are after `seconds`, and that place what has moved.
    /// They run when something needs their result.
    pub fn update(&mut self, seconds: f64) {
        self.now = seconds;
        for index in 0..self.animated.len() {
            self.advance(self.animated[index]);
        }
        self.place();
    }

    fn place(&mut self) {
        if self.graph.place(&mut self.tasks) {
            self.followers.submit(&mut self.tasks, &self.renderer, self.graph.draws);
        }
    }

    /// Draws the scene as it stands, and returns with finished pixels.
    pub fn draw(&mut self, camera: &Camera, settings: &Settings, picture: &Picture) -> Result<()> {
        self.place();
        Ok(self.renderer.draw(&mut self.tasks, self.graph.draws, camera, settings, picture)?)
    }

    /// The SPEs: to make a [`Picture`] on, to count their work, or to give them tasks of your own.
    pub fn tasks(&mut self) -> &mut TaskManager {
        &mut self.tasks
    }
}
