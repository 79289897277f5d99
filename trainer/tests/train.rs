//! The trainer, run as a maintainer would run it.

use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;
use std::{fs, io};

use flate2::read::DeflateDecoder;

/// Runs the trainer. If it fails, the error is what it printed.
fn train(folder: &Path, line: &str) -> Result<(), String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_testgame-trainer"));
    let output = command.args(line.split(' ')).current_dir(folder).output().unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8(output.stderr).unwrap()) }
}

#[test]
fn a_seed_gives_the_same_weights_with_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let shipped: [&[u8]; 2] = [
        include_bytes!("../../bots/data/weights.bin"),
        include_bytes!("../../bots/data/network.bin"),
    ];
    let unpacked =
        |packed: &[u8]| io::copy(&mut DeflateDecoder::new(packed), &mut io::sink()).unwrap();
    for (kind, shipped) in
        ["weights --generations 2", "network --games 25"].into_iter().zip(shipped)
    {
        let made_with = |options: &str| {
            // Saved games would be read, and not played by these threads.
            _ = fs::remove_dir_all(folder.path().join("target"));
            train(folder.path(), &format!("{kind} {options} --out w --force")).unwrap();
            fs::read(folder.path().join("w")).unwrap()
        };
        let weights = made_with("--threads 1");
        assert!(weights == made_with("--threads 3"));
        assert!(weights != made_with("--seed 2"));
        assert_eq!(unpacked(&weights), unpacked(shipped));
    }
    assert!(shipped.concat().len() <= 4_000_000);
}

#[test]
fn a_stopped_run_goes_on_from_its_saved_games_but_never_from_those_of_another_seed() {
    let folder = tempfile::tempdir().unwrap();
    let made_with = |options: &str| {
        let line = format!("network --games 10 --saved-games saved {options} --out w --force");
        train(folder.path(), &line).unwrap();
        fs::read(folder.path().join("w")).unwrap()
    };
    let saved = |name: &str| folder.path().join("saved").join(name);
    let first_batch = || fs::metadata(saved("games-0-10")).unwrap().ino();
    let whole = made_with("--seed 1");
    let before = first_batch();
    fs::remove_file(saved("games-30-40")).unwrap();
    assert!(made_with("--seed 1") == whole);
    assert_eq!(first_batch(), before, "the saved games were played again");

    made_with("--seed 2");
    assert_ne!(first_batch(), before, "another seed's games were used");
}

#[test]
fn the_trainer_makes_a_book_and_openings_and_replaces_no_file_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let train = |line| train(folder.path(), line);
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    train("book --moves 3 --depth 4 --out book").unwrap();
    let book = read("book");
    assert!(book.starts_with(": d3 c4 f5 e6\n") && book.lines().count() >= 3, "{book}");

    let said = train("openings --count 3 --out book").unwrap_err();
    assert!(said.contains("book exists") && said.contains("--force"), "{said}");
    assert!(train("openings --count 3 --out nowhere/file").unwrap_err().contains("cannot write"));
    assert_eq!(read("book"), book);

    train("openings --count 3 --out openings").unwrap();
    let openings = read("openings");
    assert_eq!(openings.lines().filter(|line| line.len() == 16).collect::<HashSet<_>>().len(), 3);
}
