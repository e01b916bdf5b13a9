//! Memory that the host can run, and the call into it: all of the crate's `unsafe`.
//!
//! No page is ever writable and executable at once. Code is added to the last chunk, which is made
//! writable for that moment. Nothing in it is running then, as a cache has one owner.

#![allow(unsafe_code)]

use std::{io, mem};

use memmap2::{Mmap, MmapMut};

use super::context::Context;

/// Small, because the system visits each of its pages to change their rights.
const CHUNK: usize = 32 * 1024;
const MOST_CHUNKS: usize = 192;
/// The host fetches code in lines of this size.
const ALIGNMENT: usize = 64;

type Gate<T> = extern "sysv64" fn(&mut Context<T>, usize) -> u32;

pub struct Executable {
    /// The first starts with the gate.
    chunks: Vec<Mmap>,
    used: usize,
}

impl Executable {
    /// `gate` is the code of a [`Gate`], which runs the code at the address that it is given.
    pub fn new(gate: &[u8]) -> io::Result<Self> {
        let mut executable = Self {
            chunks: Vec::new(),
            used: 0,
        };
        executable.add(gate)?;
        Ok(executable)
    }

    pub fn is_full(&self) -> bool {
        self.chunks.len() >= MOST_CHUNKS
    }

    /// Gives the code's address. After an error, code that was added before may be gone.
    pub fn add(&mut self, code: &[u8]) -> io::Result<usize> {
        let start = self.used.next_multiple_of(ALIGNMENT);
        let with_room = self.chunks.pop_if(|last| start + code.len() <= last.len());
        let (mut chunk, start) = match with_room {
            Some(chunk) => (chunk.make_mut()?, start),
            None => (MmapMut::map_anon(CHUNK.max(code.len()))?, 0),
        };
        self.used = start + code.len();
        chunk[start..self.used].copy_from_slice(code);
        let chunk = chunk.make_exec()?;
        let address = chunk[start..].as_ptr().expose_provenance();
        self.chunks.push(chunk);
        Ok(address)
    }

    /// Runs the code at `entry`, which must be one of the entries that `context` has.
    #[inline(always)]
    pub fn run<T>(&self, context: &mut Context<T>, entry: usize) -> u32 {
        // SAFETY: The first chunk starts with the gate, which follows the calling convention, and
        // every chunk is executable while `self` is borrowed. The cache that owns these chunks
        // holds only their addresses as entries, and is dropped whole if `add` fails. Compiled code
        // touches only the context and the tables that it points to. Each index into those is an
        // address masked to its range, or comes from the page table and is tested first. Only code
        // for the host calls functions, and `host.rs` alone runs that, with the context they take.
        let gate = unsafe { mem::transmute::<*const u8, Gate<T>>(self.chunks[0].as_ptr()) };
        gate(context, entry)
    }
}
