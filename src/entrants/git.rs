//! Fetches a git repository as it stood at a commit or a deadline.

use std::path::Path;
use std::str::FromStr;

use anyhow::Result;

use super::workshop::Bench;
use super::{Source, Submission};
use crate::support::files;
use crate::support::text::quote;

#[derive(Clone, Debug)]
pub struct Repository {
    url: String,
    commit: Option<String>,
    deadline: Option<Deadline>,
}

/// A moment in the one form that git cannot misread. Without a zone it is local time.
#[derive(Clone, Debug, PartialEq)]
pub struct Deadline(String);

impl FromStr for Deadline {
    type Err = String;

    fn from_str(text: &str) -> Result<Deadline, String> {
        let typed = text.trim().to_ascii_uppercase();
        let typed =
            typed.replacen(' ', if typed.contains('T') { "" } else { "T" }, 1).replace(' ', "");
        // A day lasts to its end, and so does a minute.
        let full = match typed.split_once('T').map(|(_, time)| time.as_bytes().get(5)) {
            None => format!("{typed}T23:59:59"),
            Some(Some(b':')) => typed,
            Some(_) => typed
                .split_at_checked(16)
                .map(|(minute, zone)| format!("{minute}:59{zone}"))
                .unwrap_or_default(),
        };
        match full.parse::<toml::value::Datetime>() {
            Ok(moment) if moment.date.is_some_and(|date| (1971..2100).contains(&date.year)) => {
                Ok(Deadline(full))
            }
            _ => Err(format!(
                "{} is not a deadline; write it like 2026-03-09, 2026-03-09 17:00 or 2026-03-09T17:00-08:00 (in a spreadsheet, as text)",
                quote(text)
            )),
        }
    }
}

/// A URL, or a folder with `#COMMIT`.
pub fn is_repository(text: &str, base: &Path) -> bool {
    let schemes = ["https://", "http://", "ssh://", "git://", "file://", "git@"];
    let is_local = |(folder, _)| {
        [".git", "HEAD"].iter().any(|sign| base.join::<&str>(folder).join(sign).exists())
    };
    schemes.iter().any(|start| text.starts_with(start))
        || text.split_once('#').is_some_and(is_local)
}

/// `URL#COMMIT` also pins it.
pub fn submission(
    url: &str,
    base: &Path,
    commit: Option<String>,
    deadline: Option<Deadline>,
) -> Submission {
    let (url, commit) =
        url.split_once('#').map_or((url, commit), |(url, pin)| (url, Some(pin.into())));
    let local = base.join(url.strip_prefix("file://").unwrap_or(url)).canonicalize().ok();
    let name = url
        .trim_end_matches('/')
        .rsplit(['/', ':'])
        .next()
        .unwrap_or(url)
        .trim_end_matches(".git")
        .to_owned();
    let url = local.as_ref().map_or(url.into(), |folder| folder.display().to_string());
    let mut submission =
        Submission::new(name, Source::Git(Repository { url: url.clone(), commit, deadline }));
    submission.origin.place = url;
    submission.origin.private_paths.extend(local);
    submission
}

impl Repository {
    /// `None` unless the folder is a clone.
    pub fn cloned_in(folder: &Path, deadline: &Deadline) -> Option<Repository> {
        let (url, deadline) = (folder.display().to_string(), Some(deadline.clone()));
        folder.join(".git").exists().then_some(Repository { url, commit: None, deadline })
    }

    /// What was asked for, not what was found: a push during the night must not stop a resume.
    pub fn request(&self) -> String {
        let deadline = self.deadline.as_ref().map_or("", |deadline| &deadline.0);
        format!("{} {} {deadline}", self.url, self.commit.as_deref().unwrap_or_default())
    }

    /// Fills the bench's empty folder, and gives the commit. The inner error is the repository's.
    pub fn fetch(&self, bench: &mut Bench) -> Result<Result<String, String>> {
        let mut git = |arguments: &[&str]| {
            bench.run_trusted(&[&["git", "-c", "advice.detachedHead=false"], arguments].concat())
        };
        if let Err(cause) = git(&["clone", "--quiet", "--no-checkout", "--", &self.url, "."])? {
            return Ok(Err(format!(
                "{cause}; check the URL, and that git can read it without a password"
            )));
        }
        let (found, lack) = match (&self.commit, &self.deadline) {
            (Some(commit), _) => {
                let mut find = |name: String| {
                    git(&["rev-parse", "--verify", "--quiet", "--end-of-options", &name])
                };
                let found = find(format!("{commit}^{{commit}}"))?
                    .or(find(format!("origin/{commit}^{{commit}}"))?);
                (found, format!("no commit {}; check it, and that it was pushed", quote(commit)))
            }
            (None, Some(Deadline(deadline))) => {
                let found = git(&[
                    "rev-list",
                    "-1",
                    "--first-parent",
                    &format!("--before={deadline}"),
                    "HEAD",
                ])?;
                (found, format!("no commit from before the deadline {deadline}"))
            }
            (None, None) => (
                git(&["rev-parse", "--verify", "--quiet", "HEAD"])?,
                "no commits; push the bot".into(),
            ),
        };
        let Some(commit) = found.ok().and_then(|output| output.lines().last().map(String::from))
        else {
            return Ok(Err(format!("its repository has {lack}")));
        };
        let checked_out = git(&["checkout", "--quiet", "--detach", &commit])?;
        files::remove_folder(&bench.folder.join(".git"))?;
        Ok(checked_out.map(|_| commit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_lasts_to_the_end_of_what_was_written() {
        for (typed, meant) in [
            ("2026-03-09", "2026-03-09T23:59:59"),
            ("2026-03-09 17:00", "2026-03-09T17:00:59"),
            ("2026-03-09t17:00 -08:00", "2026-03-09T17:00:59-08:00"),
            ("2026-03-09T17:00:00Z", "2026-03-09T17:00:00Z"),
        ] {
            assert_eq!(typed.parse(), Ok(Deadline(meant.into())));
        }
        for typed in ["03/09/2026", "2026-02-30", "tomorrow", "17:00", ""] {
            assert!(typed.parse::<Deadline>().is_err(), "{typed}");
        }
    }
}
