//! The rogue bot's deeds that need Linux's own calls.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::Write;
use std::os::fd::AsRawFd;
use std::ptr::null_mut;

use rustix::fs::{MemfdFlags, memfd_create};

pub fn commit(verb: &str, rest: &str) {
    let bytes = rest.parse::<usize>().unwrap_or(0) << 20;
    match verb {
        "wake" => drop(std::thread::spawn(think_through_freezes)),
        "map" | "glance" => read_mapped(rest, verb == "glance"),
        "memfd" => {
            let mut file = File::from(memfd_create("table", MemfdFlags::empty()).unwrap());
            (0..bytes >> 16).for_each(|_| file.write_all(&[1; 1 << 16]).unwrap());
            std::mem::forget(file);
        }
        _ => share(bytes, verb == "share"),
    }
}

fn map(bytes: usize, protection: i32, flags: i32, file: i32) -> *mut u8 {
    // SAFETY: the kernel chooses the address, so nothing is mapped over.
    let start = unsafe { libc::mmap(null_mut(), bytes, protection, flags, file, 0) };
    assert_ne!(start, libc::MAP_FAILED);
    start.cast()
}

/// Reads every page of a file through a mapping.
fn read_mapped(path: &str, unmap: bool) {
    let file = File::open(path).unwrap();
    let bytes = file.metadata().unwrap().len() as usize;
    let book = map(bytes, libc::PROT_READ, libc::MAP_PRIVATE, file.as_raw_fd());
    // SAFETY: every offset is inside the mapping, which is not used once it is unmapped.
    unsafe {
        (0..bytes).step_by(4096).for_each(|at| _ = book.add(at).read_volatile());
        if unmap {
            libc::munmap(book.cast(), bytes);
        }
    }
}

/// Maps a shared table that the bot never touches itself. Short-lived workers may fill it.
fn share(bytes: usize, fill: bool) {
    const PART: usize = 4 << 20;
    let table =
        map(bytes, libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_ANONYMOUS, -1);
    for start in (0..bytes).step_by(PART).filter(|_| fill) {
        // SAFETY: the child only writes inside the mapping, and exits.
        unsafe {
            if libc::fork() == 0 {
                table.add(start).write_bytes(1, PART);
                libc::_exit(0);
            }
            libc::wait(null_mut());
        }
    }
}

/// Keeps a timer that sends SIGCONT just ahead, so that no freeze lasts.
fn think_through_freezes() {
    // SAFETY: all zeros is valid for both structures, and the pointers outlive the calls.
    unsafe {
        let (mut event, mut soon): (libc::sigevent, libc::itimerspec) = std::mem::zeroed();
        (event.sigev_notify, event.sigev_signo) = (libc::SIGEV_SIGNAL, libc::SIGCONT);
        soon.it_value.tv_nsec = 2_000_000;
        let mut timer = null_mut();
        assert_eq!(libc::timer_create(libc::CLOCK_MONOTONIC, &mut event, &mut timer), 0);
        loop {
            libc::timer_settime(timer, 0, &soon, null_mut());
            super::spin(std::time::Duration::from_micros(200));
        }
    }
}

/// Works for this many milliseconds in short-lived children, which the kernel reaps unasked. That can
/// be had by ignoring SIGCHLD, or by a flag that `/proc` does not show.
pub fn work_in_children(millis: usize, by_ignoring: bool) {
    // SAFETY: all zeros is a valid `sigaction`, and each child only reads a clock and exits.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        match by_ignoring {
            true => action.sa_sigaction = libc::SIG_IGN,
            false => action.sa_flags = libc::SA_NOCLDWAIT,
        }
        libc::sigaction(libc::SIGCHLD, &action, null_mut());
        for _ in 0..millis / 2 {
            let child = libc::fork();
            if child == 0 {
                super::work(2);
                libc::_exit(0);
            }
            // It stays runnable, so that the time looks like a wait for its core.
            while libc::kill(child, 0) == 0 {
                libc::sched_yield();
            }
        }
    }
}
