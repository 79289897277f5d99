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
use super::deals::PublicGames;
use super::feed::{Boards, Feed};
use super::guard::HttpError;
use super::hand::Hand;
use super::links::{Link, Links};
use super::overview::RunProgress;
use super::publication::Publication;
use super::replay::{Conclusion, GameReplay, Renderer, Waiting};
use crate::games::SharedGame;
use crate::model::{GameRecord, GameSoFar, GameSpec, MoveRecord, now_ms};
use crate::referee::{FLUSHING_HINT, GameEvent, Notice, Observer, PersonAnswer, Played};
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
    pub(super) links: Links,
}

struct SingleGameState {
    game: LiveGame,
    may_start: bool,
    has_started: bool,
    /// Counts the questions, whoever they are put to. The number of moves would not do, since two
    /// seats that move at once are both asked after the same moves.
    question: u64,
    /// The seat of the person whose move is awaited.
    asked: Option<Seat>,
    /// In a custom game, what the rules program last said that each person may play and see.
    hands: [Option<Hand>; 2],
    /// The seat of the bot that seems not to be ending its line.
    silent: Option<Seat>,
    answer: Option<(Seat, String)>,
    /// The finished game's record and logs, including their private parts.
    end: Option<(GameRecord, [String; 2])>,
    is_void: bool,
}

/// What one link is sent, and nobody else.
#[derive(Serialize)]
pub(super) struct LinkHand {
    /// The seats that the link moves for.
    seats: Vec<usize>,
    /// The question that the hand's choices answer.
    question: u64,
    #[serde(flatten)]
    hand: Hand,
}

#[derive(Deserialize)]
pub(super) struct Click {
    /// The question that the page answers, so that a double click cannot answer two.
    question: u64,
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
        let links = Links::new(spec, game.has_hidden_information());
        let (changed, changes) = sync_channel(1);
        let single = Arc::new(SingleGame {
            state: Mutex::new(SingleGameState {
                game: LiveGame::begun(
                    spec,
                    GameSoFar::new(&spec.rules, &MoveRecord::forced(&spec.opening)),
                ),
                hands: [None, None],
                question: 0,
                silent: None,
                is_void: false,
                may_start: false,
                has_started: false,
                asked: None,
                answer: None,
                end: None,
            }),
            changed,
            renderer: Renderer::new(game, &spec.rules, PublicGames::All)?,
            about: json(&About { only_game, move_limits_ms, limits, ..about })?,
            publication,
            links,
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

    pub(super) fn declare_void(&self) {
        self.change(|state| {
            state.asked = None;
            state.is_void = true;
        });
    }

    /// Starts the game whether or not its links have been opened.
    pub(super) fn allow_start(&self) {
        lock(&self.state).may_start = true;
    }

    pub(super) fn may_start(&self) -> bool {
        lock(&self.state).may_start || self.links.are_opened()
    }

    /// The ending with its private parts, for the person who started the game. That person sees
    /// them in the terminal too.
    pub(super) fn whole_ending(&self) -> Option<Conclusion> {
        lock(&self.state).end.as_ref().map(|(record, logs)| Conclusion::of(record, logs.clone()))
    }

    pub(super) fn accept(&self, link: &Link, click: Click) -> Result<(), HttpError> {
        let mut state = lock(&self.state);
        let asked = state.asked.filter(|seat| link.seats.contains(seat));
        let Some(seat) = asked.filter(|_| click.question == state.question) else {
            return Err(HttpError::new(StatusCode::CONFLICT, "It is not your move."));
        };
        let legal = self.hand_of(&state, seat)?.choices;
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

    /// A link that two people share gets the hand of the one who is asked.
    pub(super) fn hand(&self, link: &Link) -> Result<LinkHand> {
        let state = lock(&self.state);
        let seat = match link.seats[..] {
            [only] => Some(only),
            _ => state.asked.filter(|seat| link.seats.contains(seat)),
        };
        Ok(LinkHand {
            seats: link.seats.iter().map(|&seat| seat as usize).collect(),
            question: state.question,
            hand: seat.map(|seat| self.hand_of(&state, seat)).transpose()?.unwrap_or_default(),
        })
    }

    fn hand_of(&self, state: &SingleGameState, seat: Seat) -> Result<Hand> {
        match (&state.hands[seat], state.asked == Some(seat)) {
            (Some(hand), true) => Ok(hand.clone()),
            (Some(hand), false) => Ok(Hand { choices: Vec::new(), ..hand.clone() }),
            (None, false) => Ok(Hand::default()),
            (None, true) => {
                let frame = self.renderer.last_frame(state.game.so_far(&self.renderer.rules))?;
                let view = frame.hint.unwrap_or_default().into();
                Ok(Hand { choices: frame.legal, view, is_view_old: false })
            }
        }
    }

    fn change(&self, change: impl FnOnce(&mut SingleGameState)) {
        change(&mut lock(&self.state));
        let _ = self.changed.try_send(());
    }

    fn publish(&self, feed: &Feed) {
        let state = lock(&self.state);
        let complete = state.end.is_some() || state.is_void;
        let hint = state
            .silent
            .map(|seat| format!("Still waiting for {}. {FLUSHING_HINT}", state.game.names[seat]));
        let waiting =
            Waiting { asks_person: state.asked.is_some(), question: state.question, hint };
        let game = (state.has_started && !complete).then(|| state.game.clone());
        drop(state);
        let board = game.and_then(|game| self.renderer.board(&game, waiting).ok());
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
                state.hands = [None, None];
                state.game = LiveGame::begun(spec, so_far);
            }),
            GameEvent::Ready => self.single.change(|state| {
                state.silent = None;
                state.game.start_clocks();
            }),
            GameEvent::Moved { played, .. } => self.single.change(|state| {
                state.silent = None;
                state.game.add(played);
                for hand in state.hands.iter_mut().flatten() {
                    hand.is_view_old = true;
                }
            }),
            GameEvent::Notice(Notice::Turn(turn)) => self.single.change(|state| {
                // A person who ran out of time and got a warning has left a question unanswered.
                (state.asked, state.answer, state.silent) = (None, None, None);
                state.question += 1;
                state.game.begin_turn(*turn);
            }),
            GameEvent::Notice(Notice::NoReply { seat }) => {
                self.single.change(|state| state.silent = Some(*seat));
            }
            GameEvent::Notice(Notice::View { seat, view }) => {
                return self.single.change(|state| state.hands[*seat] = Some(Hand::of(&[], view)));
            }
            GameEvent::Notice(Notice::Choices { seat, moves, view }) => {
                return self
                    .single
                    .change(|state| state.hands[*seat] = Some(Hand::of(moves, view)));
            }
            GameEvent::Prompt { seat, .. } => {
                return self.single.change(|state| {
                    state.asked = Some(seat);
                    state.question += 1;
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
        let (game, end, is_void) = (state.game.clone(), state.end.clone(), state.is_void);
        drop(state);
        match end {
            _ if game.id != id => Ok(None),
            Some((record, logs)) => {
                let logs = if self.publication.logs { logs } else { Default::default() };
                self.renderer.finished(self.publication.record(&record, false), logs).map(Some)
            }
            None if is_void => Ok(Some(self.renderer.in_play(game)?.into_void())),
            None => self.renderer.in_play(game).map(Some),
        }
    }
}
