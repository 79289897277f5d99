//! Recognises git repositories among the entrants.

use std::path::Path;

use crate::entrants::deadline::Deadline;
use crate::entrants::submission::{Repository, Source, Submission};
use crate::support::without_credentials;

/// Whether the text is a repository's URL, or a local repository followed by `#COMMIT`.
pub fn is_repository(text: &str, base: &Path) -> bool {
    let schemes = ["https://", "http://", "ssh://", "git://", "file://"];
    let is_local = |(folder, _)| {
        [".git", "HEAD"].iter().any(|sign| base.join::<&str>(folder).join(sign).exists())
    };
    // As scp writes it: user@host:path.
    let is_over_ssh = text.split_once(':').is_some_and(|(server, _)| {
        server.contains('@') && !server.contains(['/', ' ', '=']) && !base.join(text).exists()
    });
    is_over_ssh
        || schemes.iter().any(|start| text.starts_with(start))
        || text.split_once('#').is_some_and(is_local)
}

/// The submission for a repository. `URL#COMMIT` pins a commit, as `commit` does.
pub fn submission(
    url: &str,
    base: &Path,
    commit: Option<String>,
    deadline: Option<Deadline>,
) -> Submission {
    let (url, commit) =
        url.split_once('#').map_or((url, commit), |(url, pin)| (url, Some(pin.into())));
    let local = base.join(url.strip_prefix("file://").unwrap_or(url)).canonicalize().ok();
    let last_step = url.trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or(url);
    let name = last_step.trim_end_matches(".git").to_owned();
    let url = local.as_ref().map_or(url.into(), |folder| folder.display().to_string());
    let mut submission =
        Submission::new(name, Source::Git(Repository { url: url.clone(), commit, deadline }));
    submission.origin.place = without_credentials(&url);
    submission.origin.private_paths.extend(local);
    submission
}

/// `None` unless the folder is a clone.
pub fn cloned_in(folder: &Path, deadline: &Deadline) -> Option<Repository> {
    let (url, deadline) = (folder.display().to_string(), Some(deadline.clone()));
    folder.join(".git").exists().then_some(Repository { url, commit: None, deadline })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_user_may_reach_a_repository_over_ssh() {
        let is_one = |text| is_repository(text, Path::new("/"));
        assert!(is_one("git@example.edu:a.git") && is_one("ada@example.edu:othello"));
        assert!(
            !is_one("cmd:ssh ada@example.edu")
                && !is_one("ada@example.edu")
                && !is_one("a=git@b:c")
        );
    }
}
