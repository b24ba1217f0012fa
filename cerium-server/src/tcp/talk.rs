//! The frames to and from one client, without its socket.

use std::io;

use cerium_net::Budget;
use cerium_net::rooms::messages::{code, handler};
use cerium_net::rooms::{FrameReader, Refusal, Request};

use crate::lobby::Denied;
use crate::{clock, limits, metrics};

/// Why a client is served no more.
pub enum End {
    Gone(io::Error),
    Refused(Refusal),
}

impl End {
    pub fn log(&self) {
        match self {
            Self::Gone(error) => tracing::debug!(%error, "a TCP client is gone"),
            Self::Refused(refusal) => tracing::debug!(reason = refusal.message, "a TCP client is dropped"),
        }
    }
}

impl From<io::Error> for End {
    fn from(error: io::Error) -> Self {
        Self::Gone(error)
    }
}

pub struct Talk {
    pub reader: FrameReader,
    frames: Budget,
    /// Bytes that wait to be sent.
    pub out: Vec<u8>,
}

impl Talk {
    pub fn new() -> Self {
        Self { reader: FrameReader::new(limits::MESSAGE), frames: limits::FRAMES, out: Vec::new() }
    }

    /// The next request that has arrived whole. The inner error is answered, and the outer one ends the connection.
    pub fn next_request(&mut self, now: f64) -> Result<Option<Result<Request, Refusal>>, End> {
        let Some(frame) = self.reader.next_frame().map_err(|error| End::Refused(error.into()))? else {
            return Ok(None);
        };
        metrics::MESSAGES.add(1);
        if !self.frames.spend(now, 1.0) {
            metrics::TOO_FAST.add(1);
            let message = format!("send at most {} frames a second", limits::FRAME_RATE);
            return Err(End::Refused(Refusal::new(0, code::TOO_FAST, message)));
        }
        Ok(Some(Request::read(frame)))
    }

    pub fn deny(&mut self, denied: &Denied) {
        let code = match denied {
            Denied::BadDevice(_) => code::UNDECODABLE,
            Denied::AlreadyIn => code::ALREADY_LOGGED_IN,
            Denied::Retry => code::RETRY,
        };
        self.refuse(&Refusal::new(handler::INIT, code, denied));
    }

    pub fn refuse(&mut self, refusal: &Refusal) {
        refusal.write(&mut self.out, clock::unix_ms());
    }
}
