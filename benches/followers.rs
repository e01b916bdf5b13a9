//! Prints the table in `src/machine/engine/portable/followers.rs`: `cargo bench --bench followers`.
//!
//! None of the programs that it counts is one that the other benchmarks time. Get its discs with
//! `beeb media fetch`.

use std::collections::BTreeMap;

use bbc_micro::cpu::{Access, Kind};
use bbc_micro::{BusCycle, Key, Media, Model, Observer, Seconds};

const BOOTED: [(Model, &str); 13] = [
    (Model::B, "devils-island.ssd"),
    (Model::B, "elementum.ssd"),
    (Model::B, "Speech.dsd"),
    (Model::Master, "bad-apple.dsd"),
    (Model::Master, "beeb-nyan.ssd"),
    (Model::Master, "evil-influences.ssd"),
    (Model::Master, "master-welcome.adl"),
    (Model::Master, "mode-infinity.ssd"),
    (Model::Master, "nova-invite.ssd"),
    (Model::Master, "patarty.ssd"),
    (Model::Master, "prince-of-persia.ssd"),
    (Model::Master, "stunt-car-racer.ssd"),
    (Model::Master, "wave-runner.ssd"),
];
const TYPED: [&str; 4] = [
    "REP.A$=STRING$(9,CHR$(64+RND(26))):B$=MID$(A$,2,5)+A$:C%=INSTR(B$,A$):U.0\n",
    "10REP.IF FNa(RND(9))>3 THEN B=B*0.5+1.25:U.0 ELSE U.0\n20DEFFNa(X%)=X%*2-1\nRUN\n",
    "REP.X=RND(1)*9:Y=SQR(X)+SIN(X)/EXP(X):U.0\n",
    "DIM A%(99):REP.F.I%=0TO99:A%(I%)=I%*I%DIV7:A$=STR$I%:P.A$;:N.:U.0\n",
];
/// An opcode is listed if it is this much of all, and a follower if it is this much of those after it.
const LEAST_SHARE: f64 = 0.001;
const LEAST_SHARE_TO_FOLLOW: f64 = 0.15;
const MOST_FOLLOWERS: usize = 3;

/// How often each pair of opcodes has been run at each address.
#[derive(Default)]
struct Pairs {
    last: u8,
    counts: BTreeMap<(u16, u8, u8), u32>,
}

impl Observer for Pairs {
    fn bus_cycle(&mut self, cycle: BusCycle) {
        if cycle.access == Access::Opcode {
            let last = std::mem::replace(&mut self.last, cycle.value);
            *self
                .counts
                .entry((cycle.address, last, cycle.value))
                .or_default() += 1;
        }
    }
}

fn main() {
    let media = Media::find().unwrap();
    let booted = BOOTED.map(|(model, disc)| {
        let mut beeb = media.model(model).unwrap().build();
        beeb.insert_disc(0, media.disc(disc).unwrap());
        beeb.shift_break();
        beeb
    });
    let typed = TYPED.map(|line| {
        let mut beeb = media.model_b().unwrap().build();
        beeb.type_text(line).unwrap();
        beeb
    });

    let mut shares = vec![[0.0; 256]; 256];
    let programs = (booted.len() + typed.len()) as f64;
    for mut beeb in booted.into_iter().chain(typed) {
        beeb.run_for(Seconds(10.0)).unwrap();
        let mut pairs = Pairs::default();
        for _ in 0..12 {
            // This gets past title pages.
            beeb.key_down(Key::Space);
            beeb.run_for(Seconds(0.2)).unwrap();
            beeb.key_up(Key::Space);
            beeb.run_for(Seconds(3.0)).unwrap();
            beeb.run_observed(&mut pairs, Seconds(0.3)).unwrap_err();
        }
        // Waiting is skipped, so a cube root stops a few tight loops from being all that counts.
        let weight = |count: &u32| f64::from(*count).cbrt();
        let total: f64 = pairs.counts.values().map(weight).sum();
        for (&(_, first, second), count) in &pairs.counts {
            shares[usize::from(first)][usize::from(second)] += weight(count) / total / programs;
        }
    }

    let name = |opcode: u8| Kind::Cmos65C12.decode(opcode).operation.mnemonic();
    for (opcode, after) in (0..=u8::MAX).zip(&shares) {
        let (all, share) = (after.iter().sum::<f64>(), |next: &u8| {
            after[usize::from(*next)]
        });
        let mut likely =
            Vec::from_iter((0..=u8::MAX).filter(|it| share(it) > all * LEAST_SHARE_TO_FOLLOW));
        likely.sort_by(|a, b| share(b).total_cmp(&share(a)));
        likely.truncate(MOST_FOLLOWERS);
        if all >= LEAST_SHARE && !likely.is_empty() {
            let bytes = Vec::from_iter(likely.iter().map(|next| format!("0x{next:02X}")));
            let names = Vec::from_iter(likely.into_iter().map(name)).join(", ");
            let arm = format!("0x{opcode:02X} => &[{}],", bytes.join(", "));
            println!("        {arm:30}// {}: {names}", name(opcode));
        }
    }
}
