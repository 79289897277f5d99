//! Tries a rules program in random games, with no bots, to find what would void a real one.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use bots::Random;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use serde::Serialize;
use serde_json::json;

use super::builtins::Playout;
use super::game::CustomGame;
use super::position::CustomPosition;
use super::protocol::{CustomReply, Message, RulesRequest, RulesStep};
use crate::games::AnyGame;
use crate::games::package::Package;
use crate::model::Rules;
use crate::referee::position::{Advance, Position, TimesLeft};
use crate::support::interrupt::Interrupted;
use crate::support::{Refusal, quote};

const MOST_GAMES: u64 = 100;
const FEWEST_GAMES: u64 = 3;
/// No further game begins after this long.
const PATIENCE: Duration = Duration::from_secs(5);
const TIMES: TimesLeft = [Some(Duration::from_secs(10)); 2];
const GARBAGE: [&str; 9] =
    ["?", "-1", "-1 -1", "99999 99999", "1,2,3,4,5", "0.5", "None", "\u{fffd}\0", "[[{"];

#[derive(Default, Serialize)]
pub struct Findings {
    /// How many random games were played to their end. This is 0 if the rules list no moves.
    pub games: u64,
    pub longest_game: usize,
    /// How many of those games each seat won.
    pub wins: [u64; 2],
    pub ms_a_move: f64,
    pub problems: Vec<String>,
    pub warnings: Vec<String>,
}

pub fn try_rules(package: Package, rules: &Rules, seed: u64) -> Result<Findings> {
    let mut trial = RulesTrial {
        game: CustomGame::new(package.clone())?,
        rules,
        first_seed: seed,
        found: Findings::default(),
    };
    match trial.run() {
        Err(cause) if cause.is::<Interrupted>() || cause.is::<Refusal>() => return Err(cause),
        Err(cause) => trial.found.problems.push(format!("{cause:#}")),
        Ok(()) => {}
    }
    // Rules that write among their own files would spoil a results folder's copy.
    trial.found.problems.extend(package.require_unchanged().err().map(|cause| cause.to_string()));
    Ok(trial.found)
}

struct RulesTrial<'a> {
    game: CustomGame,
    rules: &'a Rules,
    first_seed: u64,
    found: Findings,
}

/// How a random game is played.
#[derive(Clone, Copy)]
struct GamePlan {
    /// The seeds of the rules and of the random moves, as offsets from the trial's seed.
    seeds: [u64; 2],
    /// Whether to ask for a playout before each of the first moves, which must change nothing.
    with_playouts: bool,
    most_moves: usize,
}

impl GamePlan {
    fn plain(nth: u64, most_moves: usize) -> GamePlan {
        GamePlan { seeds: [nth; 2], with_playouts: false, most_moves }
    }
}

impl RulesTrial<'_> {
    fn run(&mut self) -> Result<()> {
        let hello = self.game.rules()?.1;
        let most_moves = if hello.legal { usize::MAX } else { 0 };
        let began = Instant::now();
        let mut games = Vec::new();
        for nth in
            (0..MOST_GAMES).take_while(|&nth| nth < FEWEST_GAMES || began.elapsed() < PATIENCE)
        {
            let steps = self.play(GamePlan::plain(nth, most_moves))?.1;
            self.count(&steps);
            games.push(steps);
        }
        let moves: usize = games.iter().map(Vec::len).sum();
        self.found.ms_a_move = began.elapsed().as_secs_f64() * 1e3 / moves as f64;

        // Replaying in a new process and in reverse order reveals state that leaks between games.
        self.game.stop_rules();
        let again = || (0..).zip(&games).take(20).collect::<Vec<(u64, _)>>().into_iter().rev();
        for (nth, first) in again() {
            let problem = "the same seed and moves gave another game; take every random choice from the seed, and keep nothing from one game to the next";
            self.compare(first, GamePlan::plain(nth, most_moves), problem)?;
        }
        for (nth, first) in again().filter(|_| !self.game.manifest.chance) {
            let plan =
                GamePlan { seeds: [nth + MOST_GAMES, nth], ..GamePlan::plain(0, most_moves) };
            let problem = "another seed gave another game; add chance = true to game.toml";
            self.compare(first, plan, problem)?;
        }
        if hello.playouts && !self.game.manifest.hidden {
            let plan = GamePlan { with_playouts: true, ..GamePlan::plain(0, usize::MAX) };
            let problem =
                "a playout on a copy changed the game itself; copy all that a move changes";
            self.compare(&games[0], plan, problem)?;
        }
        let package = self.game.package();
        if !hello.legal && package.is_none_or(|package| package.example_bots().is_empty()) {
            self.found.warnings.push(
                "the rules list no legal moves, so no game was played through; put a bot's folder in the game's bots/, or name one after `check`"
                    .into(),
            );
        }
        let unused = package.and_then(|package| package.part("requirements.txt".as_ref()));
        if self.game.manifest.requirements.is_none() && unused.is_some_and(|file| file.is_file()) {
            self.found.warnings.push(
                "the packages in requirements.txt are not installed; add requirements = \"requirements.txt\" at the top of game.toml"
                    .into(),
            );
        }
        let position = self.play(GamePlan::plain(0, 0))?.0;
        let is_told = |one: &Message| one.text.is_some() || one.call.is_some();
        let is_left_out =
            |seat| !is_told(position.question(seat)) && position.told[seat].is_empty();
        if position.asked().into_iter().any(is_left_out) {
            self.found.warnings.push(
                "the first bot to move is sent nothing; have question return its text".into(),
            );
        }
        (0..3).try_for_each(|moves| self.send_replies(moves.min(most_moves), hello.legal))
    }

    fn count(&mut self, steps: &[RulesStep]) {
        let Some((Some(end), [first, second])) = steps.last().map(|last| (last.end, last.scores))
        else {
            return;
        };
        let found = &mut self.found;
        found.games += 1;
        found.longest_game =
            found.longest_game.max(steps.iter().map(|step| step.moves.len()).sum());
        if let Some(winner) = end.winner {
            found.wins[winner] += 1;
        }
        let is_behind = end.winner.is_some_and(|winner| [first < second, second < first][winner]);
        if is_behind && found.warnings.is_empty() {
            found.warnings.push(format!("a game that ended {first}-{second} was won by the lower score, and standings break ties by the higher"));
        }
    }

    fn compare(&self, first: &[RulesStep], plan: GamePlan, problem: &str) -> Result<()> {
        let again = self.play(plan)?.1;
        let differing =
            (0..first.len().max(again.len())).find(|&at| first.get(at) != again.get(at));
        differing.map_or(Ok(()), |at| bail!("at turn {at}, {problem}"))
    }

    fn play(
        &self,
        GamePlan { seeds, with_playouts, most_moves }: GamePlan,
    ) -> Result<(CustomPosition, Vec<RulesStep>)> {
        let [seed, choices] = seeds.map(|nth| self.first_seed.wrapping_add(nth));
        let mut random = Random::seed_from_u64(choices);
        let mut position = self.game.position(self.rules, seed)?;
        position.begin(TIMES)?;
        let mut steps = vec![comparable(&position.step)];
        while !position.asked().is_empty() && steps.len() <= most_moves {
            let mut replies = Vec::new();
            for seat in position.asked() {
                let legal = position.legal(seat, false)?.moves;
                let mut seen = HashSet::new();
                if let Some(twice) = legal.iter().find(|name| !seen.insert(*name)) {
                    bail!(position.protocol_error(&format!(
                        "list two legal moves as {}; give each a name of its own",
                        quote(twice)
                    )));
                }
                let chosen = legal.choose(&mut random).cloned().unwrap_or_default();
                if with_playouts && steps.len() < 5 {
                    position.ask::<Playout>(&RulesRequest::Playout {
                        seat: seat as usize,
                        moves: &[&chosen],
                        seed,
                    })?;
                }
                replies.push((seat, Some(CustomReply::Move(chosen))));
            }
            position.advance(&replies, TIMES)?;
            steps.push(comparable(&position.step));
        }
        Ok((position, steps))
    }

    /// Sends the rules garbage. A bot that could crash them could void any game that it is losing.
    fn send_replies(&self, after_moves: usize, lists_moves: bool) -> Result<()> {
        let is_class = self.game.manifest.bots.transport.is_class();
        let mut replies: Vec<_> = if is_class {
            let garbage = json!([null, -1, "?", [], [99999, 99999], [0.5, "a"], { "a": [] }]);
            serde_json::from_value::<Vec<_>>(garbage)?.into_iter().map(CustomReply::Value).collect()
        } else {
            GARBAGE.map(|text| CustomReply::Text(text.into())).into()
        };
        let plan = GamePlan::plain(0, after_moves);
        // The rules must not crash on the name of a legal move either.
        if lists_moves {
            let (position, _) = self.play(plan)?;
            if let Some(&seat) = position.asked().first() {
                let name = position.legal(seat, false)?.moves.swap_remove(0);
                replies.push(if is_class {
                    CustomReply::Value(name.into())
                } else {
                    CustomReply::Text(name)
                });
            }
        }
        for reply in replies {
            let (mut position, _) = self.play(plan)?;
            let asked = position.asked();
            let from_all = |reply: Option<&CustomReply>| {
                asked.iter().map(|&seat| (seat, reply.cloned())).collect::<Vec<_>>()
            };
            if asked.is_empty() {
                break;
            }
            let about = |cause| anyhow::anyhow!("given a bot's reply, {}, {cause:#}", json!(reply));
            let judged = position.advance(&from_all(Some(&reply)), TIMES).map_err(about)?;
            if matches!(judged, Advance::Refused(_)) && self.game.manifest.warnings > 0 {
                let excused = position.advance(&from_all(None), TIMES)?;
                ensure!(
                    matches!(excused, Advance::Moved(_)),
                    "the rules made no move for a bot that was warned"
                );
            }
        }
        Ok(())
    }
}

/// The step without its pickles, since equal objects can be pickled as different bytes.
fn comparable(step: &RulesStep) -> RulesStep {
    let mut step = step.clone();
    for call in step.ask.iter_mut().filter_map(|question| question.call.as_mut()?.as_object_mut()) {
        call.remove("pickle");
        call.remove("keywords");
    }
    step
}
