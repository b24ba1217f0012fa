//! A user as their room knows them, and what their requests do to it.

use std::cell::RefCell;
use std::time::Duration;

use cerium_net::rooms::messages::{InitialPayload, LocationUpdate, UserLocation, kind};
use cerium_net::rooms::{Course, Request, write_frame};
use serde::{Deserialize, Serialize};

use crate::database::Account;
use crate::lobby::{Member, Seat};
use crate::{clock, limits};

/// Seconds. One user cannot throw the whole room's places further than this.
const WORST_LATENCY: f32 = 1.0;

#[derive(Serialize, Deserialize)]
pub struct User {
    id: i64,
    skin: u32,
    course: Course,
    latency: f32,
    #[serde(skip)]
    heard: f64,
}

impl User {
    pub fn new(account: &Account, payload: &InitialPayload) -> Self {
        let (course, latency) = (Course::new(account.place), latency(payload.latency));
        Self { id: account.id, skin: payload.player_id, course, latency, heard: clock::seconds() }
    }

    pub fn hear(&mut self, request: Option<&Request>, now: f64) {
        self.heard = now;
        match request {
            Some(&Request::Report(place)) => self.course.report(place, now),
            Some(Request::Echo(ping)) if ping.timestamp > 0 => {
                self.latency = latency((clock::unix_ms() - ping.timestamp) as f32 / 2.0);
            }
            _ => {}
        }
    }

    pub fn is_silent_for(&self, time: Duration) -> bool {
        clock::seconds() - self.heard > time.as_secs_f64()
    }
}

impl Member for User {
    const TABLE: &str = "users";

    fn place(&self) -> [f32; 2] {
        self.course.place()
    }

    fn gives_way(&self) -> bool {
        self.is_silent_for(limits::DOUBT)
    }

    fn shift(&mut self, seconds: f64) {
        self.course.shift(seconds);
    }
}

fn latency(milliseconds: f32) -> f32 {
    if milliseconds > 0.0 { (milliseconds / 1000.0).min(WORST_LATENCY) } else { 0.0 }
}

/// Appends an update with the predicted places of the room's other users.
pub fn list_others(seat: &Seat<User>, now: f64, out: &mut Vec<u8>) {
    thread_local! {
        /// Kept for its memory.
        static UPDATE: RefCell<LocationUpdate> = RefCell::default();
    }
    UPDATE.with_borrow_mut(|update| {
        seat.look(|me, seating, room| {
            let members = seating.members(room);
            let latency = members.clone().map(|user| user.latency).fold(0.0, f32::max);
            let others = members.filter(|user| user.id != me.id);
            update.users.resize_with(others.clone().count(), UserLocation::default);
            for (listed, user) in update.users.iter_mut().zip(others) {
                listed.id.replace_range(.., itoa::Buffer::new().format(user.id));
                listed.player_id = user.skin;
                [listed.x, listed.y] = user.course.predict(now, latency);
            }
        });
        write_frame(out, kind::LOCATION, update);
    });
}
