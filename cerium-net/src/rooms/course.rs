//! Where a user probably is, from their last two reports.

use serde::{Deserialize, Serialize};

/// How far a client moves in a second, on each axis.
pub const SPEED: f32 = 3.0;

/// A user who stops reporting is carried on for at most this many seconds.
const LONGEST_SILENCE: f64 = 1.0;

/// A user's last place, and which way they were going. Times are seconds on any one clock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Course {
    place: [f32; 2],
    sign: [i8; 2],
    reported: Option<f64>,
}

impl Course {
    /// A user who has made no report yet.
    pub fn new(place: [f32; 2]) -> Self {
        Self { place, sign: [0; 2], reported: None }
    }

    /// The last place reported.
    pub fn place(&self) -> [f32; 2] {
        self.place
    }

    /// Takes a report. The first shows no movement, wherever the user was before.
    pub fn report(&mut self, place: [f32; 2], now: f64) {
        if self.reported.is_some() {
            self.sign =
                [0, 1].map(|i| i8::from(place[i] > self.place[i]) - i8::from(place[i] < self.place[i]));
        }
        (self.place, self.reported) = (place, Some(now));
    }

    /// The place that the user will have reached `latency` seconds from now.
    pub fn predict(&self, now: f64, latency: f32) -> [f32; 2] {
        let silence = self.reported.map_or(0.0, |then| (now - then).clamp(0.0, LONGEST_SILENCE));
        let distance = SPEED * (silence as f32 + latency);
        [0, 1].map(|i| self.place[i] + f32::from(self.sign[i]) * distance)
    }

    /// Moves the course to a clock that is `seconds` ahead.
    pub fn shift(&mut self, seconds: f64) {
        self.reported = self.reported.map(|then| then + seconds);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_predicted_on_each_axis_even_after_years() {
        // The second start is just before 32 bits of milliseconds wrap.
        for start in [0.0, 4_294_967.0, 1e9] {
            let mut course = Course::new([9.0, 9.0]);
            course.report([1.0, 1.0], start);
            assert_eq!(course.predict(start + 0.5, 0.25), [1.0, 1.0]);
            course.report([2.0, 0.5], start + 0.25);
            assert_eq!(course.predict(start + 0.75, 0.25), [4.25, -1.75]);
            assert_eq!(course.predict(start + 1e7, 0.0), [5.0, -2.5]);
            course.report([2.0, 1.0], start + 1e7);
            assert_eq!(course.predict(start + 1e7 + 0.5, 0.0), [2.0, 2.5]);
            course.report([2.0, 1.0], start + 1e7 + 1.0);
            assert_eq!(course.predict(start + 1e7 + 2.0, 1.0), [2.0, 1.0]);
        }
    }
}
