//! The world's page, which is part of the binary.

use hyper::StatusCode;
use hyper::header::{CONTENT_ENCODING, CONTENT_SECURITY_POLICY, HeaderValue};

use crate::http::{Response, respond};
use crate::origins::Origin;

macro_rules! scripts {
    ($($name:literal)*) => { &[$((concat!("/", $name, ".js"), include_bytes!(concat!("../web/src/", $name, ".js")))),*] };
}

const SCRIPTS: &[(&str, &[u8])] =
    scripts!("avatar" "chat" "controls" "ground" "main" "others" "reckoning" "scenery" "walker" "world");
const JAVASCRIPT: &str = "text/javascript; charset=utf-8";

/// The file at a path. `chat` is where the page finds chat, if not here.
pub fn file(path: &str, chat: Option<&Origin>) -> Option<Response> {
    let ok = |kind, bytes: &'static [u8]| respond(StatusCode::OK, kind, bytes);
    Some(match path {
        "/" => {
            let elsewhere =
                chat.map_or(String::new(), |chat| format!("{} {}", chat.url("http"), chat.url("ws")));
            let policy = format!("default-src 'self'; img-src data:; connect-src 'self' {elsewhere}");
            let mut response = ok("text/html; charset=utf-8", include_bytes!("../web/index.html"));
            response.headers_mut().insert(CONTENT_SECURITY_POLICY, policy.parse().ok()?);
            response
        }
        "/style.css" => ok("text/css; charset=utf-8", include_bytes!("../web/style.css")),
        "/settings.json" => {
            let settings = serde_json::json!({ "chat": chat.map(|chat| chat.url("http")) });
            respond(StatusCode::OK, "application/json", settings.to_string())
        }
        "/libraries.js" => {
            let mut response = ok(JAVASCRIPT, include_bytes!("../web/dist/libraries.js.gz"));
            response.headers_mut().insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
            response
        }
        _ => ok(JAVASCRIPT, SCRIPTS.iter().find(|(name, _)| *name == path)?.1),
    })
}
