//! What the world's Socket.IO events carry, as JSON.

use serde::{Deserialize, Serialize};

use super::Ground;

/// A point or a direction, in the form of three.js's `Vector3`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vector {
    /// East.
    pub x: f32,
    /// Up.
    pub y: f32,
    /// South.
    pub z: f32,
}

impl From<[f32; 3]> for Vector {
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Vector> for [f32; 3] {
    fn from(Vector { x, y, z }: Vector) -> Self {
        [x, y, z]
    }
}

/// `addnewplayer`, to the server.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hello {
    /// What others call the player.
    pub name: String,
    /// The avatar.
    #[serde(rename = "type")]
    pub avatar: String,
    /// The secret from an earlier [`Welcome`], to be that player again.
    pub device: Option<String>,
    /// Whether `sync` should list [`Packed`](super::Packed) players.
    pub packed: bool,
}

/// `move`, to the server: where a player is and what they are doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Motion {
    /// Of the feet.
    pub position: Vector,
    /// In metres a second.
    #[serde(default)]
    pub velocity: Vector,
    /// The way that the player faces: level, and of length 1.
    #[serde(default)]
    pub direction: Vector,
    /// On the ground.
    #[serde(default)]
    pub is_grounded: bool,
    /// Neither walking nor running.
    #[serde(default)]
    pub is_idling: bool,
    /// In the air after a jump.
    #[serde(default)]
    pub is_jumping: bool,
    /// On steep ground.
    #[serde(default)]
    pub is_on_slope: bool,
    /// Running.
    #[serde(default)]
    pub is_running: bool,
    /// When the move was made, in milliseconds on any clock of the client's. It corrects [`Player::age`].
    /// [`Client::report`](super::Client::report) fills it in, and the server does not pass it on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
}

/// One entry of `sync`, and all of `addnewplayer` from the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    /// The server's own id for the player.
    pub id: i64,
    /// As the player gave it.
    pub name: String,
    /// The avatar.
    #[serde(rename = "type")]
    pub avatar: String,
    /// The last move that the server accepted.
    #[serde(flatten)]
    pub motion: Motion,
    /// How many milliseconds old that move is. Moves and syncs keep different time, which would show as stutter.
    pub age: u16,
}

impl Player {
    /// Where the player is by now, if they have kept walking the way they face. It goes on for half a second at most.
    pub fn guess(&self, ground: &Ground, rules: &Rules) -> Vector {
        let Motion { position, velocity, direction, is_idling, is_grounded, .. } = self.motion;
        let age = f32::from(self.age.min(500)) / 1000.0;
        let distance = if is_idling { 0.0 } else { velocity.x.hypot(velocity.z) * age };
        let (x, z) = (position.x + direction.x * distance, position.z + direction.z * distance);
        let (floor, flight) =
            (ground.height(x, z), position.y + (velocity.y - rules.gravity * age / 2.0) * age);
        Vector { x, y: if is_grounded { floor } else { flight.max(floor) }, z }
    }
}

/// How players move. The server checks moves against these.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// Walking speed.
    pub walk: f32,
    /// Running speed.
    pub run: f32,
    /// Upward speed at the start of a jump.
    pub jump: f32,
    /// Downward acceleration.
    pub gravity: f32,
    /// Players who are nearer to each other than this always see each other.
    pub sight: f32,
}

/// `myid`, the answer to a [`Hello`]. The server sends the ground ready encoded, as `G`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Welcome<G = Ground> {
    /// The player's own id.
    #[serde(rename = "myID")]
    pub id: i64,
    /// The secret that brings this player back.
    pub device: String,
    /// Who is near, the player included.
    pub players: Vec<Player>,
    /// How to move.
    pub rules: Rules,
    /// What to walk on.
    pub ground: G,
}

/// `refused`, the last event of a connection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refused {
    /// The cause, for people.
    pub message: String,
    /// Whether to connect again.
    pub retry: bool,
}
