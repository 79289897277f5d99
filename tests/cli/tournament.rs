//! A round robin, and what can be read from its folder.

use std::fs;

use serde_json::json;

use crate::common::{Scene, assert_has, moves, row};

#[test]
fn every_pair_plays_both_colours_and_the_table_adds_up() {
    let scene = Scene::new();
    scene.rogue("teams/first/bot", &[]);
    scene.rogue("crasher", &["2=sh echo oh no >&2", "2=abort"]);
    scene.rogue("dead", &["start=exit 1"]);
    let ran =
        scene.run("tournament BetterPlayer teams/first/ crasher 'gone=cmd:./dead' dead --out r");
    ran.ended_with(0, &["5 entrants, 20 games", "at worst"]);
    assert_has(&ran.stdout, &["Points against", "Forfeits"]);

    let standings = scene.standings("r");
    assert_eq!(standings, scene.json("standings r --format json"));
    assert_eq!(
        [&standings["complete"], &standings["games_played"], &standings["settings"]["clock_ms"]],
        [&json!(true), &json!(20), &json!(960_000)]
    );
    let line = |name| {
        ["rank", "points", "wins", "losses", "forfeits"]
            .map(|key| row(&standings, name)[key].as_f64().unwrap())
    };
    assert_eq!(line("BetterPlayer"), [1.0, 8.0, 8.0, 0.0, 0.0]);
    assert_eq!(line("first"), [2.0, 6.0, 6.0, 2.0, 0.0]);
    assert_eq!(line("crasher"), [3.0, 4.0, 4.0, 4.0, 4.0]);
    // Level in everything, and their double forfeits add nothing to the difference.
    assert_eq!([line("gone"), line("dead")], [[4.0, 0.0, 0.0, 8.0, 8.0]; 2]);
    assert_eq!(row(&standings, "dead")["score_diff"], -6 * 64);
    assert!(
        standings["standings"]
            .as_array()
            .unwrap()
            .iter()
            .all(|row| row["rating_low"].as_f64() < row["rating_high"].as_f64())
    );

    let games = scene.games("r");
    let crash = games
        .iter()
        .find(|game| {
            game["players"][0]["name"] == "crasher" && game["players"][1]["name"] == "first"
        })
        .unwrap();
    let shown = scene.run(&format!("show r {}", crash["id"])).succeeded();
    assert_has(
        &shown,
        &["first (white) wins: crasher (black) crashed.", "SIGABRT", "| oh no", "d3", "sha256:"],
    );
    assert_eq!(scene.run("show r --team crasher").succeeded().lines().count(), 1 + 8);
}

#[test]
fn the_games_depend_on_the_seed_and_not_on_jobs_or_order() {
    let scene = Scene::new();
    scene
        .run("tournament SimplePlayer ConstantTimePlayer BetterPlayer --seed 3 --jobs 1 --out a")
        .succeeded();
    scene
        .run("tournament BetterPlayer SimplePlayer ConstantTimePlayer --seed 3 --jobs 4 --out b")
        .succeeded();
    scene
        .run("tournament BetterPlayer SimplePlayer ConstantTimePlayer --seed 4 --out c")
        .succeeded();
    assert_eq!(scene.move_lists("a"), scene.move_lists("b"));
    assert_ne!(scene.move_lists("a"), scene.move_lists("c"));
}

#[test]
fn a_late_entrant_plays_only_its_own_games() {
    let scene = Scene::new();
    scene.run("tournament SimplePlayer BetterPlayer --out r").succeeded();
    let before = scene.games("r");
    scene.run("tournament ConstantTimePlayer --out r").ended_with(0, &["6 games, 4 still to play"]);
    scene
        .run("tournament SimplePlayer BetterPlayer ConstantTimePlayer --out r")
        .ended_with(0, &["all are played"]);
    let after = scene.games("r");
    assert!(after.len() == 6 && before.iter().all(|game| after.contains(game)));
}

#[test]
fn a_pair_plays_each_opening_from_both_sides() {
    let scene = Scene::new();
    scene
        .run("tournament SimplePlayer BetterPlayer --openings balanced --games-per-pair 6 --out r")
        .succeeded();
    let games = scene.games("r");
    let openings: Vec<_> = games.iter().map(|game| moves(game)[..8].join(" ")).collect();
    for pair in [0, 2, 4] {
        assert_eq!(openings[pair], openings[pair + 1]);
        assert_ne!(openings[pair], openings[(pair + 2) % 6]);
        assert_ne!(games[pair]["players"][0]["name"], games[pair + 1]["players"][0]["name"]);
    }
    assert!(
        games.iter().all(|game| game["result"]["kind"] == "finished" && game["opening_plies"] == 8)
    );
}

#[test]
fn repeated_games_are_reported_and_do_not_narrow_a_rating() {
    let scene = Scene::new();
    scene.rogue("first", &[]);
    scene.run("tournament first BetterPlayer --out two").succeeded();
    assert_has(
        &scene.run("tournament first BetterPlayer --games-per-pair 20 --out many").succeeded(),
        &["18 games repeated"],
    );
    assert_eq!(
        row(&scene.standings("two"), "first")["rating_low"],
        row(&scene.standings("many"), "first")["rating_low"]
    );
}

#[test]
fn a_tournament_with_no_games_has_null_ratings() {
    let scene = Scene::new();
    scene.run("tournament SimplePlayer BetterPlayer --plan-only --out r").succeeded();
    assert!(row(&scene.standings("r"), "SimplePlayer")["rating"].is_null());
    assert_has(&scene.run("standings r").succeeded(), &["0 of 2 games"]);
}

#[test]
fn odd_names_stay_text_everywhere() {
    let scene = Scene::new();
    scene.rogue("a b/$(touch x) 'q\"", &["1=sh echo log >&2"]);
    let names = ["=cmd|x", "#1", "Жук", "жук", "..", "bell\u{7}\u{1b}[2J", "a,\"b\"", "../../up"];
    let quoted = |name: &&str| format!("\"{}\",SimplePlayer\n", name.replace('"', "\"\""));
    scene.write(
        "roster.csv",
        format!("name,path\n{}", names.iter().map(quoted).collect::<String>()),
    );
    let ran = scene.run(r#"tournament roster.csv "a b/$(touch x) 'q\"" --out 'r/$x y'"#);
    assert!(!format!("{}{}", ran.stderr, ran.stdout).contains(['\u{7}', '\u{1b}']));
    assert_has(&ran.succeeded(), &[r"bell\u{7}\u{1b}[2J", "$(touch x) 'q\""]);
    let standings = scene.standings("r/$x y");
    assert!(names.iter().all(|name| row(&standings, name)["played"] == 16));

    let csv = scene.run("standings 'r/$x y' --format csv").succeeded();
    assert!(csv.starts_with("\u{feff}rank,name,points,"));
    assert_has(&csv, &[",'=cmd|x,", ",\"a,\"\"b\"\"\",", "\r\n"]);
    scene.run("bundle 'r/$x y' --out b").succeeded();
    assert_eq!(fs::read_dir(scene.path("b")).unwrap().count(), 9);
    assert_eq!(scene.shell("ls"), "a b\nb\nr\nroster.csv\n");
}

#[test]
fn equal_derived_names_are_made_distinct() {
    let scene = Scene::new();
    scene.rogue("a/player", &[]);
    scene.rogue("b/player", &[]);
    for _ in 0..2 {
        scene.run("tournament a/player b/player SimplePlayer SimplePlayer --out r").succeeded();
        let names: Vec<_> =
            scene.standings("r")["crosstable"].as_object().unwrap().keys().cloned().collect();
        assert_eq!(names, ["SimplePlayer", "SimplePlayer-2", "a/player", "b/player"]);
    }
}

#[test]
fn transcripts_and_ggf_read_back_as_the_same_games() {
    let scene = Scene::new();
    scene.run("tournament SimplePlayer BetterPlayer --out r").succeeded();
    let (games, transcripts) =
        (scene.games("r"), scene.run("export r --format transcript").succeeded());
    let replayed = scene
        .json(&format!("Human Human --json --opening {}", transcripts.lines().next().unwrap()));
    assert_eq!(moves(&replayed), moves(&games[0]));
    let ggf = scene.run("export r --format ggf").succeeded();
    assert_has(
        &ggf,
        &[
            "(;GM[Othello]",
            "PB[BetterPlayer]PW[SimplePlayer]TI[16:00]",
            &format!("B[{}//", moves(&games[0])[0]),
        ],
    );
    assert_eq!(ggf.lines().count(), 2);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let scene = Scene::new();
    scene.run("tournament SimplePlayer BetterPlayer --games-per-pair 60 --out r").succeeded();
    for command in [
        "export r",
        "show r",
        "standings r",
        "completions bash",
        "man",
        "SimplePlayer SimplePlayer -q",
    ] {
        assert_eq!(
            scene.shell(&format!(
                "exec 3>&1; (sleep 0.1; $TESTGAME {command} 2>&3; echo $? >&3) | true"
            )),
            "0\n",
            "{command}"
        );
    }
}
