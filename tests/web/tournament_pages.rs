//! A tournament's pages in Chromium, with long names, withdrawals and a ladder's rounds.

use std::collections::BTreeSet;

use serde_json::json;

use crate::browser::{Browser, key};
use crate::common::{Scene, row};
use crate::{NO_ERRORS, Served, gated_bot};

const PHONE: (u32, u32) = (390, 844);
const LAPTOP: (u32, u32) = (1280, 800);
const PROJECTOR: (u32, u32) = (1920, 1080);

const LONG_NAMES: [&str; 6] = [
    "The Extraordinarily Long Named Team of Alexandria Montgomery and Bartholomew",
    "Wolfeschlegelsteinhausenbergerdorff_and_friends_2026",
    "Maximilian Featherstonehaugh and Anastasia Papadopoulou-Smith",
    "Knights who say Ni and also demand a very nice shrubbery",
    "Deep Purple Reversi Appreciation Society of Pasadena",
    "Corner Grabbers Anonymous of the Tuesday evening section",
];

/// A function that gives the letters of an element's text which nothing clips away.
const VISIBLE_TEXT: &str = "element => {
    const [texts, range] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), new Range()];
    let seen = '';
    for (let text; (text = texts.nextNode()); ) {
        for (let at = 0; at < text.length; at++) {
            range.setStart(text, at);
            range.setEnd(text, at + 1);
            const letter = range.getBoundingClientRect();
            const [x, y] = [letter.x + letter.width / 2, letter.y + letter.height / 2];
            const shows = part => {
                const box = part.getBoundingClientRect();
                const isInside = box.left < x && x < box.right && box.top < y && y < box.bottom;
                return isInside && (part === element || shows(part.parentElement));
            };
            if (shows(text.parentElement)) seen += text.data[at];
        }
    }
    return seen;
}";

/// Runs a tournament of SimplePlayers with these names into `r`.
fn tournament_of(scene: &Scene, names: &[impl AsRef<str>], flags: &str) {
    let field: String =
        names.iter().map(|name| format!("'{}=SimplePlayer' ", name.as_ref())).collect();
    scene.run(&format!("tournament {field} --games-per-pair 1 {flags} --out r")).succeeded();
}

/// Checks that some elements match, and that a JavaScript condition holds for each, called `one`.
#[track_caller]
fn assert_each(browser: &Browser, selector: &str, condition: &str) {
    browser.expect_text(selector, "");
    let all = format!("[...document.querySelectorAll({})]", json!(selector));
    let failing = format!("{all}.filter(one => !({condition})).map(one => one.textContent)");
    let size = browser.evaluate("[innerWidth, innerHeight]");
    assert_eq!(browser.evaluate(&failing), json!([]), "{condition} at {size}");
}

#[test]
#[ignore = "needs Chromium"]
fn a_withdrawn_team_is_marked_in_every_table_and_keeps_the_room_for_its_name() {
    let scene = Scene::new();
    tournament_of(&scene, &LONG_NAMES, "--schedule groups");
    let champion = scene.standings("r")["champion"].clone();
    scene.run(&format!("withdraw r {champion} --reason left")).succeeded();
    let served = Served::start(&scene, "serve r");
    let browser = Browser::open(&format!("{}#/bracket", served.link));
    browser.expect_count(".entrant .tag", 2);
    assert_eq!(browser.texts(".group .tag"), ["withdrawn"]);
    for (width, height) in [PHONE, LAPTOP] {
        browser.resize(width, height);
        let is_wide = "one.querySelector('.name').offsetWidth > 0.7 * one.offsetWidth";
        assert_each(&browser, ".entrant:has(.tag)", is_wide);
        assert_each(&browser, ".bracket", "one.scrollHeight === one.clientHeight");
    }
    browser.click("nav a[href='#/crosstable']");
    browser.expect_count(".crosstable .out", 2);
    assert_eq!(json!(browser.texts(".crosstable tbody .out .name")), json!([champion]));
    assert_eq!(browser.errors(), NO_ERRORS);
}

#[test]
#[ignore = "needs Chromium"]
fn no_two_names_read_the_same_in_the_crosstable() {
    let scene = Scene::new();
    let beginnings = [
        "cs2-othello-final-project-morning-section-team-",
        "cs2-othello-final-project-evening-section-team-",
        "Introduction to Artificial Intelligence group ",
    ];
    let numbered = |beginning| (1..=26).map(move |number| format!("{beginning}{number}"));
    let mut names: Vec<_> = beginnings.into_iter().flat_map(numbered).collect();
    names.extend(["", "Junior", "Senior"].map(|end| format!("Wolfeschlegelsteinhausen{end}")));
    names.extend(["ant".into(), LONG_NAMES[0].into()]);
    tournament_of(&scene, &names, "--plan-only");
    let served = Served::start(&scene, "serve r");
    let browser = Browser::open(&format!("{}#/crosstable", served.link));
    browser.expect_count("tbody .name", 83);
    assert_eq!(BTreeSet::from_iter(browser.texts("tbody .name")), BTreeSet::from_iter(names));
    for (width, height) in [PHONE, LAPTOP] {
        browser.resize(width, height);
        for part in ["thead", "tbody"] {
            let all = format!("[...document.querySelectorAll('{part} .name')]");
            let read = browser.evaluate(&format!("{all}.map({VISIBLE_TEXT})"));
            let different: BTreeSet<String> = serde_json::from_value(read.clone()).unwrap();
            assert_eq!(different.len(), 83, "{part} at {width}: {read}");
        }
    }
    assert_eq!(browser.errors(), NO_ERRORS);
}

#[test]
#[ignore = "needs Chromium"]
fn the_projector_keeps_four_boards_of_any_shape_on_the_screen() {
    let scene = Scene::new();
    tournament_of(&scene, &LONG_NAMES[..4], "");
    let served = Served::start(&scene, "serve r");
    let browser = Browser::open(&format!("{}#/projector", served.link));
    browser.expect_count(".wall .card", 4);
    for shape in ["1", "1 / 3", "3"] {
        let boards = "document.querySelectorAll('.board')";
        browser.evaluate(&format!("{boards}.forEach(one => one.style.aspectRatio = '{shape}')"));
        for (width, height) in [PROJECTOR, LAPTOP, (1024, 768)] {
            browser.resize(width, height);
            let is_on_screen = "one.getBoundingClientRect().bottom <= innerHeight";
            assert_each(&browser, ".wall .card, .wall .footer, .wall tr", is_on_screen);
            assert_each(&browser, ".wall .card", "one.scrollHeight <= one.clientHeight");
            assert_each(&browser, ".board", "one.getBoundingClientRect().height > 40");
        }
    }
    assert_eq!(browser.errors(), NO_ERRORS);
}

#[test]
#[ignore = "needs Chromium"]
fn a_search_finds_names_whatever_their_accents_and_special_letters() {
    let cases = [
        ("lukasz", "Łukasz"),
        ("SOREN", "Søren"),
        ("strasse", "Straße"),
        ("dorde", "Đorđe"),
        ("isik ipek", "İpek Işık"),
        ("aegir coeur", "Ægir Cœur"),
        ("nguyen", "Nguyễn"),
        ("michał", "Michal"),
        ("ΟΔΥΣ", "Οδυσσέας"),
        ("小明", "王小明"),
    ];
    let scene = Scene::new();
    tournament_of(&scene, &cases.map(|(_, name)| name), "--plan-only");
    let served = Served::start(&scene, "serve r");
    let browser = Browser::open(&served.link);
    browser.click("[type=search]");
    for (typed, name) in cases {
        browser.press(&typed.split_inclusive(|_| true).collect::<Vec<_>>());
        browser.expect(name, || browser.texts("tbody .name") == [name]);
        browser.press(&[key::ESCAPE]);
        browser.expect_count("tbody .name", cases.len());
    }
    assert_eq!(browser.errors(), NO_ERRORS);
}

#[test]
#[ignore = "needs Chromium and git"]
fn a_ladder_says_which_step_failed_and_nothing_private() {
    let scene = Scene::new();
    let mut roster = String::from("name,alias,path,url\n");
    for alias in ["sound", "unbuilt", "unstarted"] {
        scene.rogue(&format!("secret-{alias}/player"), &[]);
        roster += &format!("secret-{alias},{alias},secret-{alias},\n");
    }
    scene.write("roster.csv", &roster);
    scene.run("ladder roster.csv --aliases --games-per-pair 1 --out r").succeeded();
    scene.write("secret-unbuilt/testgame.toml", "build = \"sh -c 'echo error: secret; exit 1'\"");
    scene.script("secret-unstarted/player", "echo secret >&2; exit 3");
    let missing = scene.path("secret.git");
    scene.write("roster.csv", format!("{roster}secret-new,new,,file://{}\n", missing.display()));
    scene.run("ladder --out r").succeeded();

    let served = Served::start(&scene, "serve r");
    let browser = Browser::open("about:blank");
    for (team, tag, notice) in [
        ("unbuilt", "v2 does not build", "Version 2 is not playing: it could not be built."),
        ("unstarted", "does not start", "It forfeits its games: it could not be started"),
        ("new", "not fetched", "It has not joined yet: it could not be fetched."),
    ] {
        browser.visit(&format!("{}#/", served.link));
        let link = format!(".name[title={team}]");
        browser.expect_text(&format!(":is(tr, .waiting li):has({link}) .tag"), tag);
        browser.click(&link);
        browser.expect_text(".team-page .notice", notice);
    }
    scene.run("export r --format html --out site").succeeded();
    let leaks = scene.shell("grep -rl secret site/testgame-data || [ $? = 1 ]");
    assert_eq!(leaks, "");
    assert_eq!(browser.errors(), NO_ERRORS);
}

#[test]
#[ignore = "needs Chromium"]
fn a_ladder_numbers_its_live_round_and_keeps_its_news_through_a_round_without_changes() {
    let scene = Scene::new();
    scene.rogue("bots/gated", &["2=abort"]);
    scene.rogue("bots/faller", &[]);
    scene.run("ladder bots/gated bots/faller --no-isolate --out r").succeeded();
    let served = Served::start(&scene, "serve r");
    let browser = Browser::open(&served.link);
    browser.expect_text("h2", "Standings, round 1");
    browser.expect_count(".movement", 0);

    gated_bot(&scene);
    scene.rogue("bots/faller", &["5=abort"]);
    let second_round = scene.start("ladder SimplePlayer --out r");
    browser.expect_text(".run", "Live");
    browser.expect_text(".playing h2", "In play, round 2");
    scene.write("go", "");
    second_round.wait().succeeded();
    assert_eq!(row(&scene.standings("r"), "faller")["rank"], 3);

    scene.run("ladder --out r").succeeded();
    browser.expect_text("h2", "Standings, round 3");
    browser.expect_text("h2", "Since round 1");
    browser.expect_text(".movers li:last-child", "▼2faller");
    browser.expect_text("tr:has([title=SimplePlayer]) .movement", "new");
    assert_eq!(browser.texts(".standings .tag"), ["new: v2"; 2]);
    assert_eq!(browser.errors(), NO_ERRORS);
}

#[test]
#[ignore = "needs Chromium"]
fn an_unfinished_round_robin_is_listed_by_its_estimates_and_has_no_medals() {
    let scene = Scene::new();
    tournament_of(&scene, &LONG_NAMES, "--plan-only");
    scene.run("work r --shard 0/2").succeeded();
    let standings = scene.standings("r");
    let mut ranks = LONG_NAMES.map(|name| row(&standings, name)["estimate"]["rank"].as_u64());
    ranks.sort();
    let served = Served::start(&scene, "serve r");
    let browser = Browser::open(&served.link);
    browser.expect_text("h2", "Estimated standings");
    let shown = "[...document.querySelectorAll('td.rank')].map(one => Number(one.textContent))";
    assert_eq!(browser.evaluate(shown), json!(ranks));
    assert_each(&browser, "td.likely", r"/^\d(–\d)?$/.test(one.textContent)");
    assert_each(&browser, "td.rank", "!one.querySelector('[class^=medal]')");

    scene.run("tournament --out r").succeeded();
    browser.expect_text(".medal-1", "1");
    assert_eq!(browser.evaluate("document.querySelector('.likely')"), json!(null));
}
