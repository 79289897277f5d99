//! Writes each team's source files, as they played, for a similarity checker to read.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::rule::{Rule, students};
use super::team_folders::{self, cannot_write};
use crate::entrants::files::digest::{file_digest, is_submitted};
use crate::entrants::files::kind::{FileKind, kind};
use crate::entrants::files::project::project_root;
use crate::entrants::read::check_unchanged;
use crate::model::{Entrant, Launch};
use crate::store::Ledger;
use crate::support::files::{self, distinct_name, extension, file_name};

/// A larger text file is taken to be an opening book or a table of weights, and is left out.
const MOST_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub struct Exported {
    pub teams: usize,
    pub files: usize,
    /// The teams for which the results folder has no source file.
    pub without_sources: Vec<String>,
}

/// Exports the team at the position `only`, or else every team of students, even a withdrawn one.
pub fn export(ledger: &Ledger, only: Option<usize>, out: &Path) -> Result<Exported> {
    let tournament = ledger.tournament();
    // A folder with nothing to grade against still has sources to compare.
    let teams = match (only, Rule::stored(ledger.folder())?.applied_to(ledger)) {
        (Some(team), _) => vec![team],
        (None, Ok(applied)) => students(tournament, &applied.rubric),
        (None, Err(_)) => tournament.students().collect(),
    };
    let (mut exported, mut taken) = (Exported::default(), HashSet::new());
    let (mut names, mut all_sources) = (Vec::new(), Vec::new());
    for entrant in teams.into_iter().map(|at| &tournament.entrants[at]) {
        let sources = sources_of(entrant, ledger);
        if sources.is_empty() {
            exported.without_sources.push(entrant.team().into());
        } else {
            names.push(distinct_name(entrant.team(), &mut taken));
            all_sources.push(sources);
        }
    }
    team_folders::begin(out, &names)?;
    for (name, sources) in names.iter().zip(all_sources) {
        for (file, inner) in &sources {
            let copy = out.join(name).join(inner);
            fs::create_dir_all(copy.with_file_name(""))
                .and_then(|()| fs::write(&copy, fs::read(file)?))
                .with_context(|| cannot_write(&copy))?;
        }
        exported.teams += 1;
        exported.files += sources.len();
    }
    team_folders::finish(out)?;
    Ok(exported)
}

fn is_source(file: &Path) -> bool {
    let is_text =
        matches!(kind(file), FileKind::Text | FileKind::Script(_) | FileKind::Interpreted(_));
    // A link is left out, since it could lead to a file that is not the team's.
    let is_small =
        file.symlink_metadata().is_ok_and(|own| own.is_file() && own.len() <= MOST_BYTES);
    is_small && is_text && extension(file) != "jar"
}

/// A team's source files, each with its path within the team's project.
fn sources_of(entrant: &Entrant, ledger: &Ledger) -> Vec<(PathBuf, PathBuf)> {
    if let Some(file) = &entrant.origin.live_file {
        let has_played = is_source(file) && check_unchanged(entrant).is_ok();
        return if has_played { vec![(file.clone(), file_name(file).into())] } else { Vec::new() };
    }
    let root = &ledger.folder().path;
    let class = ledger.tournament().class.as_ref();
    let home = root.join(entrant.build_dir());
    let project = match &entrant.contestant.launch {
        Launch::Program(program) if program.folder.is_relative() => root.join(&program.folder),
        _ => project_root(&home, ledger.game().info()),
    };
    // The staff's files are the same in every team, and would make them all look alike.
    let overlay = class.and_then(|class| class.overlay.as_ref()).map(|overlay| root.join(overlay));
    let overlay = overlay.or(ledger.game().info().hand_in.overlay.clone());
    let is_the_staffs = |inner: &Path| {
        let staffs = overlay.as_ref().and_then(|overlay| file_digest(&overlay.join(inner)).ok());
        staffs.is_some() && staffs == file_digest(&project.join(inner)).ok()
    };
    let inside = files::walk(&project, |inner| is_submitted(&project, inner)).flatten();
    let own = inside.filter(|(inner, _)| is_source(&project.join(inner)) && !is_the_staffs(inner));
    own.map(|(inner, _)| (project.join(&inner), inner)).collect()
}
