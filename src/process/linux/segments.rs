//! System V shared memory, with keys and ids that are one program's alone.
//!
//! The keeper makes each segment, attaches it and marks it as removed. Linux still lets others
//! attach it by its id, and frees it when the last of them has gone, even if the keeper is killed.

use std::mem::zeroed;
use std::ptr::{null, null_mut};

use rustix::io::{Errno, Result};

use super::call::{Call, CallAnswer, checked};
use crate::process::{Denial, denial};

/// The most segments for one program. The host has only a few thousand for all of its users.
const MAX_SEGMENTS: usize = 128;

pub struct Segments {
    /// The limit on the total size of the segments.
    limit: u64,
    made: Vec<Segment>,
}

struct Segment {
    id: i32,
    key: i32,
    size: u64,
    /// `None` once the program has removed it.
    attachment: Option<Attachment>,
}

struct Attachment(*mut libc::c_void);

// SAFETY: a mapping belongs to the whole process, and any of its threads may detach it.
unsafe impl Send for Attachment {}

impl Drop for Attachment {
    fn drop(&mut self) {
        // SAFETY: the address came from `shmat`, and nothing refers to the memory there.
        unsafe { libc::shmdt(self.0) };
    }
}

impl Segments {
    pub fn new(limit: u64) -> Segments {
        Segments { limit, made: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.made.clear();
    }

    /// Answers `shmget`, `shmat` or `shmctl`. No decision here rests on the caller's memory.
    pub fn answer(&mut self, call: &Call, denials: &mut Vec<Denial>) -> CallAnswer {
        self.made.retain(|segment| segment.attachment.is_some() || is_still_ours(segment.id));
        if call.number == libc::SYS_shmget {
            let found = self.get(call.int(0), call.arguments[1], call.int(2));
            if found == Err(Errno::NOSPC) {
                denial::note(denials, Denial::SharedMemory);
            }
            return found.map_or_else(CallAnswer::Fail, |id| CallAnswer::Return(id.into()));
        }
        let Some(segment) = self.made.iter_mut().find(|segment| segment.id == call.int(0)) else {
            return CallAnswer::Fail(Errno::INVAL);
        };
        match (call.number, call.int(1)) {
            (libc::SYS_shmat, _) | (_, libc::IPC_STAT) => CallAnswer::Proceed,
            (_, libc::IPC_RMID) => {
                segment.key = libc::IPC_PRIVATE;
                segment.attachment = None;
                CallAnswer::Return(0)
            }
            (_, libc::IPC_SET | libc::SHM_LOCK | libc::SHM_UNLOCK) => CallAnswer::Return(0),
            // The other commands list the host's segments.
            _ => CallAnswer::Fail(Errno::INVAL),
        }
    }

    fn get(&mut self, key: i32, size: u64, flags: i32) -> Result<i32> {
        let has = |bits| flags & bits == bits;
        if key != libc::IPC_PRIVATE {
            match self.made.iter().find(|segment| segment.key == key) {
                Some(_) if has(libc::IPC_CREAT | libc::IPC_EXCL) => return Err(Errno::EXIST),
                Some(segment) if size > segment.size => return Err(Errno::INVAL),
                Some(segment) => return Ok(segment.id),
                None if !has(libc::IPC_CREAT) => return Err(Errno::NOENT),
                None => {}
            }
        }
        let used: u64 = self.made.iter().map(|segment| segment.size).sum();
        if size > self.limit - used || self.made.len() >= MAX_SEGMENTS {
            return Err(Errno::NOSPC);
        }
        // SAFETY: the kernel chooses a free address, and no call here reads or writes our memory.
        let (id, address) = unsafe {
            let id = checked(libc::shmget(libc::IPC_PRIVATE, size as usize, 0o600))? as i32;
            let address = libc::shmat(id, null(), libc::SHM_RDONLY);
            libc::shmctl(id, libc::IPC_RMID, null_mut());
            (id, address)
        };
        if address as isize == -1 {
            return Err(Errno::NOMEM);
        }
        self.made.push(Segment { id, key, size, attachment: Some(Attachment(address)) });
        Ok(id)
    }
}

/// False once the segment is freed, after which another program's segment may have its id.
fn is_still_ours(id: i32) -> bool {
    // SAFETY: all zeros is a valid `shmid_ds`, which is what this command fills in.
    unsafe {
        let mut details: libc::shmid_ds = zeroed();
        libc::shmctl(id, libc::IPC_STAT, &mut details) == 0 && details.shm_cpid == libc::getpid()
    }
}
