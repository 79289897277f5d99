//! Nim's clients, as the referee starts them.

use std::net::TcpListener;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
use std::net::UdpSocket;

use serde_json::Value;

use crate::common::{Scene, assert_has, moves, row};
use crate::{MACHINES, assert_finished, assert_forfeit};

const TAKE_ONE: &str = r#"say '{"num_stones": 1, "reset": false}'"#;

/// Writes a client, run as `client ORDER [PORT]`. Like the course's, it needs one message a read.
fn client(scene: &Scene, file: &str, before: &str, deed: &str) {
    let body = format!(
        r#"say() {{ printf %s "$1" >&3; }}
        hear() {{
          state=$(dd bs=1024 count=1 status=none <&3); echo "$state"
          case $state in *'}}{{'*|'') exit 7;; *'"finished": true'*) exit;; esac
        }}
        {before}
        exec 3<>/dev/tcp/127.0.0.1/${{2:-9000}} || exit 8
        say "{{\"name\": \"A/B $1\", \"order\": $1}}"
        sleep 0.1; hear
        [ $1 = 1 ] && hear
        while true; do {deed}; hear; hear; done"#
    );
    scene.write(file, body);
}

fn both_seats(file: &str) -> String {
    format!("'cmd:bash {file} 0 || bash {file} 1'")
}

/// A port that nothing on the host is using.
fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

#[test]
fn each_edition_gets_its_own_messages_one_at_a_time() {
    for without in MACHINES {
        let scene = Scene::new();
        client(&scene, "old", "", r#"say '{"order": 0, "num_stones": 2, "reset": 1}'"#);
        client(&scene, "new", "", TAKE_ONE);
        let players = "'tcp:edition=2018:bash old 0' 'cmd:bash new 1'";
        let rules = "--rule stones=8 --rule resets=3 --rule init_max=4 --clock 100s";
        let (game, shown) =
            scene.watch(without, &format!("--game nim {players} {rules} --isolate"));
        assert_eq!(moves(&game).join(" "), "2r 1 2r 1 2r", "{game:#}\n{shown}");
        assert_finished(&game);
        let state = r#""stones_left": 6, "stones_removed": 2, "reset_used": true, "#;
        let messages = [
            r#"old | {"init_stones": 8, "init_resets": 3}"#,
            r#"new | {"init_stones": 8, "init_resets": 3, "game_time": 100, "init_max": 4}"#,
            &format!(
                r#"old | {{"finished": false, "current_max": 3, {state}"init_max": 4, "player_0": {{"resets_left": 2, "#
            ),
            &format!(r#"new | {{"finished": false, "current_max": 4, {state}"player_0""#),
            r#""player_1": {"resets_left": 3, "time_taken": 0, "name": "A/B 1"}}"#,
        ];
        assert_has(&shown, &messages);
    }
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn games_on_one_port_run_at_once_in_private_networks() {
    for without in MACHINES {
        let scene = Scene::new();
        // The port is in use on the host, which must not matter.
        let taken = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = taken.local_addr().unwrap().port();
        client(&scene, "team/bot", "", TAKE_ONE);
        scene
            .write("team/testgame.toml", format!("run = 'bash bot 0 {port} || bash bot 1 {port}'"));
        let line = format!(
            "tournament --game nim a=team b=team SearchPlayer --rule stones=9 --rule port={port} --jobs 2 --out r"
        );
        let ran = scene.run_without(without, &line);
        assert!(!ran.stderr.contains("one at a time"), "{}", ran.stderr);
        ran.succeeded();
        scene.games("r").iter().for_each(assert_finished);
        assert_eq!(scene.standings("r")["games_played"], 6);
    }
}

#[test]
fn without_a_private_network_games_take_turns_and_say_so() {
    for (without, flag) in [("", "--no-isolate"), ("network_namespace,user_notification", "")] {
        let (scene, port) = (Scene::new(), free_port());
        client(&scene, "bot", "", TAKE_ONE);
        let bot = format!("'cmd:bash bot 0 {port} || bash bot 1 {port}'");
        let line = format!(
            "tournament --game nim {bot} {bot} --rule stones=4 --rule port={port} --jobs 2 --out r {flag}"
        );
        scene.run_without(without, &line).ended_with(0, &["one at a time"]);
        for game in scene.games("r") {
            assert_finished(&game);
            assert!(game["not_enforced"].as_array().unwrap().contains(&"network".into()));
        }
    }
}

#[test]
fn a_port_that_is_taken_is_nobody_s_forfeit() {
    let (scene, taken) = (Scene::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = taken.local_addr().unwrap().port();
    let line =
        format!("play --game nim cmd:true SimplePlayer --rule port={port} --init-limit 200ms");
    scene.run(&line).ended_with(1, &[&format!("cannot listen on 127.0.0.1:{port}")]);
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn a_bot_reaches_its_referee_and_nothing_else() {
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let [tcp_port, udp_port] = [tcp.local_addr(), udp.local_addr()].map(|at| at.unwrap().port());
    let tries = format!(
        "for to in tcp/127.0.0.1/{tcp_port} udp/127.0.0.1/{udp_port}; do (echo >/dev/$to) && echo reached $to; done"
    );
    let (scene, port) = (Scene::new(), free_port());
    client(&scene, "bot", &tries, TAKE_ONE);
    for (without, flag, reached) in
        [(MACHINES[0], "--isolate", 0), (MACHINES[1], "--isolate", 0), ("", "", 2)]
    {
        let line = format!(
            "--game nim 'cmd:bash bot 0 {port}' SimplePlayer --rule port={port} --rule stones=5 {flag}"
        );
        let (game, shown) = scene.watch(without, &line);
        assert_finished(&game);
        assert_eq!(shown.matches("reached").count(), reached, "{without}{flag}\n{shown}");
    }
}

#[test]
fn each_way_to_fail_has_its_verdict() {
    let scene = Scene::new();
    let play = |flags: &str| -> Value {
        scene
            .watch("", &format!("--game nim {} SimplePlayer --isolate {flags}", both_seats("bot")))
            .0
    };
    for (deed, flags, reason, saying) in [
        (r#"say '{"num_stones": 4, "reset": false}'"#, "", "illegal_move", "edition=2018"),
        (r#"say '{"num_stones": 1, "reset": true}'"#, "--rule resets=0", "illegal_move", "1r"),
        (r#"say '{"num_stones": 1.5, "reset": false}'"#, "", "bad_reply", "1.5"),
        (r#"say '{"num_stones": 1}'"#, "", "bad_reply", "reset"),
        ("say three", "", "bad_reply", "three"),
        (r#"say '{"a": "'; yes | tr -d '\n' >&3"#, "", "bad_reply", "4096 bytes"),
        (r#"say '{"num_stones": 1'; sleep 60"#, "--clock 500ms", "timeout", "clock"),
        ("exec 3>&-; sleep 60", "", "crash", "closed its connection"),
        ("exit 5", "", "crash", "at move 1"),
    ] {
        client(&scene, "bot", "", deed);
        assert_forfeit(&play(flags), 0, reason, &[saying]);
    }
    client(&scene, "bot", "set 1", TAKE_ONE);
    assert_forfeit(&play(""), 0, "bad_reply", &["order 1", "FIRST || SECOND"]);
}

#[test]
#[ignore = "needs Python"]
fn a_python_client_plays_both_seats_and_cannot_open_a_port() {
    for without in MACHINES {
        let scene = Scene::new();
        scene.write("team/bot.py", include_str!("../bots/nim_client.py"));
        scene.write("team/testgame.toml", "run = 'python3 bot.py --first || python3 bot.py'");
        scene.run_without(without, "tournament --game nim team SearchPlayer --out r").succeeded();
        for game in scene.games("r") {
            assert_finished(&game);
            assert_has(
                &scene.run(&format!("show r {}", game["id"])).succeeded(),
                &["listen: denied", "fast open: denied"],
            );
        }
        assert_eq!(row(&scene.standings("r"), "team")["losses"], 2);
    }
}
