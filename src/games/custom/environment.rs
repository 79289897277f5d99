//! Makes the one Python environment that a game's `requirements` declare, with `venv` and `pip`.
//!
//! Environments are kept in the user's cache, under a name that depends only on what is declared.
//! So a run under cron finds the same one, whatever its `PATH`. A copy of the game carries a record
//! of the versions that were installed, from which another machine makes an equal environment.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::games::package::{Package, VERSIONS_FILE};
use crate::process::{host_name, scratch_folder};
use crate::support::files::{self, Durability, file_name, stable_hash};
use crate::support::{
    content_lines, interrupt, read_text, refuse, set_off, tail, without_credentials,
};

/// How the first line of a record starts. Python's version and path follow.
const PYTHON_LINE: &str = "# python ";
const LIST_VERSIONS: &str = include_str!("python/list_versions.py");

pub struct Environment {
    pub folder: PathBuf,
    /// Python's version, and then a line for each package, which pip takes as constraints.
    pub versions: String,
    /// The requirements as the staff wrote them.
    pub declared: Vec<String>,
}

/// What an environment is made from.
pub struct Requirements<'a> {
    pub package: &'a Package,
    /// The file's path within the game's folder.
    pub file: &'a Path,
    /// The command of the Python that runs the rules.
    pub python: &'a str,
}

impl Environment {
    pub fn python(&self) -> PathBuf {
        python_in(&self.folder)
    }

    /// The versions of the packages alone, for a machine whose Python the staff choose apart.
    pub fn package_versions(&self) -> String {
        packages_in(&self.versions).map(|line| format!("{line}\n")).collect()
    }
}

fn python_in(environment: &Path) -> PathBuf {
    environment.join("bin/python3")
}

fn packages_in(versions: &str) -> impl Iterator<Item = &str> {
    versions.lines().filter(|line| !line.starts_with(PYTHON_LINE))
}

/// The version and the path of the Python in a record, if it names one.
fn python_of(versions: &str) -> Option<(&str, &str)> {
    versions.lines().next()?.strip_prefix(PYTHON_LINE)?.split_once(' ')
}

/// What is installed for this Python, or `None` if it does not run here.
fn list_versions(python: &Path) -> Option<String> {
    let listed = Command::new(python).args(["-I", "-c", LIST_VERSIONS]).output().ok()?;
    String::from_utf8(listed.stdout).ok().filter(|_| listed.status.success())
}

fn cache() -> Result<PathBuf> {
    let named = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let cache = named.filter(|path| path.is_absolute());
    let cache = cache.or(std::env::home_dir().map(|home| home.join(".cache")));
    let folder = cache.unwrap_or_default().join("testgame/environments");
    fs::create_dir_all(&folder).and_then(|()| folder.canonicalize()).with_context(|| {
        format!(
            "cannot keep the game's Python packages in {}; set XDG_CACHE_HOME to a folder of yours",
            folder.display()
        )
    })
}

impl Requirements<'_> {
    /// Finds the environment, or makes it. `note` is told before anything slow begins.
    pub fn environment(&self, note: &dyn Fn(&str)) -> Result<Environment> {
        let game = self.package.folder.as_deref().context("the game has no folder")?;
        let (declared, key) = self.read(game)?;
        let pinned = fs::read_to_string(game.join(VERSIONS_FILE)).ok();
        let of_pins = format!("{key}-{:016x}", stable_hash(&[pinned.as_deref().unwrap_or("")]));
        let of_host = format!("{of_pins}-{:016x}", stable_hash(&[&host_name()]));
        let cache = cache()?;
        let record_of =
            |name: &String| fs::read_to_string(cache.join(name).join(VERSIONS_FILE)).ok();
        let mut names: Vec<_> =
            files::visible_entries(&cache)?.iter().map(|one| file_name(one)).collect();
        names
            .retain(|name| name.starts_with(&key) && pinned.is_some() && record_of(name) == pinned);
        // A name is passed over if its environment has a Python that this host lacks.
        names.extend(pinned.is_none().then_some(key));
        names.extend([of_pins, of_host.clone()]);
        for name in &names {
            let folder = cache.join(name);
            let lock = File::create(folder.with_extension("lock"))?;
            lock.lock()?;
            let made = record_of(name);
            let versions = match (&made, list_versions(&python_in(&folder))) {
                (Some(made), Some(found)) if *made == found => found,
                (Some(_), None) if *name != of_host => continue,
                (_, found) => {
                    note(&format!(
                        "Installing the packages of {} into {}. Later runs use them from there.",
                        self.file.display(),
                        folder.display()
                    ));
                    // An environment that was damaged gets its own versions back.
                    self.install(&folder, pinned.as_deref().or(found.and(made.as_deref())))?
                }
            };
            return Ok(Environment { folder, versions, declared });
        }
        unreachable!("the last name is always taken")
    }

    /// Gives the requirements, and a name that changes with them and with the files that they name.
    fn read(&self, game: &Path) -> Result<(Vec<String>, String)> {
        let shown = self.package.shown.with_file_name(self.file);
        let text = read_text(&game.join(self.file))?;
        let (mut declared, mut hashed) = (Vec::new(), vec![self.python.to_owned()]);
        for (number, line) in content_lines(&text) {
            let line = line.split(" #").next().unwrap_or(line).trim();
            if line.starts_with("-e") || line.starts_with("--editable") {
                refuse!(
                    "{} line {number}: bots could not read a package that is installed with -e; remove the -e",
                    shown.display()
                );
            }
            hashed.push(line.into());
            let is_local = |word: &&str| word.contains(['/', '.']) && !word.starts_with('/');
            let named = line.split_whitespace().filter(is_local).map(|word| game.join(word));
            hashed.extend(named.flat_map(|path| files::digest(&path, |_| true)));
            if !line.starts_with('-') {
                declared.push(without_credentials(line.trim_end_matches([' ', '\\'])));
            }
        }
        let key = stable_hash(&hashed.iter().map(String::as_str).collect::<Vec<_>>());
        Ok((declared, format!("{key:016x}")))
    }

    /// Makes the environment afresh, and gives its record. That is written last, so an environment
    /// that has one is whole.
    fn install(&self, folder: &Path, pinned: Option<&str>) -> Result<String> {
        let base = self.base_python(pinned.and_then(python_of))?;
        files::remove_folder(folder)?;
        // pip builds a local package where it lies, so it works in a copy of the game.
        let scratch = scratch_folder()?;
        self.package.copy_to(scratch.path())?;
        // pip reads fewer encodings than we do.
        let listed = scratch.path().join(self.file);
        fs::write(&listed, read_text(&listed)?)?;
        fs::write(scratch.path().join(VERSIONS_FILE), pinned.unwrap_or_default())?;
        let run = |python: &Path, words: &[&str], way_out: &str| {
            // Bots may run as other users, who have to be able to read the packages.
            let mut command = Command::new("sh");
            command.args(["-c", "umask 022; exec \"$@\" 2>&1", "sh"]).arg(python).arg("-Im");
            let ran = command.args(words).current_dir(&scratch).stdin(Stdio::null()).output()?;
            interrupt::check()?;
            if !ran.status.success() {
                let printed =
                    set_off(&without_credentials(&tail(&String::from_utf8_lossy(&ran.stdout))));
                bail!(
                    "cannot install the packages of {} on {}; {way_out}{printed}",
                    self.file.display(),
                    host_name()
                );
            }
            Ok(())
        };
        let way_out = format!("check that {} runs, and that it has the venv module", self.python);
        run(&base, &["venv", &folder.to_string_lossy()], &way_out)?;
        let file = self.file.to_string_lossy();
        let mut words = vec!["pip", "install", "--disable-pip-version-check", "-r", &file];
        words.extend(pinned.iter().flat_map(|_| ["-c", VERSIONS_FILE]));
        let way_out = match pinned {
            Some(_) => {
                "they are held to the versions that were first installed, so check the network, and that this Python can have those"
            }
            None => "mend that file, or check the network",
        };
        run(&python_in(folder), &words, way_out)?;
        let versions = list_versions(&python_in(folder)).context("a new environment fails")?;
        files::replace(&folder.join(VERSIONS_FILE), versions.as_bytes(), Durability::Synced)?;
        Ok(versions)
    }

    /// The Python to make the environment from. It must have the `recorded` version, if there is one.
    fn base_python(&self, recorded: Option<(&str, &str)>) -> Result<PathBuf> {
        let Some((version, path)) = recorded else { return Ok(self.python.into()) };
        let has_version = |python: &PathBuf| {
            list_versions(python).is_some_and(|own| python_of(&own).unzip().0 == Some(version))
        };
        let candidates = [path, &format!("python{version}"), self.python].map(PathBuf::from);
        candidates.into_iter().find(has_version).with_context(|| {
            format!(
                "this game has been played with Python {version}, which {} lacks; put python{version} on its PATH",
                host_name()
            )
        })
    }
}
