//! Reads an OBJ's statements, a piece of the text on each thread.
//!
//! An index counts vertices from the top of the file, or back from its own line. So a first, quick pass counts
//! each piece's vertices. The second can then put them in their places, and check each index where it stands.

use bytemuck::zeroed_vec;
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::statement::{Words, line_of, pieces, shown, statements};
use crate::error::{Fault, refuse};
use crate::limits;

/// Enough work to be worth a thread's while, and little enough to share out evenly.
const PIECE_BYTES: usize = 1 << 18;

/// A corner's places among the positions, the texture coordinates and the normals.
pub type Corner = [u32; 3];
pub const POSITION: usize = 0;
pub const UV: usize = 1;
pub const NORMAL: usize = 2;
/// The place of what a corner lacks.
pub const NONE: u32 = u32::MAX;

/// The lists that corners point into.
pub struct Vertices {
    pub positions: Vec<Vec3>,
    /// As the file has them, with v upwards.
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    /// One for each position, or none.
    pub colours: Vec<Vec4>,
}

/// What an `f`, `l` or `p` statement draws.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Face,
    Line,
    Points,
}

/// What holds for the elements that follow.
#[derive(Clone, Copy)]
pub enum Change<'a> {
    Object(&'a [u8]),
    Group(&'a [u8]),
    Material(&'a [u8]),
    Library(&'a [u8]),
    /// Zero is off.
    Smoothing(u32),
    Kind(Kind),
}

/// All of a piece but its vertices.
#[derive(Default)]
pub struct Piece<'a> {
    /// Element after element.
    pub corners: Vec<Corner>,
    /// Each element's number of corners.
    pub sizes: Vec<u32>,
    /// Each with the number of elements before it.
    pub changes: Vec<(usize, Change<'a>)>,
    /// The keyword of the first statement that would draw something else, or that OBJ does not have.
    pub unknown: Option<&'a [u8]>,
    /// Those of its own positions, up to the last that has one. Those without have no alpha.
    colours: Vec<Vec4>,
}

impl Piece<'_> {
    /// A point at each position.
    pub fn cloud(positions: u32) -> Self {
        Self {
            corners: (0..positions).map(|position| [position, NONE, NONE]).collect(),
            sizes: vec![positions],
            changes: vec![(0, Change::Kind(Kind::Points))],
            ..Self::default()
        }
    }
}

pub fn parse(text: &[u8]) -> Result<(Vertices, Vec<Piece<'_>>), Fault> {
    let texts: Vec<&[u8]> = pieces(text, PIECE_BYTES).collect();
    let counts: Vec<[usize; 3]> = texts.par_iter().map(|text| count(text)).collect();
    let totals = [POSITION, UV, NORMAL].map(|list| counts.iter().map(|count| count[list]).sum::<usize>());
    totals.iter().try_for_each(|&total| limits::check(total as u64, 3 * limits::TRIANGLES, "vertices"))?;

    // The system clears these as they are first written, so each thread pays for its own part.
    let mut lists = (zeroed_vec(totals[POSITION]), zeroed_vec(totals[UV]), zeroed_vec(totals[NORMAL]));
    let (mut rest, mut first) = ((&mut lists.0[..], &mut lists.1[..], &mut lists.2[..]), [0; 3]);
    let mut readers = Vec::new();
    for count in &counts {
        readers.push(Reader {
            positions: rest.0.split_off_mut(..count[POSITION]).unwrap_or_default().iter_mut(),
            uvs: rest.1.split_off_mut(..count[UV]).unwrap_or_default().iter_mut(),
            normals: rest.2.split_off_mut(..count[NORMAL]).unwrap_or_default().iter_mut(),
            first_position: first[POSITION],
            seen: first,
            totals,
            kind: None,
            piece: Piece::default(),
        });
        first = std::array::from_fn(|list| first[list] + count[list]);
    }
    let pieces: Vec<_> = readers.into_par_iter().zip(texts).map(|(reader, text)| reader.read(text)).collect();
    let pieces: Result<Vec<Piece>, _> = pieces.into_iter().collect();
    let mut pieces = pieces.map_err(|(keyword, fault)| locate(text, keyword, fault))?;
    check_end(text)?;

    let colours = colours(&mut pieces, &counts);
    Ok((Vertices { positions: lists.0, uvs: lists.1, normals: lists.2, colours }, pieces))
}

/// The list that a statement adds to.
#[inline]
fn list_of(keyword: &[u8]) -> Option<usize> {
    match keyword {
        [b'v' | b'V'] => Some(POSITION),
        [b'v' | b'V', b't' | b'T'] => Some(UV),
        [b'v' | b'V', b'n' | b'N'] => Some(NORMAL),
        _ => None,
    }
}

pub fn has_a_position(text: &[u8]) -> bool {
    statements(text).any(|(keyword, _)| list_of(keyword) == Some(POSITION))
}

fn count(text: &[u8]) -> [usize; 3] {
    let mut counts = [0; 3];
    statements(text).filter_map(|(keyword, _)| list_of(keyword)).for_each(|list| counts[list] += 1);
    counts
}

/// OBJ has no mark at its end. But a whole file does not stop in a vertex, which no face could use.
fn check_end(text: &[u8]) -> Result<(), Fault> {
    let last_line = text.rsplit(|&byte| byte == b'\n' || byte == b'\r').next().unwrap_or_default();
    match Words(last_line).next().filter(|keyword| list_of(keyword).is_some()) {
        Some(keyword) => Err(locate(text, keyword, Fault::new("the file is cut short: it ends in a vertex"))),
        None => Ok(()),
    }
}

/// Says which statement of `text` is at fault, and in which object or group.
fn locate(text: &[u8], keyword: &[u8], fault: Fault) -> Fault {
    let fault = fault.at(format_args!("{} on {}", shown(keyword), line_of(text, keyword)));
    let before = statements(text).take_while(|(other, _)| other.as_ptr() < keyword.as_ptr());
    match before.filter(|(keyword, _)| matches!(keyword, [b'o' | b'g'])).last() {
        Some((b"o", name)) => fault.at(format_args!("object {:?}", shown(name.name()))),
        Some((_, name)) => fault.at(format_args!("group {:?}", shown(name.name()))),
        None => fault,
    }
}

/// Scanners and painting programs write sRGB, from 0 to 1 or from 0 to 255.
fn colours(pieces: &mut [Piece], counts: &[[usize; 3]]) -> Vec<Vec4> {
    let given = pieces.iter().flat_map(|piece| &piece.colours);
    let Some(greatest) = given.map(|colour| colour.max_element()).reduce(f32::max) else { return Vec::new() };
    let full = if greatest > 2.0 { 255.0 } else { 1.0 };
    let mut colours = Vec::new();
    for (piece, count) in pieces.iter_mut().zip(counts) {
        let end = colours.len() + count[POSITION];
        colours.extend(std::mem::take(&mut piece.colours));
        colours.resize(end, Vec4::ZERO);
    }
    let linear = |c: f32| if c <= 0.04045 { c / 12.92 } else { libm::powf((c + 0.055) / 1.055, 2.4) };
    let share = |value: f32| (value / full).clamp(0.0, 1.0);
    colours.par_iter_mut().for_each(|colour| {
        *colour =
            if colour.w == 0.0 { Vec4::ONE } else { colour.truncate().map(share).map(linear).extend(1.0) };
    });
    colours
}

struct Reader<'a, 'lists> {
    positions: std::slice::IterMut<'lists, Vec3>,
    uvs: std::slice::IterMut<'lists, Vec2>,
    normals: std::slice::IterMut<'lists, Vec3>,
    first_position: usize,
    /// The length of each list up to the present line.
    seen: [usize; 3],
    totals: [usize; 3],
    kind: Option<Kind>,
    piece: Piece<'a>,
}

impl<'a> Reader<'a, '_> {
    /// A fault comes with its statement's keyword. Finding the line is left until it is known to be the first.
    fn read(mut self, text: &'a [u8]) -> Result<Piece<'a>, (&'a [u8], Fault)> {
        for (keyword, words) in statements(text) {
            let outcome = match (list_of(keyword), keyword) {
                (Some(list), _) => self.vertex(list, words),
                (_, [b'f' | b'F']) => self.element(Kind::Face, words),
                _ => self.rare(keyword, words),
            };
            outcome.map_err(|fault| (keyword, fault))?;
        }
        Ok(self.piece)
    }

    #[inline]
    fn vertex(&mut self, list: usize, words: Words) -> Result<(), Fault> {
        const COUNTED: &str = "the first pass counted it";
        let mut numbers = [0.0; 6];
        let count = words.numbers(if list == UV { 1 } else { 3 }, &mut numbers)?;
        match list {
            POSITION => *self.positions.next().expect(COUNTED) = Vec3::from_slice(&numbers),
            UV => *self.uvs.next().expect(COUNTED) = Vec2::from_slice(&numbers),
            _ => *self.normals.next().expect(COUNTED) = Vec3::from_slice(&numbers),
        }
        if list == POSITION && count == 6 {
            self.piece.colours.resize(self.seen[POSITION] - self.first_position, Vec4::ZERO);
            self.piece.colours.push(Vec3::from_slice(&numbers[3..]).extend(1.0));
        }
        self.seen[list] += 1;
        Ok(())
    }

    fn element(&mut self, kind: Kind, mut words: Words) -> Result<(), Fault> {
        if self.kind.replace(kind) != Some(kind) {
            self.change(Change::Kind(kind));
        }
        let first = self.piece.corners.len();
        while words.any_left() {
            let corner = self.corner(&mut words)?;
            self.piece.corners.push(corner);
        }
        let corners = &self.piece.corners[first..];
        if kind == Kind::Face {
            if corners.len() < 3 {
                refuse!("a face needs 3 corners, and this has {}", corners.len());
            }
            limits::check(corners.len() as u64, limits::FACE_CORNERS, "corners")?;
            let form = |corner: &Corner| (corner[UV] == NONE, corner[NORMAL] == NONE);
            if corners.iter().any(|corner| form(corner) != form(&corners[0])) {
                refuse!("its corners are not all of one form, as when a file is cut short");
            }
        }
        self.piece.sizes.push(corners.len() as u32);
        Ok(())
    }

    /// Takes `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    #[inline]
    fn corner(&self, words: &mut Words) -> Result<Corner, Fault> {
        let (mut corner, mut rest) = ([NONE; 3], words.0);
        for list in [POSITION, UV, NORMAL] {
            if let Some(index) = integer(&mut rest) {
                let place = if index < 0 { self.seen[list] as i64 + index } else { index - 1 };
                if (0..self.totals[list] as i64).contains(&place) {
                    corner[list] = place as u32;
                } else if list == POSITION || (index != 0 && self.totals[list] > 0) {
                    // Several exporters write a zero for "none", or number a list that they leave out.
                    return Err(self.out_of_range(list, index));
                }
            }
            let Some(after) = rest.strip_prefix(b"/") else { break };
            rest = after;
        }
        if corner[POSITION] == NONE || !words.take_exactly(words.0.len() - rest.len()) {
            refuse!("{} is not a corner, such as 7, 7/2, 7//4 or 7/2/4", words.quote());
        }
        Ok(corner)
    }

    #[cold]
    fn out_of_range(&self, list: usize, index: i64) -> Fault {
        let what = ["vertices", "texture coordinates", "normals"][list];
        Fault::new(match index {
            0 => format!("an index is 0, but {what} count from 1"),
            ..0 => format!("an index is {index}, but only {} {what} come before it", self.seen[list]),
            _ => format!("an index is {index}, but there are only {} {what}", self.totals[list]),
        })
    }

    fn rare(&mut self, keyword: &'a [u8], mut words: Words<'a>) -> Result<(), Fault> {
        match &keyword.to_ascii_lowercase()[..] {
            b"fo" => self.element(Kind::Face, words)?,
            b"l" => self.element(Kind::Line, words)?,
            b"p" => self.element(Kind::Points, words)?,
            b"o" => self.change(Change::Object(words.name())),
            b"g" => self.change(Change::Group(words.name())),
            b"usemtl" => self.change(Change::Material(words.name())),
            b"mtllib" => self.change(Change::Library(words.name())),
            b"s" => self.change(Change::Smoothing(match words.next().unwrap_or_default() {
                word if word.eq_ignore_ascii_case(b"on") => 1,
                mut word => integer(&mut word).unwrap_or(0) as u32,
            })),
            // Hints for other renderers, which would change nothing here.
            b"mg" | b"lod" | b"bevel" | b"c_interp" | b"d_interp" | b"shadow_obj" | b"trace_obj" => {}
            _ => self.piece.unknown = self.piece.unknown.or(Some(keyword)),
        }
        Ok(())
    }

    fn change(&mut self, change: Change<'a>) {
        self.piece.changes.push((self.piece.sizes.len(), change));
    }
}

/// Takes a whole number from the front of `text`.
#[inline]
fn integer(text: &mut &[u8]) -> Option<i64> {
    let (sign, digits) = match *text {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let (mut value, mut length) = (0, 0);
    // Eighteen digits cannot overflow, and any more are left for the caller to stumble on.
    while length < 18
        && let Some(digit @ b'0'..=b'9') = digits.get(length)
    {
        value = value * 10 + i64::from(digit - b'0');
        length += 1;
    }
    (length > 0).then(|| {
        *text = &digits[length..];
        sign * value
    })
}
