//! Where one job slot's games are played: the conditions there, and the cells it keeps ready.

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::fault::Fault;
use crate::game::Game;
use crate::interrupt;
use crate::player::{Player, Situation, Stop};
use crate::process::{
    Cell, CellSpec, Channel, Door, Exit, Invocation, Mechanisms, Port, Running, own_executable,
};
use crate::spec::{Access, GameSpec, Launch, Limits, Program, Protocol};

/// Making a cell costs more than an instant game, and a pair's games follow one another.
const CELLS_KEPT: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Conditions {
    pub mechanisms: Mechanisms,
    /// Whether a bot is stopped on its opponent's turn.
    pub freeze: bool,
    /// Empty for any core.
    pub cores: Vec<usize>,
    /// The results and the entrants.
    pub hidden: Arc<Vec<PathBuf>>,
    /// What programs' relative folders start from.
    pub root: PathBuf,
    /// Whether bots' writes last from game to game.
    pub keep_files: bool,
    /// Whether a cluster may end this process, and its bots first.
    pub on_cluster: bool,
    /// Only start the bots, to see whether they get ready.
    pub stop_when_ready: bool,
    /// Tell the bots that the game is untimed, and still end it by the clock.
    pub conceal_clock: bool,
    /// One bot plays itself, and so both go by the first one's name in their protocol.
    pub is_mirror: bool,
}

impl Conditions {
    pub fn not_enforced(&self, channels: [Channel; 2]) -> Vec<String> {
        let mut open = self.mechanisms.not_enforced();
        let shares_port = channels.iter().any(|&wanted| self.mechanisms.grant(wanted) != wanted);
        if shares_port && !open.contains(&"network") {
            open.push("network");
        }
        if !self.freeze {
            open.push("freezing");
        }
        open.into_iter().map(String::from).collect()
    }
}

pub struct Venue {
    pub conditions: Conditions,
    idle: Vec<Cell>,
}

impl Venue {
    pub fn new(conditions: Conditions) -> Venue {
        Venue { conditions, idle: Vec::new() }
    }

    /// Gives no process for a person or a guest.
    pub(super) fn launch<G: Game>(
        &mut self,
        spec: &GameSpec,
        game: &str,
        player: &mut dyn Player<G>,
        now: &Situation<G>,
    ) -> Result<Option<Running>, Stop> {
        let (seat, failed) = (now.seat, |cause| Stop::from(Fault::LaunchFailed { cause }));
        let program = match &spec.players[seat].launch {
            Launch::Human | Launch::Guest(_) => return Ok(None),
            Launch::Broken(cause) => return Err(failed(cause.clone())),
            Launch::Program(program) => program,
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
            },
        };
        let wanted = self.cell_spec(program, &spec.limits, player.channel());
        let mut cell = match self.idle.iter().position(|cell| cell.spec == wanted) {
            Some(found) => self.idle.remove(found),
            None => Cell::open(wanted)?,
        };
        if let (Channel::Port(port), Channel::SharedPort) = (player.channel(), cell.spec.channel) {
            let patience = spec.limits.init_limit.duration();
            cell.door = Some(Door::Port(Port::open((Ipv4Addr::LOCALHOST, port).into(), patience)?));
        }
        let mut words = [program.command(seat), &player.arguments(seat)].concat();
        if cell.spec.channel == Channel::Folder && cell.spec.access != Access::Private {
            // It works in a folder of links, whose parent is another.
            for word in words.iter_mut().filter(|word| word.starts_with("../")) {
                *word = cell.spec.folder.join(&word).to_string_lossy().into();
            }
        }
        if let Some(door) = cell.door.take() {
            player.take_door(door, now)?;
        }
        let seed = spec.seed.wrapping_mul(2) + seat as u64;
        let environment =
            vec![("TESTGAME_SEED".into(), seed.to_string()), java_options(&spec.limits)];
        cell.launch(Invocation { words, environment })?.map(Some).map_err(failed)
    }

    fn cell_spec(&self, program: &Program, limits: &Limits, channel: Channel) -> CellSpec {
        let Conditions { mechanisms, cores, hidden, root, .. } = &self.conditions;
        let kept = self.conditions.keep_files && program.access == Access::Private;
        let in_place =
            !mechanisms.any() && program.access == Access::ReadOnly && channel != Channel::Folder;
        CellSpec {
            folder: root.join(&program.folder),
            access: if kept { Access::Writable } else { program.access },
            hidden: if mechanisms.any() { hidden.to_vec() } else { Vec::new() },
            shown: program.shown.iter().map(|path| root.join(path)).collect(),
            cores: cores.clone(),
            mechanisms: *mechanisms,
            disk: (!in_place).then_some(limits.disk),
            processes: limits.processes,
            channel: mechanisms.grant(channel),
        }
    }

    pub(super) fn keep(&mut self, cell: Option<Cell>) {
        self.idle.extend(cell);
        if self.idle.len() > CELLS_KEPT {
            self.idle.remove(0);
        }
    }

    /// How long a bot has to end by itself after a game. One that learns saves its files then.
    pub(super) fn parting_time(&self) -> Duration {
        Duration::from_millis(if self.conditions.keep_files { 3000 } else { 100 })
    }

    /// A shutdown can reach the bots before it reaches us. This fails if ours follows in time.
    pub(super) fn await_shutdown(&self, exit: Exit) -> Result<()> {
        let patience = match (self.conditions.on_cluster, exit.may_come_from_outside()) {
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

/// A JVM sizes its heap by the host's memory, and would outgrow the limit on garbage alone.
/// The variable reaches one that a wrapper starts; the user's own options come last, and win.
fn java_options(limits: &Limits) -> (String, String) {
    const VARIABLE: &str = "JAVA_TOOL_OPTIONS";
    let (memory, own) = (limits.memory.0, std::env::var(VARIABLE).unwrap_or_default());
    let options = format!("-XX:MaxRAM={memory} -XX:MaxRAMPercentage=70 -XX:-UsePerfData {own}");
    (VARIABLE.into(), options.trim_end().into())
}
