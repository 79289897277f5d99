//! `testgame analyze`: asks a built-in player, or the solver, about positions and games in a file.

mod analyst;
mod review;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::value_parser;
use serde_json::json;

use self::analyst::{Advice, Analyst, MOST_SOLVED_EMPTIES, milliseconds};
use crate::bots::othello::search::leaves;
use crate::bots::othello::search_player::MOST_THREADS;
use crate::error::{bad_input, refuse};
use crate::game::{Game, Seat};
use crate::games::othello::collection::{self, Item};
use crate::input::read_text;
use crate::output::note;
use crate::text::printable;

/// Find the best move in Othello positions, or the mistakes in whole games
#[derive(clap::Args)]
#[command(after_help = "\
FILE holds any mix of position lines (64 of X, O and -, then the side to move), diagrams of eight \
rows, transcripts (f5d6c3...) and GGF. A finished game is reviewed move by move; an unfinished one \
stands for the position that it reaches. Scores are in discs, for the side to move.

Examples:
  testgame analyze endgames.obf --solve
  testgame analyze position.txt --player BetterPlayer
  echo f5d6c3 | testgame analyze - --json")]
pub struct Args {
    /// The positions and games; - is standard input
    file: PathBuf,

    /// The built-in player to ask, with any options
    #[arg(long, value_name = "BUILTIN", default_value = "SearchPlayer")]
    player: String,

    /// Find the exact final margin with perfect play; empty squares go to the winner
    #[arg(long, conflicts_with = "player")]
    solve: bool,

    /// Threads for SearchPlayer or the solver [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MOST_THREADS)))]
    threads: Option<u32>,

    /// Review unfinished games move by move too
    #[arg(long)]
    review: bool,

    /// Count the leaves of each position's game tree to this depth instead
    #[arg(long, value_name = "DEPTH", visible_alias = "perft")]
    #[arg(value_parser = value_parser!(u32).range(0..=20))]
    #[arg(conflicts_with_all = ["player", "solve", "threads", "review"])]
    leaves: Option<u32>,

    /// The seed of a player that chooses at random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Print one line of JSON for each position
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let is_closed = |cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe;
    match write_all(&mut io::stdout().lock(), &args) {
        // Whoever was reading has seen enough.
        Err(error) if error.downcast_ref().is_some_and(is_closed) => Ok(()),
        done => done,
    }
}

fn write_all(out: &mut impl Write, args: &Args) -> Result<()> {
    if let Some(depth) = args.leaves {
        return args.read()?.iter().try_for_each(|item| count_leaves(out, item, depth, args.json));
    }
    let mut analyst = Analyst::new(&args.player, args.solve, args.threads, args.seed)?;
    let mut needs_heading = !args.json;
    for item in args.read()? {
        if args.reviews(&item) {
            review::write(out, &mut analyst, &item, args.json)?;
            needs_heading = !args.json;
            continue;
        }
        if std::mem::take(&mut needs_heading) {
            writeln!(out, "line  to move  move    score  depth          nodes         ms")?;
        }
        write_advice(out, &item, &analyst.advise(&item.end()), args.json)?;
    }
    Ok(())
}

impl Args {
    /// Reads and checks the whole file, so that a slip near its end does not waste a long run.
    fn read(&self) -> Result<Vec<Item>> {
        let name = self.file.to_string_lossy();
        let name = if name == "-" { "standard input".into() } else { printable(&name) };
        let items = collection::parse(&read_text(&self.file)?)
            .map_err(|fault| bad_input!("{name}, line {}: {}", fault.line, fault.cause))?;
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
                    "{name}, line {line}: {empties} empty squares are too many to solve (the limit \
                     is {MOST_SOLVED_EMPTIES}); leave out --solve for an estimate"
                );
            }
            if item.turn_inferred {
                note(&format!(
                    "note: {name}, line {line}: taking {} to move, from the number of discs; to \
                     choose, put \"Black to move\" or \"White to move\" under the diagram",
                    side(end.to_move)
                ));
            }
        }
        Ok(items)
    }

    fn reviews(&self, item: &Item) -> bool {
        !item.moves.is_empty() && (self.review || item.has_result || item.end().outcome().is_some())
    }
}

fn write_advice(out: &mut impl Write, item: &Item, advice: &Advice, json: bool) -> Result<()> {
    if json {
        let mut row = advice.to_json();
        row["line"] = item.line.into();
        return Ok(writeln!(out, "{row}")?);
    }
    let depth = match advice.estimate {
        Some(estimate) if estimate.exact => "exact".into(),
        Some(estimate) => estimate.depth.to_string(),
        None => "-".into(),
    };
    writeln!(
        out,
        "{:>4}  {:<7}  {:<5}  {:>6}  {depth:>5}  {:>13}  {:>9.1}",
        item.line,
        side(item.end().to_move),
        advice.best.map_or("over".into(), |best| best.to_string()),
        advice.estimate.map_or("-".into(), |estimate| estimate.to_string()),
        advice.nodes,
        milliseconds(advice.took),
    )?;
    Ok(())
}

fn count_leaves(out: &mut impl Write, item: &Item, depth: u32, json: bool) -> Result<()> {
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

fn side(seat: Seat) -> &'static str {
    ["Black", "White"][seat]
}
