//! The harness for tests that may need other people's ROMs and discs.
//!
//! The built-in harness decides what to ignore at compile time. This one looks in the media
//! folder, so a test whose files are absent shows as ignored, with the reason, and never as passed.
//! With `BEEB_REQUIRE_MEDIA=1` it fails.

// Each test program uses its own part of this module.
#![allow(dead_code, unused_macros)]

pub mod drive;
pub mod lap;
pub mod race;

use std::env;

use bbc_micro::{Machine, Media, Region};
use libtest_mimic::{Arguments, Completion, Trial};

/// What a test that needs no outside files needs.
pub const NOTHING: &[&str] = &[];
/// The ROMs of a Model B with a disc interface.
pub const ACORN: &[&str] = &["os12.rom", "basic2.rom", "dfs12.rom"];
/// The ROMs of a Model B with a 1770.
pub const B_1770: &[&str] = &["os12.rom", "basic2.rom", "dfs226.rom", "adfs130.rom"];
/// The ROMs of a Master 128.
pub const MASTER: &[&str] = &[
    "mos320.rom",
    "mos320-terminal.rom",
    "mos320-view.rom",
    "mos320-adfs.rom",
    "mos320-basic4.rom",
    "mos320-edit.rom",
    "mos320-viewsheet.rom",
    "mos320-dfs.rom",
];

/// Lists test functions after the files that they need: `tests![ACORN, &["elite.ssd"] => a, b]`.
macro_rules! tests {
    ($($needs:expr),+ => $($test:ident),+ $(,)?) => {{
        let needs = [$(&$needs[..]),+].concat();
        vec![$(crate::common::test(concat!(module_path!(), "::", stringify!($test)), &needs, $test)),+]
    }};
}

pub fn media() -> Media {
    Media::find().expect("a media folder")
}

pub fn test(name: &str, needs: &[&str], body: impl FnOnce() + Send + 'static) -> Trial {
    let absent = |name: &&str| !media().path(name).exists();
    let missing: Vec<&str> = needs.iter().copied().filter(absent).collect();
    let reason = (!missing.is_empty()).then(|| format!("needs {}", missing.join(", ")));
    let required = env::var("BEEB_REQUIRE_MEDIA").is_ok_and(|value| value == "1");
    let name = name.trim_start_matches(concat!(env!("CARGO_CRATE_NAME"), "::"));
    Trial::ignorable_test(name, move || match reason {
        Some(reason) if required => Err(reason.into()),
        Some(reason) => Ok(Completion::ignored_with(reason)),
        None => {
            body();
            Ok(Completion::Completed)
        }
    })
}

pub fn run(groups: impl IntoIterator<Item = Vec<Trial>>) -> ! {
    let tests = groups.into_iter().flatten().collect();
    libtest_mimic::run(&Arguments::from_args(), tests).exit()
}

/// Holds two machines equal in time, memory, chips, pixels and the samples not yet taken.
#[track_caller]
pub fn assert_same(a: &mut Machine, b: &mut Machine) {
    assert_eq!(a.next_step(), b.next_step());
    let at = a.cycles();
    let differs = (0..=u16::MAX).find(|&address| a.peek(address) != b.peek(address));
    assert_eq!(differs, None, "memory differs at cycle {at}");
    let hidden = [Region::Main, Region::Shadow, Region::Andy, Region::Hazel];
    for region in (0..16).map(Region::Bank).chain(hidden) {
        assert!(
            a.region(region) == b.region(region),
            "{region} differs at cycle {at}"
        );
    }
    assert_eq!(a.second_processor(), b.second_processor());
    assert_eq!(a.clock(), b.clock());
    assert_eq!(a.system_via(), b.system_via());
    assert_eq!(a.user_via(), b.user_via());
    assert_eq!(a.crtc(), b.crtc());
    assert_eq!(a.video_ula(), b.video_ula());
    assert_eq!(a.sound_chip(), b.sound_chip());
    assert_eq!(a.i8271(), b.i8271());
    assert_eq!(a.acia(), b.acia());
    assert_eq!(a.adc(), b.adc());
    assert_eq!((a.fields(), a.beam()), (b.fields(), b.beam()));
    // Asking for the picture of a machine that has drawn nothing would run it ahead, which is slow.
    if a.frames_drawn() + b.frames_drawn() > 0 {
        assert!(a.frame() == b.frame(), "pixels differ at cycle {at}");
    }
    assert!(
        a.take_samples() == b.take_samples(),
        "samples differ at cycle {at}"
    );
}
