//! What a course gives points for. `docs/rubrics.md` describes the file that this is read from.

use serde::{Deserialize, Serialize};

use super::units::Millis;
use crate::schedule::{Needs, RubricMatch, RubricMatches};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rubric {
    pub objectives: Vec<Objective>,
    /// The names of the entrants that are played against, and are not graded.
    pub staff: Vec<String>,
    pub late: Option<LatePenalty>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Objective {
    pub name: String,
    /// The most points that the objective can give.
    pub points: f64,
    pub goal: Goal,
    /// The staff's advice to a student who falls short.
    pub hint: Option<String>,
    /// `None` means [`Visibility::Visible`].
    pub visibility: Option<Visibility>,
}

/// When students may see an objective, from the soonest to never. These are Gradescope's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    Visible,
    AfterDueDate,
    AfterPublished,
    Hidden,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Goal {
    /// The team forfeits no game, and plays at least `games` games to their end.
    Finishes {
        opponent: String,
        games: u32,
    },
    /// A share of the points of a match.
    Score {
        opponent: String,
        games: u32,
        bands: Vec<Band>,
    },
    /// One win or draw or else, with `outrank`, a higher rank in a tournament.
    Once {
        opponent: String,
        games: u32,
        outrank: bool,
    },
    Rank {
        bands: Vec<Band>,
    },
    Command(StaffCommand),
    /// A person gives the points.
    Manual,
}

/// The points for reaching a share or a rank. Of several bands, the best that is reached counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Band {
    pub needed: f64,
    pub points: f64,
}

/// A shell command that has to succeed in a team's built folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StaffCommand {
    pub line: String,
    /// The words that one line of the command's output has to start with.
    pub prints: Option<String>,
    pub time_limit: Millis,
    /// The SHA-256 of the staff's files that are laid over the team's, for this command alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<String>,
    /// The SHA-256 of the rubric's overlay, if the teams were built without it or with another. It
    /// is laid over the team's files before `files` are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overlay: Option<String>,
    /// A stamp of the staff's files that the command reads in place. A stored result counts only
    /// for an equal command, so a test is run again when the staff edit such a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outside_files: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CommandResult {
    pub command: StaffCommand,
    /// What went wrong, as in "exited with status 2". `None` if it passed.
    pub failure: Option<String>,
    /// Whether the failure is the host's, so that it gives no mark and the command is run again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_void: bool,
    /// Whether the command succeeded and printed the wanted words, but only after other output on
    /// the same line. That output may be a student's unfinished line, so a person has to look.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unclear: bool,
    /// The end of what the command printed.
    pub output: String,
}

/// What each day late costs. A day that has begun counts in full.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LatePenalty {
    Points(f64),
    /// A share of the points that were earned.
    Share(f64),
}

impl Objective {
    pub fn visibility(&self) -> Visibility {
        self.visibility.unwrap_or(Visibility::Visible)
    }

    /// Whether the objective is hidden from students at the time that they hand in.
    pub fn is_hidden(&self) -> bool {
        self.visibility() != Visibility::Visible
    }
}

impl Goal {
    /// The staff bot that the team has to score against. `Finishes` has an opponent, but no rival.
    pub fn rival(&self) -> Option<&str> {
        match self {
            Goal::Score { opponent, .. } | Goal::Once { opponent, .. } => Some(opponent),
            _ => None,
        }
    }

    pub fn command(&self) -> Option<&StaffCommand> {
        match self {
            Goal::Command(command) => Some(command),
            _ => None,
        }
    }

    /// The opponent, and the most games that an autograder plays for this goal.
    pub fn games(&self) -> Option<(&str, u32)> {
        match self {
            Goal::Finishes { opponent, games }
            | Goal::Score { opponent, games, .. }
            | Goal::Once { opponent, games, .. } => Some((opponent, *games)),
            Goal::Rank { .. } | Goal::Command(_) | Goal::Manual => None,
        }
    }

    /// Whether a submission can be given its mark as it is handed in.
    pub fn is_marked_at_hand_in(&self) -> bool {
        !matches!(self, Goal::Rank { .. } | Goal::Manual)
    }
}

impl Band {
    /// The half points that reach this share of so many games.
    pub fn half_points(self, games: u32) -> u32 {
        // The small allowance is for floating-point error: 0.55 of 100 comes out just over 55.
        (self.needed * 2.0 * f64::from(games) - 1e-6).ceil() as u32
    }
}

impl LatePenalty {
    /// The points to take off, which are never more than were earned.
    pub fn of(self, earned: f64, days: u32) -> f64 {
        let each_day = match self {
            LatePenalty::Points(points) => points,
            LatePenalty::Share(share) => share * earned,
        };
        (each_day * f64::from(days)).min(earned)
    }
}

impl Rubric {
    pub fn commands(&self) -> impl Iterator<Item = &StaffCommand> {
        self.objectives.iter().filter_map(|objective| objective.goal.command())
    }

    /// The rubric with only the objectives that students may see by then.
    pub fn shown_by(&self, then: Visibility) -> Rubric {
        let shown = self.objectives.iter().filter(|objective| objective.visibility() <= then);
        Rubric { objectives: shown.cloned().collect(), staff: self.staff.clone(), late: self.late }
    }

    /// The matches that the rubric asks for, among entrants with these names.
    pub fn rubric_matches(&self, names: &[&str]) -> RubricMatches {
        let position = |name: &str| names.iter().position(|own| *own == name);
        let rubric_match = |objective: &Objective| {
            let (opponent, games) = objective.goal.games()?;
            let needs = match &objective.goal {
                Goal::Score { bands, .. } => {
                    Needs::HalfPoints(bands.iter().map(|band| band.half_points(games)).collect())
                }
                Goal::Once { .. } => Needs::HalfPoints(vec![1]),
                _ => Needs::NoForfeit,
            };
            Some(RubricMatch { opponent: position(opponent)?, games, needs })
        };
        RubricMatches {
            staff: self.staff.iter().filter_map(|name| position(name)).collect(),
            each: self.objectives.iter().filter_map(rubric_match).collect(),
        }
    }
}
