//! A withdrawal does the same whenever it is made, and undoing it leaves no forfeit behind.

use std::fs;

use serde_json::{Value, json};

use crate::common::{Scene, assert_has, row, wait_until};

fn is_forfeit(game: &&Value) -> bool {
    game["result"]["kind"] != "finished"
}

#[test]
fn a_team_withdrawn_during_a_run_and_put_back_has_its_games_played() {
    for (schedule, forfeits) in [("round-robin", 0), ("knockout", 2), ("swiss", 4)] {
        let scene = Scene::new();
        let [hold, starts] = ["hold", "starts"].map(|file| scene.path(file).display().to_string());
        let wait = format!(
            "1=sh [ $TESTGAME_SEED = 0 ] && exit; echo >> {starts}; while [ -e {hold} ]; do sleep 0.02; done"
        );
        scene.rogue("held", &[&wait]);
        let line = format!(
            "tournament held a=SimplePlayer b=SimplePlayer c=SimplePlayer --schedule {schedule} \
             --no-isolate --jobs 1 --out"
        );
        scene.write("hold", "");
        let run = scene.start(&format!("{line} r"));
        wait_until("its first game began", || scene.path("starts").exists());
        scene.run("withdraw r held --reason mistake").succeeded();
        let is_seen = || !row(&scene.standings("r"), "held")["withdrawn"].is_null();
        wait_until("the run saw the withdrawal", is_seen);
        fs::remove_file(scene.path("hold")).unwrap();
        run.wait().succeeded();

        assert_eq!(scene.read("starts").lines().count(), 1, "{schedule}");
        assert!(!scene.shell("cat r/journal/* | grep -v withdrawal").contains("held"));
        let games = scene.games("r");
        assert_eq!(games.iter().filter(is_forfeit).count(), forfeits, "{schedule}");
        for game in games.iter().filter(is_forfeit) {
            let shown = scene.run(&format!("show r {}", game["id"])).succeeded();
            assert_has(&shown, &["was withdrawn (mistake)"]);
        }
        assert_eq!(scene.standings("r")["complete"], true);

        let undo = scene.run("withdraw r held --undo");
        if schedule == "round-robin" {
            undo.succeeded();
        } else {
            undo.refused(&["sets aside 2 of the 4 played games", "--pair-again"]);
            assert_eq!(scene.games("r"), games);
            scene.run("withdraw r held --undo --pair-again").succeeded();
        }
        scene.run("tournament --out r").succeeded();
        scene.run(&format!("{line} unbroken")).succeeded();
        assert_eq!(scene.move_lists("r"), scene.move_lists("unbroken"), "{schedule}");
    }
}

#[test]
fn workers_leave_out_a_withdrawn_teams_games_and_a_ruling_on_its_forfeit_goes_with_that() {
    let scene = Scene::new();
    let field = "a=SimplePlayer b=SimplePlayer c=SimplePlayer d=SimplePlayer";
    scene.run(&format!("tournament {field} --schedule knockout --plan-only --out r")).succeeded();
    scene.run("withdraw r a --reason ill").succeeded();
    for shard in ["0/2", "1/2", "0/1"] {
        scene.run(&format!("work r --shard {shard}")).succeeded();
    }
    assert_eq!(scene.standings("r")["complete"], true);
    scene.run("export r --format html").succeeded();
    let id = scene.games("r").iter().find(is_forfeit).unwrap()["id"].clone();
    scene.run(&format!("rule r {id} --draw --reason mercy")).succeeded();
    assert_eq!(row(&scene.standings("r"), "a")["points"], 0.5);
    scene.run("withdraw r a --undo --pair-again").succeeded();
    scene.run("tournament --out r").succeeded();
    assert_eq!(scene.standings("r")["rulings"], json!([]));
}

#[test]
fn a_finished_groups_event_keeps_its_bracket_and_has_one_winner() {
    let scene = Scene::new();
    let field: String = (1..=6).map(|number| format!("t{number}=SimplePlayer ")).collect();
    scene.run(&format!("tournament {field} --schedule groups --out r")).succeeded();
    let (before, games) = (scene.standings("r"), scene.games("r"));
    let ranked = |place: usize| before["standings"][place]["name"].as_str().unwrap();
    assert_eq!(before["champion"], ranked(0));

    for (team, champion) in [(ranked(3), ranked(0)), (ranked(0), ranked(1))] {
        scene.run(&format!("withdraw r {team} --reason copied")).succeeded();
        let after = scene.standings("r");
        assert_eq!((&after["groups"], &after["complete"]), (&before["groups"], &json!(true)));
        assert_eq!(scene.games("r"), games);
        assert_eq!([&after["champion"], &after["standings"][0]["name"]], [champion; 2]);
    }
    let last = &scene.standings("r")["bracket"][1][0];
    assert_eq!(last["winner"], ranked(0));
    assert_eq!(last["withdrawn"], json!([0, 1].map(|side| last["entrants"][side] == ranked(0))));
    assert_has(
        &scene.run("standings r").succeeded(),
        &[&format!("{} (withdrawn)", ranked(0)), &format!("so {} is the champion", ranked(1))],
    );
}
