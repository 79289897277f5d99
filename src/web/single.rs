//! Shows one game live, and lets a person move by clicking.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use axum::body::Bytes;
use axum::http::StatusCode;
use bots::game::Seat;
use serde::{Deserialize, Serialize};

use super::content::{About, Content, DocumentId, json, limits_in_words};
use super::feed::{Boards, Feed};
use super::guard::HttpError;
use super::overview::RunProgress;
use super::publication::Publication;
use super::replay::{Conclusion, GameReplay, Renderer};
use crate::games::SharedGame;
use crate::games::picture::Gesture;
use crate::model::{GameRecord, GameSoFar, GameSpec, MoveRecord, now_ms};
use crate::referee::{Choice, GameEvent, Notice, Observer, PersonAnswer, Played};
use crate::store::live::LiveGame;
use crate::support::threads::{lock, spawn};
use crate::support::{capitalised, list, quote};

/// The least time between two events, so that a fast game's moves are published in batches.
const EVENT_INTERVAL: Duration = Duration::from_millis(20);

pub struct SingleGame {
    state: Mutex<SingleGameState>,
    changed: SyncSender<()>,
    renderer: Renderer,
    about: Bytes,
    publication: Publication,
    /// The secret in the link that was printed. A move is accepted only with this key.
    pub(super) key: String,
}

struct SingleGameState {
    game: LiveGame,
    may_start: bool,
    has_started: bool,
    /// The seat of the person whose move is awaited.
    asked: Option<Seat>,
    /// In a custom game, what the rules program last said that a person may play.
    hand: Option<Hand>,
    answer: Option<(Seat, String)>,
    /// The finished game's record and logs, including their private parts.
    end: Option<(GameRecord, [String; 2])>,
}

/// The moves that a person may choose from, and the text that only that person may see.
#[derive(Clone, Default, Serialize)]
pub(super) struct Hand {
    choices: Vec<(String, Gesture)>,
    view: String,
}

impl Hand {
    /// A move is made by a click on its cell. It gets a button if it has no cell to itself.
    fn of(moves: &[Choice], view: &str) -> Hand {
        let choice = |Choice { notation, cell }: &Choice| {
            let is_alone = moves.iter().filter(|other| other.cell == *cell).count() == 1;
            let click = cell.filter(|_| is_alone).map(|cell| Gesture::Clicks(vec![cell]));
            (notation.clone(), click.unwrap_or(Gesture::Button(notation.clone())))
        };
        Hand { choices: moves.iter().map(choice).collect(), view: view.into() }
    }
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
        let title = publication.title.clone().unwrap_or_else(|| capitalised(&game.info().name));
        let about = About::new(title, &*game, &spec.rules, &spec.limits)?;
        let move_limits_ms =
            Seat::BOTH.map(|seat| spec.limits_on(seat).move_limit.map(|limit| limit.0));
        let limited = if move_limits_ms.contains(&None) { "A bot" } else { "Each side" };
        let limits = limits_in_words(&spec.limits, limited);
        let only_game = Some(spec.id.clone());
        let (changed, changes) = sync_channel(1);
        let single = Arc::new(SingleGame {
            state: Mutex::new(SingleGameState {
                game: LiveGame::begun(
                    spec,
                    GameSoFar::new(&spec.rules, &MoveRecord::forced(&spec.opening)),
                ),
                hand: None,
                may_start: false,
                has_started: false,
                asked: None,
                answer: None,
                end: None,
            }),
            changed,
            renderer: Renderer::new(game, &spec.rules)?,
            about: json(&About { only_game, move_limits_ms, limits, ..about })?,
            publication,
            key: format!("{:032x}", rand::random::<u128>()),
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
        let end = (played.record.clone(), played.logs.clone());
        self.change(|state| {
            state.asked = None;
            state.end = Some(end);
        });
    }

    pub(super) fn allow_start(&self) {
        lock(&self.state).may_start = true;
    }

    pub(super) fn may_start(&self) -> bool {
        lock(&self.state).may_start
    }

    /// The ending with its private parts, for the person who started the game. That person sees
    /// them in the terminal too.
    pub(super) fn whole_ending(&self) -> Option<Conclusion> {
        lock(&self.state).end.as_ref().map(|(record, logs)| Conclusion::of(record, logs.clone()))
    }

    pub(super) fn accept(&self, click: Click) -> Result<(), HttpError> {
        let mut state = lock(&self.state);
        let Some(seat) = state.asked.filter(|_| click.ply == state.game.moves.len()) else {
            return Err(HttpError::new(StatusCode::CONFLICT, "It is not your move."));
        };
        let legal = self.hand_of(&state)?.choices;
        let legal: Vec<_> = legal.into_iter().map(|(notation, _)| notation).collect();
        if click.notation != "resign" && !legal.contains(&click.notation) {
            let (typed, legal) = (quote(&click.notation), list(legal));
            let why = format!("{typed} is not a legal move; choose from {legal}, or resign.");
            return Err(HttpError::new(StatusCode::BAD_REQUEST, why));
        }
        state.asked = None;
        state.answer = Some((seat, click.notation));
        Ok(())
    }

    /// The hand is empty unless a person's move is awaited.
    pub(super) fn hand(&self) -> Result<Hand> {
        self.hand_of(&lock(&self.state))
    }

    fn hand_of(&self, state: &SingleGameState) -> Result<Hand> {
        match (state.asked, &state.hand) {
            (None, _) => Ok(Hand::default()),
            (_, Some(hand)) => Ok(hand.clone()),
            (_, None) => {
                let frame = self.renderer.last_frame(state.game.so_far(&self.renderer.rules))?;
                Ok(Hand { choices: frame.legal, view: frame.hint.unwrap_or_default().into() })
            }
        }
    }

    fn change(&self, change: impl FnOnce(&mut SingleGameState)) {
        change(&mut lock(&self.state));
        let _ = self.changed.try_send(());
    }

    fn publish(&self, feed: &Feed) {
        let state = lock(&self.state);
        let complete = state.end.is_some();
        let asks_person = state.asked.is_some();
        let game = (state.has_started && !complete).then(|| state.game.clone());
        drop(state);
        let board = game.and_then(|game| self.renderer.board(&game, asks_person).ok());
        let boards: Vec<_> = board.into_iter().collect();
        feed.publish_boards(&Boards { running: !boards.is_empty(), in_play: boards.len(), boards });
        feed.publish_progress(&RunProgress::of_one_game(complete));
    }
}

struct WithPage<'a> {
    single: &'a SingleGame,
    also: &'a dyn Observer,
}

impl Observer for WithPage<'_> {
    fn notice(&self, event: GameEvent) {
        match event {
            GameEvent::Started { spec, so_far } => self.single.change(|state| {
                state.has_started = true;
                state.game = LiveGame::begun(spec, so_far);
            }),
            GameEvent::Ready => self.single.change(|state| state.game.start_clocks()),
            GameEvent::Moved { played, .. } => self.single.change(|state| state.game.add(played)),
            GameEvent::Notice(Notice::Choices { moves, view }) => {
                return self.single.change(|state| state.hand = Some(Hand::of(moves, view)));
            }
            GameEvent::Prompt { seat, .. } => {
                return self.single.change(|state| {
                    state.asked = Some(seat);
                    state.game.asked_at_ms = now_ms();
                });
            }
            GameEvent::Stderr { .. } | GameEvent::Notice(_) => {}
        }
        self.also.notice(event);
    }

    fn answer(&self, seat: Seat) -> PersonAnswer {
        let answer = lock(&self.single.state).answer.take_if(|(from, _)| *from == seat);
        answer.map_or(PersonAnswer::NotYet, |(_, notation)| PersonAnswer::Given(notation))
    }
}

impl Content for SingleGame {
    fn document(&self, which: DocumentId) -> Result<Option<Bytes>> {
        Ok((which == DocumentId::About).then(|| self.about.clone()))
    }

    fn record(&self, id: &str) -> Result<Option<GameRecord>> {
        let record = lock(&self.state)
            .end
            .as_ref()
            .map(|(record, _)| self.publication.record(record, false));
        Ok(record.filter(|record| record.id == id))
    }

    fn replay(&self, id: &str) -> Result<Option<GameReplay>> {
        let state = lock(&self.state);
        let (game, end) = (state.game.clone(), state.end.clone());
        drop(state);
        match end {
            _ if game.id != id => Ok(None),
            Some((record, logs)) => {
                let logs = if self.publication.logs { logs } else { Default::default() };
                self.renderer.finished(self.publication.record(&record, false), logs).map(Some)
            }
            None => self.renderer.in_play(game).map(Some),
        }
    }
}
