//! The web pages, through the executable: by HTTP, and in Chromium.

#[path = "../common/mod.rs"]
mod common;

mod boards;
mod browser;
mod deals;
mod freshness;
mod http;
mod pages;
mod person;
mod playing;
mod privacy;
mod seats;
mod serving;
mod site;
mod spectators;
mod tournament_pages;

use common::{Background, Scene, wait_until};
use serde_json::Value;

/// A name that would run a script if it were ever taken for markup.
const MARKUP: &str = "</script><img src=x onerror=\"document.title='run'\">";

const NO_ERRORS: [Value; 0] = [];

/// A command that serves pages.
struct Served {
    process: Background,
    /// The first link that the command printed.
    link: String,
    address: String,
}

impl Served {
    fn start(scene: &Scene, line: &str) -> Served {
        Served::of(scene.start(&format!("{line} --listen 127.0.0.1:0")))
    }

    fn of(mut process: Background) -> Served {
        let link = |process: &Background| {
            let said = process.stderr();
            Some(said[said.find("http://")?..].split_once('\n')?.0.to_owned())
        };
        wait_until("it printed a link", || process.has_ended() || link(&process).is_some());
        let link = link(&process).unwrap_or_else(|| panic!("{}", process.stderr()));
        Served { address: link.split('/').nth(2).unwrap().into(), link, process }
    }

    /// Every link with a key, in the order in which `play --web` printed them.
    fn links_with_keys(&self) -> Vec<String> {
        wait_until("it printed every link", || self.process.stderr().contains("Others can watch"));
        let said = self.process.stderr();
        said.split_whitespace().filter(|word| word.contains("#key=")).map(String::from).collect()
    }

    /// Stops the server, and returns its address, which is then free.
    fn stop(self) -> String {
        self.process.signal(rustix::process::Signal::INT);
        self.process.wait();
        self.address
    }

    /// Serves something else at the same address.
    fn replace(self, scene: &Scene, line: &str) -> Served {
        Served::of(scene.start(&format!("{line} --listen {}", self.stop())))
    }

    fn get(&self, path: &str) -> http::Response {
        http::request(&self.address, "GET", path, &[], "")
    }

    fn json(&self, path: &str) -> Value {
        self.get(path).json()
    }

    fn events(&self) -> http::Events {
        http::Events::open(&self.address)
    }
}

/// The folder of one of the example games.
fn example(name: &str) -> String {
    format!("{}/examples/games/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Plays three built-ins into the folder `r`, and gives their games.
fn small_tournament(scene: &Scene) -> Vec<Value> {
    scene.run("tournament SimplePlayer BetterPlayer ConstantTimePlayer --out r").succeeded();
    scene.games("r")
}

/// Writes a bot that holds its third move of each game until the file `go` exists.
/// It has to run with `--no-isolate`, to see that file.
fn gated_bot(scene: &Scene) {
    let wait = format!("3=sh until [ -e {} ]; do sleep 0.05; done", scene.path("go").display());
    scene.rogue("bots/gated", &[&wait]);
}

/// Plays a tournament into `r` in which names, replies, logs and problems are all awkward.
fn awkward_tournament(scene: &Scene) {
    let home = scene.path("").display().to_string();
    scene.script("bots/crasher", "echo ready; read move; echo 'secret <b>log</b>' >&2; exit 3");
    scene.script("bots/talker", &format!("echo ready; read move; echo '<i>hi</i> {home}'; cat"));
    scene.write("bots/unstartable", format!("#!{home}missing\n"));
    scene.shell("chmod +x bots/unstartable");
    scene.write("bots/unbuilt/Makefile", format!("player:\n\techo error: secret {home}; false\n"));
    let quoted = MARKUP.replace('"', "\"\"");
    scene.write(
        "roster.csv",
        format!(
            "name,path\n\"{quoted}\",bots/talker\ncrasher,bots/crasher\n\
             unstartable,bots/unstartable\nunbuilt,bots/unbuilt\n"
        ),
    );
    scene.run("tournament roster.csv SimplePlayer --games-per-pair 1 --out r").succeeded();
}

/// The id of a game in `r` between these two teams.
fn game_between(scene: &Scene, names: [&str; 2]) -> String {
    let has = |game: &Value, name| (0..2).any(|seat| game["players"][seat]["name"] == name);
    let found = scene.games("r").into_iter().find(|game| names.iter().all(|&name| has(game, name)));
    id(&found.unwrap()).into()
}

fn id(game: &Value) -> &str {
    game["id"].as_str().unwrap()
}
