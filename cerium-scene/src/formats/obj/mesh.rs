//! Elements become meshes. An OBJ's corner has three indices, and a mesh's has one.

use std::ops::Range;

use cerium_render::Mesh;
use foldhash::HashMap;
use glam::{Vec2, Vec3, vec2};

use super::parse::{Corner, Kind, NONE, NORMAL, POSITION, UV, Vertices};
use super::polygon::{Triangulator, area_normal};

/// Elements that stand together in the file, with no change between them.
pub struct Run<'a> {
    pub corners: &'a mut [Corner],
    pub sizes: &'a [u32],
    pub smoothing: u32,
}

impl Run<'_> {
    /// Where each element's corners lie.
    fn elements(sizes: &[u32]) -> impl Iterator<Item = Range<usize>> {
        sizes.iter().scan(0, |end, &size| Some(std::mem::replace(end, *end + size as usize)..*end))
    }
}

/// Numbers the distinct corners, in the order in which they come.
///
/// Most positions have only one, which a table finds without hashing. A map holds the others.
struct Numbering {
    distinct: Vec<Corner>,
    /// By position, from `least` on.
    table: Vec<u32>,
    least: u32,
    others: HashMap<Corner, u32>,
}

impl Numbering {
    fn new(positions: Range<u32>) -> Self {
        let table = vec![NONE; positions.len()];
        Self { distinct: Vec::new(), table, least: positions.start, others: HashMap::default() }
    }

    #[inline]
    fn number(&mut self, corner: Corner) -> u32 {
        let next = self.distinct.len() as u32;
        let number = match self.table.get_mut((corner[POSITION] - self.least) as usize) {
            Some(slot) if *slot == NONE => {
                *slot = next;
                next
            }
            Some(&mut known) if self.distinct[known as usize] == corner => known,
            _ => *self.others.entry(corner).or_insert(next),
        };
        if number == next {
            self.distinct.push(corner);
        }
        number
    }
}

/// Gives a normal to each corner that has none, unless no face has normals or is to be smooth.
///
/// The faces of a smoothing group share a normal where they share a position, whatever their materials.
pub fn complete_normals(faces: &mut [&mut Run], Vertices { positions, normals, .. }: &mut Vertices) {
    if normals.is_empty() && faces.iter().all(|run| run.smoothing == 0) {
        return;
    }
    // Exporters write a normal of no length where they have none.
    let any_void = normals.contains(&Vec3::ZERO);
    let lacks = |&[.., normal]: &Corner| normal == NONE || any_void && normals[normal as usize] == Vec3::ZERO;
    let (mut smooth, mut made_for) = (None, Vec::new());
    let mut made: Vec<Vec3> = Vec::new();
    for run in faces.iter_mut().filter(|run| run.corners.iter().any(lacks)) {
        let smooth = smooth.get_or_insert_with(|| Numbering::new(0..positions.len() as u32));
        for element in Run::elements(run.sizes) {
            let face = &mut run.corners[element];
            let normal = area_normal(face.iter().map(|corner| positions[corner[POSITION] as usize]));
            let (normal, flat) = (normal.normalize_or_zero(), made.len());
            for corner in face.iter_mut().filter(|corner| lacks(corner)) {
                let mut place = flat;
                if run.smoothing != 0 {
                    let shared = smooth.number([corner[POSITION], run.smoothing, 0]) as usize;
                    made_for.extend((shared == made_for.len()).then_some(made.len()));
                    place = made_for[shared];
                }
                made.extend((place == made.len()).then_some(Vec3::ZERO));
                made[place] += normal;
                corner[NORMAL] = (normals.len() + place) as u32;
            }
        }
    }
    normals.extend(made.into_iter().map(Vec3::normalize_or_zero));
}

/// One mesh of elements of one kind. `mapping` is the scale and offset of its texture coordinates.
pub fn mesh(kind: Kind, runs: &[Run], vertices: &Vertices, [scale, offset]: [Vec2; 2]) -> Mesh {
    let corners = || runs.iter().flat_map(|run| run.corners.iter());
    let count: usize = runs.iter().map(|run| run.corners.len()).sum();
    let (least, most) =
        corners().fold((NONE, 0), |(least, most), &[position, ..]| (least.min(position), most.max(position)));
    // A small group may pick its positions from all over the file, and must not pay for so long a table.
    let mut numbering =
        Numbering::new(least..(most + 1).min(least.saturating_add((count as u32).saturating_mul(4))));

    let mut mesh = Mesh::default();
    let (mut triangulator, mut numbers) = (Triangulator::default(), Vec::new());
    if kind == Kind::Face {
        mesh.triangles.reserve(count - 2 * runs.iter().map(|run| run.sizes.len()).sum::<usize>());
    }
    for run in runs {
        numbers.clear();
        numbers.extend(run.corners.iter().map(|&corner| numbering.number(corner)));
        let fresh = &numbering.distinct[mesh.positions.len()..];
        mesh.positions.extend(fresh.iter().map(|corner| vertices.positions[corner[POSITION] as usize]));
        for element in Run::elements(run.sizes).map(|element| &numbers[element]) {
            match kind {
                Kind::Face => triangulator.cut(element, &mesh.positions, &mut mesh.triangles),
                Kind::Line => mesh.lines.extend(element.windows(2).map(|ends| [ends[0], ends[1]])),
                Kind::Points => mesh.points.extend(element),
            }
        }
    }

    let distinct = &numbering.distinct;
    mesh.colours = gather(distinct, POSITION, &vertices.colours);
    mesh.uvs = gather(distinct, UV, &vertices.uvs);
    mesh.uvs.iter_mut().for_each(|uv| *uv = vec2(0.0, 1.0) + (*uv * scale + offset) * vec2(1.0, -1.0));
    if kind == Kind::Face {
        mesh.normals = gather(distinct, NORMAL, &vertices.normals);
    }
    mesh
}

/// Each corner's value from one list, or nothing if no corner has one.
fn gather<T: Copy + Default>(corners: &[Corner], list: usize, values: &[T]) -> Vec<T> {
    let each = corners.iter().map(|corner| values.get(corner[list] as usize).copied());
    if each.clone().any(|value| value.is_some()) {
        each.map(Option::unwrap_or_default).collect()
    } else {
        Vec::new()
    }
}
