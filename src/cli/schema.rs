//! `testgame schema`: the JSON Schema of a document, made from the type that writes it.

use anyhow::Result;
use clap::ValueEnum;
use schemars::generate::SchemaSettings;

use crate::model::GameRecord;
use crate::standings::Standings;
use crate::support::output::print_json;

/// Print the JSON Schema of the standings or of a game record
#[derive(clap::Args)]
pub struct Args {
    /// The document to describe
    document: Document,
}

#[derive(Clone, Copy, ValueEnum)]
enum Document {
    Standings,
    Game,
}

pub fn run(args: Args) -> Result<()> {
    let generator = SchemaSettings::default().for_serialize().into_generator();
    print_json(&match args.document {
        Document::Standings => generator.into_root_schema_for::<Standings>(),
        Document::Game => generator.into_root_schema_for::<GameRecord>(),
    })
}
