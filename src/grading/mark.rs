//! A mark is what one objective gave one team, with the reason and with advice.

use serde::Serialize;

use crate::model::Objective;
use crate::store::HandMark;

#[derive(Clone, Serialize)]
pub struct Mark {
    pub name: String,
    pub opponent: Option<String>,
    /// `None` if the objective is not graded.
    pub points: Option<f64>,
    pub max_points: f64,
    pub status: MarkStatus,
    pub why: String,
    /// What to try next, in order.
    #[serde(skip)]
    pub advice: Vec<String>,
    /// What the student's own build, bot or test printed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// The team's share of the points in the games that it played for this objective.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    /// Present if a person gave the points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_hand: Option<ByHand>,
    /// Present exactly when `points` is `None`.
    #[serde(skip)]
    pub undecided: Option<Undecided>,
}

#[derive(Clone, Serialize)]
pub struct ByHand {
    pub comment: String,
    /// The points that the objective would give without the mark by hand.
    pub replaced: Option<f64>,
    /// Whether the team has handed in other work since it was marked.
    pub is_outdated: bool,
}

/// Why an objective is not graded. Each cause has its own way out.
#[derive(Clone, PartialEq)]
pub enum Undecided {
    Withdrawn,
    /// The team cannot play, for a reason that may not be its own.
    CannotPlay,
    Manual,
    Unplayed(Unplayed),
    /// The objective asks for a rank, and an autograder ranks nobody.
    NeedsTournament,
    /// The tournament has to have this many games for each pair.
    TooFewGames(u32),
    /// This staff bot did not play at all.
    StaffBotAbsent(String),
    /// The points depend on games that this staff bot forfeited.
    StaffBotForfeited(String),
    /// The points depend on a game that both sides forfeited.
    BothForfeited,
    /// The host kept the test from running.
    TestVoid,
    /// See [`CommandResult::is_unclear`](crate::model::CommandResult::is_unclear).
    TestUnclear,
    /// A person gave more points than the objective now has.
    MarkTooHigh,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MarkStatus {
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

impl Mark {
    pub fn new(objective: &Objective, points: f64, why: String) -> Mark {
        let status = match points {
            _ if points >= objective.points => MarkStatus::Earned,
            0.0 => MarkStatus::Missed,
            _ => MarkStatus::PartlyEarned,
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

    /// A mark that is not graded. It has no points, which is not the same as 0 points.
    pub fn undecided(objective: &Objective, cause: Undecided, why: String) -> Mark {
        let advice = match cause {
            Undecided::Manual => "The staff will mark it.",
            Undecided::Unplayed(Unplayed::NotYet) => "The command that began the run finishes it.",
            Undecided::Unplayed(Unplayed::OutOfTime) => {
                "A quick build, and a bot that keeps to the time it is told, get further. The staff can grade it with a longer --time-budget."
            }
            Undecided::Unplayed(Unplayed::HostFailed) => {
                "This is not your doing. Try again, and tell the staff if it repeats."
            }
            Undecided::NeedsTournament => "It is graded after the tournament.",
            Undecided::TooFewGames(games) => &format!(
                "The staff can grade it with `testgame autograde`, or in a tournament with --games-per-pair {games}."
            ),
            _ => "This is for the staff to settle.",
        };
        let mark = Mark::new(objective, 0.0, why).advising(advice.into());
        Mark { points: None, status: MarkStatus::NotGraded, undecided: Some(cause), ..mark }
    }

    /// The mark that a person gave in place of this one. `work` names the current submission.
    pub fn replaced_by(&self, objective: &Objective, given: &HandMark, work: &str) -> Mark {
        let points = given.value.unwrap_or_default();
        let comment = given.comment.clone();
        let mark = if points > objective.points {
            let why = format!("it was given {points} by hand, which is more than it is worth");
            Mark::undecided(objective, Undecided::MarkTooHigh, why)
        } else {
            Mark::new(objective, points, format!("marked by hand: {comment}"))
        };
        let by_hand = ByHand { comment, replaced: self.points, is_outdated: given.work != work };
        Mark { by_hand: Some(by_hand), share: self.share, ..mark }
    }

    /// A mark that waits for games or tests. `when` says how far the run had got.
    pub fn unplayed(objective: &Objective, cause: Unplayed, when: &str) -> Mark {
        let what = match cause {
            Unplayed::NotYet => "the run stopped",
            Unplayed::OutOfTime => "the time for grading ran out",
            Unplayed::HostFailed => "the grading machine failed",
        };
        Mark::undecided(objective, Undecided::Unplayed(cause), format!("{what} {when}"))
    }

    pub fn advising(mut self, advice: String) -> Mark {
        self.advice.push(advice);
        self
    }

    /// Whether the objective is graded and gave less than its full points.
    pub fn falls_short(&self) -> bool {
        matches!(self.status, MarkStatus::Missed | MarkStatus::PartlyEarned)
    }
}
