//! Socket.IO as the world and chat both use it.

mod client;
mod shortcut;
mod sieve;

use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::service::Service;
use hyper::{Request, StatusCode};
use socketioxide::SocketIo;
use tokio::runtime::Handle;

pub use self::client::{Client, Packet};
pub use self::shortcut::{Road, Upgraded};
use crate::http::{Response, plain};
use crate::{limits, metrics};

/// A client that does not answer a ping within this time is gone. Pings are as far apart.
const HEARTBEAT: Duration = Duration::from_secs(10);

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
