//! What the user can do about a problem.

use std::path::PathBuf;

/// A way out that involves the command line. Lower layers choose one and put it at the end of a
/// message; `report/remedies.rs` words it, so that only the top layers know the flags.
#[derive(Clone, Debug)]
pub enum Remedy {
    GiveResultsFolder,
    UseAnotherFolder,
    UseEmptyFolder,
    /// List the games in this results folder.
    ListGames(PathBuf),
    /// Build this entrant again and replay its games.
    Rerun(String),
    /// The same, for an entrant that this host cannot start.
    Rebuild(String),
    UseFewerJobs,
    /// Name the new place of a path that submissions are given.
    ShareAgain,
    /// Say how a download is laid out.
    NamePlatform,
    ReadAsFolders,
    ListMembers,
    /// Set one of the game's rules, given as `KEY=VALUE`.
    SetRule(&'static str),
    /// Change the setting with this key.
    Raise(&'static str),
    Lower(&'static str),
    ChangeEither(&'static str, &'static str),
    GiveTwoEntrants,
    ExportTranscripts,
    LeaveOutGraphs,
    ListenElsewhere,
    AllowHost,
    RunVerbosely,
}
