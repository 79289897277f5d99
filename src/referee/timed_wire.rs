//! Talks to one bot and runs its clock, while checking both bots' limits. This is the timing path.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use arrayvec::ArrayVec;
use bots::game::Seat;
use rustix::event::{PollFd, PollFlags};

use super::allowance::Allowance;
use super::player::{EXIT_PATIENCE, Stop, Wire};
use super::running_bot::RunningBot;
use super::{GameEvent, Notice, Observer, PersonAnswer};
use crate::model::{GameSpec, Launch, Limits};
use crate::process::stopwatch::own_cpu_time;
use crate::process::{Spent, Timer, wait_for_any};
use crate::support::{interrupt, quote};

/// The time between inspections is set so that they take 1% of a core, within these bounds.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(20);
const LONGEST_INTERVAL: Duration = Duration::from_millis(200);
/// A starved bot nears its deadline slowly. This keeps it from being sampled in a busy loop.
const SHORTEST_WAIT: Duration = Duration::from_millis(1);
/// Frozen bots are inspected only now and then, in case one has got round the freeze.
const ROUNDS_BETWEEN_FROZEN_INSPECTIONS: u32 = 10;
/// An opponent's death is acted on only after this much of a turn, so that a quick reply always
/// comes first and the verdict is not a race.
const DEATH_NOTICE_DELAY: Duration = Duration::from_millis(200);
/// How long a bot is waited for before we hint that it may not be ending or flushing its lines.
const HINT_DELAY: Duration = Duration::from_secs(5);
/// A wait covers each bot's stderr and keeper, one pipe of the player's, and its endpoint.
const MOST_SOURCES: usize = 6;

/// Both bots, and the state that lasts from one turn to the next. A person's seat is `None`.
pub struct SeatedBots<'a> {
    pub seats: [Option<RunningBot>; 2],
    pub observer: &'a dyn Observer,
    /// Whether each bot has replied with a move, which shows that it flushes its output.
    pub has_replied: [bool; 2],
    /// Whether each seat has somebody's program, and not a built-in, a guest or a person.
    is_program: [bool; 2],
    limits: Limits,
    next_inspection: Instant,
    inspection_rounds: u32,
    buffer: Vec<u8>,
}

impl<'a> SeatedBots<'a> {
    pub fn new(spec: &GameSpec, observer: &'a dyn Observer) -> Self {
        SeatedBots {
            seats: [None, None],
            observer,
            has_replied: [false; 2],
            is_program: spec.players.each_ref().map(|one| matches!(one.launch, Launch::Program(_))),
            limits: spec.limits,
            next_inspection: Instant::now() + SHORTEST_INTERVAL,
            inspection_rounds: 0,
            buffer: vec![0; 1 << 14],
        }
    }
}

pub struct TimedWire<'t, 'a> {
    bots: &'t mut SeatedBots<'a>,
    seat: Seat,
    allowance: Option<Allowance>,
    opponent_is_needed: &'t dyn Fn() -> bool,
    timer: Timer,
    spoke_before_asked: bool,
    /// Whether a wait has timed out. If the protocol still returns a move, that move is accepted.
    has_timed_out: bool,
    /// Whether this turn can still bring a [`Notice::NoReply`].
    may_hint: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum PollSource {
    Output,
    RoomForInput,
    Stderr,
    Keeper,
    /// A socket of the player's own.
    Endpoint,
}

impl<'t, 'a> TimedWire<'t, 'a> {
    /// Starts the player's time.
    pub fn begin(
        bots: &'t mut SeatedBots<'a>,
        seat: Seat,
        allowance: Option<Allowance>,
        opponent_is_needed: &'t dyn Fn() -> bool,
    ) -> Result<Self> {
        let may_hint = bots.is_program[seat];
        let mut wire = TimedWire {
            opponent_is_needed,
            may_hint,
            ..TimedWire::unmetered(bots, seat, allowance)
        };
        let SeatedBots { seats, buffer, .. } = wire.bots;
        if let Some(bot) = &mut seats[seat] {
            bot.ran_since_inspection = true;
            wire.spoke_before_asked = bot.collect_output(buffer).is_ok() && bot.output.has_text();
            wire.timer = Timer::start(&mut bot.running)?;
        }
        Ok(wire)
    }

    /// Talks to a player outside its turn. The clock is stopped, and the init limit applies.
    pub fn off_turn(bots: &'t mut SeatedBots<'a>, seat: Seat) -> Self {
        let allowance = Allowance::to_get_ready(&bots.limits);
        TimedWire::unmetered(bots, seat, Some(allowance))
    }

    fn unmetered(bots: &'t mut SeatedBots<'a>, seat: Seat, allowance: Option<Allowance>) -> Self {
        TimedWire {
            bots,
            seat,
            allowance,
            opponent_is_needed: &|| false,
            timer: Timer::unmetered(),
            spoke_before_asked: false,
            has_timed_out: false,
            may_hint: false,
        }
    }

    /// Stops the player's time, as of when the last wait ended. An answer that turns out to have
    /// come too late becomes a fault.
    pub fn finish<T>(&mut self, answer: Result<T, Stop>) -> (Result<T, Stop>, Spent) {
        let finished = match &mut self.bots.seats[self.seat] {
            Some(bot) if !self.timer.unsampled().is_zero() => self.timer.finish(&mut bot.running),
            _ => Ok(()),
        };
        let judged = answer.and_then(|answer| {
            finished?;
            if !self.has_timed_out {
                self.check_allowance()?;
            }
            Ok(answer)
        });
        (judged, self.timer.spent())
    }

    fn check_allowance(&self) -> Result<(), Stop> {
        let fault =
            self.allowance.as_ref().and_then(|allowance| allowance.fault(&self.timer.spent()));
        fault.map_or(Ok(()), |fault| Err(fault.into()))
    }

    /// How long the player is sure to stay within its allowance.
    fn slack(&self) -> Duration {
        let Some(allowance) = &self.allowance else { return Duration::MAX };
        let cores = self.bots.seats[self.seat].as_ref().map_or(1, |bot| bot.running.cores());
        allowance.slack(&self.timer.spent(), self.timer.unsampled(), cores)
    }

    fn elapsed(&self) -> Duration {
        self.timer.spent().elapsed
    }

    /// Finds out where the player's time has gone since the last sample.
    fn sample(&mut self, has_answered: bool) -> Result<()> {
        if let Some(bot) = &mut self.bots.seats[self.seat] {
            let members = bot.running.members()?;
            self.timer.sample(&mut bot.running, &members, has_answered);
        }
        Ok(())
    }

    /// Whether the bot sent its reply before it had read the request. A frozen bot's extra line
    /// comes out only when it thaws, and then the sign is unread input. Checking for that takes a
    /// system call, so it is done only with `look_closely`.
    pub fn reply_came_unasked(&self, look_closely: bool) -> bool {
        let stdin = self.bots.seats[self.seat].as_ref().and_then(|bot| bot.running.stdin.as_ref());
        let unread =
            stdin.filter(|_| look_closely).and_then(|stdin| rustix::io::ioctl_fionread(stdin).ok());
        self.spoke_before_asked || unread.is_some_and(|bytes| bytes > 0)
    }

    fn bot(&mut self) -> Result<&mut RunningBot> {
        self.bots.seats[self.seat].as_mut().context("a person has no pipes")
    }

    fn ended_bot(&self) -> Option<&RunningBot> {
        self.bots.seats[self.seat].as_ref().filter(|bot| bot.running.exit.is_some())
    }

    /// Waits at most until `awaited` is ready. Meanwhile it drains stderr and checks the limits.
    fn wait(&mut self, awaited: Option<PollSource>) -> Result<(), Stop> {
        self.wait_also(awaited, None, Duration::MAX)
    }

    /// Like [`Self::wait`], but also wakes when `endpoint` can be read or `at_most` has passed.
    fn wait_also(
        &mut self,
        awaited: Option<PollSource>,
        endpoint: Option<BorrowedFd>,
        at_most: Duration,
    ) -> Result<(), Stop> {
        interrupt::check().map_err(anyhow::Error::new)?;
        if let Some(bot) = &mut self.bots.seats[self.seat] {
            bot.running.thaw();
        }
        if Instant::now() >= self.bots.next_inspection {
            self.inspect()?;
            self.check_opponent_lives()?;
            self.hint_if_stuck();
        }
        let until_inspection = self.bots.next_inspection.saturating_duration_since(Instant::now());
        let timeout = until_inspection.min(at_most).min(self.slack().max(SHORTEST_WAIT));
        let ready = self.poll(awaited, endpoint, timeout).context("cannot wait for a bot")?;
        self.timer.lap(timeout, self.bots.seats[self.seat].as_ref().map(|bot| &bot.running));
        let has_answered = ready
            .iter()
            .any(|(_, source)| matches!(source, PollSource::Output | PollSource::Endpoint));
        for (seat, source) in ready {
            self.attend_to(seat, source)?;
        }
        if self.slack().is_zero() {
            // Only a fresh sample can tell whether the time was the bot's own.
            self.sample(has_answered)?;
            self.check_allowance().inspect_err(|_| self.has_timed_out = true)?;
        }
        Ok(())
    }

    fn poll(
        &self,
        awaited: Option<PollSource>,
        endpoint: Option<BorrowedFd>,
        timeout: Duration,
    ) -> io::Result<ArrayVec<(Seat, PollSource), MOST_SOURCES>> {
        let (mut sources, mut polled) = (ArrayVec::new(), ArrayVec::<_, MOST_SOURCES>::new());
        for seat in Seat::BOTH {
            let Some(RunningBot { running, dismissed: false, .. }) = &self.bots.seats[seat] else {
                continue;
            };
            let own = awaited.filter(|_| seat == self.seat);
            for source in own.into_iter().chain([PollSource::Stderr, PollSource::Keeper]) {
                let (pipe, event) = match source {
                    PollSource::Output => (running.stdout.as_ref().map(File::as_fd), PollFlags::IN),
                    PollSource::RoomForInput => {
                        (running.stdin.as_ref().map(File::as_fd), PollFlags::OUT)
                    }
                    PollSource::Stderr => (running.stderr.as_ref().map(File::as_fd), PollFlags::IN),
                    PollSource::Keeper => (Some(running.reports()), PollFlags::IN),
                    PollSource::Endpoint => continue,
                };
                if let Some(pipe) = pipe {
                    sources.push((seat, source));
                    polled.push(PollFd::from_borrowed_fd(pipe, event));
                }
            }
        }
        if let Some(endpoint) = endpoint {
            sources.push((self.seat, PollSource::Endpoint));
            polled.push(PollFd::from_borrowed_fd(endpoint, PollFlags::IN));
        }
        wait_for_any(&mut polled, timeout)?;
        let mut events = polled.iter().map(PollFd::revents);
        sources.retain(|_| events.next().is_some_and(|events| !events.is_empty()));
        Ok(sources)
    }

    fn attend_to(&mut self, seat: Seat, source: PollSource) -> Result<()> {
        let SeatedBots { seats, buffer, observer, .. } = self.bots;
        let Some(bot) = &mut seats[seat] else { return Ok(()) };
        match source {
            PollSource::Output => _ = bot.collect_output(buffer)?,
            PollSource::RoomForInput | PollSource::Endpoint => {}
            PollSource::Stderr => {
                let before = own_cpu_time();
                observer.notice(GameEvent::Stderr { seat, text: bot.running.read_stderr(buffer)? });
                if seat == self.seat {
                    self.timer.count_service(own_cpu_time().saturating_sub(before));
                }
            }
            PollSource::Keeper => bot.running.take_report()?,
        }
        Ok(())
    }

    fn inspect(&mut self) -> Result<(), Stop> {
        let bots = &mut *self.bots;
        let (began, before) = (Instant::now(), own_cpu_time());
        bots.inspection_rounds += 1;
        let everyone = bots.inspection_rounds.is_multiple_of(ROUNDS_BETWEEN_FROZEN_INSPECTIONS);
        for seat in Seat::BOTH {
            let Some(bot) = bots.seats[seat].as_mut().filter(|bot| !bot.dismissed) else {
                continue;
            };
            if everyone || bot.ran_since_inspection || !bot.running.is_frozen() {
                let members = bot.running.members()?;
                if seat == self.seat {
                    self.timer.sample(&mut bot.running, &members, false);
                }
                match bot.inspect(&members, &bots.limits)? {
                    Some(fault) if seat == self.seat => return Err(Stop::Fault(fault)),
                    Some(fault) => return Err(Stop::OpponentFault(fault)),
                    None => {}
                }
            }
        }
        let cost = own_cpu_time().saturating_sub(before);
        self.timer.excuse(cost, began.elapsed());
        bots.next_inspection =
            Instant::now() + (cost * 100).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        Ok(())
    }

    /// In an untimed game, a bot whose line never arrives would seem to think for ever. One that
    /// has replied before is taken to be thinking, unless half a line of its has arrived.
    fn hint_if_stuck(&mut self) {
        let Some(bot) = &self.bots.seats[self.seat] else { return };
        let is_suspect = !self.bots.has_replied[self.seat] || bot.output.has_text();
        if self.may_hint && is_suspect && self.elapsed() > HINT_DELAY {
            self.may_hint = false;
            self.notify(Notice::NoReply { seat: self.seat });
        }
    }

    /// A bot may exit after its last reply, so its death is a fault only if it has to move again.
    fn check_opponent_lives(&mut self) -> Result<(), Stop> {
        let Some(opponent) = &mut self.bots.seats[self.seat.other()] else { return Ok(()) };
        if opponent.running.exit.is_some() && self.timer.spent().alone() > DEATH_NOTICE_DELAY {
            opponent.collect_output(&mut self.bots.buffer)?;
            if !opponent.output.has_text() && (self.opponent_is_needed)() {
                return Err(Stop::OpponentFault(opponent.crash()));
            }
        }
        Ok(())
    }
}

impl Wire for TimedWire<'_, '_> {
    fn send(&mut self, lines: &str) -> Result<(), Stop> {
        tracing::trace!(seat = ?self.seat, "sent {lines:?}");
        let text = [lines.as_bytes(), b"\n"].concat();
        let mut unsent = &text[..];
        while !unsent.is_empty() {
            let running = &mut self.bot()?.running;
            match running.stdin.as_mut().map(|stdin| stdin.write(unsent)) {
                Some(Ok(sent)) => unsent = &unsent[sent..],
                Some(Err(cause))
                    if cause.kind() == ErrorKind::WouldBlock && running.exit.is_none() =>
                {
                    self.wait(Some(PollSource::RoomForInput))?;
                }
                // The bot has closed its input. That is no fault unless a reply goes missing.
                Some(Err(_)) | None => break,
            }
        }
        Ok(())
    }

    fn read_line(&mut self) -> Result<Vec<u8>, Stop> {
        let mut closed_at = None;
        loop {
            let elapsed = self.elapsed();
            let SeatedBots { seats, buffer, .. } = &mut *self.bots;
            let bot = seats[self.seat].as_mut().context("a person has no pipes")?;
            // A child can keep stdout open after the bot dies, so end of file alone would miss it.
            let drained = bot.running.exit.is_some() && !bot.collect_output(buffer)?;
            let closed = bot.running.stdout.is_none();
            if let Some(line) = bot.output.take_line(drained || closed)? {
                tracing::trace!(seat = ?self.seat, "got {}", quote(&line));
                return Ok(line);
            }
            if drained || closed && elapsed - *closed_at.get_or_insert(elapsed) > EXIT_PATIENCE {
                return Err(bot.crash().into());
            }
            match self.wait(Some(PollSource::Output)) {
                Err(Stop::Fault(_)) if closed => return Err(self.bot()?.crash().into()),
                waited => waited?,
            }
        }
    }

    fn end_lines_at_carriage_returns(&mut self) {
        if let Some(bot) = &mut self.bots.seats[self.seat] {
            bot.output.ends_at_carriage_return = true;
        }
    }

    fn wait_for(&mut self, source: Option<BorrowedFd>, time: Duration) -> Result<(), Stop> {
        match self.ended_bot() {
            Some(bot) => Err(bot.crash().into()),
            None => self.wait_also(None, source, time),
        }
    }

    fn rest(&mut self, time: Duration) -> Result<(), Stop> {
        let began = Instant::now();
        self.sample(false)?;
        let mut resting = TimedWire::unmetered(self.bots, self.seat, None);
        while resting.elapsed() < time && resting.ended_bot().is_none() {
            resting.wait_also(None, None, time - resting.elapsed())?;
        }
        let running = self.bots.seats[self.seat].as_mut().map(|bot| &mut bot.running);
        Ok(self.timer.resume(began.elapsed(), running)?)
    }

    fn notify(&self, notice: Notice) {
        self.bots.observer.notice(GameEvent::Notice(&notice));
    }

    fn ask_person(&mut self, prompt: &str) -> Result<Option<String>, Stop> {
        self.bots.observer.notice(GameEvent::Prompt { seat: self.seat, text: prompt });
        loop {
            match self.bots.observer.answer(self.seat) {
                PersonAnswer::Given(answer) => return Ok(Some(answer)),
                PersonAnswer::Left => return Ok(None),
                PersonAnswer::NotYet => self.wait(None)?,
            }
        }
    }
}
