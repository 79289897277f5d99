//! Reads `game.toml`, which says all that is known of a game without running its rules.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::bots_table::{self, Bots, BotsTable};
use super::runtime::is_python;
use super::values::{InnerPath, Label, number};
use crate::games::package::Package;
use crate::model::{Bytes, Charge, Limits, Millis, Rules, Time};
use crate::support::toml::{Spanned, Switch, TomlFile, is_on, text_value};
use crate::support::{Refusal, quote, quote_path};

type Result<T> = std::result::Result<T, Refusal>;

pub struct Manifest {
    pub name: String,
    /// The command that starts the rules program.
    pub run: Vec<String>,
    /// The file that lists the Python packages of the rules and the bots, within the game's folder.
    pub requirements: Option<PathBuf>,
    /// The command that builds every submission.
    pub build: Option<String>,
    /// The folder of files that are laid over every submission, within the game's folder.
    pub overlay: Option<PathBuf>,
    pub seats: [String; 2],
    pub chance: bool,
    pub hidden: bool,
    pub warnings: usize,
    /// The most moves that one game may have, counting both sides.
    pub most_moves: usize,
    pub score_unit: String,
    pub limits: Limits,
    /// How long the rules may take over one request.
    pub rules_limit: Millis,
    /// The game's own settings, with their defaults.
    pub rules: Rules,
    pub bots: Bots,
}

/// The file as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct GameTable {
    name: Label,
    run: Spanned<RulesCommand>,
    requirements: Option<Spanned<InnerPath>>,
    build: Option<BuildCommand>,
    overlay: Option<Spanned<InnerPath>>,
    seats: Option<Spanned<Vec<Label>>>,
    #[expect(dead_code, reason = "it is only checked")]
    players: Option<TwoPlayers>,
    chance: Option<Switch>,
    hidden: Option<Switch>,
    warnings: Option<Warnings>,
    most_moves: Option<MostMoves>,
    score_unit: Option<Label>,
    clock: Option<Time>,
    move_limit: Option<Time>,
    increment: Option<Spanned<Time>>,
    charge: Option<ChargeName>,
    init_limit: Option<Time>,
    memory: Option<Size>,
    rules_limit: Option<Time>,
    #[serde(default)]
    rules: BTreeMap<Spanned<String>, String>,
    bots: Option<Spanned<BotsTable>>,
}

const ONLY_TWO: &str = "testgame plays games of two entrants; one of them can play several hands";

text_value!(BuildCommand(String), "a command, like \"make\"", |text| {
    shlex::split(text).map(|_| text.trim().to_owned())
});
text_value!(
    RulesCommand(Vec<String>),
    "the command of the rules, like \"python3 rules.py\"",
    |text| { shlex::split(text).filter(|words| !words.is_empty()) }
);
text_value!(TwoPlayers(()), format!("2, since {ONLY_TWO}"), |text| (text == "2").then_some(()));
text_value!(Warnings(usize), "a whole number up to 1000000", |text| number(text, ..=1_000_000));
text_value!(MostMoves(usize), "a whole number up to 100000", |text| number(text, ..=100_000));
text_value!(ChargeName(Charge), "wall or cpu", |text| text.parse().ok());
text_value!(Size(Bytes), "a size like \"768M\"", |text| text.parse().ok());
impl Manifest {
    pub fn of(package: &Package) -> Result<Manifest> {
        let lists = ["seats", "file", "class", "entry", "arguments"];
        let file = TomlFile::parse(&package.manifest, &package.shown, &lists)?;
        let game: GameTable = file.read()?;
        let part = |key: &Option<Spanned<InnerPath>>, kind: &str, is_kind: fn(&Path) -> bool| {
            let Some(key) = key else { return Ok(None) };
            let inner = &key.get_ref().0;
            if !package.part(inner).is_some_and(|path| is_kind(&path)) {
                let cause = format!(
                    "the game has no {kind} {}; put it in the game's folder, outside bots/",
                    quote_path(inner)
                );
                return Err(file.error(key.span(), cause));
            }
            Ok(Some(inner.clone()))
        };
        let no_bots = || Spanned::new(0..0, BotsTable::default());
        Ok(Manifest {
            run: game.run(&file)?,
            requirements: part(&game.requirements, "file", Path::is_file)?,
            overlay: part(&game.overlay, "folder", Path::is_dir)?,
            seats: game.seats(&file)?,
            limits: game.limits(&file)?,
            rules: game.rules(&file)?,
            chance: is_on(&game.chance),
            hidden: is_on(&game.hidden),
            name: game.name.0,
            build: game.build.map(|command| command.0),
            warnings: game.warnings.map_or(0, |count| count.0),
            most_moves: game.most_moves.map_or(1000, |count| count.0),
            score_unit: game.score_unit.map_or("points".into(), |unit| unit.0),
            rules_limit: game.rules_limit.map_or(Millis::seconds(10), |time| time.0),
            bots: bots_table::read(
                &file,
                game.bots.unwrap_or_else(no_bots),
                package.shared().as_deref(),
            )?,
        })
    }

    /// The Python that `run` names, or else the usual one. Class bots run under it too.
    pub fn python(&self) -> &str {
        let first = self.run[0].as_str();
        let is_usable = is_python(first) && (first.starts_with('/') || !first.contains('/'));
        if is_usable { first } else { "python3" }
    }
}

impl GameTable {
    fn run(&self, file: &TomlFile) -> Result<Vec<String>> {
        let words = &self.run.get_ref().0;
        let is_not_copied =
            |word: &&String| word.trim_start_matches("./").starts_with('.') && word.len() > 1;
        if let Some(path) = words.iter().find(is_not_copied) {
            let cause = format!(
                "a results folder's copy of the game would lack {}; give its absolute path",
                quote(path)
            );
            return Err(file.error(self.run.span(), cause));
        }
        Ok(words.clone())
    }

    fn seats(&self, file: &TomlFile) -> Result<[String; 2]> {
        let Some(seats) = self.seats.as_ref().filter(|seats| !seats.get_ref().is_empty()) else {
            return Ok(["first", "second"].map(String::from));
        };
        let cause = match &seats.get_ref()[..] {
            [Label(first), Label(second)] if first != second => {
                return Ok([first.clone(), second.clone()]);
            }
            [_, _] => "each seat needs a short name of its own".into(),
            seats => format!("there are {} seats, and {ONLY_TWO}", seats.len()),
        };
        Err(file.error(seats.span(), cause))
    }

    fn limits(&self, file: &TomlFile) -> Result<Limits> {
        let time = |key: &Option<Time>| key.as_ref().map(|time| time.0);
        let (clock, usual) = (time(&self.clock), Limits::DEFAULT);
        if let (None, Some(increment)) = (clock, &self.increment) {
            let cause = "an increment adds to a clock, and there is none; add clock";
            return Err(file.error(increment.span(), cause));
        }
        Ok(Limits {
            clock,
            // A game with no clock still needs some limit, or a tournament might never end.
            move_limit: time(&self.move_limit).or(clock.is_none().then_some(Millis::seconds(10))),
            increment: self.increment.as_ref().map(|time| time.get_ref().0),
            init_limit: time(&self.init_limit).unwrap_or(usual.init_limit),
            charge: self.charge.as_ref().map_or(usual.charge, |charge| charge.0),
            memory: self.memory.as_ref().map_or(usual.memory, |size| size.0),
            ..usual
        })
    }

    /// Reads `[rules]`. A key that someone adds at the end of the file lands in that table, where
    /// it has no effect. So a rule may be named like a top-level key only if that key is also set
    /// above.
    fn rules(&self, file: &TomlFile) -> Result<Rules> {
        let top_keys = [
            ("chance", self.chance.is_some()),
            ("hidden", self.hidden.is_some()),
            ("warnings", self.warnings.is_some()),
            ("most-moves", self.most_moves.is_some()),
            ("score-unit", self.score_unit.is_some()),
            ("clock", self.clock.is_some()),
            ("move-limit", self.move_limit.is_some()),
            ("init-limit", self.init_limit.is_some()),
            ("rules-limit", self.rules_limit.is_some()),
            ("requirements", self.requirements.is_some()),
            ("overlay", self.overlay.is_some()),
            ("build", self.build.is_some()),
        ];
        let mut rules = Rules::new();
        for (key, value) in &self.rules {
            // A game may well have a rule about building, but its value is no command or path.
            let is_a_rule = ["requirements", "overlay", "build"].contains(&key.get_ref().as_str())
                && (value.parse::<f64>().is_ok() || value.parse::<bool>().is_ok());
            if top_keys.contains(&(key.get_ref(), false)) && !is_a_rule {
                let cause = format!("{key} has no effect under [rules]; move it above that line");
                return Err(file.error(key.span(), cause));
            }
            rules.insert(key.get_ref().replace('-', "_"), value.clone());
        }
        Ok(rules)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_manifest_with_a_slip_is_read_or_refused_with_a_line(
            at: prop::sample::Index,
            cut in 0..12usize,
            slip in "[ -~\n]{0,3}",
        ) {
            let mut text = include_str!("../../../examples/games/bids/game.toml").to_owned();
            let at = at.index(text.len() - cut);
            text.replace_range(at..at + cut, &slip);
            match Manifest::of(&Package::generated(text, "game.toml")) {
                Ok(game) => prop_assert!(game.seats[0] != game.seats[1] && !game.run.is_empty()),
                Err(refusal) => prop_assert!(refusal.0.starts_with("game.toml line "), "{refusal}"),
            }
        }
    }
}
