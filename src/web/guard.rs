//! Access checks, the response to a request that fails, and the security headers on every response.

use std::net::IpAddr;

use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::{StatusCode, uri::Authority};
use axum::response::{IntoResponse, Response};
use sha2::{Digest, Sha256};

use super::deals::DealInPlay;
use super::links::{Link, Links};

const SECURITY_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// An HTTP error with a plain-text message that a page can show as it is.
pub struct HttpError(StatusCode, String);

impl HttpError {
    pub fn new(status: StatusCode, why: impl Into<String>) -> HttpError {
        HttpError(status, why.into())
    }

    pub fn not_found() -> HttpError {
        HttpError::new(StatusCode::NOT_FOUND, "There is no such page, team or game here.")
    }
}

/// The cause can hold local paths, so it is logged and not sent.
impl From<anyhow::Error> for HttpError {
    fn from(cause: anyhow::Error) -> HttpError {
        if cause.is::<DealInPlay>() {
            return HttpError::new(StatusCode::FORBIDDEN, DealInPlay.to_string());
        }
        tracing::error!("cannot answer a spectator: {cause:#}");
        let why = "The results cannot be read; the server says why when it is started with -v.";
        HttpError::new(StatusCode::INTERNAL_SERVER_ERROR, why)
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}

pub fn add_security_headers(headers: &mut HeaderMap) {
    headers.extend(SECURITY_HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Refuses unknown host names, against DNS rebinding: another site could point its own name at this
/// machine and read the pages.
pub fn check_host(headers: &HeaderMap, allowed: &[String]) -> Result<(), HttpError> {
    let Some(host) = text(headers, header::HOST) else { return Ok(()) };
    let is_ours = |authority: Authority| {
        let name = authority.host();
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || name.eq_ignore_ascii_case("localhost")
            || allowed.iter().any(|allowed| allowed.eq_ignore_ascii_case(name))
    };
    if host.parse().is_ok_and(is_ours) {
        return Ok(());
    }
    let why =
        "This server does not go by that name; use its address, or start it with --allow-host.";
    Err(HttpError::new(StatusCode::FORBIDDEN, why))
}

/// The link whose key a request has. The request must not come from another site's page.
pub fn link_of<'a>(headers: &HeaderMap, links: &'a Links) -> Result<&'a Link, HttpError> {
    let origin = text(headers, header::ORIGIN).map(|origin| origin.split_once("://"));
    let is_our_page =
        origin.is_none_or(|origin| origin.map(|(_, host)| host) == text(headers, header::HOST));
    let given = text(headers, header::AUTHORIZATION).and_then(|text| text.strip_prefix("Bearer "));
    // Digests are compared, so that timing does not reveal how much of a guess is right.
    let given = given.filter(|_| is_our_page).map(Sha256::digest);
    links.all().find(|link| given == Some(Sha256::digest(&link.key))).ok_or_else(|| {
        let why = "Only a person who plays this game can move; use the link that testgame printed.";
        HttpError::new(StatusCode::FORBIDDEN, why)
    })
}
