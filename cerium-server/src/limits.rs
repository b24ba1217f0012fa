//! What one client may ask of the server. docs/server.md lists these.

use std::time::Duration;

use cerium_net::Budget;

/// Bytes in a TCP frame, a Socket.IO message or an HTTP request's head.
pub const MESSAGE: usize = 16 * 1024;
/// Characters in a device id.
pub const DEVICE: usize = 255;
/// Characters in a player's name, or an avatar's.
pub const NAME: usize = 24;
/// Characters in a line of chat.
pub const CHAT_LINE: usize = 500;
/// Users in a room.
pub const ROOM: u16 = 1000;

/// TCP frames a second. Some clients report on every frame that they draw.
pub const FRAME_RATE: f64 = 500.0;
pub const FRAMES: Budget = Budget::new(FRAME_RATE, 4.0);
/// Moves a second, in the world.
pub const MOVE_RATE: f64 = 60.0;
pub const MOVES: Budget = Budget::new(MOVE_RATE, 5.0);
/// Bytes of any connection. It bounds what the libraries take in before we see a message.
pub const BYTES: Budget = Budget::new(128.0 * 1024.0, 8.0);
pub const CHAT_LINES: Budget = Budget::new(1.0, 10.0);

/// From connecting to being logged in.
pub const LOG_IN: Duration = Duration::from_secs(10);
/// Without a byte from a TCP client.
pub const SILENCE: Duration = Duration::from_secs(30);
/// After this much silence, a new log-in of the same device replaces a TCP client.
pub const DOUBT: Duration = Duration::from_secs(5);
/// Without the client taking a byte of what waits for it.
pub const STALL: Duration = Duration::from_secs(10);
/// For a refused client to read why. Closing at once, with its bytes unread, would reset the connection.
pub const GOODBYE: Duration = Duration::from_secs(1);

/// Bytes that the kernel holds for a client that does not read.
pub const SEND_BUFFER: u32 = 128 * 1024;
/// Socket.IO events that wait for a client. Of `sync`, only one waits.
pub const QUEUED_EVENTS: usize = 256;
