//! Nothing is gained by a trick: chance is secret, all processor time is charged, and no game is
//! played twice.

use std::io::Read;

use serde_json::Value;

use crate::common::kernels::GUARDS;
use crate::common::{Scene, assert_has};

fn first_game(scene: &Scene, without: &str, arguments: &str) -> Value {
    scene
        .run_without(without, &format!("tournament {arguments} --games-per-pair 1 --out r"))
        .succeeded();
    let game = scene.games("r").remove(0);
    scene.shell("rm -r r");
    game
}

fn player<'a>(game: &'a Value, name: &str) -> &'a Value {
    game["players"].as_array().unwrap().iter().find(|player| player["name"] == name).unwrap()
}

fn detail(game: &Value) -> &str {
    game["result"]["detail"].as_str().unwrap_or_else(|| panic!("{}", game["players"]))
}

#[test]
fn work_in_children_that_nobody_waits_for_is_charged() {
    let scene = Scene::new();
    for deed in ["each=ignore-children 30", "each=discard-children 30"] {
        scene.rogue("bot", &[deed]);
        for (without, charge) in [("", "wall"), ("namespaces", "cpu")] {
            let game = first_game(
                &scene,
                without,
                &format!("./bot SimplePlayer --clock 400ms --charge {charge}"),
            );
            assert_has(detail(&game), &["bot ran out of time"]);
        }
    }
    assert_eq!(
        first_game(&scene, "", "./bot SimplePlayer --clock 1m")["result"]["kind"],
        "finished"
    );
}

#[test]
fn work_on_the_opponents_turn_is_charged() {
    let scene = Scene::new();
    scene.rogue("thief/player", &["start=wake"]);
    scene.rogue("victim/player", &["each=sleep 100"]);
    for without in GUARDS {
        let game =
            first_game(&scene, without, "thief victim --move-limit 1s --clock 400ms --charge cpu");
        assert_has(detail(&game), &["thief ran out of time", "on its opponent's turns"]);
    }
}

#[test]
fn a_bot_with_many_idle_threads_is_charged_nothing_for_being_frozen() {
    let scene = Scene::new();
    scene.rogue("idle/player", &["start=idlers 30"]);
    scene.rogue("slow/player", &["each=sleep 30"]);
    let game = first_game(&scene, "", "idle slow --charge cpu");
    assert!(player(&game, "idle")["time_ms"].as_f64().unwrap() < 100.0, "{}", game["players"]);
}

#[test]
fn sizing_by_ulimit_is_settled_before_the_games() {
    let scene = Scene::new();
    for deed in ["start=back-off 128", "5=back-off 128"] {
        scene.rogue("team/player", &[deed]);
        let game = first_game(&scene, "", "team SimplePlayer --memory 64M");
        assert_eq!(game["result"]["kind"], "finished", "{}", game["result"]);
        assert_eq!(player(&game, "team")["address_space_limited"], true);
    }
}

#[test]
fn passing_the_memory_limit_in_a_game_gets_no_second_try() {
    let scene = Scene::new();
    // It behaves in its rehearsal, whose seed is 0, and under a limit on its address space.
    let is_real = "[ $TESTGAME_SEED != 0 ] && [ $(ulimit -v) = unlimited ]";
    scene.script(
        "team/player",
        &format!("{is_real} && exec rogue '9=hold 100' '9=sleep 500' $1; exec rogue $1"),
    );
    let game = first_game(&scene, "", "team SimplePlayer --memory 64M");
    assert_eq!(game["result"]["reason"], "memory");
}

/// A scene with a game that has dice, and a rubric for it.
fn with_dice() -> Scene {
    let scene = Scene::new();
    scene.shell(&format!(
        "cp -R '{}/tests/data/format-2/course/dice/game' dice",
        env!("CARGO_MANIFEST_DIR")
    ));
    scene.write(
        "r.toml",
        "game = './dice'\n[[objective]]\nname = 'Plays'\npoints = 5\nfinishes = true\n",
    );
    scene
}

fn seed(scene: &Scene, results: &str) -> u64 {
    scene.standings(results)["settings"]["seed"].as_u64().unwrap()
}

#[test]
fn a_game_of_chance_gets_a_secret_seed_which_its_folder_keeps() {
    let scene = with_dice();
    let mut seeds = Vec::new();
    for (name, command) in [
        ("t", "tournament a=SimplePlayer b=SimplePlayer --game ./dice"),
        ("l", "ladder a=SimplePlayer b=SimplePlayer --game ./dice"),
        ("a", "autograde a=SimplePlayer --rubric r.toml"),
    ] {
        scene.run(&format!("{command} --out {name}")).succeeded();
        let drawn = seed(&scene, name);
        scene.run(&format!("{command} --out {name}")).succeeded();
        assert!(seed(&scene, name) == drawn && drawn > 1 << 20 && !seeds.contains(&drawn));
        seeds.push(drawn);
    }
    scene.run("export t --format html --out site").succeeded();
    let game_seed = &scene.games("t")[0]["seed"];
    assert_eq!(scene.shell(&format!("grep -rl -e {} -e {game_seed} site || true", seeds[0])), "");
    scene
        .run("tournament a=SimplePlayer b=SimplePlayer --game ./dice --keep-files --out k")
        .refused(&["remember a deal"]);
}

#[test]
fn the_zip_keeps_one_secret_seed_for_every_hand_in() {
    let scene = with_dice();
    let packed_rubric = || {
        scene.run("gradescope --rubric r.toml --out a.zip").succeeded();
        let mut zip =
            zip::ZipArchive::new(std::fs::File::open(scene.path("a.zip")).unwrap()).unwrap();
        let mut text = String::new();
        zip.by_name("staff/.rubric.toml").unwrap().read_to_string(&mut text).unwrap();
        text
    };
    let first = packed_rubric();
    assert_ne!(first, packed_rubric());
    scene.write("r.toml", &first);
    assert_eq!(packed_rubric(), first);
    scene.run("autograde a=SimplePlayer --rubric r.toml --out r").succeeded();
    assert!(first.starts_with(&format!("seed = {}\n", seed(&scene, "r"))));
}
