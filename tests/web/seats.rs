//! What a person is told in a course's own game: whose turn it is, their hand, and what went wrong.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::common::{Scene, assert_has, wait_until};
use crate::http::{Response, request};
use crate::{NO_ERRORS, Served, example, gated_bot, id};

fn post(served: &Served, link: &str, route: &str, body: &Value) -> Response {
    let key = format!("Authorization: Bearer {}", link.split_once("#key=").unwrap().1);
    request(&served.address, "POST", &format!("/api/{route}?page"), &[&key], &body.to_string())
}

#[test]
#[ignore = "needs Chromium and Python"]
fn where_both_move_at_once_the_page_knows_who_is_asked_and_whose_clock_runs() {
    let (scene, game) = (Scene::new(), example("bids"));
    let line = format!("play SimplePlayer Human --game {game} --clock 50s --web");
    let against_bot = Served::start(&scene, &line);
    let browser = Browser::open(&against_bot.link);
    browser.expect_text(".verdict", "Your move, as right");
    browser.expect_text(".to-move", "Human");
    let clocks = browser.texts(".clock");
    browser.expect("the person's clock run", || browser.texts(".clock")[1] != clocks[1]);
    assert_eq!(browser.texts(".clock")[0], clocks[0]);
    browser.click(".choices .primary");
    browser.expect_text(".story", "Right played 1");
    browser.expect_text(".story", "Left played");

    let line = format!("play Ann=Human Bob=Human --game {game} --clock 50s --web");
    let two_people = Served::start(&scene, &line);
    browser.visit(&two_people.link);
    browser.expect_text(".to-move", "Ann");
    browser.click(".choices .primary:last-child");
    browser.expect_text(".verdict", "Your move, as right");
    browser.expect_count(".choices .primary", 7);
    assert_eq!(browser.texts(".position"), ["0 / 0"]);
    browser.click(".choices .primary");
    browser.expect_text(".story", "Left played 7");
    assert_eq!(browser.errors(), NO_ERRORS);
}

#[test]
#[ignore = "needs Chromium and Python"]
fn each_seat_of_a_hidden_game_has_a_link_that_shows_and_plays_only_its_own_hand() {
    let (scene, game) = (Scene::new(), example("tricks"));
    let served = Served::start(&scene, &format!("play Ann=Human Bob=Human --game {game} --web"));
    let [ann, bob]: [String; 2] = served.links_with_keys().try_into().unwrap();
    let browser = Browser::open(&ann);
    browser.expect_text(".verdict", "when each player's link is open");
    assert_eq!(post(&served, &bob, "start", &json!({})).status, 204);
    browser.expect_text(".verdict", "Your move, as north");
    browser.expect_count(".choices .primary", 6);
    let cards = browser.texts(".choices .primary");

    let bobs = post(&served, &bob, "hand", &json!({})).json();
    let bobs_view = bobs["view"].as_str().unwrap();
    assert_eq!((&bobs["choices"], bobs_view.split(' ').count()), (&json!([]), 8));
    assert!(bobs_view.split(' ').all(|word| !cards.iter().any(|card| card == word)), "{bobs}");
    for notation in [&cards[0], "resign", "no card"] {
        let answer = json!({"question": bobs["question"], "move": notation});
        let refusal = post(&served, &bob, "move", &answer);
        assert_eq!((refusal.status, &*refusal.body), (409, "It is not your move."));
    }

    browser.click(".choices .primary");
    browser.expect_text(".verdict", "Waiting for south");
    let kept = format!("Your hand: {}", cards[1..].join(" "));
    browser.expect("the hand without that card", || browser.texts(".view") == [&*kept]);
    browser.expect_count(".choices button", 0);
    browser.visit(&bob);
    browser.expect_text(".verdict", "Your move, as south");
    browser.expect_text(".view", bobs_view);
    assert!(!served.process.stderr().contains("Your hand"));
}

#[test]
#[ignore = "needs Chromium and Python"]
fn a_person_is_told_all_that_happened_since_their_own_move() {
    let scene = Scene::new();
    scene.shell(&format!("cp -r {} g", example("pig")));
    // Every die shows a 2, so the bot rolls three times and then holds.
    scene.write("g/rules.py", scene.read("g/rules.py").replace("randint(1, 6)", "randint(2, 2)"));
    scene.script("bot.sh", "if [ \"$3\" -lt 6 ]; then echo roll; else echo hold; fi");
    let served = Served::start(&scene, "play Human ./bot.sh --game ./g --web");
    let browser = Browser::open(&served.link);
    browser.click(".choices .primary");
    browser.click(".choices .primary:nth-child(2)");
    browser.expect_text(".position", "6 / 6");
    assert_eq!(browser.texts(".story b"), ["hold", "roll", "roll", "roll", "hold"]);
    assert_has(&browser.texts(".story").concat(), &["At stake: 2.", "At stake: 6."]);
}

#[test]
#[ignore = "needs Chromium and Python"]
fn rules_that_raise_make_the_game_void_and_the_page_says_so() {
    let scene = Scene::new();
    scene.run("starter game g").succeeded();
    let rules = scene.read("g/rules.py").replace("self.mover = 1 - seat", "raise KeyError('slip')");
    scene.write("g/rules.py", rules);
    let served = Served::start(&scene, "play Human SimplePlayer --game ./g --web");
    let browser = Browser::open(&served.link);
    browser.click(".targets button");
    browser.expect_text(".verdict", "The game is void");
    wait_until("the traceback", || served.process.stderr().contains("KeyError: 'slip'"));
    browser.reload();
    browser.expect_text(".verdict", "The game is void");
    assert_eq!(browser.texts("#trouble"), [""]);
    assert!(!served.get("/api/replays/human-simpleplayer").body.contains("slip"));
    served.process.signal(Signal::INT);
    served.process.wait().ended_with(1, &["the game is void"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_tournaments_game_that_ends_without_a_result_is_no_longer_said_to_be_in_play() {
    let scene = Scene::new();
    gated_bot(&scene);
    let run = scene.start("tournament bots/gated SimplePlayer --no-isolate --jobs 1 --out r");
    wait_until("a game began", || scene.path("r/live").exists());
    let served = Served::start(&scene, "serve r");
    let news = served.events().until("boards", |news| news["in_play"] == 1);
    let browser = Browser::open(&format!("{}#/game/{}", served.link, id(&news["boards"][0])));
    browser.expect_count(".to-move", 1);
    run.signal(Signal::HUP);
    browser.expect_text(".verdict", "stopped or is void");
}

#[test]
#[ignore = "needs Chromium"]
fn the_hint_about_flushing_is_on_the_page_and_never_about_a_person() {
    let scene = Scene::new();
    scene.script("unended", "echo ready; read move; printf '2 3'; exec sleep 600");
    let thinking = Served::start(&scene, "play Human ./unended --web");
    thinking.events().until("boards", |news| news["boards"][0]["asks_person"] == true);

    // By the time that this game has its hint, the person has been thinking for longer.
    let stuck = Served::start(&scene, "play ./unended Human --web");
    let browser = Browser::open(&stuck.link);
    browser.expect_text(".hint", "Still waiting for unended. A bot must end and flush each line");
    wait_until("the hint", || stuck.process.stderr().contains("Still waiting for move 1"));
    assert!(!thinking.process.stderr().contains("Still waiting"));
}
