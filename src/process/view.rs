//! All that an isolated program can see of its host: some files, and some variables.
//!
//! A view starts empty, and each thing in it was asked for. `grants/` decides what goes in.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Linux gives up on a path that has more links than this.
const MOST_LINKS: usize = 40;

/// Every path here is absolute, and has no link before its last step.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    /// The files and folders that can be read.
    pub shown: BTreeSet<PathBuf>,
    /// The parts of those folders that are left out, because the course's files lie there.
    pub withheld: BTreeSet<PathBuf>,
    /// The links on the way to what is shown, each with its target.
    pub links: BTreeMap<PathBuf, PathBuf>,
    /// The paths in `shown` that other programs of the run cannot see.
    pub own: BTreeSet<PathBuf>,
    /// The user's home, and the paths in it that the staff have shared. The program's private home
    /// has a link to each shared path, so that a path that starts with `~` works.
    pub home: PathBuf,
    pub shared_in_home: Vec<PathBuf>,
    pub variables: BTreeMap<String, String>,
}

/// The `paths` that are `folder` or lie inside it.
pub fn within<'a>(
    paths: &'a BTreeSet<PathBuf>,
    folder: &'a Path,
) -> impl Iterator<Item = &'a PathBuf> {
    let from_folder = paths.range::<Path, _>((Bound::Included(folder), Bound::Unbounded));
    from_folder.take_while(move |path| path.starts_with(folder))
}

/// Removes each `..` together with the step before it, without looking at the disk.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for step in path.components() {
        match step {
            Component::ParentDir => _ = plain.pop(),
            step => plain.push(step),
        }
    }
    plain
}

impl View {
    /// Whether a path without links can be read. The nearest listed path above it decides.
    pub fn shows(&self, path: &Path) -> bool {
        let is_listed =
            |above: &&Path| self.shown.contains(*above) || self.withheld.contains(*above);
        path.ancestors().find(is_listed).is_some_and(|above| self.shown.contains(above))
    }

    /// Whether a path is on the way to something that is shown.
    pub fn passes_through(&self, path: &Path) -> bool {
        let mut links = self.links.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
        within(&self.shown, path).next().is_some()
            || links.next().is_some_and(|(link, _)| link.starts_with(path))
    }

    /// Whether the host has something at this path that the view leaves out.
    pub fn has_hidden_information(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| !self.shows(&real) && !self.passes_through(&real))
    }

    /// Whether a resolved path can be shown. It must not cover a sandbox's private folders.
    pub fn can_show(path: &Path) -> bool {
        !path.starts_with("/proc")
            && !["/tmp", "/dev/shm"].iter().any(|own| Path::new(own).starts_with(path))
    }

    /// Shows what a path leads to, if it leads anywhere.
    pub(super) fn show(&mut self, path: &Path) {
        let real = self.follow(path).filter(|real| View::can_show(real));
        self.shown.extend(real);
    }

    pub(super) fn show_all(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        for path in paths {
            self.show(&path);
        }
    }

    /// Resolves an absolute path, and adds the links on the way to the view.
    pub(super) fn follow(&mut self, path: &Path) -> Option<PathBuf> {
        let (mut real, mut rest, mut met) = (PathBuf::new(), path.to_owned(), Vec::new());
        loop {
            let mut steps = rest.components();
            let Some(step) = steps.next() else { break };
            let next = without_dots(&real.join(step));
            if next.symlink_metadata().ok()?.is_symlink() {
                let text = fs::read_link(&next).ok().filter(|_| met.len() < MOST_LINKS)?;
                rest = text.join(steps.as_path());
                met.push((next, text));
            } else {
                (real, rest) = (next, steps.as_path().to_owned());
            }
        }
        // A view travels to its keeper as JSON, which holds only UTF-8.
        let is_text = |path: &PathBuf| path.to_str().is_some();
        if !real.is_absolute()
            || !met.iter().flat_map(|(link, text)| [link, text]).chain([&real]).all(is_text)
        {
            return None;
        }
        self.links.extend(met);
        Some(real)
    }

    /// Withholds each of the places that lies inside a shown folder. The whole child of that folder
    /// which holds the place is withheld. The rest of a course is likely to lie beside the place,
    /// and a class of any size then costs one mount.
    pub(super) fn withhold(&mut self, places: &BTreeSet<PathBuf>) {
        for folder in &self.shown {
            let inner = within(places, folder).filter_map(|place| place.strip_prefix(folder).ok());
            let entries = inner.filter_map(|inner| Some(folder.join(inner.iter().next()?)));
            self.withheld.extend(entries.filter(|entry| !self.shown.contains(entry)));
        }
    }

    /// Drops the paths that change nothing, since each costs every sandbox a mount.
    pub(super) fn simplified(mut self) -> View {
        let whole = self.clone();
        let is_covered = |path: &Path| path.parent().is_some_and(|above| whole.shows(above));
        self.shown.retain(|path| !is_covered(path));
        self.links.retain(|link, _| !is_covered(link));
        self
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use proptest::prelude::*;

    use super::*;

    fn paths() -> impl Strategy<Value = BTreeSet<PathBuf>> {
        prop::collection::btree_set("(/(a|b|ab)){1,4}".prop_map(PathBuf::from), 0..6)
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_place_is_seen_only_if_it_is_shown_itself(shown in paths(), places in paths(), tried in paths()) {
            let mut view = View { shown: shown.clone(), ..View::default() };
            view.withhold(&places);
            let simple = view.clone().simplified();
            for place in &places {
                prop_assert_eq!(simple.shows(place), shown.contains(place));
            }
            for path in &tried {
                prop_assert_eq!(simple.shows(path), view.shows(path));
                prop_assert!(!simple.shows(path) || shown.iter().any(|above| path.starts_with(above)));
            }
        }
    }

    #[test]
    fn the_links_on_the_way_are_kept_and_a_circle_of_them_leads_nowhere() {
        let scratch = tempfile::tempdir().unwrap();
        let top = scratch.path().canonicalize().unwrap();
        fs::create_dir_all(top.join("jdk/17/bin")).unwrap();
        symlink("../jdk/17", top.join("jdk/current")).unwrap();
        symlink(top.join("jdk/current/bin"), top.join("bin")).unwrap();
        symlink("circle", top.join("circle")).unwrap();
        let mut view = View::default();
        assert_eq!(view.follow(&top.join("circle")), None);
        assert_eq!(view.follow(&top.join("bin")), Some(top.join("jdk/17/bin")));
        assert!(view.links.keys().eq([&top.join("bin"), &top.join("jdk/current")]));
    }
}
