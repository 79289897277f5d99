//! Gives a mark for each kind of objective, and only once no missing game could change it.

mod benchmark;
mod evidence;
mod meetings;

use anyhow::Result;

pub use self::evidence::{Evidence, Team, absence_of};

use self::benchmark::Match;
use self::evidence::Game;
use super::mark::{Advice, GameFlag, Mark, Replay, Status, Undecided};
use crate::games;
use crate::model::rubric::{Band, Goal, Objective, StaffCommand};
use crate::model::spec::Launch;
use crate::support::text::count;

pub fn mark(objective: &Objective, team: &Team, evidence: &Evidence) -> Result<Mark> {
    let judge = Judge { objective, team, evidence };
    if let Some(reason) = &team.row.withdrawn {
        return Ok(judge.leaves(Undecided::Withdrawn, format!("withdrawn: {reason}")));
    }
    let mut mark = match (&objective.goal, &team.row.problem) {
        (Goal::Manual, _) => judge.leaves(Undecided::Manual, "it is marked by hand".into()),
        (_, Some(problem)) if team.entrant.is_ungradable => {
            let mark = judge.leaves(Undecided::CannotPlay, format!("could not play: {problem}"));
            return Ok(Mark { output: (evidence.build_log)(team.position), ..mark });
        }
        // With no commit there was no build, and nothing to run a command on.
        (_, Some(problem)) if team.entrant.is_unfetched() => {
            return Ok(judge.gives(0.0, format!("could not play: {problem}")));
        }
        (Goal::Command(command), _) => judge.command(command),
        (_, Some(problem)) => {
            let mark = judge
                .gives(0.0, format!("could not play: {problem}"))
                .advising(Advice::MendBuild(judge.game_flag()));
            return Ok(Mark { output: (evidence.build_log)(team.position), ..mark });
        }
        (Goal::Finishes { opponent, games }, _) => judge.finishes(opponent, *games)?,
        (Goal::Score { opponent, games, bands }, _) => judge.score(opponent, *games, bands)?,
        (Goal::Once { opponent, games, outrank }, _) => judge.once(opponent, *games, *outrank)?,
        (Goal::Rank { bands }, _) => judge.rank(bands),
    };
    if matches!(mark.status, Status::Missed | Status::PartlyEarned) {
        mark.advice.extend(objective.hint.clone().map(Advice::Hint));
    }
    Ok(mark)
}

struct Judge<'a> {
    objective: &'a Objective,
    team: &'a Team<'a>,
    evidence: &'a Evidence<'a>,
}

impl<'a> Judge<'a> {
    fn gives(&self, points: f64, why: String) -> Mark {
        Mark::new(self.objective, points, why)
    }

    fn leaves(&self, cause: Undecided, why: String) -> Mark {
        Mark::undecided(self.objective, cause, why)
    }

    fn unplayed(&self, when: &str) -> Mark {
        Mark::unplayed(self.objective, self.evidence.unplayed, when)
    }

    /// The games against a bot of the staff's, and how many more are scheduled. An autograder
    /// may have played more than `games` for another objective, and those are left out.
    fn against(&self, opponent: &str, games: u32) -> (Vec<Game<'a>>, u32) {
        let Some(opponent) = self.evidence.ledger.tournament().position(opponent) else {
            return (Vec::new(), 0);
        };
        let counts = |game: &&Game| {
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
            return self.with_lesson(mark, first);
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
            match self.evidence.is_autograder() {
                true => self.leaves(Undecided::StaffBotForfeited(opponent.into()), why),
                false => self.leaves(Undecided::TooFewGames(needed), why),
            }
        })
    }

    fn score(&self, opponent: &str, needed: u32, bands: &[Band]) -> Result<Mark> {
        if let Some(absence) = self.evidence.absences.get(opponent) {
            let why = format!("{opponent} did not play ({absence})");
            return Ok(self.leaves(Undecided::StaffBotAbsent(opponent.into()), why));
        }
        let (games, missing) = self.against(opponent, needed);
        let (walkovers, games): (Vec<_>, Vec<_>) = games.into_iter().partition(Game::is_walkover);
        let (walkovers, played) = (walkovers.len() as u32, games.len() as u32);
        // A tournament that has more games than the rubric asks for is judged on them all.
        let all = if self.evidence.is_autograder() {
            needed
        } else {
            needed.max(played + walkovers + missing)
        };
        let half_points: u32 = games.iter().map(Game::half_points).sum();
        let earned = |half_points| {
            let reached = bands.iter().rfind(|band| band.half_points(all) <= half_points);
            reached.map_or(0.0, |band| band.points)
        };
        let points = earned(half_points);
        let mut tally = format!("{} of {played} against {opponent}", f64::from(half_points) / 2.0);
        if walkovers > 0 {
            tally += &format!(", which forfeited {walkovers} more");
        }
        let mut mark = if points == earned(half_points + 2 * (all - played)) {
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
            self.leaves(Undecided::StaffBotForfeited(opponent.into()), why)
        } else {
            let why = format!("scored {tally}, but the rubric asks for {all} games");
            self.leaves(Undecided::TooFewGames(all), why)
        };
        mark.share = share(&games);
        self.with_worst(mark, &games)
    }

    fn once(&self, opponent: &str, needed: u32, outrank: bool) -> Result<Mark> {
        let (games, missing) = self.against(opponent, needed);
        let is_autograder = self.evidence.is_autograder();
        let played = Match {
            benchmark: opponent,
            games: &games,
            has_missing: missing > 0 && (!is_autograder || games.len() < needed as usize),
            may_outrank: outrank && !is_autograder,
        };
        let mut mark = benchmark::mark(self.objective, played, self.team, self.evidence);
        mark.share = share(&games);
        self.with_worst(mark, &games)
    }

    fn rank(&self, bands: &[Band]) -> Mark {
        let (rank, standings) = (self.team.row.rank, self.evidence.standings);
        if self.evidence.is_autograder() {
            let why = "a rank comes from the class's tournament".into();
            return self.leaves(Undecided::NeedsTournament, why);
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
        let results = (self.evidence.commands)(self.team.position);
        let Some(result) = results.into_iter().find(|result| result.command == *command) else {
            return self.unplayed("before the test was run");
        };
        let Some(failure) = result.failure else {
            return self.gives(self.objective.points, "the test passed".into());
        };
        if result.is_void {
            let why = format!("the test could not be run: {failure}");
            return self.leaves(Undecided::TestVoid, why);
        } else if result.is_unclear {
            let why = "the test printed the wanted words, but after other output on their line";
            return Mark {
                output: result.output,
                ..self.leaves(Undecided::TestUnclear, why.into())
            };
        }
        let mut mark = self.gives(0.0, format!("the test {failure}"));
        // A student does not have the files that the staff keep for a test.
        if command.files.is_none() {
            mark = mark.advising(Advice::RunCommand(command.line.clone()));
        }
        Mark { output: result.output, ..mark }
    }

    fn game_flag(&self) -> GameFlag {
        let (game, default) = (&self.evidence.ledger.game(), games::default());
        let name = &game.info().name;
        GameFlag(match game.package() {
            Some(_) if !name.starts_with("openspiel:") => Some("./FOLDER_OF_THE_GAME".into()),
            _ => (*name != default.info().name).then(|| name.into()),
        })
    }

    /// Points a student who fell short to a forfeit, or else to a loss.
    fn with_worst(&self, mark: Mark, games: &[Game]) -> Result<Mark> {
        let worst = games.iter().min_by_key(|game| (!game.is_forfeited(), game.half_points()));
        match worst.filter(|_| matches!(mark.status, Status::Missed | Status::PartlyEarned)) {
            Some(game) => self.with_lesson(mark, game),
            None => Ok(mark),
        }
    }

    /// Adds the student's own fault in this game, and how to see the game again.
    fn with_lesson(&self, mut mark: Mark, game: &Game) -> Result<Mark> {
        let ledger = self.evidence.ledger;
        let record = ledger.load(game.summary)?.record;
        let own = &record.players[game.seat];
        let fault = own.fault.iter().map(|fault| &fault.detail).chain(&own.stderr_tail);
        mark.output = fault.map(String::as_str).collect::<Vec<_>>().join("\n").trim_end().into();
        match &ledger.tournament().entrants[game.opponent].contestant.launch {
            // The seed would give away the dice and the cards of the next hand-in's games.
            Launch::Builtin(builtin) if !ledger.game().needs_secret_seed() => {
                mark.advice.push(Advice::Replay(Replay {
                    builtin: builtin.clone(),
                    student_is_first: game.seat == 0,
                    seed: record.seed,
                    game: self.game_flag(),
                }))
            }
            _ => mark.advice.extend(game.is_forfeited().then(|| Advice::Check(self.game_flag()))),
        }
        Ok(mark)
    }
}

fn share(games: &[Game]) -> Option<f64> {
    let half_points: u32 = games.iter().map(Game::half_points).sum();
    (!games.is_empty()).then(|| f64::from(half_points) / (2 * games.len()) as f64)
}

/// What to add to a score for the games that were not played out.
fn forfeits(games: &[Game]) -> String {
    let own = games.iter().filter(|game| game.is_forfeited()).count();
    let theirs = games.iter().filter(|game| game.score.forfeited[1 - game.seat]).count();
    let clause =
        |times, who| if times > 0 { format!(", {times} forfeited{who}") } else { String::new() };
    clause(own, "") + &clause(theirs, " by the opponent")
}
