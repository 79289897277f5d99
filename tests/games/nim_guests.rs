//! Nim's clients, as students start them.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};

use crate::common::{Background, Scene, moves, wait_until};
use crate::{assert_finished, assert_forfeit};

struct Guest(TcpStream);

impl Guest {
    fn call(server: &Background) -> Guest {
        wait_until("it listens", || server.stderr().ends_with(".\n"));
        let notice = server.stderr();
        let address = notice.split(" at ").nth(1).unwrap().lines().next().unwrap();
        let stream = TcpStream::connect(address.trim_end_matches('.')).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        Guest(stream)
    }

    fn join(server: &Background, name: &str, order: u8) -> Guest {
        let mut guest = Guest::call(server);
        guest.say(json!({"name": name, "order": order}));
        guest
    }

    fn say(&mut self, message: Value) {
        self.0.write_all(message.to_string().as_bytes()).unwrap();
    }

    /// Receives a message in a single read, as the course's client does.
    fn hear(&mut self) -> Value {
        let mut buffer = [0; 1024];
        let length = self.0.read(&mut buffer).unwrap();
        serde_json::from_slice(&buffer[..length]).unwrap()
    }
}

fn serve(scene: &Scene, arguments: &str) -> Background {
    scene.start(&format!("play -q --json --game nim --rule stones=5 {arguments}"))
}

fn record(server: Background) -> Value {
    serde_json::from_str(&server.wait().succeeded()).unwrap()
}

#[test]
fn the_later_client_moves_first_only_if_it_asks_to() {
    for (orders, first) in [([0, 1], 0), ([1, 0], 1), ([0, 0], 1), ([1, 1], 0)] {
        let scene = Scene::new();
        let server = serve(&scene, "listen:0 listen:0");
        drop(Guest::call(&server));
        Guest::call(&server).say(json!(["a stranger"]));
        let names = ["early", "late"];
        let mut guests = [0, 1].map(|at| Guest::join(&server, names[at], orders[at]));
        for guest in &mut guests {
            assert_eq!(guest.hear()["init_stones"], 5);
        }
        for (mover, take, left) in [(first, 2, 3), (1 - first, 3, 0)] {
            guests[mover].say(json!({"num_stones": take, "reset": false}));
            for state in guests.each_mut().map(Guest::hear) {
                assert_eq!(
                    (&state["stones_left"], &state["finished"]),
                    (&left.into(), &(left == 0).into())
                );
                assert_eq!(state["player_0"]["name"], names[first]);
            }
        }
        let game = record(server);
        assert_finished(&game);
        assert_eq!((moves(&game), &game["result"]["winner"]), (vec!["2", "3"], &"second".into()));
    }
}

#[test]
fn a_client_plays_a_built_in_and_hears_why_it_lost() {
    let scene = Scene::new();
    let server = serve(&scene, "listen:0 SearchPlayer");
    let mut guest = Guest::join(&server, "me", 0);
    guest.hear();
    guest.say(json!({"num_stones": 5, "reset": false}));
    let last = guest.hear();
    assert_eq!(
        [&last["winner"], &last["reason"]],
        ["SearchPlayer", "Player me made an illegal move"]
    );
    assert_forfeit(&record(server), 0, "illegal_move", &["played 5"]);
}

#[test]
fn the_seat_that_stays_empty_is_the_one_that_loses() {
    for order in [0, 1] {
        let scene = Scene::new();
        let server = serve(&scene, "listen:0 listen:0 --init-limit 3s");
        let _guest = Guest::join(&server, "me", order);
        assert_forfeit(&record(server), usize::from(1 - order), "init_timeout", &["--init-limit"]);
    }
}
