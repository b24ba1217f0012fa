//! A token bucket, for limits of rate.

/// So much a second, with some saved up: of bytes, messages or metres.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    rate: f64,
    burst: f64,
    /// The time by which all that has been spent is earned back.
    repaid: f64,
}

impl Budget {
    /// `rate` tokens a second, of which `burst` seconds' worth can be saved up.
    pub const fn new(rate: f64, burst: f64) -> Self {
        Self { rate, burst, repaid: f64::NEG_INFINITY }
    }

    /// Takes the tokens if they are there.
    pub fn spend(&mut self, now: f64, tokens: f64) -> bool {
        let repaid = self.repaid.max(now) + tokens / self.rate;
        let affordable = repaid <= now + self.burst;
        if affordable {
            self.repaid = repaid;
        }
        affordable
    }
}
