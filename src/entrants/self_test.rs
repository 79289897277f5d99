//! The test that a course's own Makefile holds, such as CS2's test of minimax.

use anyhow::Result;

use super::{Workshop, find};
use crate::model::spec::{Access, Launch};
use crate::model::tournament::Entrant;
use crate::support::input::read_text;
use crate::support::text::quote;

impl Workshop<'_> {
    /// `None` if the entrant has no such test. The inner error says how it failed.
    pub fn self_test(&self, entrant: &Entrant) -> Result<Option<Result<(), String>>> {
        let (Some(test), Launch::Program(program)) =
            (&self.game.info().self_test, &entrant.contestant.launch)
        else {
            return Ok(None);
        };
        let folder = self.root.join(&program.folder);
        let recipes = find::makefile(&folder)
            .and_then(|makefile| read_text(&makefile).ok())
            .unwrap_or_default();
        let is_target = |line: &str| {
            line.split_once(':').is_some_and(|(target, _)| target.trim_end() == test.target)
        };
        // Only a copy may be built in.
        if program.access != Access::Private || !recipes.lines().any(is_target) {
            return Ok(None);
        }
        let mut bench = self.bench(folder);
        let output = match bench.run(&["make", test.target], &[])? {
            Ok(_) => bench.run(&[&format!("./{}", test.target)], &[])?,
            failure => failure,
        };
        let cause = match output {
            Ok(output) if output.lines().any(|line| line.starts_with(test.success)) => {
                return Ok(Some(Ok(())));
            }
            Ok(output) => format!(
                "it printed {}",
                quote(output.trim_end().lines().last().unwrap_or_default())
            ),
            Err(cause) => cause,
        };
        Ok(Some(Err(format!("{} failed: {cause}; {}", test.target, test.fix))))
    }
}
