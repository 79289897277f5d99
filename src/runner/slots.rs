//! The job slots: a thread each, on cores of its own, playing one game after another.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use super::{Run, conditions, signals};
use crate::entrants;
use crate::games::SharedGame;
use crate::model::record::now_ms;
use crate::model::spec::{GameSpec, Launch};
use crate::process::{Cores, pin_this_thread};
use crate::referee::{Conditions, Event, Launcher, Observer, Played};
use crate::schedule::Fixture;
use crate::store::Ledger;
use crate::store::live::LiveGame;
use crate::support::interrupt;

pub struct Job {
    pub fixture: Fixture,
    pub revisions: [u32; 2],
    pub spec: GameSpec,
}

impl Job {
    pub fn new(ledger: &Ledger, fixture: Fixture) -> Job {
        let mut spec = fixture.spec(&ledger.tournament);
        for (player, entrant) in spec.players.iter_mut().zip(fixture.seats()) {
            if let Some(reason) = ledger.withdrawal(entrant) {
                player.launch = Launch::Broken(format!("it was withdrawn ({reason})"));
            }
            if let Launch::Builtin(_) = player.launch {
                player.build = entrants::builtin_build();
            }
        }
        let revisions = fixture.seats().map(|entrant| ledger.tournament.entrants[entrant].revision);
        Job { fixture, revisions, spec }
    }
}

pub enum Finished {
    Played(Box<Played>),
    Void(anyhow::Error),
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
    boards: Vec<Board>,
    /// For each entrant that runs where it lies, its file as it was when the run began.
    live_files: Vec<Option<(PathBuf, Stamp)>>,
    /// Slots from this number up stop after their game.
    open: AtomicUsize,
    abandoned: AtomicBool,
}

type Stamp = Option<(u64, SystemTime)>;

fn stamp(file: &PathBuf) -> Stamp {
    fs::metadata(file).and_then(|file| Ok((file.len(), file.modified()?))).ok()
}

impl Slots {
    pub fn start(ledger: &Ledger, run: Run) -> Result<Slots> {
        let tournament = &ledger.tournament;
        let common = conditions(&ledger.folder.path, &tournament.settings, &tournament.entrants)?;
        let cores = Cores::claim(run.jobs, tournament.settings.cores_per_game);
        if cores.crowded && run.jobs * tournament.settings.cores_per_game <= Cores::capacity() {
            crate::support::output::warn(
                "another testgame is using some of these cores, so bots will think more slowly",
            );
        }
        let ((jobs, waiting), (report, finished)) = (channel(), channel());
        let files = tournament.entrants.iter().map(|entrant| entrant.origin.live_file.as_ref());
        let shared = Arc::new(Shared {
            game: ledger.game.clone(),
            waiting: Mutex::new(waiting),
            boards: (0..run.jobs).map(|_| Board::default()).collect(),
            live_files: files.map(|file| file.map(|file| (file.clone(), stamp(file)))).collect(),
            open: AtomicUsize::new(run.jobs),
            abandoned: AtomicBool::new(false),
        });
        let start = |slot| {
            let conditions = Conditions {
                cores: cores.of_slot(slot),
                on_cluster: run.shard.is_some(),
                ..common.clone()
            };
            let (shared, report) = (Arc::clone(&shared), report.clone());
            let started =
                thread::Builder::new().spawn(move || shared.work(slot, conditions, &report));
            started.context("cannot start a thread; use fewer --jobs")
        };
        let threads = (0..run.jobs).map(start).collect::<Result<_>>()?;
        Ok(Slots { finished, jobs, shared, threads, _cores: cores })
    }

    pub fn submit(&self, job: Job) {
        // The receiver lives in `shared`, as long as we do.
        let _ = self.jobs.send(job);
    }

    pub fn abandon_waiting(&self) {
        self.shared.abandoned.store(true, Relaxed);
    }

    pub fn retire_one_if(&self, needed: bool) {
        let open = self.shared.open.load(Relaxed);
        self.shared.open.store((open - usize::from(needed)).max(1), Relaxed);
    }

    pub fn take_changed(&self) -> bool {
        self.shared.boards.iter().filter(|board| board.changed.swap(false, Relaxed)).count() > 0
    }

    pub fn in_play(&self) -> Vec<LiveGame> {
        self.shared.boards.iter().filter_map(|board| board.update(|game| game.clone())).collect()
    }

    /// Returns when every bot has gone.
    pub fn close(self, stop_games: bool) {
        if stop_games {
            interrupt::raise();
        }
        drop(self.jobs);
        for thread in self.threads {
            let _ = thread.join();
        }
    }
}

impl Shared {
    fn work(&self, slot: usize, conditions: Conditions, report: &Sender<(Job, Finished)>) {
        // Beside its bots, a move costs no wake-up of another core, and none of another game's time.
        pin_this_thread(&conditions.cores);
        let mut launcher = Launcher::new(conditions);
        while slot < self.open.load(Relaxed) {
            let Ok(job) = self.waiting.lock().unwrap_or_else(PoisonError::into_inner).recv() else {
                return;
            };
            let finished = if signals::is_stopping() || self.abandoned.load(Relaxed) {
                Finished::Skipped
            } else {
                self.play(&job, &mut launcher, &self.boards[slot])
                    .map_or_else(Finished::Void, Finished::Played)
            };
            self.boards[slot].update(|game| *game = None);
            self.boards[slot].changed.store(true, Relaxed);
            let _ = report.send((job, finished));
        }
    }

    fn play(&self, job: &Job, launcher: &mut Launcher, board: &Board) -> Result<Box<Played>> {
        self.check_unchanged(job)?;
        let played = self.game.play(&job.spec, launcher, board)?;
        if played.faults.iter().any(Option::is_some) {
            // Either of these can be the true cause of what looks like a forfeit.
            interrupt::check()?;
            self.check_unchanged(job)?;
        }
        Ok(Box::new(played))
    }

    fn check_unchanged(&self, job: &Job) -> Result<()> {
        for (file, then) in
            job.fixture.pair.iter().filter_map(|&entrant| self.live_files.get(entrant)?.as_ref())
        {
            ensure!(
                stamp(file) == *then,
                "{} changed during the run; put it back, or use --rerun",
                file.display()
            );
        }
        Ok(())
    }
}

/// What spectators see of a slot.
#[derive(Default)]
struct Board {
    game: Mutex<Option<LiveGame>>,
    changed: AtomicBool,
}

impl Board {
    fn update<T>(&self, change: impl FnOnce(&mut Option<LiveGame>) -> T) -> T {
        change(&mut self.game.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Observer for Board {
    fn notice(&self, event: Event) {
        match event {
            Event::Started { spec } => self.update(|game| *game = Some(LiveGame::opening(spec))),
            Event::Moved { played, .. } => self.update(|game| {
                if let Some(game) = game {
                    game.moves.push(played.clone());
                    game.asked_at_ms = now_ms();
                }
            }),
            Event::Stderr { .. } | Event::Prompt { .. } | Event::Notice(_) => return,
        }
        self.changed.store(true, Relaxed);
    }
}
