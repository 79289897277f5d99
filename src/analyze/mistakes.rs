//! Picks the few moves that cost a side most in a finished game, and words them for a student.
//!
//! The terminal and the game's page both show one [`Review`], so that they cannot disagree.

use anyhow::{Context, Result};
use bots::game::{Game, Seat};
use bots::othello::eval::DISC;
use bots::othello::rules::{Move, Othello};
use serde::Serialize;
use serde_json::Value;

use super::analyst::{Analyst, discs, side};
use super::review::{ReviewedMove, turning_point};
use crate::entrants::build::is_builtin_build;
use crate::games::othello::draw_marked;
use crate::games::{self, AnyGame, GameDefinition};
use crate::model::{GameRecord, PlayerRecord, Reason};
use crate::report::game::headline;
use crate::support::{count, interrupt, printable, refuse};

const MOST_SHOWN: usize = 3;
/// A smaller loss is within the error of the search, so it is not shown.
const LEAST_LOSS: i32 = 2 * DISC;
/// A lead of this many discs is taken to win about three games in four.
const CLEAR_LEAD: f64 = 8.0;

#[derive(Serialize)]
pub struct Review {
    /// The game's id.
    pub game: String,
    /// Says whose moves were reviewed, or why there are none to show.
    pub summary: String,
    /// In the order in which they were played.
    pub mistakes: Vec<Mistake>,
}

#[derive(Serialize)]
pub struct Mistake {
    /// Counted from 1, over both sides' moves and passes, as `show` and the pages count.
    number: usize,
    name: String,
    side: String,
    played: String,
    better: String,
    /// The mover's expected lead at the end of the game after the better move, in discs.
    score: Value,
    /// How many discs less the move that was played is worth.
    loss: Value,
    exact: bool,
    /// A sentence with both moves and the loss.
    choice: String,
    /// A sentence on where each move leads.
    effect: String,
    #[serde(skip)]
    board: String,
}

/// Refuses a game for which there is no engine to judge its moves.
pub fn require_reviewable(game: &dyn AnyGame) -> Result<()> {
    if !is_reviewable(game) {
        refuse!(
            "only Othello games can be reviewed, and this is {}; `testgame show` and the web pages replay any game",
            game.info().name
        );
    }
    Ok(())
}

pub fn is_reviewable(game: &dyn AnyGame) -> bool {
    game.package().is_none() && game.info().name == Othello::info().name
}

impl Review {
    /// Reviews the moves of `wanted`, or else of the side that a reader most likely cares about.
    /// `pause` is called before each search, so that the caller can leave the processor to others.
    pub fn of(
        record: &GameRecord,
        wanted: Option<Seat>,
        mut pause: impl FnMut(),
    ) -> Result<Review> {
        let game = record.id.clone();
        let mut reasons = record.players.iter().flat_map(|one| &one.fault).map(|one| one.reason);
        if record.players.iter().any(|player| player.withdrawn)
            || reasons.any(|reason| reason != Reason::Resigned)
        {
            let summary = "This game ended in a forfeit, so its moves are not reviewed.".into();
            return Ok(Review { game, summary, mistakes: Vec::new() });
        }
        // A ruling changes the result, but not what the moves did.
        let verdict = record.ruling.as_ref().map_or(&record.result, |ruling| &ruling.replaced);
        let has_won = |seat: Seat| verdict.winner.as_ref() == Some(&record.players[seat].seat);
        // By default the loser is reviewed, unless only the winner is somebody's own bot.
        let claim = |&seat: &Seat| (is_builtin(&record.players[seat]), has_won(seat));
        let seat = wanted.or(Seat::BOTH.into_iter().min_by_key(claim)).unwrap_or(Seat::First);
        let mut analyst = Analyst::new("SearchPlayer", false, None, 0)?;
        let (mut position, mut steps) = (Othello::START, Vec::new());
        for (at, stored) in record.moves.iter().enumerate() {
            let before = position;
            let played = Othello::parse_move(&stored.notation)
                .filter(|&read| position.try_play(read))
                .with_context(|| format!("move {} of {} is not legal", at + 1, record.id))?;
            let had_a_choice = at >= record.opening_plies && before.legal_moves().len() > 1;
            if before.to_move == seat && had_a_choice {
                pause();
                interrupt::check()?;
                steps.push(ReviewedMove::of(&mut analyst, at + 1, before, played));
            }
        }
        let name = &record.players[seat].name;
        let mistakes: Vec<_> =
            costliest(&steps).into_iter().filter_map(|step| Mistake::of(step, name)).collect();
        let who = format!("{name} ({})", record.players[seat].seat);
        let moves = if mistakes.len() == 1 { "move".into() } else { count(mistakes.len(), "move") };
        let summary = match (mistakes.len(), has_won(seat)) {
            (0, _) => format!("No single move by {who} cost as much as 2 discs."),
            (_, true) => {
                format!("{who} won on the board. The {moves} that cost it most all the same:")
            }
            (_, false) => format!("The {moves} that cost {who} most:"),
        };
        Ok(Review { game, summary, mistakes })
    }

    pub fn text(&self) -> String {
        let told =
            |one: &Mistake| format!("{}\n{}\n{}", printable(&one.choice), one.effect, one.board);
        let parts = [printable(&self.summary)].into_iter().chain(self.mistakes.iter().map(told));
        parts.collect::<Vec<_>>().join("\n\n")
    }

    /// The text under the game's id and result, for a reader who has not just watched the game.
    pub fn text_with_result(&self, record: &GameRecord) -> String {
        let cause = record.result.detail.iter().map(|detail| printable(detail) + "\n");
        let (id, cause) = (printable(&record.id), cause.collect::<String>());
        format!("Game {id}\n{}\n{cause}{}", headline(record), self.text())
    }
}

/// Pages that hide teams behind aliases leave out the build, and there the name has to do.
fn is_builtin(player: &PlayerRecord) -> bool {
    is_builtin_build(&player.build) || player.build.is_empty() && games::is_builtin(&player.name)
}

/// Ranks moves by the chance of winning that they gave away. By discs alone, the top places would go
/// to moves in positions that were lost already.
fn costliest(steps: &[ReviewedMove]) -> Vec<&ReviewedMove> {
    let chance =
        |score: i32| 1.0 / (1.0 + (-f64::from(score) / f64::from(DISC) / CLEAR_LEAD).exp());
    let turn = turning_point(steps).map(|step| step.number);
    let cost = |step: &ReviewedMove| match step.scores() {
        Some(_) if turn == Some(step.number) && step.changed_the_result() => f64::INFINITY,
        Some((best, played)) => chance(best.score) - chance(played.score),
        None => 0.0,
    };
    let mut chosen: Vec<_> = steps.iter().filter(|step| step.loss >= Some(LEAST_LOSS)).collect();
    chosen.sort_by(|one, other| cost(other).total_cmp(&cost(one)));
    chosen.truncate(MOST_SHOWN);
    chosen.sort_by_key(|step| step.number);
    chosen
}

impl Mistake {
    fn of(step: &ReviewedMove, name: &str) -> Option<Mistake> {
        let (Move::Place(played), Move::Place(better)) = (step.played, step.analysis.best?) else {
            return None;
        };
        let (best, after) = step.scores()?;
        // The loss is taken from the rounded scores, so that the figures in the sentences add up.
        let [with_better, with_played] =
            [best, after].map(|one| (f64::from(one.score) / f64::from(DISC)).round() as i32);
        let about = if best.exact { "" } else { "about " };
        let fate = |lead: i32| match lead {
            0 if best.exact => "a draw".into(),
            0 => "a level game".into(),
            1.. => format!("a win by {about}{lead}"),
            _ => format!("a loss by {about}{}", -lead),
        };
        // Students' code names a square by its column and row, from 0.
        let [played_at, better_at] = [played, better]
            .map(|square| format!("{square} ({}, {})", square.column(), square.row()));
        let (number, side) = (step.number, side(step.before.to_move).to_lowercase());
        Some(Mistake {
            choice: format!(
                "Move {number}: {name} played {played_at}. {better_at} was {about}{} discs better.",
                with_better - with_played
            ),
            effect: format!(
                "With best play, {better} leads to {} and {played} to {}.",
                fate(with_better),
                fate(with_played)
            ),
            board: draw_marked(&step.before, played, better),
            number,
            name: name.into(),
            side,
            played: played.to_string(),
            better: better.to_string(),
            score: discs(best.score),
            loss: discs(best.score - after.score),
            exact: best.exact,
        })
    }
}
