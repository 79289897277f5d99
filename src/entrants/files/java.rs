//! Finds a submission's Java sources, and among them the classes that could be its bot.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::java_source::{Declaration, declaration, simple_name, tokens};
use super::search::is_searched;
use crate::games::{Info, JavaAdapter};
use crate::support::files::{self, extension, visible_entries};
use crate::support::{Refusal, quote, read_text, refuse, suggest};

/// Where a project's classes and sources usually start.
pub const ROOTS: [&str; 4] = ["java", ".", "src", "src/main/java"];
/// How deep a package may lie under one of those, as in `edu.course.team.player`.
const PACKAGE_DEPTH: usize = 4;
const LONGEST_CLASS: u64 = 1 << 20;

/// Which files of a folder are looked at.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Only those that lie in their package's folder under one of the [`ROOTS`]. This tells a
    /// project from the folders around it.
    UsualPlaces,
    Everywhere,
}

pub struct Source {
    pub file: PathBuf,
    pub declared: Declaration,
    pub text: String,
}

impl Source {
    fn of(file: PathBuf, text: String) -> Source {
        let declared = declaration(&file.file_stem().unwrap_or_default().to_string_lossy(), &text);
        Source { file, declared, text }
    }

    /// Where the file belongs by its package, as in `course/Player.java`.
    pub fn proper_path(&self) -> PathBuf {
        format!("{}.java", self.declared.class.replace('.', "/")).into()
    }

    /// The folder in which its package starts or, if it lies elsewhere, its own folder.
    pub fn root(&self) -> &Path {
        let proper = self.proper_path();
        let steps = if self.file.ends_with(&proper) { proper.iter().count() } else { 1 };
        self.file.ancestors().nth(steps).unwrap_or(&self.file)
    }
}

/// The files with this extension, each with the root that it was found under.
fn files_in(folder: &Path, reach: Reach, depth: usize, wanted: &str) -> Vec<(PathBuf, PathBuf)> {
    let (roots, depth) =
        if reach == Reach::Everywhere { (&["."][..], usize::MAX) } else { (&ROOTS[..], depth) };
    let mut found = Vec::new();
    for root in roots.iter().map(|root| folder.join(root).components().collect::<PathBuf>()) {
        let is_near =
            |inner: &Path| inner.iter().count() <= depth && is_searched(&root.join(inner));
        let all = files::walk(&root, is_near).flatten();
        let mut own: Vec<_> =
            all.filter(|(inner, file)| file.is_file() && extension(inner) == wanted).collect();
        own.sort_by_key(|(inner, _)| inner.iter().count());
        found.extend(own.into_iter().map(|(inner, _)| (root.join(inner), root.clone())));
    }
    found
}

fn depth_for(adapter: &JavaAdapter) -> usize {
    if adapter.has_packages { PACKAGE_DEPTH + 1 } else { 1 }
}

/// The sources in the folder. Where several declare one class, the likeliest comes first.
fn sources_within(folder: &Path, reach: Reach, depth: usize) -> Vec<Source> {
    let read = |(file, root): (PathBuf, PathBuf)| {
        let source = Source::of(file.clone(), read_text(&file).ok()?);
        // The package's name becomes a path, so it may hold nothing that leads elsewhere.
        let is_wanted = reach == Reach::Everywhere || root.join(source.proper_path()) == file;
        (is_wanted && is_class_name(&source.declared.class)).then_some(source)
    };
    files_in(folder, reach, depth, "java").into_iter().filter_map(read).collect()
}

pub fn sources(folder: &Path, reach: Reach) -> Vec<Source> {
    sources_within(folder, reach, PACKAGE_DEPTH + 1)
}

/// The class's `.java` and `.class` files in the usual places, where they exist.
pub fn files_of(class: &str, folder: &Path) -> Vec<PathBuf> {
    let stem = class.replace('.', "/");
    let forms = ROOTS.iter().flat_map(|root| {
        ["java", "class"].map(|form| folder.join(root).join(format!("{stem}.{form}")))
    });
    forms.filter(|file| file.is_file()).collect()
}

pub fn jars(folder: &Path) -> Vec<PathBuf> {
    let places = [folder.to_owned(), folder.join("lib")];
    let entries = places.iter().flat_map(|place| visible_entries(place).unwrap_or_default());
    entries.filter(|entry| extension(entry) == "jar").collect()
}

fn is_class_name(class: &str) -> bool {
    let is_letter = |c: char| c.is_alphanumeric() || "_$".contains(c);
    class.split('.').all(|part| !part.is_empty() && part.chars().all(is_letter))
}

pub fn checked_class(
    class: &str,
    folder: &Path,
    game: &Info,
    reach: Reach,
) -> Result<String, Refusal> {
    let class = class.trim().trim_end_matches(".java").trim_end_matches(".class");
    if game.java.is_none() {
        refuse!(
            "{} has no Java interface; start the bot with a command such as \"cmd:java Main\"",
            game.name
        );
    }
    let is_there = || {
        !files_of(class, folder).is_empty()
            || !jars(folder).is_empty()
            || sources(folder, reach).iter().any(|source| source.declared.class == class)
    };
    if !is_class_name(class) || !is_there() {
        let way_out = suggest(class, &bot_classes(folder, game, reach));
        refuse!("there is no Java class {} here, in java/ or in src/; {way_out}", quote(class));
    }
    Ok(class.into())
}

/// A class that could be the bot, and the folder in which its package starts.
pub struct BotClass {
    pub class: String,
    pub root: PathBuf,
}

/// Why a class may be the bot, from the strongest reason to the weakest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    HasTheName,
    Implements,
    /// It is one of the course's example bots, which the team has changed.
    IsEditedExample,
}

fn has_name(class: &str, entry: &str) -> bool {
    class == entry || simple_name(class) == entry
}

/// The names of all that extends or implements the entry, however indirectly.
fn heirs<'a>(adapter: &'a JavaAdapter, all: &[&'a Source]) -> HashSet<&'a str> {
    let mut heirs = HashSet::from([simple_name(&adapter.entry)]);
    loop {
        let known = heirs.len();
        for Source { declared, .. } in all {
            let name = simple_name(&declared.class);
            let is_heir = declared.supertypes.iter().any(|one| heirs.contains(one.as_str()));
            if is_heir && !adapter.handed_out.contains(&name) {
                heirs.insert(name);
            }
        }
        if heirs.len() == known {
            return heirs;
        }
    }
}

/// The classes with the strongest claim to be the bot, the longest first. Of a class that the folder
/// holds twice, only the shallowest copy is listed, or both if they are equally deep.
pub fn bots(folder: &Path, adapter: &JavaAdapter, reach: Reach) -> Vec<BotClass> {
    let own = sources_within(folder, reach, depth_for(adapter));
    let stand_in = |(file, text): &(String, String)| Source::of(file.into(), text.clone());
    let courses: Vec<_> = adapter.stand_ins.iter().map(stand_in).collect();
    let heirs = heirs(adapter, &own.iter().chain(&courses).collect::<Vec<_>>());
    let claim = |Source { declared, text, .. }: &Source| {
        let (class, name) = (&declared.class, simple_name(&declared.class));
        let original = courses.iter().find(|course| course.declared.class == *class);
        let is_unchanged = original.is_some_and(|one| tokens(&one.text) == tokens(text));
        let is_heir = heirs.contains(name) && name != simple_name(&adapter.entry);
        match (has_name(class, &adapter.entry), is_heir, original) {
            _ if !declared.is_concrete || is_unchanged => None,
            (true, _, None) => Some(Claim::HasTheName),
            // This is the course's template or its base class. An heir of it may be the bot too.
            (true, _, Some(_)) => Some(Claim::Implements),
            (_, true, None) => Some(Claim::Implements),
            (_, true, Some(_)) => Some(Claim::IsEditedExample),
            _ => None,
        }
    };
    let depth = |root: &Path| if reach == Reach::Everywhere { root.iter().count() } else { 0 };
    let mut found = Vec::new();
    for source in &own {
        let bot = BotClass { class: source.declared.class.clone(), root: source.root().into() };
        let length = Reverse(source.text.split_whitespace().map(str::len).sum::<usize>());
        // A team may have moved one of the course's classes into its own package.
        let is_namesake =
            |course: &Source| simple_name(&course.declared.class) == simple_name(&bot.class);
        let is_the_courses = courses.iter().any(is_namesake);
        let is_shallower = |other: &Source| {
            other.declared.class == bot.class && depth(other.root()) < depth(&bot.root)
        };
        if let Some(claim) = claim(source).filter(|_| !own.iter().any(is_shallower)) {
            found.push(((claim, is_the_courses, length), bot));
        }
    }
    if found.is_empty() && adapter.has_packages {
        let compiled = files_in(folder, reach, depth_for(adapter), "class").into_iter();
        let compiled = compiled.filter_map(|(file, root)| {
            let bot = compiled_bot(&file, &adapter.entry)?;
            (reach == Reach::Everywhere || bot.root == root).then_some(bot)
        });
        found.extend(compiled.map(|bot| ((Claim::HasTheName, false, Reverse(0)), bot)));
    }
    found.sort_by_key(|(rank, _)| *rank);
    let best = found.first().map(|((claim, ..), _)| *claim);
    found.into_iter().filter(|((claim, ..), _)| Some(*claim) == best).map(|(_, bot)| bot).collect()
}

/// The names of the [`bots`], each once.
pub fn bot_classes(folder: &Path, game: &Info, reach: Reach) -> Vec<String> {
    let found = game.java.iter().flat_map(|adapter| bots(folder, adapter, reach));
    let mut seen = HashSet::new();
    found.map(|bot| bot.class).filter(|class| seen.insert(class.clone())).collect()
}

/// The bot in a class file that has the entry's name, and that lies in its package's folder.
fn compiled_bot(file: &Path, entry: &str) -> Option<BotClass> {
    if file.file_stem()? != simple_name(entry) || file.with_extension("java").exists() {
        return None;
    }
    let mut code = Vec::new();
    fs::File::open(file).ok()?.take(LONGEST_CLASS).read_to_end(&mut code).ok()?;
    let roots: Vec<_> = file.ancestors().skip(1).take(PACKAGE_DEPTH + 1).collect();
    roots.into_iter().rev().find_map(|root| {
        let path = file.strip_prefix(root).ok()?.with_extension("").to_str()?.to_owned();
        // A class file holds its full name, after the length of that name.
        let mark = [&(path.len() as u16).to_be_bytes(), path.as_bytes()].concat();
        let class = path.replace('/', ".");
        let is_it = has_name(&class, entry) && code.windows(mark.len()).any(|bytes| bytes == mark);
        is_it.then(|| BotClass { class, root: root.into() })
    })
}
