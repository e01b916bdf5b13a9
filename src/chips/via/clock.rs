//! The passing of time.

use super::Via;
use super::registers::{AuxControl, Interrupts, ShiftClock};
use super::timers::Timer2Outputs;

const NEVER: u64 = u64::MAX;

impl Via {
    /// Ticks since power-on.
    #[inline]
    pub fn now(&self) -> u64 {
        self.now
    }

    /// One cycle of the clock, up to the moment at which that cycle's access is made.
    pub fn tick(&mut self) {
        self.now = self.now.wrapping_add(1);
        self.port_a.pulsing = false;
        self.port_b.pulsing = false;
        let timer1_expired = self.timer1.tick(self.control);
        let timer2 = self.timer2.tick(self.control);
        self.expiring.set(Interrupts::TIMER1, timer1_expired);
        self.expiring.set(Interrupts::TIMER2, timer2.expired);
        self.raise(Interrupts::TIMER1, timer1_expired);
        self.follow_timer2(timer2, 1);
    }

    /// Jumps to the state that ticking would reach at `tick`, in a time that does not depend on
    /// how far off that is. Does nothing unless `tick` is later than [`now`](Self::now).
    #[inline(always)]
    pub fn advance_to(&mut self, tick: u64) {
        let ticks = tick.saturating_sub(self.now);
        let timer2_ticks = if self.timer2.counts_pulses { 0 } else { ticks };
        if ticks <= self.timer1.counter.into()
            && self.is_only_counting()
            && timer2_ticks <= self.timer2.counter.into()
        {
            self.timer1.counter -= ticks as u16;
            self.timer2.counter -= timer2_ticks as u16;
            self.now += ticks;
        } else {
            self.advance_through_events(ticks);
        }
    }

    /// The next tick at which [`irq`](Self::irq) or an output pin may change by itself. A flag
    /// that would not change `irq` is no event. Ask again after an access or a change of input.
    #[inline]
    pub fn next_event(&self) -> Option<u64> {
        self.tick_after(self.ticks_to_interrupt().min(self.ticks_to_pin_change()))
    }

    /// [`next_event`](Self::next_event), for a host that wires no output but IRQ. A shift register
    /// that runs free, or a timer on PB7, then costs it nothing.
    #[inline]
    pub fn next_interrupt(&self) -> Option<u64> {
        self.tick_after(self.ticks_to_interrupt())
    }

    /// [`next_event`](Self::next_event), for a host that wires no outputs but IRQ and CB2.
    #[cfg(feature = "std")]
    #[inline]
    pub(crate) fn next_interrupt_or_cb2_change(&self) -> Option<u64> {
        let mut ticks = self.ticks_to_interrupt();
        if self.port_b.pulsing {
            ticks = 1;
        } else if self.control.contains(AuxControl::SHIFT_OUT) && !self.shift.output_is_steady() {
            ticks = ticks.min(self.ticks_to_shift());
        }
        self.tick_after(ticks)
    }

    /// If reading a register would change nothing, the tick before which that stays so and it gives
    /// the same byte, for as long as the inputs hold still.
    #[cfg(feature = "std")]
    pub(crate) fn steady_until(&self, register: u8) -> Option<u64> {
        use super::registers::Register::*;
        let ticks = match super::Register::select(register) {
            Timer1Low | Timer1High | Timer2Low | Timer2High | Shift => return None,
            InterruptFlags => self.ticks_to_flag(!self.flags),
            PortA | PortB => {
                let mut after = self.clone();
                after.read(register);
                (after == *self).then(|| self.ticks_to_pin_change())?
            }
            _ => NEVER,
        };
        Some(self.now.saturating_add(ticks))
    }

    #[inline]
    fn tick_after(&self, ticks: u64) -> Option<u64> {
        self.now.checked_add(ticks).filter(|_| ticks != NEVER)
    }

    #[inline]
    fn ticks_to_interrupt(&self) -> u64 {
        match self.irq() {
            true => NEVER,
            false => self.ticks_to_flag(self.enabled),
        }
    }

    /// Until time alone may set one of these flags.
    #[inline]
    fn ticks_to_flag(&self, flags: Interrupts) -> u64 {
        let mut ticks = NEVER;
        if flags.contains(Interrupts::TIMER1) {
            ticks = self.timer1.ticks_to_expiry().unwrap_or(NEVER);
        }
        if flags.contains(Interrupts::TIMER2) {
            ticks = ticks.min(self.timer2.ticks_to_expiry(self.control).unwrap_or(NEVER));
        }
        if flags.contains(Interrupts::SHIFT) && self.control.counts_shifts() {
            ticks = ticks.min(self.ticks_to_shift());
        }
        ticks
    }

    #[inline]
    fn ticks_to_pin_change(&self) -> u64 {
        if self.port_a.pulsing || self.port_b.pulsing {
            return 1;
        }
        let drives_pb7 = self.control.contains(AuxControl::T1_DRIVES_PB7);
        let to_pb7 = self.timer1.ticks_to_expiry().filter(|_| drives_pb7);
        to_pb7.unwrap_or(NEVER).min(self.ticks_to_shift())
    }

    /// Until the next edge of the chip's own shift clock.
    #[inline]
    fn ticks_to_shift(&self) -> u64 {
        match self.control.shift_clock() {
            _ if !self.shift.is_clocking(self.control) => NEVER,
            ShiftClock::Phase2 => 1,
            _ => (self.timer2.ticks_to_shift_edge(self.control)).unwrap_or(NEVER),
        }
    }

    /// Whether nothing but the counters will change until one of them underflows.
    #[inline]
    fn is_only_counting(&self) -> bool {
        !self.timer1.reloading
            && !self.timer2.reloading
            && self.expiring.is_empty()
            && !self.timer2.is_changing_mode(self.control)
            && self.control.disables_shifting()
            && !self.port_a.pulsing
            && !self.port_b.pulsing
    }

    /// A reload, an expiry and a handshake pulse each last for one tick, and `skip` knows none of
    /// them. So the first tick and the last are real ones.
    #[cold]
    fn advance_through_events(&mut self, ticks: u64) {
        if ticks >= 1 {
            self.tick();
        }
        if ticks >= 3 {
            self.skip(ticks - 2);
        }
        if ticks >= 2 {
            self.tick();
        }
    }

    fn skip(&mut self, ticks: u64) {
        self.now += ticks;
        let timer1_expired = self.timer1.skip(ticks, self.control);
        self.raise(Interrupts::TIMER1, timer1_expired);
        let timer2 = self.timer2.skip(ticks, self.control);
        self.follow_timer2(timer2, ticks);
    }

    /// Passes on what timer 2 did in `ticks` ticks, and runs the shift register for as long.
    #[inline]
    pub(super) fn follow_timer2(&mut self, timer2: Timer2Outputs, ticks: u64) {
        self.raise(Interrupts::TIMER2, timer2.expired);
        if self.shift.is_clocking(self.control) {
            let edges = match self.control.shift_clock() {
                ShiftClock::Phase2 => ticks,
                _ => timer2.shift_edges,
            };
            let finished = self.shift.run(edges, self.port_b.line2(), self.control);
            self.raise(Interrupts::SHIFT, finished);
        }
    }
}
