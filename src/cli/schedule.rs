//! The flags of a tournament's schedule. Each schedule's name and parameters come from its own file.

use std::collections::BTreeMap;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, value_parser};

use super::flags::count;
use crate::runner::{OpeningChoice, TournamentChoices};
use crate::schedule::{Schedule, ScheduleChoices, Sprt};

#[derive(Args)]
#[command(next_help_heading = "Schedule")]
pub struct ScheduleFlags {
    /// Who plays whom. Entrants are seeded in the order given [default: round-robin]
    #[arg(long, ignore_case = true, value_parser = names())]
    schedule: Option<String>,

    /// Games in each meeting; colours alternate [default: 2, or two for each opening of a file]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000_000))]
    games_per_pair: Option<u32>,

    #[command(flatten)]
    openings: OpeningFlags,

    #[command(flatten)]
    parameters: Parameters,

    /// Stop as soon as it is clear whether the first of two entrants is ELO0 or ELO1 better [default: 0,50]
    #[arg(long, value_name = "ELO0,ELO1", num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = hypotheses)]
    sprt: Option<Sprt>,
}

#[derive(Args)]
pub struct OpeningFlags {
    /// Forced first moves of every game, as in "f5 d6"
    #[arg(long, value_name = "MOVES", overrides_with = "openings")]
    opening: Option<String>,

    /// A file with an opening on each line, or the built-in list; a pair plays each from both sides
    #[arg(long, value_name = "FILE|balanced")]
    openings: Option<String>,
}

impl ScheduleFlags {
    pub fn choices(&self) -> TournamentChoices {
        TournamentChoices {
            schedule: ScheduleChoices {
                name: self.schedule.clone(),
                implied: self.sprt.map(Schedule::Sprt),
                parameters: self.parameters.0.clone(),
            },
            games_per_pair: self.games_per_pair,
            openings: self.openings.choice(),
        }
    }
}

impl OpeningFlags {
    pub fn choice(&self) -> Option<OpeningChoice> {
        Some(match (&self.opening, &self.openings) {
            (Some(moves), _) => OpeningChoice::Moves(moves.clone()),
            (_, Some(name)) if name.eq_ignore_ascii_case("balanced") => OpeningChoice::Balanced,
            (_, file) => OpeningChoice::File(file.clone()?),
        })
    }
}

fn names() -> impl TypedValueParser<Value = String> {
    let value = |schedule: Schedule| {
        let value = PossibleValue::new(schedule.kind().name()?);
        Some(schedule.kind().about().into_iter().fold(value, PossibleValue::help))
    };
    PossibleValuesParser::new(Schedule::all(2).into_iter().filter_map(value))
        .map(|name| name.to_lowercase())
}

fn hypotheses(text: &str) -> Result<Sprt, &'static str> {
    let read = |(elo0, elo1): (&str, &str)| {
        Some(Sprt { elo0: elo0.trim().parse().ok()?, elo1: elo1.trim().parse().ok()? })
    };
    let test = if text == "true" { Some(Sprt::USUAL) } else { text.split_once(',').and_then(read) };
    test.filter(|test| -1000.0 <= test.elo0 && test.elo0 < test.elo1 && test.elo1 <= 1000.0)
        .ok_or("give two numbers within 1000 of zero, the smaller first, as in --sprt=0,50")
}

/// A flag for each parameter of any schedule, and the values that were typed.
struct Parameters(BTreeMap<&'static str, usize>);

/// The key and the help text of every schedule's parameters.
fn declared() -> impl Iterator<Item = (&'static str, &'static str)> {
    Schedule::all(2).into_iter().flat_map(|mut schedule| {
        schedule.kind_mut().parameters().iter().map(|one| (one.key, one.about)).collect::<Vec<_>>()
    })
}

impl Args for Parameters {
    fn augment_args(command: Command) -> Command {
        let flag =
            |(key, about)| Arg::new(key).long(key).value_name("N").value_parser(count).help(about);
        command.args(declared().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Parameters::augment_args(command)
    }
}

impl FromArgMatches for Parameters {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Parameters(
            declared().filter_map(|(key, _)| Some((key, *matches.get_one(key)?))).collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Parameters::from_arg_matches(matches).map(|typed| self.0.extend(typed.0))
    }
}
