//! How a tournament, a ladder and an autograder differ.
//!
//! All three keep the same kind of results folder and play it with the same code. Where that code
//! has to treat them differently, it asks the folder's [`Policy`] the question that matters there.
//! How each of them takes in its entrants is the `Contest` trait in `runner/enrol/`.

pub struct Policy {
    /// The command that resumes such a folder.
    pub command: &'static str,
    /// Whether each run reads every team again, and builds those that have handed in something new.
    /// Otherwise a team's work changes only through a rerun that the staff ask for.
    pub takes_new_versions: bool,
    /// Whether a team's last good build plays on when its new version cannot be fetched or built.
    /// Otherwise the new version forfeits, or waits for the staff if the host is at fault.
    pub keeps_last_good_build: bool,
    /// Whether students play each other. Otherwise each plays only the staff's bots, for as long as
    /// a mark depends on it, and nothing about one student may change another's games.
    pub students_meet: bool,
    /// Whether the games are only for practice, and have no grades until the staff choose a rubric.
    pub is_practice: bool,
    /// Whether teams can join while nobody watches, so that it always needs isolation.
    pub is_unattended: bool,
}

impl Policy {
    pub const TOURNAMENT: Policy = Policy {
        command: "tournament",
        takes_new_versions: false,
        keeps_last_good_build: false,
        students_meet: true,
        is_practice: false,
        is_unattended: false,
    };

    pub const LADDER: Policy = Policy {
        command: "ladder",
        takes_new_versions: true,
        keeps_last_good_build: true,
        students_meet: true,
        is_practice: true,
        is_unattended: true,
    };

    pub const AUTOGRADER: Policy = Policy {
        command: "autograde",
        takes_new_versions: true,
        keeps_last_good_build: false,
        students_meet: false,
        is_practice: false,
        is_unattended: false,
    };
}
