//! How each game between a student and a benchmark was decided, and the words for that.

use super::evidence::TeamGame;
use crate::model::Reason;
use crate::store::Ledger;
use crate::support::count;

/// How a game ended for the student.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Won,
    /// See [`TeamGame::is_walkover`].
    Walkover,
    Drew,
    Lost,
    BothLost,
}

#[derive(Clone, Copy, PartialEq)]
enum Cause<'a> {
    Board,
    Forfeit(Option<Reason>),
    Ruling(&'a str),
}

struct Meeting<'a> {
    outcome: Ending,
    cause: Cause<'a>,
    /// The reason of a ruling that agrees with the board.
    upheld: Option<&'a str>,
}

/// One student's games against one benchmark.
pub struct Meetings<'a>(Vec<Meeting<'a>>);

impl<'a> Meetings<'a> {
    pub fn of(ledger: &'a Ledger, games: &[TeamGame]) -> Meetings<'a> {
        let meeting = |played: &TeamGame| {
            let TeamGame { summary: game, score, seat, .. } = *played;
            let half_points = score.half_points;
            let outcome = match (half_points[seat], half_points[1 - seat]) {
                (0, 0) => Ending::BothLost,
                (0, _) => Ending::Lost,
                _ if played.is_walkover() => Ending::Walkover,
                (_, 0) => Ending::Won,
                _ => Ending::Drew,
            };
            let is_forfeit = game.score.forfeited.contains(&true);
            let ruling = ledger.ruling(game).map(|ruling| ruling.reason.as_str());
            let (cause, upheld) = match ruling {
                Some(reason) if is_forfeit || half_points != game.score.half_points => {
                    (Cause::Ruling(reason), None)
                }
                None if is_forfeit => (Cause::Forfeit(game.reason), None),
                upheld => (Cause::Board, upheld),
            };
            Meeting { outcome, cause, upheld }
        };
        Meetings(games.iter().map(meeting).collect())
    }

    pub fn has(&self, outcome: Ending) -> bool {
        self.0.iter().any(|game| game.outcome == outcome)
    }

    /// Describes a win or a draw that a ruling gave the student, if there is one.
    pub fn award(&self) -> Option<String> {
        let is_award = |game: &&Meeting| {
            matches!((game.outcome, game.cause), (Ending::Won | Ending::Drew, Cause::Ruling(_)))
        };
        let first = self.0.iter().find(is_award)?;
        let is_alike = |game: &&Meeting| (game.outcome, game.cause) == (first.outcome, first.cause);
        let games = self.out_of_all(self.0.iter().filter(is_alike).count());
        Some(clause(first.outcome, first.cause, &games))
    }

    fn out_of_all(&self, games: usize) -> String {
        format!("{games} of {}", count(self.0.len(), "game"))
    }

    /// Whether both forfeited a game on which there is no ruling yet.
    pub fn awaits_ruling(&self) -> bool {
        self.0
            .iter()
            .any(|game| matches!((game.outcome, game.cause), (Ending::BothLost, Cause::Forfeit(_))))
    }

    /// Describes the games that ended in these ways.
    pub fn describe(&self, outcomes: &[Ending]) -> String {
        let games = self.0.iter().filter(|game| outcomes.contains(&game.outcome));
        let clause = |((outcome, cause), times)| clause(outcome, cause, &self.out_of_all(times));
        let alike = counted(games.map(|game| (game.outcome, game.cause)));
        if alike.is_empty() {
            return "did not play it".into();
        }
        alike.into_iter().map(clause).collect::<Vec<_>>().join(", ")
    }

    /// Text to append to a mark's explanation, which lists the rulings that upheld a game's result.
    pub fn upheld(&self) -> String {
        let note =
            |(reason, times)| format!("; a ruling upheld {} ({reason})", count(times, "game"));
        counted(self.0.iter().filter_map(|game| game.upheld)).into_iter().map(note).collect()
    }
}

/// Each different item, in order, with how often it comes.
fn counted<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts: Vec<(T, usize)> = Vec::new();
    for item in items {
        match counts.iter_mut().find(|(known, _)| *known == item) {
            Some((_, times)) => *times += 1,
            None => counts.push((item, 1)),
        }
    }
    counts
}

fn clause(outcome: Ending, cause: Cause, games: &str) -> String {
    let fault = |who: &str, reason: Option<Reason>| {
        reason.map(|reason| format!(" ({who}{})", reason.in_words())).unwrap_or_default()
    };
    match (outcome, cause) {
        (Ending::Won | Ending::Walkover, Cause::Board) => format!("beat it in {games}"),
        (Ending::Won | Ending::Walkover, Cause::Forfeit(reason)) => {
            format!("won {games} by forfeit{}", fault("the benchmark ", reason))
        }
        (Ending::Won | Ending::Walkover, Cause::Ruling(why)) => {
            format!("won {games} by a ruling ({why})")
        }
        (Ending::Drew, Cause::Ruling(why)) => format!("drew {games} by a ruling ({why})"),
        (Ending::Drew, _) => format!("drew with it in {games}"),
        (Ending::Lost, Cause::Board) => format!("lost to it in {games}"),
        (Ending::Lost, Cause::Forfeit(reason)) => {
            format!("forfeited {games}{}", fault("", reason))
        }
        (Ending::Lost, Cause::Ruling(why)) => format!("lost {games} by a ruling ({why})"),
        (Ending::BothLost, Cause::Ruling(why)) => format!("both lost {games} by a ruling ({why})"),
        (Ending::BothLost, _) => format!("both forfeited {games}"),
    }
}
