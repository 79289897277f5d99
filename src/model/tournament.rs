//! A tournament's settings and entrants as plain data. They are stored as `tournament.json`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::class::{ClassSettings, HandIn, Student};
use super::settings::{Charge, Settings};
use super::spec::{Contestant, GameSpec, Launch};
use crate::schedule::{Field, Fixture, PairingRules, Plan, Results};
use crate::support::error::BadInput;
use crate::support::files::stable_hash;
use crate::support::text::{quote, slug, suggest};

pub const MAX_ENTRANTS: usize = 2000;
/// The highest format of `tournament.json` that this version reads.
pub const LATEST_FORMAT: u32 = 2;
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tournament {
    /// See [`Tournament::lowest_format`].
    pub format: u32,
    /// The version of testgame that last planned it. Workers must have the same.
    pub version: String,
    pub settings: Settings,
    /// `None` in folders from before these were stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<ClassSettings>,
    /// In the order given, which is the seeding. New ones go at the end.
    pub entrants: Vec<Entrant>,
    #[serde(default, skip_serializing_if = "PairingRules::is_plain")]
    pub pairing: PairingRules,
    /// The revisions that no longer play, in the order in which they were replaced.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former_entrants: Vec<FormerEntrant>,
    /// Only ever added to, since a play names its rerun by its place here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub game_reruns: Vec<GameRerun>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FormerEntrant {
    pub entrant: Entrant,
    /// True if it came from a rerun that was undone, and false if a rerun replaced it.
    pub undone: bool,
}

/// The staff's order to play one game again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameRerun {
    pub game: String,
    /// Of the entrants in the two seats. A rerun of either team leaves this behind.
    pub revisions: [u32; 2],
    pub reason: String,
    pub undone: bool,
}

/// Tells the plays of one game apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Play {
    /// Of the entrants in the two seats.
    pub revisions: [u32; 2],
    /// Its place in [`Tournament::game_reruns`], unless it is the first play by these revisions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub contestant: Contestant,
    /// Each rerun has a new one. Only the games of the current revision are in the standings.
    pub revision: u32,
    pub origin: Origin,
    /// Columns of a roster or a course platform, for the gradebook.
    pub identifiers: Vec<(String, String)>,
    /// Empty where nobody is named, and in folders from before teams had members.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Student>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hand_in: Option<HandIn>,
    /// The other entrants that handed in exactly the same files have the same hash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contents_hash: Option<String>,
    /// What was guessed or odd about its build, in words.
    pub warnings: Vec<String>,
    /// Whether its program got ready where it was entered. `None` if that was not tried.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub starts: Option<bool>,
    /// Whether its build failed for want of something that may yet be installed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub retry_build: bool,
}

/// Where an entrant came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The argument that named it, and the folder where that was typed, for a rerun.
    pub argument: String,
    pub typed_in: PathBuf,
    /// Its path or URL, which tells it from another entrant with the same derived name.
    pub place: String,
    /// A hash of what was submitted. Empty if its repository could not be fetched.
    pub fingerprint: String,
    /// What other bots must not see.
    pub private_paths: Vec<PathBuf>,
    /// The file of a program that is run in place, not copied, and so can change during a run.
    pub live_file: Option<PathBuf>,
    /// The build and run commands of its row, which go with it to a new place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commands: Option<[Option<String>; 2]>,
}

/// Where this revision of an entrant is built, within the results folder.
pub fn build_dir(name: &str, revision: u32) -> PathBuf {
    let hash = stable_hash(&[name]) >> 32;
    Path::new("entrants").join(format!("{}-{hash:08x}-{revision}", slug(name)))
}

impl Entrant {
    pub fn name(&self) -> &str {
        &self.contestant.name
    }

    /// The command that starts it. `None` unless it is a program.
    pub fn command(&self) -> Option<String> {
        let Launch::Program(program) = &self.contestant.launch else { return None };
        Some(program.words.join(" "))
    }

    /// The folder of its built copy, within the results folder.
    pub fn build_dir(&self) -> PathBuf {
        build_dir(self.name(), self.revision)
    }

    /// Within the results folder. There is none for an entrant that needs no build.
    pub fn build_log(&self) -> PathBuf {
        self.build_dir().with_extension("log")
    }

    /// Why it cannot play, if it cannot.
    pub fn problem(&self) -> Option<&str> {
        match &self.contestant.launch {
            Launch::Broken(problem) => Some(problem),
            _ => None,
        }
    }
}

impl Tournament {
    /// One with no entrants yet, which `founders` are about to join.
    pub fn new(settings: Settings, founders: usize) -> Tournament {
        Tournament {
            format: LATEST_FORMAT,
            version: VERSION.into(),
            settings,
            class: None,
            entrants: Vec::new(),
            pairing: PairingRules::Balanced { founders },
            former_entrants: Vec::new(),
            game_reruns: Vec::new(),
        }
    }

    /// The format to store it in: 1, unless a version that knows only that would misread it.
    pub fn lowest_format(&self) -> u32 {
        let Settings { schedule, games_per_pair, limits, .. } = self.settings;
        let needs_format_2 = [
            !self.pairing.is_plain() && schedule.depends_on_pairing_rules(games_per_pair),
            limits.increment.is_some() || limits.charge != Charge::Wall,
            !self.game_reruns.is_empty(),
            self.former_entrants.iter().any(|former| former.undone),
        ];
        if needs_format_2.contains(&true) { 2 } else { 1 }
    }

    pub fn names(&self) -> Vec<&str> {
        self.entrants.iter().map(Entrant::name).collect()
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.name() == name)
    }

    pub fn identifiers(&self, name: &str) -> &[(String, String)] {
        self.position(name).map_or(&[], |at| &self.entrants[at].identifiers)
    }

    /// Like [`Tournament::position`], for a name that a user typed.
    pub fn find(&self, name: &str) -> Result<usize, BadInput> {
        self.position(name).ok_or_else(|| {
            BadInput(format!("no entrant {}; {}", quote(name), suggest(name, &self.names())))
        })
    }

    /// The matches that are known once these games are finished.
    pub fn plan(&self, results: &Results, withdrawn: BTreeSet<usize>) -> Plan {
        let (names, games_per_pair) = (self.names(), self.settings.games_per_pair);
        let rules = self.pairing;
        self.settings.schedule.plan(&Field { names, games_per_pair, results, withdrawn, rules })
    }

    /// The id and the seed depend on nothing but the fixture, the names and the settings.
    pub fn game_spec(&self, fixture: Fixture) -> GameSpec {
        let settings = &self.settings;
        let players = fixture.seats().map(|entrant| self.entrants[entrant].contestant.clone());
        // Each opening serves two games running, so the pair play it from both sides.
        let nth = (fixture.number as usize / 2).checked_rem(settings.openings.len());
        let opening = nth.map_or("", |nth| &settings.openings[nth]);
        let [first, second] = [&players[0].name, &players[1].name];
        let hash = stable_hash(&[
            first,
            second,
            &fixture.round.to_string(),
            &fixture.number.to_string(),
            opening,
        ]);
        let id = format!("{}-{}-{:012x}", slug(first), slug(second), hash >> 16);
        GameSpec {
            // Small enough for every JSON reader to keep whole.
            seed: stable_hash(&[&id, &settings.seed.to_string()]) >> 12,
            id,
            rules: settings.rules.clone(),
            limits: settings.limits,
            opening: opening.split_whitespace().map(String::from).collect(),
            players,
        }
    }
}

/// Reruns.
impl Tournament {
    /// Of every revision, since an earlier one's files are as private as the current one's.
    pub fn origins(&self) -> impl Iterator<Item = &Origin> + Clone {
        let former = self.former_entrants.iter().map(|former| &former.entrant);
        self.entrants.iter().chain(former).map(|entrant| &entrant.origin)
    }

    pub fn revisions(&self, fixture: Fixture) -> [u32; 2] {
        fixture.seats().map(|entrant| self.entrants[entrant].revision)
    }

    /// The place in `game_reruns` of the last rerun of this game that is not undone.
    pub fn game_rerun(&self, id: &str, revisions: [u32; 2]) -> Option<usize> {
        let applies = |one: &GameRerun| !one.undone && one.game == id && one.revisions == revisions;
        self.game_reruns.iter().rposition(applies)
    }

    /// The play of this game that counts, whether or not it has taken place.
    pub fn current_play(&self, id: &str, fixture: Fixture) -> Play {
        let revisions = self.revisions(fixture);
        Play { revisions, rerun: self.game_rerun(id, revisions) }
    }

    /// The revisions that came from a team's undone reruns.
    pub fn undone_revisions(&self, team: usize) -> impl Iterator<Item = u32> {
        let name = self.entrants[team].name();
        let former = self.former_entrants.iter();
        let undone = former.filter(move |former| former.undone && former.entrant.name() == name);
        undone.map(|former| former.entrant.revision)
    }

    /// Whether this play belongs to a rerun that was undone.
    pub fn is_undone(&self, fixture: Fixture, play: Play) -> bool {
        let mut seats = fixture.seats().into_iter().zip(play.revisions);
        seats.any(|(team, revision)| self.undone_revisions(team).any(|undone| undone == revision))
            || play.rerun.and_then(|at| self.game_reruns.get(at)).is_some_and(|one| one.undone)
    }

    /// How many reruns of a team are in force.
    pub fn reruns_of(&self, team: usize) -> u32 {
        let revision = self.entrants[team].revision;
        let undone = self.undone_revisions(team).filter(|&undone| undone < revision).count();
        revision.saturating_sub(undone as u32)
    }

    /// One that the team has never had, so that no stored game is taken for a new one.
    pub fn next_revision(&self, team: usize) -> u32 {
        self.undone_revisions(team).fold(self.entrants[team].revision, u32::max) + 1
    }

    pub fn replace_entrant(&mut self, team: usize, new: Entrant) {
        let entrant = std::mem::replace(&mut self.entrants[team], new);
        self.former_entrants.push(FormerEntrant { entrant, undone: false });
    }

    /// Undoes a team's last rerun. False if the revision that it replaced is not on record.
    pub fn restore_entrant(&mut self, team: usize) -> bool {
        let name = self.entrants[team].name();
        let is_earlier = |former: &FormerEntrant| !former.undone && former.entrant.name() == name;
        let Some(at) = self.former_entrants.iter().rposition(is_earlier) else { return false };
        let FormerEntrant { entrant: mut earlier, .. } = self.former_entrants.remove(at);
        // A roster's corrections are not part of a build.
        earlier.identifiers = self.entrants[team].identifiers.clone();
        earlier.members = self.entrants[team].members.clone();
        let entrant = std::mem::replace(&mut self.entrants[team], earlier);
        self.former_entrants.push(FormerEntrant { entrant, undone: true });
        true
    }
}
