//! The tests that every game must pass, whether it is compiled in, custom, or from OpenSpiel.

use std::fs;

use serde_json::Value;

#[cfg(all(target_os = "linux", not(feature = "portable")))]
use crate::MACHINES;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
use crate::common::row;
use crate::common::{Scene, assert_has, moves, testgame};
use crate::{assert_finished, assert_forfeit, example};

/// A game, and what the tests need to know of it.
struct Subject {
    /// The game's name or path, as `--game` takes it.
    game: String,
    /// Three entrants.
    players: String,
    /// An entrant that plays legally. `None` if `testgame bot` is one.
    sound_bot: Option<String>,
    /// Whether the game's moves follow one another from a fixed start.
    takes_openings: bool,
}

/// Takes the games from the executable's own list, so that a new game cannot be left out.
fn compiled_games() -> Vec<Subject> {
    let refusal = Scene::new().run("play --game '?' SimplePlayer SimplePlayer").stderr;
    let listed = refusal.split("choose from ").nth(1).unwrap().lines().next().unwrap();
    assert_has(listed, &["othello", "gomoku", "network", "nim"]);
    let players = "SimplePlayer MctsPlayer:playouts=20 SearchPlayer:depth=1";
    let subject = |game: &str| Subject {
        game: game.into(),
        players: players.into(),
        sound_bot: None,
        takes_openings: true,
    };
    listed.split(", ").map(subject).collect()
}

fn custom_game(game: String, bot: String, hides: bool, takes_openings: bool) -> Subject {
    let third = if hides { "third=SimplePlayer" } else { "MctsPlayer:playouts=3" };
    Subject {
        game,
        players: format!("SimplePlayer {third} starter={bot}"),
        sound_bot: Some(bot),
        takes_openings,
    }
}

fn example_games() -> Vec<Subject> {
    let subject = |folder: std::io::Result<fs::DirEntry>| {
        let name = folder.unwrap().file_name().into_string().unwrap();
        let takes_openings = !["pig", "tricks", "bids"].contains(&&*name);
        custom_game(
            example(&name),
            example(&name) + "/bots/starter",
            name == "tricks",
            takes_openings,
        )
    };
    let games: Vec<_> = fs::read_dir(example("")).unwrap().map(subject).collect();
    assert_eq!(games.len(), 8);
    games
}

fn openspiel_games() -> Vec<Subject> {
    let bot = format!("{}/examples/openspiel_bot.py", env!("CARGO_MANIFEST_DIR"));
    let games = [
        ("tic_tac_toe", false, true),
        ("breakthrough(rows=5,columns=5)", false, true),
        ("pig(winscore=10)", false, false),
        ("oshi_zumo(coins=8,min_bid=1)", false, false),
        ("leduc_poker", true, false),
    ];
    games
        .map(|(name, hides, openings)| {
            custom_game(format!("openspiel:{name}"), bot.clone(), hides, openings)
        })
        .into()
}

/// Runs each of these tests on every game.
macro_rules! suite {
    ($($test:ident,)*) => {$(
        mod $test {
            fn on(games: Vec<super::Subject>) {
                for subject in &games {
                    println!("{}", subject.game);
                    super::$test(&super::Scene::new(), subject);
                }
            }

            #[test]
            fn compiled() {
                on(super::compiled_games());
            }

            #[test]
            #[ignore = "needs Python and Java"]
            fn examples() {
                on(super::example_games());
            }

            #[test]
            #[ignore = "needs Python with open_spiel"]
            fn openspiel() {
                on(super::openspiel_games());
            }
        }
    )*};
}

suite! {
    a_game_repeats_from_its_seed_and_from_its_moves,
    a_person_sees_the_board_and_is_asked_again_after_a_slip,
    every_schedule_is_played_to_its_standings,
    shares_and_a_resumed_run_give_the_games_of_one_run,
    a_bot_that_fails_is_the_one_that_loses,
    check_passes_a_sound_bot_and_names_a_broken_one,
}

fn random_game(scene: &Scene, game: &str) -> Value {
    scene.json(&format!("play --game {game} SimplePlayer SimplePlayer --seed 5 --json"))
}

/// What a person types for the first move of [`random_game`], and what others see of it.
fn first_move(scene: &Scene, game: &str) -> [String; 2] {
    let first = &random_game(scene, game)["moves"][0];
    [first.get("private").unwrap_or(&first["move"]), &first["move"]]
        .map(|name| name.as_str().unwrap().into())
}

/// Writes a script that runs the shell command `before` and then plays as SimplePlayer.
fn program(scene: &Scene, game: &str, before: &str) -> String {
    let executable = testgame().display().to_string();
    scene.script(
        "bots/bot",
        &format!("{before}\nexec '{executable}' bot --game {game} SimplePlayer \"$1\""),
    );
    format!("{}:bots/bot", if game == "othello" { "cmd" } else { "lines" })
}

fn a_game_repeats_from_its_seed_and_from_its_moves(scene: &Scene, subject: &Subject) {
    let (game, played) = (&subject.game, random_game(scene, &subject.game));
    assert_finished(&played);
    assert_eq!(moves(&played), moves(&random_game(scene, game)));
    for forced in [2, moves(&played).len()] {
        let opening = &moves(&played)[..forced];
        let line = format!(
            "play --game {game} SimplePlayer SimplePlayer --json --opening '{}'",
            opening.join(" ")
        );
        if !subject.takes_openings {
            return scene.run(&line).refused(&["--opening"]);
        }
        let again = scene.json(&line);
        assert_finished(&again);
        assert!(moves(&again).starts_with(opening));
        assert!(forced == 2 || again["result"] == played["result"]);
    }
}

fn a_person_sees_the_board_and_is_asked_again_after_a_slip(
    scene: &Scene,
    Subject { game, .. }: &Subject,
) {
    let [typed, shown] = first_move(scene, game);
    let line = format!("play --game {game} Human SimplePlayer --seed 5 --json");
    let ran = scene.run_with_input(&line, &format!("zz\n{}\nresign\n", typed.to_uppercase()));
    assert_has(
        &ran.stderr,
        &["\"zz\" is not a legal move", &format!("Human plays {shown}"), "has used"],
    );
    assert_forfeit(&serde_json::from_str(&ran.succeeded()).unwrap(), 0, "resigned", &["at move"]);
}

fn every_schedule_is_played_to_its_standings(scene: &Scene, subject: &Subject) {
    let Subject { game, players, sound_bot, .. } = subject;
    // Programs are slow to start, and a round robin of them shows enough.
    let quick =
        sound_bot.as_ref().map_or(players.clone(), |bot| players.replace(bot, "SimplePlayer"));
    for schedule in ["round-robin", "groups", "knockout", "swiss", "gauntlet"] {
        let players = if schedule == "round-robin" { players } else { &quick };
        let line = format!(
            "tournament --game {game} {players} other=SimplePlayer --schedule {schedule} --out {schedule}"
        );
        scene.run(&line).succeeded();
        let standings = scene.standings(schedule);
        assert!(
            game.ends_with(standings["game"].as_str().unwrap()) && standings["complete"] == true
        );
        scene.games(schedule).iter().for_each(assert_finished);
    }
}

fn shares_and_a_resumed_run_give_the_games_of_one_run(scene: &Scene, subject: &Subject) {
    let field = format!("--game {} {} --seed 1", subject.game, subject.players);
    scene.run(&format!("tournament {field} --out whole")).succeeded();
    scene.run(&format!("tournament {field} --out parts --plan-only")).succeeded();
    scene.run("work parts --shard 0/2").succeeded();
    assert!((1..6).contains(&scene.games("parts").len()));
    scene.run("tournament --out parts").succeeded();
    assert_eq!(scene.move_lists("parts"), scene.move_lists("whole"));

    let first = &scene.games("whole")[0];
    let public =
        first["moves"].as_array().unwrap().iter().filter(|played| played.get("private").is_none());
    let public: Vec<_> = public.map(|played| played["move"].as_str().unwrap()).collect();
    assert_has(&scene.run(&format!("show whole {}", first["id"])).succeeded(), &public);
    assert_eq!(scene.run("export whole --format transcript").succeeded().lines().count(), 6);
    scene.run("export whole --format html").succeeded();
}

fn a_bot_that_fails_is_the_one_that_loses(scene: &Scene, Subject { game, .. }: &Subject) {
    scene.script("dies", "exit 3");
    scene.script("hangs", "exec sleep 600");
    // A clock of processor time would wait ten seconds for a bot that sleeps.
    let short = "--init-limit 500ms --move-limit 300ms --charge wall";
    for (bot, limits, reasons) in
        [("dies", "", &["crash"][..]), ("hangs", short, &["init_timeout", "timeout"])]
    {
        // A person plays a compiled game, since a built-in could be too slow on a busy machine.
        let first = if game.contains(['/', ':']) { "SimplePlayer" } else { "Human" };
        let line = format!("play --game {game} {first} {bot} --isolate --seed 5 --json {limits}");
        let ran = scene.run_with_input(&line, &format!("{}\n", first_move(scene, game)[0]));
        let played: Value = serde_json::from_str(&ran.succeeded()).unwrap();
        let reason = reasons.iter().find(|&&reason| played["result"]["reason"] == reason);
        assert_forfeit(&played, 1, reason.unwrap_or(&reasons[0]), &[bot]);
    }
}

fn check_passes_a_sound_bot_and_names_a_broken_one(scene: &Scene, subject: &Subject) {
    let game = &subject.game;
    scene.script("broken/bot", "exit 3");
    let sound = subject.sound_bot.clone().unwrap_or_else(|| program(scene, game, ""));
    let ran = scene.run(&format!("check --game {game} sound={sound} broken/bot --json --clock 1m"));
    let found: Value = serde_json::from_str(&ran.stdout).unwrap();
    let [sound, broken] = [0, 1].map(|at| &found["entrants"][at]);
    assert_eq!(
        (ran.code, &sound["ok"], &broken["ok"]),
        (Some(1), &true.into(), &false.into()),
        "{found:#}"
    );
    assert_has(broken["problems"][0].as_str().unwrap(), &["exited with status 3"]);
    if subject.sound_bot.is_some() {
        assert_eq!(scene.json(&format!("check --game {game} --json"))["ok"], true);
    }
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn a_bot_cannot_read_the_results() {
    for Subject { game, .. } in compiled_games() {
        let scene = Scene::new();
        let results = scene.path("r");
        let bot = program(
            &scene,
            &game,
            &format!("cat '{}'/tournament.json && exit 9", results.display()),
        );
        for (without, flag, forfeits) in
            [(MACHINES[0], "", 0), (MACHINES[1], "", 0), ("", "--no-isolate", 2)]
        {
            let _ = fs::remove_dir_all(&results);
            let line = format!("tournament --game {game} spy={bot} SimplePlayer --out r {flag}");
            scene.run_without(without, &line).succeeded();
            assert_eq!(
                row(&scene.standings("r"), "spy")["forfeits"],
                forfeits,
                "{game} {without}{flag}"
            );
        }
    }
}

#[test]
fn a_bad_setting_is_refused_with_the_way_out() {
    let scene = Scene::new();
    for (arguments, saying) in [
        ("nim SimplePlayer --rule stones=0", "from 1 to 10000"),
        ("nim SimplePlayer --rule edition=1999", "2018 or 2025"),
        ("nim SimplePlayer --rule stone=9", "did you mean \"stones\""),
        ("nim tcp:year=2018:true", "no option \"year\""),
        ("nim 'cmd:true || true || true'", "FIRST || SECOND"),
        ("nim listen:somewhere", "listen:9000"),
        ("network SimplePlayer --rule max_plies=many", "from 1 to 10000"),
        ("network listen:9000", "do not connect"),
        ("network BetterPlayer", "for network"),
        ("gomoku SimplePlayer --rule pause=2h", "from 1ms to 1m"),
        ("gomoku files:name=../x:true", "without a /"),
    ] {
        scene.run(&format!("play --game {arguments} SimplePlayer")).refused(&[saying]);
    }
    scene.run("tournament --game nim listen:9000 SimplePlayer --out r").refused(&["testgame play"]);
}

#[test]
fn a_built_in_refuses_an_endless_line_and_a_setting_that_it_would_ignore() {
    let scene = Scene::new();
    let endless = "1".repeat(5000);
    for (game, seat, input, saying) in [
        ("othello", "black", endless.as_str(), "over the limit of 4096 bytes"),
        ("nim", "first", &endless, "over the limit of 4096 bytes"),
        ("nim", "first", "start stone=9\n", "did you mean \"stones\""),
        ("nim", "first", "start stones 9\n", "KEY=VALUE"),
    ] {
        let line = format!("bot --game {game} SimplePlayer {seat}");
        scene.run_with_input(&line, input).ended_with(2, &[saying]);
    }
}
