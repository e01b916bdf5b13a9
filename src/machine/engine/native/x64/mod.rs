//! Compiling a fragment for x86-64: its blocks, and the ways out of them.
//!
//! A block starts by taking the most cycles that it could need, and leaves if they are not there.
//! An instruction makes its tests before it changes anything, so it can always be left to a step.

mod assembler;
mod flags;
mod jumps;
mod operands;
mod operations;

use std::collections::{BTreeMap, BTreeSet};

use super::context::{Context, Exit};
use super::fragment::Fragment;
use super::instruction::Instruction;
use super::map::Map;
use assembler::Arithmetic::{Cmp, Sub};
use assembler::Size::{Byte, Dword, Qword};
use assembler::{Assembler, Condition, Label, Register, Section};
use flags::Flags;

// Scratch.
const RAX: Register = Register(0);
const RCX: Register = Register(1);
const RDX: Register = Register(2);
const AH: Register = Register(4);
// These outlast a call. Those of the 6502 have zeros above their bytes.
const CONTEXT: Register = Register(5);
const A: Register = Register(3);
const X: Register = Register(12);
const Y: Register = Register(13);
const RESULT: Register = Register(14);
const CARRY: Register = Register(15);
const PRESERVED: [Register; 6] = [CONTEXT, A, X, Y, RESULT, CARRY];
// These are loaded again after one.
const BYTES: Register = Register(6);
const BAKED: Register = Register(7);
const S: Register = Register(8);
const LEFT: Register = Register(9);
const PAGES: Register = Register(10);
const ENTRIES: Register = Register(11);
const ARGUMENTS: [Register; 3] = [Register(7), Register(6), RDX];

/// The address of a field of the [`Context`].
macro_rules! field {
    ($name:ident) => {
        CONTEXT.at(std::mem::offset_of!(Context<()>, $name))
    };
}
use field;

/// The function that Rust calls, with a context and an entry. Fragments return to it.
pub fn gate() -> Vec<u8> {
    let mut asm = Assembler::default();
    let bytes = [
        (A, field!(a)),
        (X, field!(x)),
        (Y, field!(y)),
        (CARRY, field!(carry)),
    ];
    // With the two return addresses, these leave the stack aligned for a fragment's own calls.
    PRESERVED.into_iter().for_each(|it| asm.push(it));
    asm.mov(Qword, CONTEXT, ARGUMENTS[0]);
    asm.mov(Qword, RAX, ARGUMENTS[1]);
    for (register, field) in bytes {
        asm.load_byte(register, field);
    }
    asm.mov(Dword, RESULT, field!(result));
    load_after_call(&mut asm);
    asm.call(RAX);
    save_before_call(&mut asm);
    asm.mov(Dword, field!(result), RESULT);
    for (register, field) in bytes {
        asm.mov(Byte, field, register);
    }
    PRESERVED.into_iter().rev().for_each(|it| asm.pop(it));
    asm.ret();
    asm.finish()
}

fn save_before_call(asm: &mut Assembler) {
    asm.mov(Byte, field!(s), S);
    asm.mov(Qword, field!(left), LEFT);
}

fn load_after_call(asm: &mut Assembler) {
    asm.load_byte(S, field!(s));
    asm.mov(Qword, LEFT, field!(left));
    asm.mov(Qword, BYTES, field!(bytes));
    asm.mov(Qword, BAKED, field!(baked));
    asm.mov(Qword, PAGES, field!(pages));
    asm.mov(Qword, ENTRIES, field!(entries));
}

/// It can be put anywhere.
pub struct Code {
    pub bytes: Vec<u8>,
    /// For each entry, the 6502's address and the offset in `bytes`.
    pub entries: Vec<(u16, usize)>,
}

/// With `minds_beam`, a write may find its page guarded even where the map is fixed.
pub fn compile(fragment: &Fragment, memory: &dyn Map, minds_beam: bool) -> Code {
    let mut asm = Assembler::default();
    let mut entries = fragment.heads.clone();
    entries.insert(fragment.root);
    let alternatives = (fragment.instructions.iter())
        .flat_map(|(&pc, found)| (1..found.len()).map(move |rank| (pc, rank)));
    let blocks = entries
        .iter()
        .map(|&pc| (pc, 0))
        .chain(alternatives.clone());
    let targets = fragment.all_instructions().filter_map(Instruction::target);
    let mut compiler = Compiler {
        labels: blocks.map(|block| (block, asm.label())).collect(),
        targets: targets.chain([fragment.root]).collect(),
        jumped: asm.label(),
        asm,
        fragment,
        memory,
        minds_beam,
        flags: Flags::default(),
        following: None,
        owed: 0,
        unspent: 0,
        pc: fragment.root,
        step: None,
        near_beam: None,
    };

    let mut heads = fragment.heads.iter().copied().peekable();
    if heads.peek().is_none() {
        compiler.asm.bind(compiler.labels[&(fragment.root, 0)]);
        compiler.exit(Exit::Step, fragment.root);
    }
    while let Some(head) = heads.next() {
        compiler.following = heads.peek().copied();
        compiler.block(&fragment.block(head), 0);
    }
    for (pc, rank) in alternatives {
        compiler.block(&fragment.instructions[&pc][rank..=rank], rank);
    }

    let Compiler {
        mut asm,
        labels,
        jumped,
        ..
    } = compiler;
    asm.section = Section::Exits;
    asm.bind(jumped);
    asm.ret();
    let offset_of = |pc| (pc, asm.offset_of(labels[&(pc, 0)]));
    Code {
        entries: entries.into_iter().map(offset_of).collect(),
        bytes: asm.finish(),
    }
}

struct Compiler<'a> {
    asm: Assembler,
    fragment: &'a Fragment,
    memory: &'a dyn Map,
    minds_beam: bool,
    /// Each block, by its address and by which of the instructions there it starts with.
    labels: BTreeMap<(u16, usize), Label>,
    /// The blocks that are likely to be jumped to, and not only fallen into.
    targets: BTreeSet<u16>,
    /// Returns [`Exit::Jumped`], at the address in RAX.
    jumped: Label,
    flags: Flags,
    /// The block that will be put straight after this one.
    following: Option<u16>,
    /// The cycles that the last block took and did not use, as it falls into this one.
    owed: i32,
    /// The cycles that the block has taken for this instruction and those after it.
    unspent: i32,
    pc: u16,
    /// The way to leave this instruction to a step, once it has been needed.
    step: Option<Label>,
    /// The way to make this store when the page table refuses it, once it has been needed.
    near_beam: Option<Label>,
}

impl Compiler<'_> {
    fn block(&mut self, instructions: &[Instruction], rank: usize) {
        let head = instructions[0].pc;
        self.flags = Flags::default();
        self.unspent = instructions.iter().map(|it| it.cycles).sum();
        self.take_cycles(head, self.labels[&(head, rank)]);

        for (at, instruction) in instructions.iter().enumerate() {
            (self.pc, self.step) = (instruction.pc, None);
            if instruction.has_live_opcode {
                self.check_opcode(instruction, rank);
            }
            self.flags.look_ahead(instruction, &instructions[at + 1..]);
            if instruction.is_jump() {
                return self.jump(instruction);
            }
            self.perform(instruction);
            self.unspent -= instruction.cycles;
        }
        self.settle_flags();
        self.go_to(instructions[instructions.len() - 1].next(), 0);
    }

    fn take_cycles(&mut self, head: u16, entry: Label) {
        let (cycles, owed) = (self.unspent, std::mem::take(&mut self.owed));
        let late = self.aside(Section::Exits, |this| {
            this.give_back(cycles);
            this.exit(Exit::Late, head);
        });
        let take = |asm: &mut Assembler, cycles: i32| {
            asm.op(Sub, Qword, LEFT, cycles);
            asm.jump_if(Condition::NEGATIVE, late);
        };
        if owed == 0 || self.targets.contains(&head) {
            self.give_back(owed);
            self.asm.bind(entry);
            return take(&mut self.asm, cycles);
        }
        let body = self.asm.label();
        take(&mut self.asm, cycles - owed);
        self.asm.bind(body);
        self.aside(Section::Cold, |this| {
            this.asm.bind(entry);
            take(&mut this.asm, cycles);
            this.asm.jump(body);
        });
    }

    /// Goes on to the next instruction that has been seen here, if this one is not there now.
    fn check_opcode(&mut self, instruction: &Instruction, rank: usize) {
        let otherwise = match self.labels.get(&(instruction.pc, rank + 1)).copied() {
            Some(other) => self.abandon_block(|this| this.asm.jump(other)),
            None => self.step(),
        };
        let (opcode, expected) = (self.code_byte(0), i32::from(instruction.byte));
        self.asm.op(Cmp, Byte, opcode, expected);
        self.asm.jump_if(Condition::NOT_ZERO, otherwise);
    }

    /// Where to go to leave this instruction to a step. It must not yet have changed anything.
    fn step(&mut self) -> Label {
        let step = (self.step)
            .unwrap_or_else(|| self.abandon_block(|this| this.exit(Exit::Step, this.pc)));
        *self.step.insert(step)
    }

    fn step_if(&mut self, condition: Condition) {
        let step = self.step();
        self.asm.jump_if(condition, step);
    }

    fn abandon_block(&mut self, then: impl FnOnce(&mut Self)) -> Label {
        self.aside(Section::Exits, |this| {
            this.flags.store(&mut this.asm);
            this.give_back(this.unspent);
            then(this);
        })
    }

    /// Puts some code in another section, and gives its start.
    fn aside(&mut self, section: Section, code: impl FnOnce(&mut Self)) -> Label {
        let (label, before) = (self.asm.label(), self.asm.section);
        self.asm.section = section;
        self.asm.bind(label);
        code(self);
        self.asm.section = before;
        label
    }

    fn give_back(&mut self, cycles: i32) {
        if cycles != 0 {
            self.asm.lea(Qword, LEFT, LEFT.plus(cycles));
        }
    }

    fn exit(&mut self, exit: Exit, pc: u16) {
        self.asm.mov(Dword, RAX, exit.at(pc));
        self.asm.ret();
    }
}
