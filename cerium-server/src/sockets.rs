//! Socket.IO as the world and chat both use it.

use std::time::Duration;

use futures_util::future::BoxFuture;
use http_body_util::BodyExt;
use hyper::Request;
use hyper::body::Incoming;
use hyper::service::Service;
use socketioxide::SocketIo;

use crate::http::Response;
use crate::limits;

/// A client that does not answer a ping within this time is gone. Pings are as far apart.
const HEARTBEAT: Duration = Duration::from_secs(10);

/// Answers the requests under one path.
pub type Endpoint = Box<dyn Fn(Request<Incoming>) -> BoxFuture<'static, Response> + Send + Sync>;

pub fn open(path: &'static str) -> (Endpoint, SocketIo) {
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
    let endpoint: Endpoint = Box::new(move |request: Request<Incoming>| {
        let response = service.call(request);
        Box::pin(async move {
            let Ok(response) = response.await;
            response.map(BodyExt::boxed_unsync)
        })
    });
    (endpoint, io)
}
