//! Reads one `[[objective]]` of a rubric.
//!
//! An objective has no key for its kind. The kind follows from which key of [`KINDS`] it has.

use std::num::NonZeroU32;
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;

use super::opponents::{self, StaffBot};
use crate::model::{Band, Goal, Millis, Objective, StaffCommand, Time, Visibility};
use crate::process::tools;
use crate::support::toml::{Spanned, Switch, TomlFile, error_at, text_value};
use crate::support::{Refusal, list};

type Result<T> = std::result::Result<T, Refusal>;
type Given<T> = Option<Spanned<T>>;

/// The key that makes each kind of objective, and the other keys that it may have.
const KINDS: [(&str, &[&str]); 7] = [
    ("finishes", &["opponent", "games"]),
    ("score", &["opponent", "games", "optional"]),
    ("bands", &["opponent", "games", "optional"]),
    ("once", &["opponent", "games", "optional", "outrank"]),
    ("rank", &[]),
    ("command", &["prints", "time-limit", "files"]),
    ("manual", &[]),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ObjectiveTable {
    name: Name,
    points: Points,
    hint: Option<String>,
    visibility: Option<Visibility>,

    finishes: Given<Switch>,
    score: Given<NeededShare>,
    bands: Given<Vec<BandTable>>,
    once: Given<Switch>,
    rank: Given<Rank>,
    command: Given<ShellCommand>,
    manual: Given<Switch>,

    opponent: Given<Opponent>,
    games: Given<Games>,
    optional: Given<Switch>,
    outrank: Given<Switch>,
    prints: Given<LineStart>,
    time_limit: Given<Time>,
    pub files: Given<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BandTable {
    score: Option<NeededShare>,
    rank: Option<Rank>,
    points: Points,
}

text_value!(Name(String), "a text of up to 200 characters", |text| {
    (1..=200).contains(&text.chars().count()).then(|| text.into())
});
text_value!(Points(f64), "a number from 0 to 1000000", points);
text_value!(NeededShare(f64), "a share of the points, above 0 and up to 1, as in 0.9", share);
text_value!(Rank(NonZeroU32), "the lowest place that earns it, as in 10", |text| text.parse().ok());
text_value!(Games(u32), "a whole number from 1 to 10000", |text| {
    text.parse().ok().filter(|games| (1..=10_000).contains(games))
});
text_value!(
    Opponent(String),
    "a built-in such as SimplePlayer, or the path of a staff bot",
    |text| { (!text.is_empty()).then(|| text.replace('\\', "/")) }
);
text_value!(ShellCommand(String), "a command that sh can read", |text| {
    (!text.is_empty() && !tools::has_syntax_error(text)).then(|| text.into())
});
text_value!(LineStart(String), "the start of a line", |text| (!text.is_empty())
    .then(|| text.into()));

fn value<T>(key: &Given<T>) -> Option<&T> {
    key.as_ref().map(Spanned::get_ref)
}

fn span<T>(key: &Given<T>) -> Option<Range<usize>> {
    key.as_ref().map(Spanned::span)
}

impl ObjectiveTable {
    /// Makes the objective that begins on this `line` of `path`. Adds its opponent to `staff`.
    pub fn read(
        &self,
        file: &TomlFile,
        path: &Path,
        line: usize,
        staff: &mut Vec<StaffBot>,
    ) -> Result<Objective> {
        let Some(kind) = self.kind(file)? else {
            let kinds = list(KINDS.map(|(kind, _)| kind));
            let cause = format!("this objective asks for nothing; give it one of {kinds}");
            return Err(error_at(path, line, cause));
        };
        let lacks = |key| error_at(path, line, format!("this needs the key {key}; add it"));
        let is_on = |switch| matches!(value(switch), Some(Switch(true)));
        let mut opponent = || {
            let typed = self.opponent.as_ref().ok_or_else(|| lacks("opponent"))?;
            let line = file.line(typed.span());
            opponents::add(staff, &typed.get_ref().0, line, is_on(&self.optional))
                .map_err(|cause| file.error(typed.span(), cause))
        };
        let given_games = value(&self.games).map(|games| games.0);
        let games = given_games.unwrap_or(2);
        let has_match = self.opponent.is_some() || self.games.is_some() || self.optional.is_some();
        let goal = match kind {
            // `opponents::fill_in_missing` fills in the opponent once the whole rubric is read.
            "finishes" if self.opponent.is_none() => {
                Goal::Finishes { opponent: String::new(), games }
            }
            "finishes" => Goal::Finishes { opponent: opponent()?, games },
            "once" => Goal::Once { opponent: opponent()?, games, outrank: is_on(&self.outrank) },
            "rank" | "bands" if !has_match => Goal::Rank { bands: self.bands(file, true)? },
            "score" | "bands" => Goal::Score {
                opponent: opponent()?,
                games: given_games.ok_or_else(|| lacks("games"))?,
                bands: self.bands(file, false)?,
            },
            "command" => Goal::Command(StaffCommand {
                line: value(&self.command).ok_or_else(|| lacks("command"))?.0.clone(),
                prints: value(&self.prints).map(|start| start.0.clone()),
                time_limit: value(&self.time_limit).map_or(Millis::seconds(60), |time| time.0),
                files: None,
                overlay: None,
                outside_files: None,
            }),
            "manual" => Goal::Manual,
            other => unreachable!("{other} is in KINDS, and needs an arm here"),
        };
        let (name, points) = (self.name.0.clone(), self.points.0);
        Ok(Objective { name, points, goal, hint: self.hint.clone(), visibility: self.visibility })
    }

    /// Finds the kind, and refuses the keys that do not go with it.
    fn kind(&self, file: &TomlFile) -> Result<Option<&'static str>> {
        let keys = [
            ("finishes", span(&self.finishes)),
            ("score", span(&self.score)),
            ("bands", span(&self.bands)),
            ("once", span(&self.once)),
            ("rank", span(&self.rank)),
            ("command", span(&self.command)),
            ("manual", span(&self.manual)),
            ("opponent", span(&self.opponent)),
            ("games", span(&self.games)),
            ("optional", span(&self.optional)),
            ("outrank", span(&self.outrank)),
            ("prints", span(&self.prints)),
            ("time-limit", span(&self.time_limit)),
            ("files", span(&self.files)),
        ];
        let given: Vec<_> = keys.into_iter().filter_map(|(key, span)| Some((key, span?))).collect();
        let is_given = |(kind, _): &(&str, _)| given.iter().any(|(key, _)| key == kind);
        let Some((kind, allowed)) = KINDS.into_iter().find(is_given) else { return Ok(None) };
        if let Some((stray, span)) =
            given.into_iter().find(|(key, _)| *key != kind && !allowed.contains(key))
        {
            let cause = format!(
                "{stray} does not go with {kind}; remove it, or begin another [[objective]]"
            );
            return Err(file.error(span, cause));
        }
        let mut switches = [&self.finishes, &self.once, &self.manual].into_iter().flatten();
        if let Some(off) = switches.find(|switch| !switch.get_ref().0) {
            let cause = format!("{kind} = false asks for nothing; write {kind} = true");
            return Err(file.error(off.span(), cause));
        }
        Ok(Some(kind))
    }

    /// The bands from the easiest to the hardest. A plain `score` or `rank` is one band, for all
    /// the points.
    fn bands(&self, file: &TomlFile, by_rank: bool) -> Result<Vec<Band>> {
        let most = self.points.0;
        let needed = |score: Option<&NeededShare>, rank: Option<&Rank>| match (score, rank) {
            (Some(share), None) if !by_rank => Some(share.0),
            (None, Some(rank)) if by_rank => Some(rank.0.get().into()),
            _ => None,
        };
        let Some(tables) = &self.bands else {
            let needed = needed(value(&self.score), value(&self.rank));
            return Ok(needed.map(|needed| Band { needed, points: most }).into_iter().collect());
        };
        let refusal = |cause: &str| file.error(tables.span(), cause);
        let band = |table: &BandTable| {
            let needed = needed(table.score.as_ref(), table.rank.as_ref())?;
            Some(Band { needed, points: table.points.0 })
        };
        let Some(mut bands) = tables.get_ref().iter().map(band).collect::<Option<Vec<_>>>() else {
            return Err(refusal(
                "each band needs a score if the objective has an opponent, and otherwise a rank",
            ));
        };
        let hardness = |band: &Band| if by_rank { -band.needed } else { band.needed };
        bands.sort_by(|one, other| hardness(one).total_cmp(&hardness(other)));
        if !bands.is_sorted_by(|easier, harder| {
            easier.points < harder.points && easier.needed != harder.needed
        }) {
            return Err(refusal("a harder band has to give more points than an easier one"));
        }
        if bands.last().is_none_or(|hardest| hardest.points != most) {
            return Err(refusal(&format!(
                "the best band has to give the objective's {most} points; change one of them"
            )));
        }
        Ok(bands)
    }
}

pub fn points(text: &str) -> Option<f64> {
    text.parse().ok().filter(|points| (0.0..=1e6).contains(points))
}

/// Reads a share that is written as 0.9 or as 90%.
pub fn share(text: &str) -> Option<f64> {
    let (number, whole) =
        text.strip_suffix('%').map_or((text, 1.0), |percent| (percent.trim(), 100.0));
    number.parse().ok().map(|part: f64| part / whole).filter(|&share| share > 0.0 && share <= 1.0)
}
