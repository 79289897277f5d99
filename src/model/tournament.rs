//! A tournament's settings and entrants as plain data. They are stored as `tournament.json`.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::class::{ClassSettings, Given};
use super::entrant::{Entrant, Origin};
use super::ladder::Ladder;
use super::policy::Policy;
use super::rubric::Rubric;
use super::settings::Settings;
use super::spec::{GameSpec, Launch};
use crate::schedule::{Field, Fixture, PairingRules, PairingScores, Plan, Results};
use crate::support::files::stable_hash;
use crate::support::{Refusal, quote, refusal, slug, suggest};

pub const MAX_ENTRANTS: usize = 2000;
/// The format of `tournament.json` that this version writes. It reads the earlier ones too.
pub const LATEST_FORMAT: u32 = 3;
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tournament {
    pub format: u32,
    /// The version of testgame that last planned the tournament. Workers must run the same version.
    pub version: String,
    pub settings: Settings,
    /// `None` in a folder that was written before the class's settings were stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<ClassSettings>,
    #[serde(default, skip_serializing_if = "Given::is_empty")]
    pub given: Given,
    /// The entrants in the order given, which is the seeding. New entrants go at the end.
    pub entrants: Vec<Entrant>,
    #[serde(default, skip_serializing_if = "PairingRules::is_plain")]
    pub pairing: PairingRules,
    /// The revisions that no longer play, in the order in which they were replaced.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former_entrants: Vec<FormerEntrant>,
    /// This list only grows, because a stored game refers to its rerun by position.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub game_reruns: Vec<GameRerun>,
    /// The rubric that decides which games are played. Only an autograder has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rubric: Option<Rubric>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ladder: Option<Ladder>,
    /// The folder that a custom game was copied from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_source: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FormerEntrant {
    pub entrant: Entrant,
    /// True if this revision came from a rerun that was undone, and false if a rerun replaced it.
    pub undone: bool,
}

/// The staff's order to play one game again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameRerun {
    pub game: String,
    /// The revisions of the entrants in the two seats. The order lapses if either team is rerun.
    pub revisions: [u32; 2],
    pub reason: String,
    pub undone: bool,
}

/// Identifies one play of a game. A rerun of the game or of either team makes another play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Play {
    /// The revisions of the entrants in the two seats.
    pub revisions: [u32; 2],
    /// A position in [`Tournament::game_reruns`]. `None` for the first play by these revisions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<usize>,
}

impl Tournament {
    /// A tournament with no entrants yet. `founders` is the number that are about to join.
    pub fn new(settings: Settings, founders: usize) -> Tournament {
        Tournament {
            format: LATEST_FORMAT,
            version: VERSION.into(),
            settings,
            class: None,
            given: Given::default(),
            entrants: Vec::new(),
            pairing: PairingRules::Balanced { founders },
            former_entrants: Vec::new(),
            game_reruns: Vec::new(),
            rubric: None,
            ladder: None,
            game_source: None,
        }
    }

    pub fn policy(&self) -> Policy {
        match (&self.ladder, &self.rubric) {
            (Some(_), _) => Policy::LADDER,
            (None, Some(_)) => Policy::AUTOGRADER,
            (None, None) => Policy::TOURNAMENT,
        }
    }

    /// Whether some team plays under a name that is meant to hide its own.
    pub fn has_aliases(&self) -> bool {
        self.ladder.as_ref().is_some_and(|ladder| ladder.aliases)
            || self.entrants.iter().any(|entrant| entrant.real_name.is_some())
    }

    pub fn names(&self) -> Vec<&str> {
        self.entrants.iter().map(Entrant::name).collect()
    }

    /// The positions of the entrants that are neither built in nor a rubric's opponents.
    pub fn students(&self) -> impl Iterator<Item = usize> {
        let is_builtin =
            |entrant: &Entrant| matches!(entrant.contestant.launch, Launch::Builtin(_));
        let entrants = self.entrants.iter().enumerate();
        entrants
            .filter(move |(_, one)| !is_builtin(one) && !self.is_staff(one.name()))
            .map(|(at, _)| at)
    }

    /// Whether the entrant with this name is one of a rubric's opponents.
    pub fn is_staff(&self, name: &str) -> bool {
        self.rubric.iter().flat_map(|rubric| &rubric.staff).any(|bot| bot == name)
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.name() == name)
    }

    /// See [`Entrant::columns`].
    pub fn columns(&self, name: &str) -> Vec<(String, String)> {
        self.position(name).map(|at| self.entrants[at].columns()).unwrap_or_default()
    }

    /// Like [`Tournament::position`], for a name that the staff typed: a team's own, or its alias.
    pub fn named(&self, name: &str) -> Option<usize> {
        self.position(name).or_else(|| self.entrants.iter().position(|one| one.team() == name))
    }

    /// Like [`Tournament::named`], but refuses a name that nobody has.
    pub fn find(&self, name: &str) -> Result<usize, Refusal> {
        self.named(name).ok_or_else(|| {
            let real_names = self.entrants.iter().filter_map(|one| one.real_name.as_deref());
            let known: Vec<_> = real_names.chain(self.names()).collect();
            refusal!("no entrant {}; {}", quote(name), suggest(name, &known))
        })
    }

    /// The matches that are known once these games are finished.
    pub fn plan(&self, results: &Results, withdrawn: BTreeSet<usize>) -> Plan {
        self.plan_for(self.rubric.as_ref(), results, PairingScores::new(), withdrawn)
    }

    /// Like [`Tournament::plan`], with the matches of this rubric in place of an autograder's own.
    /// Every other schedule is the same for any rubric.
    pub fn plan_for(
        &self,
        rubric: Option<&Rubric>,
        results: &Results,
        pairing_scores: PairingScores,
        withdrawn: BTreeSet<usize>,
    ) -> Plan {
        let names = self.names();
        self.settings.schedule.kind().plan(&Field {
            rubric_matches: rubric.map(|rubric| rubric.rubric_matches(&names)).unwrap_or_default(),
            names,
            games_per_pair: self.settings.games_per_pair,
            results,
            pairing_scores,
            withdrawn,
            rules: self.pairing,
        })
    }

    /// Describes the game of a fixture. Its id and seed are the same on every machine and in every
    /// run.
    pub fn game_spec(&self, fixture: Fixture) -> GameSpec {
        let settings = &self.settings;
        let players = fixture.seats().map(|entrant| self.entrants[entrant].contestant.clone());
        // Each opening serves two games running, so the pair play it from both sides.
        let nth = (fixture.number as usize / 2).checked_rem(settings.openings.len());
        let opening = nth.map_or("", |nth| &settings.openings[nth]);
        let [first, second] = [&players[0].name, &players[1].name];
        let [round, number] = [fixture.round, fixture.number].map(|count| count.to_string());
        let hash = stable_hash(&[first, second, &round, &number, opening]);
        let id = format!("{}-{}-{:012x}", slug(first), slug(second), hash >> 16);
        let seeded_by = self.seeded_by(fixture).unwrap_or_else(|| id.clone());
        GameSpec {
            limits_a_persons_move: false,
            unpaced_seat: None,
            // The shift keeps the seed small enough for JavaScript to read exactly.
            seed: stable_hash(&[&seeded_by, &settings.seed.to_string()]) >> 12,
            id,
            rules: settings.rules.clone(),
            limits: settings.limits,
            opening: opening.split_whitespace().map(String::from).collect(),
            players,
        }
    }

    /// The text that a game's seed is derived from, or `None` to derive it from the game's id.
    fn seeded_by(&self, fixture: Fixture) -> Option<String> {
        let has_chance = self.settings.course.as_ref().is_some_and(|course| course.chance);
        // Each deal serves two games running, so the pair play it from both sides.
        let number = if has_chance { fixture.number / 2 } else { fixture.number };
        let [one, other] = fixture.pair.map(|at| &self.entrants[at]);
        if !self.policy().students_meet {
            // Every student gets the same seeds against an opponent, whatever the team is called.
            return Some(format!("{} {number}", other.name()));
        }
        // A ladder's new version gets new deals, since its team has seen the old ones.
        let [one, other] = [one, other].map(|entrant| (entrant.name(), entrant.since_round));
        has_chance.then(|| {
            format!("{} {} {} {} {} {number}", one.0, one.1, other.0, other.1, fixture.round)
        })
    }
}

/// Reruns.
impl Tournament {
    /// The origins of all revisions, since an earlier revision's files are as private as the
    /// current.
    pub fn origins(&self) -> impl Iterator<Item = &Origin> + Clone {
        let former = self.former_entrants.iter().map(|former| &former.entrant);
        self.entrants.iter().chain(former).chain(self.rejected()).map(|entrant| &entrant.origin)
    }

    fn rejected(&self) -> impl Iterator<Item = &Entrant> + Clone {
        self.ladder.iter().flat_map(|ladder| &ladder.rejected).map(|one| &one.entrant)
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

    /// How many reruns of a team are in force. A new version in a ladder does not count as a rerun.
    pub fn reruns_of(&self, team: usize) -> u32 {
        if self.policy().keeps_last_good_build {
            return 0;
        }
        let revision = self.entrants[team].revision;
        let undone = self.undone_revisions(team).filter(|&undone| undone < revision).count();
        revision.saturating_sub(undone as u32)
    }

    /// A revision number that the team has never had, so that no stored game is taken for a new
    /// one.
    pub fn next_revision(&self, team: usize) -> u32 {
        let Entrant { revision, contestant, .. } = &self.entrants[team];
        let rejected =
            self.rejected().filter(|one| one.name() == contestant.name && !one.is_unfetched());
        self.undone_revisions(team)
            .chain(rejected.map(|one| one.revision))
            .fold(*revision, u32::max)
            + 1
    }

    /// Adds an entrant, or a new revision of the one that it `replaces`, and gives its position.
    pub fn enter(&mut self, new: Entrant, replaces: Option<usize>) -> usize {
        let Some(team) = replaces else {
            self.entrants.push(new);
            return self.entrants.len() - 1;
        };
        let entrant = std::mem::replace(&mut self.entrants[team], new);
        self.former_entrants.push(FormerEntrant { entrant, undone: false });
        team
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

/// A ladder's rounds.
impl Tournament {
    /// The tournament as it stood at the end of an earlier round, without its former entrants.
    pub fn in_round(&self, round: u32) -> Tournament {
        let mut revisions = HashMap::new();
        let former = self.former_entrants.iter().map(|former| &former.entrant);
        for entrant in former.chain(&self.entrants).filter(|one| one.since_round <= round) {
            revisions.insert(entrant.name(), entrant);
        }
        // Entrants join at the end, so those of any round keep their positions.
        let entrants = self.entrants.iter().map_while(|now| revisions.get(now.name()));
        let (mut ladder, mut game_reruns) = (self.ladder.clone(), self.game_reruns.clone());
        if let Some(next) =
            ladder.as_mut().and_then(|one| one.rounds.drain(round as usize..).next())
        {
            game_reruns.truncate(next.game_reruns);
        }
        Tournament {
            format: self.format,
            version: self.version.clone(),
            settings: self.settings.clone(),
            class: self.class.clone(),
            given: self.given.clone(),
            entrants: entrants.map(|&entrant| entrant.clone()).collect(),
            pairing: self.pairing,
            former_entrants: Vec::new(),
            game_reruns,
            rubric: None,
            ladder,
            game_source: None,
        }
    }
}
