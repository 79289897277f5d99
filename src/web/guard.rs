//! Access checks for reading and for moving, and the security headers on every response.

use std::net::IpAddr;

use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::{StatusCode, uri::Authority};
use sha2::{Digest, Sha256};

use super::http_error::HttpError;

const SECURITY_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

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

/// A move needs the game's key, and must not come from another site's page.
pub fn check_mover(headers: &HeaderMap, key: &str) -> Result<(), HttpError> {
    let origin = text(headers, header::ORIGIN).map(|origin| origin.split_once("://"));
    let is_our_page =
        origin.is_none_or(|origin| origin.map(|(_, host)| host) == text(headers, header::HOST));
    let given = text(headers, header::AUTHORIZATION).and_then(|text| text.strip_prefix("Bearer "));
    // Digests are compared, so that timing does not reveal how much of a guess is right.
    if is_our_page && given.is_some_and(|given| Sha256::digest(given) == Sha256::digest(key)) {
        return Ok(());
    }
    let why = "Only the person who started this game can move; use the link that it printed.";
    Err(HttpError::new(StatusCode::FORBIDDEN, why))
}
