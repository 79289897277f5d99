//! Says which games each worker on a cluster plays.
//!
//! A [`Batch`] is a few waves of pieces, with one piece for each worker in each wave. The scheduler
//! starts them in order. The first worker to start in a wave shares out that wave's games, so that
//! it can use the times of the games so far. Only the journals say what is done, so a piece that is
//! lost or played twice does no harm.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result};

use super::split::{Wave, split};
use crate::runner::play::priority::Priorities;
use crate::schedule::Fixture;
use crate::store::Ledger;
use crate::support::files::remove_folder;

const MOST_WAVES: usize = 4;
/// The folder of the workers' logs, within the results folder.
pub const LOGS: &str = "cluster";
const FOLDER: &str = "pieces";

/// The pieces that are submitted to the scheduler together.
#[derive(Clone, Copy)]
pub struct Batch {
    id: usize,
    /// How many pieces run at once.
    pub workers: usize,
    waves: usize,
    /// A round that opens after this one is left to the next batch.
    last_round: usize,
}

#[derive(Clone, Copy)]
pub struct Piece {
    batch: Batch,
    pub index: usize,
}

impl Batch {
    /// `missing` must not be empty. The scheduler takes at most `most_pieces` in one batch.
    pub fn new(
        results: &Path,
        missing: &[Fixture],
        workers: usize,
        most_pieces: usize,
    ) -> Result<Batch> {
        let workers = workers.min(missing.len()).max(1);
        let waves = missing.len().div_ceil(workers).min(most_pieces / workers).clamp(1, MOST_WAVES);
        let last_round = missing.iter().map(|game| game.round).max().unwrap_or(0) as usize;
        let folder = results.join(LOGS).join(FOLDER);
        _ = remove_folder(&folder);
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot write to {}", folder.display()))?;
        Ok(Batch { id: rand::random::<u32>() as usize, workers, waves, last_round })
    }

    pub fn pieces(&self) -> usize {
        self.workers * self.waves
    }

    /// The flag that gives a worker the piece `index`, which may be a shell variable.
    pub fn argument(&self, index: impl Display) -> String {
        let Batch { id, workers, waves, last_round } = self;
        format!("--piece {id}/{workers}/{waves}/{last_round}/{index}")
    }

    fn file(&self, results: &Path, wave: usize) -> PathBuf {
        results.join(LOGS).join(FOLDER).join(format!("{}-{wave}.json", self.id))
    }

    fn wave_after(&self, earlier: &[Wave], ledger: &Ledger) -> Result<Wave> {
        let file = self.file(&ledger.folder().path, earlier.len());
        let stored = || serde_json::from_slice(&fs::read(&file).ok()?).ok();
        if let Some(wave) = stored() {
            return Ok(wave);
        }
        let dealt: HashSet<_> = earlier.iter().flatten().flat_map(|(_, games)| games).collect();
        let is_left = |game: &Fixture| {
            game.round as usize <= self.last_round
                && ledger.is_missing(*game)
                && !dealt.contains(game)
        };
        let left = ledger.plan().fixtures().filter(is_left).collect();
        let is_last = earlier.len() + 1 >= self.waves;
        let wave = split(left, earlier, self.workers, is_last, &Priorities::of(ledger));
        let mut draft = tempfile::Builder::new();
        let mut draft = draft
            .permissions(fs::Permissions::from_mode(0o666))
            .tempfile_in(file.with_file_name(""))?;
        draft.write_all(&serde_json::to_vec(&wave)?)?;
        // If another worker has stored this wave meanwhile, its version stands.
        Ok(draft.persist_noclobber(&file).err().and_then(|_| stored()).unwrap_or(wave))
    }
}

impl Piece {
    pub fn games(&self, ledger: &Ledger) -> Result<Vec<Fixture>> {
        let (mut waves, workers) = (Vec::new(), self.batch.workers);
        while waves.len() <= self.index / workers {
            let wave = self.batch.wave_after(&waves, ledger);
            waves.push(wave.context("cannot share out the games")?);
        }
        Ok(waves[self.index / workers].swap_remove(self.index % workers).1)
    }
}

impl FromStr for Piece {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Piece, &'static str> {
        let numbers: Vec<usize> = text.split('/').map_while(|number| number.parse().ok()).collect();
        match numbers[..] {
            [id, workers @ ..=1_000_000, waves @ ..=MOST_WAVES, last_round, index]
                if index < workers * waves =>
            {
                Ok(Piece { batch: Batch { id, workers, waves, last_round }, index })
            }
            _ => Err("testgame writes this itself; give --shard"),
        }
    }
}
