//! The board of a course's own game in Chromium: its shape, colours, size and marks.

use serde_json::{Value, json};

use crate::browser::{Browser, key};
use crate::common::Scene;
use crate::{NO_ERRORS, Served, example, id};

const RED: &str = "rgb(214, 54, 43)";
const BLUE: &str = "rgb(37, 111, 219)";

/// A computed style of every element that matches.
fn styles(browser: &Browser, selector: &str, property: &str) -> Value {
    let all = format!("[...document.querySelectorAll({})]", json!(selector));
    browser.evaluate(&format!(
        "{all}.map(one => getComputedStyle(one).getPropertyValue('{property}'))"
    ))
}

/// Checks that the whole board shows on a phone and on a laptop, and fills the room one way.
#[track_caller]
fn assert_fits(browser: &Browser) {
    for (width, height) in [(390, 844), (1280, 800)] {
        browser.resize(width, height);
        let board = browser.evaluate("document.querySelector('.board').getBoundingClientRect()");
        let side = |name: &str| board[name].as_f64().unwrap();
        assert!(side("right") <= width.into() && side("bottom") <= height.into(), "{board}");
        assert!(side("width") > f64::from(width) * 0.55 || side("height") > 550.0, "{board}");
        assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
    }
}

#[test]
#[ignore = "needs Chromium and Python"]
fn a_swap_in_hex_changes_the_colours_live_in_a_replay_and_on_a_card() {
    let (scene, game) = (Scene::new(), example("hex"));
    let served = Served::start(&scene, &format!("play Human Human --game {game} --web"));
    let browser = Browser::open(&served.link);
    browser.expect_count(".placing", 81);
    assert_fits(&browser);
    browser.click(".targets [aria-label=b8]");
    browser.expect_text(".choices .primary", "swap");
    assert!(
        browser
            .evaluate("document.querySelector('.board').ariaLabel")
            .to_string()
            .contains("first: b8")
    );
    let colours = || styles(&browser, ".player .token", "--colour");
    assert_eq!(colours(), json!(["#d6362b", "#256fdb"]));
    browser.click(".choices .primary");
    browser.expect_text(".position", "2 / 2");
    assert_eq!(colours(), json!(["#256fdb", "#d6362b"]));
    assert_eq!(styles(&browser, ".pieces .light", "fill"), json!([RED]));
    assert_eq!(styles(&browser, ".edge", "stroke"), json!([RED, BLUE]));

    scene.write("openings", "a1 swap b1\n");
    let field = format!("a=SimplePlayer b=SimplePlayer --game {game} --rule size=3");
    scene.run(&format!("tournament {field} --openings openings --out r")).succeeded();
    scene.run("export r --format html").succeeded();
    let front = format!("file://{}", scene.path("r/site/index.html").display());
    browser.visit(&front);
    browser.expect_count(".card .hexagons", 2);
    browser.visit(&format!("{front}#/game/{}/3", id(&scene.games("r")[0])));
    browser.expect_text(".position", "3 /");
    assert_eq!(styles(&browser, ".pieces :is(.dark, .light)", "fill"), json!([RED, BLUE]));
    browser.press(&[key::HOME]);
    browser.expect_text(".position", "0 /");
    assert_eq!(colours(), json!(["#d6362b", "#256fdb"]));
    assert_eq!(browser.errors(), NO_ERRORS);
}

#[test]
#[ignore = "needs Chromium and Python"]
fn a_man_in_morris_is_moved_by_two_clicks_on_marked_points() {
    let (scene, game) = (Scene::new(), example("morris"));
    let placed = "d2 d6 f4 b4 f2 f6 b6 b2 d3 d1 c4 e3 g4 e4 e5 a4 c5 d5";
    let line = format!("play Human Human --game {game} --web --opening '{placed}'");
    let served = Served::start(&scene, &line);
    let browser = Browser::open(&served.link);
    browser.expect_count(".liftable", 3);
    assert_fits(&browser);
    browser.click(".liftable[aria-label=d3]");
    browser.click(".landing[aria-label=d3-c3]");
    browser.expect_text(".caption", "White has made a mill");
    browser.click(".taking[aria-label=xa4]");
    browser.expect_text(".verdict", "Your move, as black");
    assert_eq!(browser.texts(".score"), ["9men", "8men"]);
    assert_eq!(browser.errors(), NO_ERRORS);
}

#[test]
#[ignore = "needs Chromium and Python"]
fn a_board_of_any_proportions_fits_and_marks_its_moves_and_its_labels_stay_text() {
    let scene = Scene::new();
    scene.run("starter game g").succeeded();
    let rules = scene.read("g/rules.py");
    let labelled = "rows=['<b>&lt;'] * len(self.board), colours=";
    scene.write("g/rules.py", rules.replace("colours=", labelled));
    let browser = Browser::open("about:blank");
    for (rows, columns) in [(12, 5), (4, 20)] {
        let size = format!("--rule rows={rows} --rule columns={columns}");
        let served =
            Served::start(&scene, &format!("play Human SimplePlayer --game ./g {size} --web"));
        browser.visit(&served.link);
        browser.expect_count(".placing", columns);
        assert_ne!(styles(&browser, ".placing", "background-image")[0], "none");
        assert_eq!(browser.texts(".coordinates text")[columns..], vec!["<b>&lt;"; rows]);
        assert_fits(&browser);
    }
}
