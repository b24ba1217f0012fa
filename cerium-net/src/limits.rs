//! How large and how frequent things may be, and how long a peer waits. Times are in seconds.

/// Players in a room.
pub const PLAYERS: usize = 8;

/// Characters in a player's name.
pub const NAME_CHARS: usize = 32;

/// Characters in a line of chat.
pub const CHAT_CHARS: usize = 500;

/// Lines of chat in a second. Four seconds' worth may come at once.
pub const CHAT_RATE: f64 = 5.0;

/// Bytes in an encoded command, or in its outcome.
pub const COMMAND_BYTES: usize = 2048;

/// Commands that a player launches in a second. A second's worth may come at once.
pub const COMMAND_RATE: f64 = 120.0;

/// One player's commands that run at once.
pub const RUNNING_COMMANDS: usize = 512;

/// The longest that a command waits for its verdict, and then the longest that it plays it out.
pub const COMMAND_SECONDS: f32 = 25.0;

/// Bytes in the encoded shared state.
pub const SHARED_BYTES: usize = 1 << 19;

/// Bytes in a player's model.
pub const MODEL_BYTES: usize = 8 << 20;

/// Images in a player's model.
pub const MODEL_IMAGES: usize = 256;

/// Changes of model in a second. Four seconds' worth may come at once.
pub const MODEL_RATE: f64 = 1.0;

/// Bytes in one message between peers.
pub const MESSAGE_BYTES: usize = 1 << 20;

/// Small messages that a peer may send in a second; costly ones count for more. Four seconds' worth may come
/// at once. A peer that keeps to the other limits stays under this one.
pub const MESSAGE_RATE: f64 = 4000.0;

/// Bytes that may be on their way to one peer. If it falls further behind, its link is cut and made anew.
pub const QUEUE_BYTES: usize = 2 << 20;

/// Connections at once that have yet to prove the room code.
pub const HANDSHAKES: usize = 48;

/// How many of those may come from one IP address.
pub const HANDSHAKES_PER_ADDRESS: usize = 16;

/// How long one that fails keeps its place among them, which limits guessing.
pub const WRONG_GUESS: f64 = 2.0;

/// How long a peer may be silent before it counts as gone.
pub const SILENCE: f64 = 3.0;

/// How long after that it may come back as the same player.
pub const GRACE: f64 = 60.0;

/// How long a network tries to make one link.
pub const DIAL: f64 = 5.0;

/// How long a joiner waits for an address that has never answered.
/// It holds two whole tries, since on a bad network one may fail by chance.
pub const UNREACHABLE: f64 = 2.0 * DIAL + 0.5;

/// How long a joiner waits in all.
pub const JOIN: f64 = 30.0;
