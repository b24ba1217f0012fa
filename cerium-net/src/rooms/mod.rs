//! Rooms over TCP, in MultiPlay's wire format: the frames, the rule that predicts places, and a [`Client`].
//!
//! ```no_run
//! # fn main() -> Result<(), cerium_net::ServerError> {
//! let client = cerium_net::rooms::Client::connect(&["127.0.0.1:3000"], "a secret of this device", 0)?;
//! let [x, y] = client.welcome().place();
//! // In each frame of the game:
//! client.report([x + 0.05, y]);
//! for other in client.others() {
//!     println!("{} is at {}, {}", other.id, other.x, other.y);
//! }
//! # Ok(())
//! # }
//! ```

mod client;
mod course;
mod frame;
pub mod messages;
mod request;

pub use client::Client;
pub use course::{Course, SPEED};
pub use frame::{BadLength, Frame, FrameReader, write_frame};
pub use request::{Refusal, Request, Welcome};
