//! Smooth movement from poses that arrive seldom, late or not at all.

use std::collections::VecDeque;

use glam::{Quat, Vec3};

/// Where something is, and which way it faces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// In the game's own units.
    pub position: Vec3,
    /// With a length of one.
    pub rotation: Quat,
}

impl Pose {
    /// A pose that is not turned.
    pub fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY }
    }
}

/// How a [`Track`] fills the gaps. The times are in seconds, and the defaults are NetChair's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Easing {
    /// How long after a pose was taken the track arrives at it.
    pub delay: f64,
    /// Dead reckoning: how long it keeps its last velocity when the poses run out.
    pub reckoning: f64,
    /// How long it takes to make up for a wrong guess.
    pub correction: f64,
}

impl Default for Easing {
    fn default() -> Self {
        Self { delay: 0.5, reckoning: 0.5, correction: 0.4 }
    }
}

/// The recent poses of one thing, and a path through them that has no jumps. All times are by one clock.
#[derive(Clone, Debug, Default)]
pub struct Track {
    easing: Easing,
    /// Sorted by time.
    samples: VecDeque<Sample>,
    /// What was shown at `erred`, relative to the path as now known.
    error: Pose,
    erred: f64,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    time: f64,
    pose: Pose,
    leg: u8,
}

impl Track {
    const SAMPLES: usize = 512;
    /// A velocity is measured over at least this long, or at high rates it would be mostly noise.
    const BASELINE: f64 = 0.1;

    /// A track without poses.
    pub fn new(easing: Easing) -> Self {
        Self { easing, ..Self::default() }
    }

    /// Takes in, at the time `now`, a pose that was `taken` earlier. Poses may come in any order, or twice.
    pub fn push(&mut self, now: f64, taken: f64, pose: Pose) {
        self.push_on_leg(now, taken, pose, 0);
    }

    /// Like [`push`](Self::push), for things that teleport: it leaps between poses whose `leg` differs.
    pub fn push_on_leg(&mut self, now: f64, taken: f64, pose: Pose, leg: u8) {
        let index = self.samples.partition_point(|sample| sample.time < taken);
        if self.samples.get(index).is_some_and(|sample| sample.time == taken) {
            return;
        }
        let shown = self.shown(now);
        self.samples.insert(index, Sample { time: taken, pose, leg });
        let past = (now - self.easing.delay).min(taken) - Self::BASELINE;
        while self.samples.len() > Self::SAMPLES || self.samples.get(2).is_some_and(|next| next.time < past) {
            self.samples.pop_front();
        }
        self.erred = now;
        self.error = match (shown, self.path(now)) {
            (Some(shown), Some(path)) if shown.leg == path.leg => Pose {
                position: shown.pose.position - path.pose.position,
                rotation: (shown.pose.rotation * path.pose.rotation.inverse()).normalize(),
            },
            _ => Pose::default(),
        };
    }

    /// The pose to show at the time `now`, once one has come.
    pub fn at(&self, now: f64) -> Option<Pose> {
        Some(self.shown(now)?.pose)
    }

    fn shown(&self, now: f64) -> Option<Sample> {
        let mut sample = self.path(now)?;
        let age = (now - self.erred).max(0.0);
        if age < self.easing.correction {
            // This starts steeply, so that the error shrinks even if every frame brings a pose.
            let left = (1.0 - age / self.easing.correction) as f32;
            let share = left * left * left;
            sample.pose.position += self.error.position * share;
            sample.pose.rotation = Quat::IDENTITY.slerp(self.error.rotation, share) * sample.pose.rotation;
        }
        Some(sample)
    }

    fn path(&self, now: f64) -> Option<Sample> {
        let time = now - self.easing.delay;
        let Some(index) = self.samples.partition_point(|sample| sample.time <= time).checked_sub(1) else {
            return self.samples.front().copied();
        };
        let from = self.samples[index];
        let pose = match self.samples.get(index + 1) {
            Some(to) if to.leg == from.leg => self.between(index, time),
            Some(_) => from.pose,
            None => self.reckon(from, time),
        };
        Some(Sample { pose, ..from })
    }

    /// A cubic from the sample at `index` to the next.
    fn between(&self, index: usize, time: f64) -> Pose {
        let (from, to) = (&self.samples[index], &self.samples[index + 1]);
        let mean = velocity(from, to);
        let neighbour = |index| self.samples.get(index).filter(|sample: &&Sample| sample.leg == from.leg);
        let start = neighbour(index.wrapping_sub(1)).map_or(mean, |last| blend(velocity(last, from), mean));
        let end = neighbour(index + 2).map_or(mean, |next| blend(velocity(to, next), mean));
        let span = (to.time - from.time) as f32;
        let t = (time - from.time) as f32 / span;
        let bow = ((start - mean) * (1.0 - t) - (end - mean) * t) * (t * (1.0 - t) * span);
        Pose {
            position: from.pose.position.lerp(to.pose.position, t) + bow,
            rotation: from.pose.rotation.slerp(to.pose.rotation, t),
        }
    }

    fn reckon(&self, last: Sample, time: f64) -> Pose {
        let mut earlier = self.samples.iter().rev().take_while(|sample| sample.leg == last.leg);
        let velocity = earlier
            .find(|sample| last.time - sample.time >= Self::BASELINE)
            .map_or(Vec3::ZERO, |sample| velocity(sample, &last));
        let ahead = (time - last.time).min(self.easing.reckoning) as f32;
        Pose { position: last.pose.position + velocity * ahead, ..last.pose }
    }
}

fn velocity(from: &Sample, to: &Sample) -> Vec3 {
    (to.pose.position - from.pose.position) / (to.time - from.time) as f32
}

/// The harmonic mean on each axis. With it a cubic never overshoots, so what lands does not sink in the floor.
fn blend(a: Vec3, b: Vec3) -> Vec3 {
    Vec3::select((a * b).cmpgt(Vec3::ZERO), 2.0 * a * b / (a + b), Vec3::ZERO)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn along(x: f64) -> Pose {
        Pose::at(Vec3::X * x as f32)
    }

    #[test]
    fn it_arrives_after_the_delay_without_overshooting() {
        let mut track = Track::default();
        for (step, x) in [0.0, 0.0, 3.0, 4.0, 4.0, 4.0].into_iter().enumerate() {
            track.push(0.0, step as f64 / 4.0, along(x));
        }
        assert_eq!(track.at(1.0), Some(along(3.0)));
        let xs = Vec::from_iter((0..200).map(|i| track.at(f64::from(i) / 100.0).unwrap().position.x));
        assert!(xs.is_sorted() && xs[199] == 4.0);
    }

    #[test]
    fn it_reckons_for_a_while_and_corrects_without_a_jump() {
        let mut track = Track::default();
        track.push(0.0, 0.0, along(0.0));
        track.push(0.25, 0.25, along(1.0));
        assert_eq!(track.at(1.0), Some(along(2.0)));
        assert_eq!(track.at(9.0), Some(along(3.0)));
        track.push(9.0, 8.0, along(1.0));
        assert_eq!(track.at(9.0), Some(along(3.0)));
        assert_eq!(track.at(9.5), Some(along(1.0)));
    }

    #[test]
    fn it_leaps_between_legs() {
        let mut track = Track::default();
        track.push_on_leg(0.0, 0.0, along(0.0), 255);
        track.push_on_leg(0.25, 0.25, along(50.0), 0);
        assert_eq!([0.74, 0.76].map(|now| track.at(now).unwrap()), [along(0.0), along(50.0)]);
    }

    #[test]
    fn it_never_stutters_at_any_rate_with_loss_and_reordering() {
        let mut random = fastrand::Rng::with_seed(1);
        for (rate, delay) in [(4, 0.5), (4, 0.0), (30, 0.1), (60, 0.05), (120, 0.2), (120, 0.0)] {
            let mut track = Track::new(Easing { delay, reckoning: 2.0, ..Easing::default() });
            let sent = (0..rate * 10).map(|i| f64::from(i) / f64::from(rate));
            let mut flying = Vec::from_iter(sent.map(|taken| (taken + 0.05 + 0.1 * random.f64(), taken)));
            flying.retain(|_| random.f64() > 0.2);
            let mut last = 0.0;
            for frame in 0..600 {
                let now = f64::from(frame) / 60.0;
                for (_, taken) in flying.extract_if(.., |(arrives, _)| *arrives <= now) {
                    track.push(now, taken, along(6.0 * taken));
                }
                let x = track.at(now).unwrap_or_default().position.x;
                assert!(frame < 180 || (x - last - 0.1).abs() < 0.002, "{rate}/s moved {}", x - last);
                last = x;
            }
        }
    }
}
