mod frame_end;
mod motorola;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Crtc, Kind};

/// R0 to R11 as OS 1.20 sets them.
pub(crate) const MODE_0: [u8; 12] = [127, 80, 98, 0x28, 38, 0, 32, 35, 1, 7, 0x67, 8];
pub(crate) const MODE_4: [u8; 12] = [63, 40, 49, 0x24, 38, 0, 32, 35, 1, 7, 0x67, 8];
pub(crate) const MODE_6: [u8; 12] = [63, 40, 49, 0x24, 30, 2, 25, 28, 1, 9, 0x67, 9];
pub(crate) const MODE_7: [u8; 12] = [63, 40, 51, 0x24, 30, 2, 25, 28, 0x93, 18, 0x72, 19];
/// A frame small enough to go round many times.
pub(crate) const TINY: [u8; 12] = [15, 8, 11, 0x22, 4, 1, 3, 4, 1, 3, 1, 2];

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(6845),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A register and a value, mostly near enough to the counters to meet them.
pub(crate) fn register_write() -> impl Strategy<Value = (u8, u8)> {
    let value = prop_oneof![0..4_u8, 0..16_u8, 0..70_u8, any::<u8>()];
    let interlace = (0..4_u8, 0..4_u8, 0..4_u8).prop_map(|(a, b, c)| a << 6 | b << 4 | c);
    prop_oneof![8 => (0..18_u8, value), 1 => (Just(8), interlace)]
}

fn set(crtc: &mut Crtc, number: u8, value: u8) {
    crtc.write(0, number);
    crtc.write(1, value);
}

fn with(mode: [u8; 12], changes: &[(usize, u8)]) -> Crtc {
    let mut registers = mode;
    for &(number, value) in changes {
        registers[number] = value;
    }
    Crtc::with_registers(&registers)
}

/// The ticks among the next `ticks` at which `pin` is high, counted from now.
fn high(crtc: &mut Crtc, ticks: u64, pin: fn(&Crtc) -> bool) -> Vec<u64> {
    let sample = |_: &u64| {
        let level = pin(crtc);
        crtc.tick();
        level
    };
    (0..ticks).filter(sample).collect()
}

/// The start and length of each of the first four VSYNC pulses.
fn vsync_pulses(mut crtc: Crtc) -> Vec<(u64, usize)> {
    let ticks = high(&mut crtc, 81_000, Crtc::vsync);
    let pulses = ticks.chunk_by(|a, b| a + 1 == *b);
    pulses.map(|pulse| (pulse[0], pulse.len())).collect()
}

fn field_lengths(crtc: Crtc) -> Vec<u64> {
    let pulses = vsync_pulses(crtc);
    pulses
        .windows(2)
        .map(|pair| pair[1].0 - pair[0].0)
        .collect()
}

#[test]
fn interlaced_fields_are_312_and_a_half_lines() {
    for mode in [MODE_4, MODE_6, MODE_7] {
        assert_eq!(field_lengths(with(mode, &[])), [20_000; 3]);
    }
}

#[test]
fn fields_without_interlace_are_312_lines() {
    assert_eq!(field_lengths(with(MODE_4, &[(8, 0)])), [19_968; 3]);
}

#[test]
fn vertical_adjust_adds_single_lines() {
    assert_eq!(
        field_lengths(with(MODE_4, &[(8, 0), (5, 3)])),
        [315 * 64; 3]
    );
}

#[test]
fn a_vsync_width_of_zero_is_sixteen_lines() {
    assert_eq!(vsync_pulses(with(MODE_4, &[]))[0].1, 2 * 64);
    assert_eq!(vsync_pulses(with(MODE_4, &[(3, 0x04)]))[0].1, 16 * 64);
}

#[test]
fn an_hsync_width_of_zero_is_no_pulse() {
    assert_eq!(
        high(&mut with(MODE_4, &[]), 64, Crtc::hsync),
        [49, 50, 51, 52]
    );
    assert!(high(&mut with(MODE_4, &[(3, 0x20)]), 64, Crtc::hsync).is_empty());
}

#[test]
fn skew_delays_the_display_or_turns_it_off() {
    let shown = |skew: u8| {
        high(
            &mut with(TINY, &[(1, 2), (8, skew << 4)]),
            16,
            Crtc::display_enabled,
        )
    };
    assert_eq!(
        [0, 1, 2, 3].map(shown),
        [vec![0, 1], vec![1, 2], vec![2, 3], vec![]]
    );
}

#[test]
fn the_last_character_of_a_line_is_never_shown() {
    let mut crtc = with(TINY, &[(0, 3), (1, 9)]);
    assert_eq!(
        high(&mut crtc, 8, Crtc::display_enabled),
        [0, 1, 2, 4, 5, 6]
    );
}

#[test]
fn the_cursor_covers_its_rasters_after_its_skew() {
    let mut crtc = with(TINY, &[(8, 0x80)]);
    set(&mut crtc, 15, 3);
    assert_eq!(high(&mut crtc, 20 * 16, Crtc::cursor), [16 + 5, 32 + 5]);
}

#[test]
fn the_cursor_blinks_every_16_or_32_fields() {
    const FIELD: u64 = 21 * 16;
    let lit_fields = |mode: u8| {
        let mut crtc = with(TINY, &[(8, 0), (10, mode << 5 | 2)]);
        let ticks = high(&mut crtc, 32 * FIELD, Crtc::cursor);
        ticks
            .iter()
            .fold(0_u32, |fields, tick| fields | 1 << (tick / FIELD))
    };
    assert_eq!(
        [0, 1, 2, 3].map(lit_fields),
        [u32::MAX, 0, 0xFF00_FF00, 0xFFFF_0000]
    );
}

#[test]
fn a_counter_left_beyond_its_register_runs_until_it_wraps() {
    let mut crtc = with(MODE_4, &[]);
    crtc.advance_to(30);
    set(&mut crtc, 0, 20);
    crtc.advance_to(256 + 20);
    assert_eq!((crtc.raster(), crtc.column()), (0, 20));
    crtc.tick();
    assert_eq!((crtc.raster(), crtc.column()), (1, 0));
}

#[test]
fn the_start_address_waits_for_the_next_frame() {
    let mut crtc = with(MODE_4, &[(8, 0)]);
    set(&mut crtc, 12, 0x0B);
    crtc.advance_to(8 * 64);
    assert_eq!(crtc.address(), 40);
    crtc.advance_to(312 * 64);
    assert_eq!(crtc.address(), 0x0B00);
}

#[test]
fn interlaced_video_gives_each_field_alternate_rasters() {
    let mut crtc = with(MODE_7, &[]);
    let rasters = [0, 1, 9, 313, 314, 322].map(|line| {
        crtc.advance_to(line * 64);
        crtc.raster()
    });
    assert_eq!(rasters, [0, 2, 18, 1, 3, 19]);
}

#[test]
fn only_the_address_registers_read_back() {
    let mut crtc = Crtc::default();
    let read_back: Vec<u8> = (0..32)
        .map(|number| {
            set(&mut crtc, number, 0xFF);
            crtc.read(1)
        })
        .collect();
    assert_eq!(
        read_back,
        [&[0; 12][..], &[0x3F, 0xFF, 0x3F, 0xFF], &[0; 16]].concat()
    );
}

#[test]
fn the_light_pen_latches_the_address() {
    let mut crtc = with(MODE_4, &[]);
    crtc.advance_to(7 * 8 * 64 + 5);
    crtc.strobe_light_pen();
    crtc.advance_to(10_000);
    assert_eq!(
        u16::from_be_bytes([16, 17].map(|r| crtc.register(r))),
        7 * 40 + 5
    );
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn jumping_equals_ticking_and_vsync_waits_for_the_event(
        kind in prop::sample::select(vec![Kind::Hd6845s, Kind::Hd6845s, Kind::Mc6845]),
        mode in prop::sample::select(vec![MODE_4, MODE_7, TINY, TINY, [0; 12]]),
        steps in prop::collection::vec((prop_oneof![0..20_u64, 0..500_u64, 0..9000_u64], register_write()), 1..20),
    ) {
        let mut ticked = Crtc::of_kind(kind, &mode);
        let mut jumped = ticked.clone();
        for (ticks, (number, value)) in steps {
            let (mut event, mut vsync) = (0, false);
            for _ in 0..ticks {
                if ticked.now() >= event {
                    (event, vsync) = (ticked.next_event().unwrap(), ticked.vsync());
                    prop_assert!(event > ticked.now());
                }
                prop_assert_eq!(ticked.vsync(), vsync);
                ticked.tick();
            }
            jumped.advance_to(ticked.now());
            prop_assert_eq!(&jumped, &ticked);
            set(&mut ticked, number, value);
            set(&mut jumped, number, value);
        }
    }

    #[cfg(feature = "std")]
    #[test]
    fn every_later_address_is_within_reach(
        mode in prop::sample::select(vec![TINY, TINY, [15, 8, 11, 0x22, 0, 0, 1, 9, 0, 0, 0, 0]]),
        steps in prop::collection::vec((0..200_u64, register_write()), 1..12),
    ) {
        let mut crtc = Crtc::with_registers(&mode);
        for (ticks, (number, value)) in steps {
            crtc.advance_to(crtc.now() + ticks);
            set(&mut crtc, number, value);
            let (Some(reach), mut later) = (crtc.reach(), crtc.clone()) else { continue };
            for _ in 0..3000 {
                let from = |first: u16| u32::from(later.address().wrapping_sub(first) & 0x3FFF);
                prop_assert!(
                    later.in_bottom_border()
                        || from(reach.first) < reach.this_frame
                        || from(crtc.start_address()) < reach.later_frames
                );
                later.tick();
            }
        }
    }
}
