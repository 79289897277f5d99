//! Records which flags the user typed, before any TOML file adds its own, and refuses two values for
//! one setting.
//!
//! The parser lets a later flag override an earlier one, because that is how a typed flag wins over a
//! TOML file's. Between two typed flags, that would drop the first in silence.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};

use anyhow::{Context, Result};
use clap::builder::Resettable;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, Command};

use super::flags::rule_key;
use crate::support::output::warn;
use crate::support::{quote, refuse};

pub struct Typed {
    pub command: String,
    /// The long names of the typed flags.
    pub flags: Vec<String>,
    /// The flag and the value that gave each setting, by [`setting_name`].
    pub settings: BTreeMap<String, (String, String)>,
}

impl Typed {
    /// `words` must be a command line that `testgame` has already parsed without an error.
    pub fn read(testgame: &Command, words: &[OsString]) -> Result<Typed> {
        let keep_every_value = |flag: Arg| {
            if flag.get_action().takes_values() && !flag.is_positional() {
                flag.action(ArgAction::Append).overrides_with(Resettable::Reset)
            } else {
                flag
            }
        };
        let parser = testgame.clone().mut_subcommands(|one| one.mut_args(keep_every_value));
        let matches = parser.try_get_matches_from(words)?;
        let (command, matches) = matches.subcommand().context("no command was parsed")?;
        let mut typed =
            Typed { command: command.into(), flags: Vec::new(), settings: BTreeMap::new() };
        for flag in flags_of(testgame, command) {
            let (id, Some(long)) = (flag.get_id().as_str(), flag.get_long()) else { continue };
            if matches.value_source(id) != Some(ValueSource::CommandLine) {
                continue;
            }
            typed.flags.push(long.into());
            for value in matches.get_raw(id).into_iter().flatten().map(OsStr::to_string_lossy) {
                let Some(name) = setting_name(flag, &value) else { continue };
                let new = (long.to_owned(), value.into_owned());
                match typed.settings.insert(name, new.clone()).filter(|old| *old != new) {
                    // Scripts turn a switch off by adding its opposite, so this pair is allowed.
                    Some((old, _)) if old == "isolate" && long == "no-isolate" => {
                        warn("--isolate and --no-isolate are both given, and the later one holds")
                    }
                    Some((old, value)) => refuse!(
                        "--{old} {} and --{long} {} cannot both hold; keep one",
                        quote(value),
                        quote(new.1)
                    ),
                    None => {}
                }
            }
        }
        Ok(typed)
    }
}

pub fn flags_of<'a>(
    testgame: &'a Command,
    command: &str,
) -> impl Iterator<Item = &'a Arg> + use<'a> {
    testgame.find_subcommand(command).into_iter().flat_map(Command::get_arguments)
}

/// Whether each value of a flag that is given several times has an effect.
pub fn is_repeatable(flag: &Arg) -> bool {
    matches!(flag.get_action(), ArgAction::Append) && flag.get_id() != "engine"
}

/// Names the setting that `flag` gives with this `value`. Two flags with the same name override each
/// other. Returns `None` if the value only adds to a list.
pub fn setting_name(flag: &Arg, value: &str) -> Option<String> {
    let key = value.split_once('=').map_or(value, |(key, _)| key);
    Some(match flag.get_long()? {
        "rule" => format!("rule {}", rule_key(key)),
        "rerun" => format!("rerun {key}"),
        "benchmark" => format!("benchmark {}", value.rsplit_once('=')?.0),
        "ta" => format!("benchmark {value}"),
        "opening" => "openings".into(),
        "no-isolate" => "isolate".into(),
        _ if is_repeatable(flag) => return None,
        long => long.into(),
    })
}
