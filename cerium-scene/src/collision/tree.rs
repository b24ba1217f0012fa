//! A tree of boxes with sixteen branches a level, so that one vector compares a box with all of them.
//!
//! Halving the items by count, not by space, keeps it balanced however they cluster and however far one strays.
//! The leaves come first in the list of packs, each level follows the one below, and the root is last.

use bytemuck::{Pod, Zeroable};
use cerium_render::Bounds;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, u32x16};
use fearless_simd_macros::simd;
use glam::Vec3;

pub const LANES: usize = 16;

/// A box, with the layers that anything in it is on, and those that anything in it hits.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Extent {
    pub min: Vec3,
    pub max: Vec3,
    pub layers: u32,
    pub hits: u32,
}

impl Extent {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY, layers: 0, hits: 0 };

    /// A box that is not finite meets nothing.
    #[inline]
    pub fn new(Bounds { min, max }: Bounds, layers: u32, hits: u32) -> Self {
        if (max - min).is_finite() { Self { min, max, layers, hits } } else { Self::EMPTY }
    }

    #[inline]
    pub fn spot(&self, item: usize) -> Spot {
        let ordered = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
        let centre = (self.min + self.max).to_array().map(|twice| ordered(twice.to_bits().cast_signed()));
        Spot { centre, item: item as u32 }
    }
}

/// An item on its way to a leaf.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Spot {
    /// The bits of floats, changed so that they compare as integers do.
    centre: [i32; 3],
    pub item: u32,
}

/// Orders `spots` so that each aligned run of `run`, and of twice and four times that and so on, lies close together.
pub fn split(spots: &mut [Spot], run: usize) {
    if spots.len() <= run {
        return;
    }
    let sample = spots.iter().step_by(spots.len().div_ceil(LANES));
    let (low, high) = sample.fold(([i32::MAX; 3], [i32::MIN; 3]), |(low, high), Spot { centre, .. }| {
        (
            [0, 1, 2].map(|axis| low[axis].min(centre[axis])),
            [0, 1, 2].map(|axis| high[axis].max(centre[axis])),
        )
    });
    let float = |bits: i32| f32::from_bits((bits ^ ((bits >> 31) & i32::MAX)).cast_unsigned());
    let axis = (Vec3::from(high.map(float)) - Vec3::from(low.map(float))).max_position();
    let half = spots.len().next_power_of_two() / 2;
    spots.select_nth_unstable_by_key(half, |spot| spot.centre[axis]);
    let (first, second) = spots.split_at_mut(half);
    split(first, run);
    split(second, run);
}

/// Up to sixteen extents, a lane each. In a leaf they are those of items, and in a branch those of other packs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Pack {
    min: [[f32; LANES]; 3],
    max: [[f32; LANES]; 3],
    layers: [u32; LANES],
    hits: [u32; LANES],
    pub items: [u32; LANES],
}

impl Pack {
    /// How many packs a tree of so many items has.
    pub fn count(items: usize) -> usize {
        let packs = items.div_ceil(LANES);
        if packs <= 1 { packs } else { packs + Self::count(packs) }
    }

    #[inline]
    pub fn fill(&mut self, mut items: impl Iterator<Item = (u32, Extent)>) {
        for lane in 0..LANES {
            let (item, extent) = items.next().unwrap_or((0, Extent::EMPTY));
            for axis in 0..3 {
                (self.min[axis][lane], self.max[axis][lane]) = (extent.min[axis], extent.max[axis]);
            }
            (self.layers[lane], self.hits[lane], self.items[lane]) = (extent.layers, extent.hits, item);
        }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Extent {
        let corner = |[x, y, z]: &[[f32; LANES]; 3]| Vec3::new(x[lane], y[lane], z[lane]);
        Extent {
            min: corner(&self.min),
            max: corner(&self.max),
            layers: self.layers[lane],
            hits: self.hits[lane],
        }
    }

    /// The extent of all its lanes together.
    #[inline(always)]
    pub fn whole<S: Simd>(&self, s: S) -> Extent {
        let mut whole = Extent::EMPTY;
        for axis in 0..3 {
            whole.min[axis] = f32x16::simd_from(s, self.min[axis]).reduce_min();
            whole.max[axis] = f32x16::simd_from(s, self.max[axis]).reduce_max();
        }
        for lane in 0..LANES {
            (whole.layers, whole.hits) = (whole.layers | self.layers[lane], whole.hits | self.hits[lane]);
        }
        whole
    }

    /// The lanes that overlap `extent`, where one of the two hears of the other.
    #[inline(always)]
    pub fn meeting<S: Simd>(&self, s: S, extent: &Extent) -> Lanes {
        let (layers, hits) = (u32x16::simd_from(s, self.layers), u32x16::simd_from(s, self.hits));
        let mut meets = !((layers & extent.hits) | (hits & extent.layers)).simd_eq(0);
        for axis in 0..3 {
            meets &= f32x16::simd_from(s, self.min[axis]).simd_le(extent.max[axis])
                & f32x16::simd_from(s, self.max[axis]).simd_ge(extent.min[axis]);
        }
        Lanes(meets.to_bitmask() as u32)
    }

    /// The lanes that `probe` enters by its limit, and when it enters each.
    #[inline(always)]
    fn entered<S: Simd>(&self, s: S, probe: &Probe) -> (Lanes, [f32; LANES]) {
        let (mut enters, mut leaves) = (f32x16::splat(s, 0.0), f32x16::splat(s, probe.limit));
        for axis in 0..3 {
            let (centre, reach, pace) = (probe.centre[axis], probe.reach[axis], probe.pace[axis]);
            let low = (f32x16::simd_from(s, self.min[axis]) - (centre + reach)) * pace;
            let high = (f32x16::simd_from(s, self.max[axis]) - (centre - reach)) * pace;
            let (first, last) = if pace < 0.0 { (high, low) } else { (low, high) };
            (enters, leaves) = (enters.max(first), leaves.min(last));
        }
        let wanted = !(u32x16::simd_from(s, self.layers) & probe.layers).simd_eq(0);
        (Lanes(((enters * 0.999_999).simd_le(leaves) & wanted).to_bitmask() as u32), enters.into())
    }
}

/// Some lanes of a pack, as bits.
#[derive(Clone)]
pub struct Lanes(pub u32);

impl Lanes {
    /// Those from `first` on.
    #[inline(always)]
    pub fn starting_at(self, first: usize) -> Self {
        Self(self.0 & (u32::MAX << first))
    }
}

impl Iterator for Lanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lowest = std::num::NonZero::new(self.0)?.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(lowest % LANES)
    }
}

/// Fills in the branches above the leaves of so many items.
pub fn grow(packs: &mut [Pack], items: usize) {
    #[simd]
    fn level<S: Simd>(s: S, below: &[Pack], first: usize, branches: &mut [Pack]) {
        for ((children, branch), first) in
            below.chunks(LANES).zip(branches).zip((first as u32..).step_by(LANES))
        {
            let mut extents = [Extent::EMPTY; LANES];
            for (extent, child) in extents.iter_mut().zip(children) {
                *extent = child.whole(s);
            }
            branch.fill((first..).zip(extents));
        }
    }
    let mut below = 0..items.div_ceil(LANES);
    while below.len() > 1 {
        let (done, rest) = packs.split_at_mut(below.end);
        dispatch!(Level::new(), s => level(s, &done[below.start..], below.start, rest));
        below = below.end..below.end + below.len().div_ceil(LANES);
    }
}

/// A box that moves in a straight line, in search of what is on some layers.
#[derive(Clone, Copy)]
pub struct Probe {
    centre: Vec3,
    reach: Vec3,
    motion: Vec3,
    /// One over the motion, kept finite so that zero times it is zero.
    pace: Vec3,
    /// How many times its motion it goes.
    pub limit: f32,
    pub layers: u32,
}

impl Probe {
    pub fn new(centre: Vec3, reach: Vec3, motion: Vec3, limit: f32, layers: u32) -> Self {
        let reach = reach + 4e-6 * (centre.abs() + reach).max_element() + 1e-6;
        let pace = motion.recip().max(Vec3::splat(-1e30)).min(Vec3::splat(1e30));
        Self { centre, reach, motion, pace, limit, layers }
    }

    /// The same probe in another space.
    pub fn transformed(&self, by: &glam::Affine3A) -> Self {
        let (centre, motion) = (by.transform_point3(self.centre), by.transform_vector3(self.motion));
        Self::new(centre, by.matrix3.abs() * self.reach, motion, self.limit, self.layers)
    }

    /// Whether it enters a box by its limit.
    pub fn enters(&self, Bounds { min, max }: Bounds) -> bool {
        let low = (min - (self.centre + self.reach)) * self.pace;
        let high = (max - (self.centre - self.reach)) * self.pace;
        low.min(high).max_element().max(0.0) * 0.999_999 <= low.max(high).min_element().min(self.limit)
    }
}

/// Shows `visit` each item whose box the probe enters, the nearer ones mostly first. It may shorten the probe's limit.
pub fn search(packs: &[Pack], items: usize, probe: &mut Probe, visit: &mut dyn FnMut(usize, &mut Probe)) {
    #[simd]
    fn descend<S: Simd>(
        s: S,
        (packs, leaves): (&[Pack], usize),
        index: usize,
        probe: &mut Probe,
        visit: &mut dyn FnMut(usize, &mut Probe),
    ) {
        let (mut lanes, times) = packs[index].entered(s, probe);
        while let Some(lane) = lanes.clone().min_by_key(|&lane| times[lane].abs().to_bits())
            && times[lane] * 0.999_999 <= probe.limit
        {
            lanes.0 ^= 1 << lane;
            let item = packs[index].items[lane] as usize;
            if index < leaves { visit(item, probe) } else { descend(s, (packs, leaves), item, probe, visit) }
        }
    }
    if let Some(root) = packs.len().checked_sub(1)
        && probe.centre.is_finite()
    {
        dispatch!(Level::new(), s => descend(s, (packs, items.div_ceil(LANES)), root, probe, visit));
    }
}
