//! The programs that are timed. Each is reached by key presses at fixed times, so that another
//! emulator can be given the same ones.

// Each benchmark uses its own part of this module.
#![allow(dead_code)]

#[path = "../../tests/common/drive.rs"]
pub mod drive;

use std::fmt;
use std::ops::Range;

use bbc_micro::asm::assemble;
use bbc_micro::{BusKind, CYCLES_PER_SECOND, Cycles, Key, Machine, Media, Model, Registers};

/// Long enough for a menu that polls, and too short for a key to repeat.
const HOLD: u64 = CYCLES_PER_SECOND / 5;
/// Where a loop is put, and the cycle at which it is started.
pub const ORIGIN: u16 = 0x2000;
pub const LOOP_STARTS: u64 = 2 * CYCLES_PER_SECOND;

pub struct Workload {
    pub name: &'static str,
    pub model: Model,
    pub disc: &'static str,
    pub boots: bool,
    /// What to type, and at which second.
    typing: &'static [(u64, &'static str)],
    /// Machine code to run, which goes back to its label `loop`.
    source: Option<&'static str>,
    /// The second by which the scene is set.
    ready: u64,
    /// Memory that holds still in the scene, and that shows another emulator has reached it.
    pub witness: Range<u16>,
}

/// A disc that is booted, and needs no keys.
const fn booted(name: &'static str, disc: &'static str, ready: u64, witness: u16) -> Workload {
    Workload {
        name,
        model: Model::B,
        disc,
        boots: true,
        typing: &[],
        source: None,
        ready,
        witness: witness..witness + 0x40,
    }
}

/// Something that is typed at BASIC's prompt.
const fn typed(typing: &'static [(u64, &'static str)], workload: Workload) -> Workload {
    Workload {
        boots: false,
        typing,
        ..workload
    }
}

const fn on_master(workload: Workload) -> Workload {
    Workload {
        model: Model::Master,
        ..workload
    }
}

/// A loop that runs with IRQs masked. Its first bytes change, to show that it has started.
const fn looping(name: &'static str, source: &'static str) -> Workload {
    Workload {
        boots: false,
        source: Some(source),
        witness: ORIGIN..ORIGIN + 8,
        ..booted(name, "clocksp.ssd", 5, 0)
    }
}

/// One run takes 24 seconds on a Model B, so more are typed ahead. CAPS LOCK makes the capitals,
/// as SHIFT gives small letters on beebjit's Master.
const RUN_CLOCKSP: &[(u64, &str)] = &[(1, "ch.\"clocksp\"\nrun\nrun\nrun\nrun\nrun\nrun\nrun\n")];

pub const REVS: Workload = Workload {
    typing: &[(24, "1"), (25, " "), (26, "20\n20\n"), (29, " ")],
    ..booted("Revs, parked", "revs-acornsoft.ssd", 32, 0x5A80)
};

/// The engines were profiled and tuned on these.
pub const TUNED: [&Workload; 6] = [
    &REVS,
    &booted("Elite's ship", "elite.ssd", 20, 0x7800),
    &typed(
        RUN_CLOCKSP,
        booted("clocksp, in BASIC", "clocksp.ssd", 20, 0x7D40),
    ),
    &typed(
        &[(1, "CH.\"TELETST\"\n")],
        booted("A MODE 7 page", "teletest_v1.ssd", 12, 0x7C28),
    ),
    &on_master(typed(
        RUN_CLOCKSP,
        booted("Master: clocksp", "clocksp.ssd", 20, 0x0E00),
    )),
    &on_master(booted(
        "Master: Twisted Brain",
        "twisted-brain.ssd",
        40,
        0x2000,
    )),
];

/// And not on these, though Beeb 3D and Beeb Tracker have been profiled.
pub const UNTUNED: [&Workload; 6] = [
    &typed(
        &[(1, "MO.1\nREP.GC.3,RND(3):DR.RND(1279),RND(1023):U.0\n")],
        booted("Lines, from BASIC", "clocksp.ssd", 22, 0x0700),
    ),
    &Workload {
        typing: &[(10, "2")],
        witness: 0x2020..0x2030,
        ..booted("Beeb 3D, solid", "beeb3d.ssd", 20, 0)
    },
    &booted("Beeb Tracker", "beeb-tracker.ssd", 20, 0x2000),
    &booted("Pharaoh's Curse", "pharaohs-curse.ssd", 20, 0x2000),
    &on_master(booted(
        "Master: Elite's ship",
        "elite-master.ssd",
        20,
        0x2000,
    )),
    &on_master(booted(
        "Master: Some Nasty Effects",
        "nasty-effects.ssd",
        20,
        0x2000,
    )),
];

/// Programs that live on the chips, or on their own code.
pub const LOOPS: [&Workload; 11] = [
    &looping(
        "A plain loop",
        ".loop INC &70 : LDA &70 : STA &3000,X : INX",
    ),
    &looping(
        "Switching banks",
        ".loop LDX #14 : STX &FE30 : LDA &8000 : LDX #15 : STX &FE30 : LDA &8000",
    ),
    &looping(
        "A shift register running free",
        "LDA #0 : STA &FE68 : STA &FE69 : LDA #&10 : STA &FE6B : LDA #&5A : STA &FE6A
        .loop INC &70",
    ),
    &looping(
        "Timer 1 with a latch of 1",
        "LDA #&C0 : STA &FE6B : LDA #1 : STA &FE64 : LDA #0 : STA &FE65 : .loop INC &70",
    ),
    &looping("Polling a VIA", ".loop INX : LDA &FE4D"),
    &looping("Polling the ACIA", ".loop INX : LDA &FE08"),
    &looping("Polling the 8271", ".loop INX : LDA &FE80"),
    &looping(
        "Writing the CRTC",
        ".loop LDA #13 : STA &FE00 : INX : STX &FE01",
    ),
    &looping(
        "Writing the sound chip",
        "LDA #&FF : STA &FE43
        .loop INX : STX &FE4F : LDA #0 : STA &FE40 : NOP : NOP : NOP : NOP : LDA #8 : STA &FE40",
    ),
    &looping(
        "Rewriting its own code",
        ".loop INC load+1 : LDA turn : EOR #&20 : STA turn : .load LDA &3000 : .turn INX",
    ),
    &typed(
        &[(1, "REP.OS.\"L.CLOCKSP 3000\":U.0\n")],
        booted("*LOAD", "clocksp.ssd", 16, 0x0700),
    ),
];

pub struct KeyEvent {
    pub cycle: u64,
    pub key: Key,
    pub down: bool,
}

pub fn media() -> Media {
    Media::find().expect("a media folder")
}

impl Workload {
    pub fn ready(&self) -> u64 {
        self.ready * CYCLES_PER_SECOND
    }

    pub fn key_events(&self) -> Vec<KeyEvent> {
        let mut events = Vec::new();
        for &(second, text) in self.typing {
            let mut cycle = second * CYCLES_PER_SECOND;
            for character in text.chars() {
                let (key, shifted) = Key::for_char(character).expect("a key");
                for down in [true, false] {
                    let keys = shifted.then_some(Key::Shift).into_iter().chain([key]);
                    events.extend(keys.map(|key| KeyEvent { cycle, key, down }));
                    cycle += HOLD;
                }
            }
        }
        events
    }

    /// The bytes to put at [`ORIGIN`], if it is a loop.
    pub fn code(&self) -> Option<Vec<u8>> {
        let source = format!(
            "ORG {ORIGIN} : SEI : INC {ORIGIN} : {} : JMP loop",
            self.source?
        );
        Some(assemble(&source).expect("a loop").bytes().into())
    }

    /// A machine with the scene set.
    pub fn machine(&self) -> Machine {
        self.machine_with(BusKind::Fast, false)
    }

    /// The same, and with whatever it has compiled on the way, which a clone would not have.
    pub fn machine_with(&self, bus: BusKind, drawing: bool) -> Machine {
        let explain = |error| -> ! { panic!("{error}") };
        let builder = media()
            .model(self.model)
            .unwrap_or_else(|error| explain(error));
        let disc = media().disc(self.disc);
        let mut beeb = builder.bus(bus).drawing(drawing).build();
        beeb.insert_disc(0, disc.unwrap_or_else(|error| explain(error)));
        if self.boots {
            beeb.shift_break();
        }
        for event in self.key_events() {
            run_to(&mut beeb, event.cycle);
            if event.down {
                beeb.key_down(event.key);
            } else {
                beeb.key_up(event.key);
            }
        }
        if let Some(code) = self.code() {
            run_to(&mut beeb, LOOP_STARTS);
            beeb.poke(ORIGIN, &code);
            beeb.set_registers(Registers {
                pc: ORIGIN,
                ..Registers::default()
            });
        }
        run_to(&mut beeb, self.ready());
        beeb
    }
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

fn run_to(beeb: &mut Machine, cycle: u64) {
    let left = Cycles(cycle.saturating_sub(beeb.cycles()));
    beeb.run_for(left).expect("no jam");
}
