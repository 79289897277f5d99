//! A game's moves give its deal away, so they are public only once the deal's other game is over.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::common::{Scene, moves};
use crate::{NO_ERRORS, Served, example, id};

/// A bot for tricks that holds its fourth move in each seat until the file `go0` or `go1` exists.
/// It does not hold up its rehearsal, which comes before the folder of live games is made.
const GATED_AGENT: &str = "
import os, time
class Agent:
    def __init__(self, seat): self.seat, self.moves = seat, 0
    def play(self, table):
        self.moves += 1
        is_held = self.moves == 4 and os.path.exists('SCENE/r/live')
        while is_held and not os.path.exists(f'SCENE/go{self.seat}'): time.sleep(0.02)
        return table.playable[0]
";

/// The seat in which the gated bot is holding its move, if it is.
fn held_seat(news: &Value) -> Option<usize> {
    let board = &news["boards"][0];
    let seat = board["asked"].as_u64()? as usize;
    (board["names"][seat] == "gated" && board["moves_made"][seat] == 3).then_some(seat)
}

#[test]
#[ignore = "needs Chromium and Python"]
fn no_page_document_or_export_shows_a_deal_that_another_game_has_yet_to_finish() {
    let (scene, game) = (Scene::new(), example("tricks"));
    let home = scene.path("").display().to_string();
    scene.write("gated/agent.py", GATED_AGENT.replace("SCENE", &home));
    let flags = "--no-isolate --move-limit 10m --jobs 1 --serve --publish-logs --out r";
    let served =
        Served::start(&scene, &format!("tournament gated SimplePlayer --game {game} {flags}"));
    let gives_cards_away = |text: &str| text.contains("On the table") || text.contains("aside");

    // The second game has not begun.
    let mut events = served.events();
    let news = events.until("boards", |news| held_seat(news).is_some());
    let seat = held_seat(&news).unwrap();
    let first = id(&news["boards"][0]).to_owned();
    let replay = format!("/api/replays/{first}");
    assert!(!gives_cards_away(&format!("{news} {}", served.json(&replay))));
    let browser = Browser::open(&format!("{}#/game/{first}", served.link));
    browser.expect_text(".plaque", "once the other games with this deal are over");

    // The first game is over, so the second gives nothing of it away.
    scene.write(&format!("go{seat}"), "");
    let is_shown = |news: &Value| news["boards"][0]["is_withheld"] == false;
    let news = events.until("boards", |news| held_seat(news) == Some(1 - seat) && is_shown(news));
    assert!(gives_cards_away(&news.to_string()));
    browser.expect_text(".verdict", "gated (");
    assert_eq!(browser.texts(".position"), ["0 / 0"]);
    assert_eq!(served.get(&format!("/api/games/{first}")).status, 403);
    scene.run("export r --format html --out site").succeeded();
    let site = scene.shell("find site/testgame-data -type f | xargs cat");
    let overview = served.json("/api/overview");
    assert_eq!((&overview["latest"][0][0]["id"], site.contains(&first)), (&json!(first), true));
    assert!(!gives_cards_away(&format!("{overview} {} {site}", served.json(&replay))));

    scene.write(&format!("go{}", 1 - seat), "");
    browser.expect_text(".position", "12 / 12");
    assert_eq!(moves(&served.json(&format!("/api/games/{first}"))).len(), 12);
    assert_eq!(browser.errors(), NO_ERRORS);
}
