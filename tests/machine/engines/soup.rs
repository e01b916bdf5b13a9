//! Random programs in RAM, which jump about, rewrite themselves and page themselves out.

use bbc_micro::asm::assemble;
use bbc_micro::cpu::{Kind, Mode, Operation};
use bbc_micro::{Machine, Model, Region, Registers, Rom, SecondProcessor, Tube};

use crate::random::noise;

/// It starts two timers and draws the whole of RAM. Its handler counts, and goes back.
const OS: &str = "
    ORG &E000
    .reset
    LDX #13
    .crtc STX &FE00 : LDA mode,X : STA &FE01 : DEX : BPL crtc
    LDA #&D8 : STA &FE20
    LDX #15 : LDA #0
    .palette STA &FE21 : CLC : ADC #&11 : DEX : BPL palette
    LDA #&40 : STA &FE4B : STA &FE6B
    LDA #3 : STA &FE45 : LDA #5 : STA &FE65
    LDA #&C2 : STA &FE4E : STA &FE6E
    .ready JMP ready
    .handler
    PHA : INC &FC : LDA #&7F : STA &FE4D : STA &FE6D : PLA : RTI
    .mode EQUB 127, 80, 98, &28, 38, 0, 32, 34, 1, 7, &67, 8, 2, 0
    ORG &FFFA : EQUW handler, reset, handler";

/// A host that waits for the second processor, and notes what it says and when. A timer has it
/// write to the ULA, which interrupts the second processor.
const HOST_OF_TUBE: &str = "
    ORG &E000
    .reset LDA #&40 : STA &FE4B : LDA #3 : STA &FE45 : LDA #&C0 : STA &FE4E
    LDA #&8E : STA &FEE0 : CLI
    .poll BIT &FEE0 : BMI one : BIT &FEE2 : BMI two : BIT &FEE6 : BPL poll
    LDA &FEE7 : JMP note
    .two LDA &FEE3 : JMP note
    .one LDA &FEE1
    .note ADC &FE64 : STA &300,X : INX : JMP poll
    .handler PHA : BIT &FE44 : INC &70 : LDA &70 : AND #6 : TAY : LDA &FEE5 : STA &FEE1,Y : PLA : RTI
    ORG &FFFA : EQUW handler, reset, handler";
const TUBE_HANDLER: &str = "ORG &F000 : BIT &FEF9 : BIT &FEFD : BIT &FEFF : INC &FC : RTI";

/// Where code is put. Some of it runs over the edge of an area of the map.
const PLACES: [(Region, u16); 12] = [
    (Region::Main, 0x1000),
    (Region::Main, 0x01C0),
    (Region::Main, 0x2FA0),
    (Region::Main, 0x50C0),
    (Region::Main, 0x7FA0),
    (Region::Bank(4), 0x8000),
    (Region::Bank(5), 0x8000),
    (Region::Bank(4), 0x8FA0),
    (Region::Bank(5), 0xBF80),
    (Region::Shadow, 0x50C0),
    (Region::Andy, 0x8000),
    (Region::Hazel, 0xC000),
];
const PLACES_ON_TUBE: [(Region, u16); 6] = [
    (Region::Tube, 0x1000),
    (Region::Tube, 0x01C0),
    (Region::Tube, 0x4100),
    (Region::Tube, 0xFD00),
    (Region::Tube, 0xFE60),
    (Region::Tube, 0xFF00),
];
const INSTRUCTIONS: usize = 70;

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = (self.0.wrapping_mul(6_364_136_223_846_793_005)).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

pub struct Soup {
    pub random: Random,
    kind: Kind,
    pieces: Vec<(Region, u16, Vec<u8>)>,
    /// The address of each instruction.
    pub starts: Vec<u16>,
}

impl Soup {
    pub fn new(seed: u64) -> (Self, Machine) {
        let mut random = Random(seed);
        let (model, kind) = random.pick(&[
            (Model::B, Kind::Nmos),
            (Model::B, Kind::Nmos),
            (Model::B, Kind::Rockwell),
            (Model::B, Kind::Wdc),
            (Model::Master, Kind::Cmos65C12),
            (Model::Master, Kind::Cmos65C12),
        ]);
        let os = [&noise(seed, 0x2000), assemble(OS).unwrap().bytes()].concat();
        let builder = Machine::builder().model(model).cpu(kind);
        let builder = builder.os(Rom::from_os_bytes(&os).unwrap());
        let mut beeb = builder.sideways_ram(4).sideways_ram(5).build();
        beeb.set_drawing(random.below(2) == 0);
        beeb.set_sample_rate(Some(22_050));
        beeb.run_for(bbc_micro::Cycles(1000)).unwrap();
        beeb.poke(0xFE30, &[4]);
        beeb.poke(0, &noise(!seed, 0xC000));

        let places = PLACES.into_iter().filter(|(region, _)| model.has(*region));
        (Self::of(random, kind, places), beeb)
    }

    /// The same for a second processor.
    pub fn on_tube(seed: u64) -> (Self, Machine) {
        let mut random = Random(seed);
        let tube = random.pick(&[Tube::External6502, Tube::Internal65C102]);
        let rom = assemble("ORG &F800 : .start LDA &FEF8 : ORG &FFFC : EQUW start, start").unwrap();
        let os = [&[0; 0x2000], assemble(HOST_OF_TUBE).unwrap().bytes()].concat();
        let builder = Machine::builder().os(Rom::from_os_bytes(&os).unwrap());
        let second = SecondProcessor::new(tube, rom.bytes()).unwrap();
        let mut beeb = builder.second_processor(second).build();
        beeb.run_for(bbc_micro::Cycles(1000)).unwrap();
        beeb.poke_in(Region::Tube, 0, &noise(seed, 0xFEF8)).unwrap();
        let mut soup = Self::of(random, Kind::Rockwell, PLACES_ON_TUBE.into_iter());
        let handler = assemble(TUBE_HANDLER).unwrap().bytes().into();
        soup.pieces.push((Region::Tube, 0xF000, handler));
        (soup.pieces).push((Region::Tube, 0xFFFA, [0x00, 0xF0].repeat(3)));
        (soup, beeb)
    }

    fn of(random: Random, kind: Kind, places: impl Iterator<Item = (Region, u16)>) -> Self {
        let mut soup = Self {
            random,
            kind,
            pieces: Vec::new(),
            starts: Vec::new(),
        };
        let plans: Vec<_> = places.map(|place| (place, soup.plan(place.1))).collect();
        for ((region, origin), plan) in plans {
            let code = plan.iter().flat_map(|&step| soup.encode(step, &plan));
            let room = usize::from(region.addresses().end() - origin) + 1;
            let code = code.take(room).collect();
            soup.pieces.push((region, origin, code));
        }
        soup
    }

    /// Chooses opcodes, and notes where each will be.
    fn plan(&mut self, mut pc: u16) -> Vec<(u16, u8)> {
        use Operation::*;
        let mut plan = Vec::new();
        while plan.len() < INSTRUCTIONS {
            let byte = self.random.below(256) as u8;
            let opcode = self.kind.decode(byte);
            let rarity = match opcode.operation {
                Jam => continue,
                Brk | Sed | Rti | Txs | Plp | Rts => 4,
                _ if opcode.mode == Mode::ZeroPageRelative => 20,
                _ if !self.kind.documents(byte) => 8,
                _ => 1,
            };
            // Those that programs are made of are wanted more often than they would come.
            let byte = match self.random.below(6) {
                0 => (self.random).pick(&[0x20, 0x60, 0x4C, 0x8D, 0x8D, 0x18, 0x38, 0xD8, 0x58]),
                _ if self.random.below(rarity) == 0 => byte,
                _ => continue,
            };
            plan.push((pc, byte));
            pc += self.kind.decode(byte).mode.length();
        }
        plan.push((pc, 0x4C));
        self.starts.extend(plan.iter().map(|step| step.0));
        plan
    }

    fn encode(&mut self, (pc, byte): (u16, u8), plan: &[(u16, u8)]) -> Vec<u8> {
        let (opcode, random) = (self.kind.decode(byte), &mut self.random);
        let (near, far) = (random.pick(plan).0, random.pick(&self.starts));
        let operand = match (opcode.operation, opcode.mode) {
            (_, Mode::Relative) => {
                let distance = near.wrapping_sub(pc + 2);
                i8::try_from(distance.cast_signed()).map_or(0, |_| distance)
            }
            (Operation::Jmp | Operation::Jsr, Mode::Absolute) => random.pick(&[near, far]),
            (_, Mode::Immediate) => random.pick(&[0, 1, 4, 5, 0x7F, 0x80, 0xFF, near, far, far]),
            (_, mode) if mode.length() == 2 => random.pick(&[0, 0xFF, near % 16, near % 16, far]),
            _ => match random.below(16) {
                0 => near,
                1 | 2 => random.pick(&[near, far]) + 1,
                3 => random.pick(&[near + 2, near & 0xFF00]),
                4 => random.pick(&[0xFE30, 0xFE30, 0xFE34, 0xFE21, 0xFEF8 + near % 8]),
                5 => random.pick(&[0xFE40, 0xFE60]) + random.below(16) as u16,
                6 => random.pick(&[
                    0xFBF0, 0xFEF0, 0xFF00, 0xFFF0, 0x7FF0, 0x2FF0, 0x01F0, 0xFE08,
                ]),
                7..12 => 0x4000 + random.below(0x300) as u16,
                _ => random.below(0xFC00) as u16,
            },
        };
        let [low, high] = operand.to_le_bytes();
        [byte, low, high][..opcode.mode.length().into()].to_vec()
    }

    /// Starts each machine from one instruction, and may first mend the code and the map.
    pub fn restart(&mut self, machines: &mut [Machine], mends: bool) {
        let registers = Registers {
            pc: self.random.pick(&self.starts[..INSTRUCTIONS * 4]),
            a: self.random.below(256) as u8,
            x: self.random.below(256) as u8,
            y: self.random.below(256) as u8,
            ..Registers::default()
        };
        let (romsel, acccon) = (self.random.pick(&[4, 5, 0x84]), self.random.below(16) as u8);
        let returns = (0..0x40).map(|_| self.random.pick(&self.starts) - 1);
        let stack: Vec<u8> = returns.flat_map(u16::to_le_bytes).collect();
        for beeb in machines {
            for (region, origin, code) in self.pieces.iter().filter(|_| mends) {
                beeb.poke_in(*region, *origin, code).unwrap();
            }
            // On a Model B, both of these are the one latch.
            beeb.poke(0xFE34, &[acccon]);
            beeb.poke(0xFE30, &[romsel]);
            if beeb.second_processor().is_some() {
                beeb.poke_in(Region::Tube, 0x0100, &stack).unwrap();
                beeb.set_tube_registers(registers);
                continue;
            }
            beeb.poke(0x0100, &stack);
            beeb.set_registers(registers);
        }
    }
}
