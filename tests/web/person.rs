//! A person plays in Chromium: limits, clicks, hints and slow connections.

use crate::Served;
use crate::browser::{Browser, key};
use crate::common::{Scene, assert_has};

fn playing(scene: &Scene, line: &str) -> (Served, Browser) {
    let served = Served::start(scene, &format!("play {line} --web"));
    let browser = Browser::open(&served.link);
    (served, browser)
}

/// Serves a game of Network in which a move takes two clicks: one lifts a chip, and one places it.
fn network_with_every_chip_placed(scene: &Scene) -> Served {
    let played = scene.json("play SimplePlayer SimplePlayer --game network --seed 1 --json");
    let chips = crate::common::moves(&played)[..20].join(" ");
    Served::start(scene, &format!("play Human Human --game network --opening '{chips}' --web"))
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

    let network = network_with_every_chip_placed(&scene);
    browser.visit(&network.link);
    browser.expect_text(".view", "Escape puts it back");
    browser.click(".liftable");
    browser.expect_count(".lifted", 1);
    browser.click(".liftable");
    browser.expect_count(".liftable ~ .lifted", 1);
    browser.press(&[key::ESCAPE]);
    browser.expect_count(".lifted, .landing", 0);
}

/// The first replay is read before the game starts, and each takes a second to arrive.
const SLOW_REPLAYS: &str = "
    const [quickly, firstRead] = [fetch, Promise.withResolvers()];
    window.replays = 0;
    window.fetch = async (address, options) => {
        if (address.includes('start')) await firstRead.promise;
        const answer = await quickly(address, options);
        if (!address.includes('replays')) return answer;
        firstRead.resolve();
        const replay = await answer.json();
        await new Promise(resolve => setTimeout(resolve, 1000));
        window.replays += 1;
        return Object.assign(answer, { json: async () => replay });
    }";

#[test]
#[ignore = "needs Chromium"]
fn a_piece_that_is_lifted_at_once_stays_lifted_on_a_slow_connection() {
    let scene = Scene::new();
    let served = network_with_every_chip_placed(&scene);
    let browser = Browser::open("about:blank");
    browser.preload(SLOW_REPLAYS);
    browser.visit(&served.link);
    browser.click(".liftable");
    browser.expect("the replay of the started game", || browser.evaluate("replays > 1") == true);
    assert_eq!(browser.texts(".lifted").len(), 1);
}

#[test]
#[ignore = "needs Chromium"]
fn a_persons_moves_are_asked_for_again_after_a_request_that_failed() {
    let scene = Scene::new();
    let served = Served::start(&scene, "play Human SimplePlayer --web");
    let browser = Browser::open("about:blank");
    browser.preload(
        "const working = fetch;
        window.isCut = true;
        window.fetch = (address, options) =>
            isCut && address.includes('hand') ? Promise.reject() : working(address, options)",
    );
    browser.visit(&served.link);
    browser.expect_text(".problem", "cannot be reached");
    browser.evaluate("isCut = false");
    browser.expect_count(".targets button", 4);
    browser.expect_count(".problem", 0);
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
