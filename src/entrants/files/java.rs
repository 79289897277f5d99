//! Finds the Java classes that implement a game's interface.

use std::cmp::Reverse;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::games::{Info, JavaAdapter};
use crate::support::files::{self, extension, file_name, visible_entries};
use crate::support::{Refusal, quote, read_text, refuse, suggest};

/// Where a submission's classes and sources may start.
pub const ROOTS: [&str; 3] = ["java", ".", "src"];
/// How deep a package may lie, as in `edu.course.team.player`.
const PACKAGE_DEPTH: usize = 4;
const LONGEST_CLASS: u64 = 1 << 20;

/// The class's `.java` and `.class` files, where they exist.
pub fn files_of(class: &str, folder: &Path) -> Vec<PathBuf> {
    let stem = class.replace('.', "/");
    let forms = ROOTS.iter().flat_map(|root| {
        ["java", "class"].map(|form| folder.join(root).join(format!("{stem}.{form}")))
    });
    forms.filter(|file| file.is_file()).collect()
}

pub fn jars(folder: &Path) -> Vec<PathBuf> {
    let mut jars = visible_entries(folder).unwrap_or_default();
    jars.retain(|entry| extension(entry) == "jar");
    jars
}

pub fn checked_class(class: &str, folder: &Path, game: &Info) -> Result<String, Refusal> {
    let class = class.trim().trim_end_matches(".java").trim_end_matches(".class");
    let is_name = class
        .split('.')
        .all(|part| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_'));
    if game.java.is_none() {
        refuse!(
            "{} has no Java interface; start the bot with a command such as \"cmd:java Main\"",
            game.name
        );
    }
    if !is_name || files_of(class, folder).is_empty() && jars(folder).is_empty() {
        let way_out = suggest(class, &bot_classes(folder, game));
        refuse!("there is no Java class {} here, in java/ or in src/; {way_out}", quote(class));
    }
    Ok(class.into())
}

/// The classes that the students wrote to the game's interface, the longest first.
pub fn bot_classes(folder: &Path, game: &Info) -> Vec<String> {
    let Some(adapter) = &game.java else { return Vec::new() };
    let depth = if adapter.entry_class.is_some() { PACKAGE_DEPTH + 1 } else { 1 };
    let is_near =
        |inner: &Path| inner.components().count() <= depth && !file_name(inner).starts_with('.');
    let mut found = Vec::new();
    for root in ROOTS.map(|root| folder.join(root)) {
        for (inner, _) in files::walk(&root, is_near).flatten().filter(|(_, file)| file.is_file()) {
            let class = inner.with_extension("").to_string_lossy().replace('/', ".");
            let length = bot_length(&root.join(inner), &class, adapter);
            found.extend(length.map(|length| (Reverse(length), class)));
        }
    }
    found.sort();
    found.into_iter().map(|(_, class)| class).collect()
}

/// The file's length, if it holds a bot whose package matches the folder that the file lies in.
fn bot_length(file: &Path, class: &str, adapter: &JavaAdapter) -> Option<usize> {
    let (package, name) = class.rsplit_once('.').unwrap_or(("", class));
    if adapter.handed_out.contains(&name)
        || adapter.entry_class.as_ref().is_some_and(|only| only != name)
    {
        return None;
    }
    match extension(file).as_str() {
        "java" => {
            let words = read_text(file).ok()?.split_whitespace().collect::<Vec<_>>().join(" ");
            let is_in_place = match package {
                "" => adapter.entry_class.is_none() || adapter.entry_mark.is_empty(),
                _ => words.replace(" ;", ";").contains(&format!("package {package};")),
            };
            let is_marked = adapter.entry_class.is_some()
                || words.contains(&format!("class {name} {}", adapter.entry_mark));
            let is_abstract = words.contains(&format!("abstract class {name} "));
            (is_in_place && is_marked && !is_abstract).then_some(words.len())
        }
        "class" if adapter.entry_class.is_some() && !file.with_extension("java").exists() => {
            let mut code = Vec::new();
            fs::File::open(file).ok()?.take(LONGEST_CLASS).read_to_end(&mut code).ok()?;
            // A class file holds its full name, after the length of that name.
            let path = class.replace('.', "/");
            let mark = [&(path.len() as u16).to_be_bytes(), path.as_bytes()].concat();
            code.windows(mark.len()).any(|bytes| bytes == mark).then_some(code.len())
        }
        _ => None,
    }
}
