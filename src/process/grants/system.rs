//! The system's programs and libraries, and the few settings that they need.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::files::{file_name, visible_entries};

/// The folders in which programs are installed, by the Filesystem Hierarchy Standard.
pub const PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];

const ELSEWHERE: [&str; 5] = ["/sys", "/nix/store", "/gnu/store", "/var/lib/ghc", "/var/lib/gems"];

/// The parts of `/etc` that are shown. The rest has the machine's keys, passwords and tokens.
const SETTINGS: [&str; 15] = [
    "alternatives",
    "crypto-policies",
    "fonts",
    "group",
    "hosts",
    "ld.so.cache",
    "ld.so.preload",
    "localtime",
    "mono",
    "nsswitch.conf",
    "os-release",
    "passwd",
    "perl",
    "php",
    "R",
];
/// These parts of `/etc` have a version in their names, as in `java-17-openjdk`.
const VERSIONED_SETTINGS: [&str; 3] = ["java", "python3.", "ld-musl-"];

/// Whether an entry of a prefix such as `/usr` is one that an installer makes for programs,
/// libraries or headers. A name like `x86_64-linux-gnu` is that of a compiler's target.
pub fn holds_code(name: &str) -> bool {
    const PARTS: [&str; 8] =
        ["bin", "sbin", "lib", "lib32", "lib64", "libx32", "libexec", "include"];
    PARTS.contains(&name) || name.contains("-linux-") && name.ends_with("-gnu")
}

pub fn paths() -> Vec<PathBuf> {
    let entries = |folder: &str| visible_entries(Path::new(folder)).unwrap_or_default();
    let mut paths: Vec<_> = PREFIXES.into_iter().flat_map(entries).collect();
    paths.retain(|path| {
        let (name, is_at_top) = (file_name(path), path.parent() == Some(Path::new("/")));
        // A folder called `/share` is a site's own.
        let is_part =
            holds_code(&name) || !is_at_top && ["share", "games"].contains(&name.as_str());
        is_part && fs::read_dir(path).is_ok_and(|mut inside| inside.next().is_some())
    });
    paths.extend(entries("/etc").into_iter().filter(|path| {
        let name = file_name(path);
        SETTINGS.contains(&name.as_str())
            || VERSIONED_SETTINGS.iter().any(|start| name.starts_with(start))
    }));
    // These files list the folders of libraries that the administrator has put elsewhere.
    let lists = entries("/etc/ld.so.conf.d").into_iter().chain(["/etc/ld.so.conf".into()]);
    for list in lists.flat_map(fs::read_to_string) {
        paths.extend(
            list.lines().map(str::trim).filter(|line| line.starts_with('/')).map(Into::into),
        );
    }
    paths.extend(ELSEWHERE.map(PathBuf::from));
    paths
}
