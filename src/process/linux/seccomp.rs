//! Turns down the system calls that would reach past a cell.
//!
//! The filter is assembled here because it needs a different answer for each call, and one filter
//! for each answer, as seccompiler would have it, costs more to install than a game takes to play.

use anyhow::{Result, bail};
use libc::{
    BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, BPF_W, ENOSYS, EPERM,
    c_long, sock_filter,
};

use crate::process::CellSpec;
use crate::spec::Access;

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
}

const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;

fn rules(spec: &CellSpec) -> Vec<Rule> {
    use libc::*;
    let always = |error, calls: &[c_long]| -> Vec<Rule> {
        calls.iter().map(|&call| Rule(call, error, Unless::Never)).collect()
    };
    let mut rules = vec![
        Rule(SYS_socket, EACCES, Unless::Never),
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

fn load(offset: u32) -> sock_filter {
    sock_filter { code: (BPF_LD | BPF_W | BPF_ABS) as u16, jt: 0, jf: 0, k: offset }
}

/// Skips `yes` instructions if the test holds, and `no` if not.
fn jump(test: u32, k: u32, yes: usize, no: usize) -> sock_filter {
    sock_filter { code: (BPF_JMP | test | BPF_K) as u16, jt: yes as u8, jf: no as u8, k }
}

fn answer(k: u32) -> sock_filter {
    sock_filter { code: (BPF_RET | BPF_K) as u16, jt: 0, jf: 0, k }
}

pub fn filter(spec: &CellSpec) -> Result<Vec<sock_filter>> {
    // Offsets in `seccomp_data`, and the kernel's names for the architectures.
    const NUMBER: u32 = 0;
    const ARCHITECTURE: u32 = 4;
    const X32_CALLS: u32 = 1 << 30;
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
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut() };
    // Without the flag some kernels turn on mitigations that slow a search markedly.
    let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the kernel only reads the program, whose length is right.
    unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program) == 0 }
}
