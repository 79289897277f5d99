//! The [`Position`] of a custom game. It asks the rules program, and checks every answer.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, bail};
use arrayvec::ArrayVec;
use bots::game::{Outcome, Seat};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::layout;
use super::manifest::Manifest;
use super::protocol::{
    CustomReply, End, Illegal, Legal, Message, RulesRequest, RulesStep, SeatReply,
};
use super::rules_process::RulesProcess;
use crate::model::{CustomRecord, CustomSettings, Layout, MoveRecord, Rules, Snapshot};
use crate::referee::fault::Fault;
use crate::referee::position::{Advance, Position, TimesLeft};
use crate::support::{printable, printable_lines, quote, refuse};

const MAX_SIDE: usize = 100;
const MAX_CAPTION: usize = 4000;
const MAX_MOVE_NAME: usize = 200;
const MAX_REPLY_LINES: usize = 1000;
/// The most characters kept of the rules' reason for rejecting a reply, which may quote all of it.
const REASON_CHARS: usize = 300;

pub struct CustomPosition {
    pub manifest: Arc<Manifest>,
    process: Rc<RefCell<RulesProcess>>,
    course: CustomSettings,
    settings: Rules,
    seed: u64,
    people: Vec<usize>,
    start: Snapshot,
    /// The layout that the rules sent last.
    layout: Option<Layout>,
    /// The last answer that moved the game on.
    pub step: RulesStep,
    /// Every message for each seat so far, apart from the questions.
    pub told: [Vec<Message>; 2],
    /// How many of those messages are each seat's greeting.
    pub greeting: [usize; 2],
    moves: usize,
}

impl CustomPosition {
    /// `settings` override the manifest's `[rules]`.
    pub fn new(
        manifest: Arc<Manifest>,
        process: Rc<RefCell<RulesProcess>>,
        course: CustomSettings,
        settings: &Rules,
        seed: u64,
    ) -> Self {
        let settings = manifest.rules.clone().into_iter().chain(settings.clone()).collect();
        let (start, step, told) = Default::default();
        CustomPosition {
            manifest,
            process,
            course,
            settings,
            seed,
            people: Vec::new(),
            start,
            layout: None,
            step,
            told,
            greeting: [0; 2],
            moves: 0,
        }
    }

    pub fn ask<T: DeserializeOwned>(&self, request: &RulesRequest) -> Result<T> {
        self.process.borrow_mut().ask(request, self.manifest.rules_limit)
    }

    /// The error for rules that break the protocol. Their process is not used for another game.
    pub fn protocol_error(&self, what: &str) -> anyhow::Error {
        let mut process = self.process.borrow_mut();
        process.is_sound = false;
        process.failure(what)
    }

    pub fn question(&self, seat: Seat) -> &Message {
        let question = self.step.ask.iter().find(|question| question.seat == seat as usize);
        question.expect("only a seat with a question is asked")
    }

    /// The seat's legal moves. It is an error if the rules list none.
    pub fn legal(&self, seat: Seat, for_person: bool) -> Result<Legal> {
        let legal: Legal = self.ask(&RulesRequest::Legal { seat: seat as usize, for_person })?;
        if legal.moves.is_empty() {
            let seat = &self.manifest.seats[seat];
            bail!(self.protocol_error(&format!(
                "asked {seat} to move, but list no legal move; end the game, or list a pass"
            )));
        }
        Ok(legal)
    }

    /// Checks a step and moves on to it. Returns what the record stores of it.
    fn take(&mut self, mut step: RulesStep) -> Result<Snapshot> {
        if let Some(flaw) = self.flaw_in(&step) {
            bail!(self.protocol_error(&flaw));
        }
        let new_layout = self.take_layout(&step).map_err(|flaw| self.protocol_error(&flaw))?;
        for message in step.tell.drain(..) {
            self.told[message.seat].push(message);
        }
        self.step = step;
        Ok(self.snapshot(new_layout))
    }

    /// Returns the step's layout if it differs from the one before.
    fn take_layout(&mut self, step: &RulesStep) -> Result<Option<Layout>, String> {
        let sent = step.layout.as_ref().map(layout::read).transpose()?;
        let new = sent.filter(|sent| Some(sent) != self.layout.as_ref());
        if new.is_some() {
            self.layout.clone_from(&new);
        }
        let misfit = self.layout.as_ref().and_then(|layout| layout::misfit(layout, &step.rows));
        misfit.map_or(Ok(new), Err)
    }

    fn flaw_in(&self, step: &RulesStep) -> Option<String> {
        let RulesStep { ask, tell, rows, caption, end, .. } = step;
        let messages = || ask.iter().chain(tell);
        let mut seats =
            messages().map(|message| message.seat).chain(end.and_then(|end| end.winner));
        let (transport, most) = (&self.manifest.bots.transport, self.manifest.most_moves);
        Some(if let Some(seat) = seats.find(|&seat| seat > 1) {
            format!(
                "named a seat {seat}; testgame plays games of two entrants, in the seats 0 and 1"
            )
        } else if end.is_some() != ask.is_empty() {
            "have to either ask a seat or end the game".into()
        } else if ask.len() > 2 || ask.len() == 2 && ask[0].seat == ask[1].seat {
            "asked a seat twice at once".into()
        } else if messages().any(|message| message.call.is_some() != transport.is_class()) {
            let form =
                if transport.is_class() { "a call (in Python, a testgame.Call)" } else { "text" };
            format!("have to give a bot {form}, since the transport is {}", transport.name())
        } else if ask.iter().any(|question| {
            question.lines.is_some_and(|lines| !(1..=MAX_REPLY_LINES).contains(&lines))
        }) {
            format!("have to ask for 1 to {MAX_REPLY_LINES} lines")
        } else if rows.len() > MAX_SIDE
            || rows.iter().any(|row| row.chars().count() > MAX_SIDE)
            || caption.len() > MAX_CAPTION
        {
            format!(
                "drew more than {MAX_SIDE} rows or columns, or a caption of over {MAX_CAPTION} bytes"
            )
        } else if end.is_none() && self.moves >= most {
            format!("did not end the game within {most} moves; end it sooner, or raise most-moves")
        } else {
            return None;
        })
    }

    fn snapshot(&self, new_layout: Option<Layout>) -> Snapshot {
        let cell =
            |cell: char| if printable(&cell.to_string()).chars().count() == 1 { cell } else { '?' };
        let row = |row: &String| {
            if row.bytes().all(|byte| byte.is_ascii_graphic()) {
                row.clone()
            } else {
                row.chars().map(cell).collect()
            }
        };
        Snapshot {
            rows: self.step.rows.iter().map(row).collect(),
            layout: new_layout.map(Box::new),
            caption: printable_lines(&self.step.caption),
            scores: self.step.scores,
            to_move: self.step.ask.first().map(|question| question.seat),
        }
    }

    fn fault(
        &self,
        illegal: Illegal,
        replies: &[(Seat, Option<CustomReply>)],
    ) -> Result<(Seat, Fault)> {
        let reply = replies.iter().find(|(seat, _)| *seat as usize == illegal.seat);
        let (seat, sent) = match reply {
            Some((seat, Some(CustomReply::Text(text)))) => (*seat, quote(text)),
            Some((seat, Some(CustomReply::Value(value)))) => (*seat, shortened(&as_written(value))),
            Some((_, Some(CustomReply::Move(listed)))) => {
                let why = illegal.why.map_or(String::new(), |why| format!(": {}", shortened(&why)));
                bail!(self.protocol_error(&format!("refused {} as illegal{why}", quote(listed))))
            }
            _ => bail!(self.protocol_error("refused a reply that no bot gave")),
        };
        let Illegal { why, expected, mut legal, .. } = illegal;
        // A seat's legal moves show its cards.
        if self.manifest.hidden {
            legal.clear();
        }
        let fault = match expected {
            Some(expected) => Fault::BadReply { sent, expected: shortened(&expected) },
            None => Fault::IllegalMove {
                played: sent,
                notation: None,
                objection: why.as_deref().map(shortened),
                legal: legal.iter().map(|name| shortened(name)).collect(),
            },
        };
        Ok((seat, fault))
    }
}

/// A class's reply as its author would write it, with an object as its text or its type and fields.
fn as_written(value: &Value) -> String {
    let Some(Value::String(class)) = value.get("$type") else {
        return match value {
            Value::Array(items) => {
                format!("[{}]", items.iter().map(as_written).collect::<Vec<_>>().join(","))
            }
            _ => value.to_string(),
        };
    };
    let name = class.rsplit('.').next().unwrap_or(class);
    if let Some(Value::String(text)) = value.get("$text") {
        return if text.starts_with(name) {
            text.clone()
        } else {
            format!("the {name} {}", quote(text))
        };
    }
    let fields = value.as_object().into_iter().flatten().filter(|(key, _)| !key.starts_with('$'));
    let fields: Vec<_> =
        fields.map(|(key, field)| format!("{key}={}", as_written(field))).collect();
    format!("{name}({})", fields.join(", "))
}

fn shortened(text: &str) -> String {
    printable(&text.chars().take(REASON_CHARS).collect::<String>())
}

fn in_ms(times: TimesLeft) -> [Option<u64>; 2] {
    times.map(|time| time.map(|time| time.as_millis() as u64))
}

impl Position for CustomPosition {
    type Reply = CustomReply;

    fn seat_person(&mut self, seat: Seat) {
        self.people.push(seat as usize);
    }

    fn begin(&mut self, times: TimesLeft) -> Result<()> {
        self.process.borrow_mut().clear_log();
        let step: RulesStep = self.ask(&RulesRequest::New {
            seed: self.seed,
            settings: &self.settings,
            time_left_ms: in_ms(times),
            people: &self.people,
        })?;
        if let Some(why) = &step.refused {
            refuse!("{} cannot be played so: {}", self.manifest.name, shortened(why));
        }
        self.start = self.take(step)?;
        self.greeting = self.told.each_ref().map(Vec::len);
        Ok(())
    }

    fn asked(&self) -> ArrayVec<Seat, 2> {
        self.step.ask.iter().map(|question| Seat::BOTH[question.seat]).collect()
    }

    fn is_warm_up(&self, seat: Seat) -> bool {
        self.question(seat).warm_up
    }

    fn forced(&self, notation: &str) -> Option<CustomReply> {
        (self.step.ask.len() == 1).then(|| CustomReply::Move(notation.into()))
    }

    fn advance(
        &mut self,
        replies: &[(Seat, Option<CustomReply>)],
        times: TimesLeft,
    ) -> Result<Advance> {
        let excused = CustomReply::Excused(true);
        let sent = replies.iter().map(|(seat, reply)| SeatReply {
            seat: *seat as usize,
            reply: reply.as_ref().unwrap_or(&excused),
        });
        let mut step: RulesStep = self
            .ask(&RulesRequest::Replies { replies: sent.collect(), time_left_ms: in_ms(times) })?;
        if !step.illegal.is_empty() {
            step.illegal.dedup_by_key(|illegal| illegal.seat);
            let faults = step.illegal.into_iter().map(|illegal| self.fault(illegal, replies));
            return Ok(Advance::Refused(faults.collect::<Result<_>>()?));
        }
        let is_a_name = |name: &String| (1..=MAX_MOVE_NAME).contains(&name.len());
        let is_named = step
            .moves
            .iter()
            .all(|made| is_a_name(&made.notation) && made.private.iter().all(is_a_name));
        if step.moves.len() != replies.len() || !is_named {
            bail!(self.protocol_error(&format!(
                "have to name a move for each reply, in 1 to {MAX_MOVE_NAME} bytes"
            )));
        }
        self.moves += replies.len();
        let after = self.take(step)?;
        let made = self.step.moves.iter().zip(replies).map(|(made, (seat, _))| MoveRecord {
            seat: Some(*seat as usize),
            private: made.private.as_deref().map(printable),
            ..MoveRecord::of(printable(&made.notation))
        });
        let mut made: Vec<_> = made.collect();
        if let Some(last) = made.last_mut() {
            last.after = Some(after.into());
        }
        Ok(Advance::Moved(made))
    }

    fn standing(&self) -> (Option<Outcome>, [i32; 2]) {
        let outcome =
            |End { winner }| winner.map_or(Outcome::Drawn, |seat| Outcome::Won(Seat::BOTH[seat]));
        (self.step.end.map(outcome), self.step.scores)
    }

    fn custom_record(&self) -> Option<CustomRecord> {
        Some(CustomRecord {
            game: self.course.clone(),
            start: self.start.clone(),
            forfeit_margin: None,
        })
    }
}
