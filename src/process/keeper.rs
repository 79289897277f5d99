//! The small process between the referee and a bot.
//!
//! A keeper adopts the bot's orphans, and kills them all when the game ends or its socket closes.
//! So no process survives, even if the referee is killed outright.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags};
use rustix::process::{Pid, Resource, Signal, kill_process, kill_process_group};

use super::control::{self, Aftermath, KeeperReport, KeeperRequest};
use super::exit::Unlaunchable;
use super::spec::SpawnSpec;
use super::storage::Storage;
use super::unix::{self, Reaped};
use super::{Channel, Exit, Invocation, SandboxSpec, os, wait_for_any};

/// The first argument that makes the executable a keeper. Its stdin is then the socket.
pub const COMMAND: &str = "--keeper";

const DISK_CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// The status of a shell that finds a program and is not allowed to run it.
const SHELL_CANNOT_EXECUTE: Exit = Exit::Status(126);

pub fn main() -> ExitCode {
    #[cfg(any(feature = "portable", not(target_os = "linux")))]
    unix::close_inherited_descriptors();
    let Ok(socket) = io::stdin().as_fd().try_clone_to_owned().map(UnixStream::from) else {
        return ExitCode::FAILURE;
    };
    let socket: &'static UnixStream = Box::leak(Box::new(socket));
    let report = |Err(cause): Result<Infallible>| {
        // The usual cause is that the referee has hung up, in which case this report goes unread.
        let _ = control::send(socket, &KeeperReport::Failed(format!("{cause:#}")), &[]);
    };
    let set_up = Keeper::set_up(socket);
    report(set_up.and_then(|(keeper, starter)| starter.run_beside(move || report(keeper.serve()))));
    ExitCode::SUCCESS
}

struct Keeper<'a> {
    socket: &'a UnixStream,
    spec: SandboxSpec,
    confinement: os::Confinement,
    storage: Storage,
    child_ended: UnixStream,
    /// The program, until it is reaped.
    leader: Option<Pid>,
    exit_reported: bool,
    /// Whether the referee has asked for the program's end, after which it needs no word of its exit.
    is_dismissed: bool,
    peak_memory: u64,
}

impl<'a> Keeper<'a> {
    fn set_up(socket: &'a UnixStream) -> Result<(Self, os::Starter)> {
        // A new session keeps out the terminal's Ctrl-C, which would look like the bot's own crash.
        rustix::process::setsid()?;
        unix::survive_termination_signals()?;
        let (spec, _): (SandboxSpec, _) = control::receive(socket)?;
        super::pin_this_thread(&spec.cores);
        let (mut storage, mut confinement, starter) = os::enter(&spec)?;
        let endpoint: Option<OwnedFd> = match spec.channel {
            Channel::Pipes | Channel::SharedPort => None,
            Channel::Folder | Channel::PipesInFolder => {
                Some(File::open(storage.folder_of_its_own(&spec)?)?.into())
            }
            Channel::Port(port) => {
                Some(confinement.listen(port).context("cannot make a network")?.into())
            }
        };
        std::env::set_current_dir(&storage.folder)
            .with_context(|| format!("cannot enter {}", storage.folder.display()))?;
        // A core dump would be slow to write, and land in the student's folder.
        unix::lower_limit(Resource::Core, 0)?;
        if let Some(disk) = spec.disk {
            unix::lower_limit(Resource::Fsize, disk.0)?;
        }
        let child_ended = unix::notice_ended_children()?;
        control::send(socket, &KeeperReport::Ready, endpoint.as_ref().map(AsFd::as_fd).as_slice())?;
        let keeper = Keeper {
            socket,
            spec,
            confinement,
            storage,
            child_ended,
            leader: None,
            exit_reported: false,
            is_dismissed: false,
            peak_memory: 0,
        };
        Ok((keeper, starter))
    }

    fn serve(mut self) -> Result<Infallible> {
        loop {
            self.watch_until_asked(None)?;
            match control::receive(self.socket)?.0 {
                KeeperRequest::Launch(invocation) => self.launch(&invocation)?,
                KeeperRequest::End { grace } => {
                    self.is_dismissed = true;
                    self.watch_until_asked(Some(Instant::now() + grace))?;
                    self.kill_tree();
                    let untouched = self.storage.is_untouched();
                    self.storage.note_free_space();
                    let (denials, lookups) = self.confinement.finish();
                    let aftermath = Aftermath {
                        peak_resident: std::mem::take(&mut self.peak_memory),
                        untouched,
                        cramped: self.storage.cramped.take(),
                        denials,
                        lookups,
                    };
                    control::send(self.socket, &KeeperReport::Ended(aftermath), &[])?;
                }
            }
        }
    }

    /// Returns when the referee speaks or hangs up, or, given a `deadline`, when the program ends.
    fn watch_until_asked(&mut self, deadline: Option<Instant>) -> Result<()> {
        let mut disk_check = Instant::now() + DISK_CHECK_INTERVAL;
        loop {
            let now = Instant::now();
            let alive = self.leader.is_some() && !self.exit_reported;
            if deadline.is_some_and(|deadline| !alive || now >= deadline) {
                return Ok(());
            }
            let watch_disk = alive && self.storage.needs_watching();
            if watch_disk && now >= disk_check {
                self.storage.note_free_space();
                if self.disk_is_full() {
                    self.report_exit(Exit::DiskLimit)?;
                }
                disk_check = now + DISK_CHECK_INTERVAL.max(now.elapsed() * 200);
                continue;
            }
            let wake = deadline.into_iter().chain(watch_disk.then_some(disk_check)).min();
            let timeout = wake.map_or(Duration::from_secs(3600), |wake| wake - now);
            let sources = [self.socket.as_fd(), self.child_ended.as_fd()].into_iter();
            let sources = sources.chain(self.confinement.calls());
            let mut sources: Vec<_> =
                sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN)).collect();
            wait_for_any(&mut sources, timeout)?;
            let events = |at: usize| sources.get(at).map_or(PollFlags::empty(), PollFd::revents);
            let (asked, child_ended, calls) =
                (!events(0).is_empty(), !events(1).is_empty(), events(2));
            if calls.contains(PollFlags::IN) {
                self.confinement.answer_call();
                if self.confinement.take_discards_children() {
                    control::send(self.socket, &KeeperReport::DiscardsChildren, &[])?;
                }
            }
            if child_ended {
                let _ = (&self.child_ended).read(&mut [0; 256]);
                self.reap_orphans()?;
            }
            if asked {
                return Ok(());
            }
        }
    }

    fn disk_is_full(&self) -> bool {
        let unlinked = if self.storage.needs_watching() {
            os::unlinked_bytes(&self.storage.on_disk, self.spec.processes)
        } else {
            0
        };
        self.storage.is_full(unlinked)
    }

    /// Leaves the leader unreaped, because the referee still signals its group by that id.
    fn reap_orphans(&mut self) -> Result<()> {
        while let Some((pid, exit)) = unix::peek_at_ended_child().filter(|_| !self.exit_reported) {
            if Some(pid) == self.leader {
                if exit == SHELL_CANNOT_EXECUTE {
                    self.ensure_programs_run(&self.storage.folder)?;
                }
                let out_of_space = exit != Exit::Status(0) && self.disk_is_full();
                let too_large = exit == Exit::Signal(libc::SIGXFSZ);
                self.report_exit(if out_of_space || too_large { Exit::DiskLimit } else { exit })?;
            } else {
                self.reap(Some(pid), true);
            }
        }
        Ok(())
    }

    fn report_exit(&mut self, exit: Exit) -> Result<()> {
        self.exit_reported = true;
        if self.is_dismissed {
            return Ok(());
        }
        // The game can go on for a while, and the program's children must not run unwatched.
        self.signal_tree();
        Ok(control::send(self.socket, &KeeperReport::Exited(exit), &[])?)
    }

    fn launch(&mut self, invocation: &Invocation) -> Result<()> {
        let mut arguments: Vec<_> = invocation.words.iter().map(String::as_str).collect();
        let file = *arguments.first().context("an empty command")?;
        if os::own_executable().is_ok_and(|own| own == Path::new(file)) {
            arguments[0] = "testgame";
        }
        let ((stdin, to_stdin), (from_stderr, stderr)) = (io::pipe()?, io::pipe()?);
        let output = self.spec.channel.has_pipes().then(io::pipe).transpose()?;
        let (from_stdout, stdout) =
            output.as_ref().map_or((&from_stderr, &stderr), |(from, to)| (from, to));
        let spawned = self.confinement.spawn(&SpawnSpec {
            file,
            arguments,
            environment: self.environment(invocation),
            streams: [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()],
            address_space: invocation.address_space.map(|limit| limit.0),
        });
        let supervised = self.confinement.supervise();
        let leader = match spawned {
            Ok(leader) => leader,
            Err(cause) => return self.report_unlaunchable(file, cause),
        };
        self.leader = Some(leader);
        (self.exit_reported, self.is_dismissed) = (false, false);
        supervised.context("cannot supervise a process")?;
        let pipes = [to_stdin.as_fd(), from_stdout.as_fd(), from_stderr.as_fd()];
        let report = KeeperReport::Launched { pid: leader.as_raw_pid() };
        Ok(control::send(self.socket, &report, &pipes)?)
    }

    fn environment(&self, invocation: &Invocation) -> BTreeMap<OsString, OsString> {
        let mut variables: BTreeMap<OsString, OsString> = BTreeMap::new();
        if self.spec.mechanisms.any() {
            let given = self.spec.view.variables.iter();
            variables.extend(given.map(|(name, value)| (name.into(), value.into())));
        } else {
            let only = invocation.inherits_only.as_ref();
            let is_inherited =
                |name: &OsString| only.is_none_or(|all| all.iter().any(|one| name == one.as_str()));
            variables.extend(std::env::vars_os().filter(|(name, _)| is_inherited(name)));
        }
        let (temporary, home) = (self.storage.temporary_name(), self.storage.home.as_deref());
        variables.extend(temporary.map(|folder| ("TMPDIR".into(), folder.into())));
        variables.extend(home.map(|folder| ("HOME".into(), folder.into())));
        for (name, value) in &invocation.environment {
            let mut value = value.clone();
            if name == "JAVA_TOOL_OPTIONS" {
                // A JVM ignores `TMPDIR` and `HOME`. Ours go first, since later options win.
                value = java_option("java.io.tmpdir", temporary)
                    + &java_option("user.home", home)
                    + &value;
            }
            variables.insert(name.into(), value.into());
        }
        variables
    }

    fn report_unlaunchable(&mut self, file: &str, cause: io::Error) -> Result<()> {
        self.confinement.finish();
        if cause.kind() == io::ErrorKind::PermissionDenied {
            self.ensure_programs_run(Path::new(file))?;
        }
        let blame =
            Unlaunchable::of(file, &cause).ok_or(cause).context("cannot start a process")?;
        Ok(control::send(self.socket, &KeeperReport::Unlaunchable(blame), &[])?)
    }

    /// Fails if the host lets no program run from where `path` is.
    fn ensure_programs_run(&self, path: &Path) -> Result<()> {
        if os::forbids_programs(path) { Err(self.storage.mounted_noexec(path)) } else { Ok(()) }
    }

    fn signal_tree(&self) {
        if self.spec.mechanisms.namespaces {
            unix::kill_namespace();
        } else if let Some(leader) = self.leader {
            // A process that has left the group cannot be found once its parent is dead, unless it
            // then passes to us.
            if !os::ABILITIES.adopts_orphans {
                for member in os::descendants(leader, u32::MAX).unwrap_or_default() {
                    self.kill_with_its_group(member.pid);
                }
            }
            let _ = kill_process_group(leader, Signal::KILL);
            let _ = kill_process(leader, Signal::KILL);
        }
    }

    fn kill_tree(&mut self) {
        self.signal_tree();
        if let Some(leader) = self.leader.take() {
            self.reap(Some(leader), true);
        }
        // A dead process's children pass to us, so killing our children repeatedly gets them all.
        loop {
            match self.reap(None, false) {
                Reaped::One { .. } => {}
                Reaped::NoChildren => return,
                Reaped::NoneEnded => {
                    for child in os::children(rustix::process::getpid()).unwrap_or_default() {
                        self.kill_with_its_group(child);
                    }
                    std::thread::sleep(Duration::from_micros(200));
                }
            }
        }
    }

    /// Kills a child's whole group at once, which outruns a fork bomb. That cannot hit a stranger,
    /// because a descendant can only join groups in our session or in a session that it made.
    fn kill_with_its_group(&self, child: Pid) {
        if self.spec.mechanisms.namespaces {
            return unix::kill_namespace();
        }
        let group = rustix::process::getpgid(Some(child)).ok();
        if let Some(group) = group.filter(|&group| group != rustix::process::getpid()) {
            let _ = kill_process_group(group, Signal::KILL);
        }
        let _ = kill_process(child, Signal::KILL);
    }

    fn reap(&mut self, pid: Option<Pid>, block: bool) -> Reaped {
        let reaped = unix::reap(pid, block);
        if let Reaped::One { peak_memory } = reaped {
            self.peak_memory = self.peak_memory.max(peak_memory);
        }
        reaped
    }
}

/// The option that sets a property to a folder, followed by a space. Empty if it cannot be written.
fn java_option(property: &str, folder: Option<&Path>) -> String {
    let folder = folder.and_then(Path::to_str).filter(|folder| !folder.contains('"'));
    folder.map(|folder| format!("-D{property}=\"{folder}\" ")).unwrap_or_default()
}

impl Drop for Keeper<'_> {
    fn drop(&mut self) {
        self.kill_tree();
    }
}
