//! Writes a folder for each team, with its own games and logs and nobody else's logs.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::game;
use crate::store::Ledger;
use crate::support::files::claim_empty_folder;

pub fn write_all(ledger: &Ledger, teams: &[usize], out: &Path) -> Result<()> {
    claim_empty_folder(out)?;
    let mut taken = HashSet::new();
    for &team in teams {
        let folder = out.join(folder_name(ledger.tournament.entrants[team].name(), &mut taken));
        write_bundle(ledger, team, &folder)
            .with_context(|| format!("cannot write {}", folder.display()))?;
    }
    Ok(())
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
        let text = game::in_full(&*ledger.game, &stored.record, &ledger.folder.logs(&stored.logs))?;
        fs::write(folder.join("games").join(format!("{}.txt", game.id)), text + "\n")?;
        records += &(serde_json::to_string(&stored.record)? + "\n");
    }
    fs::write(folder.join("games.jsonl"), records)?;
    fs::write(folder.join("games.txt"), game::index(ledger, &games) + "\n")?;
    let build_log = ledger.folder.path.join(entrant.build_log());
    if build_log.is_file() {
        fs::copy(build_log, folder.join("build.log"))?;
    }
    Ok(())
}
