//! Writes the pages as files that need no server.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::content::{About, Document, json};
use super::documents::Documents;
use super::overview::by_name;
use super::own_files::{Edited, OwnFiles};
use super::publication::Publication;
use super::{assets, evaluation};
use crate::process::{Cores, yield_to_everyone};
use crate::report::progress::SharedProgress;
use crate::store::Ledger;
use crate::support::refusal::refuse;
use crate::support::text::slug;
use crate::support::{files, threads};

/// Holds the documents, and marks a folder as a site that may be written over.
const DATA: &str = "testgame-data";

/// Writes the site to `out`, and returns the path of its front page and any files that had been edited.
pub fn write_site(
    ledger: Ledger,
    out: &Path,
    publication: Publication,
    graphs: bool,
) -> Result<(PathBuf, Vec<Edited>)> {
    let mut documents = Documents::new(ledger, publication)?;
    let about = documents.about()?;
    if graphs && !about.has_graphs {
        let game = documents.ledger.game.info().name;
        refuse!("{game} has no evaluation; leave out --graphs");
    }
    let (pool, data) = (threads::pool(None)?, out.join(DATA));
    if !data.is_dir() {
        files::claim_empty_folder(out)?;
    }
    let mut own_files = OwnFiles::read(&data);
    // An earlier export may have had logs, or games that no longer count.
    files::remove_folder(&data).with_context(|| format!("cannot clear {}", data.display()))?;

    let page = [("index.html", front_page(&about.title, &documents))];
    let mut edited = Vec::new();
    for (name, text) in
        assets::files().map(|asset| (asset.name, asset.text)).into_iter().chain(page)
    {
        edited.extend(own_files.write(out, name, &text)?);
    }
    own_files.store(&data)?;
    write_document(&data, "about", &json(&About { has_graphs: graphs, ..about })?)?;
    let shared = [
        ("overview", Document::Overview),
        ("crosstable", Document::Crosstable),
        ("history", Document::History),
    ];
    for (name, which) in shared {
        write_document(&data, name, &documents.document(which)?.unwrap_or_default())?;
    }
    for folder in ["teams", "replays"].into_iter().chain(graphs.then_some("graphs")) {
        fs::create_dir(data.join(folder))
            .with_context(|| format!("cannot write {}", data.display()))?;
    }
    pool.install(|| {
        let games = documents.ledger.counted_by_team();
        by_name(&documents.ledger).par_iter().enumerate().try_for_each(|(place, &team)| {
            write_document(&data, &format!("teams/{place}"), &documents.game_list(&games[team])?)
        })?;
        write_games(&documents, &data, graphs)
    })?;
    Ok((out.join("index.html"), edited))
}

fn write_games(documents: &Documents, data: &Path, graphs: bool) -> Result<()> {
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
        if graphs {
            yield_to_everyone();
            let graph = evaluation::graph(&documents.record(game)?, &cores);
            write_document(data, &format!("graphs/{}", game.id), &json(&graph)?)?;
        }
        Ok(())
    })
}

/// Writes a document as a script, since a page at a `file:` URL cannot fetch JSON.
fn write_document(data: &Path, name: &str, json: &[u8]) -> Result<()> {
    // `<` occurs only inside strings. Escaping it keeps the file harmless if it is served as HTML.
    let (json, path) =
        (str::from_utf8(json)?.replace('<', r"\u003c"), data.join(format!("{name}.js")));
    fs::write(&path, format!("document.currentScript.data = {json};\n"))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// The front page, with the standings as plain HTML for a browser without JavaScript.
fn front_page(title: &str, documents: &Documents) -> String {
    let rows = documents.rows().iter().map(|row| {
        let name = escaped(&row.name);
        format!("<tr><td>{}</td><td>{name}</td><td>{}</td></tr>\n", row.rank, row.points)
    });
    let rows: String = rows.collect();
    let table =
        format!("<table><tr><th>Rank</th><th>Team</th><th>Points</th></tr>\n{rows}</table>");
    assets::PAGE
        .replacen("<html ", &format!("<html data-folder=\"{DATA}\" "), 1)
        .replacen("<title>testgame", &format!("<title>{}", escaped(title)), 1)
        .replacen("</noscript>", &format!("{table}</noscript>"), 1)
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
