//! `testgame bundle`: what each team may take home.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::standings::warn_if_unfinished;
use crate::report;
use crate::standings::Standings;
use crate::store::Ledger;
use crate::support::files::claim_empty_folder;
use crate::support::output::print;
use crate::support::text::count;

/// Write a folder for each team, with its own games and logs and nobody else's logs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  testgame bundle results/final --out handback")]
pub struct Args {
    /// The results folder
    dir: PathBuf,

    /// A new or empty folder to put them in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Only this team's
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    let ledger = Ledger::open(&args.dir)?;
    let only = args.team.map(|name| ledger.tournament.find(&name)).transpose()?;
    let teams: Vec<_> = (0..ledger.tournament.entrants.len())
        .filter(|&team| only.is_none_or(|only| only == team))
        .collect();
    claim_empty_folder(&args.out)?;
    warn_if_unfinished(&Standings::of(&ledger), "bundles");
    console::set_colors_enabled(false);
    let mut taken = HashSet::new();
    for &team in &teams {
        let folder =
            args.out.join(folder_name(ledger.tournament.entrants[team].name(), &mut taken));
        write_bundle(&ledger, team, &folder)
            .with_context(|| format!("cannot write {}", folder.display()))?;
    }
    print(&format!("Wrote {} to {}.", count(teams.len(), "bundle"), args.out.display()))
}

/// Distinct even on a file system that ignores case.
fn folder_name(team: &str, taken: &mut HashSet<String>) -> String {
    let safe: String = team
        .chars()
        .take(50)
        .map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' })
        .collect();
    let safe = if safe.starts_with('-') { format!("_{safe}") } else { safe };
    let mut names =
        [safe.clone()].into_iter().chain((2..).map(|number| format!("{safe}-{number}")));
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

fn write_bundle(ledger: &Ledger, team: usize, folder: &Path) -> Result<()> {
    let (entrant, games) = (&ledger.tournament.entrants[team], ledger.counted_of(Some(team)));
    fs::create_dir_all(folder.join("games"))?;
    let mut records = String::new();
    for game in &games {
        let mut stored = ledger.load(game)?;
        let opponent = usize::from(game.fixture.seats()[0] == team);
        (stored.logs[opponent], stored.record.players[opponent].stderr_tail) = (None, None);
        let text =
            report::game::in_full(&*ledger.game, &stored.record, &ledger.folder.logs(&stored))?;
        fs::write(folder.join("games").join(format!("{}.txt", game.id)), text + "\n")?;
        records += &(serde_json::to_string(&stored.record)? + "\n");
    }
    fs::write(folder.join("games.jsonl"), records)?;
    fs::write(folder.join("games.txt"), report::game::index(ledger, &games) + "\n")?;
    let build_log = ledger.folder.path.join(entrant.build_log());
    if build_log.is_file() {
        fs::copy(build_log, folder.join("build.log"))?;
    }
    Ok(())
}
