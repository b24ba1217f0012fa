//! The two clocks. Neither wraps.

use std::sync::LazyLock;
use std::time::{Instant, SystemTime};

/// When [`seconds`] was zero.
pub fn start() -> Instant {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    *START
}

/// Seconds on a clock of this process that never goes back.
pub fn seconds() -> f64 {
    start().elapsed().as_secs_f64()
}

/// The date, for the wire and the database.
pub fn unix_ms() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}
