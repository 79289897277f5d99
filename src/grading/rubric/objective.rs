//! Reads one `[[objective]]` of a rubric.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::entrants::read::split_name;
use crate::games;
use crate::model::rubric::{Band, Goal, Objective, StaffCommand};
use crate::model::units::Millis;
use crate::process::tools;
use crate::support::files::file_name;
use crate::support::refusal::Refusal;
use crate::support::text::{list, quote};
use crate::support::toml::{Fields, TomlFile, Value, items};

type Result<T> = std::result::Result<T, Refusal>;

const USUAL_OPPONENT: &str = "SimplePlayer";
const MAX_GAMES: u32 = 10_000;
const MAX_NAME_CHARS: usize = 200;
const COMMON_KEYS: [&str; 4] = ["name", "points", "hint", "visibility"];
/// The key that makes each kind of objective, and the others that it may have.
const KINDS: [(&str, &[&str]); 7] = [
    ("finishes", &["opponent", "games"]),
    ("score", &["opponent", "games", "optional"]),
    ("bands", &["opponent", "games", "optional"]),
    ("once", &["opponent", "games", "optional", "outrank"]),
    ("rank", &[]),
    ("command", &["prints", "time-limit", "files"]),
    ("manual", &[]),
];
const VISIBILITIES: [&str; 4] = ["visible", "hidden", "after_due_date", "after_published"];
const A_SHARE: &str = "a share of the points, above 0 and up to 1, as in 0.9";
const A_RANK: &str = "the lowest place that earns it, as in 10";
const SOME_POINTS: &str = "a number from 0 to 1000000";

/// An opponent as a rubric names it.
#[derive(Clone, Serialize, Deserialize)]
pub struct StaffBot {
    pub name: String,
    /// As on the command line.
    pub player: String,
    pub line: usize,
    /// Whether its objectives are left out where it cannot be found.
    pub optional: bool,
}

/// Adds the objective's opponent to `staff`, if it is new. Also gives its keys, of which the
/// caller reads `files`.
pub fn read<'a, 'i>(
    file: &'a TomlFile,
    table: &'a Value<'i>,
    staff: &mut Vec<StaffBot>,
) -> Result<(Objective, Fields<'a, 'i>)> {
    let of_kinds = KINDS.iter().flat_map(|(kind, keys)| [kind].into_iter().chain(*keys));
    let mut known = COMMON_KEYS.to_vec();
    of_kinds.for_each(|key| known.extend((!known.contains(key)).then_some(key)));
    let fields = file.fields(table, "an objective", &known)?;
    let is_a_name =
        |text: &str| (1..=MAX_NAME_CHARS).contains(&text.chars().count()).then(|| text.into());
    let name = fields.required("name", "a text of up to 200 characters", is_a_name)?;
    let most = fields.required("points", SOME_POINTS, points)?;
    let visibility = |text: &str| serde_json::from_value(text.into()).ok();
    let objective = Objective {
        name,
        points: most,
        goal: goal(&fields, most, staff)?,
        hint: fields.text("hint")?,
        visibility: fields.parsed(
            "visibility",
            &format!("one of {}", list(VISIBILITIES)),
            visibility,
        )?,
    };
    Ok((objective, fields))
}

fn goal(fields: &Fields, most: f64, staff: &mut Vec<StaffBot>) -> Result<Goal> {
    let Some(&(kind, keys)) = KINDS.iter().find(|(kind, _)| fields.get(kind).is_some()) else {
        let kinds = list(KINDS.map(|(kind, _)| kind));
        return Err(
            fields.error("", format!("this objective asks for nothing; give it one of {kinds}"))
        );
    };
    let belongs = |key: &&str| *key == kind || keys.contains(key) || COMMON_KEYS.contains(key);
    if let Some(stray) = fields.keys().find(|key| !belongs(key)) {
        let cause =
            format!("{stray} does not go with {kind}; remove it, or begin another [[objective]]");
        return Err(fields.error(stray, cause));
    } else if ["finishes", "once", "manual"].contains(&kind) && !fields.is_on(kind)? {
        return Err(
            fields.error(kind, format!("{kind} = false asks for nothing; write {kind} = true"))
        );
    }
    let expected = format!("a whole number from 1 to {MAX_GAMES}");
    let count = |text: &str| text.parse().ok().filter(|games| (1..=MAX_GAMES).contains(games));
    let games = || fields.parsed("games", &expected, count).map(|games| games.unwrap_or(2));
    let all_or_nothing = |key, expected, read: fn(&str) -> Option<f64>| {
        fields.required(key, expected, read).map(|needed| vec![Band { needed, points: most }])
    };
    Ok(match kind {
        "finishes" if fields.get("opponent").is_none() => {
            Goal::Finishes { opponent: String::new(), games: games()? }
        }
        "finishes" => Goal::Finishes { opponent: opponent(fields, staff)?, games: games()? },
        "once" => Goal::Once {
            opponent: opponent(fields, staff)?,
            games: games()?,
            outrank: fields.is_on("outrank")?,
        },
        "rank" => Goal::Rank { bands: all_or_nothing("rank", A_RANK, rank)? },
        "bands" if fields.keys().all(|key| !keys.contains(&key)) => {
            Goal::Rank { bands: bands(fields, most, "rank", A_RANK, rank)? }
        }
        "manual" => Goal::Manual,
        "command" => Goal::Command(command(fields)?),
        _ => Goal::Score {
            opponent: opponent(fields, staff)?,
            games: fields.required("games", &expected, count)?,
            bands: match kind {
                "score" => all_or_nothing("score", A_SHARE, share)?,
                _ => bands(fields, most, "score", A_SHARE, share)?,
            },
        },
    })
}

fn command(fields: &Fields) -> Result<StaffCommand> {
    let filled = |text: &str| (!text.is_empty()).then(|| text.into());
    let is_readable = |text: &str| filled(text).filter(|_| !tools::has_syntax_error(text));
    // A bare number would be milliseconds, where seconds are surely meant.
    let time = |text: &str| text.parse().ok().filter(|_| text.ends_with(char::is_alphabetic));
    Ok(StaffCommand {
        line: fields.required("command", "a command that sh can read", is_readable)?,
        prints: fields.parsed("prints", "the start of a line", filled)?,
        time_limit: fields
            .parsed("time-limit", "a time like \"30s\"", time)?
            .unwrap_or(Millis::seconds(60)),
        files: None,
        overlay: None,
        outside_files: None,
    })
}

/// Each band has its points, and what it needs under `key`.
fn bands(
    fields: &Fields,
    most: f64,
    key: &str,
    expected: &str,
    read: fn(&str) -> Option<f64>,
) -> Result<Vec<Band>> {
    let band = |table| {
        let band = fields.file.fields(table, "a band", &[key, "points"])?;
        let (needed, points) =
            (band.required(key, expected, read)?, band.required("points", SOME_POINTS, points)?);
        Ok(Band { needed, points })
    };
    let mut bands = fields
        .get("bands")
        .map(items)
        .unwrap_or_default()
        .into_iter()
        .map(band)
        .collect::<Result<Vec<_>>>()?;
    // The easiest first.
    let hardness = |band: &Band| if key == "rank" { -band.needed } else { band.needed };
    bands.sort_by(|one, other| hardness(one).total_cmp(&hardness(other)));
    if !bands.is_sorted_by(|easier, harder| {
        easier.points < harder.points && easier.needed != harder.needed
    }) {
        return Err(
            fields.error("bands", "a harder band has to give more points than an easier one")
        );
    } else if bands.last().is_none_or(|hardest| hardest.points != most) {
        let cause =
            format!("the best band has to give the objective's {most} points; change one of them");
        return Err(fields.error("bands", cause));
    }
    Ok(bands)
}

fn opponent(fields: &Fields, staff: &mut Vec<StaffBot>) -> Result<String> {
    let expected = "a built-in such as SimplePlayer, or the path of a staff bot";
    let typed: String = fields.required("opponent", expected, |text| {
        (!text.is_empty()).then(|| text.replace('\\', "/"))
    })?;
    let (name, player) = match split_name(&typed) {
        Some((name, player)) => (name.trim().into(), player.trim()),
        None if games::is_builtin(&typed) => (typed.clone(), &*typed),
        None => (file_name(Path::new(&typed)), &*typed),
    };
    let optional = fields.is_on("optional")?;
    match staff.iter_mut().find(|known| known.name.eq_ignore_ascii_case(&name)) {
        Some(known) if known.player.eq_ignore_ascii_case(player) || typed == known.name => {
            known.optional &= optional;
            Ok(known.name.clone())
        }
        None if !name.is_empty() => {
            let line = fields.line("opponent");
            staff.push(StaffBot { name: name.clone(), player: player.into(), line, optional });
            Ok(name)
        }
        _ => {
            let cause = format!(
                "this opponent needs a name of its own, not {}; write NAME=PLAYER",
                quote(&name)
            );
            Err(fields.error("opponent", cause))
        }
    }
}

/// An objective that only asks for finished games plays the first opponent that is sure to be there, so
/// that it needs no games of its own. That is never the opponent of a more hidden objective, whose games
/// it would show.
pub fn share_opponents(objectives: &mut [Objective], staff: &mut Vec<StaffBot>) {
    // A results folder needs one opponent that is sure to be there.
    let mut needs_usual = staff.iter().all(|bot| bot.optional);
    for at in 0..objectives.len() {
        let is_as_open = |bot: &&StaffBot| {
            let against = objectives
                .iter()
                .filter(|one| one.goal.games().is_some_and(|(name, _)| *name == bot.name));
            against.map(Objective::visibility).any(|shown| shown <= objectives[at].visibility())
        };
        let shared = staff.iter().filter(|bot| !bot.optional).find(is_as_open);
        if let Goal::Finishes { opponent, .. } = &mut objectives[at].goal
            && opponent.is_empty()
        {
            needs_usual |= shared.is_none();
            *opponent = shared.map_or(USUAL_OPPONENT, |bot| &bot.name).into();
        }
    }
    if needs_usual && !staff.iter().any(|bot| bot.name == USUAL_OPPONENT && !bot.optional) {
        staff.retain(|bot| bot.name != USUAL_OPPONENT);
        let (name, player) = (USUAL_OPPONENT.into(), USUAL_OPPONENT.into());
        staff.push(StaffBot { name, player, line: 1, optional: false });
    }
}

pub fn points(text: &str) -> Option<f64> {
    text.parse().ok().filter(|points| (0.0..=1e6).contains(points))
}

/// As 0.9 or as 90%.
pub fn share(text: &str) -> Option<f64> {
    let (number, whole) =
        text.strip_suffix('%').map_or((text, 1.0), |percent| (percent.trim(), 100.0));
    number.parse().ok().map(|part: f64| part / whole).filter(|&share| share > 0.0 && share <= 1.0)
}

fn rank(text: &str) -> Option<f64> {
    text.parse::<std::num::NonZeroU32>().ok().map(|rank| rank.get().into())
}
