//! A tournament that stops before its end: its time budget, its order of play and its estimates.

use rustix::process::Signal;
use serde_json::Value;

use crate::common::{Scene, assert_has, row, wait_until};

const FIELD: &str = "a=BetterPlayer b=ConstantTimePlayer c=SimplePlayer held --share gate";

/// Has played half of the games of `r`. Those of `held` that are left wait until `gate/hold` goes.
fn half_played(flags: &str) -> Scene {
    let scene = Scene::new();
    scene.rogue("held", &[&scene.wait_at_gate("2")]);
    scene.run(&format!("tournament {FIELD} {flags} --plan-only --out r")).succeeded();
    scene.run("work r --shard 0/2").succeeded();
    scene.write("gate/hold", "");
    scene
}

#[test]
fn a_budget_charges_nobody_for_what_it_cuts_short_and_the_next_run_reaches_the_full_result() {
    let scene = half_played("");
    let cut = scene.run(&format!("tournament {FIELD} --out r --time-budget 3s --jobs 2"));
    cut.ended_with(
        0,
        &[
            "this run played 0 games, and left 6",
            "may need a longer --time-budget",
            "Go on with: testgame tournament --out r --time-budget 3s --jobs 2\n",
        ],
    );
    assert!(!cut.stderr.contains("void") && !cut.stderr.contains("forfeit"), "{}", cut.stderr);
    assert_has(&cut.stdout, &["Est. rank", "6 of 12 games"]);
    assert!(scene.survivors().is_empty());
    assert!(!scene.read("r/tournament.json").contains("budget"));

    scene.shell("rm gate/hold");
    let rest = scene.run("tournament --out r --time-budget 8h");
    assert!(!rest.stderr.contains("budget") && !rest.succeeded().contains("Est. rank"));
    scene.run(&format!("tournament {FIELD} --out whole")).succeeded();
    assert_eq!(scene.move_lists("r"), scene.move_lists("whole"));
    assert_eq!(scene.placings("r"), scene.placings("whole"));
}

#[test]
fn a_budget_that_ends_during_the_builds_blames_nobody_and_stores_nothing() {
    let scene = Scene::new();
    scene.write("endless/testgame.toml", format!("build = \"sleep {}\"", scene.mark()));
    scene.write("t.toml", "entrants = [\"endless\", \"SimplePlayer\"]\ntime-budget = \"1s\"");
    let cut = scene.run("tournament t.toml --out r");
    cut.ended_with(0, &["ran out before the entrants were built", "--plan-only"]);
    assert!(!cut.stderr.contains("forfeit") && !scene.path("r").exists(), "{}", cut.stderr);
    wait_until("the build had gone", || scene.survivors().is_empty());
    scene.run("tournament t.toml --out r --plan-only --time-budget 8h").refused(&["--time-budget"]);
    scene.run("tournament t.toml --out r --time-budget 8").refused(&["with its unit"]);
}

#[test]
fn a_build_may_take_more_of_a_tournaments_budget_than_of_an_autograders() {
    let scene = Scene::new();
    scene.rogue("slow/player", &[]);
    scene.write("slow/testgame.toml", "build = 'sleep 3'\nrun = './player'");
    scene.run("tournament slow SimplePlayer --time-budget 11s --out r").succeeded();
    let standings = scene.standings("r");
    let slow = row(&standings, "slow");
    assert_eq!((&slow["played"], &slow["forfeits"]), (&2.into(), &0.into()));
}

#[test]
fn an_unfinished_round_robin_shows_estimates_everywhere_and_grades_by_none() {
    let scene = half_played("");
    let standings = scene.json("standings r --format json");
    let estimate = &row(&standings, "a")["estimate"];
    assert_eq!((&estimate["rank"], &estimate["best"]), (&1.into(), &1.into()));
    let worst = estimate["worst"].as_u64().filter(|worst| (2..=4).contains(worst)).unwrap();
    assert_has(
        &scene.run("standings r").succeeded(),
        &[
            &format!("\n        1  1 to {worst}        a "),
            "Ranks are estimates",
            "Points cannot be compared",
        ],
    );
    assert_has(
        &scene.run("standings r --format csv").succeeded(),
        &["note,estimated_rank,estimated_best,estimated_worst", &format!(",1,1,{worst}")],
    );
    scene.run("export r --format html --out site").succeeded();
    assert_has(&scene.read("site/index.html"), &["Estimated rank", "1 (likely 1 to"]);

    scene.write("rank.toml", "[[objective]]\nname = \"Rank\"\npoints = 1\nrank = 4");
    let grades = scene.json("grade r --rubric rank.toml --format json");
    assert_eq!(crate::autograde::points(&grades, "held"), [None]);
    scene.run("bundle r --out back").succeeded();
    let page = scene.read("back/held/grade.txt");
    assert!(page.contains("Estimated rank: ") && !page.contains("\nRank: 4 of"), "{page}");

    scene.run("withdraw r a --reason left").succeeded();
    assert_eq!(row(&scene.standings("r"), "a")["estimate"], Value::Null);
    assert!(row(&scene.standings("r"), "b")["estimate"]["worst"].as_u64().unwrap() <= 3);
}

#[test]
fn another_schedule_stops_on_time_too_and_has_no_estimates() {
    let scene = half_played("--schedule swiss");
    let cut = scene.run("tournament --out r --time-budget 2s");
    cut.ended_with(0, &["The time budget is used up"]);
    assert!(!cut.stdout.contains("Est.") && !scene.read("r/standings.json").contains("estimate"));
}

#[test]
fn a_long_run_that_is_interrupted_has_kept_the_teams_level_and_paired_the_close_ones() {
    let scene = Scene::new();
    for team in 0..4 {
        let thinking = if team == 0 { "1=sleep 400" } else { "1=sleep 100" };
        scene.rogue(&format!("class/good{team}/player"), &[thinking]);
        scene.rogue(&format!("class/poor{team}/player"), &["1=sleep 100", "2=say 9 9"]);
    }
    let run = scene.start("tournament class --games-per-pair 200 --jobs 2 --out r");
    wait_until("it was planned", || run.stderr().contains("add --time-budget 8h"));
    wait_until("40 games were played", || {
        scene.path("r/standings.json").exists()
            && scene.standings("r")["games_played"].as_u64() >= Some(40)
    });
    run.signal(Signal::INT);
    run.wait().ended_with(130, &["go on with: testgame tournament --out r --jobs 2"]);

    let mut games = scene.games("r");
    games.sort_by_key(|game| game["finished_at_ms"].as_u64());
    let names = |game: &Value| [0, 1].map(|seat| game["players"][seat]["name"].to_string());
    let pairs: Vec<_> = games[..40].iter().map(names).collect();
    for team in pairs.iter().flatten() {
        let played = pairs.iter().filter(|pair| pair.contains(team)).count();
        assert!((8..=12).contains(&played), "{team} in {pairs:?}");
    }
    // Every pair has met after 28 games, and 12 of those pairs are of equals.
    let between_equals = pairs[28..].iter().filter(|[one, other]| one[..5] == other[..5]).count();
    assert!(between_equals >= 9, "{pairs:?}");
    assert!(row(&scene.standings("r"), "good0")["estimate"]["rank"].as_u64() <= Some(4));
}

#[test]
fn a_ladders_history_marks_the_ranks_of_an_unfinished_round_as_estimates() {
    let scene = Scene::new();
    scene.rogue("held/player", &[]);
    scene.write("gate/hold", "");
    let line = format!("ladder {FIELD} --out r");
    scene.run(&line).succeeded();
    scene.rogue("held/player", &[&scene.wait_at_gate("2")]);
    let round = scene.start(&line);
    wait_until("the round had begun", || round.stderr().contains("6 still to play"));
    round.signal(Signal::INT);
    round.wait().ended_with(130, &[]);

    let history = scene.json("standings r --history --format json");
    let estimate = |round: usize| &row(&history["rounds"][round], "a")["estimate"]["rank"];
    assert_eq!((estimate(0), estimate(1)), (&Value::Null, &1.into()));
    assert_eq!(scene.run("standings r --history").succeeded().matches("est. ").count(), 3);
}

#[test]
fn one_slow_team_among_quick_ones_is_not_taken_for_quick_before_its_first_game_ends() {
    let scene = Scene::new();
    for team in ["a", "b", "c", "d", "e"] {
        scene.rogue(&format!("class/{team}/player"), &[]);
    }
    scene.rogue("class/held/player", &[&scene.wait_at_gate("2")]);
    scene.write("gate/hold", "");
    scene.run("tournament class --share gate --games-per-pair 20 --plan-only --out r").succeeded();
    scene.run("tournament --out r --jobs 2 --time-budget 3s").succeeded();
    // Both slots soon hold a game of the slow team, which is as often as the others have played.
    for team in scene.standings("r")["standings"].as_array().unwrap() {
        assert!(team["played"].as_u64() <= Some(4), "{team}");
    }
}
