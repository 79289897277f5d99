//! Reviews a whole game: what each move lost against the best one, and the turning point.

use std::io::Write;

use anyhow::Result;
use bots::game::{Game, Seat};
use bots::othello::eval::DISC;
use bots::othello::rules::{Move, Othello};

use super::analyst::{Analysis, Analyst, Estimate, discs, side};
use crate::games::othello::collection::CollectionItem;
use crate::support::printable;

pub struct ReviewedMove {
    /// Counted from 1, with passes included.
    pub number: usize,
    pub before: Othello,
    pub played: Move,
    pub analysis: Analysis,
    pub loss: Option<i32>,
}

impl ReviewedMove {
    pub fn of(analyst: &mut Analyst, number: usize, before: Othello, played: Move) -> ReviewedMove {
        let (analysis, loss) = analyst.review_move(&before, played);
        ReviewedMove { number, before, played, analysis, loss }
    }

    /// Whether the move gave away a win or a draw.
    pub fn changed_the_result(&self) -> bool {
        self.scores().is_some_and(|(best, played)| played.score.signum() < best.score.signum())
    }

    /// The mover's score with the best move, and with the one played.
    pub fn scores(&self) -> Option<(Estimate, Estimate)> {
        let best = self.analysis.estimate?;
        Some((best, best.with_score(best.score - self.loss?)))
    }
}

pub fn write(
    out: &mut impl Write,
    analyst: &mut Analyst,
    game: &CollectionItem,
    json: bool,
) -> Result<()> {
    if !json {
        writeln!(out, "{}", title(game))?;
        writeln!(out, "move  side   played  best    score   loss")?;
    }
    let mut position = game.start;
    let mut steps = Vec::new();
    for (number, &played) in (1..).zip(&game.moves) {
        let step = ReviewedMove::of(analyst, number, position, played);
        if !json {
            writeln!(out, "{}", row(&step).trim_end())?;
        }
        steps.push(step);
        position.play(played);
    }
    let turn = turning_point(&steps);
    if !json {
        return write_summary(out, &steps, turn);
    }
    for step in &steps {
        let mut row = step.analysis.to_json();
        row["line"] = game.line.into();
        row["ply"] = step.number.into();
        row["side"] = side(step.before.to_move).to_lowercase().into();
        row["played"] = step.played.to_string().into();
        row["loss"] = step.loss.map(discs).into();
        row["turning_point"] = turn.is_some_and(|turn| turn.number == step.number).into();
        writeln!(out, "{row}")?;
    }
    Ok(())
}

/// The last move that gave away a win or a draw; failing that, the one that lost most.
pub fn turning_point(steps: &[ReviewedMove]) -> Option<&ReviewedMove> {
    let mistakes = || steps.iter().filter(|step| step.loss >= Some(DISC));
    mistakes()
        .rfind(|step| step.changed_the_result())
        .or_else(|| mistakes().max_by_key(|step| step.loss))
}

fn title(game: &CollectionItem) -> String {
    let [black, white] = Seat::BOTH.map(|seat| match game.names[seat].as_str() {
        "" => side(seat).to_owned(),
        name => format!("{} ({})", printable(name), side(seat)),
    });
    let [black_discs, white_discs] = game.end().scores();
    format!("Game on line {}: {black} {black_discs}, {white} {white_discs}", game.line)
}

fn row(step: &ReviewedMove) -> String {
    let loss = match step.scores() {
        Some((best, played)) if played.score < best.score => {
            best.with_score(best.score - played.score).to_string().replace('+', "")
        }
        _ => String::new(),
    };
    format!(
        "{:>4}  {}  {:<6}  {:<5}  {:>6}  {loss:>5}",
        step.number,
        side(step.before.to_move),
        step.played.to_string(),
        step.analysis.best.map_or(String::new(), |best| best.to_string()),
        step.analysis.estimate.map_or("-".into(), |estimate| estimate.to_string()),
    )
}

fn write_summary(
    out: &mut impl Write,
    steps: &[ReviewedMove],
    turn: Option<&ReviewedMove>,
) -> Result<()> {
    if steps.iter().all(|step| step.loss.is_none()) {
        return Ok(writeln!(out, "This player gives no scores; SearchPlayer shows the losses.\n")?);
    }
    let [black, white] = Seat::BOTH.map(|seat| {
        let losses =
            steps.iter().filter(|step| step.before.to_move == seat).filter_map(|step| step.loss);
        f64::from(losses.sum::<i32>()) / f64::from(DISC)
    });
    writeln!(out, "Discs lost in all: Black {black:.1}, White {white:.1}.")?;
    match turn.and_then(|step| Some((step, step.analysis.best?, step.scores()?))) {
        Some((step, best_move, (best, played))) => writeln!(
            out,
            "The game turned at move {}: {} played {} ({played}) instead of {best_move} ({best}).\n",
            step.number,
            side(step.before.to_move),
            step.played,
        )?,
        None => writeln!(out, "The game never turned: no move lost as much as a disc.\n")?,
    }
    Ok(())
}
