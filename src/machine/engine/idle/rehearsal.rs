//! The proof that a loop is idle.

use crate::cpu::{Access, Bus, Cpu, Kind};
use crate::machine::Paging;
use crate::machine::board::Board;
use crate::machine::board::io_map::{Select, is_io};
use crate::machine::memory::{INDICES, Memory};
use crate::machine::run::{Trap, Traps};

/// In steps. The operating systems take about 30 to see that no key has been pressed.
const LONGEST_TURN: usize = 80;
/// How many bytes a turn may change and change back, as calls do to the stack.
const MOST_CHANGES: usize = 12;
/// A loop that comes back to its start this often, never the same, is counting.
const MOST_RETURNS: usize = 3;

/// A loop in which every turn is the same, from whichever of its instructions it is counted.
#[derive(Clone)]
pub struct Loop {
    pub cycles: u64,
    /// When a register that it reads may change.
    pub expires: u64,
    pub masks_irq: bool,
    /// Whether it also ends when a second processor changes the Tube's status.
    pub polls_tube: bool,
    changes: Changes,
}

impl Loop {
    /// The addresses whose bytes change within a turn.
    pub fn changed(&self) -> impl Iterator<Item = u16> {
        self.changes.all().iter().map(|change| change.0)
    }
}

/// All that a rehearsal depended on. To find it the same again is a proof too, and a quicker one.
#[derive(Default)]
pub struct Turn {
    /// The state before each step.
    steps: Vec<(Cpu<Kind>, Changes)>,
    /// The RAM that was touched and never changed.
    constants: Vec<(u16, u8)>,
    proof: Option<(Paging, Loop)>,
}

impl Turn {
    pub fn clear(&mut self) {
        self.steps.clear();
        self.constants.clear();
        self.proof = None;
    }

    pub fn places(&self) -> impl Iterator<Item = u16> {
        self.steps.iter().map(|step| step.0.pc())
    }

    pub fn can_be_recognised(&self) -> bool {
        self.proof.is_some()
    }

    /// The loop, if the machine is as it was before one of these steps.
    pub fn recognise(&self, cpu: &Cpu<Kind>, memory: &Memory) -> Option<Loop> {
        let (_, idle) = (self.proof.as_ref()).filter(|proof| proof.0 == memory.paging())?;
        let pc = cpu.pc();
        let mut here = (self.steps.iter()).filter(|step| step.0.pc() == pc);
        // A byte that the turn has yet to change is as the turn leaves it.
        let has_changes = |so_far: &Changes| {
            holds(memory, so_far.all()) && holds(memory, &idle.changes.all()[so_far.count..])
        };
        let is_in_loop = here.any(|(then, so_far)| then == cpu && has_changes(so_far));
        (is_in_loop && holds(memory, &self.constants)).then(|| idle.clone())
    }
}

fn holds(memory: &Memory, bytes: &[(u16, u8)]) -> bool {
    (bytes.iter()).all(|&(address, value)| memory.read(address) == Some(value))
}

/// The addresses that a rehearsal has changed, each with its latest value.
#[derive(Clone, Default)]
struct Changes {
    bytes: [(u16, u8); MOST_CHANGES],
    count: usize,
}

impl Changes {
    fn all(&self) -> &[(u16, u8)] {
        &self.bytes[..self.count]
    }

    #[inline]
    fn find(&self, address: u16) -> Option<usize> {
        self.all().iter().position(|change| change.0 == address)
    }
}

/// A bus that holds back writes, and refuses all that an idle loop may not do.
pub struct Rehearsal<'a> {
    turn: &'a mut Turn,
    board: &'a mut Board,
    traps: &'a Traps,
    now: u64,
    expires: u64,
    changes: Changes,
    reads_io: bool,
    polls_tube: bool,
    is_refused: bool,
}

impl<'a> Rehearsal<'a> {
    pub fn new(board: &'a mut Board, now: u64, traps: &'a Traps, turn: &'a mut Turn) -> Self {
        turn.clear();
        Self {
            turn,
            board,
            traps,
            now,
            expires: u64::MAX,
            changes: Changes::default(),
            reads_io: false,
            polls_tube: false,
            is_refused: false,
        }
    }

    /// Finds the loop that `start` is in.
    pub fn prove(mut self, start: &Cpu<Kind>) -> Option<Loop> {
        let (mut cpu, began) = (start.clone(), self.now);
        let (mut masks_irq, mut returns) = (true, 0);
        for _ in 0..LONGEST_TURN {
            let pc = cpu.pc();
            self.turn.steps.push((cpu.clone(), self.changes.clone()));
            masks_irq &= cpu.irqs_are_masked();
            // On a Master, some code sees other memory than is mapped now.
            let window = self.board.memory.page_table().code_window(pc);
            let is_mapped = window.offset + usize::from(pc) < window.end;
            if !is_mapped || !self.board.memory.answers(pc) || cpu.is_waiting() {
                return None;
            }
            cpu.step(&mut self).ok().filter(|()| !self.is_refused)?;
            if cpu.pc() != start.pc() {
                continue;
            }
            let cycles = self.now - began;
            // How far a cycle is stretched depends on whether it starts on an odd count.
            let keeps_step = !self.reads_io || cycles.is_multiple_of(2);
            if cpu == *start && keeps_step && holds(&self.board.memory, self.changes.all()) {
                return Some(self.finish(cycles, masks_irq));
            }
            returns += 1;
            if returns == MOST_RETURNS {
                break;
            }
        }
        None
    }

    fn finish(self, cycles: u64, masks_irq: bool) -> Loop {
        let idle = Loop {
            cycles,
            expires: self.expires,
            masks_irq,
            polls_tube: self.polls_tube,
            changes: self.changes,
        };
        if !self.reads_io {
            let paging = self.board.memory.paging();
            let (pages, _) = self.board.memory.table_and_bytes();
            let is_ram = |it| pages.direct_write(it) < INDICES || pages.guards_write(it);
            (self.turn.constants).retain(|&(it, _)| is_ram(it) && idle.changes.find(it).is_none());
            self.turn.proof = Some((paging, idle.clone()));
        }
        idle
    }

    #[inline(always)]
    fn check(&mut self, address: u16, access: Access) {
        let is_armed = self.traps[usize::from(address)].has(Trap::all());
        self.is_refused |= is_armed && access != Access::Dummy || access == Access::Vector;
    }

    #[inline(never)]
    fn read_outside_memory(&mut self, address: u16) -> u8 {
        let paging = self.board.memory.paging();
        let select = is_io(address).then(|| Select::for_read(paging, address));
        let steady = select.and_then(|select| self.board.steady_read(select, address));
        let Some((select, (value, until))) = select.zip(steady) else {
            self.is_refused = true;
            return 0;
        };
        self.now = select.timing(self.now).ends;
        self.polls_tube |= select == Select::Tube;
        (self.expires, self.reads_io) = (self.expires.min(until), true);
        value
    }
}

impl Bus for Rehearsal<'_> {
    #[inline]
    fn read(&mut self, address: u16, access: Access) -> u8 {
        self.check(address, access);
        let Some(value) = self.board.memory.read(address) else {
            return self.read_outside_memory(address);
        };
        self.now += 1;
        if access == Access::Dummy {
            return value;
        }
        self.turn.constants.push((address, value));
        (self.changes.find(address)).map_or(value, |at| self.changes.bytes[at].1)
    }

    #[inline(never)]
    fn write(&mut self, address: u16, value: u8, access: Access) {
        self.check(address, access);
        self.now += 1;
        let changes = &mut self.changes;
        if let Some(at) = changes.find(address) {
            changes.bytes[at].1 = value;
        } else if self.board.memory.read(address) == Some(value) {
            self.turn.constants.push((address, value));
        } else {
            let is_ram = self.board.memory.table_and_bytes().0.direct_write(address) < INDICES;
            if is_ram && changes.count < MOST_CHANGES {
                changes.bytes[changes.count] = (address, value);
                changes.count += 1;
            } else {
                self.is_refused = true;
            }
        }
    }
}
