//! The players' chairs, and the models that some bring instead.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use cerium::glam::Affine3A;
use cerium::prelude::*;
use cerium::scene::ModelNode;
use cerium_net::{PeerId, Player, Room, limits};
use cerium_online::netchair::NetChair;

use crate::log;

/// A player's model is scaled until its longest side is this.
const SIZE: f32 = 1.9;
/// What one player may make all the others draw and hold.
const TRIANGLES: u64 = 200_000;
const TEXELS: u64 = 4096 * 4096;
const NODES: usize = 4096;

const COLOURS: [u32; 8] = [0xf0503c, 0x3c9cf5, 0xf7c72e, 0x4fd06a, 0xc068f0, 0xff8c2a, 0x35d8d0, 0xff7ab8];

pub fn colour_of(player: &Player) -> Vec4 {
    hex(COLOURS[player.number as usize % COLOURS.len()])
}

/// Reads a player's own model as the XML that travels, and refuses what the others would.
pub fn read(file: &Path) -> crate::Result<String> {
    let xml = Model::load(file)?.to_xml()?;
    if xml.len() > limits::MODEL_BYTES {
        let (file, size, limit) = (file.display(), xml.len(), limits::MODEL_BYTES);
        return Err(format!("{file}: as XML it has {size} bytes, and the limit is {limit}").into());
    }
    prepare(&file.display().to_string(), xml.as_bytes())?;
    Ok(xml)
}

/// Loads a model within the limits, and finds the transform that stands it on the floor at a chair's size.
fn prepare(name: &str, xml: &[u8]) -> crate::Result<(Model, Transform)> {
    let mut model = Model::from_xml_within(name, xml, TEXELS)?;
    if model.triangles() > TRIANGLES || model.nodes.len() > NODES {
        return Err(format!("{name}: a player may have {TRIANGLES} triangles and {NODES} nodes").into());
    }
    let (mut places, mut low, mut high) = (Vec::<Affine3A>::new(), Vec3::MAX, Vec3::MIN);
    for ModelNode { parent, transform, primitives, light, lens, .. } in &mut model.nodes {
        (*light, *lens) = (None, None);
        let place = parent.map_or(Affine3A::IDENTITY, |parent| places[parent]) * Affine3A::from(*transform);
        for mesh in model.primitives[primitives.clone()].iter().map(|primitive| &primitive.mesh) {
            for &corner in mesh.triangles.iter().flatten() {
                let point = place.transform_point3(mesh.positions[corner as usize]);
                (low, high) = (low.min(point), high.max(point));
            }
        }
        places.push(place);
    }
    let scale = SIZE / (high - low).max_element();
    if !(scale.is_normal() && scale > 0.0) {
        return Err(format!("{name}: it has no size").into());
    }
    let foot = ((low + high) / 2.0).with_y(low.y);
    Ok((model, Transform { scale: Vec3::splat(scale), ..Transform::at(-foot * scale) }))
}

pub struct Chairs {
    /// One for each colour.
    shapes: Vec<Shape>,
    nodes: BTreeMap<PeerId, NodeId>,
    /// A scene keeps a model for good, so only each player's first is taken. It is `None` until it has loaded.
    models: BTreeMap<PeerId, Option<(ModelId, Transform)>>,
    to_load: SyncSender<(PeerId, Vec<u8>)>,
    loaded: Receiver<(PeerId, Model, Transform)>,
}

impl Chairs {
    pub fn new(scene: &mut Scene) -> Result<Self> {
        let shapes =
            COLOURS.iter().map(|colour| Ok(scene.add_shape(&chair(hex(*colour)), Material::default())?));
        let ((to_load, files), (done, loaded)) = (sync_channel::<(PeerId, Vec<u8>)>(16), sync_channel(1));
        // Loading takes longer than a frame.
        std::thread::spawn(move || {
            for (player, xml) in files {
                match prepare("a player's model", &xml) {
                    Ok((model, fit)) => _ = done.send((player, model, fit)),
                    Err(error) => log(error.to_string().replace(char::is_control, " ")),
                }
            }
        });
        let (nodes, models) = Default::default();
        Ok(Self { shapes: shapes.collect::<Result<_>>()?, nodes, models, to_load, loaded })
    }

    pub fn load(&mut self, player: PeerId, xml: Vec<u8>) {
        if !self.models.contains_key(&player) && self.to_load.try_send((player, xml)).is_ok() {
            self.models.insert(player, None);
        }
    }

    pub fn show(&mut self, scene: &mut Scene, room: &Room<NetChair>) -> Result<()> {
        let mut changed = None;
        if let Ok((player, model, fit)) = self.loaded.try_recv() {
            self.models
                .insert(player, scene.hold(&model).inspect_err(|error| log(error)).ok().map(|id| (id, fit)));
            changed = Some(player);
        }
        while let Some((&player, &node)) =
            self.nodes.iter().find(|(id, _)| Some(**id) == changed || room.player(**id).is_none())
        {
            scene.remove(node)?;
            self.nodes.remove(&player);
        }
        for player in room.players() {
            let Some(pose) = player.pose else { continue };
            let node = match self.nodes.get(&player.id) {
                Some(node) => *node,
                None => self.spawn(scene, player, pose.position)?,
            };
            let transform = scene.transform_mut(node)?;
            (transform.position, transform.rotation) = (pose.position, pose.rotation);
        }
        Ok(())
    }

    fn spawn(&mut self, scene: &mut Scene, player: &Player, position: Vec3) -> Result<NodeId> {
        let node = scene.spawn(Node::default().at(position))?;
        if let Some(&Some((model, fit))) = self.models.get(&player.id) {
            let copy = scene.add_copy(model)?;
            scene.set_parent(copy, Some(node))?;
            *scene.transform_mut(copy)? = fit;
        } else {
            scene.set_shape(node, Some(self.shapes[player.number as usize % COLOURS.len()]))?;
        }
        self.nodes.insert(player.id, node);
        Ok(node)
    }
}

/// An office chair that faces -Z.
fn chair(colour: Vec4) -> Mesh {
    let (black, steel) = (hex(0x24262e), hex(0xc4cad6));
    let rod = |radius, length| Spokes(10).cylinder(radius, length);
    // A ball, pushed out towards the corners of its box.
    let cushion = |size: Vec3| {
        let squared = Spokes(24).sphere(1.0).bent(|p| p.signum() * p.abs().map(f32::sqrt));
        squared.stretched(size / 2.0).smooth().coloured(colour)
    };
    let mut parts = vec![
        rod(0.055, 0.5).moved(Vec3::Y * 0.45).coloured(steel),
        rod(0.09, 0.2).moved(Vec3::Y * 0.26).coloured(black),
        cushion(vec3(1.0, 0.2, 0.95)).moved(Vec3::Y * 0.76),
        cushion(vec3(0.9, 0.85, 0.16)).rotated(Quat::from_rotation_x(0.14)).moved(vec3(0.0, 1.42, 0.5)),
        Mesh::cuboid(vec3(0.14, 0.75, 0.05)).moved(vec3(0.0, 1.02, 0.58)).coloured(black),
        Mesh::cuboid(vec3(0.14, 0.05, 0.6)).moved(vec3(0.0, 0.65, 0.3)).coloured(black),
    ];
    for side in [-0.55, 0.55] {
        parts.push(rod(0.03, 0.36).moved(vec3(side, 0.9, 0.1)).coloured(steel));
        parts.push(cushion(vec3(0.14, 0.07, 0.6)).moved(vec3(side, 1.1, 0.0)).coloured(black));
    }
    for leg in 0..5 {
        let spoke = Mesh::cuboid(vec3(0.08, 0.06, 0.6)).moved(vec3(0.0, 0.2, 0.3)).coloured(steel);
        let castor = Spokes(8).sphere(0.09).moved(vec3(0.0, 0.09, 0.58)).coloured(black);
        parts.push(
            spoke.joined(castor).rotated(Quat::from_rotation_y(leg as f32 * std::f32::consts::TAU / 5.0)),
        );
    }
    Mesh::join(parts)
}
