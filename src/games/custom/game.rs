//! Implements [`AnyGame`] for a custom game, and keeps its rules program running between games.

use std::cell::RefCell;
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, bail};
use bots::Random;
use bots::game::Seat;
use rand::SeedableRng;

use super::builtins::{CustomBuiltins, CustomPlayer};
use super::drawing;
use super::in_process::{Builtin, find_move};
use super::manifest::{Manifest, Transport};
use super::position::CustomPosition;
use super::protocol::{CustomReply, Hello, RulesRequest, VERSION};
use super::rules_process::{RulesProcess, python_path};
use super::transport::{self, CustomBot};
use crate::games::any_game::AnyGame;
use crate::games::builtins::AnyBuiltins;
use crate::games::definition::{Info, JavaAdapter};
use crate::games::package::Package;
use crate::games::picture::{Frame, Scenery, Shade};
use crate::games::settings;
use crate::model::{GameRecord, GameSoFar, GameSpec, Launch, Millis, Protocol, Rules};
use crate::process::Channel;
use crate::referee::player::Player;
use crate::referee::position::Position;
use crate::referee::{Human, Launcher, Lineup, Observer, Played, referee};
use crate::support::files::{extension, file_name, stable_hash, visible_entries};
use crate::support::interrupt::Interrupted;
use crate::support::{Refusal, list, quote, read_text, refuse};

/// The least time that the rules get for starting, since imports can be slow on a cold disk.
const TIME_TO_START: Millis = Millis::seconds(60);

pub struct CustomGame {
    package: Package,
    pub(super) manifest: Arc<Manifest>,
    info: Info,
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
        let manifest = Manifest::parse(&package.manifest, &package.shown)?;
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
            bot_files: manifest.bots.files.clone(),
            java,
            self_test: None,
        };
        Ok(CustomGame { package, manifest: manifest.into(), info })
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
            self.package.shared(),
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

    fn lineup(&self, spec: &GameSpec, seed: u64) -> Result<Lineup<CustomPosition>> {
        let player = |seat: Seat| -> Result<Box<dyn Player<CustomPosition>>> {
            Ok(match &spec.players[seat].launch {
                Launch::Human => Box::new(Human::default()),
                Launch::Builtin(name) => {
                    let random = Random::seed_from_u64(2 * spec.seed + seat as u64);
                    Box::new(Builtin { player: CustomPlayer::read(name)?.0, random })
                }
                _ => {
                    let mut environment = Vec::new();
                    if let Some(shared) = self.package.shared() {
                        environment.push(python_path([shared]));
                    }
                    if self.needs_secret_seed() {
                        // The usual seed would let a bot work out its opponent's seed and moves.
                        let own = derived_seed(&format!("seat {}", seat as usize), seed);
                        environment.push(("TESTGAME_SEED".into(), own.to_string()));
                    }
                    Box::new(CustomBot::new(Arc::clone(&self.manifest), environment))
                }
            })
        };
        Ok(Lineup {
            game: self.info.name.clone(),
            seat_names: self.info.seats.clone(),
            position: self.position(&spec.rules, seed)?,
            players: [player(Seat::First)?, player(Seat::Second)?],
            warnings: self.manifest.warnings,
        })
    }
}

/// A seed for one purpose. It has 52 bits, so that every JSON reader keeps it exactly.
fn derived_seed(purpose: &str, seed: u64) -> u64 {
    stable_hash(&[purpose, &seed.to_string()]) >> 12
}

/// The adapter for a Java class. Sources in the game's shared folder are compiled with each bot.
fn java_adapter(class: &str, package: &Package) -> Result<JavaAdapter> {
    let mut sources =
        package.shared().and_then(|shared| visible_entries(&shared).ok()).unwrap_or_default();
    sources.retain(|file| extension(file) == "java");
    let stand_ins = sources.iter().map(|file| Ok((file_name(file), read_text(file)?)));
    let json = ("AdapterJson.java".into(), include_str!("java/AdapterJson.java").into());
    Ok(JavaAdapter {
        class: "ClassAdapter",
        source: include_str!("java/ClassAdapter.java"),
        entry_mark: "",
        handed_out: &[],
        entry_class: Some(class.into()),
        stand_ins: stand_ins.chain([Ok(JavaAdapter::base()), Ok(json)]).collect::<Result<_>>()?,
    })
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
        let shared = self.package.shared();
        for seat in Seat::BOTH {
            if let Launch::Program(program) = &mut for_bots.players[seat].launch {
                transport::adapt(program, seat, &self.manifest.bots.transport, shared.as_deref())?;
            }
        }
        let lineup = self.lineup(&for_bots, spec.seed);
        let mut played =
            match lineup.and_then(|lineup| referee(lineup, &for_bots, launcher, observer)) {
                // Settings were checked before any game, so this is no mistake of the user's.
                Err(cause) if cause.is::<Refusal>() => bail!("{cause}"),
                played => played?,
            };
        played.record.seed = spec.seed;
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
