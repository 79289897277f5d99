//! Tells a folder of many teams from one team's folder.

use std::io;
use std::path::{Path, PathBuf};

use super::platform;
use crate::entrants::files::kind::{Kind, kind};
use crate::entrants::files::{archive, project};
use crate::entrants::submission::{Source, Submission};
use crate::games::Info;
use crate::store::Folder;
use crate::support::files::{extension, file_name, is_executable, visible_entries};

/// Folders with these names are parts of a project, not teams.
const PROJECT_PARTS: [&str; 17] = [
    "src", "source", "code", "include", "lib", "bin", "build", "out", "target", "data", "doc",
    "docs", "test", "tests", "java", "images", "venv",
];

/// The teams in a folder, or `None` if it is one team's.
pub fn teams(folder: &Path, game: &Info) -> io::Result<Option<Vec<Submission>>> {
    let mut entries = visible_entries(folder)?;
    entries.retain(|entry| entry.to_str().is_some() && !Folder::is_ours(entry));
    if project::has_recipe(folder) {
        return Ok(None);
    }
    let is_team = |entry: &&PathBuf| {
        archive::is_archive(entry)
            || entry.is_dir() && !PROJECT_PARTS.contains(&file_name(entry).to_lowercase().as_str())
    };
    let members: Vec<&PathBuf> = entries.iter().filter(is_team).collect();
    let programs: Vec<&PathBuf> = entries.iter().filter(|entry| is_team_program(entry)).collect();
    let has_own_bot = project::holds_bot(folder, game);
    let complete = members
        .iter()
        .filter(|member| project::has_recipe(member) || holds_program(member))
        .count();

    let mut teams = if let Some(teams) = platform::canvas(&entries) {
        teams
    } else if complete >= 2
        || !has_own_bot
            && (members.len() >= 2 || members.iter().any(|one| platform::is_export(one)))
    {
        // Scripts beside the teams are the staff's own.
        let loose = programs.iter().filter(|program| kind(program) == Kind::Native);
        let loose = loose.map(|program| flat_team(program, &[program], &[]));
        members.iter().map(|member| member_team(member)).chain(loose).collect()
    } else if programs.len() >= 2 && !is_bot_with_scripts(folder, &programs) {
        programs.iter().map(|program| flat_team(program, &programs, &entries)).collect()
    } else if let ([wrapper], false) = (&members[..], has_own_bot) {
        return if wrapper.is_dir() && !wrapper.is_symlink() {
            self::teams(wrapper, game)
        } else {
            Ok(None)
        };
    } else {
        return Ok(None);
    };
    platform::name_teams(folder, &mut teams);
    teams.iter_mut().for_each(|team| team.origin.private_paths.push(folder.to_owned()));
    Ok(Some(teams))
}

fn is_team_program(file: &Path) -> bool {
    let runs = file.is_file()
        && match kind(file) {
            Kind::Native | Kind::Foreign(_) => true,
            Kind::Script(_) => is_executable(file) || extension(file).is_empty(),
            Kind::Interpreted(_) | Kind::Text | Kind::Data => false,
        };
    runs && !project::is_course_tool(file)
}

fn holds_program(folder: &Path) -> bool {
    visible_entries(folder).is_ok_and(|entries| entries.iter().any(|entry| is_team_program(entry)))
}

/// As in `player`, `extract.sh` and `tune.py`.
fn is_bot_with_scripts(folder: &Path, programs: &[&PathBuf]) -> bool {
    let (bots, others): (Vec<&PathBuf>, Vec<&PathBuf>) = programs
        .iter()
        .partition(|program| project::is_named_like_a_bot(program, &file_name(folder)));
    bots.len() == 1 && others.iter().all(|other| ["sh", "py"].contains(&extension(other).as_str()))
}

fn member_team(member: &Path) -> Submission {
    match member.canonicalize() {
        Ok(folder) if folder.is_dir() => Submission::new(file_name(member), Source::Folder(folder)),
        _ => Submission::new(
            archive::stem(member),
            Source::Files(vec![(member.into(), file_name(member))]),
        ),
    }
}

/// A team's files start with its name; the longest name that fits wins. The rest are everyone's.
fn flat_team(program: &Path, programs: &[&PathBuf], entries: &[PathBuf]) -> Submission {
    let team_name =
        |program: &Path| program.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let is_ours = |entry: &&PathBuf| {
        let owners =
            programs.iter().filter(|owner| file_name(entry).starts_with(&team_name(owner)));
        let owner = owners.max_by_key(|owner| team_name(owner).len());
        !programs.contains(entry)
            && owner.is_none_or(|owner| team_name(owner) == team_name(program))
    };
    let files = [program].into_iter().chain(entries.iter().filter(is_ours).map(PathBuf::as_path));
    let mut team = Submission::new(
        file_name(program),
        Source::Files(files.map(|file| (file.into(), file_name(file))).collect()),
    );
    team.commands.run = shlex::try_quote(&format!("./{}", file_name(program))).ok().map(Into::into);
    team
}
