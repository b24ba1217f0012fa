//! The scene: what a game changes, and what the renderer is given.

use std::mem::replace;

use cerium_core::TaskManager;
use cerium_render::{Bounds, Camera, Draw, Lens, Material, MaterialId, Mesh, MeshId, Meshlets};
use cerium_render::{Picture, Renderer, Settings, TapestryId};
use foldhash::HashMap;
use glam::{Affine3A, Vec3};

use crate::animate::Animator;
use crate::formats::in_parallel;
use crate::graph::Graph;
use crate::{Error, Model, NodeId, Result, Texture, Transform};

/// Moments of an animation that [`Scene::animated_bounds`] looks at.
const POSES: u32 = 24;

/// Nodes, what they show, and the SPEs that move and draw them.
///
/// Nodes are drawn in the order in which they were added; at equal depth the earlier one wins.
pub struct Scene {
    tasks: TaskManager,
    renderer: Renderer,
    graph: Graph,
    animator: Animator,
    names: HashMap<String, NodeId>,
    /// Each node that shows something, and the box around that in the node's own space.
    boxes: Vec<(NodeId, Bounds)>,
    camera: Option<(NodeId, Lens)>,
}

/// A mesh and a material that a scene holds. Any number of its nodes may show them.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    mesh: MeshId,
    material: MaterialId,
    bounds: Bounds,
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
            animator: Animator::new(&mut tasks),
            tasks,
            names: HashMap::default(),
            boxes: Vec::new(),
            camera: None,
        }
    }

    /// Removes everything and gives its memory back. Pictures and the SPEs stay; nodes and shapes from
    /// before mean nothing any more.
    pub fn clear(&mut self) -> Result<()> {
        let tasks = &mut self.tasks;
        replace(&mut self.renderer, Renderer::new(tasks)).free(tasks)?;
        replace(&mut self.graph, Graph::new(tasks)).free(tasks)?;
        replace(&mut self.animator, Animator::new(tasks)).free(tasks)?;
        (self.names, self.boxes, self.camera) = Default::default();
        Ok(())
    }

    /// Adds a whole model, and plays its first clip. Returns a new node that carries all of it.
    pub fn add(&mut self, model: &Model) -> Result<NodeId> {
        let shapes = self.add_shapes(model)?;
        let root = self.spawn(Node::default())?;
        let mut nodes = Vec::with_capacity(model.nodes.len());
        for entry in &model.nodes {
            let shapes = &shapes[entry.primitives.clone()];
            let node = self.spawn(Node {
                name: &entry.name,
                parent: Some(entry.parent.map_or(root, |parent| nodes[parent])),
                transform: entry.transform,
                shape: shapes.first().copied(),
                lens: entry.lens,
            })?;
            // A node has one entry in the draw list, so further primitives become its children.
            for &shape in shapes.iter().skip(1) {
                self.spawn(Node::showing(shape).under(node))?;
            }
            nodes.push(node);
        }
        if let Some(clip) = model.clips.first() {
            self.animator.play(&mut self.tasks, clip, &nodes)?;
        }
        Ok(root)
    }

    /// Adds a model's primitives but none of its nodes, for a game to place as it likes.
    pub fn add_shapes(&mut self, model: &Model) -> Result<Vec<Shape>> {
        model.check()?;
        let mut tapestries = Vec::new();
        // Copying the textures is one thread's work, so the others cut the meshes meanwhile.
        let mut meshlets = Ok(Vec::new());
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                meshlets = in_parallel(&model.primitives, |primitive| {
                    Meshlets::for_alpha(&primitive.mesh, model.paints[primitive.paint].material.alpha)
                })
            });
            model
                .textures
                .iter()
                .try_for_each(|texture| self.add_texture(texture).map(|id| tapestries.push(id)))
        })?;
        let mut materials = Vec::new();
        for paint in &model.paints {
            let material =
                Material { tapestry: paint.texture.map(|index| tapestries[index]), ..paint.material };
            materials.push(self.renderer.add_material(&mut self.tasks, &material)?);
        }
        let primitives = model.primitives.iter().zip(meshlets?);
        primitives.map(|(primitive, meshlets)| self.shape(&meshlets, materials[primitive.paint])).collect()
    }

    /// Adds a texture, for a [`Material`] to name.
    pub fn add_texture(&mut self, texture: &Texture) -> Result<TapestryId> {
        Ok(self.renderer.add_tapestry(&mut self.tasks, &texture.tapestry)?)
    }

    /// Adds a mesh that was made in code.
    pub fn add_shape(&mut self, mesh: &Mesh, material: &Material) -> Result<Shape> {
        let meshlets = Meshlets::for_alpha(mesh, material.alpha)?;
        let material = self.renderer.add_material(&mut self.tasks, material)?;
        self.shape(&meshlets, material)
    }

    fn shape(&mut self, meshlets: &Meshlets, material: MaterialId) -> Result<Shape> {
        Ok(Shape {
            mesh: self.renderer.add_mesh(&mut self.tasks, meshlets)?,
            material,
            bounds: meshlets.bounds(),
        })
    }

    /// Adds a node.
    pub fn spawn(&mut self, node: Node) -> Result<NodeId> {
        let draw = node.shape.map(|shape| Draw::new(Affine3A::IDENTITY, shape.mesh, shape.material));
        let id = self.graph.push(&mut self.tasks, node.parent, node.transform, draw)?;
        if !node.name.is_empty() {
            self.names.entry(node.name.to_owned()).or_insert(id);
        }
        self.boxes.extend(node.shape.map(|shape| (id, shape.bounds)));
        self.camera = self.camera.or(node.lens.map(|lens| (id, lens)));
        Ok(id)
    }
}

/// Finding and moving nodes.
impl Scene {
    /// The first node that was given this name.
    pub fn find(&self, name: &str) -> Result<NodeId> {
        self.names.get(name).copied().ok_or_else(|| Error::NoSuchNode(name.to_owned()))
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

    /// Whether any node is a camera.
    pub fn has_camera(&self) -> bool {
        self.camera.is_some()
    }

    /// The first camera, where it is now. As glTF asks, a scale on its node or above does not change the view.
    pub fn camera(&mut self) -> Result<Option<Camera>> {
        let Some((node, lens)) = self.camera else { return Ok(None) };
        let Affine3A { matrix3: axes, translation } = self.world(node)?;
        let back = axes.z_axis.normalize();
        let right = axes.y_axis.cross(back).normalize();
        Ok(Some(Camera { place: Affine3A::from_cols(right, back.cross(right), back, translation), lens }))
    }

    /// A box around everything, as it stands now.
    pub fn bounds(&mut self) -> Result<Bounds> {
        self.graph.place(&mut self.tasks);
        let draws = self.tasks.read(self.graph.draws)?;
        let boxes = self.boxes.iter().map(|(node, bounds)| bounds.transformed(&draws[node.index()].world()));
        Ok(boxes.fold(Bounds::EMPTY, Bounds::union))
    }

    /// A box around everything at many moments of its animations. It leaves them at their start.
    pub fn animated_bounds(&mut self) -> Result<Bounds> {
        let step = f64::from(self.animator.duration) / f64::from(POSES);
        let poses = if step > 0.0 { POSES } else { 1 };
        (0..poses).rev().try_fold(Bounds::EMPTY, |bounds, pose| {
            self.update(f64::from(pose) * step);
            Ok(bounds.union(self.bounds()?))
        })
    }
}

/// A frame.
impl Scene {
    /// Submits the tasks that pose the animations as they are after `seconds`, and that place what has moved.
    /// They run when something needs their result.
    pub fn update(&mut self, seconds: f64) {
        self.animator.pose(&mut self.tasks, &mut self.graph, seconds);
        self.graph.place(&mut self.tasks);
    }

    /// Draws the scene as it stands, and returns with finished pixels.
    pub fn draw(&mut self, camera: &Camera, settings: &Settings, picture: &Picture) -> Result<()> {
        self.graph.place(&mut self.tasks);
        Ok(self.renderer.draw(&mut self.tasks, self.graph.draws, camera, settings, picture)?)
    }

    /// The SPEs: to make a [`Picture`] on, to count their work, or to give them tasks of your own.
    pub fn tasks(&mut self) -> &mut TaskManager {
        &mut self.tasks
    }
}
