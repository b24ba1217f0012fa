//! Rectangles, circles, lines and triangles.

use super::Canvas;
use super::mark::{Edge, Ink, Kind, Mark, Plate};
use bytemuck::{Zeroable, must_cast};
use glam::{Vec2, Vec4, vec2};

/// How a shape is drawn. Wherever a pen is asked for, a colour will do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    /// Its colour and alpha.
    pub colour: Vec4,
    /// Another colour for the shape's bottom, or a line's end.
    pub fade_to: Option<Vec4>,
    /// If over zero, only a band this wide is drawn, inside the edge.
    pub outline: f32,
    /// The radius of a rectangle's corners.
    pub round: f32,
    /// The edge fades from this far inside to this far outside, as a shadow's does.
    pub blur: f32,
    /// Turns a rectangle or a circle clockwise about its centre, in radians.
    pub turn: f32,
    /// Adds its light to what is behind, and hides nothing.
    pub glow: bool,
}

impl Pen {
    /// Fills with one colour.
    pub const fn new(colour: Vec4) -> Self {
        Self { colour, fade_to: None, outline: 0.0, round: 0.0, blur: 0.0, turn: 0.0, glow: false }
    }
}

impl From<Vec4> for Pen {
    fn from(colour: Vec4) -> Self {
        Self::new(colour)
    }
}

/// Shapes. Their edges are anti-aliased.
impl Canvas {
    /// A rectangle, from its top left corner.
    pub fn rect(&mut self, corner: Vec2, size: Vec2, pen: impl Into<Pen>) {
        let pen = pen.into();
        self.plate(corner + size / 2.0, Plate::axis(pen.turn), size.abs() / 2.0, &pen);
    }

    /// A circle.
    pub fn circle(&mut self, centre: Vec2, radius: f32, pen: impl Into<Pen>) {
        let pen = Pen { round: radius, ..pen.into() };
        self.plate(centre, Plate::axis(pen.turn), Vec2::splat(radius), &pen);
    }

    /// A line with round ends.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, pen: impl Into<Pen>) {
        let axis = (from - to).perp().normalize_or(Vec2::X);
        let half = vec2(width, from.distance(to) + width) / 2.0;
        self.plate(from.midpoint(to), axis, half, &Pen { round: half.x, ..pen.into() });
    }

    /// A triangle, with its corners in either order.
    pub fn triangle(&mut self, corners: [Vec2; 3], pen: impl Into<Pen>) {
        let [a, b, c] = corners.map(|corner| corner * self.scale);
        let area = (b - a).perp_dot(c - a);
        if area.is_normal() {
            let place = if area > 0.0 { [a, b, c] } else { [a, c, b] };
            let corners = [a.min(b).min(c), a.max(b).max(c)];
            self.shape(Kind::TRIANGLE, place, corners, f32::MAX, &pen.into());
        }
    }

    fn plate(&mut self, centre: Vec2, axis: Vec2, half: Vec2, pen: &Pen) {
        let plate = Plate { centre: centre * self.scale, axis, half: half * self.scale };
        let (reach, thickness) = (plate.reach(plate.half), 2.0 * plate.half.min_element());
        if thickness > 0.0 {
            self.shape(
                Kind::PLATE,
                must_cast(plate),
                [plate.centre - reach, plate.centre + reach],
                thickness,
                pen,
            );
        }
    }

    fn shape(&mut self, kind: Kind, place: [Vec2; 3], [from, to]: [Vec2; 2], thickness: f32, pen: &Pen) {
        let [round, outline, blur] =
            [pen.round, pen.outline, pen.blur].map(|length| (length * self.scale).max(0.0));
        let depth = if outline > 0.0 && outline < thickness / 2.0 { outline } else { thickness };
        let edge = Edge { round: round.min(thickness / 2.0), depth, ramp: 1.0 + 2.0 * blur };
        let Some(bounds) = self.bounds(from - edge.ramp / 2.0, to + edge.ramp / 2.0) else { return };
        let ink = Ink::new(pen.colour, pen.glow);
        let last_ink = pen.fade_to.map_or(ink, |colour| Ink::new(colour, pen.glow));
        self.marks.push(Mark { bounds, kind, ink, place, edge, last_ink, ..Mark::zeroed() });
    }
}
