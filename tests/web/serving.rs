//! `serve` and `tournament --serve`, as a script sees them.

use std::net::TcpListener;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::common::{Scene, assert_has, moves, row};
use crate::http::request;
use crate::{Served, awkward_tournament, gated_bot, id, small_tournament};

#[test]
fn the_api_gives_the_same_documents_as_the_commands() {
    let scene = Scene::new();
    let games = small_tournament(&scene);
    let served = Served::start(&scene, "serve r");
    assert_eq!(served.json("/api/standings"), scene.standings("r"));
    for mut game in games {
        game["host"] = json!("");
        assert_eq!(served.json(&format!("/api/games/{}", id(&game))), game);
    }
    for path in ["/api/games/simple", "/api/teams/3", "/tournament.json", "/api/games/..%2Fjournal"]
    {
        assert_eq!(served.get(path).status, 404, "{path}");
    }
    served.process.signal(Signal::INT);
    assert_eq!(served.process.wait().code, Some(130));
}

#[test]
fn serve_follows_the_moves_results_and_rulings_of_other_processes() {
    let scene = Scene::new();
    gated_bot(&scene);
    scene.run("tournament bots/gated SimplePlayer --no-isolate --plan-only --out r").succeeded();
    let served = Served::start(&scene, "serve r");
    let mut events = served.events();
    events.until("boards", |news| news["running"] == false);

    let run = scene.start("tournament --out r --jobs 1");
    let news = events.until("boards", |news| news["boards"][0]["ply"].as_u64() >= Some(4));
    let board = &news["boards"][0];
    assert!(served.json(&format!("/api/replays/{}", id(board)))["ending"].is_null());
    for unfinished in ["games", "graphs", "reviews"] {
        assert_eq!(served.get(&format!("/api/{unfinished}/{}", id(board))).status, 404);
    }
    scene.write("go", "");
    events.until("progress", |progress| progress["complete"] == true);
    run.wait().succeeded();
    assert_eq!(served.json("/api/standings"), scene.standings("r"));

    scene.run(&format!("rule r {} --draw --reason 'a power cut'", id(board))).succeeded();
    events.until("progress", |_| row(&served.json("/api/standings"), "gated")["draws"] == 1);
    assert_has(&served.get(&format!("/api/replays/{}", id(board))).body, &["a power cut"]);
}

#[test]
fn a_served_tournament_ends_with_stalled_spectators_and_outlives_its_games() {
    let scene = Scene::new();
    gated_bot(&scene);
    let line =
        "tournament bots/gated SimplePlayer --no-isolate --games-per-pair 20 --out r --serve";
    let mut served = Served::start(&scene, line);
    let stalled: Vec<_> = (0..200).map(|_| served.events()).collect();
    let mut events = served.events();
    scene.write("go", "");
    events.until("progress", |progress| progress["games_played"] == 20);
    assert_eq!(row(&served.json("/api/standings"), "gated")["forfeits"], 0);
    assert!(!served.process.has_ended());
    drop((stalled, events));
    assert_has(&served.process.wait().succeeded(), &["gated", "SimplePlayer"]);
}

#[test]
fn logs_and_paths_are_published_only_when_asked_for() {
    let scene = Scene::new();
    awkward_tournament(&scene);
    let everything = |line| {
        let served = Served::start(&scene, line);
        let mut paths = ["about", "standings", "overview", "crosstable"].map(String::from).to_vec();
        paths.extend((0..5).map(|team| format!("teams/{team}")));
        for game in scene.games("r") {
            paths.extend(["games", "replays"].map(|kind| format!("{kind}/{}", id(&game))));
        }
        paths
            .iter()
            .map(|path| served.json(&format!("/api/{path}")).to_string())
            .collect::<String>()
    };
    let home = scene.path("").display().to_string();
    let private = ["secret", "stderr_tail", &home];
    assert_has(&everything("serve r --publish-logs"), &private);
    let public = everything("serve r");
    assert_has(&public, &["exited with status 3", "sent something else", "could not be started"]);
    for text in private {
        assert!(!public.contains(text), "{text} is in {public}");
    }
}

#[test]
fn spectators_can_only_read_and_only_by_our_own_name() {
    let scene = Scene::new();
    small_tournament(&scene);
    let served = Served::of(scene.start("serve r --allow-host games.test"));
    assert!(served.address.starts_with("127.0.0.1:"), "{}", served.link);
    let status =
        |method, path, header| request(&served.address, method, path, &[header], "").status;
    assert_eq!(status("POST", "/api/move", "Authorization: Bearer x"), 403);
    for method in ["POST", "PUT", "DELETE"] {
        assert_eq!(status(method, "/api/standings", "Host: localhost"), 405);
    }
    assert_eq!(status("GET", "/api/standings", "Host: other.test"), 403);
    for host in ["Host: localhost:1", "Host: [::1]:1", "Host: Games.Test"] {
        assert_eq!(status("GET", "/api/standings", host), 200, "{host}");
    }
    let page = served.get("/");
    assert_has(&page.head, &["default-src 'self'", "nosniff"]);
    assert!(!page.head.contains("access-control-allow"));
}

#[test]
fn a_graph_is_exact_at_the_end_and_made_at_idle_priority() {
    let scene = Scene::new();
    let games = small_tournament(&scene);
    let served = Served::start(&scene, "serve r");
    for game in &games[..2] {
        let graph = served.json(&format!("/api/graphs/{}", id(game)));
        let leads: Vec<f64> = serde_json::from_value(graph).unwrap();
        assert_eq!(leads.len(), moves(game).len() + 1);
        let [black, white] = [0, 1].map(|seat| game["players"][seat]["score"].as_f64().unwrap());
        let margin = black - white + (black - white).signum() * (64.0 - black - white);
        assert_eq!(leads[leads.len() - 1], margin);
    }
    #[cfg(all(target_os = "linux", not(feature = "portable")))]
    {
        let threads =
            std::fs::read_dir(format!("/proc/{}/task", served.process.pid().as_raw_pid()));
        let stats =
            threads.unwrap().map(|task| std::fs::read_to_string(task.unwrap().path().join("stat")));
        let stat = stats.flatten().find(|stat| stat.contains("(web-graphs)")).unwrap();
        assert_eq!(stat.split(' ').nth(40), Some(libc::SCHED_IDLE.to_string().as_str()));
    }
}

#[test]
fn a_damaged_journal_is_reported_and_the_last_standings_stay_up() {
    let scene = Scene::new();
    small_tournament(&scene);
    let served = Served::start(&scene, "serve r");
    scene.write("r/journal/other.jsonl", "rubbish\n");
    crate::wait_until("it warned", || served.process.stderr().contains("line 1 is damaged"));
    assert_eq!(served.json("/api/standings")["games_played"], Value::from(6));
}

#[test]
fn bad_settings_are_refused_before_any_game() {
    let scene = Scene::new();
    scene.run("serve nowhere").refused(&["nowhere is not a folder"]);
    scene.run("serve r --listen 127.0.0.1:99999").refused(&["127.0.0.1:8080"]);
    scene.run("serve r --allow-host http://a/").refused(&["write only the name"]);
    scene.run(&format!("serve r --title {}", "x".repeat(201))).refused(&["200 characters"]);
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let listen = format!("--listen {}", taken.local_addr().unwrap());
    for command in ["tournament --out r --serve", "play --web"] {
        let ran = scene.run(&format!("{command} SimplePlayer BetterPlayer {listen}"));
        ran.refused(&["cannot listen on", "another --listen"]);
    }
    assert!(!scene.path("r").exists());
}
