//! Runs git in a build's folder.
//!
//! Only a command that asks a server which the staff have named gets the staff's keys and settings.
//! Every other command reads what the team wrote, so it gets none of them. A submission then has no
//! helper, hook, filter or password of the staff's to call on.

use crate::entrants::build::build_dir::BuildDir;
use crate::entrants::build::error::CommandError;
use crate::process::Invocation;

/// Clones without a checkout, and without the hooks of any template. The address and a folder follow.
pub const CLONE: [&str; 5] = ["clone", "--quiet", "--no-checkout", "--template=", "--"];

/// Git needs these to run, to read a deadline, and to reach a public server from this network.
const HARMLESS_VARIABLES: [&str; 18] = [
    "PATH",
    "LD_LIBRARY_PATH",
    "GIT_EXEC_PATH",
    // A Mac's `/usr/bin/git` starts the git of the developer tools that this names.
    "DEVELOPER_DIR",
    "TZ",
    "http_proxy",
    "https_proxy",
    "all_proxy",
    "no_proxy",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    "GIT_SSL_CAINFO",
    "GIT_SSL_CAPATH",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "CURL_CA_BUNDLE",
];

fn run(
    dir: &mut BuildDir,
    arguments: &[&str],
    variables: &[(&str, &str)],
    inherits_only: Option<&[&str]>,
) -> Result<String, CommandError> {
    // Nobody is there to type a password.
    let variables = variables.iter().chain(&[("GIT_TERMINAL_PROMPT", "0")]);
    let invocation = Invocation {
        environment: variables.map(|&(name, value)| (name.into(), value.into())).collect(),
        inherits_only: inherits_only.map(|names| names.iter().map(|&name| name.into()).collect()),
        ..Invocation::default()
    };
    let words = [&["git", "-c", "advice.detachedHead=false"], arguments].concat();
    dir.run_unconfined(&words, invocation)
}

/// Runs git with the staff's keys and settings. Use it only for an address that the staff gave.
pub fn as_staff(dir: &mut BuildDir, arguments: &[&str]) -> Result<String, CommandError> {
    // The protocol `ext::` would run a roster's text.
    run(dir, arguments, &[("GIT_ALLOW_PROTOCOL", "file:git:http:https:ssh")], None)
}

/// Runs git with no keys or settings. `protocols` lists those it may use, separated by colons.
pub fn as_nobody(
    dir: &mut BuildDir,
    arguments: &[&str],
    protocols: &str,
) -> Result<String, CommandError> {
    let variables = [
        ("GIT_ALLOW_PROTOCOL", protocols),
        ("HOME", "/nonexistent"),
        ("GIT_CONFIG_NOSYSTEM", "1"),
        ("GIT_ATTR_NOSYSTEM", "1"),
    ];
    run(dir, arguments, &variables, Some(&HARMLESS_VARIABLES))
}

/// Runs a git command that asks no server.
pub fn git(dir: &mut BuildDir, arguments: &[&str]) -> Result<String, CommandError> {
    as_nobody(dir, arguments, "none")
}

/// The lines that a git command prints, or none if it fails.
pub fn lines(dir: &mut BuildDir, arguments: &[&str]) -> anyhow::Result<Vec<String>> {
    match git(dir, arguments) {
        Ok(output) => Ok(output.lines().map(String::from).collect()),
        Err(failure) => failure.unless_host().map(|_| Vec::new()),
    }
}

/// The last line that a git command prints. Any warnings come before it.
pub fn answer(dir: &mut BuildDir, arguments: &[&str]) -> anyhow::Result<Option<String>> {
    Ok(lines(dir, arguments)?.pop())
}
