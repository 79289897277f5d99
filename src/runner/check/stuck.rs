//! Tells a bot that is stuck from one that is slow, once its clock has run out.

use crate::model::PlayerRecord;

/// A wait is out of the ordinary once it is this many times the bot's longest move.
const UNUSUAL: f64 = 10.0;
/// A bot that used less than this share of a core was not at work.
const IDLE_SHARE: f64 = 0.05;

/// What a bot did during the move that it never made.
pub enum TimeoutCause {
    /// The bot was at work.
    Slow,
    /// The bot did no work, after this many moves of its own.
    Idle { moves: usize },
}

impl TimeoutCause {
    /// `answers` has the time, in milliseconds, of each move that the bot did make.
    pub fn of(player: &PlayerRecord, answers: &[f64]) -> TimeoutCause {
        let answered: f64 = answers.iter().sum();
        let wait = player.time_ms - answered;
        let is_unusual = wait > answered && answers.iter().all(|answer| wait > UNUSUAL * answer);
        // Where work cannot be measured, only a bot that has moved gets the benefit of the doubt.
        let is_idle =
            player.cpu_ms.map_or(answers.is_empty(), |cpu| cpu - answered < IDLE_SHARE * wait);
        if is_unusual && is_idle {
            TimeoutCause::Idle { moves: answers.len() }
        } else {
            TimeoutCause::Slow
        }
    }
}
