//! A native game's end of the world. It speaks the part of Socket.IO that the server uses, over a WebSocket.

use std::io::{self, ErrorKind};
use std::net::TcpStream;
use std::time::Instant;

use serde::Serialize;
use serde_json::value::RawValue;
use tungstenite::{Message, WebSocket};

use super::{Hello, Motion, Packed, Player, Refused, Vector, Welcome};
use crate::line::{Ended, Line, ServerError, Session, Shared, is_quiet};

// How a packet starts: Engine.IO's type and, in a message, Socket.IO's.
const OPEN: &str = "0";
const PING: &str = "2";
const PONG: &str = "3";
const CONNECT: &str = "40";
const EVENT: &str = "42";

/// A player in the world of `cerium-server`. Only `connect` waits for the network.
///
/// When the connection is lost, it comes back as the same player at any of its addresses.
pub struct Client(Line<State>);

struct State {
    hello: Hello,
    welcome: Option<Welcome>,
    unsent: Option<Motion>,
    correction: Option<Vector>,
    others: Vec<Player>,
    synced: Instant,
    start: Instant,
}

impl State {
    fn sync(&mut self, mut players: Vec<Player>) {
        players.retain(|player| self.welcome.as_ref().is_some_and(|welcome| welcome.id != player.id));
        (self.others, self.synced) = (players, Instant::now());
    }
}

impl Client {
    /// Joins at the first of the HTTP addresses that answers, such as `127.0.0.1:8080`.
    pub fn connect(addresses: &[impl AsRef<str>], hello: Hello) -> Result<Self, ServerError> {
        let (others, synced) = (Vec::new(), Instant::now());
        let state =
            State { hello, welcome: None, unsent: None, correction: None, others, synced, start: synced };
        Line::open::<Connection>(addresses, state).map(Self)
    }

    /// The player's id, the rules and the ground.
    pub fn welcome(&self) -> Welcome {
        self.0.shared.lock().welcome.clone().expect("connect waits for the welcome")
    }

    /// Reports a move; ten a second are enough. It replaces one that has not left yet.
    pub fn report(&self, motion: Motion) {
        let mut state = self.0.shared.lock();
        state.unsent = Some(Motion { time: Some(state.start.elapsed().as_millis() as f64), ..motion });
    }

    /// Where the server has put the player since the last call: on joining, or after a move that it refused.
    pub fn correction(&self) -> Option<Vector> {
        self.0.shared.lock().correction.take()
    }

    /// The other players who are near. Their ages run on between syncs, for [`Player::guess`].
    pub fn others(&self) -> Vec<Player> {
        let state = self.0.shared.lock();
        let since = u16::try_from(state.synced.elapsed().as_millis()).unwrap_or(u16::MAX);
        state
            .others
            .iter()
            .map(|other| Player { age: other.age.saturating_add(since), ..other.clone() })
            .collect()
    }

    /// Why there is no connection just now, if there is none.
    pub fn trouble(&self) -> Option<String> {
        self.0.trouble()
    }
}

struct Connection {
    socket: WebSocket<TcpStream>,
    joined: bool,
}

impl Connection {
    fn send(&mut self, text: impl Into<String>) -> Result<(), Ended> {
        Ok(self.socket.send(Message::text(text.into()))?)
    }

    fn emit(&mut self, event: &str, data: &impl Serialize) -> Result<(), Ended> {
        self.send(format!("{EVENT}{}", serde_json::to_string(&(event, data))?))
    }

    fn take_event(&mut self, json: &str, state: &Shared<State>) -> Result<(), Ended> {
        let (event, data): (&str, &RawValue) = serde_json::from_str(json)?;
        match event {
            "myid" => {
                let welcome: Welcome = serde_json::from_str(data.get())?;
                if !welcome.ground.is_whole() {
                    return Err(io::Error::other("the ground's sizes disagree").into());
                }
                let (me, players) = (welcome.id, welcome.players.clone());
                let mut state = state.lock();
                state.correction = players.iter().find(|player| player.id == me).map(|me| me.motion.position);
                state.hello.device = Some(welcome.device.clone());
                (state.welcome, state.unsent) = (Some(welcome), None);
                state.sync(players);
                self.joined = true;
            }
            "sync" => {
                let players: Vec<Packed> = serde_json::from_str(data.get())?;
                state.lock().sync(players.into_iter().map(Player::from).collect());
            }
            "correct" => state.lock().correction = Some(serde_json::from_str(data.get())?),
            "refused" => {
                let Refused { message, retry } = serde_json::from_str(data.get())?;
                return Err(if retry { Ended::Refused(message) } else { Ended::ForGood(message) });
            }
            _ => {}
        }
        Ok(())
    }
}

impl Session for Connection {
    type State = State;

    fn open(stream: TcpStream, address: &str, _: &Shared<State>) -> Result<Self, Ended> {
        let url = format!("ws://{address}/socket.io/?EIO=4&transport=websocket");
        let (socket, _) =
            tungstenite::client(url, stream).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { socket, joined: false })
    }

    fn exchange(&mut self, state: &Shared<State>) -> Result<bool, Ended> {
        let unsent = state.lock().unsent.take_if(|_| self.joined);
        if let Some(motion) = unsent {
            self.emit("move", &motion)?;
        }
        let text = match self.socket.read() {
            Ok(Message::Text(text)) => text,
            Ok(Message::Close(_)) => return Err(io::Error::from(ErrorKind::ConnectionAborted).into()),
            Ok(_) => return Ok(true),
            Err(tungstenite::Error::Io(error)) if is_quiet(&error) => return Ok(false),
            Err(error) => return Err(error.into()),
        };
        if let Some(json) = text.strip_prefix(EVENT) {
            self.take_event(json, state)?;
        } else if text.starts_with(OPEN) {
            self.send(CONNECT)?;
        } else if text.starts_with(CONNECT) {
            let hello = Hello { packed: true, ..state.lock().hello.clone() };
            self.emit("addnewplayer", &hello)?;
        } else if text == PING {
            self.send(PONG)?;
        }
        Ok(true)
    }

    fn is_logged_in(&self) -> bool {
        self.joined
    }
}
