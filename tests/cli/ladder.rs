//! A ladder plays only what has changed, and keeps every round.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::common::lab::Lab;
use crate::common::{Scene, assert_has, rogue, row, wait_until};

const ROUND: &str = "ladder class SimplePlayer --out r";
const BROKEN: &str = "build = \"sh -c 'echo error: oops; exit 1'\"";

fn three_teams() -> Scene {
    let scene = Scene::new();
    ["a", "b", "c"].iter().for_each(|team| scene.rogue(&format!("class/{team}/player"), &[]));
    scene
}

/// How many games the journals hold, whether they count or not.
fn played(scene: &Scene) -> usize {
    scene.shell("cat r/journal/*").matches(r#""entry":{"game""#).count()
}

fn view(scene: &Scene, round: &str) -> (Value, String) {
    let mut standings = scene.json(&format!("standings r --format json {round}"));
    // It counts the plays of later rounds too.
    standings["replaced_games"].take();
    (standings, scene.run(&format!("export r {round}")).succeeded())
}

#[test]
fn a_round_plays_only_changed_and_new_teams_and_the_earlier_ones_stay_as_they_were() {
    let scene = three_teams();
    let mut views = Vec::new();
    let mut round = |games: usize| {
        let ran = scene.run(ROUND);
        ran.ended_with(0, &[&format!("Round {}:", views.len() + 1)]);
        assert_eq!(played(&scene), games, "{}", ran.stderr);
        views.push(view(&scene, ""));
        ran
    };
    round(12);
    scene.shell("touch class/*/player");
    assert!(!round(12).stderr.contains("Building"));
    scene.rogue("class/a/player", &["2=abort"]);
    assert_has(&round(18).stderr, &["Building 1 submission"]);
    scene.rogue("class/d/player", &[]);
    scene.rogue("class/a/player", &[]);
    round(18 + 14);
    scene.run("withdraw r b --reason left").succeeded();
    scene
        .run(&format!("rule r {} --both-lose --reason test", scene.games("r")[0]["id"]))
        .succeeded();

    for (number, then) in (1..).zip(&views[..3]) {
        assert_eq!(view(&scene, &format!("--round {number}")), *then, "round {number}");
    }
    let a = &row(&views[3].0, "a")["ladder"];
    assert_eq!([&a["version"], &a["since_round"], &a["previous_rank"]], [3, 4, 4]);
    let history = scene.json("standings r --history --format json");
    assert_eq!(history["rounds"][2]["standings"][3]["name"], "a");
    assert_eq!(history["rounds"][2]["standings"][3]["rating"], row(&views[2].0, "a")["rating"]);
    assert_has(&scene.run("standings r --history").succeeded(), &["Round 1", "Round 4"]);
    assert_has(&scene.run("show r --round 3 --team a").succeeded(), &["crashed"]);
    scene.run("bundle r --round 3 --out back").succeeded();
    assert_has(&scene.read("back/a/grade.txt"), &["Rank: 4 of 4", "Round: 3, with version 2"]);
    scene.run("export r --round 1 --format html").succeeded();
    assert_eq!(scene.standings("r")["round"]["number"], 4);
    scene.run("standings r --round 5").refused(&["from 1 to 4"]);
    assert_eq!(scene.shell("ls -d r/entrants/*/").lines().count(), 4);
}

#[test]
fn a_version_that_does_not_build_is_reported_once_built_and_the_last_good_one_plays_on() {
    let scene = three_teams();
    scene.run(ROUND).succeeded();
    scene.write("class/a/testgame.toml", BROKEN);
    scene.rogue("class/d/player", &[]);
    let ran = scene.run(ROUND);
    ran.ended_with(0, &["a plays on with version 1", "oops"]);
    assert_eq!((played(&scene), &row(&scene.standings("r"), "a")["forfeits"]), (20, &0.into()));

    let again = scene.run("ladder --out r");
    assert!(!again.stderr.contains("Building"));
    assert_has(&again.succeeded(), &["a: version 2 does not build, so version 1 plays on"]);
    assert_eq!(scene.standings("r")["round"]["rejected"][0]["failed_step"], "build");
    scene.run("bundle r --team a --out back").succeeded();
    assert_has(&scene.read("back/a/grade.txt"), &["Version 2 does not build"]);
    assert_has(&scene.read("back/a/rejected-build.log"), &["error: oops"]);

    scene.shell("rm class/a/testgame.toml");
    assert!(!scene.run(ROUND).succeeded().contains("does not build"));
    assert_eq!(played(&scene), 20);
    assert_has(&scene.run("standings r --round 3").succeeded(), &["does not build"]);
}

#[test]
#[ignore = "needs git"]
fn a_push_is_played_and_a_repository_that_cannot_be_fetched_costs_nobody_a_game() {
    let scene = three_teams();
    let git = "git -c user.name=t -c user.email=t@example.edu";
    let commit = |team: &str| {
        scene.shell(&format!(
            "cd class/{team}; git init -q; git add .; {git} commit -q --allow-empty -m next"
        ))
    };
    ["a", "b", "c"].iter().for_each(|team| _ = commit(team));
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let roster =
        |c: &str| scene.write("roster.csv", format!("name,url\na,class/a\nb,class/b\nc,{c}\n"));
    let round = |games: usize| {
        let ran = scene.run("ladder roster.csv SimplePlayer --out r");
        assert_eq!((ran.code, played(&scene)), (Some(0), games), "{}", ran.stderr);
        assert!(scene.games("r").iter().all(|game| game["result"]["kind"] == "finished"));
        ran.stdout + &ran.stderr
    };
    roster(&format!("git://{closed}/c.git"));
    assert_has(&round(6), &["c: nothing could be fetched, so it has not joined yet"]);
    roster("class/c");
    round(12);
    assert!(!round(12).contains("Building"));
    commit("a");
    round(12);
    scene.write("class/a/book", "");
    commit("a");
    scene.shell("mv class/b away");
    assert_has(&round(18), &["b: nothing could be fetched, so version 1 plays on"]);
    scene.shell("mv away class/b");
    assert!(!round(18).contains("could be fetched"));
}

#[test]
fn a_killed_round_goes_on_and_takes_in_what_changed_meanwhile() {
    let scene = three_teams();
    scene.run(ROUND).succeeded();
    let wait = format!("while [ -e {} ]; do sleep 0.2; done", scene.path("hold").display());
    scene.write("hold", "");
    scene.rogue("class/a/player", &[&format!("2=sh {wait}")]);
    scene.write("class/b/testgame.toml", format!("build = \"sh -c '{wait} # {}'\"", scene.mark()));
    let mut killed = scene.start(ROUND);
    wait_until("the build was held", || !scene.survivors().is_empty() || killed.has_ended());
    drop(killed);
    assert_eq!(scene.json("standings r --format json")["round"]["number"], 1);

    scene.shell("rm class/b/testgame.toml");
    let killed = scene.start(ROUND);
    wait_until("the round began", || killed.stderr().contains("Round 2"));
    drop(killed);
    scene.shell("rm hold");
    scene.rogue("class/c/player", &["start=sleep 1"]);
    scene.run(ROUND).ended_with(0, &["Round 2:", "10 still to play"]);
    assert_eq!((played(&scene), &scene.standings("r")["complete"]), (22, &true.into()));
}

#[test]
fn with_every_it_goes_on_through_a_mistake_in_the_roster() {
    let scene = three_teams();
    scene.write("roster.csv", "name,path\na,class/a\nb,class/b\n");
    let ladder = scene.start("ladder roster.csv --out r --every 1s");
    wait_until("a second round came", || ladder.stderr().contains("Round 2"));
    scene.write("roster.csv", "name,path\na,class/a\nb,class/b\nc,class/x\n");
    wait_until("the mistake was told", || ladder.stderr().contains("roster.csv line 4"));
    scene.write("roster.csv", "name,path\na,class/a\nc,class/c\n");
    wait_until("the team joined", || {
        ladder.stderr().contains("3 entrants, 6 games: all are played")
    });
    ladder.signal(rustix::process::Signal::INT);
    ladder.wait().ended_with(130, &["no longer listed, but still playing: \"b\""]);
}

#[test]
fn aliases_are_all_that_is_published_and_the_staff_still_know_who_is_who() {
    let scene = three_teams();
    scene.write(
        "roster.csv",
        "name,path,alias\nAda_One,class/a,Corner Shop\nBo_Two,class/b,\nCy_Three,class/c,\n",
    );
    let line = "ladder roster.csv BetterPlayer --aliases --out r";
    scene.run(line).ended_with(0, &["Ada_One as Corner Shop"]);
    let names = |standings: Value| {
        BTreeSet::from_iter(standings["crosstable"].as_object().unwrap().keys().cloned())
    };
    let first = names(scene.standings("r"));
    scene.rogue("class/b/player", &["2=abort"]);
    scene.write("class/c/testgame.toml", BROKEN);
    scene.run(line).succeeded();
    assert_eq!((names(scene.standings("r")), played(&scene)), (first.clone(), 18));
    assert!(first.contains("Corner Shop") && first.contains("BetterPlayer"));

    scene.run("export r --format html --out site").succeeded();
    let published = scene.shell(
        "$TESTGAME export r; $TESTGAME standings r; find site; find site -type f | xargs cat",
    );
    assert!(
        ["Ada_One", "Bo_Two", "Cy_Three"]
            .iter()
            .all(|name| !published.to_lowercase().contains(&name.to_lowercase()))
    );
    assert_has(&scene.run("standings r --format csv").succeeded(), &["real_name", "Bo_Two"]);
    scene.run("bundle r --team Ada_One --out back").succeeded();
    assert_has(&scene.read("back/Ada_One/grade.txt"), &["Team: Corner Shop"]);
}

#[test]
fn a_ladder_and_a_tournament_are_not_taken_for_each_other() {
    let scene = three_teams();
    scene.run("ladder class --schedule swiss --out r").refused(&["round-robin or gauntlet"]);
    scene.run("tournament class --out t").succeeded();
    scene.run("ladder class --out t").refused(&["holds a tournament"]);
    scene.run("standings t --round 1").refused(&["only a ladder"]);
    scene.run(ROUND).succeeded();
    scene.run("tournament --out r --rerun a").refused(&["is a ladder"]);
    scene.run("tournament --out r").ended_with(0, &["Round 1:"]);
}

#[test]
#[ignore = "needs GNU parallel, an ssh server and root"]
fn a_cluster_plays_the_rounds() {
    let (lab, scene) = (Lab::start("ssh.sh"), three_teams());
    let line = format!("testgame {ROUND} {} --engine parallel --hosts lab1", rogue::shared());
    lab.run(&scene, &line).succeeded();
    scene.rogue("class/a/player", &["2=abort"]);
    lab.run(&scene, &line).ended_with(0, &["Submitted 6 games"]);
    assert_eq!((played(&scene), &row(&scene.standings("r"), "a")["forfeits"]), (18, &6.into()));
}

#[test]
fn a_folder_that_has_gone_or_a_newcomer_holds_up_no_other_team() {
    let scene = three_teams();
    scene.write("roster.csv", "name,path\na,class/a\nb,class/b\nc,class/c\n");
    scene.run("ladder roster.csv --out r").succeeded();
    scene.run("ladder SimplePlayer --out r").succeeded();
    assert_eq!(played(&scene), 12);
    scene.shell("mv class/b away");
    scene.rogue("class/a/player", &["2=abort"]);
    scene.run("ladder --out r").ended_with(0, &["\"class/b\" is not there", "still playing"]);
    assert_eq!(played(&scene), 18);
}

#[test]
fn a_new_overlay_is_a_new_version_of_every_team_and_is_kept() {
    let scene = three_teams();
    for (notes, flags, games) in
        [("", "--overlay given", 12), ("more", "--overlay given", 24), ("more", "", 24)]
    {
        scene.write("given/notes", notes);
        scene.run(&format!("{ROUND} {flags}")).succeeded();
        assert_eq!(played(&scene), games);
    }
}

#[test]
fn the_pages_of_a_past_round_show_the_rounds_before_it_as_they_were() {
    let scene = Scene::new();
    for orders in [&["1=exit 1"][..], &[], &["2=exit 1"]] {
        scene.rogue("class/a/player", orders);
        scene.run("ladder class/a SimplePlayer --out r").succeeded();
    }
    scene.run("export r --round 2 --format html --out www").succeeded();
    let script = scene.read("www/testgame-data/history.js");
    let json = script.split_once(" = ").unwrap().1.trim_end_matches([';', '\n']);
    let shown: serde_json::Value = serde_json::from_str(json).unwrap();
    let all = scene.json("standings r --history --format json");
    assert_eq!(shown["rounds"].as_array().unwrap()[..], all["rounds"].as_array().unwrap()[..2]);
}
