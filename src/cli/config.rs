//! A TOML file's settings are flags, read by the same parser and placed before the typed ones.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use crate::entrants::files::config::{Config, Setting};
use crate::support::files::extension;
use crate::support::text::{quote, suggest};

/// Settings that are paths, which start from the file's folder.
const PATHS: [&str; 6] = ["out", "openings", "hosts", "worker", "members", "overlay"];
/// These are one command's business, not the tournament's.
const NOT_SETTINGS: [&str; 4] = ["rerun", "rerun-game", "reason", "undo-rerun"];
/// `check` has a short clock of its own.
const NOT_FOR_CHECK: [&str; 2] = ["clock", "jobs"];

/// The command line with the settings of any TOML file among the entrants, or `None` if it has none.
pub fn with_settings(
    testgame: &clap::Command,
    command: &str,
    entrants: &[String],
    typed: &[OsString],
) -> Result<Option<Vec<OsString>>> {
    let mut flags = Vec::new();
    let taken = keys(testgame, command);
    for path in
        entrants.iter().map(Path::new).filter(|path| extension(path) == "toml" && path.is_file())
    {
        let config = Config::read(path)?;
        for setting in &config.settings {
            let (key, flag) = as_flag(testgame, &config, setting)
                .map_err(|cause| config.error(setting.line, cause))?;
            if taken.contains(&key)
                && (command != "check" || !NOT_FOR_CHECK.contains(&key.as_str()))
            {
                flags.push(OsString::from(flag));
            }
        }
    }
    let after_command = typed.iter().skip(1).position(|word| word == command).map(|at| at + 2);
    Ok(after_command
        .filter(|_| !flags.is_empty())
        .map(|at| [&typed[..at], &flags, &typed[at..]].concat()))
}

fn keys(testgame: &clap::Command, command: &str) -> Vec<String> {
    let arguments =
        testgame.find_subcommand(command).into_iter().flat_map(clap::Command::get_arguments);
    let settings = arguments
        .filter(|argument| argument.get_action().takes_values())
        .filter_map(clap::Arg::get_long);
    settings.filter(|key| !NOT_SETTINGS.contains(key)).map(String::from).collect()
}

fn as_flag(
    testgame: &clap::Command,
    config: &Config,
    setting: &Setting,
) -> Result<(String, String), String> {
    let Setting { key, value, .. } = setting;
    let mut known = keys(testgame, "tournament");
    if !known.contains(key) {
        known.push("entrants".into());
        return Err(format!("there is no setting {}; {}", quote(key), suggest(key, &known)));
    }
    let beside = config.path.with_file_name("").join(value.replace('\\', "/"));
    let is_path = PATHS.contains(&key.as_str()) && (key == "out" || beside.exists());
    let flag = format!("--{key}={}", if is_path { beside.to_string_lossy() } else { value.into() });
    match testgame.clone().try_get_matches_from(["testgame", "tournament", &flag]) {
        Ok(_) => Ok((key.clone(), flag)),
        Err(cause) => {
            let message = cause.render().to_string();
            let cause =
                message.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            Err(cause.split_whitespace().collect::<Vec<_>>().join(" "))
        }
    }
}
