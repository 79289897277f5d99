//! Fetches the crates that a Cargo project needs from the public registry.
//!
//! Fetching needs the network and the staff's settings, so Cargo must not see the team's files while
//! it does so: they could name any repository, path or program. It gets a manifest of our own writing
//! instead, which holds only the names, versions and features of crates.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use anyhow::Result;
use serde_json::json;
use toml::de::{DeTable, DeValue};

use super::build_dir::BuildDir;
use super::warning::Warning;
use crate::process::{Invocation, scratch_folder};
use crate::support::files::{self, file_name};
use crate::support::read_text;

const REGISTRY: &str = "registry+https://github.com/rust-lang/crates.io-index";
const MOST_MANIFESTS: usize = 200;

/// What the manifests of a project ask for.
#[derive(Default)]
struct Wanted {
    /// Each crate's name in the project, its name in the registry, and the versions that will do.
    crates: BTreeSet<[String; 3]>,
    /// The features to enable, keyed by the crate's name in the project.
    features: BTreeMap<String, BTreeSet<String>>,
    /// The crates that come from a repository or from another registry.
    from_elsewhere: BTreeSet<String>,
}

fn text<'a>(table: &'a DeTable, key: &str) -> Option<&'a str> {
    table.get(key)?.get_ref().as_str()
}

fn texts<'a>(list: &'a DeValue) -> impl Iterator<Item = &'a str> {
    let items = list.as_array().into_iter().flat_map(|items| items.iter());
    items.filter_map(|item| item.get_ref().as_str())
}

impl Wanted {
    /// Dependencies can stand at any depth, as under `workspace` or a `target`.
    fn take_in(&mut self, table: &DeTable) {
        for (key, value) in table {
            let Some(inner) = value.get_ref().as_table() else { continue };
            if key.get_ref().ends_with("dependencies") {
                for (name, how) in inner {
                    self.take_in_crate(name.get_ref(), how.get_ref());
                }
            } else if key.get_ref() == "features" {
                let enabled = inner.values().flat_map(|list| texts(list.get_ref()));
                for (name, feature) in enabled.filter_map(|one| one.split_once('/')) {
                    let features = self.features.entry(name.trim_end_matches('?').into());
                    features.or_default().insert(feature.into());
                }
            } else if key.get_ref() != "metadata" {
                self.take_in(inner);
            }
        }
    }

    fn take_in_crate(&mut self, name: &str, how: &DeValue) {
        let Some(details) = how.as_table() else {
            self.crates.extend(how.as_str().map(|version| [name, name, version].map(Into::into)));
            return;
        };
        let features = details.get("features").into_iter().flat_map(|list| texts(list.get_ref()));
        self.features.entry(name.into()).or_default().extend(features.map(String::from));
        if ["git", "registry", "registry-index"].iter().any(|key| details.contains_key(*key)) {
            self.from_elsewhere.insert(name.into());
        } else if let Some(version) =
            text(details, "version").filter(|_| !details.contains_key("path"))
        {
            let package = text(details, "package").unwrap_or(name);
            self.crates.insert([name, package, version].map(Into::into));
        }
    }

    /// A JSON string or list of strings is valid TOML too, so nothing can break out of its quotes.
    fn manifest(&self) -> String {
        let line = |(number, [name, package, version]): (usize, &[String; 3])| {
            let features = json!(self.features.get(name).cloned().unwrap_or_default());
            let (package, version) = (json!(package), json!(version));
            format!(
                "c{number} = {{ package = {package}, version = {version}, features = {features} }}\n"
            )
        };
        let head = "[workspace]\n[package]\nname = \"testgame-fetch\"\nversion = \"0.0.0\"\n\
            [lib]\npath = \"lib.rs\"\n[dependencies]\n";
        self.crates.iter().enumerate().map(line).fold(head.into(), |all, line| all + &line)
    }
}

/// A lock file that holds only the versions of the registry's crates from the team's own.
fn pinned_versions(lock: &str) -> String {
    let lock = DeTable::parse(lock).map(toml::Spanned::into_inner).unwrap_or_default();
    let listed = lock.get("package").and_then(|list| list.get_ref().as_array());
    let entry = |package: &DeTable| {
        text(package, "source").filter(|source| *source == REGISTRY)?;
        let line = |key| Some(format!("{key} = {}\n", json!(text(package, key)?)));
        let lines = ["name", "version", "source", "checksum"].into_iter().filter_map(line);
        Some(format!("[[package]]\n{}", lines.collect::<String>()))
    };
    let packages = listed.into_iter().flat_map(|list| list.iter());
    let entries = packages.filter_map(|package| entry(package.get_ref().as_table()?));
    format!("version = 3\n{}", entries.collect::<String>())
}

/// Fills the build's `cargo_home`. Returns a warning if some crates could not be fetched, for a
/// reason that may not be the team's. The build is still tried, since a team can hand in copies.
pub fn fetch(dir: &mut BuildDir) -> Result<Option<Warning>> {
    let (project, mut wanted) = (dir.folder.clone(), Wanted::default());
    let is_own = |inner: &Path| !project.join(inner).join(".cargo-checksum.json").exists();
    let manifests = files::walk(&project, is_own).flatten();
    let manifests =
        manifests.filter(|(inner, file)| file.is_file() && file_name(inner) == "Cargo.toml");
    for (inner, _) in manifests.take(MOST_MANIFESTS) {
        // The build reports what is wrong with a manifest, in Cargo's own words.
        let manifest = read_text(&project.join(inner)).unwrap_or_default();
        if let Ok(table) = DeTable::parse(&manifest) {
            wanted.take_in(table.get_ref());
        }
    }
    let names: Vec<_> = wanted.from_elsewhere.iter().cloned().collect();
    let elsewhere = (!names.is_empty()).then_some(Warning::CratesFromElsewhere(names));
    if wanted.crates.is_empty() {
        return Ok(elsewhere);
    }

    let scratch = scratch_folder()?;
    let lock = read_text(&project.join("Cargo.lock")).unwrap_or_default();
    fs::write(scratch.path().join("Cargo.toml"), wanted.manifest())?;
    fs::write(scratch.path().join("Cargo.lock"), pinned_versions(&lock))?;
    fs::write(scratch.path().join("lib.rs"), "")?;
    let vendor = dir.cargo_home.join("vendor");
    let words =
        ["cargo", "vendor", "--quiet", "--respect-source-config", &vendor.to_string_lossy()];
    dir.folder = scratch.path().into();
    let fetched = dir.run_unconfined(&words, Invocation::default());
    dir.folder = project;
    if let Err(failure) = fetched {
        let failure = failure.blame_network().unless_host()?;
        let is_unknown = ["no matching package", "failed to select a version", "failed to parse"]
            .iter()
            .any(|answer| failure.output.contains(answer));
        return Ok(if is_unknown { elsewhere } else { Some(Warning::CratesMissing(failure)) });
    }
    // Cargo resolves a relative path in its settings from the folder above its home.
    let from_above = json!(format!("{}/vendor", file_name(&dir.cargo_home)));
    let settings = format!(
        "net.offline = true\nsource.crates-io.replace-with = \"fetched\"\nsource.fetched.directory = {from_above}\n"
    );
    fs::create_dir_all(&dir.cargo_home)?;
    fs::write(dir.cargo_home.join("config.toml"), settings)?;
    open_to_all(&dir.cargo_home)?;
    Ok(elsewhere)
}

/// The crates are public, and the build may run as another user.
fn open_to_all(folder: &Path) -> Result<()> {
    let inside = files::walk(folder, |_| true).flatten().map(|(inner, _)| folder.join(inner));
    for path in inside.chain([folder.to_owned()]).filter(|path| !path.is_symlink()) {
        let mode = path.metadata()?.mode();
        fs::set_permissions(path, Permissions::from_mode(mode | (mode & 0o500) >> 6))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn wanted(manifest: &str) -> Wanted {
        let mut wanted = Wanted::default();
        wanted.take_in(DeTable::parse(manifest).unwrap().get_ref());
        wanted
    }

    #[test]
    fn only_the_registrys_crates_are_asked_for_with_all_their_features() {
        let found = wanted(
            "[dependencies]\na = '1'\nb = { git = 'file:///x' }\nc = { path = '../c', version = '1' }\n\
             d = { workspace = true, features = ['x'] }\n[workspace.dependencies]\n\
             d = { package = 'real', version = '2' }\n[features]\nfast = ['d?/y']\n\
             [patch.crates-io]\na = { path = '/staff' }",
        );
        let asked = "c0 = { package = \"a\", version = \"1\", features = [] }\n\
            c1 = { package = \"real\", version = \"2\", features = [\"x\",\"y\"] }\n";
        assert!(found.manifest().ends_with(&format!("[dependencies]\n{asked}")));
        assert!(found.from_elsewhere.iter().eq(["b"]));
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn no_text_of_the_teams_adds_a_key_to_our_manifest(version in "([\"'\\\\\n,}{=]|git|path| ){0,12}") {
            let ours = wanted(&format!("[dependencies]\na = {}", json!(version))).manifest();
            let again = wanted(&ours);
            prop_assert!(again.from_elsewhere.is_empty());
            prop_assert!(again.crates.iter().eq([&["c0", "a", &version].map(String::from)]));
        }
    }
}
