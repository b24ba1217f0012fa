//! Checks a player's moves against speed and ground.

use cerium_net::Budget;
use cerium_net::world::{Ground, Motion, Rules, Vector};

pub const RULES: Rules = Rules { walk: 3.5, run: 8.0, jump: 7.5, gravity: 20.0, sight: 48.0 };

/// Metres. Moves that the network held up for a second may arrive together.
const STRIDE: Budget = Budget::new(RULES.run as f64 * 1.1, 1.15);
const JUMP_HEIGHT: f32 = RULES.jump * RULES.jump / (2.0 * RULES.gravity);
/// A landing and the next jump may both fall between two moves, so this near counts as touching the ground.
const TOUCH: f32 = 0.9;
/// How far feet may sink.
const SINK: f32 = 0.3;
/// Seconds. A running jump off the highest mountain takes less.
const LONGEST_FLIGHT: f64 = 3.0;

pub struct Referee {
    stride: Budget,
    /// The highest ground under the player since they last touched it.
    launch: f32,
    flight: f64,
    judged: f64,
}

/// A player who stands still on the ground.
pub fn standing(ground: &Ground, [x, z]: [f32; 2], direction: Vector) -> Motion {
    let position = [x, ground.height(x, z), z].map(round).into();
    Motion { position, direction, is_grounded: true, is_idling: true, ..Motion::default() }
}

/// To hundredths, which keeps the JSON short.
fn round(value: f32) -> f32 {
    (value * 100.0).round() / 100.0
}

impl Referee {
    pub fn new(start: &Motion) -> Self {
        Self { stride: STRIDE, launch: start.position.y, flight: 0.0, judged: 0.0 }
    }

    /// Replaces `motion` by the move, tidied. If the move is impossible, it stands the player where they were.
    pub fn judge(&mut self, ground: &Ground, motion: &mut Motion, claim: &Motion, now: f64) -> bool {
        let fair = self.allows(ground, motion.position, claim.position, now);
        if fair {
            let (Vector { x, y, z }, facing) = (claim.velocity, claim.direction);
            let (speed, length) = (x.hypot(z), facing.x.hypot(facing.z));
            let slowed =
                if speed.is_normal() { [x, z].map(|v| v * (RULES.run / speed).min(1.0)) } else { [0.0; 2] };
            let faced = [facing.x / length, 0.0, facing.z / length].map(round);
            *motion = Motion {
                position: <[f32; 3]>::from(claim.position).map(round).into(),
                velocity: [slowed[0], y.clamp(-60.0, 60.0), slowed[1]].map(round).into(),
                direction: if length.is_normal() { faced.into() } else { motion.direction },
                time: None,
                ..*claim
            };
        } else {
            *motion = standing(ground, [motion.position.x, motion.position.z], motion.direction);
            (self.launch, self.flight) = (motion.position.y, 0.0);
        }
        fair
    }

    fn allows(&mut self, ground: &Ground, from: Vector, to: Vector, now: f64) -> bool {
        let floor = ground.height(to.x, to.z);
        // A client that is held up is not flying meanwhile.
        self.flight += (now - std::mem::replace(&mut self.judged, now)).min(0.2);
        self.launch = self.launch.max(floor);
        if to.y <= floor + TOUCH {
            (self.launch, self.flight) = (floor, 0.0);
        }
        [to.x, to.z].iter().all(|along| along.abs() <= ground.reach())
            && (floor - SINK..=self.launch + JUMP_HEIGHT + TOUCH).contains(&to.y)
            && self.flight <= LONGEST_FLIGHT
            && self.stride.spend(now, (to.x - from.x).hypot(to.z - from.z).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::hills;

    /// How many of the moves, a tenth of a second apart, are refused. Each is a step east and a height over the ground.
    fn refused(moves: impl IntoIterator<Item = (f32, f32)>) -> usize {
        let ground = hills::ground();
        let mut motion = standing(&ground, [0.0; 2], Vector::default());
        let mut referee = Referee::new(&motion);
        let unfair = |&(tick, (step, height)): &(usize, (f32, f32))| {
            let mut claim = standing(&ground, [motion.position.x + step, 0.0], Vector::default());
            claim.position.y += height;
            !referee.judge(&ground, &mut motion, &claim, 1e9 + tick as f64 / 10.0)
        };
        moves.into_iter().enumerate().filter(unfair).count()
    }

    #[test]
    fn cheats_are_caught() {
        assert_eq!(refused([(0.8, 0.0); 100]), 0);
        assert!(refused([(1.6, 0.0); 100]) >= 38, "twice as fast");
        assert_eq!(refused([(30.0, 0.0), (0.0, -1.0), (0.0, 3.0), (f32::INFINITY, 0.0), (0.0, f32::NAN)]), 5);
        assert_eq!(refused([(0.0, 1.3); 40]), 1, "hovering");
        assert_eq!(refused([(0.8, 0.0); 250]), 10, "past the edge");
    }

    #[test]
    fn running_and_jumping_anywhere_is_fair() {
        let (ground, mut random) = (hills::ground(), fastrand::Rng::with_seed(2));
        for _ in 0..300 {
            let start = [(); 2].map(|()| (random.f32() - 0.5) * 2.0 * (ground.reach() - 1.0));
            let mut motion = standing(&ground, start, Vector::default());
            let (mut referee, mut claim, mut rise) = (Referee::new(&motion), motion, 0.0);
            let (east, south) = (random.f32() * std::f32::consts::TAU).sin_cos();
            for frame in 1..=600 {
                let Vector { x, y, z } = &mut claim.position;
                for (along, way) in [(&mut *x, east), (&mut *z, south)] {
                    *along = (*along + way * RULES.run / 60.0).clamp(-ground.reach(), ground.reach());
                }
                rise -= RULES.gravity / 60.0;
                *y += rise / 60.0;
                if *y <= ground.height(*x, *z) {
                    (*y, rise) = (ground.height(*x, *z), RULES.jump);
                }
                let fair =
                    frame % 6 != 0 || referee.judge(&ground, &mut motion, &claim, f64::from(frame) / 60.0);
                assert!(fair, "{claim:?} after {motion:?}");
            }
        }
    }
}
