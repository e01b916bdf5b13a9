mod changing;

use proptest::prelude::*;

use super::address::Ram;
use super::{Frame, Video};
use crate::chips::crtc::tests::{MODE_0, MODE_4, MODE_6, MODE_7, TINY, register_write, seeded};

const FIELD: u64 = 40_000;

/// The CRTC's registers, its start address and the ULA's control register.
type Mode = ([u8; 12], u16, u8);
const MODES: [Mode; 9] = [
    (MODE_0, 0x0600, 0x9C),
    (MODE_0, 0x0E35, 0xF4),
    (MODE_4, 0x0B00, 0xC4),
    (MODE_6, 0x0C00, 0x88),
    (MODE_7, 0x2800, 0x4B),
    (MODE_7, 0x2BF0, 0x4B),
    (MODE_4, 0x1F80, 0x88),
    (MODE_0, 0x2800, 0x5A),
    (TINY, 0x3FE0, 0x4B),
];

fn set(video: &mut Video, number: u8, value: u8) {
    video.write_crtc(0, number);
    video.write_crtc(1, value);
}

/// In `mode`, with a steady cursor and a colourful palette.
fn video_in((registers, start, control): Mode) -> Video {
    let mut video = Video::default();
    let addresses = [start, start + 90].map(u16::to_be_bytes);
    for (number, &value) in (0..).zip(registers.iter().chain(addresses.as_flattened())) {
        set(
            &mut video,
            number,
            if number == 10 { value & 0x1F } else { value },
        );
    }
    video.write_ula(0, control);
    (0..16).for_each(|entry| video.write_ula(1, entry * 0x11));
    video
}

fn noise() -> Box<Ram> {
    let mut state = 1_u32;
    Box::new(std::array::from_fn(|_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 24) as u8
    }))
}

fn run_to_next_field(video: &mut Video, ram: &Ram) {
    let fields = video.fields();
    while video.fields() == fields {
        video.advance_to(video.next_event().unwrap(), ram);
    }
}

#[derive(Clone, Debug)]
enum Action {
    Crtc(u8, u8),
    Ula(u8, u8),
    Wrap(bool, bool),
    /// Inverts the bytes from a little before the beam to a little after it.
    WriteNearBeam,
    Draw(bool),
}

impl Action {
    fn apply(&self, video: &mut Video) {
        match *self {
            Self::Crtc(number, value) => set(video, number, value),
            Self::Ula(register, value) => video.write_ula(register, value),
            Self::Wrap(c0, c1) => video.set_screen_wrap(c0, c1),
            Self::Draw(drawing) => video.set_drawing(drawing),
            Self::WriteNearBeam => {}
        }
    }

    /// Says whether it could be done without advancing to `cycle`.
    fn apply_quietly(&self, cycle: u64, video: &mut Video) -> bool {
        match *self {
            Self::Crtc(number, value) => {
                video.write_crtc_quietly(cycle, 0, number)
                    && video.write_crtc_quietly(cycle, 1, value)
            }
            Self::Ula(register, value) => video.write_ula_quietly(cycle, register, value),
            _ => false,
        }
    }
}

/// Actions, each after a wait in cycles.
fn script() -> impl Strategy<Value = Vec<(u64, Action)>> {
    let action = prop_oneof![
        8 => register_write().prop_map(|(number, value)| Action::Crtc(number, value)),
        3 => any::<u8>().prop_map(|value| Action::Ula(0, value)),
        4 => any::<u8>().prop_map(|value| Action::Ula(1, value)),
        1 => any::<(bool, bool)>().prop_map(|(c0, c1)| Action::Wrap(c0, c1)),
        4 => Just(Action::WriteNearBeam),
        1 => prop::bool::weighted(0.7).prop_map(Action::Draw),
    ];
    let wait = prop_oneof![0..12_u64, 0..400_u64, 0..25_000_u64];
    prop::collection::vec((wait, action), 1..24)
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn spans_equal_ticks_in_state_and_pixels(mode in prop::sample::select(&MODES), script in script()) {
        let mut ram = noise();
        let mut ticked = video_in(mode);
        let mut undrawn = ticked.clone();
        ticked.advance_to(FIELD - 4000, &ram);
        ticked.set_drawing(true);
        let mut spanned = ticked.clone();
        for (wait, action) in script {
            (0..wait).for_each(|_| ticked.tick(&ram));
            spanned.advance_to(ticked.circuit.now, &ram);
            undrawn.advance_to(ticked.circuit.now, &ram);
            prop_assert_eq!(&spanned.circuit, &ticked.circuit);
            prop_assert_eq!(undrawn.crtc(), ticked.crtc());
            prop_assert_eq!(&undrawn.circuit.monitor, &ticked.circuit.monitor);

            action.apply(&mut ticked);
            action.apply(&mut spanned);
            match action {
                Action::Draw(_) => {}
                Action::WriteNearBeam => {
                    let beam = ticked.circuit.wrap.translate(ticked.crtc().address(), 0);
                    (beam + 0x7FE0..beam + 0x8020).for_each(|address| ram[address % 0x8000] ^= 0xFF);
                }
                _ => action.apply(&mut undrawn),
            }
        }
        prop_assert_eq!(spanned.frames(), ticked.frames());
        prop_assert_eq!(spanned.frame(), ticked.frame());
        prop_assert_eq!(&spanned.back, &ticked.back);
    }

    #[test]
    fn lagging_until_it_matters_changes_nothing(mode in prop::sample::select(&MODES), script in script()) {
        let ram = noise();
        let mut prompt = video_in(mode);
        prompt.set_drawing(true);
        let mut lagging = prompt.clone();
        for (wait, action) in script {
            let now = prompt.circuit.now + wait;
            prompt.advance_to(now, &ram);
            action.apply(&mut prompt);
            if !action.apply_quietly(now, &mut lagging) {
                lagging.advance_to(now, &ram);
                action.apply(&mut lagging);
            }
        }
        lagging.advance_to(prompt.circuit.now, &ram);
        prop_assert_eq!(&lagging.circuit, &prompt.circuit);
        prop_assert_eq!(lagging.frame(), prompt.frame());
        prop_assert_eq!(&lagging.back, &prompt.back);
    }

    /// One video sees the real RAM. The other sees it only through the window, and zeros elsewhere.
    #[test]
    fn nothing_happens_before_the_event_or_outside_the_window(
        mode in prop::sample::select(&MODES),
        script in script(),
    ) {
        let ram = noise();
        let mut seeing = video_in(mode);
        seeing.advance_to(FIELD - 4000, &ram);
        seeing.set_drawing(true);
        let mut windowed = seeing.clone();
        let (mut visible, mut window) = (Box::new([0; 0x8000]), 0);
        for (wait, action) in script {
            let end = seeing.circuit.now + wait;
            while seeing.circuit.now < end {
                let changed = std::mem::replace(&mut window, windowed.fetch_window()) ^ window;
                for page in (0..128).filter(|page| changed >> page & 1 != 0) {
                    (page << 8..(page + 1) << 8).for_each(|address| visible[address] ^= ram[address]);
                }
                let event = windowed.next_event().unwrap();
                prop_assert!(event > seeing.circuit.now);
                let before = (windowed.vsync(), windowed.fields());
                windowed.advance_to(end.min(event - 1), &visible);
                prop_assert_eq!((windowed.vsync(), windowed.fields()), before);
                windowed.advance_to(end.min(event), &visible);
                seeing.advance_to(end.min(event), &ram);
            }
            windowed.advance_to(end, &visible);
            prop_assert_eq!(&windowed.circuit, &seeing.circuit);
            action.apply(&mut seeing);
            if !action.apply_quietly(end, &mut windowed) {
                action.apply(&mut windowed);
            }
        }
        prop_assert_eq!(windowed.frame(), seeing.frame());
        prop_assert_eq!(&windowed.back, &seeing.back);
    }
}

#[test]
fn a_field_that_is_only_partly_drawn_is_not_shown() {
    let (mut video, ram) = (video_in(MODES[0]), noise());
    video.advance_to(2 * FIELD + FIELD / 2, &ram);
    video.set_drawing(true);
    run_to_next_field(&mut video, &ram);
    assert_eq!((video.frames(), video.frame()), (0, &Frame::default()));
    run_to_next_field(&mut video, &ram);
    assert_eq!(video.frames(), 1);
    assert_ne!(video.frame(), &Frame::default());
}

#[test]
fn drawing_switched_on_just_after_a_field_begins_gets_it_whole() {
    let ram = noise();
    for mode in &MODES[..8] {
        let mut late = video_in(*mode);
        let mut always = late.clone();
        always.set_drawing(true);
        for video in [&mut late, &mut always] {
            (0..3).for_each(|_| run_to_next_field(video, &ram));
            video.advance_to(video.circuit.now + 130, &ram);
            video.set_drawing(true);
            run_to_next_field(video, &ram);
        }
        assert_eq!(late.frames(), 1, "{mode:?}");
        assert_eq!(late.frame(), always.frame(), "{mode:?}");
    }
}

#[test]
fn the_two_interlaced_fields_give_the_same_picture() {
    let ram = noise();
    for mode in &MODES[..6] {
        let mut video = video_in(*mode);
        video.set_drawing(true);
        (0..3).for_each(|_| run_to_next_field(&mut video, &ram));
        let first = video.frame().clone();
        run_to_next_field(&mut video, &ram);
        assert_eq!(video.frame(), &first, "{mode:?}");
    }
}

#[test]
fn the_monitor_runs_free_when_syncs_are_absent_or_too_many() {
    let no_vsync = [(7, 127)].as_slice();
    let no_syncs = &[(7, 127), (2, 255)];
    let vsync_every_twelve_cycles = &[(0, 3), (3, 0x11), (4, 2), (5, 0), (7, 1), (8, 0), (9, 0)];
    let ram = noise();
    for changes in [no_vsync, no_syncs, vsync_every_twelve_cycles] {
        let mut video = video_in(MODES[0]);
        changes
            .iter()
            .for_each(|&(number, value)| set(&mut video, number, value));
        video.set_drawing(true);
        video.advance_to(50 * FIELD, &ram);
        assert!(
            (40..=250).contains(&video.fields()),
            "{} fields",
            video.fields()
        );
    }
}

#[test]
fn with_no_vsync_a_field_is_the_same_whichever_were_drawn_before_it() {
    let ram = noise();
    for (mode, undrawn) in MODES[..8]
        .iter()
        .flat_map(|&mode| (1..6).map(move |n| (mode, n)))
    {
        let mut late = video_in(mode);
        set(&mut late, 7, 127);
        let mut always = late.clone();
        always.set_drawing(true);
        for video in [&mut late, &mut always] {
            (0..undrawn).for_each(|_| run_to_next_field(video, &ram));
            video.advance_to(video.circuit.now + 130, &ram);
            video.draw_next_field(&ram);
        }
        assert_eq!(late.fields(), undrawn + 1);
        assert_eq!(late.frame(), always.frame(), "{mode:?} after {undrawn}");
    }
}

#[test]
fn with_vsync_in_the_middle_of_teletext_no_field_is_drawn_a_line_out() {
    let ram = noise();
    let mut undrawn = video_in(MODES[4]);
    set(&mut undrawn, 3, 0x14);
    set(&mut undrawn, 7, 10);
    let mut always = undrawn.clone();
    always.set_drawing(true);
    (0..3).for_each(|_| run_to_next_field(&mut undrawn, &ram));
    (0..3).for_each(|_| run_to_next_field(&mut always, &ram));
    for delay in (0..500).step_by(20) {
        let (mut late, mut always) = (undrawn.clone(), always.clone());
        late.advance_to(late.circuit.now + delay, &ram);
        late.draw_next_field(&ram);
        always.advance_to(late.circuit.now, &ram);
        assert_eq!(late.frame(), always.frame(), "{delay} cycles late");
    }
}

#[test]
fn with_no_vsync_teletext_rolls_but_its_characters_stay_whole() {
    let mut ram = Box::new([0; 0x8000]);
    (0..25).for_each(|row| ram[0x7C00 + row * 40..][..=row].fill(b'R'));
    let mut video = video_in(MODES[4]);
    set(&mut video, 10, 0x20);
    (0..2).for_each(|_| video.draw_next_field(&ram));
    let steady = Vec::from_iter(video.frame().rows());

    set(&mut video, 7, 127);
    for _ in 0..10 {
        video.draw_next_field(&ram);
        let rolled = Vec::from_iter(video.frame().rows());
        let is_seen = |rows: &[_]| steady.windows(6).any(|other| other == rows);
        assert!(rolled.chunks(6).all(is_seen));
        assert_ne!(video.frame(), &Frame::default());
    }
}

#[test]
fn the_beam_goes_steadily_along_lines_of_1024_pixels() {
    let narrow_sync = ([63, 40, 49, 0x21, 38, 0, 32, 35, 1, 7, 0x67, 8], 0, 0x88);
    let wide_sync = ([63, 40, 45, 0x2F, 38, 0, 32, 35, 1, 7, 0x67, 8], 0, 0x88);
    let no_sync = ([63, 40, 99, 0x24, 38, 0, 32, 35, 1, 7, 0x67, 8], 0, 0x88);
    let ram = noise();
    for mode in [MODES[0], MODES[4], narrow_sync, wide_sync, no_sync] {
        let mut video = video_in(mode);
        run_to_next_field(&mut video, &ram);
        let position = |video: &Video| video.beam().scanline() * 1024 + video.beam().pixel();
        for _ in 0..1000 {
            let before = position(&video);
            video.tick(&ram);
            assert!((0..1024).contains(&video.beam().pixel()), "{mode:?}");
            assert_eq!(position(&video), before + 8, "{mode:?}");
        }
    }
}

#[test]
fn a_standard_field_has_few_events_and_a_write_narrows_the_window_to_a_row() {
    let ram = noise();
    for (drawing, most) in [(false, 2), (true, 8)] {
        let mut video = video_in(MODES[2]);
        video.set_drawing(drawing);
        video.advance_to(2 * FIELD, &ram);
        for _ in 0..10 * most {
            video.advance_to(video.next_event().unwrap(), &ram);
            let mut written = video.clone();
            written.narrow_window(video.next_event().unwrap() - 1, &ram);
            // A row is 320 bytes.
            assert!(written.fetch_window().count_ones() <= 2 * u32::from(drawing));
        }
        assert!(video.circuit.now >= 11 * FIELD, "{}", video.circuit.now);
    }
}

#[test]
fn a_wider_hsync_moves_the_picture_left_by_half_as_much() {
    let left_edge = |sync_widths| {
        let mut video = video_in(MODES[0]);
        set(&mut video, 3, sync_widths);
        video.set_drawing(true);
        video.advance_to(3 * FIELD, &[0; 0x8000]);
        video
            .frame()
            .row(300)
            .iter()
            .position(|&colour| colour != 0)
    };
    assert_eq!(left_edge(0x28), Some(Frame::PICTURE_LEFT));
    assert_eq!(left_edge(0x29), Some(Frame::PICTURE_LEFT - 4));
}

/// A snapshot can hold anything.
#[cfg(feature = "serde")]
#[test]
fn no_saved_state_panics_or_hangs() {
    fn scramble(value: &mut serde_json::Value, noise: &mut dyn Iterator<Item = u8>) {
        use serde_json::Value;
        match value {
            Value::Object(fields) => fields.values_mut().for_each(|field| scramble(field, noise)),
            Value::Array(items) => items.iter_mut().for_each(|item| scramble(item, noise)),
            _ if noise.next() > Some(60) => {}
            Value::Bool(flag) => *flag ^= true,
            Value::Number(number) => *number = noise.next().unwrap().into(),
            _ => {}
        }
    }

    let ram = noise();
    let mut bytes = ram.iter().copied().cycle();
    for mode in MODES.into_iter().cycle().take(200) {
        let mut video = video_in(mode);
        video.advance_to(FIELD + 5000, &ram);
        let mut saved = serde_json::to_value(video.circuit()).unwrap();
        scramble(&mut saved, &mut bytes);

        let mut video = Video::from(serde_json::from_value::<super::Circuit>(saved).unwrap());
        video.screen_text(&ram, &[]);
        video.set_drawing(true);
        video.advance_to(video.circuit.now + 4 * FIELD, &ram);
        assert!(video.frames() > 0);
    }
}
