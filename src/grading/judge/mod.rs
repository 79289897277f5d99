//! Marks one objective for one team. Points are given only once no missing game could change them.
//!
//! Start at [`mark()`], which calls a method of `Judge` for each kind of objective. `evidence.rs`
//! gathers the games once for the whole class. `../rubric/mod.rs` lists what a new kind touches.

mod benchmark;
mod evidence;
mod game_flags;
mod meetings;

use anyhow::Result;

pub use self::evidence::Evidence;

use self::evidence::{TeamEvidence, TeamGame};
use self::game_flags::GameFlags;
use super::commands;
use super::mark::{Mark, Undecided};
use crate::entrants::build::log_excerpt;
use crate::model::{Band, Goal, Launch, Objective, StaffCommand};
use crate::support::{count, shell_word};

pub fn mark(objective: &Objective, team: &TeamEvidence, evidence: &Evidence) -> Result<Mark> {
    let judge = Judge { objective, team, evidence };
    if let Some(reason) = &team.row.withdrawn {
        return Ok(judge.undecided(Undecided::Withdrawn, format!("withdrawn: {reason}")));
    }
    let build_log = || log_excerpt(&evidence.ledger.folder().path, team.entrant);
    let mut mark = match (&objective.goal, &team.row.problem) {
        (Goal::Manual, _) => judge.undecided(Undecided::Manual, "it is marked by hand".into()),
        (_, Some(problem)) if team.entrant.is_ungradable => {
            let mark = judge.undecided(Undecided::CannotPlay, format!("could not play: {problem}"));
            return Ok(Mark { output: build_log(), ..mark });
        }
        // With no commit there was no build, and nothing to run a command on.
        (_, Some(problem)) if team.entrant.is_unfetched() => {
            return Ok(judge.gives(0.0, format!("could not play: {problem}")));
        }
        (Goal::Command(command), _) => judge.command(command),
        (_, Some(problem)) => {
            let GameFlags { flags, reminder } = GameFlags::of(evidence.ledger, team.entrant);
            let mark = judge.gives(0.0, format!("could not play: {problem}")).advising(format!(
                "Mend the build. `testgame check .{flags}` in your folder builds it the same way.{reminder}"
            ));
            return Ok(Mark { output: build_log(), ..mark });
        }
        (Goal::Finishes { opponent, games }, _) => judge.finishes(opponent, *games)?,
        (Goal::Score { opponent, games, bands }, _) => judge.score(opponent, *games, bands)?,
        (Goal::Once { opponent, games, outrank }, _) => judge.once(opponent, *games, *outrank)?,
        (Goal::Rank { bands }, _) => judge.rank(bands),
    };
    if mark.falls_short() {
        mark.advice.extend(objective.hint.clone());
    }
    Ok(mark)
}

struct Judge<'a> {
    objective: &'a Objective,
    team: &'a TeamEvidence<'a>,
    evidence: &'a Evidence<'a>,
}

impl<'a> Judge<'a> {
    fn gives(&self, points: f64, why: String) -> Mark {
        Mark::new(self.objective, points, why)
    }

    fn undecided(&self, cause: Undecided, why: String) -> Mark {
        Mark::undecided(self.objective, cause, why)
    }

    fn unplayed(&self, when: &str) -> Mark {
        Mark::unplayed(self.objective, self.evidence.unplayed, when)
    }

    /// The games against a staff bot, and how many more are scheduled. An autograder may have
    /// played more than `games` for another objective, and those are left out.
    fn against(&self, opponent: &str, games: u32) -> (Vec<TeamGame<'a>>, u32) {
        let Some(opponent) = self.evidence.ledger.tournament().position(opponent) else {
            return (Vec::new(), 0);
        };
        let counts = |game: &&TeamGame| {
            game.opponent == opponent
                && (game.summary.fixture.number < games || !self.evidence.is_autograder())
        };
        let missing = self.team.missing.get(&opponent).copied().unwrap_or(0);
        (self.team.games.iter().filter(counts).copied().collect(), missing)
    }

    fn finishes(&self, opponent: &str, needed: u32) -> Result<Mark> {
        let games = &self.team.games;
        if let Some(first) = games.iter().find(|game| game.is_forfeited()) {
            let forfeits = games.iter().filter(|game| game.is_forfeited()).count();
            let mark =
                self.gives(0.0, format!("forfeited {forfeits} of {}", count(games.len(), "game")));
            return self.with_advice_from(mark, first);
        }
        let finished = games.iter().filter(|game| game.score.forfeited == [false; 2]).count();
        let so_far = format!("{finished} of the {} needed", count(needed as usize, "whole game"));
        // A forfeit in a game that is still to be played would take the points away again. An
        // autograder has such games only while another objective keeps the grade open.
        let may_yet_forfeit = !self.team.missing.is_empty() && !self.evidence.is_autograder();
        Ok(if finished >= needed as usize && may_yet_forfeit {
            self.unplayed(&format!("after {} with no forfeit", count(finished, "game")))
        } else if finished >= needed as usize {
            self.gives(
                self.objective.points,
                format!("finished {} with no forfeit", count(finished, "game")),
            )
        } else if !self.team.missing.is_empty() {
            self.unplayed(&format!("after {so_far}"))
        } else {
            let why = format!("it never forfeited, but its opponents let it play only {so_far}");
            if self.evidence.is_autograder() {
                self.undecided(Undecided::StaffBotForfeited(opponent.into()), why)
            } else {
                self.undecided(Undecided::TooFewGames(needed), why)
            }
        })
    }

    fn score(&self, opponent: &str, needed: u32, bands: &[Band]) -> Result<Mark> {
        if let Some(absence) = self.evidence.absences.get(opponent) {
            let why = format!("{opponent} did not play ({absence})");
            return Ok(self.undecided(Undecided::StaffBotAbsent(opponent.into()), why));
        }
        let (games, missing) = self.against(opponent, needed);
        let (walkovers, games): (Vec<_>, Vec<_>) =
            games.into_iter().partition(TeamGame::is_walkover);
        let (walkovers, played) = (walkovers.len() as u32, games.len() as u32);
        // A tournament that has more games than the rubric asks for is judged on them all.
        let all = if self.evidence.is_autograder() {
            needed
        } else {
            needed.max(played + walkovers + missing)
        };
        let half_points: u32 = games.iter().map(TeamGame::half_points).sum();
        let earned = |half_points| {
            let reached = bands.iter().rfind(|band| band.half_points(all) <= half_points);
            reached.map_or(0.0, |band| band.points)
        };
        let points = earned(half_points);
        let mut tally = format!("{} of {played} against {opponent}", f64::from(half_points) / 2.0);
        if walkovers > 0 {
            tally += &format!(", which forfeited {walkovers} more");
        }
        let mark = if points == earned(half_points + 2 * (all - played)) {
            let aim = bands.iter().find(|band| band.points > points).or(bands.last());
            let aim = aim.map_or(String::new(), |band| {
                format!(
                    "; {} of {all} earns {}",
                    f64::from(band.half_points(all)) / 2.0,
                    band.points
                )
            });
            let early =
                if played < all { ", so the other games could not change the mark" } else { "" };
            self.gives(points, format!("scored {tally}{}{aim}{early}", forfeits(&games)))
        } else if missing > 0 {
            self.unplayed(&format!("with a score of {tally}, out of {all} games"))
        } else if played + walkovers == all {
            let why = format!("for the TAs to decide: scored {tally}");
            self.undecided(Undecided::StaffBotForfeited(opponent.into()), why)
        } else {
            let why = format!("scored {tally}, but the rubric asks for {all} games");
            self.undecided(Undecided::TooFewGames(all), why)
        };
        self.with_match(mark, &games)
    }

    fn rank(&self, bands: &[Band]) -> Mark {
        let rank = self.team.row.rank;
        let standings = self.evidence.standings;
        if self.evidence.is_autograder() {
            let why = "a rank comes from the class's tournament".into();
            return self.undecided(Undecided::NeedsTournament, why);
        } else if !standings.complete {
            return self.unplayed("before the ranks were final");
        }
        let points =
            bands.iter().rfind(|band| rank as f64 <= band.needed).map_or(0.0, |band| band.points);
        let aim = bands.iter().find(|band| band.points > points).or(bands.last());
        let aim = aim.map_or(String::new(), |band| {
            format!("; rank {} or better earns {}", band.needed, band.points)
        });
        self.gives(points, format!("ranked {rank} of {}{aim}", standings.standings.len()))
    }

    fn command(&self, command: &StaffCommand) -> Mark {
        let results = commands::stored(self.evidence.ledger, self.team.position);
        let Some(result) = results.into_iter().find(|result| result.command == *command) else {
            return self.unplayed("before the test was run");
        };
        let Some(failure) = result.failure else {
            return self.gives(self.objective.points, "the test passed".into());
        };
        if result.is_void {
            let why = format!("the test could not be run: {failure}");
            return self.undecided(Undecided::TestVoid, why);
        } else if result.is_unclear {
            let why = "the test printed the wanted words, but after other output on their line";
            return Mark {
                output: result.output,
                ..self.undecided(Undecided::TestUnclear, why.into())
            };
        }
        let mut mark = self.gives(0.0, format!("the test {failure}"));
        // A student does not have the files that the staff keep for a test.
        if command.files.is_none() {
            mark.advice.push(format!("Run it in your folder: `{}`.", command.line));
        }
        Mark { output: result.output, ..mark }
    }

    /// Adds the team's share of the points in these games. A team that fell short is also pointed
    /// to its worst game, and a forfeit is worse than a loss.
    fn with_match(&self, mut mark: Mark, games: &[TeamGame]) -> Result<Mark> {
        let half_points: u32 = games.iter().map(TeamGame::half_points).sum();
        mark.share = (!games.is_empty()).then(|| f64::from(half_points) / (2 * games.len()) as f64);
        match games.iter().min_by_key(|game| (!game.is_forfeited(), game.half_points())) {
            Some(worst) if mark.falls_short() => self.with_advice_from(mark, worst),
            _ => Ok(mark),
        }
    }

    /// Adds the team's fault and stderr from this game, and advice on how to see it again.
    fn with_advice_from(&self, mut mark: Mark, game: &TeamGame) -> Result<Mark> {
        let ledger = self.evidence.ledger;
        let record = ledger.load(game.summary)?.record;
        let own = &record.players[game.seat];
        let fault = own.fault.iter().map(|fault| &fault.detail).chain(&own.stderr_tail);
        mark.output = fault.map(String::as_str).collect::<Vec<_>>().join("\n").trim_end().into();
        let GameFlags { flags, reminder } = GameFlags::of(ledger, self.team.entrant);
        // A secret seed would give away the dice and the cards of the next hand-in's games.
        if let Launch::Builtin(builtin) =
            &ledger.tournament().entrants[game.opponent].contestant.launch
            && !ledger.game().needs_secret_seed()
        {
            let builtin = &shell_word(builtin);
            let [first, second] = if game.seat == 0 { [".", builtin] } else { [builtin, "."] };
            mark.advice.push(format!(
                "Watch a game that went wrong: in your folder, run `testgame play {first} {second} --seed {}{flags}`.{reminder}",
                record.seed
            ));
        } else if game.is_forfeited() {
            // A student does not have the staff's bot, but can look for forfeits without it.
            mark.advice.push(format!(
                "`testgame check .{flags}` in your folder looks for the causes of forfeits.{reminder}"
            ));
        }
        Ok(mark)
    }
}

/// What to add to a score for the games that were not played out.
fn forfeits(games: &[TeamGame]) -> String {
    let own = games.iter().filter(|game| game.is_forfeited()).count();
    let theirs = games.iter().filter(|game| game.score.forfeited[1 - game.seat]).count();
    let clause =
        |times, who| if times > 0 { format!(", {times} forfeited{who}") } else { String::new() };
    clause(own, "") + &clause(theirs, " by the opponent")
}
