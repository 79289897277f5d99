//! Answers the system calls that the filter leaves to the keeper, and remembers what it refused.

use std::fs;

use rustix::io::Errno;

use super::call::{Call, CallAnswer, CallQueue};
use super::call_rules::{EPOLL_CREATION, REFUSED};
use super::files::FileSupervisor;
use super::own_processes::{SIGNALLING, answer_signal};
use super::segments::Segments;
use super::sockets::Sockets;
use crate::process::{Denial, Lookups, denial};

/// These runtimes call `epoll_wait` again by themselves after a freeze.
const RETRYING_RUNTIMES: [&str; 5] = ["python", "pypy", "java", "node", "dotnet"];

/// The most missed answers that are kept. A freeze can cause one for each thread.
const MAX_UNDELIVERED: usize = 32;

pub struct Supervisor {
    pub sockets: Sockets,
    files: FileSupervisor,
    segments: Segments,
    /// The calls of the sandbox's programs, once the first has been started.
    pub queue: Option<CallQueue>,
    denials: Vec<Denial>,
    /// Set when a process asks the kernel to reap its children, and cleared by whoever reads it.
    pub discards_children: bool,
    /// Before Linux 5.19 a freeze restarts a call even though the keeper has made it. Making it
    /// twice could fail, so the caller gets the answer that it missed.
    undelivered: Vec<(Call, CallAnswer)>,
}

impl Supervisor {
    pub fn new(sockets: Sockets, files: FileSupervisor, segments: Segments) -> Supervisor {
        Supervisor {
            sockets,
            files,
            segments,
            queue: None,
            denials: Vec::new(),
            discards_children: false,
            undelivered: Vec::new(),
        }
    }

    pub fn answer_call(&mut self) {
        let Some(call) = self.queue.as_ref().and_then(CallQueue::receive) else { return };
        let Some(answer) = self.missed_answer(&call).or_else(|| self.decide(&call)) else { return };
        let had_effect = matches!(answer, CallAnswer::Return(_) | CallAnswer::Open { .. });
        if !call.answer(&answer) && had_effect && self.undelivered.len() < MAX_UNDELIVERED {
            self.undelivered.push((call, answer));
        }
    }

    /// Frees what was kept for a program that has ended, and returns its denials and lookups.
    pub fn finish(&mut self) -> (Vec<Denial>, Option<Lookups>) {
        self.undelivered.clear();
        self.segments.clear();
        (std::mem::take(&mut self.denials), self.files.lookups.as_mut().map(std::mem::take))
    }

    fn missed_answer(&mut self, call: &Call) -> Option<CallAnswer> {
        let at = self.undelivered.iter().position(|(missed, _)| missed.thread == call.thread)?;
        let (missed, answer) = self.undelivered.swap_remove(at);
        (missed.number == call.number && missed.arguments == call.arguments).then_some(answer)
    }

    /// `None` if the answer will be given later.
    fn decide(&mut self, call: &Call) -> Option<CallAnswer> {
        let denials = &mut self.denials;
        if let Some((_, error, what)) =
            REFUSED.iter().find(|(calls, ..)| calls.contains(&call.number))
        {
            denial::note(denials, what.clone());
            return Some(CallAnswer::Fail(Errno::from_raw_os_error(*error)));
        }
        match call.number {
            libc::SYS_socket
            | libc::SYS_socketpair
            | libc::SYS_bind
            | libc::SYS_listen
            | libc::SYS_connect => self.sockets.answer(call, denials),
            libc::SYS_shmget | libc::SYS_shmat | libc::SYS_shmctl => {
                Some(self.segments.answer(call, denials))
            }
            libc::SYS_rt_sigaction => {
                self.discards_children |= asks_to_discard_children(call);
                Some(CallAnswer::Proceed)
            }
            number if SIGNALLING.contains(&number) => Some(answer_signal(call, denials)),
            number if EPOLL_CREATION.contains(&number) => {
                if !retries_waits(call) {
                    denial::note(denials, Denial::InterruptedWait);
                }
                Some(CallAnswer::Proceed)
            }
            _ => Some(self.files.answer(call, denials)),
        }
    }
}

fn retries_waits(call: &Call) -> bool {
    let program = fs::read_link(call.in_proc("exe")).unwrap_or_default();
    let name = crate::support::files::file_name(&program);
    RETRYING_RUNTIMES.iter().any(|runtime| name.starts_with(runtime))
}

/// Reads a new action for SIGCHLD. The kernel's structure starts with the handler and the flags.
fn asks_to_discard_children(call: &Call) -> bool {
    let mut buffer = [0; 16];
    let words = call.read(call.arguments[1], &mut buffer).unwrap_or_default().as_chunks().0;
    let [handler, flags] = *words else { return false };
    u64::from_ne_bytes(handler) == libc::SIG_IGN as u64
        || u64::from_ne_bytes(flags) & libc::SA_NOCLDWAIT as u64 != 0
}
