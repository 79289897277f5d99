//! Keeps what was said once for a class, so that it holds for late entrants and reruns.

use std::path::Path;

use anyhow::Result;

use crate::entrants::build::keep_overlay;
use crate::entrants::files::command;
use crate::entrants::files::digest::{file_digest, is_too_large};
use crate::model::class::ClassSettings;
use crate::support::error::{bad_input, refuse};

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
        file_digest(overlay).map_err(|cause| bad_input!("{cause:#}; check its permissions"))?;
    }
    Ok(())
}

/// The settings as a results folder stores them, with its own copy of the overlay.
pub fn to_store(class: &ClassSettings, results: &Path) -> Result<ClassSettings> {
    let overlay = class.overlay.as_ref().map(|overlay| keep_overlay(overlay, results));
    Ok(ClassSettings { overlay: overlay.transpose()?, ..class.clone() })
}

/// The names of the settings that decide a build, and are typed with other values than are stored.
pub fn differences(
    typed: &ClassSettings,
    stored: &ClassSettings,
    results: &Path,
) -> Vec<&'static str> {
    fn differs<T: PartialEq>(typed: &Option<T>, stored: &Option<T>) -> bool {
        typed.is_some() && typed != stored
    }
    let contents = |class: &ClassSettings| {
        class.overlay.as_ref().and_then(|overlay| file_digest(&results.join(overlay)).ok())
    };
    let settings = [
        ("build", differs(&typed.build, &stored.build)),
        ("run", differs(&typed.run, &stored.run)),
        ("overlay", differs(&contents(typed), &contents(stored))),
        ("deadline", differs(&typed.deadline, &stored.deadline)),
        ("grace", differs(&typed.grace, &stored.grace)),
    ];
    settings.into_iter().filter_map(|(name, differs)| differs.then_some(name)).collect()
}
