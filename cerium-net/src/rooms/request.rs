//! What a client may ask, and the server's two kinds of response.

use prost::Message;
use serde::{Deserialize, Serialize};

use super::frame::{BadLength, Frame, write_frame};
use super::messages::{
    CommonPacket, InitialPayload, LocationUpdatePayload, Ping, Response, VERSION, code, handler, kind,
};

/// A frame to the server, decoded and checked.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// A ping, sent back.
    Echo(Ping),
    /// A log-in.
    LogIn(InitialPayload),
    /// The user's place, which is finite.
    Report([f32; 2]),
}

impl Request {
    /// Decodes a frame, or says what to answer.
    pub fn read(frame: Frame) -> Result<Self, Refusal> {
        let packet: CommonPacket = match frame.kind {
            kind::PING => return decode(0, frame.body).map(Self::Echo),
            kind::NORMAL => decode(0, frame.body)?,
            other => return Err(Refusal::new(0, code::UNDECODABLE, format!("no request has type {other}"))),
        };
        let id = packet.handler_id;
        if packet.version != VERSION {
            return Err(Refusal::new(id, code::VERSION, format!("the server speaks version {VERSION}")));
        }
        match id {
            handler::INIT => decode(id, &packet.payload).map(Self::LogIn),
            handler::LOCATION => match decode(id, &packet.payload)? {
                LocationUpdatePayload { x, y } if x.is_finite() && y.is_finite() => Ok(Self::Report([x, y])),
                _ => Err(Refusal::new(id, code::UNDECODABLE, "a place is two finite numbers")),
            },
            _ => Err(Refusal::new(id, code::UNKNOWN_HANDLER, format!("there is no handler {id}"))),
        }
    }

    /// Appends this request's frame to `out`.
    pub fn write(&self, out: &mut Vec<u8>) {
        let (handler_id, payload) = match self {
            Self::Echo(ping) => return write_frame(out, kind::PING, ping),
            Self::LogIn(payload) => (handler::INIT, payload.encode_to_vec()),
            &Self::Report([x, y]) => (handler::LOCATION, LocationUpdatePayload { x, y }.encode_to_vec()),
        };
        let packet = CommonPacket { handler_id, user_id: String::new(), version: VERSION.into(), payload };
        write_frame(out, kind::NORMAL, &packet);
    }
}

fn decode<M: Message + Default>(handler_id: u32, bytes: &[u8]) -> Result<M, Refusal> {
    M::decode(bytes).map_err(|error| Refusal::new(handler_id, code::UNDECODABLE, error))
}

/// The data of a successful log-in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Welcome {
    /// The id by which others see this user.
    pub user_id: String,
    x: f32,
    y: f32,
    // Clients differ in which pair they read.
    last_x: f32,
    last_y: f32,
}

impl Welcome {
    /// Welcomes a user back to a place.
    pub fn new(user_id: String, [x, y]: [f32; 2]) -> Self {
        Self { user_id, x, y, last_x: x, last_y: y }
    }

    /// The saved place, or zeros for a new user.
    pub fn place(&self) -> [f32; 2] {
        [self.x, self.y]
    }

    /// Appends the response to `out`. The time is in Unix milliseconds.
    pub fn write(&self, out: &mut Vec<u8>, timestamp: i64) {
        respond(out, handler::INIT, code::SUCCESS, timestamp, self);
    }

    /// Reads a response, of either kind.
    pub fn read(response: &Response) -> serde_json::Result<Result<Self, Refusal>> {
        let &Response { handler_id, response_code: code, ref data, .. } = response;
        Ok(match code {
            code::SUCCESS => Ok(serde_json::from_slice(data)?),
            _ => Err(Refusal { handler_id, code, ..serde_json::from_slice(data)? }),
        })
    }
}

/// Why a request is refused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    #[serde(skip)]
    handler_id: u32,
    /// One of [`code`].
    #[serde(skip)]
    pub code: u32,
    /// The cause, for people.
    pub message: String,
}

impl Refusal {
    /// Refuses a request to the handler.
    pub fn new(handler_id: u32, code: u32, message: impl ToString) -> Self {
        Self { handler_id, code, message: message.to_string() }
    }

    /// Appends the response to `out`. The time is in Unix milliseconds.
    pub fn write(&self, out: &mut Vec<u8>, timestamp: i64) {
        respond(out, self.handler_id, self.code, timestamp, self);
    }
}

impl From<BadLength> for Refusal {
    fn from(error: BadLength) -> Self {
        Self::new(0, code::UNDECODABLE, error)
    }
}

fn respond(out: &mut Vec<u8>, handler_id: u32, response_code: u32, timestamp: i64, data: &impl Serialize) {
    let data = serde_json::to_vec(data).expect("plain fields always encode");
    write_frame(out, kind::NORMAL, &Response { handler_id, response_code, timestamp, data });
}
