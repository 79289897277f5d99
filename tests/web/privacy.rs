//! What the pages must not publish, such as a bot's output or the reason for a withdrawal.

use crate::browser::Browser;
use crate::common::{Scene, assert_has, wait_until};
use crate::{Served, gated_bot, id};

/// The site, and all that a server says of the games.
fn everything(scene: &Scene, flags: &str) -> String {
    scene.run(&format!("export r --format html {flags}")).succeeded();
    let served = Served::start(scene, &format!("serve r {flags}"));
    let games = scene
        .games("r")
        .into_iter()
        .map(|game| served.get(&format!("/api/games/{}", id(&game))).body);
    scene.shell("find r/site/testgame-data -type f | xargs cat")
        + &served.get("/api/standings").body
        + &games.collect::<String>()
}

#[test]
fn nothing_that_a_bot_printed_is_published_however_it_looks() {
    let scene = Scene::new();
    scene.script("first", r"echo 'secret one'; read move; printf '\t\033[1m.../secret two\n'; cat");
    scene.script("second", "echo ready; read move; echo 0 0; cat");
    scene.run("tournament ./first ./second SimplePlayer --out r").succeeded();
    assert_has(&everything(&scene, "--publish-logs"), &["secret one", "secret two"]);
    let public = everything(&scene, "");
    assert_has(&public, &["first sent something else at move 1", "second played a1 at move 1"]);
    assert!(!public.contains("secret"), "{public}");
}

#[test]
#[ignore = "needs Chromium"]
fn a_withdrawal_is_shown_as_one_and_never_with_its_reason() {
    let scene = Scene::new();
    scene
        .run("tournament SimplePlayer BetterPlayer --schedule knockout --out r --plan-only")
        .succeeded();
    scene.run("withdraw r BetterPlayer --reason 'a secret matter'").succeeded();
    assert!(!everything(&scene, "--publish-logs").contains("secret"));
    let front = format!("file://{}", scene.path("r/site/index.html").display());
    let browser = Browser::open(&format!("{front}#/game/{}", id(&scene.games("r")[0])));
    browser.expect_text(".verdict", ") was withdrawn.");
    browser.expect_text(".detail", "BetterPlayer was withdrawn.");
}

#[test]
fn a_match_that_is_hidden_under_a_running_server_is_no_longer_shown_finished_or_in_play() {
    let scene = Scene::new();
    let rubric =
        "[[objective]]\nname = \"Wins\"\npoints = 1\nonce = true\nopponent = \"BetterPlayer\"\n";
    scene.write("p.toml", rubric);
    scene.rogue("bots/early", &[]);
    scene.run("autograde bots/early --rubric p.toml --no-isolate --out r").succeeded();
    let served = Served::start(&scene, "serve r");
    let game = format!("/api/games/{}", id(&scene.games("r")[0]));
    assert_eq!(served.get(&game).status, 200);
    scene.write("p.toml", format!("{rubric}visibility = \"hidden\"\n"));
    scene.run("grade r --rubric p.toml").succeeded();
    wait_until("the game was withheld", || served.get(&game).status == 500);

    gated_bot(&scene);
    let run = scene.start("autograde bots/gated --rubric p.toml --no-isolate --out r");
    let news = served.events().until("boards", |news| news["in_play"].as_u64() > Some(0));
    assert_eq!(news["boards"], serde_json::json!([]));
    scene.write("go", "");
    run.wait().succeeded();
}
