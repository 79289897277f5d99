//! Network's ply limit, and its Java entries.

use std::fs;

use crate::common::{Scene, assert_has, moves, row};
use crate::{MACHINES, assert_finished, assert_forfeit};

const SAMPLE: &str = include_str!("../bots/network/player/MachinePlayer.java");
const COURSE_CLASSES: [(&str, &str); 2] = [
    ("Move.java", include_str!("../../src/games/network/java/player/Move.java")),
    ("Player.java", include_str!("../../src/games/network/java/player/Player.java")),
];

#[test]
fn a_game_that_reaches_the_ply_limit_is_a_draw() {
    let (game, _) =
        Scene::new().watch("", "--game network SimplePlayer SimplePlayer --rule max_plies=9");
    assert_finished(&game);
    assert_eq!((moves(&game).len(), game["result"]["winner"].is_null()), (9, true));
}

#[test]
#[ignore = "needs a JDK"]
fn entries_play_from_any_package_and_from_classes_alone() {
    let scene = Scene::new();
    scene.write("class/plain/pj2/player/MachinePlayer.java", SAMPLE);
    let nested = SAMPLE.replace("package player;", "package team.player; import player.*;");
    scene.write("class/nested/team/player/MachinePlayer.java", nested);
    for team in ["stale", "compiled"] {
        scene.write(&format!("class/{team}/player/MachinePlayer.java"), SAMPLE);
        for (file, source) in COURSE_CLASSES {
            scene.write(&format!("class/{team}/player/{file}"), source);
        }
    }
    scene.shell("cd class; javac stale/player/*.java; cp stale/player/*.class compiled/player; rm compiled/player/*.java");
    scene.write("class/stale/player/MachinePlayer.java", SAMPLE.replace("return", "retrun"));
    let line = "tournament --game network SearchPlayer:depth=1 class --schedule gauntlet --move-limit 1m --out r";
    scene.run(line).ended_with(0, &["the classes that were handed in play"]);
    scene.games("r").iter().for_each(assert_finished);
    for team in ["plain", "nested", "stale", "compiled"] {
        assert_eq!(row(&scene.standings("r"), team)["played"], 2);
    }
}

#[test]
#[ignore = "needs a JDK"]
fn two_entries_of_one_name_follow_an_opening_and_go_on_to_steps() {
    let scene = Scene::new();
    scene.write("player/MachinePlayer.java", SAMPLE);
    for without in MACHINES {
        let players = "java:player.MachinePlayer java:player.MachinePlayer";
        let line = format!(
            "--game network {players} --opening '01 10 02' --rule max_plies=26 --move-limit 1m --isolate"
        );
        let (game, shown) = scene.watch(without, &line);
        assert_finished(&game);
        assert!(moves(&game)[20].contains('-'), "{game:#}");
        assert_has(&shown, &["| thinking"]);
        assert_eq!(fs::read_dir(scene.path("player")).unwrap().count(), 1);
    }
}

#[test]
#[ignore = "needs a JDK"]
fn each_way_to_fail_has_its_verdict() {
    let scene = Scene::new();
    for (deed, limit, reason, saying) in [
        ("return null;", "1m", "illegal_move", "null"),
        ("return new Move();", "1m", "resigned", "move 1"),
        ("return new Move(-1, 12);", "1m", "illegal_move", "-1,12"),
        ("return new Move(3, 0);", "1m", "illegal_move", "played 30"),
        ("throw new IllegalStateException();", "1m", "crash", "status 1"),
        ("while (colour >= 0) {}", "500ms", "timeout", "500ms"),
    ] {
        let source = SAMPLE
            .replace("System.out.println(\"thinking\");", &format!("if (colour >= 0) {deed}"));
        scene.write("team/player/MachinePlayer.java", source);
        let (game, _) =
            scene.watch("", &format!("--game network team SimplePlayer --move-limit {limit}"));
        assert_forfeit(&game, 0, reason, &[saying]);
    }
}
