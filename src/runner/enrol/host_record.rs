//! What a bot used of the host on which it got ready, kept beside its build.
//!
//! If the bot later fails to start, this record tells whose fault that is. If the host still gives
//! it all the same things, the bot has changed its own behaviour, and forfeits.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::model::Entrant;
use crate::process::{Lookups, Mechanisms, instruction_set, tools};
use crate::runner::setup::Setup;
use crate::support::files::{self, Durability};

/// Files in these folders are not recorded, since they differ between moments and machines.
const CHANGEABLE: [&str; 4] = ["/proc", "/sys", "/dev", "/etc"];

#[derive(Serialize, Deserialize)]
pub struct HostRecord {
    /// The size of each file that the bot opened or ran.
    files: BTreeMap<PathBuf, u64>,
    /// Where the `PATH` led for each program in the bot's command.
    programs: BTreeMap<String, Option<PathBuf>>,
    instruction_set: u64,
    mechanisms: Mechanisms,
}

fn file(setup: &Setup, entrant: &Entrant) -> PathBuf {
    setup.root.join(entrant.build_dir()).with_extension("host.json")
}

/// Gives the size of the file at `path`, if the host shows that file to every bot.
fn size(setup: &Setup, path: &Path) -> Option<u64> {
    let (real, grants) = (path.canonicalize().ok()?, setup.grants.as_ref()?);
    let file =
        real.metadata().ok().filter(|file| file.is_file() && grants.common().shows(&real))?;
    Some(file.len())
}

impl HostRecord {
    /// `interpreters` are the words of the bot's command that may name a program.
    pub fn write(
        setup: &Setup,
        entrant: &Entrant,
        lookups: &Lookups,
        interpreters: &[String],
    ) -> Result<()> {
        let lasting =
            lookups.used().filter(|path| !CHANGEABLE.iter().any(|one| path.starts_with(one)));
        let by_name = interpreters.iter().filter(|word| !word.contains('/'));
        let record = HostRecord {
            files: lasting.filter_map(|path| Some((path.into(), size(setup, path)?))).collect(),
            programs: by_name.map(|name| (name.clone(), tools::find_on_path(name))).collect(),
            instruction_set: instruction_set(),
            mechanisms: setup.mechanisms,
        };
        fs::create_dir_all(setup.root.join("entrants"))?;
        let json = serde_json::to_vec(&record)?;
        Ok(files::replace(&file(setup, entrant), &json, Durability::Cached)?)
    }

    /// Gives `None` if an earlier release entered the bot, or if its host could not see what it
    /// used.
    pub fn read(setup: &Setup, entrant: &Entrant) -> Option<HostRecord> {
        serde_json::from_slice(&fs::read(file(setup, entrant)).ok()?).ok()
    }

    /// Describes the first way in which this host differs in what the bot used, if there is one.
    pub fn difference(&self, setup: &Setup) -> Option<String> {
        let moved = self.programs.iter().find(|(name, then)| tools::find_on_path(name) != **then);
        let changed = self.files.iter().find(|(path, then)| size(setup, path) != Some(**then));
        let isolation =
            (self.mechanisms != setup.mechanisms).then(|| "its isolation differs".into());
        let file = changed.map(|(path, _)| format!("{} has changed or gone", path.display()));
        moved.map(|(name, _)| format!("the PATH leads to another {name}")).or(file).or(isolation)
    }

    pub fn is_of_this_processor(&self) -> bool {
        self.instruction_set == instruction_set()
    }
}
