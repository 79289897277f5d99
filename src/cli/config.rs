//! A TOML file's settings are flags, read by the same parser and placed before the typed ones.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::repeats::is_repeatable;
use crate::entrants::files::config::Config;
use crate::games;
use crate::grading::autograde::stored_rule;
use crate::grading::rubric::RubricFile;
use crate::support::files::extension;
use crate::support::output::note;
use crate::support::text::{list, quote, quote_path, suggest};
use crate::support::toml::{Setting, error_at, several_values};

/// Settings that are paths, which start from the file's folder.
const PATHS: [&str; 8] =
    ["out", "openings", "hosts", "worker", "members", "overlay", "rubric", "share"];
/// These are one command's business, not the tournament's.
const NOT_SETTINGS: [&str; 7] =
    ["rerun", "rerun-game", "reason", "undo-rerun", "format", "submission-metadata", "team"];
/// The commands whose flags a file of entrants may have. Each command takes those that it knows.
const WITH_ENTRANTS: [&str; 3] = ["tournament", "ladder", "autograde"];
/// `check` has a short clock of its own.
const NOT_FOR_CHECK: [&str; 2] = ["clock", "jobs"];

/// The flags for `command` in any TOML file among its entrants.
pub fn of_entrants(
    testgame: &clap::Command,
    command: &str,
    entrants: &[String],
) -> Result<Vec<String>> {
    let mut taken = keys(testgame, command);
    taken.retain(|key| command != "check" || !NOT_FOR_CHECK.contains(&key.as_str()));
    let mut flags = Vec::new();
    for path in
        entrants.iter().map(Path::new).filter(|path| extension(path) == "toml" && path.is_file())
    {
        let settings = Config::read(path)?.settings;
        refuse_lists(testgame, path, &settings)?;
        let mut left_out = BTreeSet::new();
        for setting in &settings {
            let flag = as_flag(testgame, &WITH_ENTRANTS, path, setting, "entrants")?;
            if taken.contains(&setting.key) {
                flags.push(flag);
            } else {
                left_out.insert(&setting.key);
            }
        }
        if !left_out.is_empty() {
            let (keys, file) = (list(left_out), quote_path(path));
            note(&format!("note: `{command}` does not use these settings of {file}: {keys}"));
        }
    }
    Ok(flags)
}

/// A rubric's settings, as flags of `autograde`. Those that the results folder `out` has had from its
/// rubric before are left out, so that they do not undo a flag that was typed over them.
pub fn of_rubric(testgame: &clap::Command, typed: &str, out: Option<&Path>) -> Result<Vec<String>> {
    let RubricFile { path, mut settings, .. } = RubricFile::read(typed)?;
    refuse_lists(testgame, &path, &settings)?;
    let stored = out.map(stored_rule).transpose()?.flatten();
    let earlier = stored.and_then(|rule| rule.played_by).unwrap_or_default();
    // A file may have changed under the same path.
    settings.retain(|new| {
        named_file(&path, new).is_some() || new.key == "openings" || !earlier.has(new)
    });
    let flag = |setting: &Setting| match setting.key.as_str() {
        key @ ("out" | "rubric") => Err(error_at(
            &path,
            setting.line,
            format!("{key} is no part of a rubric; give it as --{key}"),
        )
        .into()),
        "overlay" | "members" | "openings" | "share"
            if named_file(&path, setting).is_none()
                && !setting.value.eq_ignore_ascii_case("balanced") =>
        {
            let cause = format!(
                "there is no {}; give its path from the rubric's folder",
                quote(&setting.value)
            );
            Err(error_at(&path, setting.line, cause).into())
        }
        _ => as_flag(testgame, &["autograde"], &path, setting, "objective"),
    };
    settings.iter().map(flag).collect()
}

/// Refuses a list for a flag that takes one value, which would otherwise keep only its last item.
fn refuse_lists(testgame: &clap::Command, file: &Path, settings: &[Setting]) -> Result<()> {
    let flags = || testgame.get_subcommands().flat_map(clap::Command::get_arguments);
    for pair in settings.windows(2).filter(|pair| pair[0].key == pair[1].key) {
        let Setting { line, key, .. } = &pair[1];
        if flags().any(|flag| flag.get_long() == Some(key) && !is_repeatable(flag)) {
            return Err(error_at(file, *line, several_values(key)).into());
        }
    }
    Ok(())
}

/// The command line with `flags` right after the command, so that the typed ones win.
pub fn inserted(typed: &[OsString], command: &str, flags: Vec<String>) -> Vec<OsString> {
    let after_command =
        typed.iter().skip(1).position(|word| word == command).map_or(typed.len(), |at| at + 2);
    let (before, after) = typed.split_at(after_command);
    [before, &Vec::from_iter(flags.into_iter().map(OsString::from)), after].concat()
}

/// The files and folders that the settings of `file` name, each with its line. What is shared by its
/// full path belongs to the machine, and not to the file.
pub fn named_files(file: &Path, settings: &[Setting]) -> Vec<(usize, PathBuf)> {
    let own = settings.iter().filter(|one| one.key != "share" || !one.value.starts_with('/'));
    own.filter_map(|setting| Some((setting.line, named_file(file, setting)?))).collect()
}

fn named_file(file: &Path, Setting { key, value, .. }: &Setting) -> Option<PathBuf> {
    let beside = file.with_file_name("").join(value.replace('\\', "/"));
    let is_path = PATHS.contains(&key.as_str()) || key == "game" && value.contains(['/', '\\']);
    (is_path && (key == "out" || beside.exists())).then_some(beside)
}

fn keys(testgame: &clap::Command, command: &str) -> Vec<String> {
    let arguments =
        testgame.find_subcommand(command).into_iter().flat_map(clap::Command::get_arguments);
    let settings = arguments
        .filter(|argument| argument.get_action().takes_values())
        .filter_map(clap::Arg::get_long);
    settings.filter(|key| !NOT_SETTINGS.contains(key)).map(String::from).collect()
}

/// Refuses a setting that none of `commands` would take. `own_key` is the file's other key.
fn as_flag(
    testgame: &clap::Command,
    commands: &[&str],
    file: &Path,
    setting: &Setting,
    own_key: &str,
) -> Result<String> {
    let Setting { key, value, line } = setting;
    let Some(command) = commands.iter().find(|command| keys(testgame, command).contains(key))
    else {
        let mut known: Vec<_> = commands
            .iter()
            .flat_map(|command| keys(testgame, command))
            .chain([own_key.into()])
            .collect();
        known.sort();
        known.dedup();
        let cause = format!("there is no setting {}; {}", quote(key), suggest(key, &known));
        return Err(error_at(file, *line, cause).into());
    };
    let path = named_file(file, setting);
    let flag =
        format!("--{key}={}", path.as_ref().map_or(value.into(), |path| path.to_string_lossy()));
    if key == "game" && path.is_none() && !value.starts_with("openspiel:") {
        games::find(value).map_err(|cause| error_at(file, *line, cause))?;
    }
    match testgame.clone().try_get_matches_from(["testgame", command, &flag]) {
        Ok(_) => Ok(flag),
        Err(cause) => {
            let message = cause.render().to_string();
            let cause =
                message.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            Err(error_at(file, *line, cause.split_whitespace().collect::<Vec<_>>().join(" "))
                .into())
        }
    }
}
