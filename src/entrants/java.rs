//! Entries that are Java classes. Each plays in its own JVM, behind the game's adapter.

use std::cmp::Reverse;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::config::TEAM_FILE;
use super::workshop::Bench;
use crate::games::{Info, JavaAdapter};
use crate::model::spec::{Access, Program, Protocol};
use crate::support::error::refuse;
use crate::support::files::{self, extension, file_name, visible_entries};
use crate::support::input::read_text;
use crate::support::text::{list, quote, suggest};

/// Where a submission's classes and sources may start.
const ROOTS: [&str; 3] = ["java", ".", "src"];
/// Holds what was compiled: the entry's own classes, and apart from them ours.
const OUTPUT: &str = ".testgame-classes";
/// How deep a package may lie, as in `edu.course.team.player`.
const PACKAGE_DEPTH: usize = 4;
const LONGEST_CLASS: u64 = 1 << 20;

/// The class's source and compiled form, as far as they exist.
pub fn files_of(class: &str, folder: &Path) -> Vec<PathBuf> {
    let stem = class.replace('.', "/");
    let forms = ROOTS.iter().flat_map(|root| {
        ["java", "class"].map(|form| folder.join(root).join(format!("{stem}.{form}")))
    });
    forms.filter(|file| file.is_file()).collect()
}

fn jars(folder: &Path) -> Vec<PathBuf> {
    let mut jars = visible_entries(folder).unwrap_or_default();
    jars.retain(|entry| extension(entry) == "jar");
    jars
}

pub fn checked_class(class: &str, folder: &Path, game: &Info) -> Result<String> {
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
        let way_out = suggest(class, &entries(folder, game));
        refuse!("there is no Java class {} here, in java/ or in src/; {way_out}", quote(class));
    }
    Ok(class.into())
}

/// The classes that the students wrote to the game's interface, the longest first.
pub fn entries(folder: &Path, game: &Info) -> Vec<String> {
    let Some(adapter) = &game.java else { return Vec::new() };
    let depth = if adapter.entry_class.is_some() { PACKAGE_DEPTH + 1 } else { 1 };
    let is_near =
        |inner: &Path| inner.components().count() <= depth && !file_name(inner).starts_with('.');
    let mut found = Vec::new();
    for root in ROOTS.map(|root| folder.join(root)) {
        for (inner, _) in files::walk(&root, is_near).flatten().filter(|(_, file)| file.is_file()) {
            let class = inner.with_extension("").to_string_lossy().replace('/', ".");
            let length = entry_length(&root.join(inner), &class, adapter);
            found.extend(length.map(|length| (Reverse(length), class)));
        }
    }
    found.sort();
    found.into_iter().map(|(_, class)| class).collect()
}

/// `None` unless the file is an entry, and in the package that its place gives it.
fn entry_length(file: &Path, class: &str, adapter: &JavaAdapter) -> Option<usize> {
    let (package, name) = class.rsplit_once('.').unwrap_or(("", class));
    if adapter.handed_out.contains(&name) || adapter.entry_class.is_some_and(|only| only != name) {
        return None;
    }
    match extension(file).as_str() {
        "java" => {
            let words = read_text(file).ok()?.split_whitespace().collect::<Vec<_>>().join(" ");
            let is_in_place = match package {
                "" => adapter.entry_class.is_none(),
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

pub fn choose_entry(bench: &mut Bench) -> Option<String> {
    let entries = entries(&bench.folder, bench.workshop.game.info());
    let (chosen, others) = entries.split_first()?;
    if !others.is_empty() {
        bench.warnings.push(format!(
            "the Java class {chosen} plays, because it is longer than {}; to choose, put run = \"java:CLASS\" in {TEAM_FILE}",
            list(others)
        ));
    }
    Some(chosen.clone())
}

/// Compiles the adapter into the bench, and gives the command that plays `class` from `project`.
pub fn compile(
    bench: &mut Bench,
    class: &str,
    project: &Path,
) -> Result<Result<Vec<String>, String>> {
    let Some(adapter) = &bench.workshop.game.info().java else {
        refuse!("this game has no Java interface")
    };
    let output = bench.folder.join(OUTPUT);
    // The team may have handed in a link by that name.
    let _ = fs::remove_file(&output);
    files::remove_folder(&output)?;
    let [own, ours] = ["entry", "adapter"].map(|part| format!("{OUTPUT}/{part}"));
    for part in [&own, &ours] {
        fs::create_dir_all(bench.folder.join(part))?;
    }
    let (adapter_file, mut our_sources) = (format!("{}.java", adapter.class), Vec::new());
    for (file, source) in [&[(&adapter_file[..], adapter.source)], adapter.stand_ins].concat() {
        let path = format!("{OUTPUT}/{file}");
        fs::write(bench.folder.join(&path), source)?;
        our_sources.push(path);
    }
    let our_sources: Vec<&str> = our_sources.iter().map(String::as_str).collect();

    let folder = bench.folder.join(project);
    let from_bench = |file: &Path| {
        project.join(file.strip_prefix(&folder).unwrap_or(file)).display().to_string()
    };
    let mut class_path: Vec<String> =
        ROOTS.iter().map(|root| project.join(root).display().to_string()).collect();
    let source_path = class_path.join(":");
    class_path.extend(jars(&folder).iter().map(|jar| from_bench(jar)));
    let class_path = class_path.join(":");
    let shown: Vec<PathBuf> =
        project.is_absolute().then(|| project.to_owned()).into_iter().collect();

    let javac = ["javac", "-nowarn", "-proc:none", "-encoding", "ISO-8859-1"];
    let ours_only = [&javac[..], &["-d", &ours, "-cp", &ours], &our_sources].concat();
    if let Err(cause) = bench.run(&ours_only, &[])? {
        return Ok(Err(format!("{cause}; Java entries need a JDK on the PATH")));
    }
    let forms = files_of(class, &folder);
    if let Some(source) = forms.iter().find(|file| extension(file) == "java") {
        let paths = [
            "-Xprefer:source",
            "-d",
            &own,
            "-cp",
            &format!("{class_path}:{ours}"),
            "-sourcepath",
            &source_path,
            &from_bench(source),
        ];
        match bench.run(&[&javac[..], &paths].concat(), &shown)? {
            Err(cause) if forms.len() == 1 => {
                return Ok(Err(format!("the build failed: {cause}; mend that")));
            }
            Err(cause) => {
                // What did compile need not fit the classes that were handed in.
                files::remove_folder(&bench.folder.join(&own))?;
                bench
                    .warnings
                    .push(format!("the classes that were handed in play, because {cause}"));
            }
            Ok(_) => {}
        }
    }
    let output = if project.is_absolute() { output.display().to_string() } else { OUTPUT.into() };
    let words = [
        "java",
        "-Djava.awt.headless=true",
        "-cp",
        &format!("{output}/entry:{class_path}:{output}/adapter"),
        adapter.class,
        class,
    ];
    Ok(Ok(words.map(String::from).into()))
}

/// A class that plays from the folder where it lies.
pub fn in_place(bench: &mut Bench, class: &str, folder: &Path) -> Result<Result<Program, String>> {
    Ok(compile(bench, class, folder)?.map(|words| Program {
        protocol: Protocol::default(),
        words,
        folder: folder.to_owned(),
        access: Access::ReadOnly,
        shown: vec![bench.folder.clone()],
    }))
}
