//! The one set-up behind `play`, `check` and `tournament`: how entrants are built and bots launched.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::event::{Event, Reporter};
use super::settings::GameSettings;
use crate::entrants::build::BuildContext;
use crate::entrants::hidden_paths;
use crate::games::Package;
use crate::model::class::ClassSettings;
use crate::model::entrant::Origin;
use crate::model::spec::{Contestant, GameSpec};
use crate::process::{Mechanisms, lift_inherited_limits};
use crate::referee::{Conditions, Launcher, Purpose};
use crate::store::Ledger;

#[derive(Clone)]
pub struct Setup {
    pub settings: GameSettings,
    /// The results folder, or a scratch folder that stands in for it.
    pub root: PathBuf,
    pub mechanisms: Mechanisms,
    hidden: Arc<Vec<PathBuf>>,
    places: Arc<[String]>,
}

impl Setup {
    /// Finds the isolation that this machine offers. `origins` are those of all the entrants.
    pub fn new<'a>(
        settings: GameSettings,
        root: &Path,
        origins: impl Iterator<Item = &'a Origin> + Clone,
        reporter: &dyn Reporter,
    ) -> Result<Setup> {
        lift_inherited_limits();
        settings.game.require_runnable()?;
        let mut mechanisms = Mechanisms::NONE;
        if settings.isolation.isolate {
            mechanisms = Mechanisms::available()?;
            if let open @ [_, ..] = &mechanisms.not_enforced()[..] {
                reporter.report(Event::NotEnforced(open));
            }
        }
        let places = origins.clone().map(|origin| origin.place.clone()).collect();
        let hidden = Arc::new(hidden_paths(root, origins));
        let game_folder = settings.game.package().and_then(|package| package.folder.clone());
        let setup = Setup { settings, root: root.to_owned(), mechanisms, hidden, places };
        Ok(setup.hiding_game_in(game_folder.as_deref().filter(|folder| !folder.starts_with(root))))
    }

    /// Keeps bots from reading a course's rules in this folder.
    pub fn hiding_game_in(mut self, folder: Option<&Path>) -> Setup {
        let hidden = Arc::make_mut(&mut self.hidden);
        let mut rules = folder.map(Package::private_paths).unwrap_or_default();
        // Part of a folder cannot be hidden along with the whole.
        rules.retain(|path| {
            hidden.iter().all(|known| !path.starts_with(known) && !known.starts_with(path))
        });
        hidden.extend(rules);
        self
    }

    pub fn of_tournament(ledger: &Ledger, reporter: &dyn Reporter) -> Result<Setup> {
        let origins = ledger.tournament.origins();
        let settings = GameSettings::stored(&ledger.tournament.settings, &ledger.folder.path)?;
        let setup = Setup::new(settings, &ledger.folder.path, origins, reporter)?;
        Ok(setup.hiding_game_in(ledger.tournament.game_source.as_deref()))
    }

    pub fn build_context<'a>(&'a self, class: &'a ClassSettings) -> BuildContext<'a> {
        BuildContext {
            root: &self.root,
            game: &*self.settings.game,
            rules: &self.settings.rules,
            mechanisms: self.mechanisms,
            hidden: &self.hidden,
            places: &self.places,
            class,
        }
    }

    /// With no `cores`, bots may run on any.
    pub fn launcher(&self, cores: Vec<usize>, purpose: Purpose) -> Launcher {
        let isolation = self.settings.isolation;
        let conditions = Conditions {
            mechanisms: self.mechanisms,
            freeze: !isolation.ponder,
            cores,
            hidden: Arc::clone(&self.hidden),
            root: self.root.clone(),
            keep_files: isolation.keep_files && purpose != Purpose::StartOnly,
        };
        Launcher::new(conditions, purpose)
    }

    /// A game outside any schedule.
    pub fn game_spec(
        &self,
        id: String,
        players: [Contestant; 2],
        opening: Vec<String>,
    ) -> GameSpec {
        let GameSettings { ref rules, limits, seed, .. } = self.settings;
        GameSpec {
            id,
            rules: rules.clone(),
            limits,
            seed,
            opening,
            players,
            limits_a_persons_move: false,
        }
    }
}
