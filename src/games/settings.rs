//! Reads `KEY=VALUE` settings: a game's rules, and the options of a protocol or a built-in player.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::definition::Info;
use crate::model::{Protocol, Rules};
use crate::support::{Refusal, quote, refusal, refuse, suggest};

/// The setting as `read` parses it. `expected` describes a valid value, for the error message.
pub fn get<T>(
    settings: &Rules,
    key: &str,
    expected: &str,
    read: impl FnOnce(&str) -> Option<T>,
) -> Result<Option<T>, Refusal> {
    let Some(value) = settings.get(key) else { return Ok(None) };
    let refusal = || refusal!("{key} cannot be {}; use {expected}", quote(value));
    read(value).map(Some).ok_or_else(refusal)
}

pub fn number<T: FromStr + PartialOrd + Display>(
    settings: &Rules,
    key: &str,
    range: RangeInclusive<T>,
) -> Result<Option<T>, Refusal> {
    let expected = format!("a whole number from {} to {}", range.start(), range.end());
    get(settings, key, &expected, |value| value.parse().ok().filter(|n| range.contains(n)))
}

pub fn choice<T: Copy>(
    settings: &Rules,
    key: &str,
    choices: &[(&str, T)],
) -> Result<Option<T>, Refusal> {
    let words: Vec<_> = choices.iter().map(|(word, _)| *word).collect();
    get(settings, key, &words.join(" or "), |value| {
        let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(value));
        found.map(|(_, meaning)| *meaning)
    })
}

pub fn refuse_options_but(known: &[&str], protocol: &Protocol) -> Result<(), Refusal> {
    match protocol.options.keys().find(|key| !known.contains(&key.as_str())) {
        Some(key) => {
            refuse!("{} has no option {}; {}", protocol.name, quote(key), suggest(key, known))
        }
        None => Ok(()),
    }
}

pub fn refuse_rules_but(game: &Info, rules: &Rules) -> Result<(), Refusal> {
    match rules.keys().find(|key| !game.rules.contains(key)) {
        Some(key) => {
            refuse!("{} has no rule {}; {}", game.name, quote(key), suggest(key, &game.rules))
        }
        None => Ok(()),
    }
}
