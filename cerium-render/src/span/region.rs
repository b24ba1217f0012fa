//! The square of the picture that one span task holds in its store: its depths, and its colours.
//!
//! A triangle's way ends here. The task copies the colours out once, and the depths never leave.

use super::colour::Colours;
use crate::lanes::*;
use bytemuck::{Pod, Zeroable};
use fearless_simd::i32x8;

/// A region's side, in pixels.
pub const REGION: usize = 64;
/// A region has four columns of sixteen pixels. A span lies on one *line*: one row of one column.
pub const COLUMNS: usize = REGION / LANES;
pub const LINES: usize = REGION * COLUMNS;
/// A picture has no alpha. Until a shadow is cast, a pixel's top byte holds its share of it.
pub const RGB: i32 = 0xff_ffff;

/// Lines, and their strips, count across and then down. So do the sixteen *cells*, of sixteen lines each.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Region {
    pub colour: [Line; LINES],
    /// Depths are not negative, so their bits compare as integers do.
    depth: [Line; LINES],
    /// The draw that each depth came from, to settle ties.
    owner: [Line; LINES],
    /// By pair of columns and row, the pixels that belong to a piece that is not yet shaded.
    pub waiting: [[i32; REGION]; COLUMNS / 2],
    /// Each cell's least depth, or less where the cell is stale.
    farthest: Line,
    /// Each cell's greatest depth, or more.
    nearest: Line,
    /// The depth where nothing is drawn yet, and so the owner means nothing.
    far: i32,
    stale: u32,
    awaited: u32,
}

const XS: [Line; COLUMNS] = {
    let (mut xs, mut x) = ([[0; LANES]; COLUMNS], 0);
    while x < REGION {
        xs[x / LANES][x % LANES] = (x as f32).to_bits().cast_signed();
        x += 1;
    }
    xs
};

/// The x of each pixel in a column.
#[inline(always)]
pub fn xs<S: Simd>(s: S, column: usize) -> Floats<S> {
    load_floats(s, &XS[column % COLUMNS])
}

/// The x of each pixel in one of a region's strips.
#[inline(always)]
pub fn strip_xs<S: Simd>(s: S, strip: usize) -> Floats<S> {
    strip_of(s, &XS, strip).bitcast()
}

/// The strips of a line, each with its share of the line's `pixels` in the lowest bits.
#[inline(always)]
pub fn strips_of<S: Simd>(line: usize, pixels: u32) -> impl Iterator<Item = (usize, u32)> {
    (0..strips::<S>()).map(move |i| (line % LINES * strips::<S>() + i, pixels >> (i * strip_lanes::<S>())))
}

/// The cells that a rectangle touches, given its first and last pixels inside the region.
#[inline(always)]
pub fn cells(columns: [usize; 2], rows: [usize; 2]) -> u32 {
    let across = (2 << (columns[1] / LANES)) - (1 << (columns[0] / LANES));
    let down = (16 << (rows[1] / LANES * COLUMNS)) - (1 << (rows[0] / LANES * COLUMNS));
    (across * 0x1111) & down
}

impl Region {
    /// Pixels outside `size` lie off the picture. They start nearer than anything, so nothing is drawn there.
    #[inline(always)]
    pub fn clear<S: Simd>(&mut self, s: S, size: [usize; 2], background: i32, far: Floats<S>) {
        for column in 0..COLUMNS {
            let off = float(s, f32::INFINITY);
            let depth = xs(s, column).simd_lt(size[0] as f32).select(far, off);
            for row in 0..REGION {
                store::<S>(&mut self.depth[row * COLUMNS + column], if row < size[1] { depth } else { off });
            }
        }
        self.colour.fill([background; LANES]);
        self.waiting.fill([0; REGION]);
        store::<S>(&mut self.farthest, far);
        store::<S>(&mut self.nearest, far);
        (self.far, self.stale, self.awaited) = (self.farthest[0], 0, 0);
    }

    /// Those of a line's `pixels` where `draw` is in front of what is there. If it `claims` them, it is now there.
    #[inline(always)]
    pub fn test<S: Simd>(
        &mut self,
        line: usize,
        pixels: u32,
        depth: Floats<S>,
        draw: Ints<S>,
        claims: bool,
    ) -> u32 {
        let (s, line) = (draw.simd, line % LINES);
        let (known, owner) = (load(s, &self.depth[line]), load(s, &self.owner[line]));
        let (nearer, nearest) = self.contest(mask(s, pixels), [depth.bitcast(), draw], [known, owner], LANES);
        if claims {
            store::<S>(&mut self.depth[line], nearest);
            store::<S>(&mut self.owner[line], nearer.select(draw, owner));
        }
        bits(nearer)
    }

    /// Where a depth and its draw win against the known ones in the first `lanes`, and the winning depths.
    #[inline(always)]
    fn contest<S: Simd>(
        &self,
        pixels: Mask<S>,
        [depth, draw]: [Ints<S>; 2],
        [known, owner]: [Ints<S>; 2],
        lanes: usize,
    ) -> (Mask<S>, Ints<S>) {
        let depth = depth | (!pixels).to_vector();
        let (mut bar, level) = (known, depth.simd_eq(known));
        if if lanes == LANES { level.any_true() } else { strip_bits(level) != 0 } {
            bar += (known.simd_ne(self.far) & draw.simd_lt(owner)).to_vector();
        }
        // The next span is often on this same line, and this way need not wait for the test.
        (depth.simd_gt(bar), known.max(depth))
    }

    /// Records that `draw` is now the nearest at `pixels`.
    #[inline(always)]
    pub fn claim<S: Simd>(&mut self, line: usize, pixels: Mask<S>, depth: Floats<S>, draw: Ints<S>) {
        for (known, new) in [(&mut self.depth, depth.bitcast()), (&mut self.owner, draw)] {
            let mixed = pixels.select(new, load(draw.simd, &known[line % LINES]));
            store::<S>(&mut known[line % LINES], mixed);
        }
    }

    /// Whether any piece waits for its pixels.
    #[inline(always)]
    pub fn is_awaited(&self) -> bool {
        self.awaited != 0
    }

    #[inline(always)]
    pub fn set_awaited(&mut self, awaited: bool) {
        self.awaited = awaited.into();
    }

    /// Takes pixels away from the pieces that wait for them.
    #[inline(always)]
    pub fn stop_waiting(&mut self, line: usize, pixels: u32) {
        self.waiting[line % COLUMNS / 2][line % LINES / COLUMNS] &=
            !(pixels << (line % 2 * LANES)).cast_signed();
    }

    /// Paints over some `pixels` of a strip.
    #[inline(always)]
    pub fn cover<S: Simd>(&mut self, strip: usize, pixels: Mask<S>, colours: Ints<S>) {
        let behind = strip_of(pixels.token(), &self.colour, strip);
        set_strip(&mut self.colour, strip, pixels.select(colours, behind));
    }

    /// Paints over one pixel, counted across and then down.
    #[inline(always)]
    pub fn dot(&mut self, pixel: usize, colour: i32) {
        self.colour.as_flattened_mut()[pixel % (LINES * LANES)] = colour;
    }

    #[inline(always)]
    pub fn blend<S: Simd>(&mut self, strip: usize, pixels: Mask<S>, colours: Colours<S>, glows: bool) {
        let behind = strip_of(pixels.token(), &self.colour, strip);
        let mixed = if glows { colours.glowing_on(behind) } else { colours.over(behind) };
        self.cover(strip, pixels, mixed.pack() & RGB);
    }

    #[inline(always)]
    pub fn depths(&self) -> &[Line; LINES] {
        &self.depth
    }

    /// The pixels of a line on which nothing solid is drawn.
    #[inline(always)]
    pub fn empty<S: Simd>(&self, s: S, line: usize) -> Mask<S> {
        load(s, &self.depth[line % LINES]).simd_eq(self.far)
    }

    /// A cut-out claims its pixels only now that its shape is known, and others may have come first.
    #[inline(always)]
    pub fn cut_out<S: Simd>(
        &mut self,
        strip: usize,
        pixels: Mask<S>,
        colours: Ints<S>,
        depth: Floats<S>,
        draw: Ints<S>,
    ) {
        let (known, owner) =
            (strip_of(draw.simd, &self.depth, strip), strip_of(draw.simd, &self.owner, strip));
        let (nearer, nearest) =
            self.contest(pixels, [depth.bitcast(), draw], [known, owner], strip_lanes::<S>());
        set_strip(&mut self.depth, strip, nearest);
        set_strip(&mut self.owner, strip, nearer.select(draw, owner));
        if self.is_awaited() {
            self.stop_waiting(
                strip / strips::<S>(),
                strip_bits(nearer) << (strip * strip_lanes::<S>() % LANES),
            );
        }
        self.cover(strip, nearer, colours);
    }

    /// Notes that depths in `cells` may come as near as `nearest`, given for each cell.
    #[inline(always)]
    pub fn touch<S: Simd>(&mut self, cells: u32, nearest: Floats<S>) {
        let known = load_floats(nearest.simd, &self.nearest);
        store::<S>(&mut self.nearest, mask(nearest.simd, cells).select(known.max(nearest), known));
        self.stale |= cells;
    }

    /// The cells where nothing could hide something at `farthest`, given for each cell.
    #[inline(always)]
    pub fn clear_cells<S: Simd>(&self, farthest: Floats<S>) -> u32 {
        bits(farthest.simd_gt(load_floats(farthest.simd, &self.nearest)))
    }

    /// As [`Self::open_cells`], but it trusts stale cells, and so is quicker and less sure.
    #[inline(always)]
    fn not_known_hidden<S: Simd>(&self, cells: u32, nearest: Floats<S>) -> u32 {
        cells & bits(nearest.simd_ge(load_floats(nearest.simd, &self.farthest)))
    }

    /// Whether anything within a rectangle, and no nearer than `nearest`, may show.
    #[inline(always)]
    pub fn is_open<S: Simd>(&self, columns: [usize; 2], rows: [usize; 2], nearest: Floats<S>) -> bool {
        let s = nearest.simd;
        if self.not_known_hidden(cells(columns, rows), nearest) == 0 {
            return false;
        }
        for column in columns[0] / LANES..columns[1] / LANES + 1 {
            let (x, mut least) = (xs(s, column), int(s, i32::MAX));
            for row in rows[0]..rows[1] + 1 {
                least = least.min(load(s, &self.depth[(row * COLUMNS + column) % LINES]));
            }
            let within = x.simd_ge(columns[0] as i32 as f32) & x.simd_le(columns[1] as i32 as f32);
            if (within & nearest.simd_ge(least.bitcast::<Floats<S>>())).any_true() {
                return true;
            }
        }
        false
    }

    /// The depths from one pixel on, counted across and then down. Past a row's end they are rubbish.
    #[inline(always)]
    pub fn eight_depths<S: Simd>(&self, s: S, pixel: usize) -> i32x8<S> {
        let words: &[i32] = bytemuck::cast_slice(std::slice::from_ref(self));
        i32x8::from_slice(s, &words[std::mem::offset_of!(Self, depth) / 4 + pixel % (LINES * LANES)..][..8])
    }

    /// Those of `cells` where something at `nearest`, given for each cell, may show.
    #[inline(always)]
    pub fn open_cells<S: Simd>(&mut self, cells: u32, nearest: Floats<S>) -> u32 {
        let s = nearest.simd;
        let open = self.not_known_hidden(cells, nearest);
        let mut farthest = load(s, &self.farthest);
        for cell in ones(open & self.stale) {
            let lines = &self.depth[cell / COLUMNS * LANES * COLUMNS + cell % COLUMNS..][..15 * COLUMNS + 1];
            let mut least = load(s, &lines[0]);
            for row in 1..LANES {
                least = least.min(load(s, &lines[row * COLUMNS]));
            }
            farthest = mask(s, 1 << cell).select(int(s, least.reduce_min()), farthest);
        }
        store::<S>(&mut self.farthest, farthest);
        self.stale &= !open;
        open & bits(nearest.simd_ge(farthest.bitcast::<Floats<S>>()))
    }
}
