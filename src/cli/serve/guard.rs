//! Which requests are let in, and what browsers are told about the replies.
//!
//! Any site that the user visits can send requests to loopback. It is kept out by `Origin`, which
//! browsers put on every POST, and, if it points its own name at loopback, by `Host`.

use std::future::poll_fn;
use std::net::IpAddr;
use std::pin::Pin;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::uri::Authority;

use super::reply::Reply;
use crate::ErrorKind;
use crate::text::quote;

/// The most bytes in a request's body.
const MAX_BODY: usize = 1 << 20;
/// How long a client may take to send them.
const BODY_TIME: Duration = Duration::from_secs(20);

pub(super) struct Guard {
    /// Whether the server listens beyond loopback, so that any address may be one of its own.
    public: bool,
    names: Vec<String>,
}

impl Guard {
    pub(super) fn new<'a>(listening: IpAddr, names: impl Iterator<Item = &'a str>) -> Self {
        Self {
            public: !listening.is_loopback(),
            names: names.map(str::to_owned).collect(),
        }
    }

    pub(super) fn admit(&self, headers: &HeaderMap) -> Result<(), Reply> {
        let text = |name| Some(String::from_utf8_lossy(headers.get(name)?.as_bytes()));
        let forbidden = |message| Reply::refusal(StatusCode::FORBIDDEN, ErrorKind::Usage, message);
        let name = text(header::HOST).unwrap_or_default();
        let Some(host) = authority(&name).filter(|host| self.is_own(host)) else {
            return Err(forbidden(format!(
                "the host {} is not this server's; `--allow-host` adds a name",
                quote(&name)
            )));
        };
        match text(header::ORIGIN) {
            Some(origin) if !is_same_site(&origin, &host) => Err(forbidden(format!(
                "a page from the origin {} may not use this server",
                quote(&origin)
            ))),
            _ => Ok(()),
        }
    }

    fn is_own(&self, host: &Authority) -> bool {
        is_loopback(host)
            || self.public && address(host).is_some()
            || (self.names.iter()).any(|name| name.eq_ignore_ascii_case(host.host()))
    }
}

fn authority(text: &str) -> Option<Authority> {
    text.parse().ok().filter(|_| !text.contains('@'))
}

fn address(host: &Authority) -> Option<IpAddr> {
    host.host().trim_matches(['[', ']']).parse().ok()
}

fn is_loopback(host: &Authority) -> bool {
    host.host().eq_ignore_ascii_case("localhost")
        || address(host).is_some_and(|address| address.is_loopback())
}

fn is_same_site(origin: &str, host: &Authority) -> bool {
    let origin = (origin.strip_prefix("http://")).or_else(|| origin.strip_prefix("https://"));
    origin.and_then(authority).is_some_and(|origin| {
        origin == *host
            || is_loopback(&origin) && is_loopback(host) && origin.port_u16() == host.port_u16()
    })
}

/// A request's body. What is past the limit is read and dropped, so that the refusal gets through.
pub(super) async fn read_body(mut body: Body) -> Result<Vec<u8>, Reply> {
    let (mut bytes, mut length) = (Vec::new(), 0usize);
    let read = tokio::time::timeout(BODY_TIME, async {
        while let Some(frame) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await {
            let data = frame?.into_data().unwrap_or_default();
            length = length.saturating_add(data.len());
            if length <= MAX_BODY {
                bytes.extend_from_slice(&data);
            }
        }
        Ok::<(), axum::Error>(())
    });
    let (status, kind, message) = match read.await {
        _ if length > MAX_BODY => (
            StatusCode::PAYLOAD_TOO_LARGE,
            ErrorKind::Limit,
            "the request is past the limit of 1 MiB",
        ),
        Ok(Ok(())) => return Ok(bytes),
        Ok(Err(_)) => (
            StatusCode::BAD_REQUEST,
            ErrorKind::Io,
            "the request broke off",
        ),
        Err(_) => (
            StatusCode::REQUEST_TIMEOUT,
            ErrorKind::Limit,
            "the request took more than 20 seconds to arrive",
        ),
    };
    Err(Reply::refusal(status, kind, message))
}

/// Has browsers run the page's own code alone, and show it in no other site's frame.
pub(super) fn protect(headers: &mut HeaderMap) {
    const HEADERS: [(HeaderName, &str); 3] = [
        (
            header::CONTENT_SECURITY_POLICY,
            "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
        ),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    for (name, value) in HEADERS {
        headers.insert(name, HeaderValue::from_static(value));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admits(listening: [u8; 4], host: &'static str, origin: Option<&'static str>) -> bool {
        let mut headers = HeaderMap::new();
        headers.insert(header::HOST, HeaderValue::from_static(host));
        headers.extend(origin.map(|origin| (header::ORIGIN, HeaderValue::from_static(origin))));
        let guard = Guard::new(listening.into(), ["cube.test"].into_iter());
        guard.admit(&headers).is_ok()
    }

    #[test]
    fn only_the_servers_own_names_are_let_in() {
        let loopback = [127, 0, 0, 1];
        for host in ["localhost:1", "127.0.0.1:1", "[::1]:1", "Cube.Test"] {
            assert!(admits(loopback, host, None), "{host}");
        }
        for host in ["", "localhost.test", "a@localhost", "192.0.2.1:1"] {
            assert!(!admits(loopback, host, None), "{host}");
        }
        assert!(admits([0; 4], "192.0.2.1:1", Some("http://192.0.2.1:1")));
        assert!(!admits([0; 4], "192.0.2.1:1", Some("http://192.0.2.2:1")));
        assert!(!admits([0; 4], "other.test:1", Some("http://other.test:1")));
        assert!(admits(loopback, "127.0.0.1:1", Some("http://localhost:1")));
        for origin in ["null", "http://localhost:2", "http://other.test:1"] {
            assert!(!admits(loopback, "localhost:1", Some(origin)), "{origin}");
        }
    }
}
