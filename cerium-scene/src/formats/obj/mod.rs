//! Wavefront OBJ, with its MTL files. Each object and group is a node, with a primitive for each material.

mod mask;
mod mesh;
mod mtl;
mod paints;
mod parse;
mod polygon;
mod statement;

use std::hash::Hash;

use foldhash::HashMap;
use rayon::prelude::*;

use self::mesh::Run;
use self::paints::{Library, Wish};
use self::parse::{Change, Kind, NONE, Piece, UV};
use self::statement::{line_of, plain, shown};
use super::Source;
use crate::error::Fault;
use crate::{Model, ModelNode, Primitive, limits};

/// Notes on missing files and materials beyond these are only counted.
const MOST_NOTES: usize = 12;

/// `None` if the file is no OBJ: it has no signature, but it is text with a vertex in it.
pub fn load(bytes: &[u8], source: &Source) -> Result<Option<Model>, Fault> {
    let text = plain(bytes)?;
    // Zeros may pad the end of a text, but only a binary file goes on after one.
    let is_binary = text.windows(2).take(4096).any(|pair| pair[0] == 0 && pair[1] != 0);
    if is_binary || !parse::has_a_position(&text) {
        return Ok(None);
    }
    let (mut vertices, mut pieces) = parse::parse(&text)?;
    let mut omissions = Vec::from_iter(pieces.iter().find_map(|piece| piece.unknown).map(|keyword| {
        let (word, line) = (statement::Words(keyword).quote(), line_of(&text, keyword));
        format!("curves, surfaces and unknown statements are left out, such as {word} on {line}")
    }));
    if omissions.is_empty() && pieces.iter().all(|piece| piece.corners.is_empty()) {
        omissions.push("the file has no faces, so its vertices are drawn as points".into());
        pieces.push(Piece::cloud(vertices.positions.len() as u32));
    }

    let Outline { nodes, mut parts, libraries, materials } = Outline::of(&mut pieces)?;
    let faces = parts.iter_mut().filter(|part| part.kind == Kind::Face).flat_map(|part| &mut part.runs);
    let mut faces: Vec<&mut Run> = faces.collect();
    let triangles = faces.iter().map(|run| (run.corners.len() - 2 * run.sizes.len()) as u64).sum();
    limits::check(triangles, limits::TRIANGLES, "triangles")?;
    mesh::complete_normals(&mut faces, &mut vertices);

    let mut library = Library::open(&libraries.items, source)?;
    let entries: Vec<Option<usize>> = materials.items.iter().map(|name| library.entry(name)).collect();
    let mut wishes = Distinct::default();
    let wish = |part: &Part| {
        let mut corners = part.runs.iter().flat_map(|run| run.corners.iter());
        let has_uvs = !vertices.uvs.is_empty() && corners.any(|corner| corner[UV] != NONE);
        wishes.number(Wish { entry: entries[part.material], has_uvs })
    };
    let paint_of: Vec<usize> = parts.iter().map(wish).collect();
    let primitive = |(part, paint): (&Part, usize)| {
        let mapping = library.mapping(entries[part.material]);
        Primitive { mesh: mesh::mesh(part.kind, &part.runs, &vertices, mapping), paint }
    };
    let (painted, primitives) = rayon::join(
        || library.paints(&wishes.items),
        || parts.par_iter().zip(paint_of).map(primitive).collect(),
    );
    let painted = painted?;

    omissions.extend(library.omissions.into_iter().chain(painted.omissions));
    Ok(Some(Model { nodes, primitives, omissions: briefly(&omissions), ..painted }))
}

fn briefly(notes: &[String]) -> Vec<String> {
    let mut distinct = Distinct::default();
    notes.iter().for_each(|note| _ = distinct.number(note));
    let rest = distinct.items.len().saturating_sub(MOST_NOTES);
    let rest = (rest > 0).then(|| format!("{rest} more files or materials are missing"));
    distinct.items.into_iter().take(MOST_NOTES).cloned().chain(rest).collect()
}

/// The elements of one kind that a node shows in one material.
struct Part<'a> {
    node: usize,
    material: usize,
    kind: Kind,
    runs: Vec<Run<'a>>,
}

/// What the file holds, sorted by node and material.
struct Outline<'a> {
    nodes: Vec<ModelNode>,
    /// Node after node.
    parts: Vec<Part<'a>>,
    libraries: Distinct<&'a [u8]>,
    materials: Distinct<&'a [u8]>,
}

impl<'a> Outline<'a> {
    /// Goes through the changes in the file's order, since each holds until the next of its kind.
    fn of(pieces: &'a mut [Piece]) -> Result<Self, Fault> {
        let (mut nodes, mut keys) = (Distinct::default(), Distinct::default());
        let (mut parts, mut libraries, mut materials) =
            (Vec::new(), Distinct::default(), Distinct::default());
        let (mut object, mut group, mut material): (&[u8], &[u8], &[u8]) = Default::default();
        let (mut smoothing, mut kind) = (0, Kind::Face);
        for piece in pieces {
            let (mut corners, mut done) = (&mut piece.corners[..], 0);
            let changes = piece.changes.iter().map(|&(before, change)| (before, Some(change)));
            for (before, change) in changes.chain([(piece.sizes.len(), None)]) {
                let sizes = &piece.sizes[std::mem::replace(&mut done, before)..before];
                let corners = corners.split_off_mut(..sizes.iter().map(|&size| size as usize).sum());
                if let Some(corners) = corners.filter(|corners| !corners.is_empty()) {
                    let parent =
                        (!object.is_empty() && !group.is_empty()).then(|| nodes.number((None, object)));
                    let node = nodes.number((parent, if group.is_empty() { object } else { group }));
                    let material = materials.number(material);
                    let part = keys.number((node, material, kind));
                    if part == parts.len() {
                        let count = (parts.len() + nodes.items.len()) as u64;
                        limits::check(count, limits::NODES as u64 - 2, "groups and their materials")?;
                        parts.push(Part { node, material, kind, runs: Vec::new() });
                    }
                    parts[part].runs.push(Run { corners, sizes, smoothing });
                }
                match change {
                    Some(Change::Object(name)) => (object, group) = (name, &[]),
                    Some(Change::Group(name)) => group = name,
                    Some(Change::Material(name)) => material = name,
                    Some(Change::Library(name)) if !name.is_empty() => _ = libraries.number(name),
                    Some(Change::Smoothing(number)) => smoothing = number,
                    Some(Change::Kind(next)) => kind = next,
                    _ => {}
                }
            }
        }
        parts.sort_by_key(|part| part.node);
        let first_part = |node: usize| parts.partition_point(|part| part.node < node);
        let node = |(index, (parent, name)): (usize, (_, &[u8]))| {
            let primitives = first_part(index)..first_part(index + 1);
            ModelNode { name: shown(name).into(), parent, primitives, ..ModelNode::default() }
        };
        Ok(Self {
            nodes: nodes.items.into_iter().enumerate().map(node).collect(),
            parts,
            libraries,
            materials,
        })
    }
}

/// Things in the order in which they first came.
struct Distinct<T> {
    items: Vec<T>,
    numbers: HashMap<T, usize>,
}

impl<T> Default for Distinct<T> {
    fn default() -> Self {
        Self { items: Vec::new(), numbers: HashMap::default() }
    }
}

impl<T: Copy + Eq + Hash> Distinct<T> {
    fn number(&mut self, item: T) -> usize {
        *self.numbers.entry(item).or_insert_with(|| {
            self.items.push(item);
            self.items.len() - 1
        })
    }
}
