//! Carries the rules' messages to one bot, and its replies back.
//!
//! A class, or a program that is started for each move, sits behind an adapter in its sandbox. An
//! adapter takes a JSON request on each line, and answers with an [`AdapterReply`].

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Context;
use bots::game::Seat;
use serde::Deserialize;
use serde_json::{Value, json};

use super::bots_table::Transport;
use super::each_move::{self, MoveRequest};
use super::java_entry;
use super::manifest::Manifest;
use super::position::CustomPosition;
use super::protocol::{CustomReply, Message};
use super::python_entry::AdapterPurpose;
use super::runtime::Runtime;
use super::socket::Socket;
use crate::model::Program;
use crate::process::{Channel, Endpoint, Port, own_executable};
use crate::referee::fault::Fault;
use crate::referee::player::{Forfeit, Player, Situation, Stop, Wire};
use crate::support::{printable, quote};

/// The requests that a class was sent and may have failed on. Those up to a value that it
/// returned are dropped, unless a failure came between.
pub type Unanswered = Rc<RefCell<Vec<String>>>;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum AdapterReply {
    Value(Value),
    Text(String),
    /// What the bot did in place of replying, as in "raised KeyError".
    Error(String),
}

pub struct CustomBot {
    manifest: Arc<Manifest>,
    environment: Vec<(String, String)>,
    port: Option<Port>,
    socket: Option<Socket>,
    /// How many of the messages for its seat the bot has been sent.
    told: usize,
    /// Whether the last question got no whole reply. Only a new process can go on from there.
    is_stuck: bool,
    unanswered: Unanswered,
    /// How many of those belong to failures that were excused with a warning.
    failed: usize,
}

pub fn channel(transport: &Transport) -> Channel {
    match *transport {
        Transport::Tcp { port } => Channel::Port(port),
        Transport::Arguments | Transport::Files { .. } => Channel::PipesInFolder,
        _ => Channel::Pipes,
    }
}

impl CustomBot {
    pub fn new(
        manifest: Arc<Manifest>,
        environment: Vec<(String, String)>,
        unanswered: Unanswered,
    ) -> CustomBot {
        CustomBot {
            manifest,
            environment,
            port: None,
            socket: None,
            told: 0,
            is_stuck: false,
            unanswered,
            failed: 0,
        }
    }

    fn send(
        &mut self,
        wire: &mut dyn Wire,
        message: &Message,
        is_question: bool,
    ) -> Result<(), Stop> {
        let move_request = |files| MoveRequest {
            arguments: message.arguments.clone(),
            input: message.text.clone().unwrap_or_default(),
            files,
        };
        let request = match &self.manifest.bots.transport {
            Transport::Pipes | Transport::Tcp { .. } => {
                let Some(text) = &message.text else { return Ok(()) };
                let text = text.strip_suffix('\n').unwrap_or(text);
                return match &mut self.socket {
                    Some(socket) => socket.send(wire, text),
                    None => wire.send(text),
                };
            }
            Transport::Python(_) | Transport::Java(_) => {
                let request = json!({ "call": message.call, "answer": is_question });
                self.unanswered.borrow_mut().push(request.to_string());
                request
            }
            // A bot that is started for each move has no process to tell between its moves.
            _ if !is_question => return Ok(()),
            Transport::Arguments => json!(move_request(None)),
            Transport::Files { input, output } => {
                json!(move_request(Some([input.clone(), output.clone()])))
            }
        };
        wire.send(&request.to_string())
    }

    fn read_line(&mut self, wire: &mut dyn Wire) -> Result<String, Stop> {
        let line = match &mut self.socket {
            Some(socket) => socket.read_reply(wire),
            None => wire.read_reply(),
        };
        Ok(String::from_utf8_lossy(&line?).into_owned())
    }

    fn has_adapter(&self) -> bool {
        !matches!(self.manifest.bots.transport, Transport::Pipes | Transport::Tcp { .. })
    }
}

impl Player<CustomPosition> for CustomBot {
    fn environment(&self) -> Vec<(String, String)> {
        self.environment.clone()
    }

    fn arguments(&self, seat: Seat) -> Vec<String> {
        let port = match self.manifest.bots.transport {
            Transport::Tcp { port } => port.to_string(),
            _ => String::new(),
        };
        let fill = |word: &String| {
            word.replace("{seat}", &self.manifest.seats[seat]).replace("{port}", &port)
        };
        self.manifest.bots.arguments.iter().map(fill).collect()
    }

    fn channel(&self) -> Channel {
        channel(&self.manifest.bots.transport)
    }

    fn take_endpoint(
        &mut self,
        endpoint: Endpoint,
        _: &Situation<CustomPosition>,
    ) -> Result<(), Stop> {
        if let Endpoint::Port(port) = endpoint {
            self.port = Some(port);
        }
        Ok(())
    }

    /// A bot that is restarted gets its greeting again, but not the news that it has already had.
    fn start(&mut self, wire: &mut dyn Wire, now: &Situation<CustomPosition>) -> Result<(), Stop> {
        self.is_stuck = false;
        self.failed = self.unanswered.borrow().len();
        if matches!(self.manifest.bots.transport, Transport::Tcp { .. }) {
            // Moved out of `self`, so that the port closes on every path: the other bot may need it.
            let port = self.port.take().context("a bot has no port")?;
            self.socket = Some(Socket::accept(&port, wire)?);
        }
        let greeting = &now.position.told[now.seat][..now.position.greeting[now.seat]];
        self.told = self.told.max(greeting.len());
        greeting.iter().try_for_each(|message| self.send(wire, message, false))?;
        if self.manifest.bots.transport.is_class() {
            wire.send(r#"{"ready":true}"#)?;
        }
        if self.has_adapter() || self.manifest.bots.says_ready {
            self.read_line(wire)?;
        }
        Ok(())
    }

    fn follow(&mut self, wire: &mut dyn Wire, now: &Situation<CustomPosition>) -> Result<(), Stop> {
        let news = &now.position.told[now.seat][self.told..];
        self.told += news.len();
        news.iter().try_for_each(|message| self.send(wire, message, false))
    }

    fn needs_relaunch(&self, _: &[CustomReply]) -> bool {
        self.is_stuck
    }

    fn choose(
        &mut self,
        wire: &mut dyn Wire,
        now: &Situation<CustomPosition>,
    ) -> Result<CustomReply, Stop> {
        let question = now.position.question(now.seat);
        self.is_stuck = true;
        self.send(wire, question, true)?;
        let lines = question.lines.filter(|_| !self.has_adapter()).unwrap_or(1);
        let text =
            (0..lines).map(|_| self.read_line(wire)).collect::<Result<Vec<_>, _>>()?.join("\n");
        let reply = if self.has_adapter() {
            serde_json::from_str(&text)
                .map_err(|_| Fault::BadReply { sent: quote(&text), expected: "a move".into() })?
        } else {
            AdapterReply::Text(text)
        };
        self.is_stuck = false;
        match reply {
            AdapterReply::Value(value) => {
                self.unanswered.borrow_mut().truncate(self.failed);
                Ok(CustomReply::Value(value))
            }
            AdapterReply::Text(text) => Ok(CustomReply::Text(text)),
            AdapterReply::Error(how) => {
                self.failed = self.unanswered.borrow().len();
                let how = printable(&how.chars().take(200).collect::<String>());
                Err(Fault::Crash { how, is_quoted: true }.into())
            }
        }
    }

    fn finish(
        &mut self,
        wire: &mut dyn Wire,
        now: &Situation<CustomPosition>,
        _: Forfeit,
    ) -> Result<(), Stop> {
        self.follow(wire, now)
    }

    fn advice(&self, fault: &Fault) -> Option<String> {
        Some(match (fault, &self.manifest.bots.transport) {
            (Fault::InitTimeout, Transport::Tcp { port }) => {
                format!("it must connect to 127.0.0.1:{port}")
            }
            (_, Transport::Pipes | Transport::Tcp { .. } | Transport::Arguments) => return None,
            (Fault::InitTimeout, _) => "loading it and its first steps took too long".into(),
            (Fault::Timeout { .. } | Fault::Idle, _) => "check that it watches the clock".into(),
            (Fault::BadReply { .. }, Transport::Files { output, .. }) => {
                format!("check what it writes to {output}")
            }
            (Fault::BadReply { .. }, _) => "check what its method returns".into(),
            _ => return None,
        })
    }
}

/// The program with the adapter that its transport needs, and able to read the course's shared code.
/// A Java class got its adapter when it was built. `root` is the results folder.
///
/// `None` if the program has no adapter that can serve this `purpose`.
pub fn adapted(
    program: &Program,
    (seat, root): (Seat, &Path),
    transport: &Transport,
    runtime: &Runtime,
    purpose: AdapterPurpose,
) -> anyhow::Result<Option<Program>> {
    let own = program.command(seat).to_vec();
    let is_play = matches!(purpose, AdapterPurpose::Play);
    let words = match transport {
        Transport::Arguments | Transport::Files { .. } if is_play => {
            let ours = own_executable()?.to_string_lossy().into();
            Some([vec![ours, each_move::COMMAND.into()], own].concat())
        }
        Transport::Python(entry) => {
            let adapted = entry.command(&own, &root.join(&program.folder), runtime, purpose);
            adapted.or(is_play.then_some(own))
        }
        Transport::Java(_) if !is_play => java_entry::control_command(program),
        _ => is_play.then_some(own),
    };
    let shown = program.shown.iter().chain(&runtime.shared).cloned().collect();
    Ok(words.map(|words| Program { words, shown, ..program.clone() }))
}
