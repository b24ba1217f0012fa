//! What the tests of real processes share.

use std::process::Child;
use std::time::Duration;

/// Far longer than anything should take. It only keeps a broken test from hanging.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// A running program, which is killed without a goodbye when this is dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Looks every hundredth of a second until there is something to see.
pub fn until<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let found = (0..PATIENCE.as_millis() / 10).find_map(|_| {
        std::thread::sleep(Duration::from_millis(10));
        look()
    });
    found.expect(what)
}
