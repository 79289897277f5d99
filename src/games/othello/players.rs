//! Othello's built-in players, from the weakest to the strongest, and SearchPlayer's options.

use anyhow::Result;
use bots::othello::rules::Othello;
use bots::othello::search_player::{self, Eval, MOST_TABLE_MIB, MOST_THREADS, SearchSettings};
use bots::othello::{balanced_openings, benchmarks, evaluate_line, mcts_player};

use super::cs2_bot;
use crate::games::builtins::options::{self, Options};
use crate::games::builtins::{self, Builtins};
use crate::model::Millis;

pub const BUILTINS: Builtins<Othello> = Builtins {
    players: &[
        ("SimplePlayer", builtins::simple),
        ("ConstantTimePlayer", |_, random| Ok(benchmarks::constant_time(random))),
        ("BetterPlayer", |_, _| Ok(benchmarks::better())),
        ("OogeePlayer", |_, _| Ok(benchmarks::oogee())),
        ("MctsPlayer", |options, random| Ok(mcts_player(options.playouts()?, random))),
        ("DeepKwok", |_, random| Ok(search_player::deep_kwok(random))),
        ("SearchPlayer", |options, random| {
            Ok(search_player::player(read_settings(options, Eval::Network, None)?, random))
        }),
    ],
    protocol: cs2_bot::serve,
    balanced_openings: Some(balanced_openings()),
    lead_estimator: Some(evaluate_line),
    lookalikes: Some(benchmarks::lookalikes),
    varied_opponents: &[
        "SimplePlayer",
        "MctsPlayer:playouts=8",
        "ConstantTimePlayer",
        "SearchPlayer:depth=2,eval=squares,random=4",
        "SearchPlayer:depth=4,eval=squares,random=4",
        "SearchPlayer:depth=1,random=4",
        "SearchPlayer:depth=2,random=4",
        "SearchPlayer:depth=3,random=4",
        "SearchPlayer:depth=5,random=4",
        "SearchPlayer:depth=8,random=4",
    ],
};

/// The default size of the table in a search that solves.
const SOLVING_TABLE_MIB: u32 = 256;

/// The settings with which `spec` analyses a position, or `None` if it does not name SearchPlayer.
/// A search that will `solve` uses the network, whose better order of moves repays its cost.
pub fn analysis_settings(spec: &str, solve: bool) -> Result<Option<SearchSettings>> {
    let (name, text) = options::split(spec);
    if !name.eq_ignore_ascii_case("SearchPlayer") {
        return Ok(None);
    }
    let mut options = Options::parse("SearchPlayer", text)?;
    let default_eval = if solve { Eval::Network } else { Eval::Patterns };
    read_settings(&mut options, default_eval, solve.then_some(SOLVING_TABLE_MIB)).map(Some)
}

/// `default_eval` applies only when no depth is set. With a depth the default is always the
/// patterns, because rubrics rely on an opponent of a fixed depth keeping its strength.
fn read_settings(
    options: &mut Options,
    default_eval: Eval,
    default_table_mib: Option<u32>,
) -> Result<SearchSettings> {
    let evals = [
        ("network", Eval::Network),
        ("patterns", Eval::Patterns),
        ("squares", Eval::Squares),
        ("discs", Eval::Discs),
    ];
    let chosen = options.choice("eval", &evals)?;
    let depth = options.depth()?;
    let eval = chosen.unwrap_or(if depth.is_some() { Eval::Patterns } else { default_eval });
    let usual = SearchSettings::new(eval, depth);
    Ok(SearchSettings {
        threads: options.number("threads", 1..=MOST_THREADS)?.unwrap_or(usual.threads),
        table_mib: options
            .number("table", 1..=MOST_TABLE_MIB)?
            .or(default_table_mib)
            .unwrap_or(usual.table_mib),
        budget: options.get("budget", "a duration, such as 500ms", |text| {
            Millis::of_bot_limit(text).ok().map(Millis::duration)
        })?,
        random_moves: options.number("random", 0..=30)?.unwrap_or(usual.random_moves),
        book: options.switch("book")?.unwrap_or(usual.book),
        probcut: options.switch("probcut")?.unwrap_or(usual.probcut),
        ..usual
    })
}
