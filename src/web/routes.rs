//! The HTTP routes and their handlers.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, FromRequest, Path, Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};

use super::assets;
use super::audience::Audience;
use super::content::{Content, DocumentId, json};
use super::evaluation::{Study, StudyWorker};
use super::feed::Feed;
use super::guard::{self, HttpError};
use super::links::Link;
use super::single::SingleGame;
use crate::support::threads::lock;

/// The time allowed for a request's headers, and again for its body.
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_BODY: usize = 1024;
const SERVER_HEADER: HeaderName = HeaderName::from_static("x-testgame-server");

/// The state that all handlers share.
pub struct App {
    pub content: Arc<dyn Content>,
    /// The same object as `content` if that is a single game. Only a single game takes moves.
    pub single: Option<Arc<SingleGame>>,
    pub feed: Arc<Feed>,
    pub studies: StudyWorker,
    /// The allowed host names besides `localhost` and IP addresses. `None` allows any name.
    pub host_names: Option<Vec<String>>,
    pub audience: Mutex<Audience>,
    /// A random id that is sent with every response, so that a page notices a new server.
    pub id: String,
}

type AppState = State<Arc<App>>;
type HttpResult = Result<Response, HttpError>;

pub fn router(app: Arc<App>) -> Router {
    let fixed = |which| get(move |State(app): AppState| document(app, which));
    let mut router = Router::new();
    for (name, media_type, text) in assets::files() {
        let reply = ([(header::CONTENT_TYPE, media_type)], Bytes::from(text));
        router = router.route(&format!("/{name}"), get(reply));
    }
    for kind in Study::ALL {
        let handler = move |State(app): AppState, Path(id): Path<String>| study(app, kind, id);
        router = router.route(&format!("/api/{}/{{id}}", kind.folder()), get(handler));
    }
    router
        .route("/", get(Html(assets::PAGE)))
        .route("/api/standings", fixed(DocumentId::Standings))
        .route("/api/games/{id}", get(record))
        .route("/api/events", get(events))
        .route("/api/about", fixed(DocumentId::About))
        .route("/api/overview", fixed(DocumentId::Overview))
        .route("/api/crosstable", fixed(DocumentId::Crosstable))
        .route("/api/history", fixed(DocumentId::History))
        .route("/api/teams/{place}", get(team))
        .route("/api/replays/{id}", get(replay))
        .route("/api/move", post(make_move))
        .route("/api/hand", post(hand))
        .route("/api/start", post(start))
        .route("/api/ending", post(ending))
        .route("/api/tabs/{tab}/{is_in_background}", post(note_tab))
        .fallback(async || HttpError::not_found())
        .layer(DefaultBodyLimit::max(LONGEST_BODY))
        .layer(middleware::from_fn_with_state(Arc::clone(&app), admit))
        .with_state(app)
}

async fn admit(State(app): AppState, request: Request, next: Next) -> Response {
    let checked = app.host_names.as_ref().map(|names| guard::check_host(request.headers(), names));
    let mut response = match checked {
        Some(Err(refusal)) => refusal.into_response(),
        _ => {
            lock(&app.audience).note_request();
            if let Some(single) = &app.single
                && is_from_a_script(&request)
            {
                single.allow_start();
            }
            next.run(request).await
        }
    };
    guard::add_security_headers(response.headers_mut());
    response.headers_mut().extend(HeaderValue::from_str(&app.id).map(|id| (SERVER_HEADER, id)));
    response
}

/// A script starts a game with any request. A browser has to show the key, or a tab that was left
/// open would start the next game.
fn is_from_a_script(request: &Request) -> bool {
    let accepted = request.headers().get(header::ACCEPT).and_then(|types| types.to_str().ok());
    match request.uri().path() {
        "/" => !accepted.is_some_and(|types| types.contains("text/html")),
        path => path.starts_with("/api/") && request.uri().query() != Some("page"),
    }
}

/// Reads on another thread, so that no event waits for the disk.
async fn look_up<T: Send + 'static>(
    app: &App,
    read: impl FnOnce(&dyn Content) -> Result<Option<T>> + Send + 'static,
) -> Result<T, HttpError> {
    let content = Arc::clone(&app.content);
    let found = tokio::task::spawn_blocking(move || read(content.as_ref())).await;
    found.map_err(anyhow::Error::new)??.ok_or_else(HttpError::not_found)
}

fn as_json(body: Bytes) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], body).into_response()
}

async fn document(app: Arc<App>, which: DocumentId) -> HttpResult {
    look_up(&app, move |content| content.document(which)).await.map(as_json)
}

async fn team(State(app): AppState, Path(place): Path<usize>) -> HttpResult {
    document(app, DocumentId::Team(place)).await
}

async fn record(State(app): AppState, Path(id): Path<String>) -> HttpResult {
    let read = move |content: &dyn Content| content.record(&id)?.as_ref().map(json).transpose();
    look_up(&app, read).await.map(as_json)
}

async fn replay(State(app): AppState, Path(id): Path<String>) -> HttpResult {
    let read = move |content: &dyn Content| content.replay(&id)?.as_ref().map(json).transpose();
    look_up(&app, read).await.map(as_json)
}

/// Only finished games are studied, so that a player cannot get hints.
async fn study(app: Arc<App>, kind: Study, id: String) -> HttpResult {
    let record = look_up(&app, move |content| content.record(&id)).await?;
    let Some(answer) = app.studies.ask(kind, record) else {
        let why = "Many games are waiting for a free core; try again in a moment.";
        return Err(HttpError::new(StatusCode::SERVICE_UNAVAILABLE, why));
    };
    let lacking = |_| HttpError::new(StatusCode::NOT_FOUND, "This game has no evaluation.");
    answer.await.map(as_json).map_err(lacking)
}

async fn events(State(app): AppState) -> Response {
    // `x-accel-buffering` keeps nginx from buffering the events.
    let headers = [("content-type", "text/event-stream"), ("x-accel-buffering", "no")];
    (headers, Body::from_stream(app.feed.events(&app.id))).into_response()
}

/// The game and the link that a request comes from, if it has a link's key.
fn played_by<'a>(app: &'a App, request: &Request) -> Result<(&'a SingleGame, &'a Link), HttpError> {
    let Some(single) = &app.single else {
        return Err(HttpError::new(StatusCode::FORBIDDEN, "Spectators can only watch."));
    };
    Ok((single, guard::link_of(request.headers(), &single.links)?))
}

async fn note_tab(
    State(app): AppState,
    Path((tab, is_in_background)): Path<(u64, bool)>,
) -> StatusCode {
    lock(&app.audience).note_tab(tab, is_in_background);
    StatusCode::NO_CONTENT
}

async fn start(State(app): AppState, request: Request) -> HttpResult {
    let (_, link) = played_by(&app, &request)?;
    link.open();
    Ok(StatusCode::NO_CONTENT.into_response())
}

async fn ending(State(app): AppState, request: Request) -> HttpResult {
    let (single, _) = played_by(&app, &request)?;
    Ok(as_json(json(&single.whole_ending())?))
}

async fn hand(State(app): AppState, request: Request) -> HttpResult {
    let (single, link) = played_by(&app, &request)?;
    Ok(as_json(json(&single.hand(link)?)?))
}

async fn make_move(State(app): AppState, request: Request) -> HttpResult {
    let (single, link) = played_by(&app, &request)?;
    let body = tokio::time::timeout(REQUEST_TIMEOUT, Bytes::from_request(request, &())).await;
    let click = body.ok().and_then(|body| serde_json::from_slice(&body.ok()?).ok());
    let Some(click) = click else {
        let why =
            format!(r#"Send {{"question": 1, "move": "f5"}}, in at most {LONGEST_BODY} bytes."#);
        return Err(HttpError::new(StatusCode::BAD_REQUEST, why));
    };
    single.accept(link, click).map(|()| StatusCode::NO_CONTENT.into_response())
}
