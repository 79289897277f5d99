//! The pages in Chromium.

use serde_json::{Value, json};

use crate::browser::{Browser, key};
use crate::common::{Scene, moves};
use crate::{
    MARKUP, NO_ERRORS, Served, awkward_tournament, game_between, gated_bot, id, small_tournament,
};

const DISCS: &str = ".table-top .pieces :is(.dark, .light)";

#[test]
#[ignore = "needs Chromium"]
fn a_knockout_is_watched_to_its_end_without_a_reload() {
    let scene = Scene::new();
    gated_bot(&scene);
    let entrants = "SimplePlayer bots/gated BetterPlayer --schedule knockout";
    let line = format!("tournament {entrants} --no-isolate --jobs 1 --out r --serve");
    let served = Served::start(&scene, &line);
    let browser = Browser::open(&served.link);
    browser.evaluate("window.neverReloaded = true");
    browser.expect_text(".run", "Live0 of 4 games");
    browser.expect_text(".playing .card", "Move 5");
    assert_eq!(browser.texts("td.points"), ["0", "0", "0"]);
    let clocks = browser.texts(".playing .figure");
    browser.expect("a clock run", || browser.texts(".playing .figure") != clocks);

    browser.click(".playing .card");
    browser.expect_count(DISCS, 9);
    browser.expect_text(".to-move", "gated");
    scene.write("go", "");
    browser.expect_text(".verdict", " beats ");
    browser.expect_text(".run", "Final4 games");

    browser.click("nav a");
    let rows = scene.standings("r")["standings"].as_array().unwrap().clone();
    let column =
        |key| rows.iter().map(|row: &Value| row[key].as_str().unwrap()).collect::<Vec<_>>();
    browser.expect_count(".scale .span", 3);
    browser.expect("the final order", || browser.texts("tbody .name") == column("name"));
    browser.click("nav a[href='#/bracket']");
    browser.expect_text(".champion", column("name")[0]);
    browser.click("nav a[href='#/projector']");
    browser.expect_count(".wall .card", 4);
    browser.press(&[key::RIGHT]);
    browser.expect_count(".wall tbody tr", 3);
    assert_eq!(browser.evaluate("window.neverReloaded"), true);
    assert_eq!(browser.errors(), NO_ERRORS);
}

#[test]
#[ignore = "needs Chromium"]
fn a_games_page_shows_the_review_that_the_terminal_prints() {
    let scene = Scene::new();
    scene
        .run("tournament '<b>ant=SimplePlayer' BetterPlayer --games-per-pair 1 --out r")
        .succeeded();
    let game = scene.games("r").remove(0);
    let review = scene.json(&format!("analyze r {} --json", id(&game)));
    let mistakes = review["mistakes"].as_array().unwrap();
    scene.run("export r --format html --graphs --out site").succeeded();
    let served = Served::start(&scene, "serve r");
    let folder = format!("file://{}", scene.path("site/index.html").display());
    let browser = Browser::open("about:blank");
    for front in [&served.link, &folder] {
        browser.visit(&format!("{front}#/game/{}", id(&game)));
        browser.expect_text(".review .summary", "cost <b>ant");
        let choices: Vec<_> = mistakes.iter().map(|one| one["choice"].as_str().unwrap()).collect();
        assert_eq!(browser.texts(".mistake .choice"), choices);
        browser.expect_count(".mistake .remark.better", 3);
        browser.click(".mistake button");
        let before = mistakes[0]["number"].as_u64().unwrap() - 1;
        browser.expect_text(".position", &format!("{before} / "));
    }
    assert_eq!(browser.errors(), [] as [serde_json::Value; 0]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_replay_steps_by_keys_slider_and_link_from_a_server_and_from_a_folder() {
    let scene = Scene::new();
    let game = small_tournament(&scene).remove(0);
    let plies = moves(&game).len();
    scene.run("export r --format html --graphs --out 'course page'").succeeded();
    let served = Served::start(&scene, "serve r");
    let folder = format!("file://{}", scene.path("course page/index.html").display());
    let browser = Browser::open("about:blank");
    for front in [&served.link, &folder] {
        browser.visit(&format!("{front}#/game/{}", id(&game)));
        browser.expect_text(".position", &format!("{plies} / {plies}"));
        browser.expect_text(".verdict", " beats ");
        browser.expect_text(".score", &game["players"][0]["score"].to_string());

        browser.press(&[key::HOME]);
        browser.expect_count(DISCS, 4);
        browser.expect_count(".legal", 4);
        browser.press(&[key::RIGHT, key::RIGHT, key::RIGHT, key::LEFT]);
        browser.expect_count(DISCS, 6);
        browser.expect_text(".story", &format!("played {} in", moves(&game)[1]));
        let marked =
            "['cx', 'cy'].map(at => document.querySelector('.last')[at].baseVal.value - 0.5)";
        let [column, row] = *moves(&game)[1].as_bytes() else { panic!("not a square") };
        assert_eq!(browser.evaluate(marked), json!([column - b'a', row - b'1']));

        browser
            .expect("the link change", || browser.evaluate("location.hash.endsWith('/2')") == true);
        browser.reload();
        browser.expect_count(DISCS, 6);
        browser.click("input[type=range]");
        let near_the_middle =
            format!("Math.abs(document.querySelector('input').value - {plies} / 2) < 2");
        assert_eq!(browser.evaluate(&near_the_middle), true);
        assert!(browser.texts(DISCS).len() > 25);

        browser.expect_count(".chart rect", plies);
        browser.click(".ask-graph button");
        browser.press(&[key::END]);
        browser.expect_text(".evaluation figcaption", "discs");

        browser.click("nav a[href='#/crosstable']");
        browser.expect_count(".crosstable td", 9);
        browser.press(&[key::TAB, key::RIGHT, key::RIGHT]);
        browser.expect_text(".reading", "out of 2");
        browser.press(&[key::ENTER]);
        browser.expect_count(".game-list li", 2);
        assert_eq!(browser.errors(), NO_ERRORS);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_game_is_played_by_clicking_on_a_board_that_stays_square() {
    let scene = Scene::new();
    let served = Served::start(&scene, "play Human Human --web --json --opening 'd3 c3 b3 d2'");
    let browser = Browser::open(served.link.split('#').next().unwrap());
    browser.expect_text(".verdict", "It starts when");
    browser.expect_count(".targets button", 0);

    browser.visit(&served.link);
    browser.expect_text(".verdict", "Your move, as black");
    assert_eq!(browser.evaluate("location.hash"), "#/");
    for (width, height) in [(320, 568), (844, 390), (768, 1024), (3840, 2160), (1280, 800)] {
        browser.resize(width, height);
        let board = browser.evaluate("document.querySelector('.board').getBoundingClientRect()");
        let [across, down] = ["width", "height"].map(|side| board[side].as_f64().unwrap());
        assert!((across - down).abs() < 1.0 && down > 200.0 && down < height.into(), "{board}");
        assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
    }
    browser.reload();

    // The shortest game there is.
    for square in ["e1", "d6", "d7", "e3"] {
        browser.click(&format!(".targets [aria-label={square}]"));
    }
    browser.expect_text(".targets [aria-label=f4]", "");
    browser.evaluate("document.querySelector('[aria-label=f4]').focus()");
    browser.press(&[key::ENTER]);
    browser.expect_text(".verdict", "13-0");
    browser.expect_text(".winner .score", "13discs");
    assert_eq!(browser.errors(), NO_ERRORS);
    drop(browser);
    let record: Value = serde_json::from_str(&served.process.wait().succeeded()).unwrap();
    assert_eq!(moves(&record).join(" "), "d3 c3 b3 d2 e1 d6 d7 e3 f4");
}

#[test]
#[ignore = "needs Chromium"]
fn names_replies_and_logs_stay_text() {
    let scene = Scene::new();
    awkward_tournament(&scene);
    // A folder has no content security policy to fall back on.
    scene.run("export r --format html --publish-logs").succeeded();
    let front = format!("file://{}", scene.path("r/site/index.html").display());
    let browser = Browser::open(&front);
    let shows_as_text = |selector, text| {
        browser.expect_text(selector, text);
        browser.expect_count("main img, .status i, pre b", 0);
    };
    shows_as_text(".standings", MARKUP);
    browser.click(".standings a[title^='<']");
    shows_as_text(".team-name", MARKUP);
    browser.expect_count(".game-list li", 4);
    browser.visit(&format!("{front}#/crosstable"));
    shows_as_text(".crosstable", MARKUP);
    browser.visit(&format!("{front}#/game/{}", game_between(&scene, [MARKUP, "SimplePlayer"])));
    shows_as_text(".detail", "<i>hi</i>");
    browser.visit(&format!("{front}#/game/{}", game_between(&scene, ["crasher", "SimplePlayer"])));
    shows_as_text("pre", "secret <b>log</b>");
    browser.visit(&format!("{front}#/game/unknown"));
    browser.expect_text(".notice", "no such game");
    assert_eq!(browser.errors(), NO_ERRORS);
}
