//! A running rules program. Whatever goes wrong with it is the host's failure, and never a bot's.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use rustix::event::{PollFd, PollFlags};
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::protocol::RulesRequest;
use super::runtime::{Runtime, is_python};
use crate::model::{Access, Limits, Millis};
use crate::process::{
    Channel, Invocation, LaunchError, Log, Mechanisms, Running, Sandbox, SandboxSpec, View,
    scratch_folder, wait_for_any,
};
use crate::support::{interrupt, quote, set_off, tail};

/// The source of the module that a rules program gets with `import testgame`.
pub const PYTHON_MODULE: &str = include_str!("python/testgame.py");
/// The module that `testgame` takes the types of a class's replies from.
pub const DATA_MODULE: &str = include_str!("python/testgame_data.py");
const OPENSPIEL_MODULE: &str = include_str!("python/testgame_openspiel.py");

const MAX_ANSWER: usize = 16 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub struct RulesProcess {
    running: Running,
    inbox: Vec<u8>,
    buffer: Vec<u8>,
    /// False once a request has gone without a proper answer.
    pub is_sound: bool,
    _modules: TempDir,
}

impl RulesProcess {
    /// The rules are the staff's code, so they are not isolated. They have a keeper only so that
    /// all their processes are ended.
    pub fn start(
        words: &[String],
        folder: Option<PathBuf>,
        runtime: &Runtime,
    ) -> Result<RulesProcess> {
        let modules = scratch_folder()?;
        for (name, text) in [
            ("testgame.py", PYTHON_MODULE),
            ("testgame_data.py", DATA_MODULE),
            ("testgame_openspiel.py", OPENSPIEL_MODULE),
        ] {
            std::fs::write(modules.path().join(name), text)
                .context("cannot write to a temporary folder")?;
        }
        let sandbox = Sandbox::open(SandboxSpec {
            folder: folder.unwrap_or(modules.path().into()),
            access: Access::ReadOnly,
            view: View::default().into(),
            notes_lookups: false,
            cores: Vec::new(),
            mechanisms: Mechanisms::NONE,
            disk: None,
            processes: Limits::DEFAULT.processes,
            channel: Channel::Pipes,
        })?;
        let mut python_path = modules.path().display().to_string();
        let others = runtime.python.variables.iter().find(|(name, _)| name == "PYTHONPATH");
        let others = others.map(|(_, value)| value.clone()).or(std::env::var("PYTHONPATH").ok());
        if let Some(others) = others.filter(|others| !others.is_empty()) {
            python_path += &format!(":{others}");
        }
        let mut environment = runtime.python.variables.clone();
        environment.extend([
            ("PYTHONPATH".into(), python_path),
            ("TESTGAME_RULES".into(), "1".into()),
            ("PYTHONDONTWRITEBYTECODE".into(), "1".into()),
            // The order of a set of strings would otherwise differ from run to run.
            ("PYTHONHASHSEED".into(), "0".into()),
        ]);
        let mut words = words.to_vec();
        if runtime.environment.is_some() && is_python(&words[0]) {
            words[0].clone_from(&runtime.python.command);
        }
        let invocation = Invocation { words, environment, ..Invocation::default() };
        let running = match Running::launch(sandbox, invocation, Limits::DEFAULT.memory) {
            Ok(running) => running,
            Err(LaunchError::Program(defect)) => bail!("the rules could not be started: {defect}"),
            Err(LaunchError::Host(cause)) => return Err(cause),
        };
        Ok(RulesProcess {
            running,
            inbox: Vec::new(),
            buffer: vec![0; 1 << 16],
            is_sound: true,
            _modules: modules,
        })
    }

    pub fn ask<T: DeserializeOwned>(
        &mut self,
        request: &RulesRequest,
        patience: Millis,
    ) -> Result<T> {
        let mut line = serde_json::to_vec(request)?;
        line.push(b'\n');
        self.exchange(&line, patience)
    }

    /// Sends `request`, which may be empty, and reads one line.
    pub fn exchange<T: DeserializeOwned>(
        &mut self,
        mut request: &[u8],
        patience: Millis,
    ) -> Result<T> {
        self.is_sound = false;
        let deadline = Instant::now() + patience.duration();
        while self.inbox.last() != Some(&b'\n') {
            interrupt::check()?;
            let stdin = self.running.stdin.as_mut().filter(|_| !request.is_empty());
            match stdin.map(|stdin| stdin.write(request)) {
                Some(Ok(sent)) => request = &request[sent..],
                Some(Err(cause)) if cause.kind() != ErrorKind::WouldBlock => request = &[],
                _ => {}
            }
            let has_ended = self.running.exit;
            let has_spoken = self.listen(!request.is_empty(), has_ended.is_none())?;
            match has_ended {
                Some(exit) if !has_spoken => bail!(self.failure(&exit.to_string())),
                _ if self.inbox.len() > MAX_ANSWER => {
                    bail!(self.failure(&format!("sent a line of over {} MiB", MAX_ANSWER >> 20)))
                }
                _ if Instant::now() > deadline && self.inbox.last() != Some(&b'\n') => {
                    let what = format!("gave no answer within {patience}, their rules-limit");
                    bail!(self.failure(&what))
                }
                _ => {}
            }
        }
        let answer = serde_json::from_slice(&self.inbox).map_err(|cause| {
            let sent = quote(self.inbox.trim_ascii());
            self.failure(&format!("sent {sent}, which is no answer: {cause}"))
        })?;
        self.inbox.clear();
        self.is_sound = true;
        Ok(answer)
    }

    /// Reads any output of the rules, and returns whether there was some.
    fn listen(&mut self, has_more_to_send: bool, may_wait: bool) -> Result<bool> {
        let running = &mut self.running;
        let mut sources = vec![PollFd::from_borrowed_fd(running.reports(), PollFlags::IN)];
        for pipe in [&running.stdout, &running.stderr].into_iter().flatten() {
            sources.push(PollFd::new(pipe, PollFlags::IN));
        }
        if has_more_to_send && let Some(pipe) = &running.stdin {
            sources.push(PollFd::new(pipe, PollFlags::OUT));
        }
        wait_for_any(&mut sources, if may_wait { POLL_INTERVAL } else { Duration::ZERO })?;
        if !sources[0].revents().is_empty() {
            running.take_report()?;
        }
        let logged = running.read_stderr(&mut self.buffer)?;
        let has_logged = !logged.is_empty();
        if has_logged {
            tracing::debug!(text = ?String::from_utf8_lossy(logged), "the rules printed");
        }
        let output = running.read_stdout(&mut self.buffer)?;
        self.inbox.extend(output);
        Ok(has_logged || !output.is_empty())
    }

    /// Whether the rules have printed nothing, such as a traceback, that would explain a failure.
    pub fn is_quiet(&self) -> bool {
        self.running.log.text().is_empty()
    }

    /// Forgets what was printed in earlier games.
    pub fn clear_log(&mut self) {
        self.running.log = Log::default();
    }

    /// An error that reads "the rules `what`", followed by the end of their stderr.
    pub fn failure(&self, what: &str) -> anyhow::Error {
        anyhow!("the rules {what}{}", set_off(&tail(&self.running.log.text())))
    }
}
