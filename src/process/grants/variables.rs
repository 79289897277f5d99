//! The variables that an isolated program gets: those that toolchains need, and those that the
//! staff pass on. Where one names a toolchain's folders, they are shown too.

use std::env::{split_paths, var};
use std::fs;
use std::path::{Path, PathBuf};

use super::system;
use super::toolchains::Toolchains;
use crate::support::files::{extension, file_name, visible_entries};

const PLAIN: [&str; 20] = [
    "PATH",
    "LANG",
    "LANGUAGE",
    "TZ",
    "USER",
    "LOGNAME",
    "CC",
    "CXX",
    "FC",
    "AR",
    "CFLAGS",
    "CXXFLAGS",
    "CPPFLAGS",
    "LDFLAGS",
    "PYTHONUNBUFFERED",
    "PYTHONDONTWRITEBYTECODE",
    "PYTHONNOUSERSITE",
    "PYENV_ROOT",
    "PYENV_VERSION",
    "RUSTUP_TOOLCHAIN",
];

/// Each of these variables names the folder of one installation.
const INSTALLATIONS: [&str; 5] =
    ["JAVA_HOME", "VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONHOME", "GOROOT"];

/// Each of these variables lists folders of libraries or headers. Environment modules set them.
const SEARCH_PATHS: [&str; 12] = [
    "LD_LIBRARY_PATH",
    "LD_RUN_PATH",
    "LIBRARY_PATH",
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "PKG_CONFIG_PATH",
    "CMAKE_PREFIX_PATH",
    "PYTHONPATH",
    "CLASSPATH",
    "NODE_PATH",
    "PERL5LIB",
];

/// Puts the variables into the view. `passed` are the names that the staff have added.
pub fn pass_on(toolchains: &mut Toolchains, passed: &[String]) {
    let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    let is_given = |name: &String| {
        let mut known = PLAIN.iter().chain(&INSTALLATIONS).chain(&SEARCH_PATHS);
        name.starts_with("LC_") || known.any(|one| one == name) || passed.contains(name)
    };
    let given = names.filter(is_given).filter_map(|name| Some((name.clone(), var(name).ok()?)));
    toolchains.view.variables.extend(given);
    // A bot that runs as another user is in no list of users, so libraries need its name from here.
    toolchains.view.variables.entry("USER".into()).or_insert("student".into());

    for prefix in INSTALLATIONS.into_iter().flat_map(var) {
        toolchains.add_folder_of_programs(&Path::new(&prefix).join("bin"));
    }
    for compiler in ["CC", "CXX", "FC"].into_iter().flat_map(var) {
        toolchains.add_program(Path::new(&compiler));
    }
    for list in SEARCH_PATHS.into_iter().flat_map(var) {
        for entry in split_paths(&list) {
            add_libraries(toolchains, &entry);
        }
    }
    add_settings_from_home(toolchains);
}

/// Shows one folder of a search path. People put their own code on such paths too, so the whole
/// folder is shown only if its path looks like an installer's. Otherwise only its compiled
/// libraries are.
fn add_libraries(toolchains: &mut Toolchains, entry: &Path) {
    let Some(real) = toolchains.view.follow(entry) else { return };
    let places = toolchains.places;
    let has_step = |test: fn(&str) -> bool| real.iter().filter_map(|step| step.to_str()).any(test);
    let holds_packages =
        has_step(|step| ["site-packages", "dist-packages", "node_modules"].contains(&step));
    let is_usual = has_step(|step| system::holds_code(step) || step == "pkgconfig")
        || extension(&real) == "jar";
    if places.is_private(&real) {
        return;
    } else if !places.any_within(&real)
        && (holds_packages || is_usual && !places.is_among_work(&real))
    {
        return toolchains.view.show(&real);
    }
    let is_library = |file: &PathBuf| {
        let name = file_name(file);
        name.starts_with("lib")
            && name.split('.').skip(1).any(|ending| ["so", "a"].contains(&ending))
    };
    let entries = visible_entries(&real).unwrap_or_default();
    toolchains.view.show_all(entries.into_iter().filter(is_library));
}

/// Passes on the settings that rustup, Python and pyenv read from the user's home or working
/// folder.
fn add_settings_from_home(toolchains: &mut Toolchains) {
    let (view, home) = (&mut *toolchains.view, &toolchains.places.home);
    let folder = |name, usual| var(name).map_or(home.join(usual), PathBuf::from);
    for (name, usual, parts) in [
        ("RUSTUP_HOME", ".rustup", &["toolchains", "settings.toml", "update-hashes"][..]),
        ("PYTHONUSERBASE", ".local", &["lib", "lib64"]),
    ] {
        let folder = folder(name, usual);
        if parts.iter().any(|part| folder.join(part).exists()) {
            view.show_all(parts.iter().map(|part| folder.join(part)));
            view.variables.insert(name.into(), folder.to_string_lossy().into());
        }
    }
    // `pyenv local` writes this file.
    let here = std::env::current_dir().unwrap_or_default();
    let chosen =
        here.ancestors().find_map(|up| fs::read_to_string(up.join(".python-version")).ok());
    if let Some(versions) = chosen {
        let versions = versions.lines().map(str::trim).filter(|line| !line.starts_with('#'));
        let versions = versions.collect::<Vec<_>>().join(":");
        view.variables.entry("PYENV_VERSION".into()).or_insert(versions);
    }
}
