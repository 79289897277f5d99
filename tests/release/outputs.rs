//! What people read. It may change, but only on purpose: `INSTA_UPDATE=always cargo test --test
//! release` rewrites the snapshots, and the diff shows what a user will see.

use insta::assert_snapshot;

use crate::common::{Background, Scene};
use crate::fixtures::scene_with;

/// The command as typed, its exit code, and what it printed.
fn transcript(scene: &Scene, line: &str) -> String {
    let ran = Background::start(scene.command(line).env("COLUMNS", "100")).wait();
    let mut text = format!("$ testgame {line}\n{}", ran.stdout);
    // What a machine cannot enforce is its own affair.
    for said in ran.stderr.lines().filter(|said| !said.contains("not enforced on this machine")) {
        text += &format!("[stderr] {said}\n");
    }
    text + &format!("[exit code {}]", ran.code.unwrap())
}

/// Runs a command whose second word is one of the release's folders.
fn on_folder(line: &str) -> String {
    transcript(&scene_with(&[line.split(' ').nth(1).unwrap()]), line)
}

/// Masks measured times and sizes, which are a number and then a unit after a space.
fn masked(text: &str) -> String {
    let mut words: Vec<String> = Vec::new();
    for word in text.split_inclusive([' ', '\n']) {
        let unit = word.trim_end_matches(|c: char| !c.is_alphanumeric());
        let mask = match unit {
            "ms" | "s" => Some("[time]"),
            "B" | "KiB" | "MiB" | "GiB" => Some("[size]"),
            _ => None,
        };
        match (mask, words.last_mut()) {
            (Some(mask), Some(last)) if last.trim().parse::<f64>().is_ok() => {
                *last = word.replacen(unit, mask, 1)
            }
            _ => words.push(word.into()),
        }
    }
    // A table's padding depends on what was masked.
    let even = |line: &str| {
        let has_mask = ["[time]", "[size]", "Time used"].iter().any(|mark| line.contains(mark));
        let cells = line.split("  ").map(str::trim).filter(|cell| !cell.is_empty());
        if has_mask { format!("  {}", cells.collect::<Vec<_>>().join("  ")) } else { line.into() }
    };
    words.concat().lines().map(even).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_round_robins_standings_have_a_crosstable() {
    assert_snapshot!(on_folder("standings round-robin"));
}

#[test]
fn standings_of_groups_show_the_groups_and_the_bracket() {
    assert_snapshot!(on_folder("standings four-groups"));
}

#[test]
fn swiss_standings_name_the_byes() {
    assert_snapshot!(on_folder("standings swiss-2"));
}

#[test]
fn a_sequential_tests_standings_give_its_answer() {
    assert_snapshot!(on_folder("standings sprt"));
}

#[test]
fn standings_note_disputes_and_missing_games() {
    let folders = ["rulings-half", "rerun", "withdrawn"];
    assert_snapshot!(folders.map(|name| on_folder(&format!("standings {name}"))).join("\n\n"));
}

#[test]
fn standings_as_csv_carry_the_rosters_columns() {
    assert_snapshot!(on_folder("standings class --format csv"));
}

#[test]
fn show_lists_the_games() {
    assert_snapshot!(on_folder("show class"));
}

#[test]
fn show_gives_a_forfeits_cause_and_log() {
    assert_snapshot!(on_folder("show class alpha-hasty"));
}

#[test]
fn show_gives_the_last_ruling_and_what_it_replaced() {
    assert_snapshot!(on_folder("show rulings constanttimeplayer-simpleplayer"));
}

#[test]
fn grades_say_why() {
    assert_snapshot!(on_folder("grade class"));
}

#[test]
fn grades_as_csv_say_why_and_carry_the_rosters_columns() {
    assert_snapshot!(on_folder("grade class --format csv"));
}

#[test]
fn a_bundle_holds_a_teams_games_and_their_list() {
    let scene = scene_with(&["class"]);
    let said = transcript(&scene, "bundle class --team beta --out handback");
    let files = scene.shell("find handback -type f | LC_ALL=C sort");
    assert_snapshot!(format!("{said}\n\n{files}\n{}", scene.read("handback/beta/games.txt")));
}

fn with_submissions(line: &str) -> String {
    masked(&transcript(&scene_with(&[] as &[&str]), line))
}

#[test]
fn check_gives_a_sound_bots_figures() {
    assert_snapshot!(with_submissions("check teams/beta --pass-env TESTGAME"));
}

#[test]
fn check_says_why_a_bot_crashes() {
    assert_snapshot!(with_submissions("check teams/hasty"));
}

#[test]
fn check_says_why_a_build_fails() {
    assert_snapshot!(with_submissions("check teams/unbuilt"));
}

#[test]
fn a_quiet_game_gives_only_its_result() {
    assert_snapshot!(with_submissions("play BetterPlayer ConstantTimePlayer --seed 1 -q"));
}

#[test]
fn a_quiet_forfeit_gives_its_cause() {
    assert_snapshot!(with_submissions("play teams/hasty BetterPlayer -q"));
}

#[test]
fn help_lists_the_commands() {
    assert_snapshot!(transcript(&Scene::new(), "--help"));
}

#[test]
fn tournaments_help_groups_its_flags() {
    assert_snapshot!(transcript(&Scene::new(), "tournament --help"));
}

#[test]
fn errors_give_the_cause_and_a_way_out() {
    let scene = scene_with(&["class", "swiss-2"]);
    let lines = [
        "standigns class",
        "play SimplePlayer BeterPlayer",
        "play SimplePlayer BetterPlayer --clock soon",
        "tournament SimplePlayer BetterPlayer",
        "tournament SimplePlayer --out new",
        "tournament --out class --seed 2",
        "tournament late=SimplePlayer --out swiss-2",
        "standings missing",
        "show class alpha",
        "withdraw class alfa --reason left",
        "grade swiss-2",
    ];
    assert_snapshot!(lines.map(|line| transcript(&scene, line)).join("\n\n"));
}
