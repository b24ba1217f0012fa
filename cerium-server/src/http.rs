//! The HTTP port: the page, the two Socket.IO services, health and metrics.

use std::convert::Infallible;
use std::sync::Arc;

use bytes::Bytes;
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, CONTENT_TYPE, HeaderValue, ORIGIN};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::time::timeout;

use crate::link::Link;
use crate::lobby::Service;
use crate::origins::{Origin, Origins};
use crate::sockets::{Endpoint, Road, Upgraded};
use crate::{limits, metrics, page};

pub type Response = hyper::Response<UnsyncBoxBody<Bytes, Infallible>>;

pub struct Site {
    pub world: Option<Endpoint>,
    pub chat: Option<Endpoint>,
    pub chat_elsewhere: Option<Origin>,
    pub origins: Origins,
    pub lobbies: Vec<(&'static str, Arc<dyn Service>)>,
}

/// Serves one connection until it closes or becomes a WebSocket.
pub async fn serve(link: Link, site: Arc<Site>) {
    let road = Road::new(link);
    let shortcut = road.shortcut();
    let service = service_fn(move |mut request: Request<Incoming>| {
        let (site, shortcut, upgraded) = (site.clone(), shortcut.clone(), Upgraded::default());
        request.extensions_mut().insert(upgraded.clone());
        timeout(limits::SILENCE, async move {
            let response = site.answer(request).await;
            if response.status() == StatusCode::SWITCHING_PROTOCOLS {
                shortcut.upgrade();
                _ = upgraded.set(shortcut);
            }
            response
        })
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits::LOG_IN).max_buf_size(limits::MESSAGE);
    if let Err(error) = http.serve_connection(TokioIo::new(road), service).with_upgrades().await {
        tracing::debug!(%error, "an HTTP client is gone");
    }
}

impl Site {
    async fn answer(&self, request: Request<Incoming>) -> Response {
        if !self.origins.admit(request.headers()) {
            metrics::WRONG_ORIGIN.add(1);
            return plain(
                StatusCode::FORBIDDEN,
                "this origin is not allowed; the server's --origin option allows it",
            );
        }
        let census = || Vec::from_iter(self.lobbies.iter().map(|(name, lobby)| (*name, lobby.census())));
        let origin = request.headers().get(ORIGIN).cloned();
        let response = match (request.uri().path(), &self.world, &self.chat) {
            ("/socket.io/", Some(endpoint), _) | ("/chat/", _, Some(endpoint)) => {
                Some(endpoint(request).await)
            }
            ("/health", ..) => Some(plain(StatusCode::OK, "ok")),
            ("/ready", ..) if census().iter().all(|(_, lobby)| lobby.ready) => {
                Some(plain(StatusCode::OK, "ready"))
            }
            ("/ready", ..) => Some(plain(StatusCode::SERVICE_UNAVAILABLE, "nobody can log in just now")),
            ("/metrics", ..) => {
                Some(respond(StatusCode::OK, "text/plain; version=0.0.4", metrics::render(&census())))
            }
            (path, Some(_), _) => page::file(path, self.chat_elsewhere.as_ref()),
            _ => None,
        };
        let mut response = response.unwrap_or_else(|| plain(StatusCode::NOT_FOUND, "there is nothing here"));
        response.headers_mut().extend(origin.map(|origin| (ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
        response
    }
}

pub fn plain(status: StatusCode, text: &str) -> Response {
    respond(status, "text/plain; charset=utf-8", format!("{text}\n"))
}

pub fn respond(status: StatusCode, kind: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()).boxed_unsync());
    *response.status_mut() = status;
    let headers = [(CONTENT_TYPE, kind), (CACHE_CONTROL, "no-cache")];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
