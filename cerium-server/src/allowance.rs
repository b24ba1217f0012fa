//! A token bucket: of frames, bytes, lines or metres.

use crate::limits::Rate;

pub struct Allowance {
    rate: Rate,
    left: f64,
    at: f64,
}

impl Allowance {
    pub fn new(rate: Rate) -> Self {
        Self { rate, left: rate.burst, at: 0.0 }
    }

    /// Takes `amount`, if there is that much by `now`.
    pub fn take(&mut self, amount: f64, now: f64) -> bool {
        self.left = (self.left + (now - self.at) * self.rate.each_second).min(self.rate.burst);
        self.at = now;
        let enough = amount <= self.left;
        if enough {
            self.left -= amount;
        }
        enough
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_idle_saves_up_one_burst() {
        let mut allowance = Allowance::new(Rate { each_second: 2.0, burst: 5.0 });
        let mut taken = |now| (0..100).filter(|_| allowance.take(1.0, now)).count();
        assert_eq!([0.0, 1.0, 1e9, 1e9 + 0.5].map(&mut taken), [5, 2, 5, 1]);
    }
}
