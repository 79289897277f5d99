//! Writes a folder for each team, with its grade, games and logs and nothing of another team's.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::progress::SharedProgress;
use super::{game, grades};
use crate::model::record::GameRecord;
use crate::runner::grading::Graded;
use crate::standings::Standings;
use crate::store::{Ledger, Summary};
use crate::support::files::{claim_empty_folder, file_name, remove_folder};
use crate::support::text::without_credentials;
use crate::support::threads;

/// Lies among the bundles until they are all written, and lists their folders.
const UNFINISHED: &str = ".testgame-unfinished";

pub fn write_all(
    ledger: &Ledger,
    standings: &Standings,
    graded: &Graded,
    teams: &[usize],
    out: &Path,
) -> Result<()> {
    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    let pool = threads::pool(None)?;
    clear_unfinished(out).with_context(|| cannot_write(out))?;
    claim_empty_folder(out)?;
    let mut taken = HashSet::new();
    let name = |&team: &usize| folder_name(ledger.tournament.entrants[team].team(), &mut taken);
    let names: Vec<_> = teams.iter().map(name).collect();
    fs::write(out.join(UNFINISHED), names.join("\n")).with_context(|| cannot_write(out))?;
    let games = ledger.counted_by_team();
    let progress = SharedProgress::start(teams.iter().map(|&team| games[team].len()).sum());
    let write_one = |(&team, name): (&usize, String)| {
        let folder = out.join(name);
        write_bundle(ledger, team, &games[team], &folder, &progress)
            .with_context(|| cannot_write(&folder))?;
        let entrant = &ledger.tournament.entrants[team];
        if let Some(row) = standings.standings.iter().find(|row| row.name == entrant.name()) {
            let page = grades::hand_back(standings, row, entrant.hand_in.as_ref(), graded);
            fs::write(folder.join("grade.txt"), page + "\n")
                .with_context(|| cannot_write(&folder))?;
        }
        anyhow::Ok(())
    };
    pool.install(|| teams.par_iter().zip(names).try_for_each(write_one))?;
    fs::remove_file(out.join(UNFINISHED)).with_context(|| cannot_write(out))
}

/// Empties a folder that holds nothing but what an interrupted attempt wrote.
fn clear_unfinished(out: &Path) -> io::Result<()> {
    let Ok(listed) = fs::read_to_string(out.join(UNFINISHED)) else { return Ok(()) };
    let entries = fs::read_dir(out)?.map(|entry| Ok(entry?.path()));
    let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| file_name(entry) != UNFINISHED);
    if entries.iter().all(|entry| listed.lines().any(|name| name == file_name(entry))) {
        entries.iter().try_for_each(|entry| remove_folder(entry))?;
        fs::remove_file(out.join(UNFINISHED))?;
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

/// Leaves only the kind of the opponent's fault, whose details can quote its compiler or its
/// output. Its build goes too, since that names its commit and shows who has the same program.
fn withhold(record: &mut GameRecord, opponent: usize) {
    record
        .moves
        .iter_mut()
        .filter(|played| played.seat == Some(opponent))
        .for_each(|played| played.private = None);
    let player = &mut record.players[opponent];
    for fault in player.warnings.iter_mut().chain(&mut player.fault) {
        fault.detail = format!("{} {}.", player.name, fault.reason.in_words());
        fault.public_detail = None;
    }
    (player.stderr_tail, player.build) = (None, "withheld".into());
    if player.fault.is_none() {
        return;
    }
    let faults = record.players.iter().filter_map(|player| player.fault.as_ref());
    let detail = faults.map(|fault| fault.detail.as_str()).collect::<Vec<_>>().join(" ");
    let as_played =
        record.ruling.as_mut().map_or(&mut record.result, |ruling| &mut ruling.replaced);
    as_played.detail = Some(detail);
}

fn write_bundle(
    ledger: &Ledger,
    team: usize,
    games: &[&Summary],
    folder: &Path,
    progress: &SharedProgress,
) -> Result<()> {
    let entrant = &ledger.tournament.entrants[team];
    fs::create_dir_all(folder.join("games"))?;
    let mut records = BufWriter::with_capacity(1 << 18, File::create(folder.join("games.jsonl"))?);
    for game in games {
        progress.count_game();
        let mut stored = ledger.load(game)?;
        let opponent = usize::from(game.fixture.seats()[0] == team);
        stored.logs[opponent] = None;
        withhold(&mut stored.record, opponent);
        let text = game::in_full(&*ledger.game, &stored.record, &ledger.folder.logs(&stored.logs))?;
        fs::write(folder.join("games").join(format!("{}.txt", game.id)), text + "\n")?;
        serde_json::to_writer(&mut records, &stored.record)?;
        records.write_all(b"\n")?;
    }
    records.flush()?;
    fs::write(folder.join("games.txt"), game::index(ledger, games) + "\n")?;
    let rejected =
        ledger.tournament.ladder.as_ref().and_then(|ladder| ladder.rejection(entrant.name()));
    for (built, name) in [(Some(entrant), "build.log"), (rejected, "rejected-build.log")] {
        let log = built.map(|built| ledger.folder.path.join(built.build_log()));
        if let Some(log) = log.filter(|log| log.is_file()) {
            // Formats 1 and 2 logged the address of a repository with the staff's token in it.
            fs::write(
                folder.join(name),
                without_credentials(&String::from_utf8_lossy(&fs::read(log)?)),
            )?;
        }
    }
    Ok(())
}
