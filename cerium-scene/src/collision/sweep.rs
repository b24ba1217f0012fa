//! When a solid that moves in a straight line first touches a piece.

use glam::Vec3;

use super::gap::{Gap, gap};
use super::solid::{Piece, Solid};

/// A path that only grazes gains a bit of precision a round. Any other needs a handful.
const MOST_ROUNDS: usize = 40;

/// Two shapes that met within a step. The fields are those of a [`Contact`](super::Contact), for the solid.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    pub point: Vec3,
    pub normal: Vec3,
    pub depth: f32,
    pub time: f32,
}

/// The first time up to `limit` at which `solid`, moved by so many times `motion`, touches `piece`, and their gap
/// then. If they touch from the start, that is zero.
///
/// Each gap gives a plane with the whole piece behind it, so it is safe to jump to that plane and measure again.
pub fn sweep(solid: &Solid, motion: Vec3, limit: f32, piece: &Piece) -> Option<(f32, Gap)> {
    let mut time = 0.0;
    for round in 1..=MOST_ROUNDS {
        let slack = slack(solid.centre, motion * time);
        let gap = gap(&solid.moved(motion * time), piece, slack);
        if gap.distance <= slack {
            return Some((time, gap));
        }
        let closing = -motion.dot(gap.normal);
        time += gap.distance / closing;
        if !(closing > 0.0 && time <= limit) {
            break;
        } else if round == MOST_ROUNDS {
            return Some((time, gap));
        }
    }
    None
}

/// A gap so narrow, after such a move from such a place, may be nothing but rounding.
fn slack(start: Vec3, moved: Vec3) -> f32 {
    1e-6 * (start.abs() + moved.abs()).max_element() + 1e-7
}

/// Whether they met within a step. Both stand where it left them, and `motion` is the solid's as the piece saw it.
#[inline]
pub fn touch(solid: &Solid, motion: Vec3, piece: &Piece) -> Option<Meeting> {
    let meeting = |time: f32, gap: Gap| {
        let depth = -motion.dot(gap.normal) * (1.0 - time) - gap.distance;
        let point = gap.point + gap.normal * (gap.distance / 2.0);
        Meeting { point, normal: gap.normal, depth: depth.max(0.0), time }
    };
    let at_the_end = || Some(gap(solid, piece, 0.0)).filter(|gap| gap.distance <= 0.0);
    if motion == Vec3::ZERO {
        return at_the_end().map(|gap| meeting(1.0, gap));
    }
    let (time, gap) = sweep(&solid.moved(-motion), motion, 1.0, piece)?;
    // A ball that was pushed out and bounced starts by just touching, and must not hear of it again.
    if time == 0.0 && motion.dot(gap.normal) >= 0.0 && gap.distance > -16.0 * slack(solid.centre, motion) {
        return at_the_end().map(|gap| Meeting { time, ..meeting(1.0, gap) });
    }
    Some(meeting(time, gap))
}
