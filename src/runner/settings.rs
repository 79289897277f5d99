//! Resolves settings once: as the user chose them, or else as stored, or else the defaults.

use std::path::Path;

use anyhow::Result;

use super::openings::OpeningChoice;
use crate::entrants::Deadline;
use crate::entrants::read::PlayerReader;
use crate::games::{self, SharedGame};
use crate::model::{
    Given, Isolation, IsolationChoices, LimitChoices, Limits, Rubric, Rules, Settings, Tournament,
};
use crate::schedule::ScheduleChoices;
use crate::support::{Refusal, refusal, refuse};

/// What the user said about each game. Whatever was not said is `None`.
pub struct GameChoices {
    pub game: Option<SharedGame>,
    pub rules: Rules,
    pub limits: LimitChoices,
    pub isolation: IsolationChoices,
    /// Paths and variables that submissions are given, besides those that the folder has stored.
    pub given: Given,
    pub seed: Option<u64>,
}

/// What the user said about a tournament's games as a whole.
pub struct TournamentChoices {
    pub schedule: ScheduleChoices,
    pub games_per_pair: Option<u32>,
    pub openings: Option<OpeningChoice>,
}

/// The resolved settings that `play`, `check` and `tournament` all have.
#[derive(Clone)]
pub struct GameSettings {
    pub game: SharedGame,
    pub rules: Rules,
    pub limits: Limits,
    pub isolation: Isolation,
    pub given: Given,
    pub seed: u64,
}

impl GameSettings {
    /// The default settings for a tournament of this game.
    pub fn usual(game: SharedGame) -> GameSettings {
        let limits = game.info().limits;
        GameSettings {
            game,
            rules: Rules::new(),
            limits,
            isolation: Isolation::DEFAULT,
            given: Given::default(),
            seed: 1,
        }
    }

    /// The settings that the results folder at `root` has stored.
    pub fn stored(tournament: &Tournament, root: &Path) -> Result<GameSettings> {
        let settings = &tournament.settings;
        let Settings { ref rules, limits, isolation, seed, .. } = *settings;
        Ok(GameSettings {
            game: games::of_results(settings, root)?,
            rules: rules.clone(),
            limits,
            isolation,
            given: tournament.given.clone(),
            seed,
        })
    }

    pub fn player_reader(&self, deadline: Option<Deadline>) -> PlayerReader<'_> {
        PlayerReader { game: &*self.game, rules: &self.rules, deadline }
    }
}

/// A seed that no bot can guess. It is small enough for every JSON reader to keep whole.
pub fn secret_seed() -> u64 {
    rand::random::<u64>() >> 11
}

impl GameChoices {
    /// The default settings for a tournament of the chosen game.
    pub fn defaults(&self) -> GameSettings {
        GameSettings::usual(self.game.clone().unwrap_or_else(games::default))
    }

    /// Takes whatever was not chosen from `base`.
    pub fn over(&self, base: GameSettings) -> Result<GameSettings> {
        let game = self.game.clone().unwrap_or(base.game.clone());
        let is_same_game = game.info().name == base.game.info().name;
        let mut rules = if is_same_game { base.rules } else { Rules::new() };
        rules.extend(self.rules.clone());
        game.check_rules(&rules)?;
        let mut limits = self.limits.over(base.limits);
        // Without a clock, an increment that the user did not type is dropped.
        limits.increment =
            limits.increment.filter(|_| limits.clock.is_some() || self.limits.increment.is_some());
        if limits.clock.is_none() && limits.increment.is_some() {
            refuse!("--increment adds to a clock, and there is none; give --clock a time");
        }
        Ok(GameSettings {
            game,
            rules,
            limits,
            isolation: self.isolation.over(base.isolation),
            given: base.given.with(&self.given),
            seed: self.seed.unwrap_or(base.seed),
        })
    }
}

impl TournamentChoices {
    /// Takes whatever was not chosen from the `stored` settings.
    pub fn resolve(
        &self,
        games: &GameSettings,
        entrants: usize,
        rubric: Option<&Rubric>,
        stored: Option<&Settings>,
    ) -> Result<Settings> {
        let schedule = self.schedule.resolve(stored.map(|stored| stored.schedule), entrants)?;
        let read = |choice: &OpeningChoice| choice.read(&*games.game, &games.rules, games.seed);
        let chosen_openings = self.openings.as_ref().map(read).transpose()?;
        // Every opening of a file is played from both sides, unless the user asks for fewer games.
        let listed = match (&self.openings, &chosen_openings) {
            (Some(OpeningChoice::File(_)), Some(openings)) => openings.len() as u32,
            _ => 1,
        };
        let stored_games = stored.map(|stored| stored.games_per_pair);
        // A mended rubric may lengthen an autograder's matches, but never shortens them.
        let longest_match = rubric.and_then(|rubric| {
            let matches = rubric.objectives.iter().filter_map(|one| Some(one.goal.games()?.1));
            matches.chain(stored_games).max()
        });
        let games_per_pair = longest_match
            .or(self.games_per_pair)
            .or(stored_games)
            .or(schedule.kind().usual_games_per_pair())
            .unwrap_or(2 * listed);
        let mut openings =
            chosen_openings.or(stored.map(|stored| stored.openings.clone())).unwrap_or_default();
        openings.truncate(games_per_pair.div_ceil(2) as usize);

        let GameSettings { game, rules, limits, isolation, seed, .. } = games.clone();
        Ok(Settings {
            game: game.info().name.clone(),
            course: game.package().map(|package| package.settings.clone()),
            rules,
            limits,
            seed,
            schedule,
            games_per_pair,
            openings,
            isolation,
        })
    }
}

/// The refusal of a command whose settings are not those that its results folder has.
pub fn other_settings(stored: &Settings, chosen: &Settings) -> Refusal {
    refusal!(
        "this tournament has other settings: {}; leave that out to go on with it, or give another --out",
        stored.changes_in(chosen)
    )
}
