//! The user's keys and tokens, which an isolated program must not see: its log goes to its team.

use std::ffi::OsStr;
#[cfg(target_os = "linux")]
use std::path::PathBuf;

/// The usual homes of keys and tokens.
#[cfg(target_os = "linux")]
fn secret_paths() -> Vec<PathBuf> {
    const IN_HOME: [&str; 8] = [
        ".ssh",
        ".gnupg",
        ".aws",
        ".netrc",
        ".git-credentials",
        ".config/gh",
        ".cargo/credentials.toml",
        ".bash_history",
    ];
    let home = std::env::home_dir().unwrap_or_default();
    IN_HOME.iter().filter_map(|path| home.join(path).canonicalize().ok()).collect()
}

pub fn is_secret_variable(name: &OsStr) -> bool {
    const MARKS: [&str; 6] = ["TOKEN", "SECRET", "PASSWORD", "_KEY", "_JWT", "SSH_AUTH"];
    let name = name.to_string_lossy();
    MARKS.iter().any(|mark| name.contains(mark))
}

/// Everything that an isolated sandbox keeps out of sight.
#[cfg(target_os = "linux")]
pub fn hidden_paths(spec: &super::spec::SandboxSpec) -> Vec<PathBuf> {
    [spec.hidden.clone(), secret_paths(), vec![super::storage::scratch_root()]].concat()
}
