//! Reruns of single games, and the undoing of reruns.

use serde_json::{Value, json};

use crate::common::{Scene, assert_has, row};

/// `flaky` crashes in every game until the file `mended` exists.
fn with_a_flaky_team(flags: &str) -> Scene {
    let scene = Scene::new();
    let test = format!("[ -e {} ] || exit 3", scene.path("mended").display());
    scene.script("flaky/player", &format!("{test}\nexec testgame bot BetterPlayer $1"));
    let line = "tournament flaky a=SimplePlayer b=SimplePlayer --no-isolate --out r";
    scene.run(&format!("{line} {flags}")).succeeded();
    scene.write("mended", "");
    scene
}

fn forfeit(scene: &Scene) -> Value {
    scene.games("r").into_iter().find(|game| game["result"]["kind"] == "forfeit").unwrap()
}

fn play_of(scene: &Scene, id: &Value) -> Value {
    scene.games("r").into_iter().find(|game| game["id"] == *id).unwrap()
}

#[test]
fn one_game_is_played_again_and_that_can_be_undone() {
    let scene = with_a_flaky_team("");
    let id = &forfeit(&scene)["id"];
    scene.run(&format!("rule r {id} --draw --reason provisional")).succeeded();
    let (before, ruled) = (scene.games("r"), play_of(&scene, id));

    let rerun = format!("tournament --out r --rerun-game {id} --reason 'a mount was lost'");
    scene.run(&format!("{rerun} --plan-only")).succeeded();
    assert_has(&scene.run(&format!("show r {id}")).succeeded(), &["no longer counts"]);
    let ran = scene.run(&rerun);
    ran.ended_with(0, &[" 1 still to play"]);
    assert_has(&ran.stdout, &["was rerun: a mount was lost"]);
    let (again, standings) = (play_of(&scene, id), scene.standings("r"));
    assert_eq!((&again["result"]["kind"], &again["ruling"]), (&json!("finished"), &Value::Null));
    assert_eq!(again["players"][0]["build"], ruled["players"][0]["build"]);
    assert_eq!(scene.games("r").iter().filter(|game| !before.contains(game)).count(), 1);
    assert_eq!(scene.games("r --replaced"), [ruled]);
    assert_eq!(
        standings["game_reruns"],
        json!([{"game": id, "reason": "a mount was lost", "undone": false}])
    );
    assert_eq!([&standings["format"], &again["format"]], [1, 1]);
    let shown = scene.run(&format!("show r {id}")).succeeded();
    assert_has(&shown, &["This play is a rerun: a mount was lost", "Before a rerun"]);

    let undo = format!("tournament --out r --undo-rerun {id}");
    scene.run(&undo).ended_with(0, &["all are played"]);
    assert_eq!((scene.games("r"), scene.games("r --replaced")), (before, vec![again]));
    assert_has(&scene.run(&format!("show r {id}")).succeeded(), &["In a rerun that was undone"]);
    scene.run(&undo).refused(&["has no rerun to undo"]);
    scene.run(&rerun).ended_with(0, &[" 1 still to play"]);
}

#[test]
fn a_rerun_in_a_knockout_leaves_a_whole_bracket() {
    let scene = with_a_flaky_team("--schedule knockout");
    let id = &scene.games("r")[0]["id"];
    let before = scene.move_lists("r");
    let rerun = format!("tournament --out r --rerun-game {id} --reason appeal");
    scene.run(&rerun).succeeded();
    assert_eq!((scene.move_lists("r"), scene.games("r --replaced").len()), (before, 1));
}

#[test]
fn undoing_a_teams_rerun_brings_back_its_build_games_and_rulings() {
    let scene = with_a_flaky_team("");
    scene.run(&format!("rule r {} --draw --reason kept", forfeit(&scene)["id"])).succeeded();
    let before = scene.games("r");
    scene.script("fixed/player", "exec testgame bot SimplePlayer $1");
    scene.run("tournament --out r --rerun flaky=fixed").succeeded();

    let ran = scene.run("tournament --out r --undo-rerun flaky");
    ran.ended_with(0, &["all are played"]);
    assert_has(&ran.stdout, &["flaky had 1 rerun undone", "kept"]);
    assert_eq!(scene.games("r"), before);
    scene.run("tournament --out r --undo-rerun flaky").refused(&["has no rerun to undo"]);

    scene.run("tournament --out r --rerun flaky").ended_with(0, &["4 still to play"]);
    let standings = scene.standings("r");
    let flaky = row(&standings, "flaky");
    assert_eq!([&flaky["reruns"], &flaky["undone_reruns"], &flaky["forfeits"]], [1, 1, 0]);
    assert_eq!(standings["replaced_games"], 8);
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn a_teams_earlier_submission_stays_hidden() {
    let scene = Scene::new();
    scene.rogue("first/player", &[]);
    scene.write("first/secret", "the earlier secret");
    scene.rogue("second/player", &[]);
    let look = format!("1=sh cat {} >&2; echo looked >&2", scene.path("first/secret").display());
    scene.rogue("nosy/player", &[&look]);
    scene.run("tournament team=first SimplePlayer --out r").succeeded();
    scene.run("tournament --out r --rerun team=second").succeeded();
    scene.run("tournament nosy --out r").succeeded();
    let logs = scene.shell("cat r/logs/*");
    assert!(logs.contains("looked") && !logs.contains("the earlier secret"), "{logs}");
}

#[test]
fn a_rerun_that_cannot_be_made_or_undone_is_refused() {
    let scene = with_a_flaky_team("");
    let id = &forfeit(&scene)["id"];
    for (flags, saying) in [
        (format!("--rerun-game {id}"), "--reason"),
        ("--reason why".into(), "--rerun-game"),
        ("--rerun-game nothing --reason why".into(), "no finished game"),
        ("--rerun-game flaky --reason why".into(), "fits several games"),
        ("--undo-rerun flakey".into(), "no entrant or game"),
    ] {
        scene.run(&format!("tournament --out r {flags}")).refused(&[saying]);
    }
    scene.run("tournament --out new --undo-rerun a").refused(&["holds no tournament"]);
    scene.write("class.toml", "rerun-game = \"x\"\n");
    scene.run("tournament class.toml --out r").refused(&["there is no setting"]);
    scene.run("withdraw r flaky --reason gone").succeeded();
    let rerun = format!("tournament --out r --rerun-game {id} --reason why");
    scene.run(&rerun).refused(&["\"flaky\" is withdrawn"]);
}

#[test]
fn a_rerun_in_a_swiss_says_what_it_may_set_aside_and_needs_leave_to() {
    let scene = Scene::new();
    let field = "a=BetterPlayer b=ConstantTimePlayer c=SimplePlayer d=SimplePlayer";
    scene
        .run(&format!("tournament {field} --schedule swiss --games-per-pair 1 --out r"))
        .succeeded();
    let ids = Vec::from_iter(scene.games("r").iter().map(|game| game["id"].to_string()));
    let of_first_round = format!("--rerun-game {} --reason noise", ids[0]);
    let undo = format!("--undo-rerun {}", ids[0]);
    for rerun in [&of_first_round, &undo, "--rerun a"] {
        let (line, before) =
            (format!("tournament --out r {rerun}"), scene.read("r/tournament.json"));
        scene.run(&line).refused(&["up to 2 of the 4 played games", "--pair-again"]);
        assert_eq!(scene.read("r/tournament.json"), before);
        scene.run(&format!("{line} --pair-again")).ended_with(0, &["up to 2 of the 4"]);
    }
    let of_last_round =
        scene.run(&format!("tournament --out r --rerun-game {} --reason x", ids[3]));
    assert!(!of_last_round.stderr.contains("aside") && of_last_round.code == Some(0));
    scene.run("tournament --out r --pair-again").refused(&["would have no effect"]);
}
