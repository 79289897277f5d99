//! Shows what was understood of the entrants, before anything is built.

use crate::entrants::read::Account;
use crate::support::output::warn;
use crate::support::text::{list, quote};

pub fn print(account: &Account) {
    if !account.undated.is_empty() {
        let names = list(account.undated.iter().map(quote));
        warn(&format!("the deadline is not applied without a git history: {names}"));
    }
}
