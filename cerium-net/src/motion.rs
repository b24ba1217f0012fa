//! The beat: one small datagram to each peer, a few times a second, with our pose and what sets the clocks.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::mesh::Mesh;
use crate::wire::{self, Heeded, Ticks};
use crate::{Clock, PeerId, Pose, RoundTrip, Settings, Track};

#[derive(Serialize, Deserialize)]
pub(crate) struct Beat {
    sent: Ticks,
    place: Option<Place>,
    echo: Option<Echo>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Echo {
    /// When the last beat that we got was sent, plus the time that we have held it.
    sent: Ticks,
    /// From the host: what the shared clock reads.
    room: Option<Ticks>,
}

/// A pose in about a dozen bytes.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Place {
    position: [i32; 3],
    /// Which of the quaternion's parts is largest, in two bits, and the other three in ten each.
    rotation: [u8; 4],
    leg: u8,
}

impl Place {
    /// Steps in a unit of length.
    const FINE: f32 = 1024.0;
    /// Steps in a unit of the quaternion, whose lesser parts are within the root of a half.
    const TURN: f32 = 511.0 / FRAC_1_SQRT_2;

    fn new(pose: Pose, leg: u8) -> Self {
        let parts = glam::Vec4::from(pose.rotation).normalize_or(glam::Vec4::W);
        let largest = parts.abs().max_position();
        let parts = (parts * parts[largest].signum() * Self::TURN).round() + 512.0;
        let lesser = (0..4).filter(|&i| i != largest);
        let rotation = lesser.fold(largest as u32, |bits, i| bits << 10 | parts[i] as u32).to_le_bytes();
        Self { position: pose.position.to_array().map(|x| (x * Self::FINE).round() as i32), rotation, leg }
    }

    fn pose(self) -> Pose {
        let bits = u32::from_le_bytes(self.rotation);
        let lesser =
            Vec3::from([20, 10, 0].map(|shift| ((bits >> shift & 1023) as f32 - 512.0) / Self::TURN));
        let mut parts = lesser.extend((1.0 - lesser.length_squared()).max(0.0).sqrt()).to_array();
        parts[(bits >> 30) as usize..].rotate_right(1);
        let position = Vec3::from(self.position.map(|x| x as f32 / Self::FINE));
        Pose { position, rotation: Quat::from_array(parts).normalize() }
    }
}

/// What we know from one peer's beats.
#[derive(Default)]
struct Remote {
    clock: Clock,
    round_trip: RoundTrip,
    /// By its own clock, which a change of host does not disturb.
    track: Track,
    /// Its last beat's time of sending, less that of arrival.
    lead: Option<f64>,
    echoes: u64,
    next_echo: f64,
}

pub(crate) struct Motion {
    settings: Settings,
    pub pose: Option<Pose>,
    pub leg: u8,
    remotes: BTreeMap<PeerId, Remote>,
    last_beat: f64,
}

impl Motion {
    pub fn new(settings: Settings) -> Self {
        Self { settings, pose: None, leg: 0, remotes: BTreeMap::new(), last_beat: f64::NAN }
    }

    pub fn meet(&mut self, peer: PeerId) {
        let track = Track::new(self.settings.easing);
        self.remotes.entry(peer).or_insert(Remote { track, ..Remote::default() });
    }

    pub fn forget(&mut self, peer: PeerId) {
        self.remotes.remove(&peer);
    }

    pub fn hear(&mut self, mesh: &mut Mesh, peer: PeerId, bytes: &[u8], arrived: f64) -> Heeded {
        let beat: Beat = wire::decode(bytes)?;
        let sent = beat.sent.seconds()?;
        let Some(remote) = self.remotes.get_mut(&peer) else { return Ok(()) };
        if remote.lead.replace(sent - arrived).is_none() {
            remote.clock.guess(arrived, sent);
        }
        if let Some(echo) = beat.echo {
            let round_trip = (arrived - echo.sent.seconds()?).max(0.0);
            remote.round_trip.measure(round_trip);
            remote.clock.measure(arrived, sent, round_trip);
            if let Some(time) = echo.room.filter(|_| mesh.roster.host().id == peer) {
                mesh.clock.measure(arrived, time.seconds()?, round_trip);
            }
        }
        if let Some(place) = beat.place {
            remote.track.push_on_leg(remote.clock.at(mesh.now), sent, place.pose(), place.leg);
        }
        Ok(())
    }

    /// Whether it is time for a beat. All peers beat together, by the shared clock, so that a beat can carry the
    /// acknowledgement of the one that has just come. That saves a quarter of all packets.
    pub fn is_due(&mut self, mesh: &Mesh) -> bool {
        // Of any two, the one whose frame comes first must still acknowledge in a packet of its own. So the moment
        // wanders over a frame's length, and they take turns. The host has more to send, and tends to go last.
        let frame = (self.settings.rate / 60.0).min(0.1);
        let lag = if mesh.roster.host().id == mesh.roster.me { frame / 2.0 } else { 0.0 };
        let beats = mesh.clock.at(mesh.now) * self.settings.rate - lag;
        let beat = (beats - frame * (beats.floor() * 0.618).fract()).floor();
        std::mem::replace(&mut self.last_beat, beat) != beat
    }

    pub fn beat(&mut self, mesh: &mut Mesh) {
        let (now, place) = (mesh.now, self.pose.map(|pose| Place::new(pose, self.leg)));
        let room = (mesh.roster.host().id == mesh.roster.me).then(|| Ticks::new(mesh.clock.at(now)));
        for (&peer, remote) in &mut self.remotes {
            // Every beat echoes until the estimates have settled, then one a second.
            let lead = remote.lead.filter(|_| remote.echoes < 8 || now >= remote.next_echo);
            if lead.is_some() {
                (remote.echoes, remote.next_echo) = (remote.echoes + 1, now + 0.9);
            }
            let echo = lead.map(|lead| Echo { sent: Ticks::new(now + lead), room });
            mesh.send_datagram(peer, &Beat { sent: Ticks::new(now), place, echo });
        }
    }

    /// A peer's eased pose and its round trip.
    pub fn of(&self, peer: PeerId, now: f64) -> (Option<Pose>, Option<f64>) {
        let Some(remote) = self.remotes.get(&peer) else { return (None, None) };
        (remote.track.at(remote.clock.at(now)), remote.round_trip.seconds())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pose_survives_packing_and_any_bits_make_a_rotation() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..2000 {
            let mut number = || random.f32() * 2.0 - 1.0;
            let rotation = Quat::from_xyzw(number(), number(), number(), number()).normalize();
            let pose = Pose { position: Vec3::new(number(), number(), number()) * 1000.0, rotation };
            let back = Place::new(pose, 0).pose();
            assert!(back.position.abs_diff_eq(pose.position, 0.001));
            assert!(back.rotation.angle_between(rotation).to_degrees() < 0.3);
            let rotation = random.u32(..).to_le_bytes();
            assert!(Place { position: [0; 3], rotation, leg: 0 }.pose().rotation.is_normalized());
        }
        assert_eq!(Place::new(Pose { position: Vec3::NAN, rotation: Quat::NAN }, 0).pose(), Pose::default());
    }
}
