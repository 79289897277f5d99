//! A page stays current when its server, its game or the results change, or says that it is not.

use rustix::process::Signal;

use crate::browser::{Browser, key};
use crate::common::{Scene, assert_has, moves, wait_until};
use crate::{Served, gated_bot, id, small_tournament};

#[test]
#[ignore = "needs Chromium"]
fn a_tab_left_open_loads_the_next_game_afresh_and_only_the_new_link_starts_it() {
    let scene = Scene::new();
    let first = Served::start(&scene, "play SimplePlayer SimplePlayer --web");
    let browser = Browser::open(&first.link);
    browser.expect_text(".run", "Final");
    let next = first.replace(&scene, "play Human SimplePlayer 60000 --game gomoku --web");
    browser.expect_text("h1", "Gomoku");
    browser.expect_text(".verdict", "It starts when the link");
    browser.reload();
    browser.expect_text(".verdict", "It starts when the link");
    assert_eq!(browser.texts(".clock"), ["1:00left", "1:00left"]);
    browser.visit(&next.link);
    browser.expect_count(".targets button", 225);
}

#[test]
#[ignore = "needs Chromium"]
fn a_stopped_or_silent_server_reads_offline_until_it_is_back() {
    let scene = Scene::new();
    small_tournament(&scene);
    let served = Served::start(&scene, "serve r");
    let browser = Browser::open(&served.link);
    browser.expect_text(".run", "Final");
    served.process.signal(Signal::STOP);
    browser.expect_text(".run", "Offline");
    served.process.signal(Signal::CONT);
    browser.expect_text(".run", "Final");

    let address = served.stop();
    browser.click("nav a[href='#/crosstable']");
    browser.expect_text("#trouble", "cannot be reached");
    let _back = Served::of(scene.start(&format!("serve r --title Again --listen {address}")));
    browser.expect_text("h1", "Again");
    browser.expect_count(".crosstable td", 9);
    browser.expect_count("#trouble:not([hidden]), .notice", 0);
}

#[test]
#[ignore = "needs Chromium"]
fn a_game_that_a_rerun_replaces_loses_its_old_graph() {
    let scene = Scene::new();
    scene.rogue("bots/team", &["4=abort"]);
    scene.run("tournament bots/team SimplePlayer --out r").succeeded();
    let served = Served::start(&scene, "serve r");
    let browser = Browser::open(&format!("{}#/game/{}", served.link, id(&scene.games("r")[0])));
    browser.click(".ask-graph button");
    browser.expect_count(".evaluation", 1);
    scene.rogue("bots/team", &[]);
    scene.run("tournament --out r --rerun team").succeeded();
    browser.expect_text(".verdict", " beats ");
    browser.expect_count(".evaluation", 0);
}

#[test]
fn a_journal_that_is_edited_under_a_server_is_read_again() {
    let scene = Scene::new();
    small_tournament(&scene);
    let served = Served::start(&scene, "serve r");
    let played = || served.json("/api/standings")["games_played"].clone();
    scene.shell("for file in r/journal/*; do sed 1d $file > rest; cat rest > $file; done");
    wait_until("the game was missed", || played() == 5);
    scene.run("tournament --out r").succeeded();
    wait_until("it was back", || played() == 6);
    for game in scene.games("r") {
        assert_eq!(moves(&served.json(&format!("/api/replays/{}", id(&game)))), moves(&game));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn no_clock_runs_while_a_bot_starts_and_yours_runs_on_while_you_look_back() {
    let scene = Scene::new();
    let wait = format!("start=sh until [ -e {} ]; do sleep 0.05; done", scene.path("go").display());
    scene.rogue("slow", &[&wait]);
    let served = Served::start(&scene, "play Human ./slow 50000 --web");
    let browser = Browser::open(&served.link);
    browser.expect_text(".verdict", "getting ready");
    assert_eq!(browser.texts(".clock"), ["0:50.0left", "0:50.0left"]);
    scene.write("go", "");
    browser.click(".targets [aria-label=f5]");
    browser.expect_text(".position", "2 / 2");
    browser.press(&[key::LEFT]);
    browser.expect_text(".past", "earlier position");
    browser.expect_text(".to-move", "Human");
    let clocks = browser.texts(".to-move .clock");
    browser.expect("the clock run", || browser.texts(".to-move .clock") != clocks);
    browser.click(".past button");
    browser.expect_text(".targets button", "");
}

#[test]
#[ignore = "needs Chromium"]
fn the_server_stays_for_a_tab_in_the_background() {
    let scene = Scene::new();
    gated_bot(&scene);
    let mut served =
        Served::start(&scene, "tournament SimplePlayer bots/gated --no-isolate --out r --serve");
    let browser = Browser::open(&served.link);
    browser.expect_text(".run", "Live");
    browser.pretend_hidden(true);
    scene.write("go", "");
    wait_until("the games were over", || served.process.stderr().contains("stay up"));
    // Twice as long as the server waits for a page to reload.
    std::thread::sleep(std::time::Duration::from_secs(6));
    assert!(!served.process.has_ended());
    browser.pretend_hidden(false);
    browser.expect_text(".run", "Final");
    browser.pretend_hidden(true);
    browser.visit("about:blank");
    assert_has(&served.process.wait().succeeded(), &["gated"]);
}
