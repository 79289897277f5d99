//! Refuses a command line that gives two values for one setting.
//!
//! The parser lets a later flag override an earlier one, because that is how a typed flag wins over a
//! TOML file's. Between two typed flags, that would drop the first in silence.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};

use clap::builder::Resettable;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, Command};

use crate::support::refusal::{Refusal, refuse};
use crate::support::text::quote;

/// Whether each value of a flag that is given several times has an effect.
pub fn is_repeatable(flag: &Arg) -> bool {
    matches!(flag.get_action(), ArgAction::Append) && flag.get_id() != "engine"
}

/// `typed` is a command line that `testgame` parses.
pub fn refuse_conflicts(testgame: Command, typed: &[OsString]) -> Result<(), Refusal> {
    let keep_all = |flag: Arg| {
        let has_one_value = flag.get_action().takes_values() && !flag.is_positional();
        if has_one_value {
            flag.action(ArgAction::Append).overrides_with(Resettable::Reset)
        } else {
            flag
        }
    };
    let keeping = testgame.clone().mut_subcommands(|command| command.mut_args(keep_all));
    let Ok(matches) = keeping.try_get_matches_from(typed) else { return Ok(()) };
    let Some((name, matches)) = matches.subcommand() else { return Ok(()) };
    let flags = testgame.find_subcommand(name).into_iter().flat_map(Command::get_arguments);
    let mut seen = BTreeMap::new();
    for flag in flags.filter(|flag| flag.get_action().takes_values()) {
        let (id, Some(long)) = (flag.get_id().as_str(), flag.get_long()) else { continue };
        if matches.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        for value in matches.get_raw(id).into_iter().flatten().map(OsStr::to_string_lossy) {
            let setting = match long {
                "rule" => format!("rule {}", value.split('=').next().unwrap_or_default()),
                "opening" => "openings".into(),
                _ if is_repeatable(flag) => continue,
                _ => long.into(),
            };
            let now = format!("--{long} {}", quote(&*value));
            if let Some(earlier) = seen.insert(setting, now.clone()).filter(|old| *old != now) {
                refuse!("{earlier} and {now} cannot both hold; keep one");
            }
        }
    }
    Ok(())
}
