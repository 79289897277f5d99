//! A tournament's settings: as typed, or else as stored, or else the defaults.

use std::path::Path;

use anyhow::Result;
use clap::builder::BoolishValueParser;
use clap::{Args, ValueEnum, value_parser};
use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::flags::{self, GameFlags, IsolationFlags, count};
use crate::bots;
use crate::games::AnyGame;
use crate::model::spec::Rules;
use crate::model::tournament::{Schedule, Settings};
use crate::model::units::Millis;
use crate::schedule::{default_rounds, most_rounds};
use crate::support::error::{bad_input, refuse};
use crate::support::files::stable_hash;
use crate::support::input::{content_lines, read_text};
use crate::support::text;

const MAX_OPENINGS: usize = 100_000;
const SPRT_GAMES: u32 = 2000;

#[derive(Args)]
#[command(next_help_heading = "Schedule")]
pub struct SettingFlags {
    /// Who plays whom. Entrants are seeded in the order given [default: round-robin]
    #[arg(long, ignore_case = true)]
    schedule: Option<Kind>,

    /// Games in each meeting; colours alternate [default: 2, or two for each opening of a file]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000_000))]
    games_per_pair: Option<u32>,

    /// Forced first moves of every game, as in "f5 d6"
    #[arg(long, value_name = "MOVES", overrides_with = "openings")]
    opening: Option<String>,

    /// A file with an opening on each line, or the built-in list; a pair plays each from both sides
    #[arg(long, value_name = "FILE|balanced")]
    openings: Option<String>,

    /// The rounds of a Swiss [default: enough to find a winner]
    #[arg(long, value_name = "N", value_parser = count)]
    rounds: Option<usize>,

    /// How many groups there are [default: one for every six entrants]
    #[arg(long, value_name = "N", value_parser = count)]
    groups: Option<usize>,

    /// How many of each group go on to the knockout [default: 2]
    #[arg(long, value_name = "N", value_parser = count)]
    advance: Option<usize>,

    /// How many of the first entrants run the gauntlet [default: 1]
    #[arg(long, value_name = "N", value_parser = count)]
    challengers: Option<usize>,

    /// Stop as soon as it is clear whether the first of two entrants is ELO0 or ELO1 better [default: 0,50]
    #[arg(long, value_name = "ELO0,ELO1", num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = hypotheses)]
    sprt: Option<Schedule>,

    #[command(flatten)]
    pub game: GameFlags,

    #[command(flatten)]
    isolation: IsolationFlags,

    /// Keep what a submission writes in its folder from game to game, for bots that learn
    #[arg(long, help_heading = "Isolation", num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL", value_parser = BoolishValueParser::new())]
    keep_files: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    RoundRobin,
    /// Round-robin groups that lead to a knockout
    Groups,
    Knockout,
    Swiss,
    Gauntlet,
}

fn hypotheses(text: &str) -> Result<Schedule, String> {
    let elos = match text.split_once(',') {
        Some((elo0, elo1)) => elo0.trim().parse().ok().zip(elo1.trim().parse().ok()),
        None => (text == "true").then_some((0.0, 50.0)),
    };
    match elos {
        Some((elo0, elo1)) if -1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0 => {
            Ok(Schedule::Sprt { elo0, elo1 })
        }
        _ => {
            Err("give two numbers within 1000 of zero, the smaller first, as in --sprt=0,50".into())
        }
    }
}

impl SettingFlags {
    /// Refuses any difference from the `stored` ones.
    pub fn settings(
        &self,
        game: &dyn AnyGame,
        rules: &Rules,
        entrants: usize,
        stored: Option<&Settings>,
    ) -> Result<Settings> {
        let seed = self.game.seed.or(stored.map(|stored| stored.seed)).unwrap_or(1);
        let schedule = self.schedule(entrants, stored.map(|stored| stored.schedule))?;
        let typed_openings = self.openings(game, rules, seed)?;
        let from_file = typed_openings
            .as_ref()
            .filter(|_| self.openings.as_deref().is_some_and(|source| !is_balanced(source)));
        let games_per_pair = self
            .games_per_pair
            .or(stored.map(|stored| stored.games_per_pair))
            .unwrap_or(match schedule {
                Schedule::Sprt { .. } => SPRT_GAMES,
                _ => 2 * from_file.map_or(1, Vec::len) as u32,
            });
        let mut openings =
            typed_openings.or(stored.map(|stored| stored.openings.clone())).unwrap_or_default();
        openings.truncate(games_per_pair.div_ceil(2) as usize);
        let settings = Settings {
            game: game.info().name.into(),
            rules: rules.clone(),
            limits: self.game.limits(stored.map_or(game.info().limits, |stored| stored.limits)),
            seed,
            schedule,
            games_per_pair,
            openings,
            isolate: self
                .isolation
                .isolate()
                .or(stored.map(|stored| stored.isolate))
                .unwrap_or(true),
            ponder: self.isolation.ponder.or(stored.map(|stored| stored.ponder)).unwrap_or(false),
            cores_per_game: self
                .isolation
                .cores_per_game
                .or(stored.map(|stored| stored.cores_per_game))
                .unwrap_or(1),
            keep_files: self.keep_files.or(stored.map(|stored| stored.keep_files)).unwrap_or(false),
        };
        if let Some(stored) = stored.filter(|&stored| *stored != settings) {
            let pairs = in_words(stored)
                .into_iter()
                .zip(in_words(&settings))
                .filter(|(then, now)| then != now);
            let differences =
                pairs.map(|((flag, then), (_, now))| format!("{flag} was {then} and is now {now}"));
            refuse!(
                "this tournament has other settings: {}; leave that out to go on with it, or give another --out",
                text::list(differences)
            );
        }
        Ok(settings)
    }

    fn schedule(&self, entrants: usize, stored: Option<Schedule>) -> Result<Schedule> {
        let kind = self.schedule.or(stored.and_then(kind_of));
        let belongings = [
            ("--rounds", self.rounds, Kind::Swiss),
            ("--groups", self.groups, Kind::Groups),
            ("--advance", self.advance, Kind::Groups),
            ("--challengers", self.challengers, Kind::Gauntlet),
        ];
        if let Some((flag, _, owner)) =
            belongings.iter().find(|(_, typed, owner)| typed.is_some() && kind != Some(*owner))
        {
            refuse!(
                "{flag} belongs to another schedule; add --schedule {}, or leave it out",
                name_of(*owner)
            );
        }
        let usual = match kind {
            Some(Kind::Groups) => Schedule::Groups {
                groups: entrants.div_ceil(6).max(2),
                advance: 2.min(entrants / 2),
            },
            Some(Kind::Knockout) => Schedule::Knockout,
            Some(Kind::Swiss) => Schedule::Swiss { rounds: default_rounds(entrants) },
            Some(Kind::Gauntlet) => Schedule::Gauntlet { challengers: 1 },
            Some(Kind::RoundRobin) | None => Schedule::RoundRobin,
        };
        let schedule =
            match self.sprt.or(stored.filter(|&stored| kind_of(stored) == kind)).unwrap_or(usual) {
                Schedule::Groups { groups, advance } => Schedule::Groups {
                    groups: self.groups.unwrap_or(groups),
                    advance: self.advance.unwrap_or(advance),
                },
                Schedule::Swiss { rounds } => {
                    Schedule::Swiss { rounds: self.rounds.map_or(rounds, |typed| typed as u32) }
                }
                Schedule::Gauntlet { challengers } => {
                    Schedule::Gauntlet { challengers: self.challengers.unwrap_or(challengers) }
                }
                other => other,
            };
        match schedule {
            Schedule::Sprt { .. }
                if entrants != 2 || self.schedule.is_some_and(|kind| kind != Kind::RoundRobin) =>
            {
                refuse!(
                    "--sprt is a match of two; give the new bot and then the old one, and no --schedule"
                )
            }
            Schedule::Swiss { rounds } if rounds > most_rounds(entrants) => {
                refuse!(
                    "{entrants} entrants can be sure of only {} Swiss rounds without a rematch; lower --rounds, or play a round robin",
                    most_rounds(entrants)
                )
            }
            Schedule::Groups { groups, advance }
                if groups * advance.max(2) > entrants || groups * advance < 2 =>
            {
                refuse!(
                    "{entrants} entrants cannot make {groups} groups of two or more that send {advance} each to a knockout; change --groups or --advance"
                )
            }
            Schedule::Gauntlet { challengers } if challengers >= entrants => {
                refuse!(
                    "{challengers} challengers among {entrants} entrants have nobody to play; lower --challengers"
                )
            }
            schedule => Ok(schedule),
        }
    }

    fn openings(
        &self,
        game: &dyn AnyGame,
        rules: &Rules,
        seed: u64,
    ) -> Result<Option<Vec<String>>> {
        Ok(Some(match (&self.opening, &self.openings) {
            (Some(typed), _) => Some(flags::opening(game, rules, typed)?.join(" "))
                .into_iter()
                .filter(|line| !line.is_empty())
                .collect(),
            (None, Some(source)) if is_balanced(source) => {
                let name = game.info().name;
                let listed = game.builtins().balanced_openings().ok_or_else(|| {
                    bad_input!("{name} has no built-in openings; give --openings a file")
                })?;
                let mut openings = read_openings(game, rules, source, listed)?;
                openings.shuffle(&mut bots::Random::seed_from_u64(seed));
                openings
            }
            (None, Some(file)) => read_openings(game, rules, file, &read_text(Path::new(file))?)?,
            (None, None) => return Ok(None),
        }))
    }
}

fn is_balanced(source: &str) -> bool {
    source.eq_ignore_ascii_case("balanced")
}

fn read_openings(game: &dyn AnyGame, rules: &Rules, file: &str, text: &str) -> Result<Vec<String>> {
    let mut openings = Vec::new();
    for (nth, (number, line)) in content_lines(text).enumerate() {
        // Every game's moves have digits, so a first line with none is a title.
        if nth == 0 && !line.contains(|c: char| c.is_ascii_digit()) {
            continue;
        } else if openings.len() == MAX_OPENINGS {
            refuse!(
                "{file} line {number}: there are more than {MAX_OPENINGS} openings, which is the limit; keep fewer"
            );
        }
        let moves = game.read_moves(rules, line.split('#').next().unwrap_or(line));
        openings
            .push(moves.map_err(|cause| bad_input!("{file} line {number}: {cause}"))?.join(" "));
    }
    if openings.is_empty() {
        refuse!("{file} holds no opening; write the moves of one on each line");
    }
    Ok(openings)
}

fn kind_of(schedule: Schedule) -> Option<Kind> {
    match schedule {
        Schedule::RoundRobin => Some(Kind::RoundRobin),
        Schedule::Groups { .. } => Some(Kind::Groups),
        Schedule::Knockout => Some(Kind::Knockout),
        Schedule::Swiss { .. } => Some(Kind::Swiss),
        Schedule::Gauntlet { .. } => Some(Kind::Gauntlet),
        Schedule::Sprt { .. } => None,
    }
}

fn name_of(kind: Kind) -> String {
    kind.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}

/// Each setting under the flag that gives it.
fn in_words(settings: &Settings) -> [(&'static str, String); 16] {
    let Settings {
        game,
        rules,
        limits,
        seed,
        schedule,
        games_per_pair,
        openings,
        isolate,
        ponder,
        cores_per_game,
        keep_files,
    } = settings;
    let time = |limit: Option<Millis>| limit.map_or("none".into(), |limit| limit.to_string());
    let switch = |on: &bool| if *on { "on" } else { "off" }.to_owned();
    let schedule = match *schedule {
        Schedule::Groups { groups, advance } => {
            format!("groups (--groups {groups} --advance {advance})")
        }
        Schedule::Swiss { rounds } => format!("swiss (--rounds {rounds})"),
        Schedule::Gauntlet { challengers } => format!("gauntlet (--challengers {challengers})"),
        Schedule::Sprt { elo0, elo1 } => format!("--sprt={elo0},{elo1}"),
        Schedule::RoundRobin => name_of(Kind::RoundRobin),
        Schedule::Knockout => name_of(Kind::Knockout),
    };
    let openings = match &openings[..] {
        [] => "none".into(),
        [only] => text::quote(only),
        many => {
            format!("a list of {} ({:08x})", many.len(), stable_hash(&[&many.join("\n")]) >> 32)
        }
    };
    [
        ("--game", game.clone()),
        ("--rule", format!("{rules:?}")),
        ("--clock", time(limits.clock)),
        ("--move-limit", time(limits.move_limit)),
        ("--init-limit", limits.init_limit.to_string()),
        ("--memory", limits.memory.to_string()),
        ("--processes", limits.processes.to_string()),
        ("--disk", limits.disk.to_string()),
        ("--seed", seed.to_string()),
        ("--schedule", schedule),
        ("--games-per-pair", games_per_pair.to_string()),
        ("--openings", openings),
        ("--isolate", switch(isolate)),
        ("--ponder", switch(ponder)),
        ("--cores-per-game", cores_per_game.to_string()),
        ("--keep-files", switch(keep_files)),
    ]
}
