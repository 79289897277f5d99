//! From a pile of submissions, in each form that it comes in, to entrants.

use std::fs::File;
use std::io::Write;

use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::common::{Scene, assert_has, rogue, row};

fn bot() -> String {
    format!("#!/bin/sh\nexec {} \"$@\"\n", rogue::executable().display())
}

/// Its members are not executable, as is usual.
fn zip(scene: &Scene, file: &str, members: &[(&str, &[u8])]) {
    scene.write(file, "");
    let mut archive = zip::ZipWriter::new(File::create(scene.path(file)).unwrap());
    for (name, contents) in members {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(contents).unwrap();
    }
    archive.finish().unwrap();
}

/// Plays the entrants, and requires that exactly these played without a forfeit.
fn sound_teams(scene: &Scene, entrants: &str, expected: &[&str]) -> Value {
    scene.run(&format!("tournament {entrants} --schedule round-robin --out r")).succeeded();
    let standings = scene.standings("r");
    let rows = standings["standings"].as_array().unwrap().iter();
    let mut sound: Vec<_> =
        rows.filter(|row| row["forfeits"] == 0).map(|row| row["name"].as_str().unwrap()).collect();
    sound.sort();
    assert_eq!(sound, expected, "{}", scene.run("standings r").stdout);
    standings
}

fn assert_problem(standings: &Value, team: &str, saying: &[&str]) {
    assert_has(row(standings, team)["problem"].as_str().unwrap(), saying);
}

#[test]
fn one_broken_team_never_stops_the_rest() {
    let scene = Scene::new();
    scene.script("class/plain/player", &bot());
    scene
        .write("class/windows/wrapped/bot.sh", bot().replace('\n', " #\r\n").replacen(" #", "", 1));
    zip(
        &scene,
        "class/zipped.zip",
        &[("hw/player", bot().as_bytes()), ("__MACOSX/hw/._player", b"junk")],
    );
    scene.write("class/own/source", bot());
    scene.write("class/own/testgame.toml", "build = 'cp source made'\nrun = 'sh made'");
    scene.write("class/empty/README", "we ran out of time");
    scene.write("class/mac/player", b"\xcf\xfa\xed\xfe");
    scene.write(
        "class/failing/testgame.toml",
        "build = \"sh -c 'echo x.cpp:3: error: foo was not declared; exit 2'\"",
    );
    scene.write("class/endless/testgame.toml", "build = 'sleep 600'");
    scene.write("class/typo/testgame.toml", "\nbiuld = 'make'");
    scene.write("class/damaged.zip", "not a zip");
    let standings =
        sound_teams(&scene, "class/ --build-limit 3s", &["own", "plain", "windows", "zipped"]);
    assert_problem(&standings, "empty", &["no Makefile"]);
    assert_problem(&standings, "mac", &["built for macOS"]);
    assert_problem(&standings, "failing", &["x.cpp:3: error: foo", "#include"]);
    assert_problem(&standings, "endless", &["was stopped after 3.0 s"]);
    assert_problem(&standings, "typo", &["testgame.toml line 2", "did you mean \"build\"?"]);
    assert_problem(&standings, "damaged", &["cannot be read"]);
    assert_has(&scene.shell("cat r/entrants/failing*.log"), &["x.cpp:3"]);
    assert!(!scene.path("class/own/made").exists());
}

#[test]
fn in_a_flat_folder_each_team_gets_the_files_that_start_with_its_name() {
    let scene = Scene::new();
    scene.rogue("flat/ant", &["start=sh [ -e ant.book -a ! -e anteater_book ] || kill $PPID"]);
    scene.rogue("flat/anteater", &["start=sh [ -e anteater_book -a ! -e ant.book ] || kill $PPID"]);
    scene.write("flat/ant.book", "a");
    scene.write("flat/anteater_book", "b");
    sound_teams(&scene, "flat", &["ant", "anteater"]);
}

#[test]
fn a_platforms_download_gives_names_and_identifiers() {
    let bot = bot();
    let metadata = "submission_11:\n  :submitters:\n  - :name: Team One\n    :sid: '41'\nsubmission_12:\n  :submitters:\n  - :name: Team Two\n    :sid: '42'\n";
    let downloads: [(&[(&str, &str)], _, _); 4] = [
        (
            &[
                ("teamone_41_900_player", &bot),
                ("teamone_41_901_notes.txt", "a"),
                ("teamtwo_LATE_42_902_player-1", &bot),
            ],
            ["teamone", "teamtwo"],
            ",42,yes",
        ),
        (
            &[
                ("Team One_41_assignsubmission_file/player", &bot),
                ("Team Two_42_assignsubmission_file/player", &bot),
            ],
            ["Team One", "Team Two"],
            "Participant 42",
        ),
        (
            &[
                ("x/submission_11/player", &bot),
                ("x/submission_12/player", &bot),
                ("x/submission_metadata.yml", metadata),
            ],
            ["Team One", "Team Two"],
            ",42,",
        ),
        (
            &[
                ("othello-submissions/othello-one/player", &bot),
                ("othello-submissions/othello-two/player", &bot),
            ],
            ["othello-one", "othello-two"],
            "othello-two",
        ),
    ];
    for (members, teams, identifier) in downloads {
        let scene = Scene::new();
        zip(
            &scene,
            "class.zip",
            &members.iter().map(|(name, text)| (*name, text.as_bytes())).collect::<Vec<_>>(),
        );
        sound_teams(&scene, "class.zip", &teams);
        assert_has(&scene.run("standings r --format csv").succeeded(), &[identifier]);
        scene.run("tournament class.zip --out r").ended_with(0, &["all are played"]);
    }
}

#[test]
fn an_archive_cannot_leave_its_folder_or_unpack_without_bound() {
    let scene = Scene::new();
    scene.script("class/fine/player", &bot());
    zip(&scene, "class/climber.zip", &[("../../../../escaped", b"!")]);
    zip(&scene, "class/absolute.zip", &[(scene.path("escaped").to_str().unwrap(), b"!")]);
    scene.shell("ln -s $PWD link; tar cf class/linker.tar link; rm link; mkdir link; echo ! > link/escaped; tar rf class/linker.tar link/escaped");
    let mut header = tar::Header::new_gnu();
    header.set_path("zeros").unwrap();
    header.set_size(1 << 40);
    header.set_cksum();
    scene.write("class/bomb.tar", header.as_bytes());
    let standings = sound_teams(&scene, "class", &["fine"]);
    assert_problem(&standings, "climber", &["outside its folder"]);
    assert_problem(&standings, "bomb", &["more than its limit"]);
    assert!(!scene.path("escaped").exists());
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn a_toml_file_gives_entrants_commands_and_settings_and_a_flag_wins() {
    let scene = Scene::new();
    scene.write("course/class/a/bot", bot());
    scene.write("course/class/b/source", bot());
    let settings = "entrants = ['class/', 'SimplePlayer']\nclock = '90s'\ngames_per_pair = 4\nponder = true\nisolate = false\nschedule = 'swiss'\n";
    scene
        .write("course/class.toml", format!("{settings}[[team]]\nname = 'b'\nrun = 'sh source'\n"));
    let settings = &sound_teams(
        &scene,
        "course/class.toml --games-per-pair 1 --isolate",
        &["SimplePlayer", "a", "b"],
    )["settings"];
    assert_eq!([&settings["clock_ms"], &settings["games_per_pair"]], [90_000, 1]);
    assert_eq!([&settings["ponder"], &settings["isolate"]], [true, true]);
}

#[test]
fn the_file_that_init_writes_plays_and_its_comments_are_the_defaults() {
    let scene = Scene::new();
    scene.run("init").succeeded();
    scene.run("tournament class.toml --out r").succeeded();
    let written = scene.read("class.toml");
    let defaults = written.split("defaults.\n").nth(1).unwrap().split("\n\n").next().unwrap();
    scene.write(
        "spelt.toml",
        defaults.lines().map(|line| format!("{}\n", &line[2..])).collect::<String>(),
    );
    scene.run("tournament spelt.toml --out r").ended_with(0, &["all are played"]);
}

#[test]
#[ignore = "needs git"]
fn a_repository_is_taken_at_its_commit_or_deadline() {
    let scene = Scene::new();
    scene.script("repo/player", &bot());
    let commit = |day| {
        format!(
            "GIT_COMMITTER_DATE=2026-03-{day}T12:00Z git -c user.name=t -c user.email=t@example.edu commit -qam {day}"
        )
    };
    let good = scene.shell(&format!(
        "cd repo; git init -q; git add .; {}; git rev-parse HEAD; echo broken > player; {}",
        commit("01"),
        commit("20")
    ));
    let (good, url) = (good.trim(), format!("file://{}", scene.path("repo").display()));
    let rows = format!(
        "pinned,{url},{good},\ntimely,{url},,2026-03-09\nlatest,{url},,\nearly,{url},,2026-01-01\nmissing,{url}-gone,,\n"
    );
    scene.write("roster.csv", format!("name,url,commit,deadline\n{rows}"));
    let standings = sound_teams(&scene, "roster.csv", &["pinned", "timely"]);
    assert_problem(&standings, "early", &["no commit from before the deadline"]);
    assert_problem(&standings, "missing", &["check the URL"]);
    assert_has(&scene.run("export r --team timely").succeeded(), &[&format!("git:{good}")]);
    scene.run("tournament roster.csv --out r").ended_with(0, &["all are played"]);

    scene.script("plain/player", &bot());
    scene
        .run(&format!(
            "tournament repo 'pinned=repo#{good}' plain --deadline 2026-03-09 --out clones"
        ))
        .ended_with(0, &["not applied without a git history: \"plain\""]);
    assert!(scene.games("clones").iter().all(|game| game["result"]["kind"] == "finished"));
}

#[test]
#[ignore = "needs make and a C++ compiler"]
fn make_builds_the_bot_afresh_and_the_courses_tools_are_not_taken_for_it() {
    let scene = Scene::new();
    for team in ["stale", "unnamed"] {
        scene.run(&format!("starter cpp class/{team}")).succeeded();
    }
    scene.write("class/stale/player", b"\xcf\xfa\xed\xfe");
    scene.write(
        "class/unnamed/Makefile",
        "all:\n\t$(CXX) -std=c++17 -o Deep player.cpp\n\tcp Deep testgame\n\tcp Deep testminimax\n",
    );
    scene.run("starter cpp class/broken").succeeded();
    scene.write(
        "class/broken/board.hpp",
        scene.read("class/stale/board.hpp").replace("#include <vector>", ""),
    );
    assert_problem(
        &sound_teams(&scene, "class", &["stale", "unnamed"]),
        "broken",
        &["board.hpp:", "#include"],
    );
}

#[test]
fn a_cargo_project_is_built_and_its_bot_found() {
    let scene = Scene::new();
    scene.write("team/Cargo.toml", "[package]\nname = 'crab'\nedition = '2024'\n");
    let run = format!(
        "std::process::Command::new({:?}).args(std::env::args().skip(1)).status().unwrap();",
        rogue::executable()
    );
    scene.write("team/src/main.rs", format!("fn main() {{ {run} }}"));
    sound_teams(&scene, "team SimplePlayer", &["SimplePlayer", "team"]);
}

#[test]
#[ignore = "needs Java"]
fn a_java_class_plays_through_the_adapter_though_it_prints_and_make_builds_a_stub() {
    let scene = Scene::new();
    scene.write("team/Makefile", "player:\n\tprintf '#!/bin/sh\\nexit 1' > player\n");
    scene.shell(&format!("cp -r '{}/tests/bots/java' team", env!("CARGO_MANIFEST_DIR")));
    sound_teams(&scene, "team SimplePlayer", &["SimplePlayer", "team"]);
    assert_has(&scene.shell("cat r/logs/*"), &["chatter on stdout"]);
    assert_has(
        &scene.shell("cd team; $TESTGAME java:Relay SimplePlayer --quiet --isolate"),
        &[" beats "],
    );
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn results_inside_a_submission_or_a_class_are_no_part_of_it() {
    let scene = Scene::new();
    scene.script("class/a/player", &bot());
    scene.script("class/b/player", &bot());
    for (folder, entrants) in [("class/a", ". SimplePlayer"), ("class", ".")] {
        let line = format!("$TESTGAME tournament {entrants} --out results/mine 2>&1");
        assert_has(
            &scene.shell(&format!("cd {folder}; {line}; {line}")),
            &["2 entrants, 2 games: all are played"],
        );
    }
}
