//! A game's end of a room.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;

use prost::Message;

use super::messages::{InitialPayload, LocationUpdate, Ping, Response, UserLocation, kind};
use super::{FrameReader, Request, Welcome};
use crate::line::{Ended, Line, ServerError, Session, Shared, is_quiet};

/// Far more than an update of the largest room.
const LARGEST_FRAME: usize = 1 << 20;

/// A user in a room of `cerium-server`. Only `connect` waits for the network.
///
/// It answers pings by itself. When the connection is lost, it logs in again at any of its addresses.
pub struct Client(Line<State>);

struct State {
    log_in: InitialPayload,
    welcome: Welcome,
    unsent: Option<[f32; 2]>,
    others: Vec<UserLocation>,
}

impl Client {
    /// Logs in at the first of the addresses that answers. `device` is a secret that stands for the user.
    pub fn connect(addresses: &[impl AsRef<str>], device: &str, skin: u32) -> Result<Self, ServerError> {
        let log_in = InitialPayload { device_id: device.into(), player_id: skin, latency: 0.0 };
        let state = State { log_in, welcome: Welcome::default(), unsent: None, others: Vec::new() };
        Line::open::<Connection>(addresses, state).map(Self)
    }

    /// The user's id and saved place, as of the latest log-in.
    pub fn welcome(&self) -> Welcome {
        self.0.shared.lock().welcome.clone()
    }

    /// Reports the user's place, which also asks for the others'. It replaces a report that has not left yet.
    pub fn report(&self, place: [f32; 2]) {
        self.0.shared.lock().unsent = Some(place);
    }

    /// The other users of the room, from the answer to the latest report.
    pub fn others(&self) -> Vec<UserLocation> {
        self.0.shared.lock().others.clone()
    }

    /// Why there is no connection just now, if there is none.
    pub fn trouble(&self) -> Option<String> {
        self.0.trouble()
    }
}

struct Connection {
    stream: TcpStream,
    reader: FrameReader,
    out: Vec<u8>,
    logged_in: bool,
}

impl Session for Connection {
    type State = State;

    fn open(stream: TcpStream, _: &str, state: &Shared<State>) -> Result<Self, Ended> {
        let mut out = Vec::new();
        Request::LogIn(state.lock().log_in.clone()).write(&mut out);
        Ok(Self { stream, reader: FrameReader::new(LARGEST_FRAME), out, logged_in: false })
    }

    fn exchange(&mut self, state: &Shared<State>) -> Result<bool, Ended> {
        if let Some(place) = state.lock().unsent.take_if(|_| self.logged_in) {
            Request::Report(place).write(&mut self.out);
        }
        self.stream.write_all(&self.out)?;
        self.out.clear();

        let mut bytes = [0; 8192];
        match self.stream.read(&mut bytes) {
            Ok(0) => return Err(io::Error::from(ErrorKind::ConnectionAborted).into()),
            Ok(count) => self.reader.push(&bytes[..count]),
            Err(error) if is_quiet(&error) => return Ok(false),
            Err(error) => return Err(error.into()),
        }
        while let Some(frame) = self.reader.next_frame()? {
            match frame.kind {
                kind::PING => Request::Echo(Ping::decode(frame.body)?).write(&mut self.out),
                kind::LOCATION => state.lock().others = LocationUpdate::decode(frame.body)?.users,
                _ => {
                    let welcome = Welcome::read(&Response::decode(frame.body)?)?;
                    state.lock().welcome = welcome.map_err(|refusal| Ended::Refused(refusal.message))?;
                    self.logged_in = true;
                }
            }
        }
        Ok(true)
    }

    fn is_logged_in(&self) -> bool {
        self.logged_in
    }
}
