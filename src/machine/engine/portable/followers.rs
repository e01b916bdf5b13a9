//! Which instruction tends to follow which.
//!
//! A host predicts a two-way branch far better than a jump through a table, so the interpreter tests
//! for these first. They change its speed and nothing else. `cargo bench --bench followers` counts them.

/// The opcode that is likeliest to follow `opcode`, at `rank` 0, or one that is less so.
pub const fn follower(opcode: u8, rank: usize) -> Option<u8> {
    #[rustfmt::skip]
    let likely: &[u8] = match opcode {
        0x05 => &[0x05, 0xF0, 0x2D],  // ORA: ORA, BEQ, AND
        0x06 => &[0xD0, 0x26],        // ASL: BNE, ROL
        0x08 => &[0x78],              // PHP: SEI
        0x09 => &[0x8D, 0x20],        // ORA: STA, JSR
        0x0A => &[0xA9, 0x26],        // ASL: LDA, ROL
        0x10 => &[0xAD],              // BPL: LDA
        0x18 => &[0x69, 0x6D],        // CLC: ADC, ADC
        0x20 => &[0xA5],              // JSR: LDA
        0x24 => &[0x10, 0x30, 0xEA],  // BIT: BPL, BMI, NOP
        0x26 => &[0x26],              // ROL: ROL
        0x28 => &[0x38],              // PLP: SEC
        0x29 => &[0xD0],              // AND: BNE
        0x2A => &[0x2A, 0x85, 0x10],  // ROL: ROL, STA, BPL
        0x2C => &[0x10, 0x30],        // BIT: BPL, BMI
        0x2D => &[0x2D, 0x4A, 0xF0],  // AND: AND, LSR, BEQ
        0x30 => &[0xA5],              // BMI: LDA
        0x38 => &[0x60],              // SEC: RTS
        0x45 => &[0x85, 0x6A],        // EOR: STA, ROR
        0x46 => &[0x66],              // LSR: ROR
        0x48 => &[0xA9],              // PHA: LDA
        0x49 => &[0x48, 0x8D],        // EOR: PHA, STA
        0x4A => &[0x4A],              // LSR: LSR
        0x50 => &[0x24, 0x7D, 0xAD],  // BVC: BIT, ADC, LDA
        0x58 => &[0x20, 0x78],        // CLI: JSR, SEI
        0x5A => &[0xB8, 0xA5],        // PHY: CLV, LDA
        0x60 => &[0x20],              // RTS: JSR
        0x65 => &[0x85],              // ADC: STA
        0x66 => &[0x66],              // ROR: ROR
        0x68 => &[0x85],              // PLA: STA
        0x69 => &[0x85],              // ADC: STA
        0x6A => &[0xB0, 0x6A, 0x90],  // ROR: BCS, ROR, BCC
        0x6C => &[0x08, 0xA5],        // JMP: PHP, LDA
        0x6D => &[0x8D, 0x85, 0xE9],  // ADC: STA, STA, SBC
        0x70 => &[0x60, 0x10, 0xA6],  // BVS: RTS, BPL, LDX
        0x78 => &[0xBD, 0x48, 0xCE],  // SEI: LDA, PHA, DEC
        0x79 => &[0x85, 0x99],        // ADC: STA, STA
        0x7A => &[0xFA, 0x68],        // PLY: PLX, PLA
        0x7D => &[0x85, 0x65],        // ADC: STA, ADC
        0x85 => &[0xA5],              // STA: LDA
        0x86 => &[0x86],              // STX: STX
        0x88 => &[0xD0, 0xB1],        // DEY: BNE, LDA
        0x89 => &[0xF0],              // BIT: BEQ
        0x8A => &[0x48],              // TXA: PHA
        0x8D => &[0xA9],              // STA: LDA
        0x8E => &[0xA0, 0xAD],        // STX: LDY, LDA
        0x91 => &[0xA0, 0xC8],        // STA: LDY, INY
        0x95 => &[0x88],              // STA: DEY
        0x98 => &[0x48, 0xD0],        // TYA: PHA, BNE
        0x99 => &[0xCA],              // STA: DEX
        0x9D => &[0xAD, 0xA5],        // STA: LDA, LDA
        0xA0 => &[0xB1, 0x20],        // LDY: LDA, JSR
        0xA4 => &[0xE6],              // LDY: INC
        0xA6 => &[0xD0],              // LDX: BNE
        0xA8 => &[0x68],              // TAY: PLA
        0xA9 => &[0x8D, 0x85],        // LDA: STA, STA
        0xAA => &[0x68, 0xBD],        // TAX: PLA, LDA
        0xAC => &[0xB9, 0x88, 0xF0],  // LDY: LDA, DEY, BEQ
        0xAE => &[0x20, 0xD0],        // LDX: JSR, BNE
        0xB0 => &[0xB0],              // BCS: BCS
        0xB1 => &[0x85, 0x91],        // LDA: STA, STA
        0xB2 => &[0x85, 0xE6],        // LDA: STA, INC
        0xB5 => &[0x8D, 0x95, 0x85],  // LDA: STA, STA, STA
        0xB8 => &[0x6C, 0xAD, 0x20],  // CLV: JMP, LDA, JSR
        0xB9 => &[0x8D, 0xF0],        // LDA: STA, BEQ
        0xBD => &[0x85, 0x8D],        // LDA: STA, STA
        0xC0 => &[0xD0, 0x90],        // CPY: BNE, BCC
        0xC4 => &[0xD0, 0x90],        // CPY: BNE, BCC
        0xC5 => &[0xF0, 0xD0],        // CMP: BEQ, BNE
        0xC6 => &[0xD0],              // DEC: BNE
        0xC8 => &[0xB1],              // INY: LDA
        0xC9 => &[0xF0, 0xD0, 0x90],  // CMP: BEQ, BNE, BCC
        0xCA => &[0xD0, 0xF0, 0x10],  // DEX: BNE, BEQ, BPL
        0xCD => &[0xF0, 0xD0],        // CMP: BEQ, BNE
        0xCE => &[0x2C, 0xD0, 0xA5],  // DEC: BIT, BNE, LDA
        0xDD => &[0xF0],              // CMP: BEQ
        0xE0 => &[0xF0, 0x90],        // CPX: BEQ, BCC
        0xE5 => &[0x85],              // SBC: STA
        0xE6 => &[0xD0, 0xB1],        // INC: BNE, LDA
        0xE8 => &[0xC8],              // INX: INY
        0xE9 => &[0x85, 0x8D],        // SBC: STA, STA
        0xEA => &[0xEA],              // NOP: NOP
        0xEE => &[0xD0, 0x58],        // INC: BNE, CLI
        0xFE => &[0xD0, 0xDE],        // INC: BNE, DEC
        _ => &[],
    };
    if rank < likely.len() {
        Some(likely[rank])
    } else {
        None
    }
}
