//! Socket.IO as the world and chat both use it.

use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::service::Service;
use hyper::{Request, StatusCode};
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use socketioxide::SocketIo;
use socketioxide::extract::{self, SocketRef};
use tokio::runtime::Handle;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::http::{Response, plain};
use crate::shortcut::{Shortcut, Upgraded};
use crate::{limits, metrics};

/// A client that does not answer a ping within this time is gone. Pings are as far apart.
const HEARTBEAT: Duration = Duration::from_secs(10);

/// How an event starts: the type of an Engine.IO message, and that of a Socket.IO event.
const EVENT: &str = "42";

/// A session keeps the head of the request that opened it, so one of these in the head counts the session.
struct Session;

/// Answers the requests under one path.
pub type Endpoint = Box<dyn Fn(Request<Incoming>) -> BoxFuture<'static, Response> + Send + Sync>;

/// Its WebSockets are served on `thread`. It holds at most `most` sessions, since one that polls needs no connection.
pub fn open(path: &'static str, thread: Handle, most: u32) -> (Endpoint, SocketIo) {
    let (service, io) = SocketIo::builder()
        .req_path(path)
        .ping_interval(HEARTBEAT)
        .ping_timeout(HEARTBEAT)
        .connect_timeout(limits::LOG_IN)
        .max_buffer_size(limits::QUEUED_EVENTS)
        .max_payload(limits::MESSAGE as u64)
        .ws_max_message_size(limits::MESSAGE)
        .ws_max_frame_size(limits::MESSAGE)
        .ws_read_buffer_size(512)
        .build_svc();
    let sessions = Arc::new(Session);
    let endpoint: Endpoint = Box::new(move |mut request: Request<Incoming>| {
        if !request.uri().query().unwrap_or_default().split('&').any(|pair| pair.starts_with("sid=")) {
            if Arc::strong_count(&sessions) > most as usize {
                metrics::OVER_CAPACITY.add(1);
                return Box::pin(ready(plain(StatusCode::SERVICE_UNAVAILABLE, "the server is full")));
            }
            request.extensions_mut().insert(sessions.clone());
        }
        // The call starts the tasks of a WebSocket.
        let _inside = thread.enter();
        let response = service.call(request);
        Box::pin(async move {
            let Ok(response) = response.await;
            response.map(BodyExt::boxed_unsync)
        })
    });
    (endpoint, io)
}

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
