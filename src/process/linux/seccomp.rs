//! Assembles and installs a filter on system calls. `call_rules.rs` says what it does.
//!
//! The filter is assembled by hand because different calls need different actions. The seccompiler
//! crate needs one filter for each action, and installing those takes longer than a game.

use std::io;
use std::ops::Range;
use std::os::fd::{FromRawFd, OwnedFd};

use anyhow::{Result, bail};
use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, ENOSYS,
    EPERM, c_long, c_ulong, sock_filter,
};

use crate::process::omissions::is_omitted;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Allow,
    Fail(i32),
    /// The call waits for the keeper's answer.
    AskKeeper,
}

/// Holds when the argument at `index`, under `mask`, has `value`.
#[derive(Clone, Copy)]
pub struct Test {
    pub index: u32,
    /// Whether it is the argument's upper 32 bits that are tested, and not the lower.
    pub is_upper: bool,
    pub mask: u32,
    pub value: u32,
}

pub struct CallRule {
    pub calls: Vec<c_long>,
    /// The first of these whose tests all hold takes the place of `action`.
    pub exceptions: Vec<(Vec<Test>, Action)>,
    pub action: Action,
}

pub struct Filter {
    program: Vec<sock_filter>,
    /// The sets of flags to try, best first. A kernel refuses any flag that it does not know.
    flags: Vec<c_ulong>,
}

// Offsets in `seccomp_data`.
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;
const ARGUMENTS: u32 = 16;

fn load(offset: u32) -> sock_filter {
    sock_filter { code: (BPF_LD | BPF_W | BPF_ABS) as u16, jt: 0, jf: 0, k: offset }
}

/// Skips `yes` instructions if the test holds, and `no` if not.
fn jump(test: u32, k: u32, yes: usize, no: usize) -> sock_filter {
    // A truncated jump would land in another rule, and could allow a forbidden call.
    let offset = |skipped| u8::try_from(skipped).expect("a jump is too long; lower CALLS_A_RANGE");
    sock_filter { code: (BPF_JMP | test | BPF_K) as u16, jt: offset(yes), jf: offset(no), k }
}

fn mask(k: u32) -> sock_filter {
    sock_filter { code: (BPF_ALU | BPF_AND | BPF_K) as u16, jt: 0, jf: 0, k }
}

fn answer(action: Action) -> sock_filter {
    let k = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Fail(error) => libc::SECCOMP_RET_ERRNO | error as u32,
        Action::AskKeeper => libc::SECCOMP_RET_USER_NOTIF,
    };
    sock_filter { code: (BPF_RET | BPF_K) as u16, jt: 0, jf: 0, k }
}

/// Assembles the rules for the calls in `numbers`. A higher call jumps past them. Lower calls must
/// have been decided already.
fn assemble_range(rules: &[CallRule], numbers: Range<c_long>) -> Vec<sock_filter> {
    let mut part: Vec<_> = rules.iter().flat_map(|rule| assemble(rule, &numbers)).collect();
    part.push(answer(Action::Allow));
    part.insert(0, jump(BPF_JGE, numbers.end as u32, part.len(), 0));
    part
}

/// Assembles one rule. The code expects the call's number to be loaded, and keeps it for the next.
fn assemble(rule: &CallRule, numbers: &Range<c_long>) -> Vec<sock_filter> {
    let calls: Vec<_> = rule.calls.iter().filter(|call| numbers.contains(call)).collect();
    let mut body = Vec::new();
    if calls.is_empty() {
        return body;
    }
    for (tests, action) in &rule.exceptions {
        // The exception is built backwards, so that each test knows how far to jump.
        let mut exception = vec![answer(*action)];
        for test in tests.iter().rev() {
            let compare = jump(BPF_JEQ, test.value, 0, exception.len());
            let masking = (test.mask != !0).then(|| mask(test.mask));
            let offset = ARGUMENTS + 8 * test.index + 4 * u32::from(test.is_upper);
            let steps = [Some(load(offset)), masking, Some(compare)];
            exception.splice(..0, steps.into_iter().flatten());
        }
        body.extend(exception);
    }
    body.push(answer(rule.action));
    let length = body.len();
    let choices = calls.into_iter().enumerate().rev().map(|(calls_left, &call)| {
        jump(BPF_JEQ, call as u32, calls_left, if calls_left == 0 { length } else { 0 })
    });
    choices.chain(body).collect()
}

impl Filter {
    /// The first rule that lists a call decides it. Any other call is allowed.
    pub fn new(rules: &[CallRule], asks_keeper: bool) -> Result<Filter> {
        const X32_CALLS: u32 = 1 << 30;
        const CALLS_A_RANGE: c_long = 48;
        // These are the kernel's `AUDIT_ARCH` constants.
        let architecture = match std::env::consts::ARCH {
            "x86_64" => 0xc000_003e,
            "aarch64" => 0xc000_00b7,
            other => bail!("there is no seccomp filter for {other}"),
        };
        let fail = |error| answer(Action::Fail(error));
        // The 32-bit interfaces number their calls differently, and would slip through.
        let mut program = vec![load(ARCHITECTURE), jump(BPF_JEQ, architecture, 1, 0), fail(EPERM)];
        program.extend([load(NUMBER), jump(BPF_JGE, X32_CALLS, 0, 1), fail(ENOSYS)]);
        // The kernel tries every call's number on a new filter, so ranges keep each path short.
        let highest = rules.iter().flat_map(|rule| &rule.calls).max().copied().unwrap_or_default();
        for first in (0..=highest).step_by(CALLS_A_RANGE as usize) {
            program.extend(assemble_range(rules, first..first + CALLS_A_RANGE));
        }
        program.push(answer(Action::Allow));
        Ok(Filter { program, flags: flags_to_try(asks_keeper) })
    }

    /// Binds this thread and all that it starts. If the filter asks the keeper, this returns the
    /// descriptor at which calls wait.
    pub fn install(&self) -> io::Result<Option<OwnedFd>> {
        let (len, filter) = (self.program.len() as u16, self.program.as_ptr().cast_mut());
        let program = libc::sock_fprog { len, filter };
        for &flags in &self.flags {
            // SAFETY: the kernel only reads the program, whose length is right.
            let status = unsafe {
                libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program)
            };
            if status >= 0 {
                let listens = flags & libc::SECCOMP_FILTER_FLAG_NEW_LISTENER != 0;
                // SAFETY: with that flag the call gives a new descriptor, which nothing else owns.
                return Ok(listens.then(|| unsafe { OwnedFd::from_raw_fd(status as i32) }));
            }
        }
        Err(io::Error::last_os_error())
    }
}

fn flags_to_try(asks_keeper: bool) -> Vec<c_ulong> {
    const REFUSED_BY_ANY_KERNEL: c_ulong = 1 << 30;
    let flag = |name, flag| if is_omitted(name) { REFUSED_BY_ANY_KERNEL } else { flag };
    // Without this flag some kernels turn on mitigations that slow a search markedly.
    let fast = flag("spec_allow", libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW);
    if !asks_keeper {
        return vec![fast, 0];
    }
    // With this flag a freeze does not restart a call that the keeper has begun to make.
    let steady = flag("wait_killable", libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV);
    let optional = [fast | steady, fast, steady, 0];
    optional.map(|flags| flags | libc::SECCOMP_FILTER_FLAG_NEW_LISTENER).into()
}

#[cfg(test)]
mod tests {
    use super::super::call_rules::{GroupKey, rules};
    use super::super::namespaces::Namespaces;
    use super::*;
    use crate::model::Access;
    use crate::process::{Channel, Mechanisms, SandboxSpec, View};

    #[test]
    #[should_panic(expected = "a jump is too long")]
    fn a_jump_is_never_truncated() {
        jump(BPF_JEQ, 0, 256, 0);
    }

    /// A keeper that panicked in a trial would only look like a kernel without seccomp.
    #[test]
    fn the_jumps_of_every_sandboxs_filter_fit() {
        for choices in 0..1 << 8 {
            let [namespaces, landlock, other_user, supervisor, ipc, notes_lookups, writes, tcp] =
                std::array::from_fn(|bit| choices >> bit & 1 == 1);
            let spec = SandboxSpec {
                folder: "/".into(),
                access: if writes { Access::Writable } else { Access::ReadOnly },
                view: View::default().into(),
                notes_lookups,
                cores: Vec::new(),
                mechanisms: Mechanisms {
                    namespaces,
                    landlock,
                    other_user,
                    seccomp: true,
                    supervisor,
                },
                disk: None,
                processes: 1,
                channel: if tcp { Channel::SharedPort } else { Channel::Pipes },
            };
            Filter::new(
                &rules(&spec, Namespaces { network: false, ipc }, GroupKey::random()),
                supervisor,
            )
            .unwrap();
        }
    }
}
