//! The README and the docs are true. `walk_throughs.rs` runs their examples.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::{Scene, assert_has};

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[test]
fn the_readmes_first_command_plays_the_four_built_ins() {
    let (scene, readme) = (Scene::new(), fs::read_to_string(in_project("README.md")).unwrap());
    let first = readme.lines().find_map(|line| line.strip_prefix("cargo run --release -- "));
    assert_has(
        &scene.run(first.unwrap()).succeeded(),
        &["SearchPlayer", "BetterPlayer", "ConstantTimePlayer", "SimplePlayer"],
    );
    assert_eq!(scene.standings("results/first")["games_played"], 12);
}

/// The anchors that GitHub makes of a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let headings = page.lines().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    headings.map(anchor).collect()
}

pub fn pages() -> impl Iterator<Item = PathBuf> {
    let docs = walkdir::WalkDir::new(in_project("docs")).sort_by_file_name().into_iter();
    docs.map(|entry| entry.unwrap().into_path())
        .filter(|page| page.extension().is_some_and(|ending| ending == "md"))
        .chain(["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(in_project))
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{link} in {page:?}");
            if !anchor.is_empty() {
                let known = anchors(&fs::read_to_string(target).unwrap());
                assert!(known.iter().any(|one| one == anchor), "{link} in {page:?}");
            }
        }
    }
}

#[test]
fn every_source_file_that_the_maintainers_pages_name_exists() {
    for page in ["CONTRIBUTING.md", "docs/architecture.md"] {
        let text = fs::read_to_string(in_project(page)).unwrap();
        let is_path = |code: &&str| code.contains('/') && !code.contains([' ', '\n']);
        for path in text.split('`').skip(1).step_by(2).filter(is_path) {
            let exists = in_project(path).exists() || in_project("src").join(path).exists();
            assert!(exists, "{path} in {page}");
        }
    }
}

#[test]
fn the_published_schemas_are_the_executables() {
    for document in ["standings", "game"] {
        let published =
            fs::read_to_string(in_project(&format!("docs/schema/{document}.json"))).unwrap();
        assert_eq!(Scene::new().run(&format!("schema {document}")).succeeded(), published);
    }
}

#[test]
#[ignore = "needs Python's jsonschema"]
fn real_output_fits_the_schemas() {
    let scene = Scene::new();
    scene.rogue("crasher", &["2=abort"]);
    scene.write("broken/README", "");
    scene
        .run("tournament SimplePlayer BetterPlayer crasher broken --schedule groups --out groups")
        .succeeded();
    scene.run("tournament BetterPlayer SimplePlayer --sprt --clock none --out sprt").succeeded();
    scene.run("tournament BetterPlayer SimplePlayer --plan-only --out empty").succeeded();
    scene
        .run(&format!("rule groups {} --draw --reason test", scene.games("groups")[0]["id"]))
        .succeeded();
    let validate = |document: &str, files: &str| {
        let schema = in_project(&format!("docs/schema/{document}.json"));
        format!("jsonschema $(for file in {files}; do echo -i $file; done) {}", schema.display())
    };
    scene.shell(&validate("standings", "*/standings.json"));
    scene.shell(&format!(
        "$TESTGAME export groups | split -l 1 - game; {}",
        validate("game", "game*")
    ));
    scene.shell(&format!(
        "sed s/black/white/ sprt/standings.json > wrong; ! {}",
        validate("game", "wrong")
    ));
}

#[test]
fn help_completions_and_the_man_page_cover_the_commands() {
    let scene = Scene::new();
    assert_has(
        &scene.run("--help").succeeded(),
        &["testgame BLACK WHITE [MS]", "Examples:", "Exit codes"],
    );
    assert_has(
        &scene.run("man").succeeded(),
        &[".TH testgame 1", "TESTGAME TOURNAMENT", r"\-\-games\-per\-pair"],
    );
    for shell in ["bash", "zsh", "fish"] {
        assert_has(
            &scene.run(&format!("completions {shell}")).succeeded(),
            &["tournament", "games-per-pair"],
        );
    }
}

#[test]
fn short_help_fits_a_screen_and_long_help_groups_the_commands() {
    let scene = Scene::new();
    let all = scene.run("--help").succeeded();
    let groups = ["For students:", "For staff:", "Tools:"].map(|group| all.find(group).unwrap());
    assert!(groups.is_sorted() && (groups[0]..groups[1]).contains(&all.find("compare ").unwrap()));
    let listed = all[groups[0]..all.find("Options:").unwrap()].lines();
    let commands = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    for command in commands.chain([""]) {
        let help = scene.shell(&format!("COLUMNS=80 $TESTGAME {command} -h"));
        let rows: usize = help.lines().map(|line| line.len().div_ceil(80).max(1)).sum();
        assert!(rows <= 24 && help.contains("--help"), "{help}");
    }
    assert!(!scene.run("play -h").succeeded().contains("--memory"));
    assert_has(&scene.run("play --help").succeeded(), &["--memory"]);
}

#[test]
fn a_students_commands_use_no_jargon() {
    let scene = Scene::new();
    scene.rogue("bot", &[]);
    scene.write("game.txt", "e6f4e3f6g5d6e7f5c5");
    let said = scene.shell(
        "exec 2>&1; testgame --help; testgame bot SimplePlayer -h; testgame play ./bot BetterPlayer --review
        testgame check ./bot; testgame tournament ./bot BetterPlayer --out r; testgame show r bot-better
        testgame analyze game.txt --player SearchPlayer:depth=2; testgame compare ./bot BetterPlayer",
    );
    let said = said.to_lowercase();
    let mut words = said.split(|c: char| !c.is_alphabetic());
    assert!(!words.any(|word| ["ply", "plies", "starved"].contains(&word)), "{said}");
    assert!(!said.contains('±'), "{said}");
}

#[test]
#[ignore = "needs util-linux's script"]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    let on_terminal = |variables: &str| {
        Scene::new().shell(&format!("env {variables} TERM=xterm script -qec '$TESTGAME SimplePlayer SimplePlayer -q' /dev/null"))
    };
    assert!(on_terminal("-u NO_COLOR").contains('\x1b'));
    assert!(!on_terminal("NO_COLOR=1").contains('\x1b'));
}
