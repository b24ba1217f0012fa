//! Play as text: the seed, and each event with the step that it came in. docs/games.md has the format.

mod read;
mod record;

use std::collections::VecDeque;

pub use self::record::Recorder;
use crate::Event;

/// A replay's first line is these words and its version.
const SIGNATURE: &str = "cerium replay";
const VERSION: u32 = 1;

/// A recording, or a script written by hand, for [`Options::replay`](crate::Options::replay).
///
/// ```
/// let script = cerium::Replay::parse("jump", "cerium replay 1\n10 tap Space\n60 end")?;
/// assert_eq!(script.steps(), 60);
/// # cerium::Result::<()>::Ok(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replay {
    /// For errors.
    pub(crate) file: std::path::PathBuf,
    /// The title of the game that it is for.
    pub(crate) game: Option<String>,
    pub(crate) seed: Option<u64>,
    pub(crate) size: Option<[u32; 2]>,
    /// Whether it says how long its frames took. If not, they are timed anew.
    pub(crate) has_work: bool,
    events: VecDeque<(u64, Event)>,
    steps: u64,
}

impl Replay {
    /// The most bytes in a file: more than a day of play with the pointer always moving.
    pub const MAX_BYTES: u64 = 1 << 28;
    /// The most steps: 51 days at 60 a second.
    pub const MAX_STEPS: u64 = 1 << 28;
    /// The most events.
    pub const MAX_EVENTS: usize = 1 << 24;

    /// How many steps it lasts.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Takes the next event, if it belongs to this step.
    pub(crate) fn next_in(&mut self, step: u64) -> Option<Event> {
        self.events.front().filter(|(own, _)| *own <= step)?;
        self.events.pop_front().map(|(_, event)| event)
    }
}
