//! Asks a built-in Othello player about positions and games.
//!
//! The player runs in this process, because a bot's protocol carries no scores. [`write_all`]
//! answers for a file: `analyst.rs` analyses one position, and `review.rs` every move of a game.
//! `mistakes.rs` is the short review that students get, and `losses.rs` gives it for a team's games.

mod analyst;
mod losses;
mod mistakes;
mod review;

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use bots::game::Game;
use bots::othello::search::leaves;
use serde_json::json;

use self::analyst::{Analysis, Analyst, MOST_SOLVED_EMPTIES, milliseconds, side};
pub use self::losses::LossesRequest;
pub use self::mistakes::{Review, is_reviewable, require_reviewable};
use crate::games::othello::collection::{self, CollectionItem};
use crate::support::{printable, read_text, refusal, refuse};

pub struct AnalysisRequest {
    pub file: PathBuf,
    /// A built-in player, with any options.
    pub player: String,
    /// Search to the end of the game, for exact scores.
    pub solve: bool,
    pub threads: Option<u32>,
    /// Review unfinished games move by move, as finished ones always are.
    pub review: bool,
    /// Only count the leaves of the game tree to this depth.
    pub leaves: Option<u32>,
    pub seed: u64,
    pub json: bool,
}

/// Writes the answer for each position or game as soon as it is known.
pub fn write_all(out: &mut impl Write, request: &AnalysisRequest, notify: fn(&str)) -> Result<()> {
    if let Some(depth) = request.leaves {
        for item in request.read(notify)? {
            count_leaves(out, &item, depth, request.json)?;
        }
        return Ok(());
    }
    let mut analyst = Analyst::new(&request.player, request.solve, request.threads, request.seed)?;
    let mut needs_heading = !request.json;
    for item in request.read(notify)? {
        if request.reviews(&item) {
            review::write(out, &mut analyst, &item, request.json)?;
            needs_heading = !request.json;
            continue;
        }
        if std::mem::take(&mut needs_heading) {
            writeln!(out, "line  to move  move    score  depth          nodes         ms")?;
        }
        write_analysis(out, &item, &analyst.analyze(&item.end()), request.json)?;
    }
    Ok(())
}

impl AnalysisRequest {
    /// Reads and checks the whole file first, so that a mistake near its end does not waste a long
    /// run.
    fn read(&self, notify: fn(&str)) -> Result<Vec<CollectionItem>> {
        let name = self.file.to_string_lossy();
        let name = if name == "-" { "standard input".into() } else { printable(&name) };
        let items = collection::parse(&read_text(&self.file)?)
            .map_err(|fault| refusal!("{name}, line {}: {}", fault.line, fault.cause))?;
        if items.is_empty() {
            refuse!(
                "{name} holds no position or game; see `testgame analyze --help` for the forms"
            );
        }
        for item in &items {
            let (line, end) = (item.line, item.end());
            let empties = if end.outcome().is_some() { 0 } else { end.board.empties() };
            if self.solve && !self.reviews(item) && empties > MOST_SOLVED_EMPTIES {
                refuse!(
                    "{name}, line {line}: {empties} empty squares are too many to solve (the limit is {MOST_SOLVED_EMPTIES}); leave out --solve for an estimate"
                );
            }
            if item.turn_inferred {
                notify(&format!(
                    "note: {name}, line {line}: taking {} to move, from the number of discs; to choose, put \"Black to move\" or \"White to move\" under the diagram",
                    side(end.to_move)
                ));
            }
        }
        Ok(items)
    }

    fn reviews(&self, item: &CollectionItem) -> bool {
        !item.moves.is_empty() && (self.review || item.has_result || item.end().outcome().is_some())
    }
}

fn write_analysis(
    out: &mut impl Write,
    item: &CollectionItem,
    analysis: &Analysis,
    json: bool,
) -> Result<()> {
    if json {
        let mut row = analysis.to_json();
        row["line"] = item.line.into();
        return Ok(writeln!(out, "{row}")?);
    }
    let depth = match analysis.estimate {
        Some(estimate) if estimate.exact => "exact".into(),
        Some(estimate) => estimate.depth.to_string(),
        None => "-".into(),
    };
    writeln!(
        out,
        "{:>4}  {:<7}  {:<5}  {:>6}  {depth:>5}  {:>13}  {:>9.1}",
        item.line,
        side(item.end().to_move),
        analysis.best.map_or("over".into(), |best| best.to_string()),
        analysis.estimate.map_or("-".into(), |estimate| estimate.to_string()),
        analysis.nodes,
        milliseconds(analysis.took),
    )?;
    Ok(())
}

fn count_leaves(out: &mut impl Write, item: &CollectionItem, depth: u32, json: bool) -> Result<()> {
    let (line, started) = (item.line, Instant::now());
    let leaves = leaves::count(item.end().board, depth);
    let ms = milliseconds(started.elapsed());
    if json {
        writeln!(out, "{}", json!({"line": line, "depth": depth, "leaves": leaves, "ms": ms}))?;
    } else {
        writeln!(out, "line {line}: {leaves} leaves at depth {depth}, in {ms:.1} ms")?;
    }
    Ok(())
}
