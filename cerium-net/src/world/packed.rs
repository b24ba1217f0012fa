//! A player as a list, for `sync`. The names of the fields would be three quarters of its bytes.

use serde::{Deserialize, Serialize};

use super::{Motion, Player};

/// `[id, name, type, [position, velocity, direction], flags, age]`.
///
/// The vectors are nine whole numbers, in hundredths. The flags' bits, from the lowest, are grounded, idling, jumping,
/// on a slope, and running.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Packed(i64, String, String, [i32; 9], u8, u16);

impl From<Player> for Packed {
    fn from(Player { id, name, avatar, motion, age }: Player) -> Self {
        let vectors = [motion.position, motion.velocity, motion.direction].map(<[f32; 3]>::from);
        let numbers = std::array::from_fn(|i| (vectors[i / 3][i % 3] * 100.0).round() as i32);
        let flags =
            [motion.is_grounded, motion.is_idling, motion.is_jumping, motion.is_on_slope, motion.is_running];
        Self(id, name, avatar, numbers, flags.iter().rfold(0, |bits, &flag| bits << 1 | u8::from(flag)), age)
    }
}

impl From<Packed> for Player {
    fn from(Packed(id, name, avatar, numbers, flags, age): Packed) -> Self {
        let [position, velocity, direction] =
            [0, 3, 6].map(|at| [0, 1, 2].map(|i| numbers[at + i] as f32 / 100.0).into());
        let [is_grounded, is_idling, is_jumping, is_on_slope, is_running] =
            [1, 2, 4, 8, 16].map(|bit| flags & bit != 0);
        let motion = Motion {
            position,
            velocity,
            direction,
            is_grounded,
            is_idling,
            is_jumping,
            is_on_slope,
            is_running,
            time: None,
        };
        Self { id, name, avatar, motion, age }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_comes_back_from_its_list() {
        let json = r#"[7,"Ann","fox",[1,-19199,3,4,5,6,7,0,9],18,40]"#;
        let player = Player::from(serde_json::from_str::<Packed>(json).unwrap());
        assert!(player.motion.position.y == -191.99 && player.motion.is_idling && player.motion.is_running);
        assert_eq!(serde_json::to_string(&Packed::from(player)).unwrap(), json);
    }
}
