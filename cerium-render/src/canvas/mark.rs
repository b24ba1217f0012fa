//! One shape, sprite or glyph, as it travels to the SPEs. Its lengths are in pixels.

use crate::colour::to_bytes;
use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec4};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Mark {
    /// The first column and row that it may touch, and those after the last.
    pub bounds: [[u16; 2]; 2],
    pub kind: Kind,
    pub ink: Ink,
    /// A [`Plate`], or a triangle's corners, clockwise.
    pub place: [Vec2; 3],
    pub edge: Edge,
    /// A shape's ink at its bottom.
    pub last_ink: Ink,
    pub image: Image,
}

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Kind(u32);

impl Kind {
    /// A rectangle with round corners, which circles and lines are too.
    pub const PLATE: Self = Self(0);
    pub const TRIANGLE: Self = Self(1);
    /// An image with one texel on each pixel.
    pub const STAMP: Self = Self(2);
    pub const NEAREST: Self = Self(3);
    pub const BILINEAR: Self = Self(4);
}

/// A rectangle that may be turned.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Plate {
    pub centre: Vec2,
    /// Where its own x axis points. Its length is one.
    pub axis: Vec2,
    /// Half its width and height.
    pub half: Vec2,
}

impl Plate {
    /// The axis of a plate that is turned clockwise by `turn`.
    pub fn axis(turn: f32) -> Vec2 {
        if turn == 0.0 { Vec2::X } else { Vec2::from_angle(turn) }
    }

    /// How far a rectangle of `half` that is turned this much reaches along each axis.
    #[inline(always)]
    pub fn reach(&self, half: Vec2) -> Vec2 {
        self.axis.abs() * half.x + self.axis.perp().abs() * half.y
    }
}

/// How a shape ends.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Edge {
    /// The radius of a plate's corners.
    pub round: f32,
    /// How far in from the edge the ink goes.
    pub depth: f32,
    /// The width over which it fades out. One is sharp.
    pub ramp: f32,
}

/// A part of a tapestry's copy in the atlas.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Image {
    pub first_tile: i32,
    pub tiles_across: i32,
    /// The first column and row of texels that it may read, and the last.
    pub limits: [[u16; 2]; 2],
    /// The place in the copy that lies at the plate's centre.
    pub middle: Vec2,
    /// Texels to a pixel, along the plate's axes. Negative if it is flipped.
    pub step: Vec2,
}

impl Image {
    #[inline(always)]
    pub fn corners(&self) -> [IVec2; 2] {
        self.limits.map(|[x, y]| IVec2::new(x.into(), y.into()))
    }
}

/// Blue, red, green and alpha, up to [`Ink::FULL`]. The colour is already multiplied by alpha.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Ink(pub [i16; 4]);

impl Ink {
    pub const FULL: i16 = i16::MAX;

    /// Ink that glows has no alpha, so it adds to what is behind and hides none of it.
    pub fn new(colour: Vec4, glow: bool) -> Self {
        let [red, green, blue, alpha] = to_bytes(colour).map(u32::from);
        let share = |channel: u32| (channel * alpha * Self::FULL as u32 / (255 * 255)) as i16;
        Self([blue, red, green, if glow { 0 } else { 255 }].map(share))
    }

    pub fn is_opaque(self) -> bool {
        self.0[3] == Self::FULL
    }
}
