//! Entries that are Java classes. Each plays in its own JVM, behind the game's adapter.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::config::TEAM_FILE;
use super::find::is_plain_file;
use super::workshop::Bench;
use crate::error::refuse;
use crate::files::{self, extension, visible_entries};
use crate::games::Info;
use crate::input::read_text;
use crate::spec::{Access, Program, Protocol};
use crate::text::{list, quote, suggest};

/// Where a submission's classes and sources may start.
const ROOTS: [&str; 3] = ["java", ".", "src"];
/// Holds the adapter, and whatever else had to be compiled.
const OUTPUT: &str = ".testgame-classes";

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
    let mut found = Vec::new();
    for file in
        ROOTS.iter().flat_map(|root| visible_entries(&folder.join(root)).unwrap_or_default())
    {
        let class = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if extension(&file) == "java"
            && is_plain_file(&file)
            && !adapter.handed_out.contains(&class.as_str())
        {
            let source = read_text(&file).unwrap_or_default();
            let words = source.split_whitespace().collect::<Vec<_>>().join(" ");
            if words.contains(&format!("class {class} {}", adapter.entry_mark))
                && !words.contains(&format!("abstract class {class} "))
            {
                found.push((std::cmp::Reverse(words.len()), class));
            }
        }
    }
    found.sort();
    found.into_iter().map(|(_, class)| class).collect()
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
    fs::create_dir(&output)?;
    let adapter_source = format!("{OUTPUT}/{}.java", adapter.class);
    fs::write(bench.folder.join(&adapter_source), adapter.source)?;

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

    let javac = ["javac", "-nowarn", "-proc:none", "-encoding", "ISO-8859-1", "-d", OUTPUT];
    if let Err(cause) = bench.run(&[&javac[..], &["-cp", OUTPUT, &adapter_source]].concat(), &[])? {
        return Ok(Err(format!("{cause}; Java entries need a JDK on the PATH")));
    }
    let forms = files_of(class, &folder);
    if let Some(source) = forms.iter().find(|file| extension(file) == "java") {
        let paths = [
            "-Xprefer:source",
            "-cp",
            &class_path,
            "-sourcepath",
            &source_path,
            &from_bench(source),
        ];
        match bench.run(&[&javac[..], &paths].concat(), &shown)? {
            Err(cause) if forms.len() == 1 => {
                return Ok(Err(format!("the build failed: {cause}; mend that")));
            }
            Err(cause) => bench
                .warnings
                .push(format!("the classes that were handed in play, because {cause}")),
            Ok(_) => {}
        }
    }
    let output = if project.is_absolute() { output.display().to_string() } else { OUTPUT.into() };
    let words = [
        "java",
        "-Djava.awt.headless=true",
        "-cp",
        &format!("{output}:{class_path}"),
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
