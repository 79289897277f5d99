//! The arguments of every command that reads a results folder.

use std::path::PathBuf;

use anyhow::Result;

use crate::runner::play::open_round;
use crate::store::Ledger;

#[derive(clap::Args)]
pub struct ResultsArgs {
    /// The results folder
    pub dir: PathBuf,

    /// One round of a ladder [default: the latest]
    #[arg(long, value_name = "N")]
    round: Option<u32>,
}

impl ResultsArgs {
    pub fn open(&self) -> Result<Ledger> {
        open_round(&self.dir, self.round)
    }

    /// Opens the ledger and never frees it. Freeing a large ledger would only delay the exit.
    pub fn open_leaked(&self) -> Result<&'static Ledger> {
        Ok(Box::leak(Box::new(self.open()?)))
    }
}
