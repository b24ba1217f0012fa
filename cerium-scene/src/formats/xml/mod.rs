//! Cerium XML: surfaces that name their parents, with their images inline or shared.
//!
//! docs/xml.md is the reference. Reading goes from text to a tree of [elements](element), checks their
//! [names](vocabulary), orders the [family] of surfaces, makes a [layout] of nodes, and only then reads
//! the long lists of [numbers] and the [images], side by side.

mod element;
mod family;
mod images;
mod layout;
mod motion;
mod names;
mod numbers;
mod paints;
mod part;
mod scan;
mod surface;
mod tag;
mod vocabulary;
mod write;

use std::borrow::Cow;

use encoding_rs::{DecoderResult, Encoding, UTF_8};
use quick_xml::encoding::detect_encoding;
use quick_xml::events::Event;
use rayon::prelude::*;

use self::element::{Element, Tree};
use self::family::Family;
use self::images::Images;
use self::layout::Layout;
use self::tag::Tag;
use self::vocabulary::{TRUTH, Version, meaning};
pub use self::write::Saved;
use super::{Source, in_parallel, text};
use crate::error::{At, Fault};
use crate::texture::decode_distinct;
use crate::{Model, ModelScene, Primitive, Texture, limits};

pub fn load(bytes: &[u8], source: &Source) -> Result<Model, Fault> {
    read(&decode(bytes)?, |Images { files, elements }| {
        Ok(decode_distinct(files, source, |index| elements[index].place())?.0)
    })
}

fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Fault> {
    let encoding = match quick_xml::Reader::from_reader(bytes).read_event() {
        // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
        Ok(Event::Decl(declaration)) => declaration.encoder().map(|declared| declared.output_encoding()),
        _ => detect_encoding(bytes).map(|detected| detected.encoding()),
    };
    let encoding = Encoding::for_bom(bytes).map(|(marked, _)| marked).or(encoding).unwrap_or(UTF_8);
    if encoding == UTF_8 {
        return text(bytes, encoding);
    }
    // Given the whole file, the decoder would take room for the worst case, which is three times its size.
    let mut decoder = encoding.new_decoder_with_bom_removal();
    let (mut whole, mut piece) = (String::with_capacity(bytes.len()), " ".repeat(1 << 16));
    let mut rest = bytes;
    loop {
        let (state, read, written) = decoder.decode_to_str_without_replacement(rest, &mut piece, true);
        whole.push_str(&piece[..written]);
        match state {
            DecoderResult::OutputFull => rest = &rest[read..],
            DecoderResult::InputEmpty => return Ok(whole.into()),
            DecoderResult::Malformed(..) => return text(bytes, encoding),
        }
    }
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
    let Layout { nodes, parts, sizes } = Layout::new([&surfaces, &meshes, &skins], &family, version)?;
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
    let read_part = |index: usize, primitive: &mut Primitive, joints: &mut usize| {
        let mesh =
            part::mesh(parts[index], sizes[index], version).map_err(|fault| parts[index].trace(fault))?;
        (*joints, primitive.mesh) = (mesh.joints(), mesh);
        Ok(())
    };
    let (painted, shaped) = rayon::join(read_paints, || fill(parts.len(), read_part));
    let ((mut primitives, joints), ((paints, paint_of), textures)) = (shaped?, painted?);
    primitives.iter_mut().zip(paint_of).for_each(|(primitive, paint)| primitive.paint = paint);
    let model = Model { primitives, paints, textures, ..model };
    check_whole(&model, &joints, &surface_of)?;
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

/// What can be told only when all is read. `joints` has how many each primitive needs.
fn check_whole(model: &Model, joints: &[usize], surfaces: &[Element]) -> Result<(), Fault> {
    for (node, surface) in model.nodes.iter().zip(surfaces) {
        let Some(skin) = node.skin else { continue };
        let held = model.skins[skin].joints.len();
        if let Some(needed) = joints[node.primitives.clone()].iter().max().filter(|&&needed| needed > held) {
            return Err(
                surface.fault(format_args!("a joint is {}, but its skin has only {held}", needed - 1))
            );
        }
    }
    let lights = model.nodes.iter().filter(|node| node.light.is_some()).count();
    limits::check(lights as u64, limits::LIGHTS as u64, "lights")?;
    let meshes = model.primitives.iter().map(|primitive| &primitive.mesh);
    let pieces = meshes.map(|mesh| (mesh.triangles.len() + mesh.lines.len() + mesh.points.len()) as u64);
    limits::check(pieces.sum(), limits::TRIANGLES, "triangles, lines and points")
}

/// Makes `count` items and a number for each, in parallel. They are read in place: with many small
/// surfaces, a list of results to collect would be as large as the file.
fn fill<T: Default + Send>(
    count: usize,
    read: impl Fn(usize, &mut T, &mut usize) -> Result<(), Fault> + Sync,
) -> Result<(Vec<T>, Vec<usize>), Fault> {
    let mut items: Vec<T> = (0..count).into_par_iter().map(|_| T::default()).collect();
    let mut numbers = vec![0; count];
    let places = items.par_iter_mut().zip(&mut numbers).enumerate();
    match places.find_map_first(|(index, (item, number))| read(index, item, number).err()) {
        Some(fault) => Err(fault),
        None => Ok((items, numbers)),
    }
}
