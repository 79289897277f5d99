//! What is particular to the example games: chance, hidden hands, moves made at once, and classes.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::common::{Scene, assert_has, moves, row};
use crate::{assert_finished, assert_forfeit, example};

#[test]
#[ignore = "needs Python"]
fn the_starter_game_works_as_its_own_words_say() {
    let scene = Scene::new();
    let said = scene.run("starter game mine").succeeded();
    let commands: Vec<_> =
        said.lines().filter_map(|line| line.strip_prefix("  testgame ")).collect();
    assert_has(&scene.run(commands[0]).succeeded(), &["connect: ok"]);
    assert_has(&scene.run(commands[1]).succeeded(), &["starter (red)", " X "]);
    scene.run("tournament MctsPlayer:playouts=100 SimplePlayer --game ./mine --games-per-pair 6 --out r").succeeded();
    assert_eq!(row(&scene.standings("r"), "MctsPlayer:playouts=100")["wins"], 6);
    scene
        .run("check --game ./mine --rule columns=2")
        .refused(&["columns cannot be '2'; give from 4 to 20"]);
}

#[test]
#[ignore = "needs Python"]
fn each_deal_is_played_from_both_seats_and_no_page_or_bundle_gives_a_hand_away() {
    let (scene, game) = (Scene::new(), example("tricks"));
    let bots = format!("a={game}/bots/starter b={game}/bots/starter");
    scene.run(&format!("tournament {bots} --game {game} --games-per-pair 6 --out r")).succeeded();
    let mut deals = BTreeMap::<String, Vec<&str>>::new();
    let games = scene.games("r");
    for played in &games {
        assert_finished(played);
        assert_eq!(moves(played)[..2], ["aside"; 2]);
        let cards = played["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| format!("{}{}", one["move"], one["private"]));
        deals
            .entry(cards.collect())
            .or_default()
            .push(played["players"][0]["name"].as_str().unwrap());
    }
    assert_eq!(deals.into_values().collect::<Vec<_>>(), [["a", "b"]; 3]);

    scene.run("export r --format html --out site").succeeded();
    scene.run("bundle r --team a --out back").succeeded();
    let site = scene.shell("find site/testgame-data -type f | xargs cat");
    let seeds =
        [&games[0]["seed"], &scene.standings("r")["settings"]["seed"]].map(Value::to_string);
    assert!(["private", "hand", &seeds[0], &seeds[1]].iter().all(|secret| !site.contains(secret)));
    assert_eq!(scene.read("back/a/games.jsonl").matches("private").count(), 6);

    let ran =
        scene.run_with_input(&format!("play Human {game}/bots/starter --game {game}"), "resign\n");
    assert!(ran.stderr.contains("Your hand: ") && !ran.stderr.contains("my hand"));
    scene.run(&format!("play MctsPlayer SimplePlayer --game {game}")).refused(&["what is hidden"]);
}

#[test]
#[ignore = "needs Python"]
fn a_class_that_raises_or_returns_nonsense_is_warned_and_then_loses() {
    let (scene, game) = (Scene::new(), example("tricks"));
    for (body, reason, saying) in [
        ("return {}[1]", "crash", "raised KeyError"),
        ("return 99", "illegal_move", "played 99 at move"),
        ("return self", "illegal_move", "played Agent() at"),
        ("import time; time.sleep(9)", "timeout", "allowed for a move"),
    ] {
        // The staff's module wins over a team's own.
        scene.write("team/cards.py", "raise SystemExit(5)");
        scene.write("team/src/agent.py", format!("import cards\nclass Agent:\n  def __init__(self, seat): pass\n  def play(self, table):\n    {body}\n"));
        let played = scene.json(&format!(
            "play team SimplePlayer --game {game} --json --move-limit 500ms --isolate"
        ));
        assert_forfeit(&played, 0, reason, &[saying, "2 warnings"]);
        assert!(!played["result"]["detail"].as_str().unwrap().contains("it could play"));
    }
    scene.shell("mv team/src/agent.py team/other.py");
    let played = scene.json(&format!("play team SimplePlayer --game {game} --json"));
    assert_forfeit(&played, 0, "launch_failed", &["no file called \"agent.py\""]);
}

#[test]
#[ignore = "needs Python"]
fn moves_made_at_once_are_shown_together_and_can_both_lose() {
    let (scene, game) = (Scene::new(), example("bids"));
    let ran = scene.run_with_input(
        &format!("play SimplePlayer Human --game {game} --rule prizes=2"),
        "1\n2\n",
    );
    assert!(ran.stderr.find("Your move").unwrap() < ran.stderr.find("SimplePlayer plays").unwrap());
    let wrong = std::fs::read_to_string(format!("{game}/bots/starter/bot.py"))
        .unwrap()
        .replace("{words[2:4][-1]}", "0");
    scene.write("wrong.py", wrong);
    let played = scene.json(&format!("play wrong.py wrong.py --game {game} --isolate --json"));
    assert_eq!(
        [&played["result"]["kind"], &played["result"]["reason"]],
        ["double_forfeit", "illegal_move"]
    );
}

#[test]
#[ignore = "needs Python with open_spiel"]
fn openspiel_takes_settings_and_refuses_what_it_cannot_play() {
    let scene = Scene::new();
    let played = scene.json("play SimplePlayer SimplePlayer --game openspiel:hex --rule board_size=1 --rule num_cols=2 --rule num_rows=2 --json");
    assert!(moves(&played).len() <= 4);
    scene.run("check --game openspiel:hex --rule swap=yes").refused(&["true or false"]);
    assert_finished(
        &scene.json("play SimplePlayer SimplePlayer --game openspiel:python_tic_tac_toe --json"),
    );
    scene.run("check --game openspiel:hearts").refused(&["4 players"]);
    scene.run("check --game openspiel:tictactoe").refused(&["no such game"]);
}

#[test]
#[ignore = "needs Python"]
fn a_class_can_be_handed_itself_and_may_lie_beside_files_named_like_pythons_own() {
    let scene = Scene::new();
    scene.shell(&format!("cp -r {} g", example("tricks")));
    let rules = scene.read("g/rules.py").replace("self.led))", "self.led), [testgame.SELF])");
    scene.write("g/rules.py", rules);
    scene.write(
        "team/agent.py",
        "class Agent:\n def __init__(self, seat): pass\n def play(self, table, players):\n  return table.playable[players.index(self)]\n",
    );
    scene.write("team/random.py", "");
    scene.write("team/json.py", "");
    let game = scene.json("play team/agent.py SimplePlayer --game ./g --json");
    assert_finished(&game);
    assert!(game["players"][0]["warnings"].is_null());
}

#[test]
#[ignore = "needs Python"]
fn a_swap_in_hex_trades_the_colours_and_the_edges_and_only_then_is_the_layout_stored_again() {
    let (scene, game) = (Scene::new(), example("hex"));
    let line = format!("play Human Human --game {game} --rule size=2 --opening 'b1 swap a1 b2'");
    let played = scene.json(&format!("{line} --json"));
    assert_eq!(played["result"]["winner"], "second");
    let layouts = [0, 1, 2, 3].map(|ply| &played["moves"][ply]["after"]["layout"]);
    assert_eq!(layouts.map(Value::is_null), [true, false, true, true]);
    let [before, after] = [&played["course"]["start"]["layout"], layouts[1]];
    assert_eq!([&before["edges"][0], &after["edges"][0]], [0, 1]);
    assert_eq!(before["colours"][0], after["colours"][1]);
    assert_has(&scene.run(&line).succeeded(), &["O second 1 (top and bottom)"]);
}

#[test]
#[ignore = "needs Python"]
fn a_mill_in_morris_takes_a_man_that_is_in_no_mill() {
    let (scene, game) = (Scene::new(), example("morris"));
    let opening = "a7 a1 d7 d1 b6 g1 xb6 b4 d2 g7";
    let line = format!("play Human Human --game {game} --opening '{opening}'");
    let ran = scene.run_with_input(&line, "xd2\nresign\n");
    assert_has(&ran.stderr, &["Your move (xd2, or resign)", "X white 8, O black 8"]);
}
