//! Keeps what was said once for a class, so that it holds for late entrants and reruns.

use std::path::Path;

use anyhow::Result;

use crate::entrants::Deadline;
use crate::entrants::build::keep_overlay;
use crate::entrants::files::command;
use crate::entrants::files::digest::{file_digest, is_too_large};
use crate::model::class::{ClassSettings, Given};
use crate::model::entrant::Origin;
use crate::model::tournament::Tournament;
use crate::support::files::stable_hash;
use crate::support::refusal::{refusal, refuse};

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

/// The `typed` settings over those that the folder has, for a command with these `arguments`.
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
        class.platform = typed.platform;
    }
    class
}

/// The settings as a results folder stores them, with its own copy of the overlay.
pub fn to_store(class: &ClassSettings, results: &Path) -> Result<ClassSettings> {
    let overlay = class.overlay.as_ref().map(|overlay| match overlay.is_relative() {
        true => Ok(overlay.clone()),
        false => keep_overlay(overlay, results),
    });
    Ok(ClassSettings { overlay: overlay.transpose()?, ..class.clone() })
}

/// The settings that decide a build, by name. An overlay is given by its contents.
fn decisive(class: &ClassSettings, results: &Path) -> [(&'static str, Option<String>); 5] {
    let overlay =
        class.overlay.as_ref().and_then(|overlay| file_digest(&results.join(overlay)).ok());
    [
        ("build", class.build.clone()),
        ("run", class.run.clone()),
        ("overlay", overlay),
        ("deadline", class.deadline.clone()),
        ("grace", class.grace.map(|grace| grace.0.to_string())),
    ]
}

/// Changes with anything that decides how a team is built, or what it is given.
pub fn hash(class: &ClassSettings, given: &Given, results: &Path) -> String {
    let values = decisive(class, results).map(|(_, value)| value.unwrap_or("-".into()));
    let shared = given.share.iter().map(|path| path.to_str().unwrap_or_default());
    let words = values.iter().chain(&given.pass_env).map(String::as_str).chain(shared);
    format!("{:016x}", stable_hash(&Vec::from_iter(words)))
}

/// The names of the settings that decide a build, and are typed with other values than are stored.
pub fn differences(
    typed: &ClassSettings,
    stored: &ClassSettings,
    results: &Path,
) -> Vec<&'static str> {
    let pairs = decisive(typed, results).into_iter().zip(decisive(stored, results));
    let differing = pairs.filter(|(typed, stored)| typed.1.is_some() && typed != stored);
    differing.map(|((name, _), _)| name).collect()
}

/// Of the `typed` settings, those that decide a build and are not the `stored` ones of the class.
pub fn exception(typed: &ClassSettings, stored: &ClassSettings, results: &Path) -> ClassSettings {
    let differing = differences(typed, stored, results);
    let differs = |name: &str| differing.contains(&name);
    ClassSettings {
        build: typed.build.clone().filter(|_| differs("build")),
        run: typed.run.clone().filter(|_| differs("run")),
        overlay: typed.overlay.clone().filter(|_| differs("overlay")),
        deadline: typed.deadline.clone().filter(|_| differs("deadline")),
        grace: typed.grace.filter(|_| differs("grace")),
        ..ClassSettings::default()
    }
}

/// The `settings` without those that decide a build and are set in `other`.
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

/// Takes from a team its own values of the settings that are `typed` for it now.
pub fn end_exceptions(team: &mut Origin, typed: &ClassSettings) {
    for own in [&mut team.own_settings, &mut team.overtaken_extension] {
        *own = own.take().and_then(|own| unless_empty(without(own, typed)));
    }
}

/// Gives a team the `new` settings of its whole class in place of its own. An extension stays, and is in
/// force for as long as it is later than the class's.
pub fn apply_to_all(team: &mut Origin, new: &ClassSettings) {
    let [own, overtaken] = [&team.own_settings, &team.overtaken_extension]
        .map(|settings| settings.clone().unwrap_or_default());
    let ClassSettings { deadline, grace, .. } = own.over(overtaken);
    let (mut deadline, mut grace) =
        (deadline.filter(|_| new.deadline.is_some()), grace.filter(|_| new.grace.is_some()));
    let moment = |deadline: &String| Deadline(deadline.clone()).moment().ok();
    let in_force = ClassSettings {
        deadline: deadline.take_if(|own| moment(own) > new.deadline.as_ref().and_then(moment)),
        grace: grace.take_if(|own| Some(*own) > new.grace),
        ..ClassSettings::default()
    };
    let overtaken = ClassSettings { deadline, grace, ..ClassSettings::default() };
    end_exceptions(team, new);
    for (kept, more) in
        [(&mut team.own_settings, in_force), (&mut team.overtaken_extension, overtaken)]
    {
        *kept = unless_empty(more.over(kept.take().unwrap_or_default()));
    }
}
