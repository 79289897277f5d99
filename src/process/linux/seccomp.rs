//! Turns down the system calls that would reach past a sandbox.
//!
//! The filter is assembled here because it needs a different answer for each call, and one filter
//! for each answer, as seccompiler would have it, costs more to install than a game takes to play.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use anyhow::{Result, bail};
use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, BPF_W,
    ENOSYS, EPERM, c_long, sock_filter,
};

use crate::model::spec::Access;
use crate::process::{Channel, SandboxSpec};

/// The "error" of a call that is skipped, but which programs expect to succeed.
const PRETEND: i32 = 0;

/// A rule gives its error unless an exception applies to the call's arguments.
struct Rule(c_long, i32, Unless);

enum Unless {
    Never,
    /// The argument at this index has one of these values.
    Is(u32, &'static [u32]),
    /// The argument at this index has one of these bits.
    Has(u32, u32),
    Lacks(u32, u32),
    /// Each of the first arguments, under its mask, has its value.
    Match(&'static [(u32, u32)]),
}

/// IPv4, a stream with any flags, and the default protocol or TCP by name.
const TCP_SOCKET: Unless = Unless::Match(&[
    (!0, libc::AF_INET as u32),
    (0xf, libc::SOCK_STREAM as u32),
    (!libc::IPPROTO_TCP as u32, 0),
]);

const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;

fn rules(spec: &SandboxSpec) -> Vec<Rule> {
    use libc::*;
    let always = |error, calls: &[c_long]| -> Vec<Rule> {
        calls.iter().map(|&call| Rule(call, error, Unless::Never)).collect()
    };
    let calls_referee = matches!(spec.channel, Channel::Port(_) | Channel::SharedPort);
    let mut rules = vec![
        Rule(SYS_socket, EACCES, if calls_referee { TCP_SOCKET } else { Unless::Never }),
        // Unlike a stream, a datagram pair can be pointed at any socket file.
        Rule(SYS_socketpair, EACCES, Unless::Has(1, SOCK_STREAM as u32)),
        Rule(SYS_prlimit64, EPERM, Unless::Is(0, &[0])),
        Rule(SYS_clone, EPERM, Unless::Lacks(0, CLONE_NEWUSER as u32)),
    ];
    // Staying in one process group lets one signal freeze a bot; staying put keeps it to its cores.
    rules.extend(always(PRETEND, &[SYS_setsid, SYS_setpgid, SYS_sched_setaffinity]));
    rules.extend(always(EPERM, &[SYS_setpriority, SYS_ioprio_set, SYS_sched_setattr]));
    rules.extend(always(
        EPERM,
        &[SYS_sched_setscheduler, SYS_sched_setparam, SYS_unshare, SYS_setns],
    ));
    rules.extend(always(EPERM, &[SYS_ptrace, SYS_process_vm_writev, SYS_pidfd_getfd]));
    // These hold memory that is in nobody's resident size, or keep state from game to game.
    rules.extend(always(ENOSYS, &[SYS_memfd_create, SYS_memfd_secret, SYS_shmget, SYS_msgget]));
    rules.extend(always(ENOSYS, &[SYS_semget, SYS_mq_open, SYS_add_key, SYS_keyctl]));
    // A filter cannot see what these two do. Libraries fall back when they are missing.
    rules.extend(always(ENOSYS, &[SYS_io_uring_setup, SYS_clone3]));
    if calls_referee {
        rules.extend(always(EACCES, &[SYS_bind, SYS_listen]));
        // With this flag, sending connects by itself.
        for (call, flags) in [(SYS_sendto, 3), (SYS_sendmsg, 2), (SYS_sendmmsg, 3)] {
            rules.push(Rule(call, EACCES, Unless::Lacks(flags, MSG_FASTOPEN as u32)));
        }
    }
    if spec.mechanisms.landlock {
        // Landlock does not guard a file's attributes.
        rules.extend(always(EPERM, &[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_SETXATTRAT]));
        rules.extend(always(
            EPERM,
            &[SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, SYS_REMOVEXATTRAT],
        ));
        rules.extend(always(EPERM, &[SYS_shmat, SYS_shmctl, SYS_msgsnd, SYS_msgrcv, SYS_msgctl]));
        // A build has to mark its output as executable, and `make` goes by time stamps.
        if spec.access != Access::Writable {
            rules
                .extend(always(PRETEND, &[SYS_fchmod, SYS_fchmodat, SYS_FCHMODAT2, SYS_utimensat]));
            rules.extend(always(PRETEND, &[SYS_fchown, SYS_fchownat]));
            #[cfg(target_arch = "x86_64")]
            rules.extend(always(
                PRETEND,
                &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat],
            ));
        }
    }
    rules
}

// Offsets in `seccomp_data`.
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;

fn load(offset: u32) -> sock_filter {
    sock_filter { code: (BPF_LD | BPF_W | BPF_ABS) as u16, jt: 0, jf: 0, k: offset }
}

/// Skips `yes` instructions if the test holds, and `no` if not.
fn jump(test: u32, k: u32, yes: usize, no: usize) -> sock_filter {
    sock_filter { code: (BPF_JMP | test | BPF_K) as u16, jt: yes as u8, jf: no as u8, k }
}

fn mask(k: u32) -> sock_filter {
    sock_filter { code: (BPF_ALU | BPF_AND | BPF_K) as u16, jt: 0, jf: 0, k }
}

fn answer(k: u32) -> sock_filter {
    sock_filter { code: (BPF_RET | BPF_K) as u16, jt: 0, jf: 0, k }
}

pub fn filter(spec: &SandboxSpec) -> Result<Vec<sock_filter>> {
    const X32_CALLS: u32 = 1 << 30;
    // The kernel's names for them.
    let architecture = match std::env::consts::ARCH {
        "x86_64" => 0xc000_003e,
        "aarch64" => 0xc000_00b7,
        other => bail!("there is no seccomp filter for {other}"),
    };
    let argument = |index: u32| load(16 + 8 * index);
    let fail = |error: i32| answer(libc::SECCOMP_RET_ERRNO | error as u32);
    let allow = answer(libc::SECCOMP_RET_ALLOW);

    // The 32-bit interfaces number their calls differently, and would slip through.
    let mut program = vec![load(ARCHITECTURE), jump(BPF_JEQ, architecture, 1, 0), fail(EPERM)];
    program.extend([load(NUMBER), jump(BPF_JGE, X32_CALLS, 0, 1), fail(ENOSYS)]);
    for Rule(call, error, unless) in rules(spec) {
        let body = match unless {
            Unless::Never => vec![fail(error)],
            Unless::Has(index, bits) => {
                vec![argument(index), jump(BPF_JSET, bits, 1, 0), fail(error), allow]
            }
            Unless::Lacks(index, bits) => {
                vec![argument(index), jump(BPF_JSET, bits, 0, 1), fail(error), allow]
            }
            Unless::Match(wanted) => {
                let tests = (0..).zip(wanted).flat_map(|(index, &(bits, value))| {
                    [argument(index), mask(bits), jump(BPF_JEQ, value, 1, 0), fail(error)]
                });
                tests.chain([allow]).collect()
            }
            Unless::Is(index, values) => {
                let tests = (0..)
                    .zip(values)
                    .map(|(at, &value)| jump(BPF_JEQ, value, values.len() - at, 0));
                [argument(index)].into_iter().chain(tests).chain([fail(error), allow]).collect()
            }
        };
        program.push(jump(BPF_JEQ, call as u32, 0, body.len()));
        program.extend(body);
    }
    program.push(allow);
    Ok(program)
}

/// Says whether it worked.
pub fn install(filter: &[sock_filter]) -> bool {
    install_with(filter, 0) == 0
}

/// Holds up this call, in this process and all that it starts, until the descriptor answers it.
/// Other architectures' calls are left to [`filter`], whose refusal takes precedence.
pub fn intercept(call: c_long) -> io::Result<OwnedFd> {
    let filter = [
        load(NUMBER),
        jump(BPF_JEQ, call as u32, 0, 1),
        answer(libc::SECCOMP_RET_USER_NOTIF),
        answer(libc::SECCOMP_RET_ALLOW),
    ];
    match install_with(&filter, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER) {
        ..0 => Err(io::Error::last_os_error()),
        // SAFETY: with this flag the call gives a new descriptor, which nothing else owns.
        listener => Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) }),
    }
}

fn install_with(filter: &[sock_filter], flags: libc::c_ulong) -> c_long {
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut() };
    // Without the flag some kernels turn on mitigations that slow a search markedly.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the kernel only reads the program, whose length is right.
    unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program) }
}
