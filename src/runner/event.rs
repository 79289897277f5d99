//! What the runner tells the person who started it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::check::findings::Checkup;
use crate::entrants::read::Account;
use crate::model::entrant::Entrant;
use crate::model::record::GameRecord;
use crate::model::settings::{Limits, Settings};
use crate::model::units::Bytes;

pub trait Reporter: Sync {
    fn report(&self, event: Event);
}

pub enum Event<'a> {
    /// The entrants have been read. It is routine if a ladder has found no new team.
    Read {
        account: &'a Account,
        is_routine: bool,
    },
    /// The roster asks for another alias than the one that this entrant plays under.
    AliasKept(&'a Entrant),
    /// A rubric's optional opponent is not there, so its objectives are left out.
    OpponentLeftOut(&'a str),
    /// These teams play on in this folder, though their roster or class no longer has them.
    Unlisted {
        names: &'a [String],
        results: &'a Path,
    },
    /// These settings differ from the stored ones, and hold only for the teams that are built now.
    ClassSettingsDiffer(&'a [&'static str]),
    /// These settings differ from the stored ones and take their place, so teams are built again.
    ClassSettingsReplaced(&'a [&'static str]),
    /// These came with only a few of an autograder's teams, and are kept for those alone.
    SettingsForAFew(&'a [&'static str]),
    /// An autograder's settings have changed, so all its games are played again.
    Replaying {
        stored: &'a Settings,
        chosen: &'a Settings,
    },
    /// A mended rubric no longer has these settings, and the folder keeps the values that it has.
    SettingsKept(&'a [&'a str]),
    /// This rubric's file or tests have changed since the folder took its copy.
    RubricEdited(&'a Path),
    /// The folder cannot be written, so the rubric that was chosen holds for this command alone.
    RubricNotKept(&'a anyhow::Error),
    /// A rubric has a late penalty, but no late commit can play.
    LatePenaltyWithoutGrace,
    /// These files of a course's game have changed since the folder took its copy.
    GameEdited(&'a [PathBuf]),
    /// Submissions are given more than they were for the games that this folder holds.
    GivenMore,
    Building(usize),
    /// All are built. `fresh` are the positions of those that this command built.
    Entered {
        entrants: &'a [Entrant],
        fresh: &'a [usize],
    },
    /// An entrant of the tournament in this folder is ready, or has a problem.
    Built {
        entrant: &'a Entrant,
        results: &'a Path,
    },
    /// This host cannot play the entrant's games, so they wait while the others are played.
    Held {
        entrant: &'a Entrant,
        cause: &'a anyhow::Error,
    },
    /// The host kept a rubric's command from running for this entrant.
    CommandVoid {
        entrant: &'a Entrant,
        cause: &'a anyhow::Error,
    },
    /// A team has a version that cannot play. An earlier one may play on.
    Rejected {
        entrant: &'a Entrant,
        plays_on: Option<&'a Entrant>,
        results: &'a Path,
    },
    /// The same as `Built` for a single game, whose log is not kept.
    BuiltForOneGame {
        entrant: &'a Entrant,
        log_excerpt: &'a str,
    },
    /// A rubric's commands are run for this many teams.
    RunningCommands(usize),
    Checking(usize),
    Checked {
        checkup: &'a Checkup,
        limits: &'a Limits,
    },

    /// The promises of isolation that this machine cannot keep.
    NotEnforced(&'a [&'a str]),
    /// The kernel cannot guard files, so submissions run as other users.
    OtherUsers,
    MoreJobsThanCores {
        jobs: usize,
        fitting: usize,
    },
    MoreJobsThanMemory {
        jobs: usize,
        fitting: usize,
    },
    FewDescriptors {
        limit: u64,
        jobs: usize,
        fitting: usize,
    },
    AddressSpaceLimited(Bytes),
    /// All bots need this one port, so only one game is played at a time.
    SharedPort(u16),
    CoresInUse,

    Starting(Forecast),
    Progress {
        played: u64,
        scheduled: u64,
    },
    Stored(&'a GameRecord),
    Void {
        game: &'a str,
        cause: &'a anyhow::Error,
    },
    /// No more `Progress` follows.
    Ended,
    /// A decision has left this many games to play in the folder.
    GamesMissing {
        games: u64,
        results: &'a Path,
        /// The command that would play them.
        command: &'static str,
    },

    Attached,
    Submitted {
        games: usize,
        pieces: usize,
        is_retry: bool,
        job: &'a str,
    },
    /// The cluster ends a worker sooner than the longest game could end.
    ShortTimeLimit {
        limit: crate::model::units::Millis,
        game: crate::model::units::Millis,
    },
    StillQueued {
        reason: &'a str,
    },
    /// The user has logged out, and the cluster's workers go on.
    Detached,

    /// Grades are asked for from a schedule that is not a round robin.
    UnevenSchedule,
    NobodyToGrade,
}

/// The size of a run that is about to begin.
pub struct Forecast {
    /// In a ladder.
    pub round: Option<u32>,
    pub entrants: usize,
    pub games: u64,
    pub played: u64,
    pub jobs: usize,
    /// If every bot uses all of its time. `None` if games are untimed.
    pub longest: Option<Duration>,
}
