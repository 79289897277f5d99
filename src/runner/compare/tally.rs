//! Adds up a comparison's games, and comes to its answer.

use bots::game::Seat;
use serde::Serialize;

use super::evidence::{Evidence, Finding};
use crate::model::GameRecord;

/// After this many games each with no move different, the bots are taken to be the same program.
const GAMES_TO_SEE_A_CHANGE: usize = 40;
/// If both bots won more than this share, or lost more, no opponent was of their strength.
const ONE_SIDED: f64 = 0.85;

/// The state of a comparison. Scripts read its JSON form, so that must stay stable.
#[derive(Serialize)]
pub struct Comparison {
    /// The better bot's name. Null if the games cannot tell.
    pub better: Option<String>,
    pub answer: Answer,
    /// How many games each of the two bots played.
    pub games: usize,
    /// The new bot, and then the old one.
    pub bots: [BotTally; 2],
    /// The built-in players that they met.
    pub opponents: Vec<String>,
    #[serde(skip)]
    evidence: Evidence,
    #[serde(skip)]
    have_differed: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Better,
    Close,
    SameMoves,
    /// Both bots won nearly every game, or both lost nearly every one.
    OneSided,
    /// The time ran out, or the user interrupted.
    Unfinished,
}

#[derive(Serialize)]
pub struct BotTally {
    pub name: String,
    pub points: f64,
    pub forfeits: usize,
    /// Why it forfeited the first of those games.
    pub first_forfeit: Option<String>,
}

impl Comparison {
    pub fn between(names: [&str; 2]) -> Comparison {
        let tally = |name: &str| BotTally {
            name: name.into(),
            points: 0.0,
            forfeits: 0,
            first_forfeit: None,
        };
        Comparison {
            better: None,
            answer: Answer::Unfinished,
            games: 0,
            bots: names.map(tally),
            opponents: Vec::new(),
            evidence: Evidence::NONE,
            have_differed: false,
        }
    }

    pub fn points(&self) -> f64 {
        self.bots.iter().map(|bot| bot.points).sum()
    }

    /// Adds each bot's game from `seat` against one opponent with one seed.
    pub fn add(&mut self, seat: Seat, records: [&GameRecord; 2]) {
        let opponent = &records[0].players[seat.other()].name;
        if !self.opponents.contains(opponent) {
            self.opponents.push(opponent.clone());
        }
        self.games += 1;
        self.have_differed |= records[0].notations() != records[1].notations();
        let mut merits = [0.0; 2];
        for ((bot, merit), record) in self.bots.iter_mut().zip(&mut merits).zip(records) {
            if let Some(fault) = &record.players[seat].fault {
                bot.forfeits += 1;
                bot.first_forfeit.get_or_insert_with(|| fault.detail.clone());
                // A forfeit is worse than a loss, or a broken bot would pass for a weak one.
                *merit = -0.5;
            } else {
                *merit = record.winner().map_or(0.5, |winner| f64::from(winner == seat));
                bot.points += *merit;
            }
        }
        let share = self.points() / (2 * self.games) as f64;
        self.answer = match self.evidence.add(f64::clamp(merits[0] - merits[1], -1.0, 1.0)) {
            Some(Finding::Better(bot)) => {
                self.better = Some(self.bots[bot].name.clone());
                Answer::Better
            }
            Some(Finding::Close) if share.max(1.0 - share) > ONE_SIDED => Answer::OneSided,
            Some(Finding::Close) => Answer::Close,
            None if !self.have_differed && self.games >= GAMES_TO_SEE_A_CHANGE => Answer::SameMoves,
            None => Answer::Unfinished,
        };
    }
}
