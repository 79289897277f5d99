//! The job slots: a thread each, on cores of its own, playing one game after another.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::watch::EntrantWatch;
use crate::entrants::ProgramFiles;
use crate::entrants::build::builtin_build;
use crate::games::SharedGame;
use crate::model::spec::{GameSpec, Launch};
use crate::model::tournament::Play;
use crate::process::{Cores, pin_this_thread};
use crate::referee::{GameEvent, Launcher, Observer, Played, Purpose};
use crate::runner::event::{self, Reporter};
use crate::runner::setup::Setup;
use crate::runner::signals;
use crate::schedule::Fixture;
use crate::store::Ledger;
use crate::store::live::LiveGame;
use crate::support::interrupt::{self, Halt};

pub struct Job {
    pub fixture: Fixture,
    pub play: Play,
    pub spec: GameSpec,
    /// How long it may hold its slot, if other teams are waiting for a limited time.
    pub turn: Option<Duration>,
}

impl Job {
    pub fn new(ledger: &Ledger, fixture: Fixture) -> Job {
        let mut spec = ledger.tournament().game_spec(fixture);
        for (player, at) in spec.players.iter_mut().zip(fixture.seats()) {
            *player = ProgramFiles {
                entrant: &ledger.tournament().entrants[at],
                root: &ledger.folder().path,
            }
            .contestant();
            if let Launch::Builtin(_) = player.launch {
                player.build = builtin_build();
            }
        }
        Job { fixture, play: ledger.tournament().current_play(&spec.id, fixture), spec, turn: None }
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
    /// It was stopped at the end of its turn, and counts for nothing.
    Overran,
    /// It was never begun.
    Skipped,
}

pub struct Slots {
    pub finished: Receiver<(Job, Finished)>,
    jobs: Sender<Job>,
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
    _cores: Cores,
}

struct Shared {
    game: SharedGame,
    waiting: Mutex<Receiver<Job>>,
    views: Vec<LiveView>,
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
            reporter.report(event::Event::CoresInUse);
        }
        let ((jobs, waiting), (report, finished)) = (channel(), channel());
        let shared = Arc::new(Shared {
            game: ledger.game().clone(),
            waiting: Mutex::new(waiting),
            views: (0..count).map(|_| LiveView::default()).collect(),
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
        Ok(Slots { finished, jobs, shared, threads, _cores: cores })
    }

    pub fn submit(&self, job: Job) {
        // The receiver lives in `shared`, as long as we do.
        let _ = self.jobs.send(job);
    }

    pub fn abandon_waiting(&self) {
        self.shared.abandoned.store(true, Relaxed);
    }

    pub fn set_withdrawn(&self, entrants: BTreeSet<usize>) {
        *self.shared.withdrawn.lock().unwrap_or_else(PoisonError::into_inner) = entrants;
    }

    /// Lets only this many slots begin games.
    pub fn set_open(&self, count: usize) {
        if self.shared.open.swap(count, Relaxed) < count {
            self.threads.iter().for_each(|slot| slot.thread().unpark());
        }
    }

    pub fn take_changed(&self) -> bool {
        self.shared.views.iter().filter(|view| view.changed.swap(false, Relaxed)).count() > 0
    }

    pub fn in_play(&self) -> Vec<LiveGame> {
        self.shared.views.iter().filter_map(|view| view.update(|game| game.clone())).collect()
    }

    /// Returns when every bot has gone.
    pub fn close(self, stop_games: bool) {
        let _halt = stop_games.then(Halt::begin);
        drop(self.jobs);
        self.shared.closed.store(true, Relaxed);
        self.threads.iter().for_each(|slot| slot.thread().unpark());
        for thread in self.threads {
            let _ = thread.join();
        }
    }
}

impl Shared {
    fn work(&self, slot: usize, mut launcher: Launcher, report: &Sender<(Job, Finished)>) {
        // On its bots' cores, the referee neither wakes another core nor takes another game's time.
        pin_this_thread(&launcher.conditions.cores);
        while !self.closed.load(Relaxed) {
            if slot >= self.open.load(Relaxed) {
                // A resting slot gives up its sandboxes, to ease the shortage.
                launcher = Launcher::new(launcher.conditions.clone(), launcher.purpose);
                thread::park();
                continue;
            }
            let Ok(job) = self.waiting.lock().unwrap_or_else(PoisonError::into_inner).recv() else {
                return;
            };
            let finished = if self.is_skipped(&job) {
                Finished::Skipped
            } else {
                let end = job.turn.map(|turn| Instant::now() + turn);
                match interrupt::until(end, || self.play(&job, &mut launcher, &self.views[slot])) {
                    Ok(Some(played)) => Finished::Played(played),
                    Ok(None) => Finished::Overran,
                    Err(cause) => Finished::Void(cause),
                }
            };
            self.views[slot].update(|game| *game = None);
            self.views[slot].changed.store(true, Relaxed);
            let _ = report.send((job, finished));
        }
    }

    fn is_skipped(&self, job: &Job) -> bool {
        let withdrawn = self.withdrawn.lock().unwrap_or_else(PoisonError::into_inner);
        signals::is_stopping()
            || self.abandoned.load(Relaxed)
            || job.fixture.pair.iter().any(|entrant| withdrawn.contains(entrant))
    }

    fn play(&self, job: &Job, launcher: &mut Launcher, view: &LiveView) -> Result<Box<Played>> {
        self.watch.require_unchanged(job.fixture.seats())?;
        let played = self.game.play(&job.spec, launcher, view)?;
        self.watch.rule_out(job.fixture.seats(), &played)?;
        Ok(Box::new(played))
    }
}

/// What spectators see of a slot.
#[derive(Default)]
struct LiveView {
    game: Mutex<Option<LiveGame>>,
    changed: AtomicBool,
}

impl LiveView {
    fn update<T>(&self, change: impl FnOnce(&mut Option<LiveGame>) -> T) -> T {
        change(&mut self.game.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Observer for LiveView {
    fn notice(&self, event: GameEvent) {
        match event {
            GameEvent::Started { spec, so_far } => {
                self.update(|game| *game = Some(LiveGame::begun(spec, so_far)))
            }
            GameEvent::Ready => {
                self.update(|game| game.iter_mut().for_each(LiveGame::start_clocks))
            }
            GameEvent::Moved { played, .. } => {
                self.update(|game| game.iter_mut().for_each(|game| game.add(played)))
            }
            GameEvent::Stderr { .. } | GameEvent::Prompt { .. } | GameEvent::Notice(_) => return,
        }
        self.changed.store(true, Relaxed);
    }
}
