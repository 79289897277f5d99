//! A student finds their own team on a phone, and the room can read the projector.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::browser::{Browser, key};
use crate::common::{Scene, assert_has};
use crate::{NO_ERRORS, Served, id, small_tournament};

const PREFIX: &str = "CS 2 Winter Othello Tournament, Section A, Team";

/// A roster of built-ins, and of one bot that crashes as Black.
fn long_names(scene: &Scene, teams: usize) {
    scene.script(
        "crasher",
        &format!("[ $1 = Black ] || exec {} White", crate::common::rogue::executable().display()),
    );
    let row = |team| {
        format!("\"{PREFIX} {team}\",{}\n", if team == 7 { "./crasher" } else { "SimplePlayer" })
    };
    scene.write("roster.csv", format!("name,path\n{}", (1..=teams).map(row).collect::<String>()));
}

/// The front page of `r` as a static site.
fn exported(scene: &Scene) -> String {
    scene.run("export r --format html").succeeded();
    format!("file://{}", scene.path("r/site/index.html").display())
}

/// The text of each matching element that is neither clipped nor off the side of the screen.
fn wholly_shown(browser: &Browser, selector: &str) -> Vec<String> {
    let script = format!(
        "[...document.querySelectorAll('{selector}')].filter(one => {{
            const range = new Range(); range.selectNodeContents(one);
            const text = range.getBoundingClientRect();
            for (let box = one; box; box = box.parentElement) {{
                const {{ right, bottom }} = box.getBoundingClientRect();
                const clips = getComputedStyle(box).overflow !== 'visible' && getComputedStyle(box).display !== 'inline';
                if (clips && (text.right > right + 1 || text.bottom > bottom + 1)) return false;
            }}
            return text.right <= innerWidth;
        }}).map(one => one.textContent)"
    );
    serde_json::from_value(browser.evaluate(&script)).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn a_student_on_a_phone_finds_the_team_and_its_forfeits_and_comes_back_to_the_same_place() {
    let scene = Scene::new();
    long_names(&scene, 24);
    scene.run("tournament roster.csv --out r").succeeded();
    let browser = Browser::open(&exported(&scene));
    browser.resize(390, 700);
    browser.expect_count("tbody tr", 24);
    assert_eq!(wholly_shown(&browser, "tbody .rest").iter().collect::<BTreeSet<_>>().len(), 24);
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
    browser.click("[type=search]");
    browser.press(&["T", "E", "A", "M", " ", "7"]);
    browser.expect_count("tbody tr", 2);
    browser.click("tbody a[title$=' 7']");
    browser.expect_count(".game-list li", 46);
    browser.click("[data-filter=forfeited]");
    browser.expect_count(".game-list li", 23);

    browser.click(".game-list li:last-child .replay");
    browser.expect_text(".verdict", "crashed");
    browser.evaluate("history.back()");
    browser.expect_count(".game-list li", 23);
    browser.expect("the same place", || browser.evaluate("scrollY > 500") == true);
    assert_eq!(browser.errors(), NO_ERRORS);
}

#[test]
#[ignore = "needs Chromium"]
fn the_projector_shows_every_group_and_tie_in_whole_names_and_nobody_is_through_early() {
    let scene = Scene::new();
    long_names(&scene, 24);
    scene.run("tournament roster.csv --schedule groups --groups 8 --out r --plan-only").succeeded();
    let served = Served::start(&scene, "serve r");
    let browser = Browser::open(&format!("{}#/projector", served.link));
    browser.resize(1280, 720);
    browser.expect_text(".wall .group", "Group 1");
    browser.expect_count(".through", 0);
    scene.run("tournament --out r").succeeded();
    browser.expect_text(".run", "Final");
    browser.reload();
    browser.expect_text(".wall .champion", PREFIX);

    let (mut in_groups, mut in_ties) = (BTreeSet::new(), 0);
    let slides = browser.texts(".slide")[0].split(" / ").nth(1).unwrap().parse().unwrap();
    for _ in 0..slides {
        assert_eq!(wholly_shown(&browser, ".panel .name > *"), browser.texts(".panel .name > *"));
        in_groups.extend(browser.texts(".group .name"));
        in_ties += browser.texts(".entrant .name").len();
        browser.press(&[key::RIGHT]);
    }
    assert_eq!((in_groups.len(), in_ties), (24, 30));
}

#[test]
#[ignore = "needs Chromium"]
fn byes_tie_breaks_and_rulings_are_explained_beside_the_number() {
    let scene = Scene::new();
    scene.run("tournament SimplePlayer BetterPlayer ConstantTimePlayer --schedule swiss --rounds 2 --out r").succeeded();
    let game = scene.games("r").pop().unwrap();
    scene.run(&format!("rule r {} --draw --reason 'a power cut'", id(&game))).succeeded();
    let browser = Browser::open(&exported(&scene));
    browser.expect_text("tbody .notes", "1 bye");
    assert!(!browser.texts("main").concat().contains(id(&game)));
    browser.click("tbody .notes a[href*=game]");
    browser.expect_text(".detail", "a power cut");
}

#[test]
#[ignore = "needs Chromium"]
fn a_small_screen_keeps_clock_and_score_apart_and_play_at_the_last_move_starts_over() {
    let scene = Scene::new();
    let game = small_tournament(&scene).remove(0);
    let plies = game["moves"].as_array().unwrap().len();
    let browser = Browser::open(&format!("{}#/game/{}/{plies}", exported(&scene), id(&game)));
    browser.expect_text(".times", "On a processor");
    for (width, height) in [(800, 600), (667, 375), (390, 700)] {
        browser.resize(width, height);
        let overlap = "(([clock, score]) => clock.right > score.left && clock.bottom > score.top + 5)(
            ['.clock small', '.score'].map(one => document.querySelector(one).getBoundingClientRect()))";
        assert_eq!(browser.evaluate(overlap), false, "{width}");
    }
    browser.click("[aria-label^=Play]");
    browser.expect("a fresh start", || {
        browser.evaluate("document.querySelector('input').value < 9") == true
    });
}

#[test]
#[ignore = "needs Chromium"]
fn a_ladder_shows_who_moved_each_round_and_the_version_under_aliases() {
    let scene = Scene::new();
    scene.rogue("class/alpha/player", &["3=abort"]);
    scene.rogue("class/beta/player", &["9=abort"]);
    scene.write(
        "roster.csv",
        "name,path,alias\nalpha,class/alpha,red-fox\nbeta,class/beta,blue-jay\n",
    );
    scene.run("ladder roster.csv --aliases --out r").succeeded();
    scene.rogue("class/alpha/player", &[]);
    scene.shell(
        "rm class/beta/player; printf 'player:\\n\\techo secret; false\\n' > class/beta/Makefile",
    );
    scene.run("ladder --out r").succeeded();
    let browser = Browser::open(&exported(&scene));
    browser.expect_text(".run", "Round 2");
    browser.expect_text(".movers li", "▲1red-fox");
    browser.click("tbody a[title=red-fox]");
    browser.expect_text(".facts", "Version2since round 2");
    let trend = browser.evaluate("document.querySelector('.trend svg').ariaLabel");
    assert_eq!(trend, Value::from("Rank: 2, 1"));
    browser.click(".game-list a.name");
    browser.expect_text(".notice", "Version 1 plays on");
    let site = scene.shell("cat r/site/index.html; find r/site/testgame-data -type f | xargs cat");
    assert_has(&site, &["blue-jay"]);
    assert!(!["alpha", "beta", "secret"].iter().any(|private| site.contains(private)));
}

#[test]
#[ignore = "needs Chromium and Python"]
fn a_custom_game_is_played_by_clicking_and_replayed_from_a_site() {
    let scene = Scene::new();
    scene.run("starter game g").succeeded();
    let served = Served::start(&scene, "play Human SimplePlayer --game ./g --web");
    let browser = Browser::open(&served.link);
    browser.expect_count(".targets button", 7);
    browser.click(".targets [aria-label='3']");
    browser.expect_count(".pieces :is(.dark, .light)", 2);

    scene.run("tournament SimplePlayer g/bots/starter --game ./g --out r").succeeded();
    browser.visit(&format!("{}#/game/{}/5", exported(&scene), id(&scene.games("r")[0])));
    browser.expect_count(".pieces :is(.dark, .light)", 5);
    assert_eq!(browser.errors(), NO_ERRORS);
}
