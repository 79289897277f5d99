//! Undoes what archives, checkouts and Windows do to a team's files.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::choose_bot::HANDED_IN;
use crate::entrants::files::kind::{FileKind, kind};
use crate::support::files::{self, extension, file_name};

/// A longer script carries data, whose bytes must stay as they are.
const MAX_SCRIPT_BYTES: u64 = 1 << 20;

pub fn repair_files(folder: &Path) -> io::Result<()> {
    for (inner, file) in files::walk(folder, |_| true).flatten().filter(|(_, file)| file.is_file())
    {
        let path = folder.join(inner);
        let kind = kind(&path);
        if matches!(kind, FileKind::Native | FileKind::Script(_)) {
            fs::set_permissions(&path, Permissions::from_mode(0o755))?;
        }
        // A checkout makes an old binary look as new as its source.
        if matches!(kind, FileKind::Native | FileKind::Foreign(_)) || extension(&path) == "o" {
            File::open(&path)?.set_modified(std::time::UNIX_EPOCH + HANDED_IN)?;
        }
        let is_commands = match kind {
            FileKind::Script(line) => line.ends_with('\r'),
            FileKind::Text => {
                extension(&path) == "sh" || file_name(&path).to_lowercase().ends_with("makefile")
            }
            _ => false,
        };
        if is_commands && file.len() < MAX_SCRIPT_BYTES {
            end_lines_as_unix_does(&path)?;
        }
    }
    Ok(())
}

/// A shell takes a CR for part of a line's last word.
fn end_lines_as_unix_does(script: &Path) -> io::Result<()> {
    let bytes = fs::read(script)?;
    let lines = bytes.split(|&byte| byte == b'\n');
    let lines: Vec<_> = lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect();
    let mended = lines.join(&b'\n');
    if mended == bytes { Ok(()) } else { fs::write(script, mended) }
}
