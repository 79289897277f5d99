//! Which paths isolation hides from bots and builds.

use std::path::{Path, PathBuf};

use crate::model::entrant::Origin;

/// The results and every entrant's files. Each bot is then shown its own again.
pub fn hidden_paths<'a>(
    results: &Path,
    origins: impl Iterator<Item = &'a Origin> + Clone,
) -> Vec<PathBuf> {
    let mut hidden: Vec<PathBuf> =
        origins.clone().flat_map(|origin| origin.private_paths.clone()).collect();
    hidden.push(results.to_owned());
    // A program's data lies beside it, so its folder is private too, unless others need that.
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let mut shared: Vec<PathBuf> = std::env::split_paths(&search_path).collect();
    shared.extend(std::env::home_dir().into_iter().chain([std::env::temp_dir()]));
    shared.extend(origins.clone().map(|origin| origin.typed_in.clone()));
    let homes: Vec<&Path> =
        origins.filter_map(|origin| origin.live_file.as_deref()?.parent()).collect();
    for &home in &homes {
        let holds_another_home =
            homes.iter().any(|other| other.starts_with(home) && *other != home);
        if !holds_another_home && !shared.iter().any(|path| path.starts_with(home)) {
            hidden.push(home.to_owned());
        }
    }
    hidden.sort();
    hidden.dedup();
    // What lies in a hidden folder needs no hiding of its own, unless a bot is shown that folder.
    let covers: Vec<PathBuf> =
        hidden.iter().filter(|path| !homes.contains(&path.as_path())).cloned().collect();
    let is_covered = |path: &Path| {
        let mut above = path.ancestors().skip(1).take_while(|folder| !homes.contains(folder));
        above.any(|folder| covers.binary_search_by(|cover| cover.as_path().cmp(folder)).is_ok())
    };
    hidden.retain(|path| !is_covered(path));
    hidden
}
