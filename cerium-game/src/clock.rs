//! The game's time: which steps a frame needs, and where between two of them it falls.
//!
//! Step `k` brings the game to the time `k / step_rate`. A frame runs steps until they have reached its own time,
//! and shows the game between the last two. So a frame that falls on a step shows just that step, without delay.

use std::time::Duration;

use crate::{Error, Result};

/// Game time in units that divide both a step and a frame, so that rounding never drops or doubles a step.
pub type Ticks = u64;

/// The highest rate of steps or frames.
const MOST_A_SECOND: u32 = 1000;
/// Below this many frames a second the game slows down. Else slow steps would call for ever more steps.
const LEAST_FRAME_RATE: u64 = 15;
const FINENESS: u64 = 1000;

#[derive(Debug)]
pub struct Clock {
    second: Ticks,
    step: Ticks,
    frame: Ticks,
    /// The time of the latest frame, once there is one.
    now: Option<Ticks>,
    /// The time of the game's last frame.
    end: Ticks,
    /// Steps begun.
    pub steps: u64,
}

impl Clock {
    pub fn new(step_rate: u32, frame_rate: u32, frames: Option<u64>) -> Result<Self> {
        for (name, rate) in [("step_rate", step_rate), ("frame_rate", frame_rate)] {
            if !(1..=MOST_A_SECOND).contains(&rate) {
                return Err(Error::Option(format!(
                    "{name} is {rate}, but must be from 1 to {MOST_A_SECOND}"
                )));
            }
        }
        let (step, frame) = (FINENESS * u64::from(frame_rate), FINENESS * u64::from(step_rate));
        let end = frames.map_or(Ticks::MAX, |frames| frames.saturating_sub(1).saturating_mul(frame));
        Ok(Self { second: step * u64::from(step_rate), step, frame, now: None, end, steps: 0 })
    }

    /// How long after the latest frame the next is due. Frames that were late come back to the regular times.
    pub fn until_next_frame(&self) -> Duration {
        let ticks = self.now.map_or(0, |now| self.frame - now % self.frame);
        Duration::from_secs_f64(ticks as f64 / self.second as f64)
    }

    /// Goes on to a frame that comes `elapsed` after the latest. The first frame is at zero.
    pub fn advance(&mut self, elapsed: Duration) {
        let ticks = (elapsed.as_secs_f64() * self.second as f64).round() as Ticks;
        let longest = self.frame.max(self.second / LEAST_FRAME_RATE);
        self.now = Some(self.now.map_or(0, |now| now + ticks.min(longest)).min(self.end));
    }

    pub fn step_is_due(&self) -> bool {
        self.steps == 0 || self.now > Some(self.stepped_to())
    }

    /// Moves this frame to the time of the latest step.
    pub fn stop_at_step(&mut self) {
        self.now = Some(self.stepped_to());
    }

    /// How far this frame is from the step before the latest to the latest: above 0, and up to 1.
    pub fn share(&self) -> f32 {
        1.0 - self.stepped_to().saturating_sub(self.now.unwrap_or(0)) as f32 / self.step as f32
    }

    pub fn has_ended(&self) -> bool {
        self.now >= Some(self.end)
    }

    fn stepped_to(&self) -> Ticks {
        self.steps.saturating_sub(1) * self.step
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives the number of steps that a frame runs.
    fn frame(clock: &mut Clock, elapsed: Duration) -> u64 {
        clock.advance(elapsed);
        let before = clock.steps;
        while clock.step_is_due() {
            clock.steps += 1;
        }
        clock.steps - before
    }

    #[test]
    fn a_punctual_frame_shows_its_own_time_at_any_rates() {
        for (step_rate, frame_rate) in
            [(60, 60), (25, 60), (144, 60), (60, 144), (1, 1000), (1000, 1), (997, 991)]
        {
            let mut clock = Clock::new(step_rate, frame_rate, None).unwrap();
            for index in 0..20_000 {
                let elapsed = clock.until_next_frame();
                let steps = frame(&mut clock, elapsed);
                let shown = (clock.steps as f64 - 2.0 + f64::from(clock.share())) / f64::from(step_rate);
                assert!((shown - f64::from(index) / f64::from(frame_rate)).abs() < 1e-6);
                assert!(step_rate != frame_rate || (steps, clock.share()) == (1, 1.0));
            }
        }
    }

    #[test]
    fn a_late_frame_catches_up_within_bounds_and_the_next_is_back_on_a_step() {
        let mut clock = Clock::new(60, 60, None).unwrap();
        frame(&mut clock, Duration::ZERO);
        assert_eq!((frame(&mut clock, Duration::from_millis(25)), clock.share()), (2, 0.5));
        let rest = clock.until_next_frame();
        assert_eq!((frame(&mut clock, rest), clock.share()), (0, 1.0));
        assert_eq!(frame(&mut clock, Duration::MAX), 4);
    }
}
