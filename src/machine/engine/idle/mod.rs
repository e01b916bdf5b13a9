//! Skipping the turns of a loop that is only waiting.
//!
//! The CPU's next steps are [rehearsed](rehearsal) on a copy. If they bring back the same registers
//! and the same memory, and read only registers that are holding still, then every later turn is the
//! same too, until a chip is due. So a whole number of turns can be added to the time.

mod account;
mod rehearsal;

use crate::machine::Machine;
use crate::machine::memory::INDICES;
use crate::machine::run::{Stops, Traps};
use account::Account;
use rehearsal::{Loop, Rehearsal, Turn};

// These choose when to look, and change the speed and nothing else. Times are in cycles.
/// A wait shorter than this is quicker to run than to prove.
const SHORTEST_WAIT: u64 = 160;
/// Between looks at whether the CPU is back in a loop that it has waited in before.
const SHORTEST_PAUSE: u64 = 384;
const LONGEST_PAUSE: u64 = 32_749;
/// Between rehearsals of any other code. They are prime, to keep out of step with a program.
const FIRST_SEARCH: u64 = 10_007;
const RAREST_SEARCH: u64 = 300_007;
/// How many times slower a cycle is while each poll has a second processor catch up.
const COST_OF_POLLING_TUBE: u64 = 64;
/// So looks come this many times as often then.
const HASTE_FOR_TUBE: u64 = 16;
/// After a skip, for the second processor to make the access that it stopped short of.
const PAUSE_FOR_TUBE: u64 = 16;
/// After this many rehearsals fail in a row, the known loops are forgotten.
const MOST_FAILURES: u32 = 12;

/// What is known of where the program waits.
#[derive(Default)]
pub struct Idling {
    pub is_off: bool,
    /// The loop that the CPU is in now.
    proven: Option<Loop>,
    known: Places,
    /// The last loop that was proved with no I/O, and room for the next rehearsal.
    last_turn: Turn,
    spare_turn: Turn,
    next_look: u64,
    next_search: u64,
    last_skip: u64,
    failures: u32,
    /// Whether the last loop polled a second processor.
    waits_for_tube: bool,
    account: Account,
}

/// It is not state, so a clone learns it again.
impl Clone for Idling {
    fn clone(&self) -> Self {
        Self {
            is_off: self.is_off,
            ..Self::default()
        }
    }
}

/// A set of addresses, which also seems to hold a few others.
#[derive(Default)]
struct Places([u64; 32]);

impl Places {
    fn insert(&mut self, pc: u16) {
        self.0[usize::from(pc / 64) % 32] |= 1 << (pc % 64);
    }

    fn contains(&self, pc: u16) -> bool {
        self.0[usize::from(pc / 64) % 32] >> (pc % 64) & 1 != 0
    }
}

impl Idling {
    pub fn next_look(&self) -> u64 {
        self.next_look
    }

    /// Since the last run, anything may have changed, and a known loop may have been given a stop.
    /// `speed` is the engine's, as a multiple of the portable engine's.
    pub fn start_run(&mut self, stops: &Stops, speed: u64) {
        self.account.speed = speed;
        self.proven = None;
        if stops.watches_steps() {
            self.last_turn.clear();
        }
    }
}

#[cfg(all(feature = "native", target_arch = "x86_64"))]
impl Idling {
    /// Brings the next look forward to the present, unless it waits for a proof to expire.
    pub fn look_now(&mut self) -> bool {
        if self.proven.is_none() {
            self.next_look = 0;
        }
        self.proven.is_none()
    }
}

impl Machine {
    /// Skips the turns of an idle loop that end before `horizon`, which is no later than any chip is
    /// due. Gives the time to which an engine may run before it calls this again.
    #[inline(always)]
    pub(super) fn skip_idle_loop(&mut self, horizon: u64, stops: &Stops) -> u64 {
        if self.now >= self.idling.next_look {
            self.look_for_idle_loop(horizon, stops);
        }
        horizon.min(self.idling.next_look)
    }

    #[inline(never)]
    fn look_for_idle_loop(&mut self, horizon: u64, stops: &Stops) {
        let now = self.now;
        let (irq, nmi) = (self.board.lines.irq, self.board.lines.nmi_edge);
        let is_disturbed = nmi || self.cpu.interrupt_is_next();
        let holds = |it: &Loop| !is_disturbed && (it.masks_irq || !irq) && now < it.expires;

        let mut proven = self.idling.proven.take().filter(holds);
        let is_worthwhile = horizon.saturating_sub(now) >= SHORTEST_WAIT;
        let may_skip = !self.idling.is_off && !stops.follows_every_step();
        if proven.is_none() && !is_disturbed && is_worthwhile && may_skip {
            proven = self.search(stops.trap_table()).filter(holds);
        }

        let idling = &mut self.idling;
        idling.account.pay_for_look();
        let Some(idle) = proven else {
            let mut pause = SHORTEST_PAUSE + now.saturating_sub(idling.last_skip) / 4;
            if idling.waits_for_tube {
                pause /= HASTE_FOR_TUBE;
            }
            idling.next_look = now + pause.min(LONGEST_PAUSE) + idling.account.take_rest();
            return;
        };
        let mut until = horizon.min(idle.expires);
        if idle.polls_tube {
            until = self.board.wait_for_tube(until);
        }
        // The beam must not be about to read a byte that changes within a turn.
        let (pages, _) = self.board.memory.table_and_bytes();
        if (idle.changed()).all(|address| pages.direct_write(address) < INDICES) {
            let spare = until.saturating_sub(now + 1);
            self.now += spare - spare % idle.cycles;
            idling.account.earn(
                (self.now - now)
                    * if idle.polls_tube {
                        COST_OF_POLLING_TUBE
                    } else {
                        1
                    },
            );
        }
        let pause = if idle.polls_tube { PAUSE_FOR_TUBE } else { 0 } + idling.account.take_rest();
        (idling.next_look, idling.last_skip) = (until.max(now) + pause, until);
        idling.waits_for_tube = idle.polls_tube;
        idling.proven = (pause == 0).then_some(idle);
    }

    /// Rehearses, if the CPU is where it has waited before, or it is time to try anywhere.
    fn search(&mut self, traps: &Traps) -> Option<Loop> {
        let (idling, now) = (&mut self.idling, self.now);
        let pc = self.cpu.pc();
        if !idling.known.contains(pc) && now < idling.next_search {
            return None;
        }
        self.board.memory.follow_code(pc);
        if let Some(found) = idling.last_turn.recognise(&self.cpu, &self.board.memory) {
            idling.failures = 0;
            return Some(found);
        }
        let turn = &mut idling.spare_turn;
        let found = Rehearsal::new(&mut self.board, now, traps, turn).prove(&self.cpu);
        idling.account.pay_for_rehearsal(turn.places().count());
        if found.is_some() {
            idling.failures = 0;
            turn.places().for_each(|pc| idling.known.insert(pc));
            if turn.can_be_recognised() {
                std::mem::swap(&mut idling.last_turn, turn);
            }
        } else {
            idling.failures = idling.failures.saturating_add(1);
            if idling.failures == MOST_FAILURES {
                idling.known = Places::default();
            }
        }
        if now >= idling.next_search {
            let pause = FIRST_SEARCH * (u64::from(idling.failures) + 1);
            idling.next_search = now + pause.min(RAREST_SEARCH);
        }
        found
    }
}
