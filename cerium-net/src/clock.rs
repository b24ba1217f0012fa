//! Estimates of the round trip to another machine, and of its clock.
//!
//! Times are seconds in an `f64`, which never wraps and still counts microseconds after a century.

use std::collections::VecDeque;

/// The smoothed time that a message takes there and back.
#[derive(Clone, Copy, Debug, Default)]
pub struct RoundTrip(Option<f64>);

impl RoundTrip {
    /// Takes in one measurement.
    pub fn measure(&mut self, seconds: f64) {
        let seconds = seconds.max(0.0);
        self.0 = Some(self.0.map_or(seconds, |old| old + (seconds - old) / 4.0));
    }

    /// The estimate, once there has been a measurement.
    pub fn seconds(&self) -> Option<f64> {
        self.0
    }
}

/// Another machine's clock, as seen from ours. Until it is told otherwise, it agrees with ours.
#[derive(Clone, Debug, Default)]
pub struct Clock {
    readings: VecDeque<Reading>,
    /// How far it was ahead at the time `since`.
    ahead: f64,
    since: f64,
    /// How far ahead the readings say that it is.
    target: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
struct Reading {
    round_trip: f64,
    ahead: f64,
}

impl Clock {
    const READINGS: usize = 8;
    /// A small error is made up by running this much fast or slow, so that time never goes back.
    const SLEW: f64 = 0.05;
    /// A larger one is made up at once.
    const JUMP: f64 = 0.5;

    /// Sets it roughly, from a message of unknown age. This does nothing after a measurement.
    pub fn guess(&mut self, arrived: f64, reading: f64) {
        if self.readings.is_empty() {
            self.aim(arrived, reading - arrived);
        }
    }

    /// Takes in a reply that says what the clock read when it was sent.
    pub fn measure(&mut self, arrived: f64, reading: f64, round_trip: f64) {
        if self.readings.len() == Self::READINGS {
            self.readings.pop_front();
        }
        self.readings.push_back(Reading { round_trip, ahead: reading + round_trip / 2.0 - arrived });
        // The quickest exchange waited least in queues, so its two halves are the most alike.
        if let Some(best) = self.readings.iter().min_by(|a, b| a.round_trip.total_cmp(&b.round_trip)) {
            self.aim(arrived, best.ahead);
        }
    }

    /// What it reads when ours reads `now`.
    pub fn at(&self, now: f64) -> f64 {
        let reach = Self::SLEW * (now - self.since).max(0.0);
        now + self.ahead + (self.target.unwrap_or(0.0) - self.ahead).clamp(-reach, reach)
    }

    fn aim(&mut self, now: f64, target: f64) {
        let ahead = self.at(now) - now;
        self.ahead =
            if self.target.is_none() || (target - ahead).abs() > Self::JUMP { target } else { ahead };
        (self.since, self.target) = (now, Some(target));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_is_found_through_jitter_and_never_runs_back() {
        for seed in 0..50 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (mut clock, mut round_trip) = (Clock::default(), RoundTrip::default());
            let (ahead, mut last) = (1e6, 0.0);
            for second in 0..30 {
                let [out, back] = [(); 2].map(|()| 0.2 + 0.1 * random.f64());
                let arrived = f64::from(second) + out + back;
                clock.measure(arrived, arrived - back + ahead, out + back);
                round_trip.measure(out + back);
                assert!(clock.at(arrived) > last);
                last = clock.at(arrived + 0.7);
            }
            assert!((clock.at(31.0) - 31.0 - ahead).abs() < 0.05);
            assert!((round_trip.seconds().unwrap() - 0.5).abs() < 0.06);
        }
    }
}
