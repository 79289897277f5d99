//! Decides what goes into each program's [`View`]: the system, the toolchains, what the staff
//! share, and its own files. `docs/isolation.md` states the rules for users.
//!
//! Nothing here lists what is secret. A rule that is too narrow costs a verdict that names the
//! missing path, whereas a list of secrets that is too short would leak in silence.
//!
//! Start with [`Grants::new`], which builds the view that all programs have in common.

mod own_files;
mod places;
mod system;
mod toolchains;
mod variables;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use self::toolchains::Toolchains;
use super::tools::search_path;
use super::{View, own_executable};
use crate::model::{Access, Given, Program};
use crate::support::threads::lock;

pub use places::Places;

/// What tells one program's view from another's: its folder, its command and its other files.
type ProgramKey = (PathBuf, Vec<String>, Vec<PathBuf>);

/// What one run gives its programs.
#[derive(Debug)]
pub struct Grants {
    pub places: Arc<Places>,
    /// What every program sees.
    common: View,
    /// Each program's view is cached, because working it out takes longer than an instant game. It
    /// is shared, so that a launch need not copy it or compare it path by path.
    of_programs: Mutex<HashMap<ProgramKey, Arc<View>>>,
}

impl Grants {
    /// `python` is the command of the game's Python, which need not be on the `PATH`.
    pub fn new(given: &Given, python: &str, places: Arc<Places>) -> Grants {
        let mut common = View { home: places.home.clone(), ..View::default() };
        common.show_all(system::paths());
        let mut toolchains = Toolchains::new(&mut common, &places);
        for folder in search_path().filter(|folder| folder.is_absolute()) {
            toolchains.add_folder_of_programs(&folder);
        }
        if Path::new(python).is_absolute() {
            toolchains.add_program(Path::new(python));
        }
        variables::pass_on(&mut toolchains, &given.pass_env);
        for shared in &given.share {
            common.show(shared);
            let in_home = shared.strip_prefix(&places.home).ok();
            common.shared_in_home.extend(in_home.map(Path::to_owned));
        }
        common.withhold(&places.all);
        Grants { places, common: common.simplified(), of_programs: Mutex::default() }
    }

    /// A view in which testgame's own executable can start, wherever its libraries are.
    pub(super) fn own_view() -> Result<View> {
        let (mut view, places) = (View::default(), Places::default());
        view.show_all(system::paths());
        variables::pass_on(&mut Toolchains::new(&mut view, &places), &[]);
        view.shown.insert(own_executable()?);
        Ok(view.simplified())
    }

    pub fn common(&self) -> &View {
        &self.common
    }

    /// The view of a command that works in a folder of ours, and may also read `others`.
    pub fn view_in(&self, folder: &Path, others: &[PathBuf]) -> View {
        self.with_own(self.common.clone(), [&[folder.to_owned()], others].concat(), &[])
    }

    /// The view of a bot. Relative paths start from the results folder, `root`.
    pub fn view_of(&self, program: &Program, root: &Path) -> Arc<View> {
        let folder = root.join(&program.folder);
        let shown: Vec<_> = program.shown.iter().map(|path| root.join(path)).collect();
        let key = (folder.clone(), program.words.clone(), shown.clone());
        let mut known = lock(&self.of_programs);
        let work_out = || {
            let mut view = self.common.clone();
            // Built-in players and some adapters are testgame itself, with a word that says which.
            let ours = own_executable().ok().filter(|own| *own == Path::new(&program.words[0]));
            let command = &program.words[if ours.is_some() { 2 } else { 0 }..];
            view.shown.extend(ours);
            let mut toolchains = Toolchains::new(&mut view, &self.places);
            let interpreters = own_files::interpreters(command, &folder);
            if program.access == Access::ReadOnly {
                // The staff typed this command, so it may name a program anywhere.
                for file in &interpreters {
                    toolchains.add_program(file);
                }
                let files = own_files::of_bare_program(program, &folder, &shown, &self.places);
                self.with_own(view, files, &shown)
            } else {
                for file in &interpreters {
                    toolchains.add_if_installed(file);
                }
                self.with_own(view, [std::slice::from_ref(&folder), &shown].concat(), &[])
            }
        };
        Arc::clone(known.entry(key).or_insert_with(|| work_out().into()))
    }

    /// Adds `own` to a view, and withholds the course's places inside the added folders. The places
    /// in `handed_in` are the program's own files, so they stay visible.
    fn with_own(&self, mut view: View, own: Vec<PathBuf>, handed_in: &[PathBuf]) -> View {
        for path in own {
            let is_new = |real: &PathBuf| View::can_show(real) && !self.common.shows(real);
            let Some(real) = view.follow(&path).filter(is_new) else { continue };
            view.withheld.remove(&real);
            view.shown.insert(real.clone());
            view.own.insert(real);
        }
        let added = view.shown.difference(&self.common.shown);
        let inside = added.flat_map(|folder| super::view::within(&self.places.all, folder));
        let others = inside.filter(|place| !handed_in.contains(place)).cloned().collect();
        view.withhold(&others);
        view.simplified()
    }
}
