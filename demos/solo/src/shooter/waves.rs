//! Who comes when.

use super::enemies::Breed::{self, Dart, Gunship, Spinner, Swooper};

/// Enemies that come one after another.
pub struct Squad {
    /// From the start of its wave.
    seconds: f32,
    count: u8,
    pub breed: Breed,
    /// The height at which they come.
    pub lane: f32,
}

pub struct Wave {
    pub name: &'static str,
    squads: &'static [Squad],
}

/// The seconds from one of a squad to the next.
const GAP: f32 = 0.22;

const fn squad(seconds: f32, count: u8, breed: Breed, lane: f32) -> Squad {
    Squad { seconds, count, breed, lane }
}

pub const WAVES: [Wave; 3] = [
    Wave {
        name: "Outriders",
        squads: &[
            squad(1.0, 8, Dart, 4.0),
            squad(2.5, 8, Dart, -4.0),
            squad(5.0, 7, Swooper, 7.0),
            squad(6.5, 7, Swooper, -7.0),
            squad(8.5, 1, Spinner, 0.5),
            squad(9.5, 10, Dart, 6.0),
            squad(9.5, 10, Dart, -6.0),
        ],
    },
    Wave {
        name: "The mill",
        squads: &[
            squad(2.0, 1, Spinner, 4.5),
            squad(2.0, 1, Spinner, -4.5),
            squad(4.0, 12, Dart, 1.0),
            squad(7.0, 9, Swooper, 7.5),
            squad(7.0, 9, Swooper, -7.5),
            squad(9.0, 1, Gunship, 1.0),
            squad(11.0, 12, Dart, -5.0),
        ],
    },
    Wave {
        name: "Royal guard",
        squads: &[
            squad(2.0, 1, Gunship, 5.5),
            squad(2.6, 1, Gunship, -5.5),
            squad(4.0, 14, Dart, -0.5),
            squad(7.5, 1, Spinner, 6.0),
            squad(7.5, 1, Spinner, -6.0),
            squad(8.5, 1, Gunship, -0.5),
            squad(10.0, 12, Swooper, 7.0),
            squad(11.0, 12, Swooper, -7.0),
            squad(12.5, 12, Dart, 2.0),
        ],
    },
];

impl Wave {
    /// A squad for each enemy that comes between two times.
    pub fn due(&self, times: std::ops::Range<f32>) -> impl Iterator<Item = &Squad> {
        self.arrivals().filter(move |(time, _)| times.contains(time)).map(|(_, squad)| squad)
    }

    pub fn has_all_come(&self, time: f32) -> bool {
        self.arrivals().all(|(arrival, _)| arrival < time)
    }

    fn arrivals(&self) -> impl Iterator<Item = (f32, &Squad)> {
        let squads = self.squads.iter();
        squads.flat_map(|squad| {
            (0..squad.count).map(move |place| (squad.seconds + f32::from(place) * GAP, squad))
        })
    }
}
