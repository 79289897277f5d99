//! A rubric's TOML file: settings, objectives and a late penalty.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::objective::{self, ObjectiveTable};
use super::opponents::{self, StaffBot};
use super::test_files::{self, TestFiles, file_named_by};
use crate::entrants::build::keep_test_files;
use crate::games::{AnyGame, Package};
use crate::model::{Given, Goal, LatePenalty, Objective};
use crate::support::toml::{self, Setting, TomlFile, text_value};
use crate::support::{Refusal, list, quote, quote_path, read_text, refuse, shell_word};

/// The name and the text of each built-in rubric.
pub const BUILT_IN: [(&str, &str); 2] =
    [("cs2-week1", include_str!("cs2-week1.toml")), ("cs2-week2", include_str!("cs2-week2.toml"))];

const MAX_OBJECTIVES: usize = 1000;

/// A results folder stores this type, so changing its fields changes the folder's format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RubricFile {
    /// The path as it was typed, or the absolute path once a folder stores the rubric. A built-in
    /// rubric has its name here, so the paths in it start from the current folder.
    pub path: PathBuf,
    #[serde(skip)]
    pub text: String,
    pub settings: Vec<Setting>,
    pub objectives: Vec<Objective>,
    /// The line on which each objective begins.
    pub objective_lines: Vec<usize>,
    pub test_files: TestFiles,
    /// The folder that its `overlay` setting names, with the SHA-256 of what that holds.
    pub overlay: Option<(PathBuf, String)>,
    pub staff: Vec<StaffBot>,
    pub late: Option<LatePenalty>,
}

impl RubricFile {
    /// The settings that a results folder does not store, since they change no result.
    pub const FOR_ONE_RUN: [&str; 2] = ["jobs", "time-budget"];

    /// `typed` is the name of a built-in rubric, or a file.
    pub fn read(typed: &str) -> Result<RubricFile, Refusal> {
        let path = Path::new(typed);
        match BUILT_IN.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed)) {
            Some((_, text)) => RubricFile::parse((*text).into(), path),
            None if path.exists() => RubricFile::parse(read_text(path)?, path),
            None => {
                let names = list(BUILT_IN.map(|(name, _)| name));
                refuse!("there is no rubric {}; give a TOML file, or one of {names}", quote(typed))
            }
        }
    }

    fn parse(text: String, path: &Path) -> Result<RubricFile, Refusal> {
        let mut file = TomlFile::parse(&text, path, &["objective", "objectives", "bands"])?;
        let late = file.take::<LateTable>("late")?.map(|late| late.per_day.0);
        let mut rubric = RubricFile { path: path.into(), text, late, ..RubricFile::default() };
        for (line, table) in file.take_all(&["objective", "objectives"])? {
            rubric.add(&file, line, &table)?;
        }
        rubric.settings = file.settings(&["objective", "late"])?;
        if rubric.objectives.is_empty() {
            return Err(
                rubric.error(1, "there is no objective; start each with the line [[objective]]")
            );
        }
        rubric.overlay = test_files::overlay(&rubric.settings, &rubric.folder());
        opponents::fill_in_missing(&mut rubric.objectives, &mut rubric.staff);
        Ok(rubric)
    }

    fn add(&mut self, file: &TomlFile, line: usize, table: &ObjectiveTable) -> Result<(), Refusal> {
        if self.objectives.len() == MAX_OBJECTIVES {
            let cause = format!(
                "there are over {MAX_OBJECTIVES} objectives, which is the limit; merge some"
            );
            return Err(self.error(line, cause));
        }
        let mut new = table.read(file, &self.path, line, &mut self.staff)?;
        if self.objectives.iter().any(|old| old.name == new.name) {
            let cause = format!("two objectives are called {}; rename one", quote(&new.name));
            return Err(self.error(line, cause));
        }
        if let (Goal::Command(command), Some(typed)) = (&mut new.goal, &table.files) {
            let (digest, folder) = test_files::find(typed.get_ref(), &self.folder())
                .map_err(|cause| file.error(typed.span(), cause))?;
            self.test_files.insert(digest.clone(), (file.line(typed.span()), folder));
            command.files = Some(digest);
        }
        self.objectives.push(new);
        self.objective_lines.push(line);
        Ok(())
    }

    /// The warning for a folder whose copy of this rubric is older than the file.
    pub fn edit_warning(&self) -> String {
        format!(
            "these grades are by the folder's copy of {}, which has changed since; add --rubric {} to mark by the new one",
            quote_path(&self.path),
            shell_word(&self.path)
        )
    }

    pub fn is_built_in(&self) -> bool {
        BUILT_IN.iter().any(|(name, _)| self.path.as_os_str().eq_ignore_ascii_case(name))
    }

    /// The rubric with what its commands depend on written into each, so that a result is used only
    /// for as long as that is unchanged. `shared` are the paths that every submission may read.
    pub fn stamped(&self, shared: &[PathBuf], lays_overlay: bool) -> RubricFile {
        let mut stamped = self.clone();
        let overlay = self.overlay.clone().filter(|_| lays_overlay);
        for objective in &mut stamped.objectives {
            if let Goal::Command(command) = &mut objective.goal {
                command.outside_files = test_files::stamp_of_outside(&command.line, shared);
                command.overlay = overlay.as_ref().map(|(_, digest)| digest.clone());
            }
        }
        stamped.test_files.extend(overlay.map(|(folder, digest)| (digest, (1, folder))));
        stamped
    }

    /// The folder that the paths in the rubric start from.
    pub fn folder(&self) -> PathBuf {
        Path::new(".").join(self.path.with_file_name(""))
    }

    /// Copies each objective's files into a results folder, for the commands that run there.
    pub fn keep_test_files(&self, results: &Path) -> anyhow::Result<()> {
        self.test_files
            .iter()
            .try_for_each(|(digest, (_, folder))| keep_test_files(folder, digest, results))
    }

    /// Refuses a rubric whose secret tests lie in the overlay or in a shared path, since every bot
    /// can read those.
    pub fn require_tests_apart_from(
        &self,
        overlay: Option<&Path>,
        given: &Given,
        game: &dyn AnyGame,
    ) -> Result<(), Refusal> {
        let overlay = overlay.or(game.info().hand_in.overlay.as_deref());
        let courses_code = game.package().and_then(Package::shared);
        let shared = given.share.iter().chain(&courses_code);
        let open = overlay.into_iter().chain(shared.map(PathBuf::as_path));
        for open in open.filter_map(|folder| folder.canonicalize().ok()) {
            let mut folders = self.test_files.values();
            if let Some((line, _)) = folders.find(|(_, folder)| folder.starts_with(&open)) {
                let open = open.display();
                let cause =
                    format!("these files lie in {open}, which every bot can read; move them out");
                return Err(self.error(*line, cause));
            }
        }
        let Some(overlay) = overlay else { return Ok(()) };
        for (objective, &line) in self.objectives.iter().zip(&self.objective_lines) {
            let Some(command) = objective.goal.command() else { continue };
            let own = command.files.as_ref().and_then(|digest| self.test_files.get(digest));
            if objective.is_hidden()
                && let Some(file) =
                    file_named_by(&command.line, overlay, own.map(|(_, own)| &**own))
            {
                let cause = format!(
                    "this objective is hidden, but its command names {} of the overlay, which every bot can read; move that to a folder of its own, and give the objective files = \"FOLDER\"",
                    quote(file.to_string_lossy().as_bytes())
                );
                return Err(self.error(line, cause));
            }
        }
        Ok(())
    }

    pub fn error(&self, line: usize, cause: impl std::fmt::Display) -> Refusal {
        toml::error_at(&self.path, line, cause)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct LateTable {
    per_day: PerDay,
}

text_value!(PerDay(LatePenalty), "points, or a share like \"10%\"", |text| {
    if text.ends_with('%') {
        objective::share(text).map(LatePenalty::Share)
    } else {
        objective::points(text).map(LatePenalty::Points)
    }
});

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_rubric_with_a_slip_is_read_or_refused_with_a_line(
            which in 0..BUILT_IN.len(),
            at: prop::sample::Index,
            cut in 0..12usize,
            slip in "[ -~\n]{0,3}",
        ) {
            let mut text = BUILT_IN[which].1.to_owned();
            let at = at.index(text.len() - cut);
            text.replace_range(at..at + cut, &slip);
            match RubricFile::parse(text, Path::new("r.toml")) {
                Ok(rubric) => prop_assert!(rubric.objectives.iter().all(|one| one.points >= 0.0)),
                Err(refusal) => prop_assert!(refusal.0.starts_with("r.toml line "), "{refusal}"),
            }
        }
    }
}
