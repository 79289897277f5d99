//! Runs git in a build's folder.

use crate::entrants::build::build_dir::BuildDir;
use crate::entrants::build::error::CommandError;

pub fn git(dir: &mut BuildDir, arguments: &[&str]) -> Result<String, CommandError> {
    dir.run_trusted(&[&["git", "-c", "advice.detachedHead=false"], arguments].concat())
}

/// The lines that a command prints. One that fails has none.
pub fn lines(dir: &mut BuildDir, arguments: &[&str]) -> anyhow::Result<Vec<String>> {
    match git(dir, arguments) {
        Ok(output) => Ok(output.lines().map(String::from).collect()),
        Err(failure) => failure.unless_host().map(|_| Vec::new()),
    }
}

/// The last of them, since git's warnings come first.
pub fn answer(dir: &mut BuildDir, arguments: &[&str]) -> anyhow::Result<Option<String>> {
    Ok(lines(dir, arguments)?.pop())
}
