//! Compiled code.

use std::panic;

use bbc_micro::asm::assemble;
use bbc_micro::{BusKind, Cycles, Device, Machine, Model, Registers, Seconds, Stops, Trap};
use libtest_mimic::Trial;

use super::soup::Soup;
use super::{on_each_engine, rounds, run_and_compare};
use crate::common::{ACORN, MASTER, NOTHING, media};

pub fn tests() -> Vec<Trial> {
    let plain = tests![NOTHING =>
        they_agree_on_programs_that_rewrite_themselves,
        they_agree_on_a_second_processor_that_rewrites_itself,
        they_reach_the_same_breakpoints,
        they_agree_on_a_loop_that_rewrites_each_kind_of_byte,
        a_program_that_never_stops_rewriting_itself_fills_the_cache_and_goes_on,
        a_device_can_panic_through_compiled_code,
    ];
    let on_b = tests![ACORN, &["elite.ssd"] => they_agree_on_elite];
    let on_master = tests![MASTER, &["elite-master.ssd"] => they_agree_on_elite_for_the_master];
    [plain, on_b, on_master].into_iter().flatten().collect()
}

fn for_seeds(count: u64, test: impl Fn(u64) + panic::RefUnwindSafe) {
    for seed in 0..count * u64::from(rounds()) {
        let outcome = panic::catch_unwind(|| test(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15)));
        assert!(outcome.is_ok(), "with seed {seed}");
    }
}

fn they_agree_on_programs_that_rewrite_themselves() {
    for_seeds(40, |seed| {
        let (mut soup, start) = Soup::new(seed);
        let mut machines = on_each_engine(&start);
        for round in 0..8 {
            // Most programs soon lose their way, so each is started many times.
            for start in 0..12 {
                soup.restart(&mut machines, (round + start) % 4 == 0);
                let cycles = Cycles(soup.random.below(1500) as u64);
                let [portable, native, reference] =
                    (machines.each_mut()).map(|beeb| (beeb.run_for(cycles), beeb.next_step()));
                assert_eq!(portable, reference);
                assert_eq!(native, reference);
            }
            run_and_compare(&mut machines, 2000);
        }
    });
}

fn they_agree_on_a_second_processor_that_rewrites_itself() {
    for_seeds(20, |seed| {
        let (mut soup, start) = Soup::on_tube(seed);
        let mut machines = on_each_engine(&start);
        for round in 0..60 {
            soup.restart(&mut machines, round % 4 == 0);
            let cycles = Cycles(soup.random.below(4000) as u64);
            let [portable, native, reference] = machines.each_mut().map(|beeb| {
                (
                    beeb.run_for(cycles),
                    beeb.next_step(),
                    beeb.second_processor(),
                )
            });
            assert_eq!(portable, reference);
            assert_eq!(native, reference);
        }
        run_and_compare(&mut machines, 2000);
    });
}

fn they_reach_the_same_breakpoints() {
    for_seeds(20, |seed| {
        let (mut soup, start) = Soup::new(!seed);
        let mut machines = on_each_engine(&start);
        for round in 0..60 {
            soup.restart(&mut machines, round % 4 == 0);
            let mut stops = Stops::at_cycle(machines[0].cycles() + 2000);
            for _ in 0..soup.random.below(20) {
                stops.arm(soup.random.pick(&soup.starts), Trap::EXECUTE);
            }
            let [portable, native, reference] = machines.each_mut().map(|beeb| {
                Vec::from_iter((0..8).map(|_| (beeb.run(&mut stops), beeb.next_step())))
            });
            assert_eq!(portable, reference);
            assert_eq!(native, reference);
        }
    });
}

fn running(builder: bbc_micro::Builder, source: &str) -> Machine {
    let mut beeb = builder.build();
    beeb.run_for(Seconds(0.2)).unwrap();
    beeb.poke(0x2000, assemble(source).unwrap().bytes());
    beeb.set_registers(Registers {
        pc: 0x2000,
        ..Registers::default()
    });
    beeb
}

fn they_agree_on_a_loop_that_rewrites_each_kind_of_byte() {
    let source = "
        ORG &2000
        CLI
        .loop
        INC immediate+1 : .immediate LDA #0
        STA store+1 : .store STA &4000,Y
        PHA : AND #7 : TAX : LDA opcodes,X : STA varies : PLA
        .varies NOP
        PHA : AND #3 : STA branch+1 : PLA
        SEC : .branch BCS branch+2 : INY : INY : INY
        PHA : AND #1 : CLC : ADC #LO(first) : STA call+1 : PLA
        .call JSR first
        STA load+1 : .load ADC &4080,X
        STA zero+1 : .zero EOR &70,X
        STA &70 : JMP loop
        .first INY : DEY : RTS
        .opcodes INX : DEY : ASL A : TYA : SEC : CLV : ROR A : NOP";
    for model in [Model::B, Model::Master] {
        let start = running(Machine::builder().model(model), source);
        run_and_compare(&mut on_each_engine(&start), 200_000);
    }
}

/// It writes a subroutine at each address of 16 KiB in turn, and calls it.
fn a_program_that_never_stops_rewriting_itself_fills_the_cache_and_goes_on() {
    let source = "
        ORG &2000
        LDA #0 : STA &70 : LDA #&30 : STA &71
        .next LDY #60 : LDA #&60 : STA (&70),Y : DEY
        .fill LDA #&72 : STA (&70),Y : DEY : LDA #&B1 : STA (&70),Y : DEY : BPL fill
        JSR call : ADC &74 : STA &74
        INC &70 : BNE next : INC &71 : LDA &71 : CMP #&70 : BNE next
        .done BEQ done
        .call JMP (&70)";
    let start = running(Machine::builder(), source);
    let mut machines = [BusKind::Native, BusKind::Fast, BusKind::Portable].map(|bus| {
        let mut beeb = start.clone();
        beeb.set_bus(bus);
        beeb
    });
    run_and_compare(&mut machines, 6_000_000);
}

#[derive(Clone, Debug)]
struct Faulty;

impl Device for Faulty {
    fn write(&mut self, address: u16, value: u8) {
        if (address, value) == (0xFC10, 200) {
            panic::resume_unwind(Box::new("the device's own"));
        }
    }
}

fn a_device_can_panic_through_compiled_code() {
    let builder = Machine::builder().device(Faulty).bus(BusKind::Native);
    let mut beeb = running(builder, "ORG &2000 : .loop STX &FC10 : INX : JMP loop");
    let run = panic::AssertUnwindSafe(|| beeb.run_for(Cycles(10_000)));
    let payload = panic::catch_unwind(run).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&"the device's own"));
}

/// The reference engine is too slow for this, so the portable one stands in for it.
fn agree_on_disc(model: Model, disc: &str) {
    let mut start = media().model(model).unwrap().build();
    start.insert_disc(0, media().disc(disc).unwrap());
    start.shift_break();
    start.set_sample_rate(Some(22_050));
    let mut machines = [BusKind::Native, BusKind::Fast, BusKind::Portable].map(|bus| {
        let mut beeb = start.clone();
        beeb.set_bus(bus);
        beeb.set_idle_skipping(bus != BusKind::Portable);
        beeb
    });
    for second in 0..20 {
        machines
            .iter_mut()
            .for_each(|it| it.set_drawing(second >= 17));
        run_and_compare(&mut machines, 2_000_000);
    }
}

fn they_agree_on_elite() {
    agree_on_disc(Model::B, "elite.ssd");
}

fn they_agree_on_elite_for_the_master() {
    agree_on_disc(Model::Master, "elite-master.ssd");
}
