//! Gomoku's protocol of files.

use std::fs;

use crate::common::kernels::NEITHER;
use crate::common::{Scene, assert_has, moves, row};
use crate::{MACHINES, assert_finished, assert_forfeit};

const QUICK: &str = "--game gomoku --rule pause=50ms --move-limit 1m";

/// Writes a bot that waits for its turn as the course's do, and moves by `deed`. `$n` counts turns.
fn bot(scene: &Scene, file: &str, name: &str, deed: &str) {
    let body = format!(
        "for n in 1 2 3 4 5 6; do
           until [ -e {name}.go ]; do sleep 0.01; done
           [ -e end_game ] && exec cat end_game history_file
           echo \"read [$(cat move_file)]\"
           {deed}
           sleep 0.01
           while [ -e {name}.go ] && [ ! -e end_game ] && grep -q '^{name} ' move_file; do sleep 0.01; done
         done"
    );
    scene.script(file, &body);
}

fn column_bots(scene: &Scene, folder: &str) {
    bot(scene, &format!("{folder}/a/g1"), "g1", "printf 'g1 A %s' $n >move_file");
    bot(scene, &format!("{folder}/b/g2"), "g2", "echo \"g2 o 1$n\" >move_file");
}

#[test]
fn two_bots_see_the_files_that_the_course_s_referee_writes() {
    let scene = Scene::new();
    column_bots(&scene, "bots");
    // The last pause is the time that the bots have to read `end_game`.
    let (game, shown) =
        scene.watch("", "--game gomoku bots/a/g1 bots/b/g2 --move-limit 1m --rule pause=500ms");
    assert_eq!(moves(&game).join(" "), "a1 o11 a2 o12 a3 o13 a4 o14 a5");
    assert_eq!(game["result"]["winner"], "white");
    let end = "g2 | END: g1 WINS!  g2 LOSES!  5 in a row!";
    assert_has(
        &shown,
        &["g1 | read []", "g2 | read [g1 a 1]", "g1 | read [g2 o 14]", end, "g2 | g1 a 5"],
    );
    assert_eq!(fs::read_dir(scene.path("bots/a")).unwrap().count(), 1);
}

#[test]
fn a_bot_that_plays_itself_keeps_its_name_on_both_sides() {
    let scene = Scene::new();
    bot(
        &scene,
        "g1",
        "g1",
        "[ $n = 1 ] && { [ -s move_file ] && at=o || at=a; }; echo g1 $at $n >move_file",
    );
    let game = scene.json(&format!("{QUICK} g1 g1 --json"));
    assert_eq!(moves(&game).join(" "), "a1 o1 a2 o2 a3 o3 a4 o4 a5");
}

#[test]
fn games_at_once_each_have_a_clean_folder() {
    for (without, flag) in [(MACHINES[0], ""), (MACHINES[1], ""), ("", "--no-isolate")] {
        let scene = Scene::new();
        column_bots(&scene, "class");
        for stale in ["class/a/end_game", "class/a/g1.go", "class/b/end_game", "class/b/move_file"]
        {
            scene.write(stale, "g1 h 8");
        }
        let line = format!("tournament {QUICK} g1=class/a/ class/b/g2 --jobs 2 --out r {flag}");
        scene.run_without(without, &line).succeeded();
        for game in scene.games("r") {
            assert_finished(&game);
            assert_eq!((moves(&game).len(), &game["result"]["winner"]), (9, &"white".into()));
        }
        assert_eq!(scene.read("class/b/move_file"), "g1 h 8");
    }
}

#[test]
#[ignore = "needs root"]
fn root_runs_submissions_as_other_users_who_can_read_the_games_files() {
    let scene = Scene::new();
    column_bots(&scene, "class");
    let line = format!("tournament {QUICK} g1=class/a/ class/b/g2 --out r");
    scene.run_without(NEITHER, &line).succeeded();
    let games = scene.games("r");
    assert_eq!(games.len(), 2);
    games.iter().for_each(assert_finished);
}

#[test]
fn compiled_in_names_are_a_setting_and_let_a_bot_play_itself() {
    let scene = Scene::new();
    bot(&scene, "bot", "Iroh", "[ $n = 2 ] && exit; echo 'Iroh h 8' >move_file");
    let players = "a=files:name=Iroh,opponent=Zuko:./bot b=files:name=Iroh:./bot";
    let (game, shown) = scene.watch("", &format!("{QUICK} {players}"));
    assert_eq!(moves(&game), ["h8", "h8"]);
    assert_has(&shown, &["b | read [Iroh2 h 8]", "a | read [Zuko h 8]"]);
}

#[test]
fn a_file_that_is_emptied_first_and_written_in_parts_is_one_move() {
    let scene = Scene::new();
    let deed = "[ $n = 2 ] && exit; exec 3>move_file; sleep 0.3; printf 'g1 h' >&3; sleep 0.3; printf ' 1' >&3; printf 2 >&3";
    bot(&scene, "g1", "g1", deed);
    assert_eq!(moves(&scene.watch("", &format!("{QUICK} g1 SimplePlayer")).0)[0], "h12");
}

#[test]
fn each_way_to_fail_has_its_verdict() {
    let scene = Scene::new();
    scene.write("secret", "g1 h 8\n");
    let link = format!("ln -sf {} move_file; sleep 60", scene.path("secret").display());
    for (deed, flags, reason, saying) in [
        ("echo g1 h 8 >move_file", "", "illegal_move", "h8"),
        ("echo g1 p 8 >move_file", "", "illegal_move", "g1 p 8"),
        ("echo g1 h 0 >move_file", "", "illegal_move", "off the board"),
        ("echo G1 h 8 >move_file; sleep 60", "", "bad_reply", "files:name=NAME"),
        ("echo g1 h8 >move_file", "", "bad_reply", "g1 h8"),
        ("echo oops; exit 4", "", "crash", "status 4"),
        (
            "rm move_file; mkdir move_file; echo; exec sleep 60",
            "--move-limit 300ms",
            "timeout",
            "g1.go",
        ),
        ("rm move_file; mkfifo move_file; exec sleep 60", "--move-limit 300ms", "timeout", "300ms"),
        (&link, "--move-limit 300ms", "timeout", "300ms"),
        ("mkdir .testgame-draft; echo g1 h 8 >move_file", "", "crash", "left its folder"),
    ] {
        bot(&scene, "g1", "g1", deed);
        let flags = if flags.is_empty() { "--move-limit 1m" } else { flags };
        let line =
            format!("play --game gomoku --rule pause=50ms g1 Human --json --isolate {flags}");
        let ran = scene.run_with_input(&line, "o1\no2\n");
        assert_forfeit(&serde_json::from_str(&ran.succeeded()).unwrap(), 0, reason, &[saying]);
    }
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn its_own_folder_shows_a_bot_nothing_that_is_hidden() {
    for (without, flag, forfeits) in
        [(MACHINES[0], "", 0), (MACHINES[1], "", 0), ("", "--no-isolate", 1)]
    {
        let scene = Scene::new();
        column_bots(&scene, "class");
        scene.write("spy.book", "");
        bot(
            &scene,
            "spy",
            "spy",
            "cat spy.book || exit; cat class/b/g2 && exit; echo spy c $n >move_file",
        );
        let line = format!(
            "tournament {QUICK} 'cmd:sh spy' g2=class/b/ --games-per-pair 1 --out r {flag}"
        );
        scene.run_without(without, &line).succeeded();
        assert_eq!(row(&scene.standings("r"), "spy")["forfeits"], forfeits, "{without}{flag}");
    }
}

#[test]
fn an_opening_that_the_files_cannot_hold_is_refused() {
    let scene = Scene::new();
    column_bots(&scene, ".");
    scene
        .run(&format!("play {QUICK} a/g1 SimplePlayer --opening 'h8 h9'"))
        .refused(&["only one move"]);
}

#[test]
#[ignore = "needs Python"]
fn a_python_bot_plays_both_colours() {
    let scene = Scene::new();
    scene.write("team/bot.py", include_str!("../bots/gomoku_files.py"));
    let line =
        "tournament --game gomoku --rule pause=400ms sample=team SearchPlayer:depth=2 --out r";
    scene.run(line).succeeded();
    scene.games("r").iter().for_each(assert_finished);
    assert_eq!(row(&scene.standings("r"), "sample")["losses"], 2);
}
