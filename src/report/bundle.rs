//! Writes a folder for each team, with its grade, games and logs and nothing of another team's.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::game;
use super::hand_back::{HandBack, SHOWN};
use super::progress::SharedProgress;
use crate::grading::team_folders::{self, cannot_write};
use crate::grading::{Grade, Graded};
use crate::model::RecordReader;
use crate::schedule::Tally;
use crate::standings::Standings;
use crate::store::{Ledger, Summary};
use crate::support::files::distinct_name;
use crate::support::threads;

/// The entrants that get a bundle. An autograder's own bot gets one only for an objective that
/// students may see, since its name would give a hidden match away.
pub fn teams(ledger: &Ledger, graded: Option<&Graded>) -> Vec<usize> {
    let tournament = ledger.tournament();
    let rubric = graded.map(Graded::rubric).or(tournament.rubric.as_ref());
    let shown = rubric.map(|rubric| rubric.shown_by(SHOWN).objectives).unwrap_or_default();
    let gets_one = |&at: &usize| {
        let name = tournament.entrants[at].name();
        let mut opponents = shown.iter().filter_map(|objective| objective.goal.games());
        !tournament.is_staff(name) || opponents.any(|(opponent, _)| opponent == name)
    };
    (0..tournament.entrants.len()).filter(gets_one).collect()
}

/// Writes the bundles, which hold only ranks and games if `graded` is `None`. Returns the folders
/// of the partners who have a grade of their own, which the rest of their team must not get.
pub fn write_all(
    ledger: &Ledger,
    standings: &Standings,
    graded: Option<&Graded>,
    teams: &[usize],
    out: &Path,
) -> Result<Vec<String>> {
    let pool = threads::pool(None)?;
    let entrants = &ledger.tournament().entrants;
    let grade_of =
        |team: usize| graded?.grades.iter().find(|one| one.name == entrants[team].name());
    let mut taken = HashSet::new();
    let names: Vec<_> =
        teams.iter().map(|&team| distinct_name(entrants[team].team(), &mut taken)).collect();
    let mut partners: Vec<(usize, &Grade, String)> = Vec::new();
    for &team in teams {
        for partner in grade_of(team).iter().flat_map(|grade| &grade.partners) {
            let name =
                format!("{}-{}", partner.team, partner.student.as_deref().unwrap_or_default());
            partners.push((team, partner, distinct_name(&name, &mut taken)));
        }
    }
    let partners_names: Vec<_> = partners.iter().map(|(.., name)| name.clone()).collect();
    team_folders::begin(out, &[&names[..], &partners_names].concat())?;

    // An autograder's games for hidden objectives are no part of a bundle.
    let rubric = graded.map(Graded::rubric).or(ledger.tournament().rubric.as_ref());
    let plan = ledger.plan_for(rubric.map(|rubric| rubric.shown_by(SHOWN)).as_ref());
    let mut games = vec![Vec::new(); entrants.len()];
    for (_, game) in plan.played(ledger.summaries()) {
        for team in game.fixture.pair {
            games[team].push(game);
        }
    }
    for games in &mut games {
        ledger.hide_order_of_names(games);
    }
    let tallies = Tally::of(entrants.len(), plan.played(ledger.results()));
    let is_complete = plan.played(ledger.results()).count() as u64 == plan.games();
    let write_page = |team: usize, grade: Option<&Grade>, folder: &Path| {
        let (entrant, tally) = (&entrants[team], tallies[team]);
        let Some(row) = standings.standings.iter().find(|row| row.name == entrant.name()) else {
            return Ok(());
        };
        let hand_back =
            HandBack { standings, row, tally, is_complete, hand_in: entrant.hand_in.as_ref() };
        fs::create_dir_all(folder)
            .and_then(|()| {
                fs::write(folder.join("grade.txt"), hand_back.page(grade.zip(rubric)) + "\n")
            })
            .with_context(|| cannot_write(folder))
    };
    let progress = SharedProgress::start(teams.iter().map(|&team| games[team].len()).sum());
    let write_one = |(&team, name): (&usize, String)| {
        let folder = out.join(name);
        write_bundle(ledger, team, &games[team], &folder, &progress)
            .with_context(|| cannot_write(&folder))?;
        write_page(team, grade_of(team), &folder)
    };
    pool.install(|| teams.par_iter().zip(names).try_for_each(write_one))?;
    for (team, grade, name) in partners {
        write_page(team, Some(grade), &out.join(name))?;
    }
    team_folders::finish(out)?;
    Ok(partners_names)
}

fn write_bundle(
    ledger: &Ledger,
    team: usize,
    games: &[&Summary],
    folder: &Path,
    progress: &SharedProgress,
) -> Result<()> {
    let entrant = &ledger.tournament().entrants[team];
    fs::create_dir_all(folder.join("games"))?;
    let mut records = BufWriter::with_capacity(1 << 18, File::create(folder.join("games.jsonl"))?);
    for game in games {
        progress.count_game();
        let stored = ledger.load(game)?;
        let seat = game.fixture.seat_of(team);
        let record = stored.record.view(RecordReader::Team { seat });
        let logs = [0, 1].map(|own| stored.logs[own].clone().filter(|_| own == seat));
        let text = game::in_full(ledger.game().as_ref(), &record, &ledger.folder().logs(&logs))?;
        fs::write(folder.join("games").join(format!("{}.txt", game.id)), text + "\n")?;
        serde_json::to_writer(&mut records, &record)?;
        records.write_all(b"\n")?;
    }
    records.flush()?;
    fs::write(folder.join("games.txt"), game::index(ledger, games) + "\n")?;
    let rejected =
        ledger.tournament().ladder.as_ref().and_then(|ladder| ladder.rejection(entrant.name()));
    for (built, name) in [(Some(entrant), "build.log"), (rejected, "rejected-build.log")] {
        if let Some(built) = built
            && let Some(log) = ledger.folder().build_log(built)?
        {
            fs::write(folder.join(name), log)?;
        }
    }
    Ok(())
}
