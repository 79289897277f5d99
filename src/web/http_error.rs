//! The response to a request that fails.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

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
