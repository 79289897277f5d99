//! Reruns, rulings, withdrawals, bundles and grades.

use serde_json::Value;

use crate::common::{Scene, assert_has, row};

fn class() -> Scene {
    let scene = Scene::new();
    scene.rogue("class/weak/player", &["1=sh echo weak secret >&2"]);
    scene.rogue("class/buggy/player", &["1=sh echo buggy secret >&2", "2=abort"]);
    scene.script("class/strong/player", "exec testgame bot SearchPlayer:depth=4 $1");
    scene.write(
        "roster.csv",
        "name,path,SID\nweak,class/weak,007\nbuggy,class/buggy,008\nstrong,class/strong,009\n",
    );
    scene.run("tournament roster.csv BetterPlayer --out r").succeeded();
    scene
}

fn game_between(scene: &Scene, black: &str, white: &str) -> Value {
    scene
        .games("r")
        .into_iter()
        .find(|game| game["players"][0]["name"] == black && game["players"][1]["name"] == white)
        .unwrap()
}

#[test]
fn a_rerun_replays_one_team_and_keeps_what_it_replaced() {
    let scene = class();
    let (untouched, before) =
        (game_between(&scene, "weak", "strong"), game_between(&scene, "buggy", "weak"));
    scene.rogue("class/buggy/player", &[]);
    scene
        .run("tournament roster.csv BetterPlayer --out r")
        .refused(&["\"buggy\" has changed", "--rerun"]);
    scene.run("tournament --out r --rerun buggy --plan-only").succeeded();
    let ran = scene.run("tournament --out r --rerun buggy");
    ran.ended_with(0, &["6 still to play"]);
    assert_has(&ran.stdout, &["buggy had 1 rerun", "Reruns replaced 6 games"]);

    let after = game_between(&scene, "buggy", "weak");
    assert_eq!((&after["id"], &after["result"]["kind"]), (&before["id"], &"finished".into()));
    assert_ne!(after["players"][0]["build"], before["players"][0]["build"]);
    assert_eq!(game_between(&scene, "weak", "strong"), untouched);
    assert!(scene.games("r --replaced").contains(&before));
    assert_has(
        &scene.run(&format!("show r {}", after["id"])).succeeded(),
        &["Before a rerun: weak (white) wins"],
    );
    assert_has(&scene.run("standings r --format csv").succeeded(), &[",008\r\n"]);
}

#[test]
fn a_ruling_sets_the_result_and_keeps_the_referees() {
    let scene = class();
    let id = game_between(&scene, "buggy", "weak")["id"].clone();
    scene
        .run(&format!("rule r {id} --winner strong --reason why"))
        .refused(&["\"strong\" did not play"]);
    scene.run(&format!("rule r {id} --winner buggy --reason mistaken")).succeeded();
    scene.run(&format!("rule r {id} --draw --reason 'our library was broken'")).succeeded();
    assert_eq!(row(&scene.standings("r"), "buggy")["points"], 0.5);
    assert_has(
        &scene.run("standings r").succeeded(),
        &["A ruling replaced", "our library was broken"],
    );
    let game = game_between(&scene, "buggy", "weak");
    assert_eq!(
        (&game["result"]["winner"], &game["ruling"]["replaced"]["reason"]),
        (&Value::Null, &"crash".into())
    );
}

#[test]
fn a_withdrawn_teams_games_stop_counting_until_it_is_put_back() {
    let scene = class();
    let before = scene.standings("r");
    scene.run("withdraw r strong --reason copied").succeeded();
    let standings = scene.standings("r");
    assert_eq!(
        [
            &standings["games_played"],
            &row(&standings, "strong")["rank"],
            &row(&standings, "weak")["played"]
        ],
        [6, 4, 4]
    );
    assert_eq!(scene.games("r --replaced").len(), 6);
    assert_has(&scene.run("grade r --team strong").succeeded(), &["Not graded: withdrawn: copied"]);
    scene.run("withdraw r strong --undo").succeeded();
    assert_eq!(scene.standings("r"), before);
    scene.run("withdraw r strong --undo").refused(&["is not withdrawn"]);
}

#[test]
fn a_withdrawn_benchmark_gives_no_points_away() {
    let scene = class();
    scene.run("withdraw r BetterPlayer --reason mistake").succeeded();
    scene.run("grade r").refused(&["\"BetterPlayer\" is withdrawn", "BetterPlayer=0"]);
    assert_eq!(
        scene.json("grade r --benchmark BetterPlayer=0 --format json")["grades"][0]["total"],
        0.0
    );
}

#[test]
fn a_rank_that_comes_from_the_schedule_earns_nothing() {
    let scene = Scene::new();
    scene.rogue("weak", &[]);
    scene.rogue("buggy", &["2=abort"]);
    for (out, entrants) in [
        ("knockout", "buggy SearchPlayer:depth=4 BetterPlayer"),
        ("gauntlet", "weak BetterPlayer a=buggy b=buggy"),
    ] {
        scene.run(&format!("tournament {entrants} --schedule {out} --out {out}")).succeeded();
        let ran = scene.run(&format!("grade {out} --format json"));
        ran.ended_with(0, &["no round robin"]);
        assert_has(&ran.stdout, &["owes its higher rank to the schedule"]);
        let grades: Value = serde_json::from_str(&ran.stdout).unwrap();
        assert!(grades["grades"].as_array().unwrap().iter().all(|grade| grade["total"] == 0.0));
    }
}

#[test]
fn identifiers_are_corrected_without_a_replay_and_survive_a_move() {
    let scene = class();
    scene.write("roster.csv", scene.read("roster.csv").replace("008", "800"));
    scene.run("tournament roster.csv --out r").ended_with(0, &["all are played"]);
    scene.rogue("fixed/player", &[]);
    scene.run("tournament --out r --rerun buggy=fixed").ended_with(0, &["6 still to play"]);
    assert_eq!(row(&scene.standings("r"), "buggy")["forfeits"], 0);
    assert_has(&scene.run("grade r --format csv").succeeded(), &[",800\r\n"]);
}

#[test]
fn a_bundle_holds_a_teams_own_logs_and_nobody_elses() {
    let scene = class();
    scene.run("bundle r --out b").succeeded();
    let weak = scene.shell("cat b/weak/*.* b/weak/games/*");
    assert_has(&weak, &["weak secret", "buggy (black) crashed"]);
    assert!(!weak.contains("buggy secret"));
    assert_eq!(scene.read("b/weak/games.jsonl").lines().count(), 6);
    scene.run("bundle r --out b").refused(&["holds other files"]);
}

#[test]
fn grades_follow_the_cs2_rule_and_say_why() {
    let scene = class();
    let totals = |flags: &str| -> Vec<String> {
        let grades = scene.json(&format!("grade r --format json {flags}"));
        grades["grades"]
            .as_array()
            .unwrap()
            .iter()
            .map(|grade| format!("{} {}", grade["name"].as_str().unwrap(), grade["total"]))
            .collect()
    };
    assert_eq!(totals(""), ["buggy 0.0", "strong 5.0", "weak 0.0"]);
    assert_eq!(totals("--ta weak --benchmark BetterPlayer=2"), ["buggy 0.0", "strong 2.5"]);
    assert_eq!(totals(""), ["buggy 0.0", "strong 2.5"]);
    assert_eq!(totals("--benchmark weak=none --benchmark BetterPlayer=5").len(), 3);
    let csv = scene.run("grade r --format csv").succeeded();
    assert_has(
        &csv,
        &[
            "name,total,BetterPlayer,BetterPlayer why,SID\r\n",
            "strong,5,5,beat it in 2 of 2 games,009",
            "did not outrank it",
        ],
    );

    scene
        .run(&format!(
            "rule r {} --draw --reason agreed",
            game_between(&scene, "weak", "BetterPlayer")["id"]
        ))
        .succeeded();
    scene
        .run(&format!(
            "rule r {} --both-lose --reason both",
            game_between(&scene, "buggy", "BetterPlayer")["id"]
        ))
        .succeeded();
    assert_eq!(totals(""), ["buggy 0.0", "strong 5.0", "weak 5.0"]);
    assert_has(
        &scene.run("grade r --format csv").succeeded(),
        &[
            "drew 1 of 2 games by a ruling (agreed)",
            "a draw counts for the student",
            "both lost 1 of 2 games by a ruling (both)",
        ],
    );
    assert!(!scene.run("grade r --format csv").succeeded().contains("for the TAs to decide"));
}

#[test]
fn a_game_that_both_forfeit_is_left_to_the_staff() {
    let scene = Scene::new();
    scene.rogue("student", &["start=abort"]);
    // It gets ready only as Black, and only then gets to move.
    scene.script("staff", "[ $1 = Black ] && exec testgame bot SimplePlayer $1");
    scene.run("tournament student staff SimplePlayer --out r").succeeded();
    let ran = scene.run("grade r --ta staff");
    ran.ended_with(0, &["decide it with `testgame rule`"]);
    assert_has(&ran.stdout, &["for the TAs to decide", "both forfeited 1 of 2 games"]);
}

#[test]
fn outranking_a_benchmark_earns_its_points_without_a_win() {
    let scene = class();
    for opponent in ["weak", "buggy"] {
        for (black, white) in [("BetterPlayer", opponent), (opponent, "BetterPlayer")] {
            let winner = if opponent == "weak" { "BetterPlayer" } else { opponent };
            scene
                .run(&format!(
                    "rule r {} --winner {winner} --reason set",
                    game_between(&scene, black, white)["id"]
                ))
                .succeeded();
        }
    }
    scene
        .run(&format!(
            "rule r {} --winner weak --reason set",
            game_between(&scene, "weak", "strong")["id"]
        ))
        .succeeded();
    let weak = &scene.json("grade r --format json")["grades"][2];
    assert_eq!(weak["total"], 5.0);
    assert_has(
        weak["objectives"][0]["why"].as_str().unwrap(),
        &["lost to it in 2 of 2 games, but outranked it"],
    );
}

/// Plays eight equal teams into `r`, and gives the games and a command that overturns the first.
fn finished_rounds(scene: &Scene, schedule: &str) -> (Vec<Value>, String) {
    let field: String = (1..=8).map(|number| format!("t{number}=SimplePlayer ")).collect();
    scene
        .run(&format!("tournament {field} --schedule {schedule} --games-per-pair 1 --out r"))
        .succeeded();
    let games = scene.games("r");
    let loser = if games[0]["result"]["winner"] == "black" { "white" } else { "black" };
    let overturn = format!("rule r {} --winner {loser} --reason appeal", games[0]["id"]);
    (games, overturn)
}

fn ids(games: &[Value]) -> Vec<String> {
    games.iter().map(|game| game["id"].to_string()).collect()
}

#[test]
fn a_ruling_keeps_a_swisss_pairings_and_says_what_pairing_again_would_set_aside() {
    let scene = Scene::new();
    let (games, overturn) = finished_rounds(&scene, "swiss");
    let points = || {
        let name = games[0]["players"][0]["name"].as_str().unwrap();
        row(&scene.standings("r"), name)["points"].as_f64().unwrap()
    };
    let before = points();
    let kept = scene.run(&overturn);
    assert_eq!((points() - before).abs(), 1.0);
    scene.run(&format!("rule r {} --draw --reason second", games[0]["id"])).succeeded();
    assert_eq!((points() - before).abs(), 0.5);
    scene.run("tournament --out r").ended_with(0, &["all are played"]);
    assert_eq!(ids(&scene.games("r")), ids(&games));

    let paired = scene.run(&format!("{overturn} --pair-again"));
    let set_aside = games.len() - scene.games("r").len();
    assert!(set_aside > 0);
    for ran in [kept, paired] {
        ran.ended_with(0, &[&format!(" aside {set_aside} of the 12 played games")]);
    }
    assert_eq!(scene.games("r --replaced").len(), set_aside);
    scene.run("tournament --out r").succeeded();
    assert_eq!(scene.standings("r")["complete"], true);
}

#[test]
fn a_ruling_counts_for_the_swiss_rounds_that_are_not_paired_yet() {
    let scene = Scene::new();
    let field: String = (1..=8).map(|number| format!("t{number}=SimplePlayer ")).collect();
    let plan = format!("tournament {field} --schedule swiss --games-per-pair 1 --plan-only");
    for out in ["r", "unruled"] {
        scene.run(&format!("{plan} --out {out}")).succeeded();
        // Each shard stops at the end of the round, so this leaves round 2 paired and unplayed.
        for shard in ["0/2", "1/2"] {
            scene.run(&format!("work {out} --shard {shard}")).succeeded();
        }
    }
    for game in scene.games("r") {
        let loser = if game["result"]["winner"] == "black" { "white" } else { "black" };
        scene.run(&format!("rule r {} --winner {loser} --reason appeal", game["id"])).succeeded();
    }
    let [ruled, unruled] = ["r", "unruled"].map(|out| {
        scene.run(&format!("tournament --out {out}")).succeeded();
        ids(&scene.games(out))
    });
    assert_eq!(ruled[..8], unruled[..8]);
    assert_ne!(ruled[8..], unruled[8..]);
}

#[test]
fn a_ruling_that_would_set_aside_a_knockouts_games_changes_nothing_until_that_is_asked_for() {
    let scene = Scene::new();
    let (games, overturn) = finished_rounds(&scene, "knockout");
    let stored = || scene.shell("cat r/journal/* r/standings.json");
    let before = stored();
    scene.run(&overturn).refused(&["sets aside 2 of the 7 played games", "--pair-again"]);
    assert_eq!(stored(), before);

    // Nothing follows from the final.
    scene.run(&format!("rule r {} --both-lose --reason late", games[6]["id"])).succeeded();
    scene.run(&format!("{overturn} --pair-again")).ended_with(0, &["Still to play: 2 games"]);
    assert_eq!(scene.games("r --replaced").len(), 2);
}
