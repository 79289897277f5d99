//! Keeps the settings that were typed once for a class, so that they hold for late entrants and
//! reruns.
//!
//! The *build settings* are those that decide what a team's build holds: `build`, `run`, `overlay`,
//! `deadline` and `grace`. A team can have its own values of those, which are called exceptions.

use std::path::Path;

use anyhow::Result;

use crate::entrants::Deadline;
use crate::entrants::build::keep_overlay;
use crate::entrants::files::command;
use crate::entrants::files::digest::{file_digest, is_too_large};
use crate::model::{ClassSettings, Given, Origin, Tournament};
use crate::support::files::stable_hash;
use crate::support::{list, refusal, refuse};

/// Refuses what would otherwise fail in every team's build, and be blamed on each.
pub fn validate(class: &ClassSettings) -> Result<()> {
    for line in class.build.iter().filter(|line| !line.is_empty()).chain(&class.run) {
        command::split(line)?;
    }
    if let Some(overlay) = &class.overlay {
        if !overlay.is_dir() || is_too_large(overlay) {
            refuse!(
                "the overlay {} is not a folder within a submission's limits; give a folder of the staff's files",
                overlay.display()
            );
        }
        file_digest(overlay).map_err(|cause| refusal!("{cause:#}; check its permissions"))?;
    }
    Ok(())
}

/// Gives the settings with which to read `arguments`: the `typed` ones, and otherwise the folder's.
pub fn for_reading(
    arguments: &[String],
    typed: &ClassSettings,
    stored: Option<&Tournament>,
) -> ClassSettings {
    let usual = stored.and_then(|stored| stored.class.clone());
    let mut class = typed.clone().over(usual.unwrap_or_default());
    // A late team's folder is not laid out as the class's download was.
    let mut origins = stored.into_iter().flat_map(Tournament::origins);
    if !arguments.is_empty() && !origins.any(|origin| arguments.contains(&origin.argument)) {
        class.platform = typed.platform.clone();
    }
    class
}

/// The settings as a results folder stores them, with its own copy of the overlay.
pub fn to_store(class: &ClassSettings, results: &Path) -> Result<ClassSettings> {
    let mut class = class.clone();
    if let Some(overlay) = class.overlay.as_mut().filter(|overlay| overlay.is_absolute()) {
        *overlay = keep_overlay(overlay, results)?;
    }
    Ok(class)
}

fn overlay_digest(class: &ClassSettings, results: &Path) -> Option<String> {
    file_digest(&results.join(class.overlay.as_ref()?)).ok()
}

/// Hashes the build settings and all that submissions are given. Results folders store this hash.
pub fn hash(class: &ClassSettings, given: &Given, results: &Path) -> String {
    let overlay = overlay_digest(class, results);
    let grace = class.grace.map(|grace| grace.0.to_string());
    let values = [&class.build, &class.run, &overlay, &class.deadline, &grace];
    let values = values.into_iter().map(|value| value.as_deref().unwrap_or("-"));
    let shared = given.share.iter().map(|path| path.to_str().unwrap_or_default());
    let words = values.chain(given.pass_env.iter().map(String::as_str)).chain(shared);
    format!("{:016x}", stable_hash(&words.collect::<Vec<_>>()))
}

/// Lists the flags of the build settings that are set. `None` if there are none.
pub fn as_flags(settings: &ClassSettings) -> Option<String> {
    let ClassSettings { build, run, overlay, deadline, grace, .. } = settings;
    let flags = [
        ("--build", build.is_some()),
        ("--run", run.is_some()),
        ("--overlay", overlay.is_some()),
        ("--deadline", deadline.is_some()),
        ("--grace", grace.is_some()),
    ];
    let set = list(flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag));
    (!set.is_empty()).then_some(set)
}

/// Picks out the `typed` build settings that differ from the class's `stored` ones.
pub fn exception(typed: &ClassSettings, stored: &ClassSettings, results: &Path) -> ClassSettings {
    let digest = overlay_digest(typed, results);
    let is_new_overlay = digest.is_some() && digest != overlay_digest(stored, results);
    ClassSettings {
        build: typed.build.clone().filter(|_| typed.build != stored.build),
        run: typed.run.clone().filter(|_| typed.run != stored.run),
        overlay: typed.overlay.clone().filter(|_| is_new_overlay),
        deadline: typed.deadline.clone().filter(|_| typed.deadline != stored.deadline),
        grace: typed.grace.filter(|_| typed.grace != stored.grace),
        ..ClassSettings::default()
    }
}

/// Clears each build setting that is set in `other`.
pub fn without(settings: ClassSettings, other: &ClassSettings) -> ClassSettings {
    ClassSettings {
        build: settings.build.filter(|_| other.build.is_none()),
        run: settings.run.filter(|_| other.run.is_none()),
        overlay: settings.overlay.filter(|_| other.overlay.is_none()),
        deadline: settings.deadline.filter(|_| other.deadline.is_none()),
        grace: settings.grace.filter(|_| other.grace.is_none()),
        ..settings
    }
}

fn unless_empty(settings: ClassSettings) -> Option<ClassSettings> {
    (settings != ClassSettings::default()).then_some(settings)
}

/// Drops a team's exceptions to the build settings that are set in `typed`.
pub fn end_exceptions(team: &mut Origin, typed: &ClassSettings) {
    for own in [&mut team.own_settings, &mut team.overtaken_extension] {
        *own = own.take().and_then(|own| unless_empty(without(own, typed)));
    }
}

/// Drops a team's own values of the settings that are `new` for its whole class.
///
/// An extension of the deadline or the grace is never lost. It is in force while it is later than
/// the class's value, and otherwise is put aside in case the class's value goes back.
pub fn apply_to_all(team: &mut Origin, new: &ClassSettings) {
    let own = team.own_settings.take().unwrap_or_default();
    let overtaken = team.overtaken_extension.take().unwrap_or_default();
    let extension = own.clone().over(overtaken.clone());
    let (mut own, mut overtaken) = (without(own, new), without(overtaken, new));
    if let (Some(extended), Some(usual)) = (&extension.deadline, &new.deadline) {
        let moment = |deadline: &str| Deadline(deadline.into()).moment().ok();
        let kept_in = if moment(extended) > moment(usual) { &mut own } else { &mut overtaken };
        kept_in.deadline = extension.deadline;
    }
    if let (Some(extended), Some(usual)) = (extension.grace, new.grace) {
        let kept_in = if extended > usual { &mut own } else { &mut overtaken };
        kept_in.grace = extension.grace;
    }
    team.own_settings = unless_empty(own);
    team.overtaken_extension = unless_empty(overtaken);
}
