//! Shows one game live, and lets a person move by clicking.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use axum::body::Bytes;
use axum::http::StatusCode;
use serde::Deserialize;

use super::content::{About, Content, Document, json};
use super::documents::Progress;
use super::feed::{Boards, Feed};
use super::publication::Publication;
use super::refusal::Refusal;
use super::replay::{Renderer, Replay};
use super::threads::{lock, spawn};
use crate::games::SharedGame;
use crate::model::game::Seat;
use crate::model::record::{GameRecord, now_ms};
use crate::model::spec::{GameSpec, Launch};
use crate::referee::{Answer, Event, Observer, Played};
use crate::store::live::LiveGame;
use crate::support::text::{capitalised, list, quote};

/// The least time between two events, so that a fast game's moves are published in batches.
const EVENT_INTERVAL: Duration = Duration::from_millis(20);

pub struct SingleGame {
    state: Mutex<State>,
    changed: SyncSender<()>,
    renderer: Renderer,
    about: Bytes,
    publication: Publication,
    /// The secret that a move must come with. `None` if no person is playing.
    pub(super) key: Option<String>,
}

struct State {
    game: LiveGame,
    has_started: bool,
    asked: Option<Seat>,
    answer: Option<(Seat, String)>,
    end: Option<(GameRecord, [String; 2])>,
}

#[derive(Deserialize)]
pub(super) struct Click {
    /// How many moves the page had seen, so that a double click cannot make two.
    ply: usize,
    #[serde(rename = "move")]
    notation: String,
}

impl SingleGame {
    pub(super) fn start(
        game: SharedGame,
        spec: &GameSpec,
        publication: Publication,
        feed: &Arc<Feed>,
    ) -> Result<Arc<SingleGame>> {
        let title = publication.title.clone().unwrap_or_else(|| capitalised(game.info().name));
        let about = About::new(title, &*game, &spec.rules, &spec.limits)?;
        let has_person = spec.players.iter().any(|player| player.launch == Launch::Human);
        let (changed, changes) = sync_channel(1);
        let single = Arc::new(SingleGame {
            state: Mutex::new(State {
                game: LiveGame::opening(spec),
                has_started: false,
                asked: None,
                answer: None,
                end: None,
            }),
            changed,
            renderer: Renderer::new(game, &spec.rules)?,
            about: json(&About { only_game: Some(spec.id.clone()), ..about })?,
            publication,
            key: has_person.then(|| format!("{:032x}", rand::random::<u128>())),
        });
        let (this, feed) = (Arc::clone(&single), Arc::clone(feed));
        spawn("web-boards", move || {
            for () in changes {
                this.publish(&feed);
                std::thread::sleep(EVENT_INTERVAL);
            }
        })?;
        single.change(|_| ());
        Ok(single)
    }

    /// An observer that updates the page and forwards every event to `also`, except a person's
    /// prompts.
    pub fn beside<'a>(&'a self, also: &'a dyn Observer) -> impl Observer + 'a {
        WithPage { single: self, also }
    }

    pub fn finish(&self, played: &Played) {
        let record = self.publication.record(played.record.clone());
        let logs = if self.publication.logs { played.logs.clone() } else { Default::default() };
        self.change(|state| (state.asked, state.end) = (None, Some((record, logs))));
    }

    pub(super) fn accept(&self, click: Click) -> Result<(), Refusal> {
        let mut state = lock(&self.state);
        let Some(seat) = state.asked.filter(|_| click.ply == state.game.moves.len()) else {
            return Err(Refusal::new(StatusCode::CONFLICT, "It is not your move."));
        };
        let legal = self.renderer.last_frame(&state.game.moves)?.legal;
        let legal: Vec<_> = legal.into_iter().map(|(notation, _)| notation).collect();
        if click.notation != "resign" && !legal.contains(&click.notation) {
            let (typed, legal) = (quote(&click.notation), list(legal));
            let why = format!("{typed} is not a legal move; choose from {legal}, or resign.");
            return Err(Refusal::new(StatusCode::BAD_REQUEST, why));
        }
        (state.asked, state.answer) = (None, Some((seat, click.notation)));
        Ok(())
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut lock(&self.state));
        let _ = self.changed.try_send(());
    }

    fn publish(&self, feed: &Feed) {
        let state = lock(&self.state);
        let (complete, is_asked) = (state.end.is_some(), state.asked.is_some());
        let game = (state.has_started && !complete).then(|| state.game.clone());
        drop(state);
        let boards =
            Vec::from_iter(game.and_then(|game| self.renderer.board(&game, is_asked).ok()));
        feed.publish_boards(&Boards { running: !complete, in_play: boards.len(), boards });
        feed.publish_progress(&Progress::of_one_game(complete));
    }
}

struct WithPage<'a> {
    single: &'a SingleGame,
    also: &'a dyn Observer,
}

impl Observer for WithPage<'_> {
    fn notice(&self, event: Event) {
        match event {
            Event::Started { spec } => self.single.change(|state| {
                (state.has_started, state.game) = (true, LiveGame::opening(spec));
            }),
            Event::Moved { played, .. } => self.single.change(|state| {
                state.game.moves.push(played.clone());
                state.game.asked_at_ms = now_ms();
            }),
            Event::Prompt { seat, .. } => {
                return self.single.change(|state| {
                    (state.asked, state.game.asked_at_ms) = (Some(seat), now_ms());
                });
            }
            Event::Stderr { .. } | Event::Notice(_) => {}
        }
        self.also.notice(event);
    }

    fn answer(&self, seat: Seat) -> Answer {
        let answer = lock(&self.single.state).answer.take_if(|(from, _)| *from == seat);
        answer.map_or(Answer::NotYet, |(_, notation)| Answer::Given(notation))
    }
}

impl Content for SingleGame {
    fn document(&self, which: Document) -> Result<Option<Bytes>> {
        Ok((which == Document::About).then(|| self.about.clone()))
    }

    fn record(&self, id: &str) -> Result<Option<GameRecord>> {
        let record = lock(&self.state).end.as_ref().map(|(record, _)| record.clone());
        Ok(record.filter(|record| record.id == id))
    }

    fn replay(&self, id: &str) -> Result<Option<Replay>> {
        let state = lock(&self.state);
        let (game, end) = (state.game.clone(), state.end.clone());
        drop(state);
        match end {
            _ if game.id != id => Ok(None),
            Some((record, logs)) => self.renderer.finished(record, logs).map(Some),
            None => self.renderer.in_play(game).map(Some),
        }
    }
}
