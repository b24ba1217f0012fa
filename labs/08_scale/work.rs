//! Lab 8: tapestry and scale. README.md, beside this file, is the handout.

use cerium_labs::scale::{LAST_SCALE, SIDE, TILE, Tile};

/// Where the copy at this scale starts among the tapestry's tiles.
pub fn first_tile(scale: usize) -> usize {
    // GAP 1
    0
}

/// Makes one tile from a square of four: top left, top right, bottom left, bottom right.
/// Each channel of a texel is the mean of the four under it, rounded to the nearest, and up from a half.
pub fn shrink(four: &[Tile; 4], small: &mut Tile) {
    // GAP 2
}

/// The scale for a span. One pixel `along` it crosses so many full-size texels, and one `between` it and the next span.
pub fn scale(along: f32, between: f32) -> usize {
    // GAP 3
    0
}
