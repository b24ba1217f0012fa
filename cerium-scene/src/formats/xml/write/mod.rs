//! Writes a model as Cerium XML of the newest version, in the shared layout.
//!
//! The model's types are taken apart in full here, so a new field does not build until it is written.

mod labels;
mod parts;
mod pen;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use self::labels::Image;
use self::pen::{Pen, legal};
use super::motion::width;
use super::vocabulary::{INTERPOLATIONS, PROPERTIES, TRUTH, word};
use crate::error::Fault;
use crate::formats::write_whole;
use crate::{Channel, Clip, Interpolation, Key, Model, Primitive, Property, Result};

/// What [`Model::save`] wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Saved {
    /// The size of the file.
    pub bytes: u64,
    /// The distinct images in it.
    pub images: usize,
    /// How often a node's primitive shows one of them.
    pub image_uses: usize,
    /// How much more base64 a copy of the image for each use would have taken.
    pub bytes_saved: u64,
}

impl Model {
    /// Writes the model as Cerium XML, which loads to the same picture. Images keep their own formats.
    ///
    /// After a failure, any file that was there is untouched.
    pub fn save(&self, file: impl AsRef<Path>) -> Result<Saved> {
        let file = file.as_ref();
        self.check()?;
        let save = || {
            let (text, saved) = self.write()?;
            write_whole(file, |file| file.write_all(text.as_bytes())).map_err(Fault::new)?;
            Ok(saved)
        };
        save().map_err(|fault: Fault| fault.at("cannot write the file").in_file(file))
    }

    /// The text that [`save`](Self::save) writes, to send to another player, say.
    pub fn to_xml(&self) -> Result<String> {
        self.check()?;
        Ok(self.write().map_err(|fault| fault.in_file(Path::new("the model")))?.0)
    }

    fn write(&self) -> Result<(String, Saved), Fault> {
        let (text, saved) = Writer::new(self)?.write();
        // A model made in code can hold what no file may, such as NaN. The reader knows all such rules.
        super::read(&text, |_| Ok(Vec::new())).map_err(|fault| fault.at("it would not load again"))?;
        Ok((text, saved))
    }
}

struct Writer<'a> {
    model: &'a Model,
    /// What each node is known by.
    labels: Vec<String>,
    images: Vec<Image<'a>>,
    /// Which image each texture is.
    image_of: Vec<Option<usize>>,
}

impl<'a> Writer<'a> {
    fn new(model: &'a Model) -> Result<Self, Fault> {
        let (images, image_of) = labels::images(model)?;
        Ok(Self { model, labels: labels::surfaces(model), images, image_of })
    }

    fn write(&self) -> (String, Saved) {
        let Model { nodes, skins, scenes, scene, clips, primitives: _, paints: _, textures: _, omissions: _ } =
            self.model;
        let meshes = self.meshes();
        let mut pen = Pen::new();
        pen.start("OBJECT-3D").attribute("version", "2");
        for (index, node) in nodes.iter().enumerate() {
            self.surface(&mut pen, index, meshes.get(&(node.primitives.start, node.primitives.end)).copied());
        }
        for (&(start, end), id) in &meshes {
            pen.start("mesh").numbers("id", &[*id]);
            for primitive in &self.model.primitives[start..end] {
                self.part(pen.start("part").numbers("size", &[size(primitive)]), primitive);
                pen.end();
            }
            pen.end();
        }
        for (id, skin) in (0_u32..).zip(skins) {
            pen.start("skin").numbers("id", &[id]);
            for joint in &skin.joints {
                let bind = pen.start("bind").attribute("surface", &*self.labels[joint.node]);
                bind.end_with(&joint.inverse_bind.to_cols_array(), 12);
            }
            pen.end();
        }
        for Clip { name, duration, channels } in clips {
            pen.start("clip").attribute("name", &*legal(name)).numbers("duration", &[*duration]);
            channels.iter().for_each(|channel| self.channel(&mut pen, channel));
            pen.end();
        }
        for (index, entry) in scenes.iter().enumerate() {
            let shown = word(index == *scene, TRUTH);
            pen.start("scene").attribute("name", &*legal(&entry.name)).attribute("shown", shown);
            for &root in &entry.roots {
                pen.start("root").attribute("surface", &*self.labels[root]).end();
            }
            pen.end();
        }
        for image in &self.images {
            pen.start("image").attribute("name", &*image.name).end_with_bytes(&image.bytes);
        }
        pen.end();
        pen.text.push('\n');
        let saved = self.savings(pen.text.len());
        (pen.text, saved)
    }

    /// Numbers the ranges of primitives that need a `<mesh>`: all but a single primitive of a single node.
    fn meshes(&self) -> BTreeMap<(usize, usize), u32> {
        let ranges = self.model.nodes.iter().map(|node| node.primitives.clone()).filter(|r| !r.is_empty());
        let mut uses = vec![0_usize; self.model.primitives.len()];
        ranges.clone().flatten().for_each(|primitive| uses[primitive] += 1);
        let is_own = |range: &Range<usize>| {
            range.len() == 1 && uses[range.start] == 1 && size(&self.model.primitives[range.start]) > 0
        };
        let unplaced = (0..uses.len()).filter(|&index| uses[index] == 0).map(|index| index..index + 1);
        let shared = ranges.filter(|range| !is_own(range)).chain(unplaced);
        let mut meshes: BTreeMap<_, _> = shared.map(|range| ((range.start, range.end), 0)).collect();
        meshes.values_mut().zip(0..).for_each(|(id, number)| *id = number);
        meshes
    }

    fn surface(&self, pen: &mut Pen, index: usize, mesh: Option<u32>) {
        let (node, label) = (&self.model.nodes[index], &*self.labels[index]);
        let own = self.model.primitives[node.primitives.clone()].first().filter(|_| mesh.is_none());
        let name = legal(&node.name);
        pen.start("surface").attribute("name", &*name).attribute("id", (label != name).then_some(label));
        if let Some(own) = own {
            pen.numbers("size", &[size(own)]).attribute("prim", "Triangle");
        }
        pen.attribute("parent", node.parent.map_or("NULL", |parent| &self.labels[parent]));
        for (attribute, id) in [("mesh", mesh), ("skin", node.skin.map(|skin| skin as u32))] {
            id.inspect(|&id| _ = pen.numbers(attribute, &[id]));
        }
        parts::node(pen, node);
        own.inspect(|own| self.part(pen, own));
        pen.end();
    }

    fn part(&self, pen: &mut Pen, primitive: &Primitive) {
        let image = self.image(primitive).map(|image| &*self.images[image].name);
        parts::part(pen, &primitive.mesh, &self.model.paints[primitive.paint].material, image);
    }

    fn image(&self, primitive: &Primitive) -> Option<usize> {
        self.image_of[self.model.paints[primitive.paint].texture?]
    }

    fn channel(&self, pen: &mut Pen, channel: &Channel) {
        let Channel { node, property, interpolation, keys } = channel;
        let same_kind =
            |(_, other): &&(_, Property)| std::mem::discriminant(other) == std::mem::discriminant(property);
        pen.start("channel").attribute("surface", &*self.labels[*node]);
        pen.attribute("property", PROPERTIES.iter().find(same_kind).map(|&(word, _)| word));
        if let Property::Weight(morph) = *property {
            pen.numbers("morph", &[u32::from(morph)]);
        }
        pen.attribute("interpolation", word(*interpolation, INTERPOLATIONS));
        pen.numbers("size", &[keys.len() as u32]);
        pen.list("time", &keys.iter().map(|key| key.time).collect::<Vec<_>>(), 8);

        let width = width(*property);
        let mut rows = |name, row: fn(&Key) -> [f32; 4]| {
            pen.list(
                name,
                &keys.iter().flat_map(|key| row(key).into_iter().take(width)).collect::<Vec<_>>(),
                width,
            );
        };
        rows("value", |key| key.value.into());
        if *interpolation == Interpolation::Cubic {
            rows("before", |key| key.slopes[0].into());
            rows("after", |key| key.slopes[1].into());
        }
        pen.end();
    }

    fn savings(&self, bytes: usize) -> Saved {
        let placed = self.model.nodes.iter().flat_map(|node| &self.model.primitives[node.primitives.clone()]);
        let mut uses = vec![0_usize; self.images.len()];
        placed.filter_map(|primitive| self.image(primitive)).for_each(|image| uses[image] += 1);
        let copies = self.images.iter().zip(&uses);
        let spared =
            copies.map(|(image, uses)| (image.bytes.len().div_ceil(3) * 4 * uses.saturating_sub(1)) as u64);
        Saved {
            bytes: bytes as u64,
            images: uses.len(),
            image_uses: uses.iter().sum(),
            bytes_saved: spared.sum(),
        }
    }
}

fn size(primitive: &Primitive) -> u32 {
    primitive.mesh.positions.len() as u32
}
