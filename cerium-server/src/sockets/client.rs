//! A client's events, by the shortcut where it has one, and else through the library.

use std::future::ready;

use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use socketioxide::extract::{self, SocketRef};
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use super::shortcut::{Shortcut, Upgraded};

/// How an event starts: the type of an Engine.IO message, and that of a Socket.IO event.
const EVENT: &str = "42";

/// An event that is encoded once, down to its WebSocket frame.
pub struct Packet {
    event: &'static str,
    data: Box<RawValue>,
    frame: Bytes,
}

impl Packet {
    pub fn new(event: &'static str, data: Box<RawValue>) -> Self {
        let text = format!("{EVENT}[\"{event}\",{data}]");
        let mut frame = Vec::with_capacity(text.len() + 10);
        Frame::message(text, OpCode::Data(Data::Text), true).format(&mut frame).expect("a Vec takes all");
        Self { event, data, frame: frame.into() }
    }
}

/// A client's socket, with the shortcut into it unless its session began by polling.
pub struct Client {
    pub socket: SocketRef,
    shortcut: Option<Shortcut>,
}

impl Client {
    pub fn new(socket: &SocketRef) -> Self {
        let upgraded = socket.req_parts().extensions.get::<Upgraded>();
        Self { socket: socket.clone(), shortcut: upgraded.and_then(|upgraded| upgraded.get().cloned()) }
    }

    /// Listens for an event that comes often. Data of another shape is dropped.
    pub fn on<T>(&self, event: &'static str, handle: impl Fn(T) + Clone + Send + Sync + 'static)
    where
        T: DeserializeOwned + Send + Sync + 'static,
    {
        if let Some(shortcut) = &self.shortcut {
            let (start, handle) = (format!("{EVENT}[\"{event}\","), handle.clone());
            shortcut.sift(Box::new(move |text| {
                let json = text.strip_prefix(start.as_bytes()).and_then(|rest| rest.strip_suffix(b"]"));
                json.and_then(|json| serde_json::from_str(str::from_utf8(json).ok()?).ok())
                    .map(&handle)
                    .is_some()
            }));
        }
        self.socket.on(event, move |extract::Data(data)| {
            handle(data);
            ready(())
        });
    }

    /// The packet may overtake events that wait in the library's queue.
    pub fn send(&self, packet: &Packet) {
        if !self.shortcut.as_ref().is_some_and(|shortcut| shortcut.offer(&packet.frame)) {
            _ = self.socket.emit(packet.event, &packet.data);
        }
    }

    /// For a packet that the next one makes stale: a client that falls behind misses it, and has no backlog.
    pub fn offer(&self, packet: &Packet) {
        match &self.shortcut {
            Some(shortcut) => _ = shortcut.offer(&packet.frame),
            None => _ = self.socket.volatile().emit(packet.event, &packet.data),
        }
    }
}
