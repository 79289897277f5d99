//! A person is not a bot.

use crate::Served;
use crate::browser::{Browser, key};
use crate::common::{Scene, assert_has};

fn playing(scene: &Scene, line: &str) -> (Served, Browser) {
    let served = Served::start(scene, &format!("play {line} --web"));
    let browser = Browser::open(&served.link);
    (served, browser)
}

#[test]
#[ignore = "needs Chromium"]
fn a_games_limit_on_a_move_binds_a_person_only_if_asked_for_and_is_shown() {
    let scene = Scene::new();
    let (_served, browser) = playing(&scene, "Human SimplePlayer --game network");
    browser.expect_text(".limits", "A bot has 5");
    browser.expect_text(".to-move .clock", "0:06.");
    browser.expect_count(".to-move .for-move", 0);
    browser.expect_text(".verdict", "Your move");

    let asked =
        Served::start(&scene, "play Human SimplePlayer --game network --move-limit 3s --web");
    browser.visit(&asked.link);
    browser.expect_text(".to-move .for-move", "this move");
    browser.expect_text(".detail", "Human ran out of time at move 1: a move may take 3");
    assert!(!browser.texts(".detail").concat().contains("flush"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_double_click_makes_one_move_and_resigns_nothing_and_many_moves_are_found_by_typing() {
    let scene = Scene::new();
    let (_served, browser) =
        playing(&scene, "Human Human --game nim --rule init_max=1000 --rule stones=5000");
    browser.expect_text(".verdict", "as first");
    browser.double_click(".choices .primary");
    browser.expect_text(".verdict", "as second");
    browser.double_click(".resign");
    browser.expect_text(".resign", "Yes, resign");
    browser.press(&[key::ESCAPE]);
    browser.expect_count(".stay", 0);
    assert_eq!(browser.texts(".position"), ["1 / 1"]);

    assert!(browser.texts(".choices .primary").len() < 30);
    browser.click(".status [type=search]");
    browser.press(&["t", "a", "k", " ", "7", "7", "7"]);
    browser.expect_count(".choices .primary", 1);
    browser.click(".choices .primary");
    browser.expect_text(".caption", "Second took 777");
    browser.click(".resign");
    browser.click(".stay + .resign");
    browser.expect_text(".verdict", "resigned");
}

#[test]
#[ignore = "needs Chromium"]
fn each_game_explains_its_odd_moves() {
    let scene = Scene::new();
    let (_served, browser) = playing(&scene, "Human Human --opening 'd3 c3 b3 b2 f5 a3 a1'");
    browser.click(".targets [aria-label=c1]");
    browser.click(".targets [aria-label=e3]");
    browser.expect_text(".story", "Black had no move, and passed. White played e3");

    let gomoku = Served::start(&scene, "play SimplePlayer Human --game gomoku --web");
    browser.visit(&gomoku.link);
    browser.expect_text(".view", "take it over");

    let played = scene.json("play SimplePlayer SimplePlayer --game network --seed 1 --json");
    let chips = crate::common::moves(&played)[..20].join(" ");
    let network = Served::start(
        &scene,
        &format!("play Human Human --game network --opening '{chips}' --web"),
    );
    browser.visit(&network.link);
    browser.expect_text(".view", "Escape puts it back");
    browser.click(".liftable");
    browser.expect_count(".lifted", 1);
    browser.click(".liftable");
    browser.expect_count(".liftable ~ .lifted", 1);
    browser.press(&[key::ESCAPE]);
    browser.expect_count(".lifted, .landing", 0);
}

#[test]
#[ignore = "needs Chromium"]
fn only_the_person_who_started_a_game_sees_why_its_bot_crashed() {
    let scene = Scene::new();
    scene.script("crash", "echo ready; read move; echo 'KeyError: secret' >&2; exit 1");
    let (served, browser) = playing(&scene, "./crash SimplePlayer");
    browser.expect_text(".last-words", "KeyError: secret");
    let public = served.get("/api/replays/crash-simpleplayer").body;
    assert_has(&public, &["exited with status 1"]);
    assert!(!public.contains("secret"));
    assert_eq!(crate::http::request(&served.address, "POST", "/api/ending", &[], "").status, 403);
}
