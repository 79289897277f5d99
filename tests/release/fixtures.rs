//! What the release wrote, and how today's output is compared with it.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::common::Scene;

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path within `tests/data/format-1`, whose `make.sh` tells each folder's story.
pub fn format_1(path: &str) -> PathBuf {
    in_project("tests/data/format-1").join(path)
}

pub fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()))
}

/// Every JSON document in a text.
pub fn documents(text: &str) -> Vec<Value> {
    serde_json::Deserializer::from_str(text).into_iter().map(Result::unwrap).collect()
}

/// The names of the release's results folders.
pub fn folders() -> Vec<String> {
    let entries = fs::read_dir(format_1("folders")).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    assert!(!names.is_empty());
    names
}

pub fn copy_in(scene: &Scene, from: &Path, to: &str) {
    let from = shlex::try_quote(from.to_str().unwrap()).unwrap();
    scene.shell(&format!("cp -R {from} {to}"));
}

/// A scene with the course's submissions, and with copies of these results folders.
pub fn scene_with(folders: &[impl AsRef<str>]) -> Scene {
    let scene = Scene::new();
    copy_in(&scene, &format_1("course/."), ".");
    for name in folders.iter().map(AsRef::as_ref) {
        copy_in(&scene, &format_1("folders").join(name), name);
    }
    scene
}

/// Whether `now` has all that `then` had, since a later release may add fields.
pub fn keeps(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| keeps(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| keeps(now, then))
        }
        _ => now == then,
    }
}

#[track_caller]
pub fn assert_keeps(now: &Value, then: &Value, what: &str) {
    assert!(keeps(now, then), "{what}\nis now {now}\nbut was {then}");
}
