//! Finding the code that is compiled together: all that can be reached from one address by
//! branches and jumps, within one span of memory.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::cache::Cache;
use super::instruction::Instruction;
use super::map::Map;
use crate::cpu::{Kind, Mode, Operation};
use crate::machine::memory::Span;

/// A write to any baked byte throws the whole fragment away, so it should not be too large.
const MOST_INSTRUCTIONS: usize = 192;
/// A block that might pass the horizon is interpreted, so it should not be too long.
const LONGEST_BLOCK: usize = 24;

pub struct Fragment {
    pub root: u16,
    pub span: Span,
    /// What to add to an address in the span to get its index.
    pub offset: usize,
    /// At each address, the instruction that is there, and then any others that have been.
    pub instructions: BTreeMap<u16, Vec<Instruction>>,
    /// Where blocks start. Each is an entry.
    pub heads: BTreeSet<u16>,
    /// Where it meets an instruction that cannot be compiled.
    pub steps: BTreeSet<u16>,
}

impl Fragment {
    /// `root` must be an address at which the cache [may compile](Cache::may_compile).
    pub fn explore(root: u16, kind: Kind, memory: &dyn Map, cache: &Cache) -> Self {
        let span = memory.span_at(root);
        let mut fragment = Self {
            root,
            offset: span.offset.unwrap_or_default(),
            span,
            instructions: BTreeMap::new(),
            heads: BTreeSet::from([root]),
            steps: BTreeSet::new(),
        };
        let mut queue = VecDeque::from([root]);
        while let Some(head) = queue.pop_front() {
            let mut pc = head;
            for length in 1.. {
                if fragment.instructions.contains_key(&pc) {
                    fragment.heads.insert(pc);
                    break;
                }
                let Some(found) = fragment.take(pc, kind, memory, cache) else {
                    break;
                };
                let (first, others) = (found[0], &found[1..]);
                let goes_on = !first.ends_block() && length < LONGEST_BLOCK;
                for instruction in if goes_on { others } else { &found } {
                    let next = instruction.leads_on().then(|| instruction.next());
                    // A subroutine is compiled apart, unless it is reached in some other way too.
                    let is_call = instruction.operation == Operation::Jsr;
                    let target = instruction.target();
                    fragment.heads.extend(next.into_iter().chain(target));
                    queue.extend(next.into_iter().chain(target.filter(|_| !is_call)));
                }
                fragment.instructions.insert(pc, found);
                if !goes_on {
                    break;
                }
                pc = first.next();
            }
        }
        let instructions = &fragment.instructions;
        fragment.heads.retain(|pc| instructions.contains_key(pc));
        fragment
    }

    /// The instructions that may be at `pc`, if any is to be part of this fragment.
    fn take(
        &mut self,
        pc: u16,
        kind: Kind,
        memory: &dyn Map,
        cache: &Cache,
    ) -> Option<Vec<Instruction>> {
        let (bytes, index) = (memory.bytes(), self.offset + usize::from(pc));
        if self.instructions.len() >= MOST_INSTRUCTIONS
            || !cache.may_compile(pc, &self.span)
            || cache.has_entry(index)
        {
            return None;
        }
        // What follows a call or a branch may be data, which soon has an undocumented opcode. So a
        // fragment has those only if it starts with one that was really run.
        let root = bytes[self.offset + usize::from(self.root)];
        let is_likely = |byte: u8| kind.documents(byte) || !kind.documents(root);
        let now = bytes[index];
        if !is_likely(now) {
            return None;
        }
        let before = cache.values_seen(index).iter().copied();
        let opcodes = std::iter::once(now).chain(before.filter(|&it| it != now && is_likely(it)));
        let live = [0, 1, 2].map(|at| cache.is_live(index + at));
        let has_io = memory.host_paging().is_some();
        let found: Vec<_> = opcodes
            .map(|opcode| [opcode, bytes[index + 1], bytes[index + 2]])
            .filter_map(|bytes| Instruction::decode(kind, pc, bytes, live, has_io))
            .filter(|instruction| self.is_plain(instruction, memory))
            .collect();
        if found.is_empty() {
            self.steps.insert(pc);
            return None;
        }
        Some(found)
    }

    /// Leaves out the rare branches and pointers that reach across the edge of a span or a page.
    fn is_plain(&self, instruction: &Instruction, memory: &dyn Map) -> bool {
        let (pointer, is_baked) = (instruction.operand, !instruction.has_live_operand);
        match instruction.mode {
            Mode::Relative => (instruction.target()).is_none_or(|it| self.span.holds(it, 0)),
            Mode::Indirect => {
                is_baked && pointer as u8 != u8::MAX && memory.span_at(pointer).holds(pointer, 1)
            }
            Mode::AbsoluteIndirectX => is_baked && memory.span_at(pointer).holds(pointer, 0x100),
            _ => true,
        }
    }

    /// The instructions of the block that starts at `head`.
    pub fn block(&self, head: u16) -> Vec<Instruction> {
        let first_at = |pc| self.instructions.get(&pc).map(|found| found[0]);
        let after = |last: &Instruction| {
            let goes_on = !last.ends_block() && !self.heads.contains(&last.next());
            first_at(last.next()).filter(|_| goes_on)
        };
        std::iter::successors(first_at(head), after).collect()
    }

    pub fn all_instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.instructions.values().flatten()
    }
}
