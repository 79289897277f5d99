//! What one objective gave one student. `report/advice.rs` words the advice.

use std::fmt;

use serde::Serialize;

use crate::model::rubric::Objective;
use crate::store::HandMark;

#[derive(Clone, Serialize)]
pub struct Mark {
    pub name: String,
    pub opponent: Option<String>,
    /// `None` if it is not graded.
    pub points: Option<f64>,
    pub max_points: f64,
    pub status: Status,
    pub why: String,
    /// What to try next, in order.
    #[serde(skip)]
    pub advice: Vec<Advice>,
    /// What the student's own build, bot or test printed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// Of the points in the games that were played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    /// Present if a person gave the points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_hand: Option<ByHand>,
    /// Present exactly if `points` is not.
    #[serde(skip)]
    pub undecided: Option<Undecided>,
}

#[derive(Clone, Serialize)]
pub struct ByHand {
    pub comment: String,
    /// What the objective gives without the mark.
    pub replaced: Option<f64>,
    /// Whether the team has handed in other work since it was marked.
    pub is_outdated: bool,
}

/// Why an objective is not graded. Each has its own way out, so teams with the same are listed together.
#[derive(Clone, PartialEq)]
pub enum Undecided {
    Withdrawn,
    /// The team cannot play, for a reason that may not be its own.
    CannotPlay,
    Manual,
    Unplayed(Unplayed),
    /// It is a rank, and the games are an autograder's.
    NeedsTournament,
    /// The tournament has to have this many games for each pair.
    TooFewGames(u32),
    /// This bot of the staff's did not play at all.
    StaffBotAbsent(String),
    /// The points hang on games that this bot of the staff's forfeited.
    StaffBotForfeited(String),
    /// The points hang on a game that both sides forfeited.
    BothForfeited,
    /// The host kept the test from running.
    TestVoid,
    /// See [`CommandResult::is_unclear`](crate::model::rubric::CommandResult::is_unclear).
    TestUnclear,
    /// A person gave more points than the objective now has.
    MarkTooHigh,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Earned,
    PartlyEarned,
    Missed,
    NotGraded,
}

/// Why games or commands are missing.
#[derive(Clone, Copy, PartialEq)]
pub enum Unplayed {
    NotYet,
    OutOfTime,
    HostFailed,
}

#[derive(Clone)]
pub enum Advice {
    /// The rubric's own.
    Hint(String),
    MendBuild(GameFlag),
    /// Look at this game, which the student forfeited or lost.
    Replay(Replay),
    /// Look for forfeits at home, where the staff's bot is not to be had.
    Check(GameFlag),
    RunCommand(String),
    AwaitTournament,
    AwaitPerson,
    /// The tournament has to have this many games for each pair.
    ScheduleMore(u32),
    Unplayed(Unplayed),
    TellStaff,
}

/// A game against a built-in player, which anyone can play again.
#[derive(Clone)]
pub struct Replay {
    pub builtin: String,
    pub student_is_first: bool,
    pub seed: u64,
    pub game: GameFlag,
}

/// The game as a student names it on the command line. `None` for the default game.
#[derive(Clone)]
pub struct GameFlag(pub Option<String>);

impl Mark {
    pub fn new(objective: &Objective, points: f64, why: String) -> Mark {
        let status = match points {
            _ if points >= objective.points => Status::Earned,
            0.0 => Status::Missed,
            _ => Status::PartlyEarned,
        };
        Mark {
            name: objective.name.clone(),
            opponent: objective.goal.rival().map(String::from),
            points: Some(points),
            max_points: objective.points,
            status,
            why,
            advice: Vec::new(),
            output: String::new(),
            share: None,
            by_hand: None,
            undecided: None,
        }
    }

    /// A mark that is not graded, which is never a zero.
    pub fn undecided(objective: &Objective, cause: Undecided, why: String) -> Mark {
        let advice = match cause {
            Undecided::Manual => Advice::AwaitPerson,
            Undecided::Unplayed(cause) => Advice::Unplayed(cause),
            Undecided::NeedsTournament => Advice::AwaitTournament,
            Undecided::TooFewGames(games) => Advice::ScheduleMore(games),
            _ => Advice::TellStaff,
        };
        let mark = Mark::new(objective, 0.0, why).advising(advice);
        Mark { points: None, status: Status::NotGraded, undecided: Some(cause), ..mark }
    }

    /// The mark that a person gave in this one's place.
    pub fn replaced_by(&self, objective: &Objective, given: &HandMark, work: &str) -> Mark {
        let (points, comment) = (given.value.unwrap_or_default(), given.comment.clone());
        let mark = if points > objective.points {
            let why = format!("it was given {points} by hand, which is more than it is worth");
            Mark::undecided(objective, Undecided::MarkTooHigh, why)
        } else {
            Mark::new(objective, points, format!("marked by hand: {comment}"))
        };
        let by_hand = ByHand { comment, replaced: self.points, is_outdated: given.work != work };
        Mark { by_hand: Some(by_hand), share: self.share, ..mark }
    }

    /// `when` says how far things had got.
    pub fn unplayed(objective: &Objective, cause: Unplayed, when: &str) -> Mark {
        let what = match cause {
            Unplayed::NotYet => "the run stopped",
            Unplayed::OutOfTime => "the time for grading ran out",
            Unplayed::HostFailed => "the grading machine failed",
        };
        Mark::undecided(objective, Undecided::Unplayed(cause), format!("{what} {when}"))
    }

    pub fn advising(mut self, advice: Advice) -> Mark {
        self.advice.push(advice);
        self
    }
}

impl fmt::Display for GameFlag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|game| write!(f, " --game {game}"))
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Advice::Hint(hint) => f.write_str(hint),
            Advice::MendBuild(game) => {
                write!(f, "Mend the build. `testgame check .{game}` in your folder builds it the same way.")
            }
            Advice::Replay(Replay { builtin, student_is_first, seed, game }) => {
                let [first, second] = if *student_is_first { [".", builtin] } else { [builtin, "."] };
                write!(f, "Watch a game that went wrong: in your folder, run `testgame play {first} {second} --seed {seed}{game}`.")
            }
            Advice::Check(game) => write!(f, "`testgame check .{game}` in your folder looks for the causes of forfeits."),
            Advice::RunCommand(line) => write!(f, "Run it in your folder: `{line}`."),
            Advice::AwaitTournament => f.write_str("It is graded after the tournament."),
            Advice::AwaitPerson => f.write_str("The staff will mark it."),
            Advice::ScheduleMore(games) => write!(
                f,
                "The staff can grade it with `testgame autograde`, or in a tournament with --games-per-pair {games}."
            ),
            Advice::Unplayed(Unplayed::NotYet) => {
                f.write_str("The command that began the run finishes it.")
            }
            Advice::Unplayed(Unplayed::OutOfTime) => f.write_str(
                "A quick build, and a bot that keeps to the time it is told, get further. The staff can grade it with a longer --time-budget.",
            ),
            Advice::Unplayed(Unplayed::HostFailed) => {
                f.write_str("This is not your doing. Try again, and tell the staff if it repeats.")
            }
            Advice::TellStaff => f.write_str("This is for the staff to settle."),
        }
    }
}
