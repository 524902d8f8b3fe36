//! The places of a value's bytes, and the registers and stack that the psABIs hand them out from.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{Word, read_word};

/// In bytes. No psABI has more of one value in registers, so the rest follows on the stack.
const MOST_IN_REGISTERS: u64 = 256;

/// Where the values of one call are.
#[derive(Debug, PartialEq)]
pub struct Call {
    pub result: Placement,
    pub arguments: Vec<Placement>,
}

/// Where one value is.
#[derive(Debug, Default, PartialEq)]
pub struct Placement {
    /// The caller makes a copy, or room for the result, and `pieces` are those of its address.
    pub by_address: bool,
    pub(super) pieces: Vec<Piece>,
    /// The bytes of the value that are no padding.
    pub(super) data: Vec<Range<u64>>,
}

/// Neighbouring bytes of a value that travel together.
#[derive(Debug, PartialEq)]
pub(super) struct Piece {
    pub bytes: Range<u64>,
    /// `None` for the stack.
    pub register: Option<MachineRegister>,
    /// Of the first byte: in the register as it would be stored, or among the stack's arguments.
    pub offset: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct MachineRegister {
    pub bank: Bank,
    pub name: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Bank {
    Integer,
    /// Floating-point and vector registers.
    Float,
    X87,
}

/// The first byte of a value that is not where it was.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Move {
    pub old: Place,
    pub new: Place,
}

/// Where a byte of a value is during a call.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Place {
    Register {
        /// As the machine's psABI writes it.
        #[serde(deserialize_with = "read_word")]
        name: Word,
        /// In bytes.
        offset: u64,
    },
    Stack {
        /// In bytes, from the first argument there.
        offset: u64,
    },
    /// In memory of the caller's, whose address is passed.
    Address { at: Box<Place> },
    /// It is not passed.
    Nowhere,
}

impl Call {
    /// The result, and then the arguments.
    pub fn placements(&self) -> impl Iterator<Item = &Placement> {
        [&self.result].into_iter().chain(&self.arguments)
    }
}

impl Placement {
    /// The whole value at the start of one register.
    pub(super) fn in_register(size: u64, register: MachineRegister) -> Self {
        let mut placement = Self::default();
        placement.add(0..size, register);
        placement
    }

    pub(super) fn on_stack(size: u64, offset: u64) -> Self {
        let mut placement = Self::default();
        placement.add_on_stack(0..size, offset);
        placement
    }

    pub(super) fn add(&mut self, bytes: Range<u64>, register: MachineRegister) {
        self.pieces.push(Piece { bytes, register: Some(register), offset: 0 });
    }

    pub(super) fn add_on_stack(&mut self, bytes: Range<u64>, offset: u64) {
        self.pieces.push(Piece { bytes, register: None, offset });
    }

    /// Takes this for the place of the value's address.
    pub(super) fn into_address(self) -> Self {
        Self { by_address: true, ..self }
    }

    /// Moves a value that is smaller than its register or slot to the end of that, where a
    /// big-endian machine has the least significant bytes.
    pub(super) fn right_justified(mut self, slot: u64) -> Self {
        if let [piece] = &mut self.pieces[..] {
            piece.offset = piece.offset.saturating_add(slot.saturating_sub(piece.bytes.end));
        }
        self
    }

    pub fn is_on_x87_stack(&self) -> bool {
        self.uses(Bank::X87)
    }

    pub fn is_in_float_register(&self) -> bool {
        self.uses(Bank::Float) || self.uses(Bank::X87)
    }

    fn uses(&self, bank: Bank) -> bool {
        self.pieces.iter().filter_map(|piece| piece.register).any(|found| found.bank == bank)
    }

    /// The first byte that is data on both sides, and has another place in `new`.
    pub fn first_move(&self, new: &Self) -> Option<Move> {
        if self.by_address || new.by_address {
            return Move::between(self.place_of(0), new.place_of(0));
        }
        for byte in 0..MOST_IN_REGISTERS {
            if self.is_data(byte)
                && new.is_data(byte)
                && let Some(found) = Move::between(self.place_of(byte), new.place_of(byte))
            {
                return Some(found);
            }
        }
        None
    }

    fn is_data(&self, byte: u64) -> bool {
        self.data.iter().any(|bytes| bytes.contains(&byte))
    }

    pub fn place_of(&self, byte: u64) -> Place {
        if self.by_address {
            return Place::Address { at: Box::new(self.place_among_pieces(0)) };
        }
        self.place_among_pieces(byte)
    }

    /// For a value that is passed by its address, this is a byte of that address.
    pub fn place_among_pieces(&self, byte: u64) -> Place {
        let Some(piece) = self.pieces.iter().find(|piece| piece.bytes.contains(&byte)) else {
            return Place::Nowhere;
        };
        let offset = piece.offset.saturating_add(byte - piece.bytes.start);
        match piece.register {
            Some(register) => Place::Register { name: register.name, offset },
            None => Place::Stack { offset },
        }
    }
}

impl Move {
    /// `None` if the two places are one.
    pub fn between(old: Place, new: Place) -> Option<Self> {
        if old == new { None } else { Some(Self { old, new }) }
    }
}

/// The argument registers of one kind that are still free, in the order in which they are used.
pub(super) struct Registers {
    bank: Bank,
    names: &'static [&'static str],
    used: usize,
}

impl Registers {
    pub fn new(bank: Bank, names: &'static [&'static str]) -> Self {
        Self { bank, names, used: 0 }
    }

    pub fn left(&self) -> u64 {
        self.names.len().saturating_sub(self.used) as u64
    }

    pub fn take(&mut self) -> Option<MachineRegister> {
        let name = self.names.get(self.used)?;
        self.used += 1;
        Some(MachineRegister { bank: self.bank, name })
    }

    /// Under the name that it has among these, as part of a wider register.
    pub fn take_as(&mut self, names: &'static [&'static str]) -> Option<MachineRegister> {
        let name = names.get(self.used)?;
        Some(MachineRegister { name, ..self.take()? })
    }

    /// Gives a register to each `width` bytes of a value, as far as they last. Returns how many
    /// bytes got one.
    pub fn fill(&mut self, placement: &mut Placement, size: u64, width: u64) -> u64 {
        let mut start = 0;
        while start < size
            && let Some(register) = self.take()
        {
            let end = size.min(start + width);
            placement.add(start..end, register);
            start = end;
        }
        start
    }

    pub fn skip_to_even(&mut self) {
        self.used = self.used.next_multiple_of(2);
    }

    pub fn give_up(&mut self) {
        self.used = self.names.len();
    }
}

/// The arguments on the stack.
pub(super) struct Stack {
    /// In bytes: each argument takes a multiple of this.
    slot: u64,
    end: u64,
}

impl Stack {
    pub fn new(slot: u64) -> Self {
        Self { slot, end: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.end == 0
    }

    /// Makes room for a value, and returns its offset.
    pub fn push(&mut self, size: u64, alignment: u64) -> u64 {
        let offset = round_up(self.end, alignment.max(self.slot));
        self.end = offset.saturating_add(round_up(size, self.slot));
        offset
    }
}

fn round_up(number: u64, multiple: u64) -> u64 {
    number.checked_next_multiple_of(multiple).unwrap_or(u64::MAX)
}
