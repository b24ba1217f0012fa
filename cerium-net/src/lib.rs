//! Playing together.

mod clock;
mod track;

pub use clock::{Clock, RoundTrip};
pub use glam::{Quat, Vec3};
pub use track::{Easing, Pose, Track};
