//! Reads a class that has a folder, an archive or a program for each team, and tells such a class
//! from one team's project.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::account::Account;
use crate::entrants::files::kind::{FileKind, kind};
use crate::entrants::files::{archive, project};
use crate::entrants::submission::{Source, Submission};
use crate::games::Info;
use crate::support::files::{extension, file_name, is_executable, visible_entries};
use crate::support::{list, quote, read_text, refuse};

/// Folders with these names are parts of a project, unless they hold a bot and lie among teams.
const PROJECT_PARTS: [&str; 17] = [
    "src", "source", "code", "include", "lib", "bin", "build", "out", "target", "data", "doc",
    "docs", "test", "tests", "java", "images", "venv",
];
const SOURCE_ENDINGS: [&str; 10] = ["c", "cc", "cpp", "cxx", "h", "hpp", "java", "rs", "go", "hs"];
/// A project may keep a few libraries or old versions, each with its own recipe.
const MAX_SUBPROJECTS: usize = 3;

pub enum Contents<'a> {
    OneTeam,
    /// A folder or an archive for each team.
    Folders,
    /// A program for each team.
    Programs,
    /// Nothing of note but this inner folder, which may hold the class.
    Wrapper(&'a Path),
}

fn is_project_part(entry: &Path) -> bool {
    entry.is_dir() && PROJECT_PARTS.contains(&file_name(entry).to_lowercase().as_str())
}

fn is_team(entry: &Path) -> bool {
    archive::is_archive(entry) || entry.is_dir() && !is_project_part(entry)
}

fn is_complete(folder: &Path) -> bool {
    project::has_recipe(folder) || holds_program(folder)
}

/// Whether the file is a program or source code.
pub fn is_code(entry: &Path) -> bool {
    project::could_be_bot(entry) || SOURCE_ENDINGS.contains(&extension(entry).as_str())
}

/// Whether the folder has a bot of its own, or the code that its recipe would build.
pub fn has_own_code(folder: &Path, entries: &[PathBuf]) -> bool {
    let is_source = |entry: &PathBuf| {
        SOURCE_ENDINGS.contains(&extension(entry).as_str()) || file_name(entry) == "src"
    };
    let is_bot = |entry: &PathBuf| {
        project::could_be_bot(entry) && project::is_named_like_a_bot(entry, "bot")
    };
    project::has_recipe(folder) && entries.iter().any(is_source) || entries.iter().any(is_bot)
}

/// Decides what a folder holds. `is_class` means that the user has given `--platform folders`.
pub fn shape<'a>(
    folder: &Path,
    entries: &'a [PathBuf],
    game: &Info,
    is_class: bool,
    account: &mut Account,
) -> Result<Contents<'a>> {
    let members: Vec<&PathBuf> = entries.iter().filter(|entry| is_team(entry)).collect();
    let programs: Vec<&PathBuf> = entries.iter().filter(|entry| is_team_program(entry)).collect();
    let (has_recipe, has_own_bot) = (project::has_recipe(folder), project::holds_bot(folder, game));
    let is_candidate = |entry: &&PathBuf| {
        if is_project_part(entry) {
            is_complete(entry)
        } else if entry.is_dir() {
            project::holds_bot(&project::project_root(entry, game), game)
        } else {
            archive::is_archive(entry) || archive::is_other_archive(entry)
        }
    };
    let could_play: Vec<&PathBuf> = entries.iter().filter(is_candidate).collect();
    let unlike_parts = could_play.iter().filter(|entry| !is_project_part(entry)).count();
    let names = list(could_play.iter().map(|entry| quote(file_name(entry))));
    let shown = quote(file_name(folder));

    // Where the game declares the bot's file, that says more than the names of the folders do.
    let with_entry = members.iter().filter(|member| project::holds_entry(member, game)).count();
    let has_entry = project::holds_entry(folder, game);
    if has_entry && with_entry < 2 && !is_class {
        return Ok(Contents::OneTeam);
    } else if !has_entry && with_entry >= 2 && !has_recipe {
        return Ok(Contents::Folders);
    }
    if is_class && (unlike_parts >= 2 || could_play.len() >= 2 && !has_own_code(folder, entries)) {
        return Ok(Contents::Folders);
    }
    if let Some(makefile) = project::makefile(folder).filter(|_| unlike_parts >= 2) {
        let (text, has_code) =
            (read_text(&makefile).unwrap_or_default(), has_own_code(folder, entries));
        let mut words = text.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c));
        let builds_them = words.any(|word| could_play.iter().any(|one| file_name(one) == word));
        if !has_code && !builds_them {
            return Ok(Contents::Folders);
        }
        if unlike_parts > MAX_SUBPROJECTS {
            refuse!(
                "{shown} has a Makefile, yet {names} could each be a team; for one team write NAME=PATH, and for a class add --platform folders"
            );
        }
    }
    if !has_recipe {
        let complete = members.iter().filter(|member| is_complete(member)).count();
        // `java` and `data` are as likely to be the name of a team as of a project's part.
        let is_named_freely = |entry: &Path| {
            !is_project_part(entry) || ["java", "data"].contains(&file_name(entry).as_str())
        };
        let rivals = could_play.iter().filter(|entry| is_named_freely(entry)).count();
        if complete >= 2 || !has_own_bot && members.len().max(rivals) >= 2 {
            return Ok(Contents::Folders);
        }
        if programs.len() >= 2 && !is_bot_with_scripts(folder, &programs) {
            return Ok(Contents::Programs);
        }
    }
    let loose_bots = entries.iter().filter(|entry| project::could_be_bot(entry));
    let loose_bots: Vec<_> = loose_bots.filter(|_| !has_recipe).collect();
    if is_class && !has_own_code(folder, entries) && could_play.len() + loose_bots.len() >= 2 {
        return Ok(Contents::Folders);
    }
    let has_many = could_play.len() + loose_bots.len() >= 2 && !could_play.is_empty();
    if unlike_parts >= 2 || has_many && !has_recipe && !has_own_code(folder, entries) {
        account.doubts.push(format!(
            "{shown} is taken as one team, with {names}; for a class add --platform folders"
        ));
    }
    Ok(match members[..] {
        [wrapper] if !has_own_bot && wrapper.is_dir() && !wrapper.is_symlink() => {
            Contents::Wrapper(wrapper)
        }
        _ => Contents::OneTeam,
    })
}

/// A team for each folder, archive and executable. Scripts count only `with_scripts`, since those
/// beside the teams are mostly the staff's own.
pub fn teams(
    entries: &[PathBuf],
    game: &Info,
    with_scripts: bool,
    account: &mut Account,
) -> Vec<Submission> {
    let (mut teams, mut loose) = (Vec::new(), Vec::new());
    for entry in entries {
        let holds_bot = || {
            project::holds_bot(entry, game)
                || project::has_recipe(&project::project_root(entry, game))
        };
        if is_team(entry) || is_project_part(entry) && holds_bot() {
            teams.push(folder_or_archive_team(entry));
        } else if is_team_program(entry) && kind(entry) == FileKind::Native {
            loose.push(flat_team(entry, &[entry], &[]));
        } else if with_scripts && project::could_be_bot(entry) {
            let files = vec![(entry.clone(), file_name(entry))];
            loose.push(Submission::new(file_name(entry), Source::Files(files)));
        } else {
            account.leave_out(entry, why_no_team(entry));
        }
    }
    teams.extend(loose);
    teams
}

fn why_no_team(entry: &Path) -> &'static str {
    if entry.is_dir() {
        "it is named like a part of a project, and holds no bot"
    } else if archive::is_other_archive(entry) {
        "only zip, tar and tar.gz are unpacked; unpack it into a folder"
    } else if project::could_be_bot(entry) {
        "it may be the staff's; to enter it, give it a folder or add --platform folders"
    } else {
        "it is no folder, archive or program"
    }
}

/// A team for each program.
pub fn flat_teams(entries: &[PathBuf], account: &mut Account) -> Vec<Submission> {
    let (programs, others): (Vec<_>, Vec<_>) = entries.iter().partition(|one| is_team_program(one));
    let is_work = |entry: &Path| {
        project::could_be_bot(entry)
            || archive::is_archive(entry)
            || archive::is_other_archive(entry)
            || entry.is_dir() && is_complete(entry)
    };
    for other in others.into_iter().filter(|other| is_work(other)) {
        account.leave_out(other, "among executables it is taken as their data; enter it by name");
    }
    programs.iter().map(|program| flat_team(program, &programs, entries)).collect()
}

fn is_team_program(file: &Path) -> bool {
    let runs = file.is_file()
        && match kind(file) {
            FileKind::Native | FileKind::Foreign(_) => true,
            FileKind::Script(_) => is_executable(file) || extension(file).is_empty(),
            FileKind::Interpreted(_) | FileKind::Text | FileKind::Data => false,
        };
    runs && !project::is_course_tool(file)
}

fn holds_program(folder: &Path) -> bool {
    visible_entries(folder).is_ok_and(|entries| entries.iter().any(|entry| is_team_program(entry)))
}

/// Whether the programs are one bot and its helper scripts, as in `player` and `extract.sh`.
fn is_bot_with_scripts(folder: &Path, programs: &[&PathBuf]) -> bool {
    let (bots, others): (Vec<&PathBuf>, Vec<&PathBuf>) = programs
        .iter()
        .partition(|program| project::is_named_like_a_bot(program, &file_name(folder)));
    bots.len() == 1 && others.iter().all(|other| ["sh", "py"].contains(&extension(other).as_str()))
}

fn folder_or_archive_team(member: &Path) -> Submission {
    match member.canonicalize() {
        Ok(folder) if folder.is_dir() => Submission::new(file_name(member), Source::Folder(folder)),
        _ => Submission::new(
            archive::stem(member),
            Source::Files(vec![(member.into(), file_name(member))]),
        ),
    }
}

/// Makes the team of one program in a flat folder. A file belongs to the program with the longest
/// name that it starts with. A file that starts with no program's name goes to every team.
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
