//! Runs the manual's examples, and holds the output that it shows to the real output.
//!
//! A page is followed from top to bottom, in a folder that `tests/manual/course.sh` has filled.
//!
//! - In a `console` block, a line that starts with `$ ` is a command, and the lines under it are
//!   what it prints on stdout and stderr. A line `...` stands for any lines, and `...` at the end
//!   of a line for the rest of that line. Spacing, times and sizes may differ.
//! - Other blocks are not run, so a command that installs something goes in an `sh` block.
//! - `<!-- run: COMMAND -->` does something that the page asks its reader to do by hand.
//!   `$PROJECT` is the checkout.
//! - `<!-- file: NAME -->` saves the next block as that file.
//!
//! `MANUAL_PAGE=students` runs only the pages with that in their path.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::common::{Background, Scene};
use crate::manual::{in_project, pages};

/// Parts of the lines that depend on how busy the machine is, or on its kernel.
const ABOUT_THE_MACHINE: [&str; 7] = [
    "are taking the bots' cores",
    "took much of a bot's core",
    "kept waiting by",
    "another testgame is using",
    "not enforced",
    "games, about",
    "not clear yet",
];
const UNITS: [&str; 8] = ["ms", "s", "min", "h", "B", "KiB", "MiB", "GiB"];

enum Step {
    Run { command: String, shown: Option<Vec<String>> },
    Save { file: String, text: String },
}

fn steps(page: &str) -> Vec<Step> {
    let (mut steps, mut lines, mut file) = (Vec::new(), page.lines(), None);
    while let Some(line) = lines.next() {
        let comment = |word| line.strip_prefix(&format!("<!-- {word}: "))?.strip_suffix(" -->");
        steps.extend(
            comment("run").map(|command| Step::Run { command: command.into(), shown: None }),
        );
        file = comment("file").or(file);
        let Some(language) = line.strip_prefix("```") else { continue };
        let block: Vec<_> = lines.by_ref().take_while(|line| *line != "```").collect();
        if let Some(file) = file.take() {
            steps.push(Step::Save { file: file.into(), text: block.join("\n") + "\n" });
        } else if language == "console" {
            for example in block.chunk_by(|_, next| !next.starts_with("$ ")) {
                let command = example[0].strip_prefix("$ ").expect("a block starts with a command");
                let shown = example[1..].iter().map(|&line| line.into()).collect();
                steps.push(Step::Run { command: command.into(), shown: Some(shown) });
            }
        }
    }
    steps
}

/// A line with single spaces, and with `#` for each time, size and number of jobs.
fn steady(line: &str) -> String {
    let words: Vec<_> = line.split_whitespace().collect();
    let is_number = |word: &str| word.trim_start_matches('(').parse::<f64>().is_ok();
    let (mut kept, mut rest) = (Vec::new(), &words[..]);
    while let [word, after @ ..] = rest {
        let next =
            after.first().map_or("", |next| next.trim_end_matches([',', '.', ')', ';', ':']));
        let is_measure = is_number(word) && UNITS.contains(&next);
        rest = &after[usize::from(is_measure)..];
        if !is_measure && !after.starts_with(&["at", "a", "time:"]) {
            kept.push(*word);
        } else if kept.last() != Some(&"#") {
            kept.push("#");
        }
    }
    kept.join(" ")
}

fn steady_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let is_about_the_machine =
        |line: &str| ABOUT_THE_MACHINE.iter().any(|part| line.to_lowercase().contains(part));
    lines.map(steady).filter(|line| !line.is_empty() && !is_about_the_machine(line)).collect()
}

fn fits(shown: &[String], printed: &[String]) -> bool {
    match (shown, printed) {
        ([], _) => printed.is_empty(),
        ([gap, later @ ..], _) if gap == "..." => {
            (0..=printed.len()).any(|skipped| fits(later, &printed[skipped..]))
        }
        (_, []) => false,
        ([line, later @ ..], [real, rest @ ..]) => {
            let is_same = line
                .strip_suffix("...")
                .map_or(line == real, |start| real.starts_with(start.trim()));
            is_same && fits(later, rest)
        }
    }
}

/// Gives a complaint for each example of the page that is not true.
fn follow(page: &Path) -> Vec<String> {
    let steps = steps(&fs::read_to_string(page).unwrap());
    let scene = Scene::new();
    if !steps.is_empty() {
        scene.shell(&in_project("tests/manual/course.sh").to_string_lossy());
    }
    let (mut folder, mut complaints) = (scene.path(""), Vec::new());
    for step in steps {
        let (command, shown) = match step {
            Step::Run { command, shown } => (command, shown),
            Step::Save { file, text } => {
                scene.write(&folder.join(file).to_string_lossy(), text);
                continue;
            }
        };
        if let Some(inner) = command.strip_prefix("cd ") {
            folder.push(inner);
        } else {
            let mut shell = scene.inside(Command::new("sh"));
            shell.current_dir(&folder).env("PROJECT", in_project(""));
            let ran =
                Background::start(shell.args(["-c", &format!("exec 2>&1\n{command}")])).wait();
            // The manual calls the folder of its examples ~/course.
            let here = scene.path("");
            let printed =
                ran.stdout.replace(here.to_string_lossy().trim_end_matches('/'), "~/course");
            let shows_failure = |line: &String| line.contains("error:") || line.contains("Broken,");
            let may_fail = shown.iter().flatten().any(shows_failure);
            let is_as_shown = shown.is_none_or(|shown| {
                fits(
                    &steady_lines(shown.iter().map(|line| &**line)),
                    &steady_lines(printed.lines()),
                )
            });
            if !is_as_shown || ran.code != Some(0) && !may_fail {
                let (page, code) = (page.display(), ran.code.unwrap_or(-1));
                complaints.push(format!("{page} (exit code {code}):\n$ {command}\n{printed}"));
            }
        }
    }
    complaints
}

/// Follows the pages whose place in the list is even, or those whose place is odd.
fn follow_half(half: usize) {
    let wanted = std::env::var("MANUAL_PAGE").unwrap_or_default();
    let chosen =
        pages().skip(half).step_by(2).filter(|page| page.to_string_lossy().contains(&wanted));
    let complaints: Vec<_> = chosen.flat_map(|page| follow(&page)).collect();
    assert!(complaints.is_empty(), "the manual shows other output:\n\n{}", complaints.join("\n"));
}

#[test]
#[ignore = "needs make, a C++ compiler and Python"]
fn half_of_the_pages_show_real_output() {
    follow_half(0);
}

#[test]
#[ignore = "needs make, a C++ compiler and Python"]
fn the_other_pages_show_real_output() {
    follow_half(1);
}

#[test]
fn only_gaps_spacing_and_measurements_may_differ() {
    let agrees =
        |shown: &str, real: &str| fits(&steady_lines(shown.lines()), &steady_lines(real.lines()));
    assert!(agrees("a  won in 3.1 ms\n...\nb lost ...", "a won in 2 s\nx\ny\nb lost badly"));
    assert!(!agrees("a won 33-31", "a won 34-30"));
    assert!(!agrees("a won", "a won\nwarning: b is missing"));
    assert!(!agrees("b\n...\na", "a\nb"));
}
