//! The keyboard matrix and the counter that scans it.
//!
//! Left alone, the counter steps through the 16 columns at 1 MHz. Enabled, it follows the column
//! that the CPU asks for. Either way, a key down in that column raises the interrupt line.
//!
//! The chosen column is pulled low, and a key that is down joins its column to its row. So three
//! keys on the corners of a rectangle make the fourth seem to be down too: a ghost. Only row 0 has
//! diodes, which is why SHIFT, CTRL and the links never join one column to another.

use crate::machine::Key;

const COLUMNS: u64 = 16;
/// Row 0 holds SHIFT, CTRL and the start-up links, which never interrupt.
const INTERRUPTING_ROWS: u8 = 0xFE;
const ROWS_WITHOUT_DIODES: u8 = 0xFE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Counter {
    Held {
        column: u8,
    },
    /// The column is the count of microseconds plus this, modulo 16.
    Scanning {
        phase: u8,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Keyboard {
    /// A bit for each row of each column.
    pressed: [u8; COLUMNS as usize],
    counter: Counter,
}

impl Default for Keyboard {
    fn default() -> Self {
        Self {
            pressed: Default::default(),
            counter: Counter::Scanning { phase: 0 },
        }
    }
}

impl Keyboard {
    pub fn set(&mut self, key: Key, down: bool) {
        let column = &mut self.pressed[usize::from(key.column())];
        *column = *column & !(1 << key.row()) | u8::from(down) << key.row();
    }

    /// Makes a link for each clear bit. The OS reads bit 7 in column 2, and bit 0 in column 9.
    pub fn set_links(&mut self, options: u8) {
        for (column, bit) in self.pressed[2..10].iter_mut().zip((0..8).rev()) {
            *column = *column & INTERRUPTING_ROWS | !options >> bit & 1;
        }
    }

    /// Holds the counter on a key, given as row and column, and says whether that key reads as
    /// down.
    #[inline(always)]
    pub fn select(&mut self, key_number: u8) -> bool {
        let (row, column) = (key_number >> 4 & 7, key_number & 0x0F);
        self.counter = Counter::Held { column };
        let own = self.pressed[usize::from(column)];
        let rows = if own & ROWS_WITHOUT_DIODES == 0 {
            own
        } else {
            self.low_rows(column)
        };
        rows >> row & 1 != 0
    }

    /// The rows that go low with `column`: its own keys', and those of every column that a row
    /// joins to it.
    #[cold]
    fn low_rows(&self, column: u8) -> u8 {
        let mut rows = self.pressed[usize::from(column)];
        while rows & ROWS_WITHOUT_DIODES != 0 {
            let joined = |keys: &&u8| **keys & rows & ROWS_WITHOUT_DIODES != 0;
            let reached = (self.pressed.iter().filter(joined)).fold(rows, |all, keys| all | keys);
            if std::mem::replace(&mut rows, reached) == reached {
                break;
            }
        }
        rows
    }

    /// Lets the counter run on from where it is.
    #[inline]
    pub fn scan(&mut self, cycle: u64) {
        if let Counter::Held { column } = self.counter {
            let phase = u64::from(column).wrapping_sub(cycle / 2) % COLUMNS;
            self.counter = Counter::Scanning { phase: phase as u8 };
        }
    }

    #[inline]
    pub fn interrupt(&self, cycle: u64) -> bool {
        let column = match self.counter {
            Counter::Held { column } => column.into(),
            Counter::Scanning { phase } => cycle / 2 + u64::from(phase),
        };
        self.pressed[(column % COLUMNS) as usize] & INTERRUPTING_ROWS != 0
    }

    /// Whether any key is down that can raise the interrupt line.
    #[inline(always)]
    pub fn may_interrupt(&self) -> bool {
        let interrupting = u128::from_ne_bytes([INTERRUPTING_ROWS; COLUMNS as usize]);
        u128::from_ne_bytes(self.pressed) & interrupting != 0
    }

    /// The first cycle after this one at which the interrupt line changes by itself.
    #[inline(always)]
    pub fn next_change(&self, cycle: u64) -> Option<u64> {
        if matches!(self.counter, Counter::Held { .. }) || !self.may_interrupt() {
            return None;
        }
        let present = self.interrupt(cycle);
        (1..COLUMNS)
            .map(|ahead| (cycle / 2 + ahead) * 2)
            .find(|&later| self.interrupt(later) != present)
    }
}

stored!(enum Counter {
    Held { column: "column" }: "Held", Scanning { phase: "phase" }: "Scanning",
});
stored!(struct Keyboard { pressed: "pressed", counter: "counter" });

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scanned_key_interrupts_for_one_microsecond_in_sixteen() {
        let mut keyboard = Keyboard::default();
        keyboard.set(Key::D, true);
        let high: Vec<u64> = (0..64).filter(|&cycle| keyboard.interrupt(cycle)).collect();
        assert_eq!(high, [4, 5, 36, 37]);
        assert_eq!(keyboard.next_change(5), Some(6));
        assert_eq!(keyboard.next_change(6), Some(36));
    }

    /// The keys that read as down while these are, as row and column.
    fn read_while_holding(keys: &[Key]) -> Vec<u8> {
        let mut keyboard = Keyboard::default();
        keys.iter().for_each(|&key| keyboard.set(key, true));
        (0..0x80).filter(|&key| keyboard.select(key)).collect()
    }

    #[test]
    fn ghosts_follow_a_chain_of_any_length() {
        // Q, 3, W, E and D go down a staircase from row 1, column 0 to row 3, column 2.
        assert_eq!(
            read_while_holding(&[Key::Q, Key::Digit3, Key::W, Key::E, Key::D]),
            [0x10, 0x11, 0x12, 0x20, 0x21, 0x22, 0x30, 0x31, 0x32]
        );
    }

    #[test]
    fn the_diodes_of_shift_and_ctrl_join_no_columns() {
        assert_eq!(
            read_while_holding(&[Key::Shift, Key::Ctrl, Key::Q]),
            [0x00, 0x01, 0x10]
        );
    }

    #[test]
    fn shift_can_be_read_but_never_interrupts() {
        let mut keyboard = Keyboard::default();
        keyboard.set(Key::Shift, true);
        assert_eq!(keyboard.next_change(0), None);
        assert!(keyboard.select(0x00));
        assert!(!keyboard.interrupt(0));
    }
}
