//! Builds two players and plays one game between them, with no results folder.

use anyhow::Result;
use bots::game::Seat;
use tempfile::TempDir;

use crate::entrants::build;
use crate::entrants::read::enrol;
use crate::games::SharedGame;
use crate::model::{ClassSettings, Contestant, GameSpec, Habits, Launch};
use crate::process::{Cores, scratch_folder};
use crate::referee::fault::Fault;
use crate::referee::{self, Notice, Observer, Played, Purpose};
use crate::runner::enrol::class_settings;
use crate::runner::enrol::rehearsal::rehearse;
use crate::runner::event::Reporter;
use crate::runner::openings::typed_opening;
use crate::runner::settings::GameChoices;
use crate::runner::setup::Setup;
use crate::support::{quote, refuse, slug};

/// A game whose players are built.
pub struct PreparedGame {
    pub game: SharedGame,
    pub spec: GameSpec,
    setup: Setup,
    purpose: Purpose,
    /// Whether the bots are kept to cores of their own.
    is_pinned: bool,
    _builds: TempDir,
}

/// Builds the players. By default the game is untimed and not isolated, and has a fresh seed.
pub fn prepare(
    players: [&str; 2],
    opening: &str,
    choices: &GameChoices,
    class: &ClassSettings,
    reporter: &dyn Reporter,
) -> Result<PreparedGame> {
    let mut defaults = choices.defaults();
    defaults.limits.clock = None;
    defaults.isolation.isolate = false;
    defaults.isolation.ponder = choices.isolation.isolate != Some(true);
    defaults.seed = rand::random::<u32>().into();
    let settings = choices.over(defaults)?;
    let opening = typed_opening(&*settings.game, &settings.rules, opening)?;

    let (reader, here) = (settings.player_reader(None), std::env::current_dir()?);
    class_settings::validate(class)?;
    let submissions = players.iter().map(|player| reader.read_named(player, &here));
    let changes =
        enrol(&mut [], submissions.collect::<Result<_>>()?, &[], &ClassSettings::default())?;
    let submissions = Seat::BOTH.map(|seat| &changes[seat as usize].submission);
    let builds = scratch_folder()?;
    let origins = submissions.iter().map(|submission| &submission.origin);
    let setup = Setup::new(
        settings,
        builds.path(),
        origins,
        class.overlay.iter().cloned().collect(),
        reporter,
    )?;
    let build = |seat: Seat| -> Result<Contestant> {
        let entrant = build::prepare(setup.build_context(class), submissions[seat].clone(), 0)?;
        setup.report_build(&entrant, reporter);
        Ok(entrant.contestant)
    };
    let players = [build(Seat::First)?, build(Seat::Second)?];
    let id = format!("{}-{}", slug(&players[0].name), slug(&players[1].name));
    let plays_itself = submissions[0].origin.place == submissions[1].origin.place
        && submissions.iter().all(|submission| !submission.name_is_given);
    Ok(PreparedGame {
        game: setup.settings.game.clone(),
        spec: GameSpec {
            limits_a_persons_move: choices.limits.move_limit.is_some(),
            ..setup.game_spec(id, players, opening)
        },
        purpose: if plays_itself { Purpose::SelfPlay } else { Purpose::Ordinary },
        is_pinned: setup.settings.isolation.isolate || choices.isolation.cores_per_game.is_some(),
        setup,
        _builds: builds,
    })
}

impl PreparedGame {
    pub fn play(&self, observer: &dyn Observer) -> Result<Played> {
        let claim =
            self.is_pinned.then(|| Cores::claim(1, self.setup.settings.isolation.cores_per_game));
        let cores = claim.as_ref().map(|cores| cores.of_slot(0)).unwrap_or_default();
        let (mut spec, mut launcher) =
            (self.spec.clone(), self.setup.launcher(cores, self.purpose));
        let mut played = self.game.play(&spec, &mut launcher, observer)?;
        // A rehearsal before every single game would keep a student waiting, and nothing hangs on
        // one. So here it comes only after a bot has passed the memory limit.
        while let Some(seat) =
            Seat::BOTH.into_iter().find(|&seat| may_size_itself(&spec, &played, seat))
        {
            let habits = rehearse(&self.setup, &spec.players[seat])?.habits;
            spec.players[seat].launch.set_habits(Some(Habits { needs_watching: true, ..habits }));
            if habits.limits_address_space {
                let name = spec.players[seat].name.clone();
                observer.notice(referee::GameEvent::Notice(&Notice::StartingAgain { name }));
                played = self.game.play(&spec, &mut launcher, observer)?;
            }
        }
        for (player, fault) in self.spec.players.iter().zip(&played.faults) {
            if let Some(Fault::NoOpenings { how_to_opt_in }) = *fault {
                refuse!(
                    "{} cannot start from an opening; leave out --opening or, {how_to_opt_in}",
                    quote(&player.name)
                );
            }
        }
        Ok(played)
    }
}

/// Whether this bot is unrehearsed and passed the memory limit, in a game that can start again.
fn may_size_itself(spec: &GameSpec, played: &Played, seat: Seat) -> bool {
    // Nobody can be asked to play a game again by hand.
    let can_repeat = match spec.players[seat.other()].launch {
        Launch::Guest(_) => false,
        Launch::Human => played.record.moves.len() <= spec.opening.len(),
        _ => true,
    };
    let is_new = matches!(&spec.players[seat].launch, Launch::Program(one) if one.habits.is_none());
    can_repeat && is_new && matches!(played.faults[seat], Some(Fault::Memory { .. }))
}
