//! The Generic Game Format of Othello servers and NBoard: `(;GM[Othello]...B[f5//1.2]W[d6];)`.

use std::fmt;
use std::time::Duration;

use super::rules::Move;
use crate::text::printable;

const START: &str = "---------------------------O*------*O--------------------------- *";

/// A game from the usual start. It displays as one line of GGF.
#[derive(Default)]
pub struct Record<'a> {
    /// Black, then White.
    pub names: [&'a str; 2],
    /// Each side's time for the whole game.
    pub clock: Option<Duration>,
    /// `None` while the game goes on.
    pub ending: Option<Ending>,
    /// Every move, passes included, with the seconds that it took if they are known.
    pub moves: Vec<(Move, Option<f64>)>,
}

/// Each holds Black's margin in discs.
#[derive(Clone, Copy)]
pub enum Ending {
    PlayedOut(i32),
    Timeout(i32),
    /// Any other forfeit, which GGF can only call a resignation.
    Forfeit(i32),
}

impl fmt::Display for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [black, white] = self.names.map(escaped);
        write!(f, "(;GM[Othello]PC[testgame]PB[{black}]PW[{white}]")?;
        if let Some(clock) = self.clock {
            let seconds = clock.as_millis().div_ceil(1000);
            write!(f, "TI[{}:{:02}]", seconds / 60, seconds % 60)?;
        }
        f.write_str("TY[8]")?;
        match self.ending {
            Some(Ending::PlayedOut(margin)) => write!(f, "RE[{margin:+}.000]")?,
            Some(Ending::Timeout(margin)) => write!(f, "RE[{margin:+}.000:t]")?,
            Some(Ending::Forfeit(margin)) => write!(f, "RE[{margin:+}.000:r]")?,
            None => f.write_str("RE[?]")?,
        }
        write!(f, "BO[8 {START}]")?;
        for (side, (played, seconds)) in ['B', 'W'].iter().cycle().zip(&self.moves) {
            match played {
                Move::Place(square) => write!(f, "{side}[{square}")?,
                Move::Pass => write!(f, "{side}[PA")?,
            }
            if let Some(seconds) = seconds {
                write!(f, "//{seconds:.3}")?;
            }
            f.write_str("]")?;
        }
        f.write_str(";)")
    }
}

/// Engines end a value at the first `]` and know no escapes, so look-alikes stand in.
fn escaped(name: &str) -> String {
    printable(name).replace('[', "(").replace(']', ")").replace('\\', "/").replace(';', ",")
}
