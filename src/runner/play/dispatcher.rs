//! Plays missing games on this machine: hands them to the job slots, and stores the results.

use std::collections::HashSet;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::ahead::Ahead;
use super::queue::{Queue, Share};
use super::slots::{DealtGame, Finished, Slots};
use super::standings_writer::StandingsWriter;
use super::throttle::Throttle;
use super::turns::Turns;
use super::voids::Voids;
use crate::process::Cores;
use crate::referee::{Played, Purpose};
use crate::runner::enrol::preflight::Held;
use crate::runner::event::{Event, Reporter};
use crate::runner::order::{BACKLOG, Outlook};
use crate::runner::setup::Setup;
use crate::runner::signals;
use crate::runner::time_budget::TimeBudget;
use crate::schedule::Fixture;
use crate::store::{Entry, Journal, Ledger, StoredGame, live};
use crate::support::interrupt::{self, Interrupted};

/// Games that end in quicker succession than this share a sync of the disk.
const BETWEEN_SYNCS: Duration = Duration::from_millis(20);
const TICK: Duration = Duration::from_millis(40);

/// Returns when nothing is missing, or fails with what kept it from getting there.
///
/// With a `share` this process is a worker, which plays only that share and leaves the standings to
/// others. The games of the entrants that are `held` are left unplayed. A `budget` only
/// decides the order of the games, and the caller has to stop the run at its end.
pub fn play_missing(
    ledger: &mut Ledger,
    setup: &Setup,
    jobs: usize,
    share: Option<Share>,
    held: Held,
    budget: Option<TimeBudget>,
    reporter: &dyn Reporter,
) -> Result<()> {
    let journal = Journal::new(ledger.folder());
    let purpose = if share.is_some() { Purpose::OnCluster } else { Purpose::Ordinary };
    let is_autograder = !ledger.tournament().policy().students_meet;
    let turns = budget.filter(|_| is_autograder).map(|budget| Turns::new(budget, jobs));
    let own_cores = Cores::capacity() / setup.settings.isolation.cores_per_game;
    let plays_ahead = is_autograder && share.is_none();
    let mut dispatcher = Dispatcher {
        slots: Slots::start(ledger, setup, jobs, purpose, reporter)?,
        poster: live::Poster::new(ledger.folder(), &journal.writer),
        writer: StandingsWriter::new(ledger, share.is_none(), reporter)?,
        queue: Queue::new(ledger, share.unwrap_or(Share::WHOLE), Outlook { slots: jobs, budget }),
        jobs,
        turns,
        ahead: Ahead::default(),
        slots_for_ahead: if plays_ahead { own_cores } else { 0 },
        reporter,
        handed_out: HashSet::new(),
        voids: Voids::among(ledger.tournament().students().collect()),
        held,
        throttle: Throttle::new(jobs),
        last_void: None,
        journal,
        ledger,
    };
    let played = dispatcher.play();
    let Dispatcher { slots, writer, ledger, .. } = dispatcher;
    slots.close(played.is_err());
    writer.finish(ledger, played)
}

struct Dispatcher<'a> {
    ledger: &'a mut Ledger,
    journal: Journal,
    slots: Slots,
    poster: live::Poster,
    writer: StandingsWriter<'a>,
    reporter: &'a dyn Reporter,
    queue: Queue,
    /// When the teams share a budget of time, this deals the games and the queue does not. It
    /// has no backlog, so that each choice uses the latest times.
    turns: Option<Turns>,
    jobs: usize,
    ahead: Ahead,
    /// A game is played ahead only while fewer than this many are handed out, so that it never
    /// takes a core from one that counts.
    slots_for_ahead: usize,
    handed_out: HashSet<Fixture>,
    voids: Voids,
    held: Held,
    throttle: Throttle,
    last_void: Option<anyhow::Error>,
}

impl Dispatcher<'_> {
    fn play(&mut self) -> Result<()> {
        let (mut posted_at, mut next_sync) = (Instant::now(), Instant::now());
        loop {
            self.slots.set_withdrawn(self.ledger.withdrawn());
            self.store_released()?;
            self.hand_out();
            self.hand_out_ahead();
            if self.handed_out.is_empty() {
                return self.conclude();
            }
            match self.slots.finished.recv_timeout(TICK) {
                Ok(first) => {
                    self.store(self.gather(first, next_sync))?;
                    next_sync = Instant::now() + BETWEEN_SYNCS;
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => bail!("the job slots have stopped"),
            }
            let since_post = posted_at.elapsed();
            if since_post >= TICK && (self.slots.take_changed() || since_post >= live::HEARTBEAT) {
                self.poster.post(self.slots.in_play());
                posted_at = Instant::now();
            }
            self.writer.keep_current(self.ledger)?;
        }
    }

    /// Waits for more games to end, but not so long that a slot could run out of work.
    fn gather(&self, first: (DealtGame, Finished), until: Instant) -> Vec<(DealtGame, Finished)> {
        let finished = &self.slots.finished;
        let next = || finished.recv_timeout(until.saturating_duration_since(Instant::now())).ok();
        let awaited = std::iter::from_fn(next).take((self.handed_out.len() - 1).min(BACKLOG / 2));
        [first].into_iter().chain(awaited).chain(finished.try_iter()).collect()
    }

    fn hand_out(&mut self) {
        while self.handed_out.len() < self.jobs + self.queue.backlog() && !signals::is_stopping() {
            let wanted = |fixture: &Fixture| {
                !self.handed_out.contains(fixture)
                    && !self.ahead.has(fixture)
                    && self.voids.is_worth_trying(fixture)
                    && !fixture.pair.iter().any(|entrant| self.held.contains_key(entrant))
            };
            let next = match &self.turns {
                Some(turns) => turns.next(self.ledger, wanted),
                None => self.queue.next(self.ledger, wanted).map(|fixture| (fixture, None)),
            };
            let Some((fixture, turn)) = next else { return };
            self.handed_out.insert(fixture);
            self.slots.submit(DealtGame { turn, ..DealtGame::new(self.ledger, fixture) });
        }
    }

    fn hand_out_ahead(&mut self) {
        while self.handed_out.len() < self.slots_for_ahead.min(self.throttle.open())
            && !signals::is_stopping()
            && let Some(dealt) = self.ahead.deal(self.ledger, &self.handed_out)
        {
            self.handed_out.insert(dealt.fixture);
            self.slots.submit(dealt);
        }
    }

    /// Stores the games that were played ahead and are now asked for. Each may lead to another.
    fn store_released(&mut self) -> Result<()> {
        loop {
            let released = self.ahead.release(self.ledger);
            if released.is_empty() {
                return Ok(());
            }
            self.store(released)?;
        }
    }

    fn store(&mut self, batch: Vec<(DealtGame, Finished)>) -> Result<()> {
        // Read the other journals first, so that a game which is stored there is not stored again.
        self.ledger.refresh()?;
        let mut entries = Vec::new();
        for ended in batch {
            self.handed_out.remove(&ended.0.fixture);
            let Some((dealt, finished)) = self.ahead.hold(ended) else { continue };
            match finished {
                Finished::Played(played) if dealt.is_still_needed(self.ledger) => {
                    entries.push(self.entry(&dealt, *played)?);
                    self.throttle.note_good_game();
                    self.voids.note_good_game(dealt.fixture);
                }
                Finished::Void(cause) if !cause.is::<Interrupted>() => {
                    self.note_void(&dealt, cause)
                }
                Finished::Overran => {
                    if let Some(turns) = &mut self.turns {
                        turns.note_overrun(dealt.fixture);
                    }
                }
                _ => self.queue.look_again(),
            }
        }
        self.slots.set_open(self.throttle.open());
        if !entries.is_empty() {
            self.journal.append(&entries)?;
            self.ledger.follow(&[self.journal.path()])?;
            if self.queue.is_settled(self.ledger) {
                self.slots.abandon_waiting();
            }
        }
        if self.voids.machine_seems_broken() { self.conclude() } else { Ok(()) }
    }

    /// Writes the game's logs, and gives the journal entry that names them.
    fn entry(&mut self, dealt: &DealtGame, played: Played) -> Result<Entry> {
        let mut logs = [None, None];
        for (seat, player) in played.record.players.iter().enumerate() {
            logs[seat] =
                self.journal.write_log(&dealt.spec.id, &player.seat, &played.logs[seat])?;
        }
        self.reporter.report(Event::Stored(&played.record));
        Ok(Entry::Game(Box::new(StoredGame::new(dealt.fixture, dealt.play, logs, played.record))))
    }

    fn note_void(&mut self, dealt: &DealtGame, cause: anyhow::Error) {
        self.reporter.report(Event::Void { game: &dealt.spec.id, cause: &cause });
        self.voids.note_void(dealt.fixture);
        self.throttle.note_void();
        self.last_void = Some(cause);
        self.queue.look_again();
    }

    /// Ends the run. If games are still missing, it fails with the reason.
    fn conclude(&mut self) -> Result<()> {
        if self.queue.missing(self.ledger).next().is_none() {
            return Ok(());
        }
        interrupt::check()?;
        let cause = self.held.pop_first().map(|(_, cause)| cause).or(self.last_void.take());
        match cause.filter(|_| !signals::is_stopping()) {
            Some(cause) => Err(cause.context("some games could not be played")),
            None => Err(Interrupted.into()),
        }
    }
}
