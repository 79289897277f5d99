//! Exports the pages as a static site, which needs no server. `draft.rs` puts it in place.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::assets;
use super::content::{About, DocumentId, json};
use super::documents::Documents;
use super::draft::{DATA, SiteDraft};
use super::evaluation::Study;
use super::overview::by_name;
use super::publication::Publication;
use crate::process::{Cores, yield_to_everyone};
use crate::report::progress::SharedProgress;
use crate::store::Ledger;
use crate::support::{refuse, slug, threads};

/// The checksums of `index.html` and the assets, which tell a file that an export wrote from one
/// that a person edited. They lie among the documents, and so are replaced in the same step.
const CHECKSUMS: &str = "written.json";

/// Writes the site to `out`. Returns the files that were left as they are, because a person may
/// have edited them.
pub fn write_site(
    ledger: Ledger,
    out: &Path,
    publication: Publication,
    graphs: bool,
) -> Result<Vec<PathBuf>> {
    let mut documents = Documents::new(ledger, publication)?;
    let about = documents.about()?;
    if graphs && !about.has_graphs {
        let game = &documents.ledger.game().info().name;
        refuse!("{game} has no evaluation; leave out --graphs");
    }
    let page = front_page(&about.title, &documents);
    let pool = threads::pool(None)?;
    let draft = SiteDraft::begin(out)?;
    let data = draft.folder.join(DATA);
    write_document(&data, "about", &json(&About { has_graphs: graphs, ..about })?)?;
    let shared = [
        ("overview", DocumentId::Overview),
        ("crosstable", DocumentId::Crosstable),
        ("history", DocumentId::History),
    ];
    for (name, which) in shared {
        write_document(&data, name, &documents.document(which)?.unwrap_or_default())?;
    }
    let studies = if graphs { &Study::ALL[..] } else { &[] };
    for folder in ["teams", "replays"].into_iter().chain(studies.iter().map(|one| one.folder())) {
        fs::create_dir(data.join(folder))
            .with_context(|| format!("cannot write {}", data.display()))?;
    }
    pool.install(|| {
        let games = documents.ledger.counted_by_team();
        by_name(&documents.ledger).par_iter().enumerate().try_for_each(|(place, &team)| {
            write_document(&data, &format!("teams/{place}"), &documents.game_list(&games[team])?)
        })?;
        write_games(&documents, &data, studies)
    })?;
    // Edits are looked for last, since a person may make one while a long export runs.
    publish_keeping_edits(draft, out, page)
}

/// Adds the front page and the assets to the draft, and publishes it. Returns the edited files.
fn publish_keeping_edits(draft: SiteDraft, out: &Path, page: String) -> Result<Vec<PathBuf>> {
    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    let stored = fs::read(out.join(DATA).join(CHECKSUMS)).unwrap_or_default();
    let mut checksums: BTreeMap<String, u32> = serde_json::from_slice(&stored).unwrap_or_default();
    let (mut outdated, mut edited) = (Vec::new(), Vec::new());
    let assets = assets::files().map(|(name, _, text)| (name, text));
    for (name, text) in assets.into_iter().chain([("index.html", page)]) {
        let (path, new) = (out.join(name), crc32fast::hash(text.as_bytes()));
        let found = match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            read => Some(crc32fast::hash(&read.with_context(|| cannot_write(&path))?)),
        };
        if let Some(found) = found.filter(|&found| found != new) {
            // An export can be killed after it publishes the checksums and before it replaces the
            // file, so the checksum of the file that is being replaced is recorded too.
            let before = format!("{name} before");
            let is_recorded = [name, &before].iter().any(|&key| checksums.get(key) == Some(&found));
            if !is_recorded || path.is_symlink() {
                edited.push(path);
                continue;
            }
            checksums.insert(before, found);
        }
        checksums.insert(name.into(), new);
        if found != Some(new) {
            fs::write(draft.folder.join(name), text).with_context(|| cannot_write(&path))?;
            outdated.push(name);
        }
    }
    fs::write(draft.folder.join(DATA).join(CHECKSUMS), serde_json::to_vec(&checksums)?)
        .with_context(|| cannot_write(out))?;
    draft.publish(&outdated).with_context(|| cannot_write(out))?;
    Ok(edited)
}

fn write_games(documents: &Documents, data: &Path, studies: &[Study]) -> Result<()> {
    let (games, cores) = (documents.ledger.counted_of(None), Cores::allowed());
    let progress = SharedProgress::start(games.len());
    games.into_par_iter().try_for_each(|game| {
        if !game.id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
            refuse!(
                "the id of game {} is damaged; restore the journal from a backup",
                slug(&game.id)
            );
        }
        progress.count_game();
        write_document(data, &format!("replays/{}", game.id), &json(&documents.replay(game)?)?)?;
        for study in studies {
            yield_to_everyone();
            let found = study.of(&documents.record(game)?, &cores).unwrap_or("null".into());
            write_document(data, &format!("{}/{}", study.folder(), game.id), &found)?;
        }
        Ok(())
    })
}

/// Writes a document as a script, since a page at a `file:` URL cannot fetch JSON.
fn write_document(data: &Path, name: &str, json: &[u8]) -> Result<()> {
    // `<` occurs only inside strings. Escaping it keeps the file harmless if it is served as HTML.
    let json = str::from_utf8(json)?.replace('<', r"\u003c");
    let path = data.join(format!("{name}.js"));
    fs::write(&path, format!("document.currentScript.data = {json};\n"))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// The front page, with the standings as plain HTML for a browser without JavaScript.
fn front_page(title: &str, documents: &Documents) -> String {
    let standings = documents.standings();
    let (rows, has_estimates) = (standings.shown_rows(), standings.has_estimates());
    let rows = rows.iter().map(|row| {
        let rank = match row.estimate {
            Some(estimate) => estimate.to_string(),
            None if has_estimates => "-".into(),
            None => row.rank.to_string(),
        };
        format!("<tr><td>{rank}</td><td>{}</td><td>{}</td></tr>\n", escaped(&row.name), row.points)
    });
    let rows: String = rows.collect();
    let rank = if has_estimates { "Estimated rank" } else { "Rank" };
    let table =
        format!("<table><tr><th>{rank}</th><th>Team</th><th>Points</th></tr>\n{rows}</table>");
    assets::PAGE
        .replacen("<html ", &format!("<html data-folder=\"{DATA}\" "), 1)
        .replacen("<title>testgame", &format!("<title>{}", escaped(title)), 1)
        .replacen("</noscript>", &format!("{table}</noscript>"), 1)
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
