//! Finds how long a move has waited, in the network or for the thread's beat, from the time that its client gave it.

/// Seconds. A client's clock can make its moves look no older than this.
const LONGEST_WAIT: f64 = 0.25;
/// Seconds a move. Clocks drift and routes change, so the quickest trip is slowly forgotten.
const FORGET: f64 = 0.0005;

/// The server's clock less the client's, on the quickest trip of late.
pub struct Lag(f64);

impl Lag {
    pub const UNKNOWN: Self = Self(f64::INFINITY);

    /// How much longer than the quickest this trip took. All times are seconds.
    pub fn wait(&mut self, sent: f64, now: f64) -> f64 {
        let trip = now - sent;
        self.0 = (self.0 + FORGET).max(trip - LONGEST_WAIT).min(trip);
        (trip - self.0).min(LONGEST_WAIT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_are_found_whatever_the_clients_clock_says() {
        let mut random = fastrand::Rng::with_seed(5);
        for (offset, pace) in [(0.0, 1.0), (-1.8e9, 1.0001), (7e4, 0.9999)] {
            let mut lag = Lag::UNKNOWN;
            for tick in 0..5000 {
                let (time, wait) =
                    (f64::from(tick) / 10.0, if tick % 10 == 0 { 0.0 } else { random.f64() / 10.0 });
                let found = lag.wait(offset + time * pace, time + 0.03 + wait);
                assert!((found - wait).abs() < 0.006, "{found} for {wait}");
            }
        }
        let mut lag = Lag::UNKNOWN;
        for sent in [f64::MAX, 0.0, f64::MIN, 1e300, -1e15, 3.0] {
            assert!((0.0..=LONGEST_WAIT).contains(&lag.wait(sent, 5.0)));
        }
    }
}
