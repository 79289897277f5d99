//! The job slots: a thread each, on cores of its own, playing one game after another.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::watch::EntrantWatch;
use crate::entrants::ProgramFiles;
use crate::entrants::build::builtin_build;
use crate::games::SharedGame;
use crate::model::{GameSpec, Launch, Play};
use crate::process::{Cores, pin_this_thread};
use crate::referee::{GameEvent, Launcher, Notice, Observer, Played, Purpose};
use crate::runner::event::Reporter;
use crate::runner::setup::Setup;
use crate::runner::signals;
use crate::schedule::Fixture;
use crate::store::Ledger;
use crate::store::live::LiveGame;
use crate::support::interrupt::{self, Halt, StopFlag};
use crate::support::threads::lock;

/// A game that has been handed to the slots.
pub struct DealtGame {
    pub fixture: Fixture,
    pub play: Play,
    pub spec: GameSpec,
    /// How long the game may hold its slot, if teams share a budget of time.
    pub turn: Option<Duration>,
    /// Ends the game early, as an interruption does.
    pub stop: StopFlag,
}

impl DealtGame {
    pub fn new(ledger: &Ledger, fixture: Fixture) -> DealtGame {
        let mut spec = ledger.tournament().game_spec(fixture);
        for (player, at) in spec.players.iter_mut().zip(fixture.seats()) {
            let entrant = &ledger.tournament().entrants[at];
            *player = ProgramFiles { entrant, root: &ledger.folder().path }.contestant();
            if let Launch::Builtin(_) = player.launch {
                player.build = builtin_build();
            }
        }
        DealtGame {
            fixture,
            play: ledger.tournament().current_play(&spec.id, fixture),
            spec,
            turn: None,
            stop: StopFlag::default(),
        }
    }

    /// False if another process has stored the game, or a team was withdrawn or rerun meanwhile.
    pub fn is_still_needed(&self, ledger: &Ledger) -> bool {
        ledger.is_missing(self.fixture)
            && self.play == ledger.tournament().current_play(&self.spec.id, self.fixture)
    }
}

pub enum Finished {
    Played(Box<Played>),
    Void(anyhow::Error),
    /// The game was stopped at the end of its turn, and counts for nothing.
    Overran,
    /// The game was never begun.
    Skipped,
}

pub struct Slots {
    pub finished: Receiver<(DealtGame, Finished)>,
    to_play: Sender<DealtGame>,
    shared: Arc<SlotsState>,
    threads: Vec<JoinHandle<()>>,
    _cores: Cores,
}

/// What the slots' threads share with each other and with the dispatcher.
struct SlotsState {
    game: SharedGame,
    waiting: Mutex<Receiver<DealtGame>>,
    live: Vec<LiveSlot>,
    watch: EntrantWatch,
    /// Slots from this number up rest after their game.
    open: AtomicUsize,
    closed: AtomicBool,
    /// Entrants whose waiting games are not begun.
    withdrawn: Mutex<BTreeSet<usize>>,
    abandoned: AtomicBool,
}

impl Slots {
    pub fn start(
        ledger: &Ledger,
        setup: &Setup,
        count: usize,
        purpose: Purpose,
        reporter: &dyn Reporter,
    ) -> Result<Slots> {
        let per_game = setup.settings.isolation.cores_per_game;
        let cores = Cores::claim(count, per_game);
        if cores.crowded && count * per_game <= Cores::capacity() {
            reporter.warn(
                "another testgame is using some of these cores, so bots will think more slowly",
            );
        }
        let (to_play, waiting) = channel();
        let (report, finished) = channel();
        let shared = Arc::new(SlotsState {
            game: ledger.game().clone(),
            waiting: Mutex::new(waiting),
            live: (0..count).map(|_| LiveSlot::default()).collect(),
            watch: EntrantWatch::begin(ledger, setup),
            open: AtomicUsize::new(count),
            closed: AtomicBool::new(false),
            withdrawn: Mutex::default(),
            abandoned: AtomicBool::new(false),
        });
        let start = |slot| {
            let launcher = setup.launcher(cores.of_slot(slot), purpose);
            let (shared, report) = (Arc::clone(&shared), report.clone());
            let started =
                thread::Builder::new().spawn(move || shared.work(slot, launcher, &report));
            started.context("cannot start a thread; use fewer --jobs")
        };
        let threads = (0..count).map(start).collect::<Result<_>>()?;
        Ok(Slots { finished, to_play, shared, threads, _cores: cores })
    }

    pub fn submit(&self, dealt: DealtGame) {
        // Sending cannot fail, since `self.shared` owns the receiver.
        let _ = self.to_play.send(dealt);
    }

    pub fn abandon_waiting(&self) {
        self.shared.abandoned.store(true, Relaxed);
    }

    pub fn set_withdrawn(&self, entrants: BTreeSet<usize>) {
        *lock(&self.shared.withdrawn) = entrants;
    }

    /// Lets only this many slots begin games.
    pub fn set_open(&self, count: usize) {
        if self.shared.open.swap(count, Relaxed) < count {
            self.wake_all();
        }
    }

    fn wake_all(&self) {
        for slot in &self.threads {
            slot.thread().unpark();
        }
    }

    /// Whether any game in play has changed since the last call. It clears every slot's flag.
    pub fn take_changed(&self) -> bool {
        self.shared.live.iter().filter(|live| live.changed.swap(false, Relaxed)).count() > 0
    }

    pub fn in_play(&self) -> Vec<LiveGame> {
        self.shared.live.iter().filter_map(|live| live.game().clone()).collect()
    }

    /// Returns when every bot has gone. Games in play are finished first, unless `stop_games`.
    pub fn close(self, stop_games: bool) {
        let _halt = stop_games.then(Halt::begin);
        self.shared.closed.store(true, Relaxed);
        self.wake_all();
        drop(self.to_play);
        for thread in self.threads {
            let _ = thread.join();
        }
    }
}

impl SlotsState {
    fn work(&self, slot: usize, mut launcher: Launcher, report: &Sender<(DealtGame, Finished)>) {
        // On its bots' cores, the referee neither wakes another core nor takes another game's time.
        pin_this_thread(&launcher.conditions.cores);
        while !self.closed.load(Relaxed) {
            if slot >= self.open.load(Relaxed) {
                // A resting slot gives up its sandboxes, to ease the shortage.
                launcher = Launcher::new(launcher.conditions.clone(), launcher.purpose);
                thread::park();
                continue;
            }
            let Ok(dealt) = lock(&self.waiting).recv() else {
                return;
            };
            let finished = if self.is_skipped(&dealt) {
                Finished::Skipped
            } else {
                let end = dealt.turn.map(|turn| Instant::now() + turn);
                let play = || self.play(&dealt, &mut launcher, &self.live[slot]);
                match dealt.stop.obeyed_by(|| interrupt::until(end, play)) {
                    Ok(Some(played)) => Finished::Played(played),
                    Ok(None) => Finished::Overran,
                    Err(cause) => Finished::Void(cause),
                }
            };
            *self.live[slot].game() = None;
            self.live[slot].changed.store(true, Relaxed);
            let _ = report.send((dealt, finished));
        }
    }

    fn is_skipped(&self, dealt: &DealtGame) -> bool {
        let withdrawn = lock(&self.withdrawn);
        signals::is_stopping()
            || self.abandoned.load(Relaxed)
            || dealt.fixture.pair.iter().any(|entrant| withdrawn.contains(entrant))
    }

    fn play(
        &self,
        dealt: &DealtGame,
        launcher: &mut Launcher,
        live: &LiveSlot,
    ) -> Result<Box<Played>> {
        self.watch.require_unchanged(dealt.fixture.seats())?;
        let played = self.game.play(&dealt.spec, launcher, live)?;
        self.watch.require_fair_forfeits(dealt.fixture.seats(), &played)?;
        Ok(Box::new(played))
    }
}

/// What spectators see of a slot.
#[derive(Default)]
struct LiveSlot {
    game: Mutex<Option<LiveGame>>,
    changed: AtomicBool,
}

impl LiveSlot {
    fn game(&self) -> MutexGuard<'_, Option<LiveGame>> {
        lock(&self.game)
    }

    fn update_game(&self, change: impl FnOnce(&mut LiveGame)) {
        if let Some(game) = self.game().as_mut() {
            change(game);
        }
    }
}

impl Observer for LiveSlot {
    fn notice(&self, event: GameEvent) {
        match event {
            GameEvent::Started { spec, so_far } => {
                *self.game() = Some(LiveGame::begun(spec, so_far))
            }
            GameEvent::Ready => self.update_game(LiveGame::start_clocks),
            GameEvent::Moved { played, .. } => self.update_game(|game| game.add(played)),
            GameEvent::Notice(&Notice::Turn(turn)) => {
                self.update_game(|game| game.begin_turn(turn))
            }
            GameEvent::Stderr { .. } | GameEvent::Prompt { .. } | GameEvent::Notice(_) => return,
        }
        self.changed.store(true, Relaxed);
    }
}
