//! Picks each span's scale: the reduced copy in which one texel is about one pixel.

use super::gradients::Gradient;
use crate::lanes::*;
use crate::tapestry::Layout;

/// The scales of sixteen spans, judged at the pixel in the middle of each.
#[inline(always)]
pub fn scales<S: Simd>(
    tapestry: &Layout,
    over_w: Gradient<S>,
    uv: [Gradient<S>; 2],
    middle: [Floats<S>; 2],
) -> Ints<S> {
    let w = 1.0 / over_w.value(middle);
    // The texels that one pixel crosses along the span, and from this span to the next.
    let [[u_along, u_between], [v_along, v_between]] = each!(2, |axis| {
        let (gradient, texels) = (uv[axis], w * tapestry.size[axis] as f32);
        let here = gradient.value(middle) * w;
        [(gradient.dx - here * over_w.dx) * texels, (gradient.dy - here * over_w.dy) * texels]
    });
    let (along, between) =
        (u_along * u_along + v_along * v_along, u_between * u_between + v_between * v_between);
    let squared = bound(along.simd_gt(between).select(along, between), 1.0, f32::MAX);
    // A float's exponent is its logarithm, rounded down. Half of one more rounds the root's to the nearest.
    let exponent = (squared.bitcast::<Ints<S>>() >> 23) - 127;
    ((exponent + 1) >> 1).min(tapestry.last_scale())
}
