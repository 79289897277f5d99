//! Which system calls a program may make, which are refused, and which the keeper answers.

use libc::*;

use super::namespaces::Namespaces;
use super::seccomp::{Action, CallRule, Test};
use super::{file_calls, landlock, own_processes};
use crate::model::Access;
use crate::process::{Channel, Denial, Mechanisms, SandboxSpec};

/// Skips a call that programs expect to succeed.
const PRETEND: Action = Action::Fail(0);

const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;

/// Forbidden calls, each list with its error and its denial. An earlier rule may make exceptions.
pub const REFUSED: [(&[c_long], i32, Denial); 3] = [
    (
        &[
            SYS_setpriority,
            SYS_ioprio_set,
            SYS_sched_setattr,
            SYS_sched_setscheduler,
            SYS_sched_setparam,
        ],
        EPERM,
        Denial::Priority,
    ),
    (
        &[
            SYS_prlimit64,
            SYS_clone,
            SYS_unshare,
            SYS_setns,
            SYS_ptrace,
            SYS_process_vm_writev,
            SYS_pidfd_getfd,
        ],
        EPERM,
        Denial::ProcessControl,
    ),
    // These objects hold memory that is not counted, and keep state from game to game.
    (&[SYS_msgget, SYS_semget, SYS_mq_open], ENOSYS, Denial::MessageQueue),
];

pub const EPOLL_CREATION: &[c_long] = &[
    SYS_epoll_create1,
    #[cfg(target_arch = "x86_64")]
    SYS_epoll_create,
];

/// A secret that lets a call to `setpgid` through the filter, when it is given as a spare argument.
///
/// A program has the filter from birth, and needs this one call to get a process group of its own.
/// The key is in the keeper's memory, which the program leaves when it is executed.
#[derive(Clone, Copy)]
pub struct GroupKey(u64);

impl GroupKey {
    pub fn random() -> GroupKey {
        GroupKey(rand::random())
    }

    /// Makes this process the leader of a new group, and returns whether that worked.
    pub fn lead_new_group(self) -> bool {
        // SAFETY: the call takes no pointers.
        unsafe { syscall(SYS_setpgid, 0, 0, self.0) == 0 }
    }

    fn is_given(self) -> [Test; 2] {
        [is(2, self.0 as i32), Test { is_upper: true, ..is(2, (self.0 >> 32) as i32) }]
    }
}

fn always(action: Action, calls: &[c_long]) -> CallRule {
    CallRule { calls: calls.into(), exceptions: Vec::new(), action }
}

impl CallRule {
    fn except(mut self, tests: &[Test], action: Action) -> CallRule {
        self.exceptions.push((tests.into(), action));
        self
    }
}

fn is(index: u32, value: i32) -> Test {
    Test { index, is_upper: false, mask: !0, value: value as u32 }
}

fn lacks(index: u32, bits: i32) -> Test {
    Test { index, is_upper: false, mask: bits as u32, value: 0 }
}

/// Leaves a forbidden call to the keeper, which notes the denial. Without a supervisor it just
/// fails.
fn ask_or_fail(spec: &SandboxSpec, error: i32) -> Action {
    if spec.mechanisms.supervisor { Action::AskKeeper } else { Action::Fail(error) }
}

pub fn rules(spec: &SandboxSpec, namespaces: Namespaces, group_key: GroupKey) -> Vec<CallRule> {
    let forbid = |call| always(ask_or_fail(spec, EPERM), &[call]);
    let mut rules = vec![
        forbid(SYS_prlimit64).except(&[is(0, 0)], Action::Allow),
        forbid(SYS_clone).except(&[lacks(0, CLONE_NEWUSER)], Action::Allow),
        forbid(SYS_setpriority).except(&[is(0, PRIO_PROCESS as i32), is(1, 0)], PRETEND),
        // A bot must stay in one process group, so that one signal freezes it, and on its own
        // cores.
        always(PRETEND, &[SYS_setpgid]).except(&group_key.is_given(), Action::Allow),
        always(PRETEND, &[SYS_setsid, SYS_sched_setaffinity]),
        // The first three hide memory or keep state from game to game, and a filter cannot see what
        // the last two do. Libraries fall back when these calls are missing.
        always(
            Action::Fail(ENOSYS),
            &[SYS_memfd_secret, SYS_add_key, SYS_keyctl, SYS_io_uring_setup, SYS_clone3],
        ),
        always(ask_or_fail(spec, ENOSYS), &[SYS_shmget, SYS_shmat, SYS_shmctl]),
    ];
    rules.extend(REFUSED.map(|(calls, error, _)| always(ask_or_fail(spec, error), calls)));
    if !namespaces.ipc {
        // The host's objects can be reached by guessing their numbers.
        let messages = [SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_unlink];
        rules.push(always(Action::Fail(EPERM), &messages));
        rules.push(always(Action::Fail(EPERM), &[SYS_semop, SYS_semtimedop, SYS_semctl]));
    }
    rules.extend(socket_rules(spec));
    if spec.mechanisms.supervisor {
        rules.push(always(Action::AskKeeper, EPOLL_CREATION));
        rules.extend(file_rules(spec));
        // The keeper has to know of a program that has the kernel discard its children's times.
        let is_null = [is(1, 0), Test { is_upper: true, ..is(1, 0) }];
        let new_action = always(Action::Allow, &[SYS_rt_sigaction]).except(&is_null, Action::Allow);
        rules.push(new_action.except(&[is(0, SIGCHLD)], Action::AskKeeper));
        rules.extend(signal_rules(spec));
    }
    if spec.mechanisms.landlock {
        rules.extend(attribute_rules(spec));
    }
    rules
}

fn socket_rules(spec: &SandboxSpec) -> Vec<CallRule> {
    let of_type = |kind: i32| Test { mask: 0xf, ..is(1, kind) };
    // Unlike these two types, a datagram socket can send to any address without connecting.
    let allow_unix_streams = |rule: CallRule| {
        rule.except(&[is(0, AF_UNIX), of_type(SOCK_STREAM)], Action::Allow)
            .except(&[is(0, AF_UNIX), of_type(SOCK_SEQPACKET)], Action::Allow)
    };
    let tcp = [is(0, AF_INET), of_type(SOCK_STREAM), lacks(2, !IPPROTO_TCP)];
    let refuse = |calls| always(ask_or_fail(spec, EACCES), calls);
    let mut rules = vec![allow_unix_streams(refuse(&[SYS_socketpair]))];
    if spec.mechanisms.supervisor {
        // Such a socket reaches nothing until the keeper connects it.
        rules.push(allow_unix_streams(refuse(&[SYS_socket])).except(&tcp, Action::Allow));
        rules.push(always(Action::AskKeeper, &[SYS_bind, SYS_listen, SYS_connect]));
    } else if matches!(spec.channel, Channel::Port(_) | Channel::SharedPort) {
        rules.push(refuse(&[SYS_socket]).except(&tcp, Action::Allow));
        rules.push(refuse(&[SYS_bind, SYS_listen]));
    } else {
        rules.push(refuse(&[SYS_socket]));
        return rules;
    }
    // With `MSG_FASTOPEN`, sending makes a connection without a call to `connect`.
    for (calls, flags) in [(&[SYS_sendto, SYS_sendmmsg][..], 3), (&[SYS_sendmsg], 2)] {
        let rule = always(Action::Fail(EACCES), calls);
        rules.push(rule.except(&[lacks(flags, MSG_FASTOPEN)], Action::Allow));
    }
    rules
}

/// Where nothing else keeps a program from signalling the referee and its rivals, the keeper does.
fn signal_rules(spec: &SandboxSpec) -> Vec<CallRule> {
    // The `libc` crate lacks these three. Each names a process for a descriptor to signal.
    const F_SETOWN_EX: i32 = 15;
    const FIOSETOWN: i32 = 0x8901;
    const SIOCSPGRP: i32 = 0x8902;
    let Mechanisms { namespaces, landlock, other_user, .. } = spec.mechanisms;
    if namespaces || other_user || landlock && landlock::landlock_guards_signals() {
        return Vec::new();
    }
    let without = |call, commands: [i32; 2]| {
        let refuse = |rule: CallRule, command| rule.except(&[is(1, command)], Action::Fail(EPERM));
        commands.into_iter().fold(always(Action::Allow, &[call]), refuse)
    };
    vec![
        always(Action::AskKeeper, own_processes::SIGNALLING),
        always(Action::Fail(ENOSYS), &[SYS_pidfd_send_signal]),
        without(SYS_fcntl, [F_SETOWN, F_SETOWN_EX]),
        without(SYS_ioctl, [FIOSETOWN, SIOCSPGRP]),
    ]
}

/// The keeper sees writes, so that it can name those that are denied. It sees reads too if it has
/// to record them, or if there are no namespaces, since it may then have redirected the file.
fn file_rules(spec: &SandboxSpec) -> Vec<CallRule> {
    let ask = |calls: &[c_long]| always(Action::AskKeeper, calls);
    let sees_reads = spec.notes_lookups || !spec.mechanisms.namespaces;
    let mut rules = vec![ask(file_calls::CHANGING)];
    for &(call, flags) in file_calls::OPENING {
        let mut rule = refusing_blind_truncation(spec, ask(&[call]), flags);
        if !sees_reads {
            rule = rule.except(&[lacks(flags, O_ACCMODE | O_CREAT)], Action::Allow);
        }
        rules.push(rule);
    }
    if sees_reads {
        // With `AT_EMPTY_PATH` this call is the C library's `fstat`, which names no path.
        let by_path = [lacks(3, AT_EMPTY_PATH)];
        rules.push(always(Action::Allow, &[SYS_newfstatat]).except(&by_path, Action::AskKeeper));
        rules.push(ask(file_calls::INSPECTING));
    }
    if spec.notes_lookups {
        rules.push(ask(&[SYS_execve]));
    }
    if spec.mechanisms.landlock {
        rules.push(ask(file_calls::SETTING_MODES));
    }
    rules
}

/// Before Linux 6.2, Landlock lets a program empty any file that it may read.
fn refusing_blind_truncation(spec: &SandboxSpec, opening: CallRule, flags: u32) -> CallRule {
    let truncates_as_reader = Test { mask: (O_ACCMODE | O_TRUNC) as u32, ..is(flags, O_TRUNC) };
    // The access mode in which both bits are set neither reads nor writes.
    let truncates_as_neither = Test { value: truncates_as_reader.mask, ..truncates_as_reader };
    if !spec.mechanisms.landlock || landlock::landlock_guards_truncation() {
        return opening;
    }
    let refuse = Action::Fail(EACCES);
    opening.except(&[truncates_as_reader], refuse).except(&[truncates_as_neither], refuse)
}

/// Landlock does not guard a file's attributes.
fn attribute_rules(spec: &SandboxSpec) -> Vec<CallRule> {
    let refuse = |calls| always(Action::Fail(EPERM), calls);
    let mut rules = vec![
        refuse(&[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_SETXATTRAT]),
        refuse(&[SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, SYS_REMOVEXATTRAT]),
    ];
    if !landlock::landlock_guards_truncation() {
        rules.push(refuse(&[SYS_truncate]));
        rules.push(always(Action::Fail(ENOSYS), &[SYS_openat2]));
        for &(call, flags) in file_calls::OPENING {
            rules.push(refusing_blind_truncation(spec, always(Action::Allow, &[call]), flags));
        }
    }
    rules.push(always(PRETEND, &[SYS_fchown, SYS_fchownat]));
    #[cfg(target_arch = "x86_64")]
    rules.push(always(PRETEND, &[SYS_chown, SYS_lchown]));
    // A build has to mark its output as executable, and `make` goes by time stamps. A keeper that
    // answers calls sets modes itself, by an earlier rule, and only in the program's own folders.
    if spec.access != Access::Writable {
        rules.push(always(PRETEND, file_calls::SETTING_MODES));
        rules.push(always(PRETEND, &[SYS_utimensat]));
        #[cfg(target_arch = "x86_64")]
        rules.push(always(PRETEND, &[SYS_utime, SYS_utimes, SYS_futimesat]));
    }
    rules
}
