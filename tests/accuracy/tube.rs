//! A second processor: its speed, both engines, snapshots, and stopping it.

use bbc_micro::asm::assemble_for;
use bbc_micro::chips::tube_ula::{Side, TubeUla, Version};
use bbc_micro::cpu::Kind;
use bbc_micro::snapshot::Snapshot;
use bbc_micro::{
    BusKind, Cycles, Machine, Model, Reached, Region, Rom, SecondProcessor, Seconds, Stops, Trap,
    Tube,
};
use libtest_mimic::Trial;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::common::{NOTHING, assert_same};

const BOTH: [Tube; 2] = [Tube::External6502, Tube::Internal65C102];

pub fn tests() -> Vec<Trial> {
    tests![NOTHING =>
        the_spare_bits_of_registers_2_to_4_are_ones,
        the_flags_are_set_and_cleared_as_the_application_note_shows,
        the_internal_chip_counts_a_byte_that_register_1_loses,
        it_runs_at_3_or_4_mhz_once_it_has_left_its_rom,
        a_rom_of_another_size_is_refused,
        the_engines_agree_on_random_programs,
        a_snapshot_at_any_cycle_goes_on_identically,
        stopping_it_at_every_instruction_changes_nothing,
        it_stops_exactly_at_an_address_or_after_a_write,
        a_poke_at_a_stop_is_replayed_at_the_same_point,
    ]
}

fn the_spare_bits_of_registers_2_to_4_are_ones() {
    for side in [Side::Host, Side::Parasite] {
        let statuses = [2, 4, 6].map(|address| TubeUla::new().read(side, address));
        assert_eq!(statuses.map(|status| status & 0x3F), [0x3F; 3]);
    }
}

fn the_flags_are_set_and_cleared_as_the_application_note_shows() {
    let mut ula = TubeUla::new();
    for (value, flags) in [(0x81, 0x01), (0x92, 0x13), (0x12, 0x01)] {
        ula.write(Side::Host, 0, value);
        assert_eq!(ula.read(Side::Parasite, 0) & 0x3F, flags);
    }
    assert!(!ula.irq(Side::Host));
    ula.write(Side::Parasite, 7, 0);
    assert!(ula.irq(Side::Host));
}

/// From the output of David Banks's R124 on each chip: X.R124 and I.R124, distributed with b2.
fn the_internal_chip_counts_a_byte_that_register_1_loses() {
    for (version, counts_it) in [(Version::External, false), (Version::Internal, true)] {
        let mut ula = TubeUla::of(version);
        (0x21..=0x39).for_each(|byte| ula.write(Side::Parasite, 1, byte));
        assert_eq!(ula.read(Side::Host, 1), 0x21);
        assert_eq!(ula.peek(Side::Parasite, 0) & 0x40 == 0, counts_it);
        (0x22..=0x38).for_each(|byte| assert_eq!(ula.read(Side::Host, 1), byte));
        assert_eq!(ula.peek(Side::Host, 0) & 0x80 != 0, counts_it);
        ula.read(Side::Host, 1);
        assert_eq!(ula.peek(Side::Host, 0) & 0x80, 0);
    }
}

/// Each program loops for ever. The second processor's handlers count at `&80` and `&81`.
fn machine(tube: Tube, bus: BusKind, host: &str, parasite: &str) -> Machine {
    machine_of(Model::B, tube, bus, host, parasite)
}

fn machine_of(model: Model, tube: Tube, bus: BusKind, host: &str, parasite: &str) -> Machine {
    let choose_connector = match (model, tube) {
        (Model::Master, Tube::Internal65C102) => "LDA #&10 : STA &FE34",
        _ => "NOP",
    };
    let os = format!(
        "ORG &C000 : .start LDX #&FF : TXS : {choose_connector} : LDA #&8E : STA &FEE0
         .again {host} : JMP again
         ORG &FFFA : EQUW start, start, start"
    );
    let rom = format!(
        "ORG &F800 : .start LDX #0
         .copy LDA &F800,X : STA &F800,X : LDA &FF00,X : STA &FF00,X : INX : BNE copy
         DEX : TXS : BIT &FEF8 : CLI : JMP again
         .irq INC &80 : BIT &FEF9 : BIT &FEFF : RTI
         .nmi INC &81 : BIT &FEFD : STA &FEFD : RTI
         ORG &F840 : .again {parasite} : JMP again
         ORG &FFFA : EQUW nmi, start, irq"
    );
    let os = Rom::from_os_bytes(assemble_for(Kind::Nmos, &os).unwrap().bytes()).unwrap();
    let rom = assemble_for(Kind::Rockwell, &rom).unwrap();
    let second = SecondProcessor::new(tube, rom.bytes()).unwrap();
    let mut beeb = Machine::builder()
        .model(model)
        .os(os)
        .bus(bus)
        .second_processor(second)
        .build();
    beeb.run_for(Seconds(0.04)).unwrap();
    beeb
}

#[track_caller]
fn it_runs_at_3_or_4_mhz_once_it_has_left_its_rom() {
    for (tube, megahertz) in BOTH.into_iter().zip([3, 4]) {
        let mut beeb = machine(tube, BusKind::Fast, "NOP", "NOP");
        let before = beeb.second_processor().unwrap().cycles();
        let host_cycles = beeb.run_for(Seconds(0.01)).unwrap();
        let cycles = beeb.second_processor().unwrap().cycles() - before;
        assert!(
            cycles.abs_diff(host_cycles * megahertz / 2) <= 1,
            "{cycles}"
        );
    }
}

fn a_rom_of_another_size_is_refused() {
    for size in [0, 0x7FF, 0x4000] {
        let error = SecondProcessor::new(Tube::External6502, &vec![0; size]).unwrap_err();
        assert!(error.to_string().contains("2048 or 4096"));
    }
}

/// Instructions that keep what they read from the ULA at `base`, and write it back there.
fn program(base: u16) -> impl Strategy<Value = String> {
    let address = move |register: u16| base + register;
    let instruction = prop_oneof![
        6 => (0..8_u16).prop_map(move |n| format!("ADC {} : STA &300,X : INX", address(n))),
        6 => (1..8_u16).prop_map(move |n| format!("STA {}", address(n))),
        1 => (1..8_u16).prop_map(move |n| format!("INC {}", address(n))),
        1 => (0..0x20_u8).prop_map(move |n| format!("LDY #{} : STY {base}", n | n << 7)),
        2 => Just("ROL &70 : BIT &FE44".to_owned()),
        2 => Just("NOP".to_owned()),
        // While the host waits, the second processor runs whole instructions and is not ticked.
        3 => (1..12).prop_map(|turns| format!("LDY #{turns} : DEY : BNE P%-1")),
    ];
    vec(instruction, 3..20).prop_map(|instructions| instructions.join(" : "))
}

fn with_random_programs(test: impl Fn(&dyn Fn(BusKind) -> Machine, u64)) {
    let config = Config {
        cases: 40,
        rng_seed: RngSeed::Fixed(0xFEE0),
        failure_persistence: None,
        ..Config::default()
    };
    let fittings = (select(&[Model::B, Model::Master]), select(&BOTH));
    let inputs = (fittings, program(0xFEE0), program(0xFEF8), 1..5000_u64);
    let test = |((model, tube), host, parasite, cycles): (_, String, String, u64)| {
        test(
            &|bus| machine_of(model, tube, bus, &host, &parasite),
            cycles,
        );
        Ok(())
    };
    TestRunner::new(config).run(&inputs, test).unwrap();
}

fn the_engines_agree_on_random_programs() {
    with_random_programs(|machine, cycles| {
        let [mut fast, mut reference] = [BusKind::Fast, BusKind::Reference].map(machine);
        for beeb in [&mut fast, &mut reference] {
            beeb.run_for(Cycles(cycles)).unwrap();
            beeb.press_break();
            beeb.run_for(Seconds(0.04)).unwrap();
        }
        assert_same(&mut fast, &mut reference);
    });
}

fn a_snapshot_at_any_cycle_goes_on_identically() {
    with_random_programs(|machine, cycles| {
        let (mut original, mut restored) = (machine(BusKind::Fast), machine(BusKind::Fast));
        original.run_for(Cycles(cycles)).unwrap();
        let file = original.snapshot().unwrap().to_bytes().unwrap();
        restored
            .restore(&Snapshot::from_bytes(&file).unwrap())
            .unwrap();
        for beeb in [&mut original, &mut restored] {
            beeb.run_for(Cycles(5000)).unwrap();
        }
        assert_same(&mut original, &mut restored);
    });
}

fn stopping_it_at_every_instruction_changes_nothing() {
    with_random_programs(|machine, cycles| {
        let (mut stopped, mut free) = (machine(BusKind::Fast), machine(BusKind::Fast));
        let mut stops = Stops::default();
        for _ in 0..cycles / 10 {
            stops.tube_mut().steps = Some(1);
            assert_eq!(stopped.run(&mut stops), Ok(Reached::TUBE));
        }
        let end = stopped.cycles() + 100;
        for beeb in [&mut stopped, &mut free] {
            beeb.run_to_cycle(end).unwrap();
        }
        assert_same(&mut stopped, &mut free);
    });
}

fn it_stops_exactly_at_an_address_or_after_a_write() {
    const COUNT: &str = "INX : STX &70 : INY : NOP";
    for tube in BOTH {
        let mut beeb = machine(tube, BusKind::Fast, "INC &FE44 : LDA &FEE2", COUNT);
        for (trap, address, pc) in [(Trap::EXECUTE, 0xF844, 0xF844), (Trap::WRITE, 0x70, 0xF843)] {
            let mut stops = Stops::default();
            stops.tube_mut().arm(address, trap);
            let mut last_x = None;
            for _ in 0..300 {
                assert_eq!(beeb.run(&mut stops), Ok(Reached::TUBE));
                let registers = beeb.second_processor().unwrap().registers();
                assert_eq!(registers.pc, pc);
                assert_eq!(beeb.peek_in(Region::Tube, 0x70), Some(registers.x));
                let last = last_x.replace(registers.x);
                assert!(
                    last.is_none_or(|last| registers.x == last.wrapping_add(1)),
                    "one was missed"
                );
            }
        }
    }
}

fn a_poke_at_a_stop_is_replayed_at_the_same_point() {
    let start = || {
        machine(
            Tube::Internal65C102,
            BusKind::Fast,
            "INC &FE44",
            "CLC : ADC &70 : STZ &70",
        )
    };
    let (mut recorded, mut replayed) = (start(), start());
    let before = recorded.second_processor().unwrap().registers().a;
    recorded.start_recording().unwrap();
    let mut stops = Stops::default();
    stops.tube_mut().arm(0xF840, Trap::EXECUTE);
    for _ in 0..20 {
        assert_eq!(recorded.run(&mut stops), Ok(Reached::TUBE));
        recorded.poke_in(Region::Tube, 0x70, &[1]).unwrap();
    }
    recorded.run_for(Cycles(100)).unwrap();
    assert_eq!(
        recorded.second_processor().unwrap().registers().a,
        before.wrapping_add(20)
    );
    replayed
        .replay(&recorded.stop_recording().unwrap())
        .unwrap();
    assert_same(&mut recorded, &mut replayed);
}
