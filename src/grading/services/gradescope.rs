//! Writes the zip that Gradescope runs as an autograder, and reads the dates of a hand-in from
//! Gradescope's metadata.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use jiff::ZonedDateTime;
use serde::Deserialize;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::entrants::build::prepare;
use crate::entrants::files::digest::is_submitted;
use crate::entrants::{Deadline, Source, Submission};
use crate::games::{Package, VERSIONS_FILE};
use crate::grading::rubric::RubricFile;
use crate::model::{ClassSettings, HandIn, Millis};
use crate::process::{own_executable, scratch_folder};
use crate::runner::check::prove_playable;
use crate::runner::enrol::class_settings;
use crate::runner::{GameChoices, GameSettings, OpeningChoice, Reporter, Setup, secret_seed};
use crate::support::files::{self, Durability, resolved};
use crate::support::{quote, read_text, refusal, shell_word};

/// The rubric's folder within the zip. Isolation hides it from submissions.
const STAFF: &str = "staff";

pub struct ZipRequest {
    pub rubric: RubricFile,
    /// The choices for the games, which include the rubric's settings.
    pub games: GameChoices,
    pub openings: Option<OpeningChoice>,
    pub class: ClassSettings,
    /// The files that the rubric's settings name, each with the setting's line.
    pub named_files: Vec<(usize, PathBuf)>,
    pub time_budget: Millis,
    /// The image's packages to install, besides the usual compilers.
    pub packages: Vec<String>,
    pub out: PathBuf,
}

impl ZipRequest {
    /// Writes the zip. Returns the staff's files in it, as paths from the rubric's folder.
    pub fn write(&self, reporter: &dyn Reporter) -> Result<BTreeSet<PathBuf>> {
        let folder = resolved(&self.rubric.folder())?;
        let games = self.games.over(self.games.defaults())?;
        let (bots, _) = self.rubric.staff_bots(&games.player_reader(None), reporter)?;
        self.rubric.require_tests_apart_from(
            self.class.overlay.as_deref(),
            &games.given,
            &*games.game,
        )?;
        let staff_files = self.staff_files(&folder, &bots)?;
        // Every hand-in has to meet the same dice, so the seed is drawn once, here.
        let mut rubric = self.rubric.text.clone();
        if games.game.needs_secret_seed() && self.games.seed.is_none() {
            rubric.insert_str(0, &format!("seed = {}\n", secret_seed()));
        }
        let (runtime, package) = (games.game.runtime()?, games.game.package().cloned());
        self.rehearse(games, bots, reporter)?;
        let setup = include_str!("setup.sh")
            .replace("@PACKAGES@", &self.packages.join(" "))
            .replace("@PYTHON@", &shell_word(&runtime.base_python))
            .replace("@NEEDS_VENV@", &runtime.environment.is_some().to_string());
        let run = include_str!("run_autograder").replace("@BUDGET@", &self.time_budget.to_string());
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let mut add = |name: &Path, mode, contents: &[u8]| -> Result<()> {
            zip.start_file_from_path(name, SimpleFileOptions::default().unix_permissions(mode))?;
            Ok(zip.write_all(contents)?)
        };
        add("setup.sh".as_ref(), 0o755, setup.as_bytes())?;
        add("run_autograder".as_ref(), 0o755, run.as_bytes())?;
        add("testgame".as_ref(), 0o755, &std::fs::read(own_executable()?)?)?;
        add(&Path::new(STAFF).join(".rubric.toml"), 0o644, rubric.as_bytes())?;
        let mut packed = BTreeSet::new();
        for top in staff_files.iter().map(|inner| folder.join(inner)) {
            let inside = files::walk(&top, |inner| is_submitted(&top, inner)).flatten();
            packed.extend(inside.map(|(inner, _)| top.join(inner)).chain([top.clone()]));
        }
        let game = package.and_then(|package| package.folder);
        if let Some((game, environment)) = game.zip(runtime.environment.as_ref()) {
            let record = game.join(VERSIONS_FILE);
            packed.remove(&record);
            let name = Path::new(STAFF).join(record.strip_prefix(&folder)?);
            add(&name, 0o644, environment.package_versions().as_bytes())?;
        }
        for file in packed.iter().filter(|file| file.is_file()) {
            let contents =
                std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
            let name = Path::new(STAFF).join(file.strip_prefix(&folder)?);
            add(&name, file.metadata()?.permissions().mode(), &contents)?;
        }
        files::replace(&self.out, &zip.finish()?.into_inner(), Durability::Synced).map_err(
            |cause| refusal!("cannot write {}: {cause}; give another path", self.out.display()),
        )?;
        Ok(staff_files)
    }

    /// Does on this machine what writing the zip does first. The zip's set-up runs this on the image.
    pub fn prove(&self, reporter: &dyn Reporter) -> Result<()> {
        let games = self.games.over(self.games.defaults())?;
        let (bots, _) = self.rubric.staff_bots(&games.player_reader(None), reporter)?;
        self.rehearse(games, bots, reporter)
    }

    /// Refuses here what would otherwise fail at every student's hand-in.
    fn rehearse(
        &self,
        games: GameSettings,
        mut bots: Vec<Submission>,
        reporter: &dyn Reporter,
    ) -> Result<()> {
        class_settings::validate(&self.class)?;
        if let Some(openings) = &self.openings {
            openings.read(&*games.game, &games.rules, games.seed)?;
        }
        for folder in games.game.package().map(Package::example_bots).unwrap_or_default() {
            let example = games.player_reader(None).read_one(&folder.to_string_lossy(), &folder)?;
            bots.push(Submission { name: format!("bots/{}", example.name), ..example });
        }
        let (scratch, mut contestants) = (scratch_folder()?, Vec::new());
        let origins = bots.iter().map(|bot| &bot.origin);
        let setup = Setup::new(games, scratch.path(), origins, Vec::new(), reporter)?;
        for bot in bots {
            let written = self.rubric.staff.iter().find(|one| one.name == bot.name);
            let built = prepare(setup.build_context(&self.class), bot, 0)?;
            if let Some((written, problem)) = written.zip(built.problem()) {
                let cause = format!("{} cannot play: {problem}", quote(&written.name));
                bail!(self.rubric.error(written.line, cause));
            }
            contestants.push(built.contestant);
        }
        reporter.note(&prove_playable(&setup, &contestants)?);
        Ok(())
    }

    fn staff_files(&self, folder: &Path, bots: &[Submission]) -> Result<BTreeSet<PathBuf>> {
        let mut named = self.named_files.clone();
        named.extend(self.rubric.test_files.values().cloned());
        for bot in bots {
            let Some(written) = self.rubric.staff.iter().find(|one| one.name == bot.name) else {
                continue;
            };
            let own = match &bot.source {
                Source::Builtin(_) => continue,
                Source::Folder(own) => Some(&**own),
                Source::Files(files) => files.first().map(|(file, _)| &**file),
                // A program's data lies beside it.
                Source::InPlace(_) => bot
                    .origin
                    .live_file
                    .as_deref()
                    .map(|file| file.parent().filter(|&up| up != folder).unwrap_or(file)),
                _ => None,
            };
            match own.filter(|_| !written.player.contains(&*folder.to_string_lossy())) {
                Some(own) => named.push((written.line, own.into())),
                None => bail!(self.rubric.error(written.line, "this opponent cannot go in a zip; give a folder or a program by its path from the rubric's folder")),
            }
        }
        let inside = |(line, path): &(usize, PathBuf)| match resolved(path)?.strip_prefix(folder) {
            Ok(inner) => Ok(inner.to_owned()),
            Err(_) => {
                let shown = quote(path.to_string_lossy().as_bytes());
                let cause = format!("{shown} lies outside the rubric's folder; move it in");
                Err(self.rubric.error(*line, cause).into())
            }
        };
        named.iter().map(inside).collect()
    }
}

/// When a submission was made and how late that was, from its `submission_metadata.json`.
pub fn hand_in(metadata: &Path) -> Result<HandIn> {
    #[derive(Deserialize)]
    struct Metadata {
        created_at: String,
        assignment: Dates,
        #[serde(default)]
        users: Vec<User>,
    }
    #[derive(Deserialize)]
    struct Dates {
        due_date: Option<String>,
    }
    /// A student with an extension has a due date of their own.
    #[derive(Deserialize)]
    struct User {
        assignment: Option<Dates>,
    }
    let damaged = |cause: &dyn std::fmt::Display| {
        refusal!("{}: {cause}; give Gradescope's submission_metadata.json", metadata.display())
    };
    let read: Metadata =
        serde_json::from_str(&read_text(metadata)?).map_err(|cause| damaged(&cause))?;
    // Each date has the offset that the course's clocks had at the time.
    let moment = |date: &String| -> Result<ZonedDateTime> {
        Ok(Deadline(date.clone()).moment().map_err(|cause| damaged(&cause))?)
    };
    let assignments = read.users.iter().flat_map(|user| &user.assignment).chain([&read.assignment]);
    let dates =
        assignments.flat_map(|one| &one.due_date).map(moment).collect::<Result<Vec<_>>>()?;
    let made = moment(&read.created_at)?;
    Ok(HandIn::new(String::new(), read.created_at, &made, dates.iter().max()))
}
