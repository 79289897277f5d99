//! `play --web`, as a script sees it.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::common::{Scene, assert_has, moves};
use crate::http::{Response, request};
use crate::{Served, id};

fn post(served: &Served, headers: &[&str], body: &Value) -> Response {
    request(&served.address, "POST", "/api/move", headers, &body.to_string())
}

fn authorization(served: &Served) -> String {
    format!("Authorization: Bearer {}", served.link.split_once("#key=").unwrap().1)
}

fn is_asked_at(ply: usize) -> impl Fn(&Value) -> bool {
    move |news| news["boards"][0]["ply"] == ply && news["boards"][0]["asks_person"] == true
}

/// The answer to the question that this event tells of.
fn answer(news: &Value, notation: &str) -> Value {
    json!({"question": news["boards"][0]["question"], "move": notation})
}

#[test]
fn only_the_holder_of_the_link_moves_and_only_from_our_page() {
    let scene = Scene::new();
    let served = Served::start(&scene, "play Human SimplePlayer --web --json");
    let (mut events, key) = (served.events(), authorization(&served));
    let news = events.until("boards", is_asked_at(0));
    let public = [served.get("/").body, served.get("/api/about").body, news.to_string()];
    assert!(!public.concat().contains(key.rsplit(' ').next().unwrap()));

    let d3 = answer(&news, "d3");
    let strangers: [&[&str]; 4] = [
        &[],
        &["Authorization: Bearer 0123"],
        &[&key, "Origin: http://other.test"],
        &[&key, "Origin: null"],
    ];
    for headers in strangers {
        assert_eq!(post(&served, headers, &d3).status, 403, "{headers:?}");
    }
    let own_page = format!("Origin: http://{}", served.address);
    assert_eq!(post(&served, &[&key, &own_page], &answer(&news, "f5")).status, 204);
    let news = events.until("boards", is_asked_at(2));
    assert_eq!(post(&served, &[&key], &answer(&news, "resign")).status, 204);
    events.until("progress", |progress| progress["complete"] == true);

    served.process.signal(Signal::INT);
    let record: Value = serde_json::from_str(&served.process.wait().succeeded()).unwrap();
    assert_eq!((moves(&record)[0], &record["result"]["reason"]), ("f5", &json!("resigned")));
}

#[test]
fn a_wrong_late_or_garbled_move_is_turned_down_and_the_game_goes_on() {
    let scene = Scene::new();
    let served = Served::start(&scene, "play Human Human --web");
    let (mut events, key) = (served.events(), authorization(&served));
    let first = events.until("boards", is_asked_at(0));
    let send = |body| post(&served, &[&key], &body);
    assert_has(&send(answer(&first, "a1")).body, &["not a legal move", "f5"]);
    assert_has(&send(json!("f5")).body, &["Send {"]);
    assert_has(&send(answer(&first, &"f".repeat(2000))).body, &["1024 bytes"]);
    assert_eq!(send(answer(&first, "f5")).status, 204);
    let news = events.until("boards", is_asked_at(1));
    assert_eq!(news["boards"][0]["shot"]["scores"], json!([4, 1]));
    assert_eq!(send(answer(&first, "d6")).status, 409);
    assert_eq!(send(answer(&news, "d6")).status, 204);

    served.process.signal(Signal::INT);
    assert_eq!(served.process.wait().code, Some(130));
}

#[test]
fn a_person_who_never_clicks_loses_on_time() {
    let scene = Scene::new();
    let served = Served::start(&scene, "play Human SimplePlayer 300 --web");
    served.events().until("progress", |progress| progress["complete"] == true);
    let replay = served.json("/api/replays/human-simpleplayer");
    assert_eq!(id(&replay), served.json("/api/about")["only_game"]);
    assert_has(&replay["ending"]["headline"].to_string(), &["Human (black) ran out of time"]);
}
