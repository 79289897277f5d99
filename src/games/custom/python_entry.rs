//! Which code of a submission is a Python bot, and the command that runs it behind our adapter.
//!
//! A built bot's stored command is only `python3 ./FILE`. The adapter is put in front of it each
//! time that it is started, so a results folder always gets the adapter of the release that plays.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::runtime::Runtime;
use crate::process::without_dots;
use crate::support::files::{extension, file_name, visible_entries};
use crate::support::read_text;

const ADAPTER: &str = include_str!("python/class_adapter.py");
/// Runs the adapter without the bot's folder on Python's path, and tells it which modules Python
/// had loaded by itself.
const BOOTSTRAP: &str = "import sys; MODULES_AT_START = set(sys.modules); sys.path[:] = filter(None, sys.path); exec(sys.argv.pop(1))";

/// What `entry`, or `file` and `class`, declare.
#[derive(Clone, Debug, PartialEq)]
pub struct PythonEntry {
    /// The paths at which the bot's module may lie, from the best to the worst.
    pub files: Vec<PathBuf>,
    /// Whether those paths spell the module's whole name, as `entry` does. A `file` may lie in a
    /// package that it does not mention.
    pub are_whole_names: bool,
    /// The names that the class or function may have. With whole names there is one for each file.
    pub names: Vec<String>,
    /// The one of `files` that the game's `shared` folder has. It is then the staff's loader, and is
    /// imported in place of any file of the team's.
    pub loader: Option<PathBuf>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AdapterPurpose {
    Play,
    /// Import the bot and exit, as the last step of its build.
    Import,
    /// Read the rules' messages, with none of the team's code.
    Control,
}

/// The adapter's argument.
#[derive(Serialize)]
struct AdapterTask<'a> {
    purpose: AdapterPurpose,
    /// The team's file, and the folder that its module's name starts from. `file` is `None` if the
    /// module is the staff's loader.
    file: Option<&'a Path>,
    root: PathBuf,
    module: String,
    names: &'a [String],
    shared: Option<&'a Path>,
}

impl PythonEntry {
    /// The folder from which `file` is imported under its real name.
    pub fn root_of(&self, file: &Path) -> PathBuf {
        let declared = self.files.iter().find(|declared| file.ends_with(declared));
        let steps = declared.map_or(1, |declared| declared.iter().count());
        let mut folders = file.ancestors().skip(steps).peekable();
        if declared.is_none() || !self.are_whole_names {
            let can_be_package = |folder: &Path| is_identifier(&file_name(folder));
            let is_used_as_package = |folder: &&Path| {
                can_be_package(folder) && (file.ends_with("__init__.py") || imports_itself(folder))
            };
            if steps > 1 || folders.next_if(is_used_as_package).is_some() {
                let is_package =
                    |folder: &&Path| can_be_package(folder) && folder.join("__init__.py").is_file();
                while folders.next_if(is_package).is_some() {}
            }
        }
        folders.next().unwrap_or(file).into()
    }

    /// The command that runs a bot's own `words` behind the adapter, in `folder`. `None` if they
    /// name no Python file.
    pub fn command(
        &self,
        words: &[String],
        folder: &Path,
        runtime: &Runtime,
        purpose: AdapterPurpose,
    ) -> Option<Vec<String>> {
        let at = words.iter().rposition(|word| word.ends_with(".py"))?;
        let file = Path::new(&words[at]);
        let own = self.files.iter().position(|declared| folder.join(file).ends_with(declared));
        let own = own.filter(|_| self.are_whole_names).map(|at| &self.names[at..=at]);
        let names = own.unwrap_or(&self.names);
        let (file, root, module) = match &self.loader {
            Some(loader) => (None, PathBuf::from("."), module_name(loader)),
            None => {
                let whole = without_dots(&folder.join(file));
                let inner = whole.strip_prefix(self.root_of(&whole)).ok()?;
                // The path stays relative, since a bot may run in a copy of its folder.
                let root = inner.iter().fold(file.to_owned(), |path, _| path.join(".."));
                (Some(file), root, module_name(inner))
            }
        };
        let shared = runtime.shared.as_deref();
        let task = AdapterTask { purpose, file, root, module, names, shared };
        let task = serde_json::to_string(&task).ok()?;
        // A bot's command may choose another Python, unless the course has declared an environment.
        // A control must not depend on anything that the team chose.
        let is_usual = at == 0 || words[..at] == ["python3"] || words[..at] == ["python"];
        let has_own_python = !is_usual
            && runtime.environment.is_none()
            && !matches!(purpose, AdapterPurpose::Control);
        let python = std::slice::from_ref(&runtime.python.command);
        let python = if has_own_python { &words[..at] } else { python };
        Some([python, &["-c", BOOTSTRAP, ADAPTER, &task].map(String::from)].concat())
    }
}

/// The paths at which Python looks for a module such as `agent.program`.
pub fn files_of_module(module: &str) -> [PathBuf; 2] {
    let path = module.replace('.', "/");
    [format!("{path}/__init__.py"), format!("{path}.py")].map(PathBuf::from)
}

fn module_name(inner: &Path) -> String {
    let path = inner.with_extension("").to_string_lossy().replace('.', "_").replace('/', ".");
    path.strip_suffix(".__init__").unwrap_or(&path).into()
}

pub fn is_identifier(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_numeric())
        && word.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

/// Whether the folder's code imports from it as from a package. An `__init__.py` would not tell,
/// since editors leave one in any folder.
fn imports_itself(folder: &Path) -> bool {
    let name = file_name(folder);
    let has_namesake = folder.join(format!("{name}.py")).exists() || folder.join(&name).is_dir();
    let is_own_import = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["from", module, "import", ..] if module.starts_with('.') => true,
        ["from" | "import", module, ..] => !has_namesake && module.split('.').next() == Some(&name),
        _ => false,
    };
    let entries = visible_entries(folder).unwrap_or_default().into_iter();
    let sources = entries.filter(|file| extension(file) == "py" && !file.is_symlink());
    sources.flat_map(|file| read_text(&file)).any(|text| text.lines().any(is_own_import))
}
