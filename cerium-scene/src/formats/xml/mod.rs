//! Cerium XML: surfaces that name their parents, with their images inline or shared.
//!
//! docs/xml.md is the reference. Reading goes from text to a tree of [elements](element), checks their
//! [names](vocabulary), orders the [family] of surfaces, makes a [plan] of nodes, and only then reads
//! the long lists of [numbers] and the [images], side by side. A triangle comes in through [part].

mod element;
mod encoding;
mod family;
mod images;
mod motion;
mod names;
mod numbers;
mod paints;
mod part;
mod plan;
mod scan;
mod surface;
mod tag;
mod vocabulary;
mod write;

use rayon::prelude::*;

use self::element::{Element, Tree};
use self::family::Family;
use self::images::Images;
use self::plan::Plan;
use self::tag::Tag;
use self::vocabulary::{TRUTH, Version, meaning};
pub use self::write::Saved;
use super::{Source, in_parallel};
use crate::error::{At, Fault};
use crate::formats::image_file::decode_distinct;
use crate::{Model, ModelScene, Primitive, Texture, limits};

pub fn load(bytes: &[u8], source: &Source) -> Result<Model, Fault> {
    read(&encoding::decode(bytes)?, |Images { files, elements }| {
        Ok(decode_distinct(files, source, |index| elements[index].place())?.0)
    })
}

fn read(
    text: &str,
    decode_images: impl FnOnce(Images) -> Result<Vec<Texture>, Fault> + Send,
) -> Result<Model, Fault> {
    let tree = Tree::parse(text)?;
    let root = tree.root();
    let version = root.read(Version::of)?;
    let surfaces: Vec<_> = root.children_named(Tag::Surface).collect();
    let newer = |tag| root.children_named(tag).collect::<Vec<_>>();
    let (meshes, skins) =
        if version == Version::Two { (newer(Tag::Mesh), newer(Tag::Skin)) } else { Default::default() };
    let (note, family) = rayon::join(|| version.check(root), || Family::new(&surfaces, version));
    let (omissions, family) = (note?.into_iter().collect(), family?);
    let Plan { nodes, parts, sizes } = Plan::new([&surfaces, &meshes, &skins], &family, version)?;
    let mut model = Model { nodes, omissions, ..Model::default() };
    if version == Version::Two {
        model.skins = in_parallel(&skins, |skin| skin.read(|skin| motion::skin(skin, &family)))?;
        model.clips = motion::clips(root, &family)?;
        scenes(root, &family, &mut model)?;
    }
    let surface_of: Vec<Element> = family.visits.iter().map(|visit| surfaces[visit.node]).collect();
    drop(family);

    let read_paints = || {
        let (images, shown) = images::read(root, &parts)?;
        Ok((paints::read(&parts, &shown, version)?, decode_images(images)?))
    };
    let read_part = |index: usize, primitive: &mut Primitive| {
        primitive.mesh =
            part::mesh(parts[index], sizes[index], version).map_err(|fault| parts[index].trace(fault))?;
        Ok(())
    };
    let (painted, shaped) = rayon::join(read_paints, || fill(parts.len(), read_part));
    let ((mut primitives, _), ((paints, paint_of), textures)) = (shaped?, painted?);
    primitives.iter_mut().zip(paint_of).for_each(|(primitive, paint)| primitive.paint = paint);
    let model = Model { primitives, paints, textures, ..model };
    check_whole(&model, &surface_of)?;
    Ok(model)
}

fn scenes(root: Element, family: &Family, model: &mut Model) -> Result<(), Fault> {
    let mut shown = None;
    for scene in root.children_named(Tag::Scene) {
        if scene.read(|scene| meaning(scene, "shown", TRUTH))? && shown.replace(model.scenes.len()).is_some()
        {
            return Err(scene.fault("an earlier scene is shown; only one may be"));
        }
        let roots = scene.children().map(|root| root.read(|root| family.node(root)));
        let roots = roots.collect::<Result<_, _>>().at(|| scene.place())?;
        model.scenes.push(ModelScene { name: scene.title().into_owned(), roots });
    }
    model.scene = shown.unwrap_or(0);
    Ok(())
}

/// What can be told only when all is read.
fn check_whole(model: &Model, surfaces: &[Element]) -> Result<(), Fault> {
    if let Some((node, cause)) = model.short_skin() {
        return Err(surfaces[node].fault(cause));
    }
    let lights = model.nodes.iter().filter(|node| node.light.is_some()).count();
    limits::check(lights as u64, limits::LIGHTS as u64, "lights")?;
    let meshes = model.primitives.iter().map(|primitive| &primitive.mesh);
    let pieces = meshes.map(|mesh| (mesh.triangles.len() + mesh.lines.len() + mesh.points.len()) as u64);
    limits::check(pieces.sum(), limits::TRIANGLES, "triangles, lines and points")
}

/// Makes `count` items in parallel, and lists what `read` returns for each. They are read in place: with many
/// small surfaces, a list of results to collect would be as large as the file.
fn fill<T: Default + Send, Note: Clone + Default + Send>(
    count: usize,
    read: impl Fn(usize, &mut T) -> Result<Note, Fault> + Sync,
) -> Result<(Vec<T>, Vec<Note>), Fault> {
    let mut items: Vec<T> = (0..count).into_par_iter().map(|_| T::default()).collect();
    let mut notes = vec![Note::default(); count];
    let places = items.par_iter_mut().zip(&mut notes).enumerate();
    match places.find_map_first(|(index, (item, note))| read(index, item).map(|read| *note = read).err()) {
        Some(fault) => Err(fault),
        None => Ok((items, notes)),
    }
}
