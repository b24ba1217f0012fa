//! The messages of `proto/rooms.proto`, and the numbers that go with them.
//!
//! They are declared here so that no build needs a protobuf compiler. The server's tests speak to it through the
//! `.proto` file alone, which keeps the two equal.

use prost::Message;

/// The only version of the format.
pub const VERSION: &str = "1.0.0";

/// A frame's type byte.
pub mod kind {
    /// A [`Ping`](super::Ping), either way.
    pub const PING: u8 = 0;
    /// A [`CommonPacket`](super::CommonPacket) to the server, or a [`Response`](super::Response) to the client.
    pub const NORMAL: u8 = 1;
    /// A [`LocationUpdate`](super::LocationUpdate), to the client.
    pub const LOCATION: u8 = 3;
}

/// What a [`CommonPacket`] holds.
pub mod handler {
    /// An [`InitialPayload`](super::InitialPayload).
    pub const INIT: u32 = 0;
    /// A [`LocationUpdatePayload`](super::LocationUpdatePayload).
    pub const LOCATION: u32 = 2;
}

/// A [`Response`]'s code.
pub mod code {
    /// Logged in.
    pub const SUCCESS: u32 = 0;
    /// The device, or this connection, is logged in already.
    pub const ALREADY_LOGGED_IN: u32 = 1;
    /// The client speaks another version.
    pub const VERSION: u32 = 10001;
    /// No handler has that id.
    pub const UNKNOWN_HANDLER: u32 = 10002;
    /// The frame makes no sense.
    pub const UNDECODABLE: u32 = 10003;
    /// A report came before a log-in.
    pub const NOT_LOGGED_IN: u32 = 10006;
    /// The client sent too much, and is dropped.
    pub const TOO_FAST: u32 = 10429;
    /// The server cannot log anyone in just now.
    pub const RETRY: u32 = 10503;
}

/// Sent by the server every second, and echoed by the client.
#[derive(Clone, Copy, PartialEq, Message)]
pub struct Ping {
    /// Unix milliseconds.
    #[prost(int64, tag = "1")]
    pub timestamp: i64,
}

/// The envelope of a request.
#[derive(Clone, PartialEq, Message)]
pub struct CommonPacket {
    /// One of [`handler`].
    #[prost(uint32, tag = "1")]
    pub handler_id: u32,
    /// Ignored: identity belongs to the connection.
    #[prost(string, tag = "2")]
    pub user_id: String,
    /// [`VERSION`].
    #[prost(string, tag = "3")]
    pub version: String,
    /// The handler's message.
    #[prost(bytes = "vec", tag = "4")]
    pub payload: Vec<u8>,
}

/// A log-in.
#[derive(Clone, PartialEq, Message)]
pub struct InitialPayload {
    /// The secret by which the server knows the user.
    #[prost(string, tag = "1")]
    pub device_id: String,
    /// A skin.
    #[prost(uint32, tag = "2")]
    pub player_id: u32,
    /// A first estimate, in milliseconds.
    #[prost(float, tag = "3")]
    pub latency: f32,
}

/// A report of the user's place.
#[derive(Clone, Copy, PartialEq, Message)]
pub struct LocationUpdatePayload {
    /// Across.
    #[prost(float, tag = "1")]
    pub x: f32,
    /// Up.
    #[prost(float, tag = "2")]
    pub y: f32,
}

/// The answer to a log-in, or to a request that is refused.
#[derive(Clone, PartialEq, Message)]
pub struct Response {
    /// The request's handler.
    #[prost(uint32, tag = "1")]
    pub handler_id: u32,
    /// One of [`code`].
    #[prost(uint32, tag = "2")]
    pub response_code: u32,
    /// Unix milliseconds.
    #[prost(int64, tag = "3")]
    pub timestamp: i64,
    /// JSON: a [`Welcome`](super::Welcome), or `{"message": ...}`.
    #[prost(bytes = "vec", tag = "4")]
    pub data: Vec<u8>,
}

/// The answer to a report.
#[derive(Clone, PartialEq, Message)]
pub struct LocationUpdate {
    /// All the other users of the room.
    #[prost(message, repeated, tag = "1")]
    pub users: Vec<UserLocation>,
}

/// Where the server expects a user to be.
#[derive(Clone, PartialEq, Message)]
pub struct UserLocation {
    /// The server's own id for the user.
    #[prost(string, tag = "1")]
    pub id: String,
    /// The user's skin.
    #[prost(uint32, tag = "2")]
    pub player_id: u32,
    /// Across.
    #[prost(float, tag = "3")]
    pub x: f32,
    /// Up.
    #[prost(float, tag = "4")]
    pub y: f32,
}
