//! Implements [`AnyGame`] for a custom game, and keeps its rules program running between games.

use std::cell::RefCell;
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use anyhow::{Result, bail};
use bots::Random;
use bots::game::Seat;
use rand::SeedableRng;

use super::bots_table::Transport;
use super::builtins::{CustomBuiltins, CustomPlayer};
use super::control::{self, Control};
use super::drawing;
use super::in_process::{Builtin, find_move};
use super::java_entry::java_adapter;
use super::manifest::Manifest;
use super::position::CustomPosition;
use super::protocol::{CustomReply, Hello, RulesRequest, VERSION};
use super::python_entry::AdapterPurpose;
use super::rules_process::RulesProcess;
use super::runtime::Runtime;
use super::transport::{self, CustomBot, Unanswered};
use crate::games::any_game::AnyGame;
use crate::games::builtins::AnyBuiltins;
use crate::games::definition::{HandInForm, Info};
use crate::games::package::Package;
use crate::games::picture::{Frame, Scenery, Shade};
use crate::games::settings;
use crate::model::{
    Ending, GameRecord, GameSoFar, GameSpec, Launch, Millis, Protocol, Reason, Rules,
};
use crate::process::Channel;
use crate::referee::player::Player;
use crate::referee::position::Position;
use crate::referee::{Human, Launcher, Lineup, Observer, Played, referee};
use crate::support::files::stable_hash;
use crate::support::interrupt::Interrupted;
use crate::support::threads::lock;
use crate::support::{Refusal, list, quote, refuse};

/// The least time that the rules get for starting, since imports can be slow on a cold disk.
const TIME_TO_START: Millis = Millis::seconds(60);

pub struct CustomGame {
    package: Package,
    pub(super) manifest: Arc<Manifest>,
    info: Info,
    /// Filled in when it is first needed, since reading results must not install anything.
    runtime: Mutex<Option<Arc<Runtime>>>,
}

/// A rules program, and what it said that it can do.
type StartedRules = (Rc<RefCell<RulesProcess>>, Hello);

thread_local! {
    /// The rules program that this thread has running, with the hash of its game. Each job slot is
    /// a thread, so a slot starts the rules only once, and they share its core.
    static RUNNING: RefCell<Option<(String, StartedRules)>> = const { RefCell::new(None) };
}

impl CustomGame {
    pub fn new(mut package: Package) -> Result<CustomGame> {
        let manifest = Manifest::of(&package)?;
        (package.settings.chance, package.settings.hidden) = (manifest.chance, manifest.hidden);
        let java = match &manifest.bots.transport {
            Transport::Java(class) => Some(java_adapter(class, &package)?),
            _ => None,
        };
        let info = Info {
            name: manifest.name.clone(),
            seats: manifest.seats.clone(),
            limits: manifest.limits,
            rules: manifest.rules.keys().cloned().collect(),
            protocols: &[],
            forfeit_margin: 0,
            most_turns: manifest.most_moves.div_ceil(2) as u64,
            hand_in: HandInForm {
                files: manifest.bots.files.clone(),
                python: match &manifest.bots.transport {
                    Transport::Python(entry) => Some(entry.clone()),
                    _ => None,
                },
                is_java: java.is_some(),
                build: manifest.build.clone(),
                overlay: manifest.overlay.as_deref().and_then(|overlay| package.part(overlay)),
            },
            java,
            self_test: None,
        };
        Ok(CustomGame { package, manifest: manifest.into(), info, runtime: Mutex::default() })
    }

    /// Ends this thread's rules program, so that the next game starts a new one.
    pub(super) fn stop_rules(&self) {
        RUNNING.take();
    }

    pub(super) fn rules(&self) -> Result<StartedRules> {
        let hash = &self.package.settings.hash;
        let running =
            RUNNING.take().filter(|(own, (process, _))| own == hash && process.borrow().is_sound);
        let started = running.map_or_else(|| self.start_rules(), |(_, started)| Ok(started))?;
        RUNNING.set(Some((hash.clone(), started.clone())));
        Ok(started)
    }

    fn start_rules(&self) -> Result<StartedRules> {
        let mut process = RulesProcess::start(
            &self.manifest.run,
            self.package.folder.clone(),
            &*self.runtime()?,
        )?;
        let greeting = RulesRequest::Hello {
            protocol: VERSION,
            transport: self.manifest.bots.transport.name(),
            rules_limit_ms: self.manifest.rules_limit.0,
        };
        let answer = process.ask(&greeting, self.manifest.rules_limit.max(TIME_TO_START));
        let is_python = self.manifest.run.iter().any(|word| word.ends_with(".py"));
        let advice =
            "print nothing before `import testgame`, and end with `testgame.serve(YourGame)`";
        let hello: Hello = match answer {
            Err(cause) if is_python && process.is_quiet() && !cause.is::<Interrupted>() => {
                bail!("{cause}; {advice}")
            }
            answer => answer?,
        };
        if hello.protocol != VERSION {
            refuse!(
                "the rules speak version {} of the protocol, and this testgame version {VERSION}; upgrade it",
                hello.protocol
            );
        }
        Ok((Rc::new(process.into()), hello))
    }

    /// A position on which `begin` has yet to be called. The rules get a seed of their own, which
    /// cannot be worked out from the seed that bots are given.
    pub(super) fn position(&self, rules: &Rules, seed: u64) -> Result<CustomPosition> {
        let (process, _) = self.rules()?;
        let course = self.package.settings.clone();
        let seed = derived_seed("rules", seed);
        Ok(CustomPosition::new(Arc::clone(&self.manifest), process, course, rules, seed))
    }

    fn lineup(
        &self,
        spec: &GameSpec,
        seed: u64,
        unanswered: &[Unanswered; 2],
    ) -> Result<Lineup<CustomPosition>> {
        let player = |seat: Seat| -> Result<Box<dyn Player<CustomPosition>>> {
            Ok(match &spec.players[seat].launch {
                Launch::Human => Box::new(Human::default()),
                Launch::Builtin(name) => {
                    let random = Random::seed_from_u64(2 * spec.seed + seat as u64);
                    Box::new(Builtin { player: CustomPlayer::read(name)?.0, random })
                }
                _ => {
                    let mut environment = self.runtime()?.python.variables.clone();
                    if self.needs_secret_seed() {
                        // The usual seed would let a bot work out its opponent's seed and moves.
                        let own = derived_seed(&format!("seat {}", seat as usize), seed);
                        environment.push(("TESTGAME_SEED".into(), own.to_string()));
                    }
                    Box::new(CustomBot::new(
                        Arc::clone(&self.manifest),
                        environment,
                        Rc::clone(&unanswered[seat]),
                    ))
                }
            })
        };
        self.lineup_of([player(Seat::First)?, player(Seat::Second)?], spec, seed)
    }

    fn lineup_of(
        &self,
        players: [Box<dyn Player<CustomPosition>>; 2],
        spec: &GameSpec,
        seed: u64,
    ) -> Result<Lineup<CustomPosition>> {
        Ok(Lineup {
            game: self.info.name.clone(),
            seat_names: self.info.seats.clone(),
            position: self.position(&spec.rules, seed)?,
            players,
            warnings: self.manifest.warnings,
        })
    }

    /// How the bot in this seat is started for this purpose. `None` unless it is a program that can be.
    fn adapted(
        &self,
        spec: &GameSpec,
        seat: Seat,
        launcher: &Launcher,
        purpose: AdapterPurpose,
    ) -> Result<Option<Launch>> {
        let Launch::Program(program) = &spec.players[seat].launch else { return Ok(None) };
        let (place, transport) =
            ((seat, &*launcher.conditions.root), &self.manifest.bots.transport);
        Ok(transport::adapted(program, place, transport, &*self.runtime()?, purpose)?
            .map(Launch::Program))
    }

    /// Fails if the adapter of the class in this seat cannot read these requests by itself.
    fn rule_out_adapter(
        &self,
        spec: &GameSpec,
        seat: Seat,
        requests: Vec<String>,
        launcher: &mut Launcher,
    ) -> Result<()> {
        let Some(launch) = self.adapted(spec, seat, launcher, AdapterPurpose::Control)? else {
            return Ok(());
        };
        let control = Control { requests, environment: self.runtime()?.python.variables.clone() };
        let players: [Box<dyn Player<_>>; 2] = [Box::new(control), Box::new(Human::default())];
        control::run(self.lineup_of(players, spec, spec.seed)?, launch, spec, launcher)
    }
}

/// A forfeit counts as a loss by as much as the bot was behind, and by at least 1. A crash would
/// otherwise be worth more in a tie-break than the loss that it cut short.
fn note_forfeit_margin(record: &mut GameRecord) {
    let winner = record.winner().filter(|_| record.result.kind == Ending::Forfeit);
    if let Some((winner, course)) = winner.zip(record.course.as_mut()) {
        let lead =
            record.players[winner].score.saturating_sub(record.players[winner.other()].score);
        course.forfeit_margin = Some(lead.max(1));
    }
}

/// A seed for one purpose. It has 52 bits, so that every JSON reader keeps it exactly.
fn derived_seed(purpose: &str, seed: u64) -> u64 {
    stable_hash(&[purpose, &seed.to_string()]) >> 12
}

impl AnyGame for CustomGame {
    fn info(&self) -> &Info {
        &self.info
    }

    fn builtins(&self) -> &dyn AnyBuiltins {
        &CustomBuiltins
    }

    fn check_rules(&self, rules: &Rules) -> Result<()> {
        settings::refuse_rules_but(&self.info, rules)?;
        self.package.require_unchanged()?;
        self.position(rules, 0)?.begin([self.info.limits.clock.map(Millis::duration); 2])
    }

    fn check_protocol(&self, _: &Protocol, _: &Rules) -> Result<(), Refusal> {
        Ok(())
    }

    fn check_guest(&self, _: SocketAddr, _: &Rules) -> Result<()> {
        refuse!("testgame starts the bots of a course's own game; give the program itself")
    }

    fn channel(&self, _: &Rules) -> Result<Channel> {
        Ok(transport::channel(&self.manifest.bots.transport))
    }

    fn read_moves(&self, rules: &Rules, line: &str) -> Result<Vec<String>> {
        let mut moves = Vec::new();
        if line.trim().is_empty() {
            return Ok(moves);
        } else if self.manifest.chance || !self.rules()?.1.legal {
            refuse!(
                "an opening needs a game with no chance, whose rules list the legal moves; leave it out"
            );
        }
        let mut position = self.position(rules, 0)?;
        position.begin([None; 2])?;
        for word in line.split_whitespace() {
            let [seat] = position.asked()[..] else {
                refuse!(
                    "{} comes after the end, or where both move at once; remove it",
                    quote(word)
                )
            };
            let legal = position.legal(seat, false)?.moves;
            let Some(found) = find_move(&legal, word).map(|at| &legal[at]) else {
                refuse!("{} is not legal there; choose from {}", quote(word), list(&legal))
            };
            position.advance(&[(seat, Some(CustomReply::Move(found.clone())))], [None; 2])?;
            moves.push(found.clone());
        }
        Ok(moves)
    }

    fn play(
        &self,
        spec: &GameSpec,
        launcher: &mut Launcher,
        observer: &dyn Observer,
    ) -> Result<Played> {
        let mut for_bots = GameSpec { seed: derived_seed("bots", spec.seed), ..spec.clone() };
        for seat in Seat::BOTH {
            if let Some(launch) = self.adapted(spec, seat, launcher, AdapterPurpose::Play)? {
                for_bots.players[seat].launch = launch;
            }
        }
        let unanswered = <[Unanswered; 2]>::default();
        let lineup = self.lineup(&for_bots, spec.seed, &unanswered);
        let mut played =
            match lineup.and_then(|lineup| referee(lineup, &for_bots, launcher, observer)) {
                // Settings were checked before any game, so this is no mistake of the user's.
                Err(cause) if cause.is::<Refusal>() => bail!("{cause}"),
                played => played?,
            };
        played.record.seed = spec.seed;
        for seat in Seat::BOTH {
            let player = &played.record.players[seat];
            if player.fault.iter().chain(&player.warnings).any(|one| one.reason == Reason::Crash) {
                self.rule_out_adapter(spec, seat, unanswered[seat].take(), launcher)?;
            }
        }
        note_forfeit_margin(&mut played.record);
        self.runtime()?.advise_on_imports(&mut played.record);
        Ok(played)
    }

    fn draw(&self, game: GameSoFar, _: bool) -> Result<String> {
        Ok(drawing::board(game, &self.info.seats))
    }

    fn scenery(&self, _: &Rules) -> Result<Scenery> {
        Ok(Scenery {
            side: 0,
            backdrop: String::new(),
            columns: Vec::new(),
            rows: Vec::new(),
            shades: [Shade::Dark, Shade::Light],
            score_unit: Some(self.manifest.score_unit.clone()),
        })
    }

    fn frames(&self, game: GameSoFar, skip: usize) -> Result<Vec<Frame>> {
        Ok(drawing::frames(game, skip))
    }

    fn movers(&self, game: GameSoFar) -> Result<Vec<Seat>> {
        Ok(drawing::movers(game))
    }

    fn transcript(&self, record: &GameRecord) -> Result<String> {
        Ok(record.notations().join(" "))
    }

    fn ggf(&self, _: &GameRecord) -> Result<String> {
        refuse!("GGF cannot hold {} games; use --format transcript", self.info.name)
    }

    fn package(&self) -> Option<&Package> {
        Some(&self.package)
    }

    fn prepare_runtime(&self, note: &dyn Fn(&str)) -> Result<Arc<Runtime>> {
        let mut known = lock(&self.runtime);
        let runtime = match known.take() {
            Some(runtime) => runtime,
            None => Runtime::prepare(
                self.manifest.python(),
                self.manifest.requirements.as_deref(),
                self.info.hand_in.python.is_some(),
                &self.package,
                note,
            )?
            .into(),
        };
        Ok(Arc::clone(known.insert(runtime)))
    }

    fn require_runnable(&self) -> Result<()> {
        self.package.require_unchanged()?;
        self.rules().map(drop)
    }

    fn why_cannot_play(&self, player: &str) -> Result<Option<&'static str>> {
        let Hello { legal, playouts, .. } = self.rules()?.1;
        let searches = matches!(CustomPlayer::read(player), Ok((CustomPlayer::Mcts { .. }, _)));
        let reasons = [
            (!legal, "its rules do not list the legal moves"),
            (searches && self.manifest.hidden, "a search would see what is hidden"),
            (searches && !playouts, "its rules cannot copy a position"),
        ];
        Ok(reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason)))
    }
}
