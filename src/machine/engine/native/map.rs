//! What the compiler needs to know of a CPU's memory, to turn addresses into indices before they
//! are used.

use crate::machine::Paging;
use crate::machine::memory::{Memory, Span};

pub trait Map {
    /// All of memory, by index.
    fn bytes(&self) -> &[u8];

    fn span_at(&self, address: u16) -> Span;

    /// Whether the place of an instruction can ever change what it sees.
    fn may_map_by_code(&self) -> bool;

    /// The latches, if it has the host's I/O pages. Only then does compiled code call a function.
    fn host_paging(&self) -> Option<Paging>;
}

impl Map for Memory {
    fn bytes(&self) -> &[u8] {
        self.bytes()
    }

    fn span_at(&self, address: u16) -> Span {
        self.span_at(address)
    }

    fn may_map_by_code(&self) -> bool {
        self.has_shadow_ram()
    }

    fn host_paging(&self) -> Option<Paging> {
        Some(self.paging())
    }
}
