//! Gomocup's pipe protocol.

use serde_json::Value;

use crate::common::{Scene, assert_has, moves, row};
use crate::{assert_finished, assert_forfeit};

/// Writes a brain that echoes each command to stderr, and moves by `deed`. `$n` counts its turns.
fn brain(scene: &Scene, deed: &str) {
    let body = format!(
        r#"n=0
        while read -r line; do
          line=${{line%?}}; echo "heard $line." >&2
          case $line in
            START*) printf 'OK\r';;
            BEGIN|TURN*|DONE) n=$((n + 1)); {deed};;
            PLAY*) echo "${{line#PLAY }}";;
            END) exit;;
          esac
        done"#
    );
    scene.script("pbrain-test", &body);
}

fn against_a_person(scene: &Scene, typed: &str, flags: &str) -> (Value, String) {
    let line = format!("play --game gomoku pbrain-test Human --json --move-limit 1m {flags}");
    let ran = scene.run_with_input(&line, &typed.replace(' ', "\n"));
    let shown = ran.stderr.clone();
    (serde_json::from_str(&ran.succeeded()).unwrap(), shown)
}

#[test]
fn a_brain_may_remark_suggest_and_end_its_lines_in_any_way() {
    let scene = Scene::new();
    brain(&scene, r"printf 'MESSAGE 1,1\r\n\nDEBUG x\rSUGGEST 0,%s\n' $n");
    let (game, shown) = against_a_person(&scene, "o1 o2 o3 o4", "");
    assert_finished(&game);
    assert_eq!(moves(&game).join(" "), "a2 o1 a3 o2 a4 o3 a5 o4 a6");
    let heard = ["START 15.", "INFO timeout_turn 60000.", "BEGIN.", "TURN 14,0.", "PLAY 0,5."];
    assert_has(&shown, &heard);
}

#[test]
fn a_takeover_and_an_opening_are_told_as_a_board() {
    let scene = Scene::new();
    brain(&scene, "[ $line = BEGIN ] && echo 7,7 || echo 0,$n");
    let (game, shown) = against_a_person(&scene, "h8 o1 o2 o3 o4", "");
    assert_finished(&game);
    assert_has(&shown, &["BOARD.", "7,7,2.", "DONE."]);
    assert_eq!(shown.matches("START").count(), 2);

    let (_, shown) = against_a_person(&scene, "", "--opening 'c2 t20' --rule size=20");
    assert_has(&shown, &["START 20.", "2,1,1.", "19,19,2."]);
}

#[test]
fn each_way_to_fail_has_its_verdict() {
    let scene = Scene::new();
    for (deed, reason, saying) in [
        ("echo 7,7", "illegal_move", "h8"),
        ("echo 15,0", "illegal_move", "p1"),
        ("echo -1,0", "illegal_move", "off the board"),
        ("echo ERROR no idea", "bad_reply", "no idea"),
    ] {
        brain(&scene, deed);
        assert_forfeit(&against_a_person(&scene, "o1", "").0, 0, reason, &[saying]);
    }
    scene.script("pbrain-test", "echo ERROR only 20; cat >/dev/null");
    assert_forfeit(&against_a_person(&scene, "", "").0, 0, "bad_reply", &["size=20"]);
}

#[test]
#[ignore = "needs make and a C++ compiler"]
fn a_cpp_brain_is_built_and_plays_both_colours() {
    let scene = Scene::new();
    scene.write("team/pbrain-sample.cpp", include_str!("../bots/gomocup.cpp"));
    scene.write("team/Makefile", "CXXFLAGS = -Wall -Wextra -Werror\npbrain-sample:\n");
    scene.run("tournament --game gomoku team SearchPlayer:depth=2 --out r").succeeded();
    let games = scene.games("r");
    games.iter().for_each(assert_finished);
    assert!(games.iter().any(|game| moves(game)[..2] == ["h8", "h8"]));
    assert_eq!(row(&scene.standings("r"), "team")["losses"], 2);
}
