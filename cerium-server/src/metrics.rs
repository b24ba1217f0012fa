//! Counts of what the server does, in Prometheus's text format.

use std::fmt::Write;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

pub struct Metric(AtomicI64);

impl Metric {
    pub fn add(&self, amount: i64) {
        self.0.fetch_add(amount, Relaxed);
    }

    pub fn get(&self) -> i64 {
        self.0.load(Relaxed)
    }
}

macro_rules! metrics {
    ($($metric:ident $kind:ident $name:ident $help:literal)*) => {
        $(#[doc = $help] pub static $metric: Metric = Metric(AtomicI64::new(0));)*
        static ALL: &[(&Metric, &str, &str, &str)] = &[$((&$metric, stringify!($kind), stringify!($name), $help)),*];
    };
}

metrics! {
    CONNECTIONS gauge connections "Open TCP and HTTP connections."
    MESSAGES counter messages_total "Frames, moves and lines of chat taken in."
    CORRECTIONS counter corrections_total "Moves in the world that were refused."
    SAVES counter saves_total "Places written to the database."
    DATABASE_ERRORS counter database_errors_total "Transactions that failed."
    OVER_CAPACITY counter over_capacity_total "Connections refused because there were too many."
    TOO_FAST counter too_fast_total "Clients refused for sending too much."
    TOO_SLOW counter too_slow_total "Clients dropped for not reading."
    WRONG_ORIGIN counter wrong_origin_total "Requests refused for their origin or host."
}

/// The state of one lobby.
#[derive(Clone, Copy)]
pub struct Census {
    pub players: usize,
    pub rooms: usize,
    /// Whether the database and Redis answered when last asked.
    pub ready: bool,
}

pub fn render(lobbies: &[(&str, Census)]) -> String {
    let mut text = String::new();
    let mut family = |kind: &str, name: &str, help: &str, samples: &[(String, i64)]| {
        _ = writeln!(text, "# HELP cerium_{name} {help}\n# TYPE cerium_{name} {kind}");
        for (labels, value) in samples {
            _ = writeln!(text, "cerium_{name}{labels} {value}");
        }
    };
    for (metric, kind, name, help) in ALL {
        family(kind, name, help, &[(String::new(), metric.get())]);
    }
    let each = |value: fn(&Census) -> usize| {
        Vec::from_iter(
            lobbies.iter().map(|(name, census)| (format!("{{service=\"{name}\"}}"), value(census) as i64)),
        )
    };
    family("gauge", "players", "Players in a room on this node.", &each(|census| census.players));
    family("gauge", "rooms", "Rooms with a player on this node.", &each(|census| census.rooms));
    family("gauge", "ready", "Whether players can log in.", &each(|census| census.ready.into()));
    text
}
