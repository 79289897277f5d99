//! `testgame tournament`: plans a results folder and plays what it lacks.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::cluster::ClusterFlags;
use super::flags::{GameFlags, SubmissionFlags, SwitchArg};
use super::schedule::ScheduleFlags;
use super::serve::ServerFlags;
use crate::model::{ClassSettings, Millis};
use crate::report;
use crate::report::console::{Console, note_draining};
use crate::runner::enrol::{PlainTournament, RerunRequest};
use crate::runner::tournament::TournamentRequest;
use crate::runner::{TimeBudget, signals};
use crate::standings::Standings;
use crate::store::Ledger;
use crate::support::output::{note, print, warn};
use crate::support::{count, refuse, shell_word};

const EXAMPLES: &str = "\
Examples:
  testgame tournament class/ BetterPlayer --out results/final
  testgame tournament --out results/final                     play what is missing
  testgame tournament --out results/final --time-budget 8h    play what fits in a night
  testgame tournament --out results/final --rerun alpha       replay one team after a fix";

/// Play a tournament, or go on with one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A player as for `play`, or many: a folder or zip of submissions, a CSV roster, a TOML file
    #[arg(value_name = "ENTRANT")]
    pub entrants: Vec<String>,

    /// The results folder: a new one, or a tournament to go on with
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Stop this run after so long, as in 8h
    #[arg(long, value_name = "TIME", conflicts_with = "plan_only")]
    time_budget: Option<Millis>,

    /// Build this team again and replay its games; NAME=PATH takes it from a new place
    #[arg(long, value_name = "NAME")]
    rerun: Vec<String>,

    /// Play this game again with the same builds; the old play stays on record
    #[arg(long, value_name = "GAME_ID", requires = "reason", conflicts_with = "rerun")]
    rerun_game: Vec<String>,

    /// Why the game is played again; the standings show it
    #[arg(long, value_name = "TEXT", value_parser = super::flags::reason, requires = "rerun_game", conflicts_with_all = ["rerun", "undo_rerun"])]
    reason: Option<String>,

    /// Take back the last rerun of this team or game
    #[arg(long, value_name = "NAME|GAME_ID", conflicts_with_all = ["rerun", "rerun_game"])]
    undo_rerun: Option<String>,

    /// Let a rerun in a Swiss set aside the games of later rounds, if a result changes
    #[arg(long)]
    pair_again: bool,

    /// Build the entrants and fix the plan, for `testgame work` to play
    #[arg(long, conflicts_with_all = ["drain", "engine", "sbatch", "hosts", "parallel", "worker"])]
    plan_only: bool,

    /// On Ctrl-C or SIGTERM, finish the games in play first. SIGUSR1 always does
    #[arg(long)]
    drain: bool,

    /// Show the standings and the games in the browser as they go
    #[arg(long, conflicts_with = "plan_only")]
    serve: bool,

    #[command(flatten)]
    contest: ContestFlags,

    /// Keep what a submission writes in its folder from game to game, for bots that learn
    #[arg(long, help_heading = "Isolation", switch())]
    keep_files: Option<bool>,

    #[command(flatten)]
    server: ServerFlags,
}

/// The flags that `tournament` and `ladder` share.
#[derive(clap::Args)]
pub struct ContestFlags {
    #[command(flatten)]
    schedule: ScheduleFlags,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    submissions: SubmissionFlags,

    #[command(flatten)]
    cluster: ClusterFlags,
}

impl ContestFlags {
    pub fn request(&self, out: &Path, entrants: &[String]) -> Result<TournamentRequest> {
        Ok(TournamentRequest {
            out: out.into(),
            entrants: entrants.into(),
            games: self.game.choices()?,
            tournament: self.schedule.choices(),
            class: self.submissions.choices()?,
            jobs: self.cluster.jobs,
            cluster: self.cluster.choice()?,
            budget: None,
            plan_only: false,
            is_for_service: false,
        })
    }
}

pub fn run(args: Args) -> Result<()> {
    let Some(out) = args.out else { refuse!("there is nowhere to put the results; add --out DIR") };
    let budget = args.time_budget.map(|time| TimeBudget::from_now(time.duration()));
    signals::listen(args.drain, note_draining)?;
    let (console, typed_out) = (Console::default(), shell_word(&out));
    let listener = args.server.open_if(args.serve, "--serve")?;
    let game_reruns =
        args.reason.map(|reason| RerunRequest::Games { ids: args.rerun_game, reason });
    if args.pair_again
        && args.rerun.is_empty()
        && game_reruns.is_none()
        && args.undo_rerun.is_none()
    {
        refuse!(
            "--pair-again would have no effect; add --rerun, --rerun-game or --undo-rerun, or leave it out"
        );
    }
    let mut request = args.contest.request(&out, &args.entrants)?;
    request.games.isolation.keep_files = args.keep_files;
    request.plan_only = args.plan_only;
    request.budget = budget;
    let contest = PlainTournament {
        reruns: args.rerun,
        rerun_request: game_reruns.or(args.undo_rerun.map(RerunRequest::Undo)),
        pair_again: args.pair_again,
        settings_for_reruns: if request.entrants.is_empty() {
            request.class.clone()
        } else {
            ClassSettings::default()
        },
    };
    let Some(mut planned) = TimeBudget::spend(budget, || request.plan(&contest, &console))? else {
        warn(
            "the time budget ran out before the entrants were built, so nothing was played or changed; give a longer one, or build them first with --plan-only",
        );
        return Ok(());
    };
    if args.plan_only {
        note(&format!("Planned. Play it in N shares with: testgame work {typed_out} --shard I/N"));
        return Ok(());
    }
    let folder = planned.ledger.folder().clone();
    let server =
        listener.map(|listener| listener.show_tournament(Ledger::read(folder)?)).transpose()?;
    let budget_flag = args.time_budget.map(|time| format!(" --time-budget {time}"));
    let go_on = format!(
        "testgame tournament --out {typed_out}{}{}",
        budget_flag.unwrap_or_default(),
        args.contest.cluster.as_typed()
    );
    let before = planned.ledger.results().len();
    TimeBudget::spend(budget, || planned.play(&console))
        .inspect_err(|_| note(&format!("Stopped. Finished games are kept; go on with: {go_on}")))?;
    let standings = Standings::of(&planned.ledger);
    print(&report::standings::text(&standings, planned.ledger.tournament()))?;
    if budget.is_some_and(|budget| budget.left().is_zero()) && !standings.complete {
        note_used_up(planned.ledger.results().len().saturating_sub(before), &standings, &go_on);
    }
    // Frees the folder for other runs while the pages stay up.
    drop(planned);
    if let Some(server) = server {
        server.linger();
    }
    Ok(())
}

/// Says what a run has `played` within its time budget, what is left, and how to go on.
fn note_used_up(played: usize, standings: &Standings, go_on: &str) {
    note(&format!(
        "The time budget is used up: this run played {}, and left {}. A game that was cut short counts for nothing, and is played again.",
        count(played, "game"),
        standings.games_scheduled - standings.games_played
    ));
    if played == 0 {
        warn("no game ended in time, so the next run may need a longer --time-budget");
    }
    note(&format!("Go on with: {go_on}"));
}
