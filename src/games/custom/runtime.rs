//! What a custom game gives to every program that runs for it: its Python, and its shared code.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::environment::{Environment, Requirements};
use crate::games::package::Package;
use crate::model::GameRecord;
use crate::process::{Lack, Python};
use crate::support::files::file_name;
use crate::support::{list, quote};

pub struct Runtime {
    /// The Python that the game names, from which any environment is made.
    pub base_python: String,
    /// The Python of the rules and of class bots. Its variables go to every build and bot.
    pub python: Python,
    /// The course's code that bots may import.
    pub shared: Option<PathBuf>,
    /// `None` unless the game has `requirements`.
    pub environment: Option<Environment>,
}

/// Whether a command's first word is a Python, as `python3.12` and `/opt/env/bin/python` are.
pub fn is_python(word: &str) -> bool {
    let name = file_name(Path::new(word));
    ["python", "pypy"].contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

/// The file that this Python's name leads to where the rules run. A launcher such as pyenv's would
/// otherwise choose again in each team's folder, by what that team has handed in.
fn executable_of(python: &str, package: &Package) -> Option<String> {
    let mut command = Command::new(python);
    command
        .args(["-I", "-c", "import sys; print(sys.executable)"])
        .current_dir(package.folder.as_ref()?);
    let printed = String::from_utf8(command.output().ok()?.stdout).ok()?;
    Some(printed.trim_end().to_owned()).filter(|path| path.starts_with('/'))
}

impl Default for Runtime {
    fn default() -> Runtime {
        let python = Python::default();
        Runtime { base_python: python.command.clone(), python, shared: None, environment: None }
    }
}

impl Runtime {
    /// Installs the game's requirements if this user does not have them yet, and tells `note` first.
    /// `named` is the Python that the game names, and `has_class_bots` says that bots run under it.
    pub fn prepare(
        named: &str,
        requirements: Option<&Path>,
        has_class_bots: bool,
        package: &Package,
        note: &dyn Fn(&str),
    ) -> Result<Runtime> {
        let requirements = requirements.map(|file| Requirements { package, file, python: named });
        let environment = requirements.map(|wanted| wanted.environment(note)).transpose()?;
        let shared = package.shared();
        let mut folders: Vec<_> = shared.iter().map(|path| path.display().to_string()).collect();
        let mut python = Python { command: named.into(), variables: Vec::new() };
        if let Some(environment) = &environment {
            let folder = environment.folder.display();
            let path = format!("{folder}/bin:{}", std::env::var("PATH").unwrap_or_default());
            python.command = environment.python().display().to_string();
            python.variables =
                vec![("PATH".into(), path), ("VIRTUAL_ENV".into(), folder.to_string())];
        } else {
            if has_class_bots && let Some(executable) = executable_of(named, package) {
                python.command = executable;
            }
            // The user's own path counts only where nothing is declared, since cron would lack it.
            folders.extend(std::env::var("PYTHONPATH").ok().filter(|own| !own.is_empty()));
        }
        if shared.is_some() || environment.is_some() {
            python.variables.push(("PYTHONPATH".into(), folders.join(":")));
        }
        Ok(Runtime { base_python: named.into(), python, shared, environment })
    }

    /// What to tell a team that imports a module which is not installed. `None` if the course has
    /// declared no packages.
    pub fn advice_on_import(&self, module: &str) -> Option<String> {
        let declared = &self.environment.as_ref()?.declared;
        let packages = if declared.is_empty() { "none".into() } else { list(declared) };
        Some(format!(
            "{} is not among the course's packages ({packages}); do without it, or ask the staff to add it",
            quote(module)
        ))
    }

    /// Tells a team whose bot crashed for want of a module which packages the course has.
    pub fn advise_on_imports(&self, record: &mut GameRecord) {
        for player in &mut record.players {
            let module = player.stderr_tail.as_deref().and_then(Lack::module_named_by);
            let advice = module.and_then(|module| self.advice_on_import(&module));
            let Some((fault, advice)) = player.fault.as_mut().zip(advice) else { continue };
            let advised = format!("{} {advice}.", fault.detail);
            if let Some(whole) = &mut record.result.detail {
                *whole = whole.replace(&fault.detail, &advised);
            }
            fault.detail = advised;
        }
    }
}
