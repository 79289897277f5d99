//! Turns the settings of TOML files into flags.
//!
//! The flags go through the same parser as typed ones, so every flag is also a key, with the same
//! checks. They are placed before the typed flags, which therefore win. A file of entrants in turn wins
//! over a rubric.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Arg, Command};

use super::typed::{Typed, flags_of, is_repeatable, setting_name};
use crate::entrants::files::config::Config;
use crate::games;
use crate::grading::autograde::stored_rule;
use crate::grading::rubric::{BUILT_IN, RubricFile};
use crate::support::files::extension;
use crate::support::output::note;
use crate::support::toml::{Setting, error_at, several_values};
use crate::support::{Refusal, list, quote, quote_path, suggest};

/// These flags concern a single run, so no file may give them.
const NOT_SETTINGS: [&str; 7] =
    ["rerun", "rerun-game", "reason", "undo-rerun", "format", "submission-metadata", "team"];
/// A file of entrants may hold the flags of these commands. Each command takes the ones it knows.
const WITH_ENTRANTS: [&str; 3] = ["tournament", "ladder", "autograde"];
/// `check` has its own short clock, and always plays on this machine.
const NOT_FOR_CHECK: [&str; 2] = ["clock", "jobs"];
/// `--plan-only` plays no game, so where and for how long to play does not matter.
const NOT_FOR_PLANNING: [&str; 6] =
    ["engine", "sbatch", "hosts", "parallel", "worker", "time-budget"];

/// A command line, and the flags that its TOML files add to it.
pub struct FileFlags<'a> {
    testgame: &'a Command,
    typed: &'a Typed,
    flags: Vec<String>,
    /// The file, line and flag that gave each setting, by [`setting_name`].
    sources: BTreeMap<String, (PathBuf, usize, String)>,
}

impl<'a> FileFlags<'a> {
    pub fn new(testgame: &'a Command, typed: &'a Typed) -> Self {
        FileFlags { testgame, typed, flags: Vec::new(), sources: BTreeMap::new() }
    }

    /// Returns the typed `words` with the files' flags right after the command.
    pub fn inserted_in(&self, words: &[OsString]) -> Vec<OsString> {
        let command = words.iter().skip(1).position(|word| *word == *self.typed.command);
        let (before, after) = words.split_at(command.map_or(words.len(), |at| at + 2));
        let flags: Vec<_> = self.flags.iter().map(OsString::from).collect();
        [before, &flags, after].concat()
    }

    /// Adds the settings of every TOML file among the entrants. A file is shared between commands, so a
    /// setting that this command has no use for gets a note and not a refusal.
    pub fn add_entrants(&mut self, entrants: &[String]) -> Result<()> {
        let command = self.typed.command.as_str();
        let is_planning = self.typed.flags.iter().any(|flag| flag == "plan-only");
        let files = entrants.iter().map(Path::new);
        for file in files.filter(|path| extension(path) == "toml" && path.is_file()) {
            let settings = Config::read(file)?.settings;
            self.refuse_lists(file, &settings)?;
            let mut unused = BTreeSet::new();
            for setting in &settings {
                let key = setting.key.as_str();
                let is_idle = command == "check" && NOT_FOR_CHECK.contains(&key)
                    || is_planning && NOT_FOR_PLANNING.contains(&key);
                let known = self.flag_for(command, key).filter(|_| !is_idle);
                let name = known.and_then(|known| self.open_setting(known, setting));
                if name.is_some() || known.is_some_and(is_repeatable) {
                    require_path(file, setting, "this file")?;
                }
                let flag = self.as_flag(&WITH_ENTRANTS, file, setting, "entrants")?;
                if known.is_none() {
                    unused.insert(key);
                    continue;
                }
                if let Some(name) = name {
                    self.claim(name, file, setting, &flag)?;
                }
                self.flags.push(flag);
            }
            if !unused.is_empty() {
                let (keys, file) = (list(unused), quote_path(file));
                let mode = if is_planning { " --plan-only" } else { "" };
                note(&format!(
                    "note: `{command}{mode}` does not use these settings of {file}: {keys}"
                ));
            }
        }
        Ok(())
    }

    /// Adds a rubric's settings as flags of `autograde`. It leaves out the settings that the results
    /// folder `out` already has from its rubric, so that they do not undo a flag typed in an earlier run.
    pub fn add_rubric(&mut self, rubric: &str, out: Option<&Path>) -> Result<()> {
        let RubricFile { path: file, settings, .. } = RubricFile::read(rubric)?;
        self.refuse_lists(&file, &settings)?;
        let stored = out.map(stored_rule).transpose()?.flatten();
        let earlier = stored.and_then(|rule| rule.played_by).unwrap_or_default();
        let of_entrants = std::mem::take(&mut self.sources);
        let mut flags = Vec::new();
        for setting @ Setting { key, line, .. } in &settings {
            if key == "out" || key == "rubric" {
                let cause = format!("{key} is no part of a rubric; give it as --{key}");
                return Err(error_at(&file, *line, cause).into());
            }
            // A path is always given again, because the file at that path may have changed.
            if earlier.has(setting) && key != "openings" && named_path(&file, setting).is_none() {
                continue;
            }
            require_path(&file, setting, "the rubric")?;
            let flag = self.as_flag(&["autograde"], &file, setting, "objective")?;
            let known = self.flag_for("autograde", key);
            if let Some(name) = known.and_then(|known| self.open_setting(known, setting)) {
                if let Some((other, ..)) = of_entrants.get(&name).filter(|old| old.2 != flag) {
                    let (other, file) = (quote_path(other), quote_path(&file));
                    note(&format!("note: {other} and {file} both set {name}, and the first wins"));
                }
                self.claim(name, &file, setting, &flag)?;
            }
            flags.push(flag);
        }
        self.flags.splice(..0, flags);
        Ok(())
    }

    /// The name of the setting, unless a typed flag overrides it or it only adds to a list.
    fn open_setting(&self, flag: &Arg, setting: &Setting) -> Option<String> {
        setting_name(flag, &setting.value).filter(|name| !self.typed.settings.contains_key(name))
    }

    /// Records that a line gives the setting `name`. Refuses it if another line gave another value.
    fn claim(&mut self, name: String, file: &Path, setting: &Setting, flag: &str) -> Result<()> {
        let Setting { key, line, .. } = setting;
        match self.sources.insert(name.clone(), (file.into(), *line, flag.into())) {
            Some((other, other_line, earlier)) if earlier != flag => {
                let cause = format!(
                    "{name} has another value in {} line {other_line}; keep one, or choose with --{key}",
                    other.display()
                );
                Err(error_at(file, *line, cause).into())
            }
            _ => Ok(()),
        }
    }

    /// Refuses a list for a flag that takes one value, which would otherwise keep only its last item.
    fn refuse_lists(&self, file: &Path, settings: &[Setting]) -> Result<(), Refusal> {
        for pair in settings.windows(2).filter(|pair| pair[0].key == pair[1].key) {
            let Setting { line, key, .. } = &pair[1];
            let flag = WITH_ENTRANTS.iter().find_map(|command| self.flag_for(command, key));
            if flag.is_some_and(|flag| !is_repeatable(flag)) {
                return Err(error_at(file, *line, several_values(key)));
            }
        }
        Ok(())
    }

    /// The flags of `command` that a file may give, each with its key.
    fn keys(&self, command: &str) -> impl Iterator<Item = (&'a str, &'a Arg)> + use<'a> {
        flags_of(self.testgame, command)
            .filter(|flag| flag.get_action().takes_values())
            .filter_map(|flag| Some((flag.get_long()?, flag)))
            .filter(|(key, _)| !NOT_SETTINGS.contains(key))
    }

    fn flag_for(&self, command: &str, key: &str) -> Option<&'a Arg> {
        self.keys(command).find(|(known, _)| *known == key).map(|(_, flag)| flag)
    }

    /// Writes a setting as a flag. Refuses it, with its line, if none of `commands` would take it.
    /// `own_key` is the file's one key that is not a flag, which is suggested for a misspelling too.
    fn as_flag(
        &self,
        commands: &[&str],
        file: &Path,
        setting: &Setting,
        own_key: &str,
    ) -> Result<String, Refusal> {
        let Setting { key, value, line } = setting;
        let Some(command) = commands.iter().find(|one| self.flag_for(one, key).is_some()) else {
            let known = commands.iter().flat_map(|one| self.keys(one)).map(|(key, _)| key);
            let known: BTreeSet<_> = known.chain([own_key]).collect();
            let way_out = suggest(key, &known.into_iter().collect::<Vec<_>>());
            let cause = format!("there is no setting {}; {way_out}", quote(key));
            return Err(error_at(file, *line, cause));
        };
        let path = named_path(file, setting);
        if key == "game" && path.is_none() && !value.starts_with("openspiel:") {
            games::find(value).map_err(|cause| error_at(file, *line, cause))?;
        }
        let flag = format!("--{key}={}", path.map_or(value.clone(), |at| at.display().to_string()));
        if let Err(cause) = self.testgame.clone().try_get_matches_from(["testgame", command, &flag])
        {
            let message = cause.render().to_string();
            let first_paragraph = message.split("\n\n").next().unwrap_or_default();
            let words: Vec<_> =
                first_paragraph.trim_start_matches("error: ").split_whitespace().collect();
            return Err(error_at(file, *line, words.join(" ")));
        }
        Ok(flag)
    }
}

/// The files and folders that the settings of `file` name, each with its line. A path that is shared by
/// its absolute name belongs to the machine, and is left out.
pub fn named_files(file: &Path, settings: &[Setting]) -> Vec<(usize, PathBuf)> {
    let own = settings.iter().filter(|one| one.key != "share" || !one.value.starts_with('/'));
    own.filter_map(|setting| Some((setting.line, named_path(file, setting)?))).collect()
}

/// The path that a setting names, if it names one. A path always starts from the folder of `file`.
fn named_path(file: &Path, Setting { key, value, .. }: &Setting) -> Option<PathBuf> {
    let path = file.with_file_name("").join(value.replace('\\', "/"));
    let is_path = match key.as_str() {
        "out" | "worker" | "members" | "overlay" | "share" => true,
        "openings" => !value.eq_ignore_ascii_case("balanced"),
        "rubric" => !BUILT_IN.iter().any(|(name, _)| name.eq_ignore_ascii_case(value)),
        "game" => !value.starts_with("openspiel:") && (value == "." || value.contains(['/', '\\'])),
        // Left as it is, a list of hosts would be read from a file of that name in the current folder.
        "hosts" => path.is_file() || Path::new(value).is_file(),
        _ => false,
    };
    is_path.then_some(path)
}

/// Refuses a setting whose path is not there. `called` is the message's name for `file`.
fn require_path(file: &Path, setting: &Setting, called: &str) -> Result<(), Refusal> {
    let Setting { key, value, line } = setting;
    // The results folder is made later, and the worker lies on other machines. No shell expands a `~`.
    let may_be_absent = (key == "out" || key == "worker") && !value.starts_with('~');
    match named_path(file, setting) {
        Some(path) if value.is_empty() || !may_be_absent && !path.exists() => {
            let cause =
                format!("there is no {}; give its path from {called}'s folder", quote(value));
            Err(error_at(file, *line, cause))
        }
        _ => Ok(()),
    }
}
