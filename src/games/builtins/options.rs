//! The settings after a player's name, as in `SearchPlayer:depth=4,eval=discs`.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use anyhow::Result;

use crate::games::settings;
use crate::support::{Refusal, quote, refusal, refuse, suggest};

/// Splits `SearchPlayer:depth=4` into the player's name and the text of its options.
pub fn split(spec: &str) -> (&str, &str) {
    spec.split_once(':').unwrap_or((spec, ""))
}

/// One player's options. The player reads those that it knows, and any others are then refused.
pub struct Options {
    player: &'static str,
    given: BTreeMap<String, String>,
    known: Vec<&'static str>,
}

impl Options {
    pub fn parse(player: &'static str, text: &str) -> Result<Options> {
        let mut given = BTreeMap::new();
        for setting in text.split(',').filter(|setting| !setting.trim().is_empty()) {
            let Some((key, value)) = setting.split_once('=') else {
                refuse!("{player}'s option {} has no value; write KEY=VALUE", quote(setting));
            };
            let tidy = |word: &str| word.trim().to_ascii_lowercase();
            if given.insert(tidy(key), tidy(value)).is_some() {
                refuse!("{player}'s option {} is given twice; keep one", quote(key));
            }
        }
        Ok(Options { player, given, known: Vec::new() })
    }

    /// The option as `parse` reads it. `expected` describes a valid value, for the error message.
    pub fn get<T>(
        &mut self,
        key: &'static str,
        expected: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        self.mark_known(key, settings::get(&self.given, key, expected, parse))
    }

    pub fn number(&mut self, key: &'static str, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        self.mark_known(key, settings::number(&self.given, key, range))
    }

    /// MctsPlayer's one option.
    pub fn playouts(&mut self) -> Result<Option<u32>> {
        self.number("playouts", 1..=bots::mcts::MOST_PLAYOUTS)
    }

    pub fn depth(&mut self) -> Result<Option<u32>> {
        self.number("depth", 1..=bots::alpha_beta::MOST_DEPTH)
    }

    pub fn choice<T: Copy>(
        &mut self,
        key: &'static str,
        choices: &[(&str, T)],
    ) -> Result<Option<T>> {
        self.mark_known(key, settings::choice(&self.given, key, choices))
    }

    pub fn switch(&mut self, key: &'static str) -> Result<Option<bool>> {
        self.get(key, "on or off", |value| match value {
            "on" | "true" | "yes" | "1" => Some(true),
            "off" | "false" | "no" | "0" => Some(false),
            _ => None,
        })
    }

    /// Records that the player has this option, and puts the player's name before any error.
    fn mark_known<T>(&mut self, key: &'static str, value: Result<T, Refusal>) -> Result<T> {
        self.known.push(key);
        Ok(value.map_err(|cause| refusal!("{}'s {cause}", self.player))?)
    }

    pub fn refuse_unknown(&self) -> Result<()> {
        let player = self.player;
        match self.given.keys().find(|key| !self.known.contains(&key.as_str())) {
            None => Ok(()),
            Some(_) if self.known.is_empty() => refuse!("{player} has no options; write {player}"),
            Some(key) => {
                refuse!("{player} has no option {}; {}", quote(key), suggest(key, &self.known))
            }
        }
    }
}

impl fmt::Display for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.player)?;
        for (place, (key, value)) in self.given.iter().enumerate() {
            write!(f, "{}{key}={value}", if place == 0 { ':' } else { ',' })?;
        }
        Ok(())
    }
}
