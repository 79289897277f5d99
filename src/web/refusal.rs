//! The response to a request that fails.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use crate::support::remedy::Remedy;

/// An HTTP error with a plain-text message that a page can show as it is.
pub struct Refusal(StatusCode, String);

impl Refusal {
    pub fn new(status: StatusCode, why: impl Into<String>) -> Refusal {
        Refusal(status, why.into())
    }

    pub fn not_found() -> Refusal {
        Refusal::new(StatusCode::NOT_FOUND, "There is no such page, team or game here.")
    }
}

/// The cause can hold local paths, so it is logged and not sent.
impl From<anyhow::Error> for Refusal {
    fn from(cause: anyhow::Error) -> Refusal {
        tracing::error!("cannot answer a spectator: {cause:#}");
        let why = format!("The results cannot be read; {}.", Remedy::RunVerbosely);
        Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, why)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}
