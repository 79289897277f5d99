//! What one objective gave one student. `report/advice.rs` words the advice.

use serde::Serialize;

use crate::model::rubric::Objective;

#[derive(Serialize)]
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
    #[serde(skip)]
    pub awaits_ruling: bool,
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
    /// The tournament has to have this many games for each pair.
    ScheduleMore(u32),
    Unplayed(Unplayed),
    TellStaff,
}

/// A game against a built-in player, which anyone can play again.
pub struct Replay {
    pub builtin: String,
    pub student_is_first: bool,
    pub seed: u64,
    pub game: GameFlag,
}

/// The game as a student names it on the command line. `None` for the default game.
pub struct GameFlag(pub Option<String>);

impl Mark {
    /// `None` for `points` leaves it not graded.
    pub fn new(objective: &Objective, points: Option<f64>, why: String) -> Mark {
        let status = match points {
            None => Status::NotGraded,
            Some(points) if points >= objective.points => Status::Earned,
            Some(0.0) => Status::Missed,
            Some(_) => Status::PartlyEarned,
        };
        Mark {
            name: objective.name.clone(),
            opponent: objective.goal.rival().map(String::from),
            points,
            max_points: objective.points,
            status,
            why,
            advice: Vec::new(),
            output: String::new(),
            share: None,
            awaits_ruling: false,
        }
    }

    /// `when` says how far things had got.
    pub fn unplayed(objective: &Objective, cause: Unplayed, when: &str) -> Mark {
        let what = match cause {
            Unplayed::NotYet => "the run stopped",
            Unplayed::OutOfTime => "the time for grading ran out",
            Unplayed::HostFailed => "the grading machine failed",
        };
        Mark::new(objective, None, format!("{what} {when}")).advising(Advice::Unplayed(cause))
    }

    pub fn advising(mut self, advice: Advice) -> Mark {
        self.advice.push(advice);
        self
    }
}
