//! The contest of `testgame tournament`, in which a team's work changes only when the staff ask.

use std::path::Path;

use anyhow::Result;

use super::class_settings;
use super::contest::{Contest, Run};
use super::enrolment::Enrolment;
use super::reruns::{RerunRequest, check_later_rounds};
use crate::entrants::read::EntrantReader;
use crate::model::{ClassSettings, Policy, Tournament};
use crate::runner::event::Reporter;
use crate::store::Ledger;
use crate::support::{refuse, shell_word};

pub struct PlainTournament {
    /// Teams to build and play again, each as a name or as `NAME=PATH`.
    pub reruns: Vec<String>,
    /// Games to play again, or a rerun to take back.
    pub rerun_request: Option<RerunRequest>,
    /// Whether a rerun may have a Swiss's later rounds paired again.
    pub pair_again: bool,
    /// The class settings of a command that names no entrants. They are meant for the teams in
    /// `reruns`, so those lose their own values even where the typed ones are the class's.
    pub settings_for_reruns: ClassSettings,
}

impl Contest for PlainTournament {
    fn policy(&self) -> Policy {
        Policy::TOURNAMENT
    }

    fn amend(&self, out: &Path, mut stored: Option<Tournament>) -> Result<Option<Tournament>> {
        let Some(tournament) = &mut stored else {
            if self.rerun_request.is_some() || !self.reruns.is_empty() {
                refuse!(
                    "{} holds no tournament to rerun a team or a game in; check --out",
                    out.display()
                );
            }
            return Ok(None);
        };
        if let Some(request) = &self.rerun_request {
            *tournament = request.applied_to(&Ledger::open(out)?)?;
        }
        for name in &self.reruns {
            if let Some(at) = tournament.named(name) {
                let origin = &mut tournament.entrants[at].origin;
                class_settings::end_exceptions(origin, &self.settings_for_reruns);
            }
        }
        Ok(stored)
    }

    fn enrol(
        &self,
        run: Run,
        own_settings: &ClassSettings,
        reader: &mut EntrantReader,
        reporter: &dyn Reporter,
    ) -> Result<Enrolment> {
        let Run { arguments, out, stored, .. } = run;
        let changes_teams = !arguments.is_empty()
            || !self.reruns.is_empty()
            || matches!(self.rerun_request, Some(RerunRequest::Undo(_)));
        if changes_teams && stored.is_some_and(|stored| stored.ladder.is_some()) {
            refuse!(
                "{} is a ladder, whose teams change only with its rounds; run `testgame ladder --out {}`",
                out.display(),
                shell_word(out)
            );
        }
        let enrolment =
            Enrolment::read(arguments, &self.reruns, own_settings, out, stored, reader)?;
        let has_rerun = !self.reruns.is_empty() || self.rerun_request.is_some();
        let has_rounds = |stored: &&Tournament| !stored.settings.schedule.kind().has_fixed_pairs();
        let rebuilt: Vec<_> = enrolment.changes.iter().filter_map(|one| one.replaces).collect();
        if let Some(amended) =
            stored.filter(has_rounds).filter(|_| has_rerun || !rebuilt.is_empty())
        {
            // A waiting team is tried again unasked, and that must not keep a run from going on.
            let pair_again = self.pair_again || !has_rerun;
            check_later_rounds(&Ledger::open(out)?, amended, &rebuilt, pair_again, reporter)?;
        }
        Ok(enrolment)
    }
}
