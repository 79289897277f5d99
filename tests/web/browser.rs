//! Headless Chromium, driven by `chromedriver` from the PATH.

use std::process::Command;
use std::time::Duration;

use rustix::process::{Signal, geteuid, kill_process_group};
use serde_json::{Value, json};

use crate::common::{Background, Scene, holds_within, wait_until};
use crate::http::request;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
                     --disable-background-networking --disable-component-update \
                     --window-size=1280,900";
const PATIENCE: Duration = Duration::from_secs(60);

/// WebDriver's codes for keys.
pub mod key {
    pub const TAB: &str = "\u{e004}";
    pub const ENTER: &str = "\u{e007}";
    pub const ESCAPE: &str = "\u{e00c}";
    pub const END: &str = "\u{e010}";
    pub const HOME: &str = "\u{e011}";
    pub const LEFT: &str = "\u{e012}";
    pub const RIGHT: &str = "\u{e014}";
}

pub struct Browser {
    driver: Background,
    address: String,
    session: String,
    _profile: Scene,
}

impl Browser {
    pub fn open(link: &str) -> Browser {
        let profile = Scene::new();
        let mut command = profile.inside(Command::new("chromedriver"));
        let driver = Background::start(command.arg("--port=0").env("TMPDIR", profile.path("")));
        let port = || {
            let said = driver.stdout();
            Some(said.split_once("successfully on port ")?.1.split_once('.')?.0.to_owned())
        };
        wait_until("chromedriver started", || port().is_some());
        let address = format!("127.0.0.1:{}", port().unwrap());
        let mut browser = Browser { driver, address, session: String::new(), _profile: profile };

        let root_flag = geteuid().is_root().then_some("--no-sandbox");
        let flags: Vec<_> = FLAGS.split(' ').chain(root_flag).collect();
        let wanted = json!({"goog:chromeOptions": {"args": flags}, "goog:loggingPrefs": {"browser": "SEVERE"}});
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session = format!("/{}", session["sessionId"].as_str().unwrap());
        browser.visit(link);
        browser
    }

    #[track_caller]
    fn post(&self, command: &str, body: Value) -> Value {
        let path = format!("/session{}{command}", self.session);
        request(&self.address, "POST", &path, &[], &body.to_string()).json()["value"].take()
    }

    pub fn visit(&self, link: &str) {
        self.post("/url", json!({"url": link}));
    }

    pub fn reload(&self) {
        self.post("/refresh", json!({}));
    }

    #[track_caller]
    pub fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    /// The text of every element that matches.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        serde_json::from_value(self.evaluate(&format!("{all}.map(one => one.textContent)")))
            .unwrap()
    }

    #[track_caller]
    pub fn expect(&self, what: &str, condition: impl FnMut() -> bool) {
        let held = holds_within(PATIENCE, condition);
        assert!(
            held,
            "never saw {what} in {}\n{:?}",
            self.evaluate("document.body.innerText"),
            self.errors()
        );
    }

    #[track_caller]
    pub fn expect_text(&self, selector: &str, text: &str) {
        let is_there = || self.texts(selector).iter().any(|found| found.contains(text));
        self.expect(&format!("{text:?} in {selector}"), is_there);
    }

    #[track_caller]
    pub fn expect_count(&self, selector: &str, count: usize) {
        self.expect(&format!("{count} of {selector}"), || self.texts(selector).len() == count);
    }

    /// Clicks with the mouse in the middle of the first element that matches.
    #[track_caller]
    pub fn click(&self, selector: &str) {
        let found = self.element(selector);
        let element = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.post(&format!("/element/{element}/click"), json!({}));
    }

    #[track_caller]
    fn element(&self, selector: &str) -> Value {
        self.expect_text(selector, "");
        self.post("/element", json!({"using": "css selector", "value": selector}))
    }

    /// Clicks twice at a person's speed, so that the page can change between the clicks.
    pub fn double_click(&self, selector: &str) {
        let [down, up] =
            ["pointerDown", "pointerUp"].map(|kind| json!({"type": kind, "button": 0}));
        let aim = json!({"type": "pointerMove", "origin": self.element(selector), "x": 0, "y": 0});
        let actions = json!([aim, down, up, {"type": "pause", "duration": 150}, down, up]);
        self.post(
            "/actions",
            json!({"actions": [{"type": "pointer", "id": "mouse", "actions": actions}]}),
        );
    }

    /// Fakes a tab in the background, which a headless browser does not have.
    pub fn pretend_hidden(&self, is_hidden: bool) {
        let property = format!("{{ value: {is_hidden}, configurable: true }}");
        self.evaluate(&format!("Object.defineProperty(document, 'hidden', {property}).dispatchEvent(new Event('visibilitychange'))"));
    }

    pub fn press(&self, keys: &[&str]) {
        let stroke = |key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let strokes: Vec<_> = keys.iter().flat_map(stroke).collect();
        self.post(
            "/actions",
            json!({"actions": [{"type": "key", "id": "keys", "actions": strokes}]}),
        );
    }

    /// Emulates a screen, which may be of a size that a desktop window cannot have.
    pub fn resize(&self, width: u32, height: u32) {
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.tell_devtools("Emulation.setDeviceMetricsOverride", size);
    }

    /// Runs a script in every later page, before the page's own scripts.
    pub fn preload(&self, script: &str) {
        self.tell_devtools("Page.addScriptToEvaluateOnNewDocument", json!({"source": script}));
    }

    fn tell_devtools(&self, command: &str, parameters: Value) {
        self.post("/goog/cdp/execute", json!({"cmd": command, "params": parameters}));
    }

    /// The page's exceptions, and whatever the content security policy stopped.
    pub fn errors(&self) -> Vec<Value> {
        let log = self.post("/se/log", json!({"type": "browser"}));
        log.as_array()
            .unwrap()
            .iter()
            .filter(|entry| entry["source"] != "network")
            .cloned()
            .collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = kill_process_group(self.driver.pid(), Signal::KILL);
    }
}
