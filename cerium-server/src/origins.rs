//! Which pages may use the server.

use std::net::IpAddr;
use std::str::FromStr;

use hyper::HeaderMap;
use hyper::header::{HOST, ORIGIN};
use hyper::http::uri::{Authority, Uri};

/// A scheme, a host and perhaps a port, as a browser writes them.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    pub secure: bool,
    pub authority: Authority,
}

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let wrong = "give a scheme and a host alone, such as https://play.example.org";
        let uri: Uri = text.to_ascii_lowercase().parse().map_err(|_| wrong)?;
        let (secure, usual_port) = match uri.scheme_str() {
            Some("https") => (true, ":443"),
            Some("http") => (false, ":80"),
            _ => return Err(wrong),
        };
        let plain =
            |text: &&str| uri.path() == "/" && uri.query().is_none() && !text.contains(['@', ';', ',', '\'']);
        let authority = uri.authority().map(Authority::as_str).filter(plain).ok_or(wrong)?;
        Ok(Self {
            secure,
            authority: authority.strip_suffix(usual_port).unwrap_or(authority).parse().map_err(|_| wrong)?,
        })
    }
}

impl Origin {
    /// With `http` or `ws` as the scheme's stem.
    pub fn url(&self, stem: &str) -> String {
        format!("{stem}{}://{}", if self.secure { "s" } else { "" }, self.authority)
    }
}

pub struct Origins {
    pub listed: Vec<Origin>,
    pub on_loopback: bool,
}

impl Origins {
    /// Admits programs, which send no origin, the server's own page, and the listed ones.
    pub fn admit(&self, headers: &HeaderMap) -> bool {
        let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        let origin = headers.get(ORIGIN).map(|origin| origin.to_str().unwrap_or_default().parse::<Origin>());
        match origin {
            Some(Ok(origin)) if self.listed.contains(&origin) => true,
            Some(Ok(origin)) => host.is_some_and(|host| host == origin.authority && self.is_ours(&host)),
            Some(Err(_)) => false,
            None => host.is_none_or(|host| self.is_ours(&host)),
        }
    }

    /// Any site can point its own name at 127.0.0.1, and so pass for the origin of a server that listens there.
    fn is_ours(&self, host: &Authority) -> bool {
        !self.on_loopback
            || host.host() == "localhost"
            || host.host().trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || self.listed.iter().any(|origin| origin.authority.host() == host.host())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_page_and_listed_ones_are_admitted() {
        let origins =
            Origins { listed: vec!["HTTPS://Play.example:443/".parse().unwrap()], on_loopback: true };
        for (host, origin, admitted) in [
            ("127.0.0.1:8080", None, true),
            ("[::1]:8080", Some("http://[::1]:8080"), true),
            ("localhost:8080", Some("http://localhost:8080"), true),
            ("play.example", Some("https://play.example"), true),
            ("play.example", None, true),
            ("127.0.0.1:8080", Some("https://play.example"), true),
            ("127.0.0.1:8080", Some("http://play.example"), false),
            ("127.0.0.1:8080", Some("http://127.0.0.1:9000"), false),
            ("127.0.0.1:8080", Some("null"), false),
            ("other.example:8080", Some("http://other.example:8080"), false),
            ("other.example:8080", None, false),
        ] {
            let pairs = [(HOST, Some(host)), (ORIGIN, origin)];
            let headers = pairs.into_iter().filter_map(|(name, value)| Some((name, value?.parse().unwrap())));
            assert_eq!(origins.admit(&headers.collect()), admitted, "{host} {origin:?}");
        }
    }
}
