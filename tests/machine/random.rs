//! Random programs that poke I/O and screen memory, each as an OS ROM so that it cannot wreck
//! itself.

use bbc_micro::Model;
use bbc_micro::cpu::{Mode, Opcode, Operation};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

const ORIGIN: u16 = 0xC000;
const HANDLER: u16 = 0xF000;
const CRTC: u16 = 0xFE00;
const ULA: u16 = 0xFE20;
const ROMSEL: u16 = 0xFE30;
const ACCCON: u16 = 0xFE34;
const SYSTEM_VIA: u16 = 0xFE40;
const USER_VIA: u16 = 0xFE60;
/// Where each byte that is read gets mixed in, so that a wrong one shows in memory.
const DIGEST: u8 = 0x70;

/// The ULA's control byte and R0 to R13 in MODEs 1, 5, 6 and 7, from the Advanced User Guide.
const MODES: [(u8, [u8; 14]); 4] = [
    (
        0xD8,
        [127, 80, 98, 0x28, 38, 0, 32, 34, 1, 7, 0x67, 8, 0x06, 0],
    ),
    (
        0xC4,
        [63, 40, 49, 0x24, 38, 0, 32, 34, 1, 7, 0x67, 8, 0x0B, 0],
    ),
    (
        0x88,
        [63, 40, 49, 0x24, 30, 2, 25, 27, 1, 9, 0x67, 9, 0x0C, 0],
    ),
    (
        0x4B,
        [63, 40, 51, 0x24, 30, 2, 25, 27, 0x93, 18, 0x72, 19, 0x28, 0],
    ),
];

type Code = Vec<u8>;

fn instruction(operation: Operation, mode: Mode, operand: u16) -> Code {
    let [low, high] = operand.to_le_bytes();
    [Opcode::encode(operation, mode).unwrap(), low, high][..mode.length().into()].to_vec()
}

fn implied(operation: Operation) -> Code {
    instruction(operation, Mode::Implied, 0)
}

fn poke(address: u16, value: u8) -> Code {
    let load = instruction(Operation::Lda, Mode::Immediate, value.into());
    [load, instruction(Operation::Sta, Mode::Absolute, address)].concat()
}

fn set_crtc(register: u8, value: u8) -> Code {
    [poke(CRTC, register), poke(CRTC + 1, value)].concat()
}

fn digest(address: u16) -> Code {
    [
        instruction(Operation::Lda, Mode::Absolute, address),
        instruction(Operation::Adc, Mode::ZeroPage, DIGEST.into()),
        instruction(Operation::Sta, Mode::ZeroPage, DIGEST.into()),
    ]
    .concat()
}

fn delay(turns: u8) -> Code {
    [
        instruction(Operation::Ldy, Mode::Immediate, turns.into()),
        implied(Operation::Dey),
        instruction(Operation::Bne, Mode::Relative, 0xFD),
    ]
    .concat()
}

fn via_register() -> impl Strategy<Value = u16> {
    (select(&[SYSTEM_VIA, USER_VIA]), 0..16_u16).prop_map(|(via, register)| via + register)
}

/// Any I/O address but the CRTC's and the ULA's, which have their own strategies.
fn io_address() -> impl Strategy<Value = u16> {
    prop_oneof![
        6 => via_register(),
        1 => select(&[0xFC00, 0xFE08, 0xFE09, 0xFE10, 0xFE18, 0xFE28, ROMSEL, 0xFE80, 0xFE81, 0xFE84, 0xFEC0, 0xFEC1]),
    ]
}

fn screen_address() -> impl Strategy<Value = u16> {
    prop_oneof![0x3000..0x8100_u16, 0x7C00..0x8000_u16]
}

/// Any instruction that goes on to the next one, and leaves the stack as it was.
fn any_access(model: Model, address: impl Strategy<Value = u16>) -> impl Strategy<Value = Code> {
    use Operation::*;
    let goes_on = |&byte: &u8| {
        let operation = model.cpu().decode(byte).operation;
        !matches!(operation, Brk | Jam | Jmp | Jsr | Rti | Rts)
            && !matches!(operation, Las | Tas | Txs)
            && !matches!(operation, Pha | Php | Phx | Phy | Pla | Plp | Plx | Ply)
    };
    let opcodes: Vec<_> = (0..=u8::MAX).filter(goes_on).collect();
    (select(opcodes), address).prop_map(move |(byte, address)| {
        let mode = model.cpu().decode(byte).mode;
        let [low, high] = if mode == Mode::Relative { 0 } else { address }.to_le_bytes();
        [byte, low, high][..mode.length().into()].to_vec()
    })
}

/// With `restless` at zero, the picture keeps its shape and colours from field to field.
fn snippet(model: Model, restless: u32) -> impl Strategy<Value = Code> {
    use Operation::*;
    let byte = || prop_oneof![0..4_u8, any::<u8>()];
    let steady = prop_oneof![
        6 => (io_address(), byte()).prop_map(|(address, value)| poke(address, value)),
        2 => (select(&[0, 3, 15]), any::<u8>()).prop_map(|(port, it)| poke(SYSTEM_VIA + port, it)),
        4 => io_address().prop_map(digest),
        2 => any_access(model, via_register()),
        4 => any_access(model, screen_address()),
        4 => screen_address().prop_map(|address| instruction(Inc, Mode::Absolute, address)),
        3 => any::<u8>().prop_map(delay),
        2 => select(&[Cli, Sei]).prop_map(implied),
        1 => Just([Php, Sei, Plp].map(implied).concat()),
    ];
    let video = prop_oneof![
        (0..18_u8, byte()).prop_map(|(register, value)| set_crtc(register, value)),
        (12..16_u8, byte()).prop_map(|(register, value)| set_crtc(register, value)),
        (ULA..ULA + 2, any::<u8>()).prop_map(|(address, value)| poke(address, value)),
        vec(any::<u8>(), 1..8).prop_map(|it| it.iter().flat_map(|&it| poke(ULA + 1, it)).collect()),
    ];
    // ACCCON's high bits stop a program doing much else, so they are rare.
    let acccon = prop_oneof![15 => 0..16_u8, 1 => any::<u8>()];
    let paging = prop_oneof![
        acccon.prop_map(|value| poke(ACCCON, value)),
        any::<u8>().prop_map(|value| poke(ROMSEL, value & 0x87)),
    ];
    let pages = if model == Model::Master { 6 } else { 0 };
    prop_oneof![26 => steady, restless => video, pages => paging]
}

/// Sets a MODE and starts both VIAs' timers, and then loops over random snippets. The interrupt
/// handler has some of its own.
pub fn program(model: Model, restless: u32) -> impl Strategy<Value = Vec<u8>> {
    let snippets = |count| vec(snippet(model, restless), count).prop_map(|parts| parts.concat());
    let parts = (
        select(&MODES),
        any::<[u8; 3]>(),
        snippets(5..60),
        snippets(0..4),
    );
    parts.prop_map(
        |((control, crtc), [enabled, system, user], body, handler)| {
            let mut main = poke(ULA, control);
            main.extend(
                (0..)
                    .zip(crtc)
                    .flat_map(|(register, value)| set_crtc(register, value)),
            );
            main.extend((0..16).flat_map(|entry| poke(ULA + 1, entry * 0x11)));
            for (via, period) in [(SYSTEM_VIA, system), (USER_VIA, user)] {
                let settings = [
                    (2, 0x0F),
                    (3, 0x7F),
                    (11, 0x40),
                    (5, period % 8),
                    (14, enabled | 0x80),
                ];
                main.extend(
                    settings
                        .iter()
                        .flat_map(|&(register, value)| poke(via + register, value)),
                );
            }
            main.extend(implied(Operation::Cli));
            let start = ORIGIN + main.len() as u16;
            main.extend(body);
            main.extend(instruction(Operation::Jmp, Mode::Absolute, start));

            let handler = [
                digest(USER_VIA + 8),
                handler,
                poke(SYSTEM_VIA + 13, 0x7F),
                poke(USER_VIA + 13, 0x7F),
                implied(Operation::Rti),
            ];
            let mut rom = main;
            rom.resize((HANDLER - ORIGIN).into(), 0);
            rom.extend(handler.concat());
            rom.resize(0x4000 - 6, 0);
            rom.extend([HANDLER, ORIGIN, HANDLER].map(u16::to_le_bytes).concat());
            rom
        },
    )
}

/// Bytes that mean anything but a jam, from a seed, since thousands would be slow to shrink.
pub fn noise(mut seed: u64, length: usize) -> Vec<u8> {
    let bytes = std::iter::repeat_with(|| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 56) as u8
    });
    let runs = |&byte: &u8| Opcode::decode(byte).operation != Operation::Jam;
    bytes.filter(runs).take(length).collect()
}
