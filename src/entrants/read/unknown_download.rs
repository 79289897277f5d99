//! Tells a download in a layout that we do not know from one team's folder. Taken as one team, such a
//! download would give one grade and drop every other student.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::folders::{has_own_code, is_code};
use crate::entrants::files::project;
use crate::games::Info;
use crate::support::files::file_name;
use crate::support::read_text;

/// One team may well keep a second script beside its bot.
const FEWEST_SCRIPTS: usize = 3;

/// Whether the text has a person's name, address or number in it, as a program's file seldom has.
fn names_a_person(text: &str) -> bool {
    let has_number = text.as_bytes().windows(3).any(|run| run.iter().all(u8::is_ascii_digit));
    has_number || text.contains([' ', ',', '@', '('])
}

/// Whether the files look like several students' uploads. Every platform puts who handed a file in
/// before the file's own name, so this looks for such prefixes.
pub fn is_named_after_students(folder: &Path, entries: &[PathBuf]) -> bool {
    if project::has_recipe(folder) || has_own_code(folder, entries) {
        return false;
    }
    let names: Vec<_> =
        entries.iter().filter(|one| is_code(one)).map(|one| file_name(one)).collect();
    // For each name that a file may have had, the different things that stand before it.
    let mut owners = HashMap::<&str, HashSet<&str>>::new();
    for name in &names {
        if let Some((owner, own_name)) = name.rsplit_once(['_', '-', ' ']) {
            owners.entry(own_name).or_default().insert(owner);
        }
    }
    let is_handed_in_by_several = |(own_name, owners): (&&str, &HashSet<&str>)| {
        let is_a_bot = project::is_named_like_a_bot(Path::new(own_name), "bot");
        owners.len() >= 2
            && (owners.iter().all(|owner| names_a_person(owner))
                || is_a_bot && owners.len() == names.len())
    };
    // One team's files may all start with the course's number.
    let heads = names.iter().map(|name| name.rsplit_once(['_', '-', ' ']).unwrap_or((name, "")).0);
    let heads: HashSet<_> = heads.collect();
    owners.iter().any(is_handed_in_by_several)
        || heads.len() >= 2 && names.iter().all(|name| names_a_person(name))
}

/// Whether the folder holds nothing to build, but several scripts of which none mentions another.
pub fn is_a_script_for_each(folder: &Path, entries: &[PathBuf], game: &Info) -> bool {
    let code: Vec<_> = entries.iter().filter(|one| is_code(one)).collect();
    let stands_alone = |script: &&PathBuf| {
        let Ok(text) = read_text(script) else { return false };
        let mut others = code
            .iter()
            .filter(|other| *other != script)
            .filter_map(|other| other.file_stem()?.to_str());
        project::could_be_bot(script)
            && !project::is_named_like_a_bot(script, &file_name(folder))
            && !game.hand_in.files.iter().any(|file| script.ends_with(file))
            && !others.any(|stem| text.contains(stem))
    };
    code.len() >= FEWEST_SCRIPTS && !project::has_recipe(folder) && code.iter().all(stands_alone)
}

/// Whether each folder holds several projects, under other names than the rest do, as a class's sections would.
pub fn is_in_sections(entries: &[PathBuf], game: &Info) -> bool {
    let sections: Vec<_> = entries.iter().filter(|entry| entry.is_dir()).collect();
    let mut seen = HashSet::new();
    let holds_other_teams = |section: &&PathBuf| {
        let projects = project::projects(section, game);
        let inner = projects.iter().flat_map(|project| project.strip_prefix(section));
        let names: HashSet<_> =
            inner.filter_map(|path| Some(path.iter().next()?.to_owned())).collect();
        names.len() >= 2 && names.into_iter().all(|name| seen.insert(name))
    };
    sections.len() >= 2 && sections.iter().all(holds_other_teams)
}
