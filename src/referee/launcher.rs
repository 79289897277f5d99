//! Starts the bots of one job slot, and keeps their sandboxes for reuse.

use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::conditions::{Conditions, Purpose};
use super::fault::Fault;
use super::player::{Player, Situation, Stop};
use super::position::Position;
use crate::model::{Access, GameSpec, Habits, Launch, Limits, Program, Protocol};
use crate::process::{
    Channel, Endpoint, Exit, Invocation, Lack, LaunchError, Port, Running, Sandbox, SandboxSpec,
    host_name, own_executable,
};
use crate::support::interrupt;

/// Sandboxes are reused because making one costs more than a quick game. A few are enough, since a
/// pair's games follow one another.
const SANDBOXES_KEPT: usize = 3;
/// The kernel is slow to take a sandbox apart, so this many may still be closing while the next game
/// is played. A game gives up at most two.
const SANDBOXES_CLOSING: usize = 2;

pub struct Launcher {
    pub conditions: Conditions,
    pub purpose: Purpose,
    idle: Vec<Sandbox>,
    closing: Vec<Sandbox>,
}

impl Launcher {
    pub fn new(conditions: Conditions, purpose: Purpose) -> Launcher {
        Launcher { conditions, purpose, idle: Vec::new(), closing: Vec::new() }
    }

    /// Starts the bot whose seat is `now.seat`. Returns `None` for a player that has no process.
    pub(super) fn launch<P: Position>(
        &mut self,
        spec: &GameSpec,
        game: &str,
        player: &mut dyn Player<P>,
        now: &Situation<P>,
    ) -> Result<Option<Running>, Stop> {
        let seat = now.seat;
        let failed = |cause| Stop::from(Fault::LaunchFailed { cause });
        let program = match &spec.players[seat].launch {
            Launch::Human | Launch::Guest(_) => return Ok(None),
            Launch::Broken(cause) => return Err(failed(cause.clone())),
            Launch::Program(program) => program,
            Launch::Builtin(_) if !player.is_launched() => return Ok(None),
            Launch::Builtin(builtin) => &Program {
                protocol: Protocol::named(Protocol::BUILTIN),
                words: vec![
                    own_executable()?.to_string_lossy().into(),
                    "bot".into(),
                    format!("--game={game}"),
                    builtin.clone(),
                ],
                folder: "/".into(),
                access: Access::ReadOnly,
                shown: Vec::new(),
                habits: Some(Habits::default()),
            },
        };
        let wanted = self.sandbox_spec(program, &spec.limits, player.channel());
        let mut sandbox = match self.idle.iter().position(|sandbox| sandbox.spec == wanted) {
            Some(found) => self.idle.remove(found),
            None => Sandbox::open(wanted)?,
        };
        if let (Channel::Port(port), Channel::SharedPort) = (player.channel(), sandbox.spec.channel)
        {
            let patience = spec.limits.init_limit.duration();
            sandbox.endpoint =
                Some(Endpoint::Port(Port::open((Ipv4Addr::LOCALHOST, port).into(), patience)?));
        }
        let mut words = [program.command(seat), &player.arguments(seat)].concat();
        if sandbox.spec.channel.has_own_folder() && sandbox.spec.access != Access::Private {
            // The bot runs in a folder of links, where `..` would lead somewhere else.
            for word in words.iter_mut().filter(|word| word.starts_with("../")) {
                *word = sandbox.spec.folder.join(&word).to_string_lossy().into();
            }
        }
        if let Some(endpoint) = sandbox.endpoint.take() {
            player.take_endpoint(endpoint, now)?;
        }
        let seed = spec.seed.wrapping_mul(2) + seat as u64;
        let mut environment = vec![("TESTGAME_SEED".into(), seed.to_string())];
        environment.push(java_options(&spec.limits, &sandbox.spec));
        environment.extend(player.environment());
        let address_space =
            spec.players[seat].launch.limits_address_space().then_some(spec.limits.memory);
        let is_ours = program.protocol.name == Protocol::BUILTIN;
        let invocation = Invocation { words, environment, address_space, inherits_only: None };
        match Running::launch(sandbox, invocation, spec.limits.memory) {
            Ok(running) => Ok(Some(running)),
            Err(LaunchError::Program(defect)) if is_ours => {
                Err(anyhow!("testgame's own executable {defect}").into())
            }
            Err(LaunchError::Program(defect)) => match Lack::of_program(&defect.program) {
                Some(lack) => Err(anyhow!("{} lacks {lack}; install it", host_name()).into()),
                None => Err(failed(defect.to_string())),
            },
            Err(LaunchError::Host(cause)) => Err(Stop::Void(cause)),
        }
    }

    fn sandbox_spec(&self, program: &Program, limits: &Limits, channel: Channel) -> SandboxSpec {
        let Conditions { mechanisms, cores, grants, root, .. } = &self.conditions;
        let kept = self.conditions.keep_files && program.access == Access::Private;
        let in_place =
            !mechanisms.any() && program.access == Access::ReadOnly && !channel.has_own_folder();
        SandboxSpec {
            folder: root.join(&program.folder),
            access: if kept { Access::Writable } else { program.access },
            view: grants.as_ref().map(|grants| grants.view_of(program, root)).unwrap_or_default(),
            // Noting lookups slows file calls, so a bot that is known to work is spared it.
            notes_lookups: mechanisms.supervisor
                && program.habits.is_none_or(|one| one.needs_watching),
            cores: cores.clone(),
            mechanisms: *mechanisms,
            disk: (!in_place).then_some(limits.disk),
            processes: limits.processes,
            channel: mechanisms.grant(channel),
        }
    }

    pub(super) fn keep(&mut self, sandbox: Option<Sandbox>) {
        self.idle.extend(sandbox);
        if self.idle.len() > SANDBOXES_KEPT {
            let oldest = self.idle.remove(0);
            oldest.close();
            self.closing.push(oldest);
        }
        if self.closing.len() > SANDBOXES_CLOSING {
            self.closing.remove(0);
        }
    }

    /// How long a bot has to exit by itself after a game. A bot that learns saves its files then.
    pub(super) fn parting_time(&self) -> Duration {
        Duration::from_millis(if self.conditions.keep_files { 3000 } else { 100 })
    }

    /// Waits briefly after a bot's death, since a shutdown can signal the bots before it signals
    /// us. Fails if our own signal arrives, which voids the game.
    pub(super) fn await_shutdown(&self, exit: Exit) -> Result<()> {
        let patience = match (self.purpose == Purpose::OnCluster, exit.may_come_from_outside()) {
            (true, true) => 2000,
            (true, false) => 250,
            (false, true) => 500,
            (false, false) => 0,
        };
        let deadline = Instant::now() + Duration::from_millis(patience);
        while Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
            interrupt::check()?;
        }
        Ok(())
    }
}

/// Tells a JVM the memory limit. It would otherwise size its heap by the host's memory, and pass
/// the limit on garbage alone. A variable also reaches a JVM that a wrapper script starts.
///
/// The user's own options come last, so they win. A JVM prints every option into its log, so an
/// isolated bot gets the user's only if the staff pass that variable on.
fn java_options(limits: &Limits, sandbox: &SandboxSpec) -> (String, String) {
    const VARIABLE: &str = "JAVA_TOOL_OPTIONS";
    let own = if sandbox.mechanisms.any() {
        sandbox.view.variables.get(VARIABLE).cloned()
    } else {
        std::env::var(VARIABLE).ok()
    };
    let (memory, own) = (limits.memory.0, own.unwrap_or_default());
    // JDK 8 refuses a percentage that has no decimal point.
    let options = format!("-XX:MaxRAM={memory} -XX:MaxRAMPercentage=70.0 -XX:-UsePerfData {own}");
    (VARIABLE.into(), options.trim_end().into())
}
