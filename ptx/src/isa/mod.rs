//! The instruction set: what each spelling means, and which operands it takes.

mod conversion;
mod matrix;
mod special;
pub mod table;
mod types;
mod words;

pub use matrix::{Matrix, MatrixShape, WARP_LANES};
pub use special::{Dimensions, Scalar, Special};
pub use types::Type;
pub use words::{Geometry, Modifier, Opcode, Reference, Space};

use crate::error::{Fallible, Fault};
use crate::ir::{Operand, OperandKind};

/// The newest target whose every instruction is in the table.
const NEWEST_COMPLETE_TARGET: u32 = 89;
const MAX_MODIFIERS: usize = 24;

/// Opcodes, and beginnings of modifiers, that only newer targets have.
const NEWER_OPCODES: &str =
    "clusterlaunchcontrol getctarank mapa multimem setmaxnreg tcgen05 tensormap wgmma";
const NEWER_MODIFIERS: &str = "async b128 b4x16 b6x16 b8x16 block_scale bulk cluster complete_tx \
    e2m1 e2m3 e3m2 e4m3x4 e5m2x4 expect_tx kind:: m16n16 m8n16 mbarrier_init oob rs s2f6 \
    shared::cluster sync_restrict tensormap ue8m0";

/// One spelling of an instruction, such as `ld.global.v2.f32`, decoded.
#[derive(Debug)]
pub struct Form {
    pub spelling: Box<str>,
    pub opcode: Opcode,
    /// In the order written, as are the types.
    pub modifiers: Vec<Modifier>,
    pub types: Vec<Type>,
    /// The first state space named; none stands for generic addresses.
    pub space: Option<Space>,
    /// From `.vN` or `.xN`, or else 1.
    pub vector: u32,
    pub shape: MatrixShape,
    pub slots: Vec<Slot>,
}

/// What one operand may be. `syntax.txt` explains the flags.
#[derive(Debug, Clone, Copy)]
pub struct Slot {
    pub shape: Shape,
    pub ty: Type,
    pub is_written: bool,
    pub is_optional: bool,
    pub may_be_wider: bool,
    pub takes_symbol: bool,
    pub takes_selector: bool,
    pub takes_predicate: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Scalar,
    ScalarOrPredicate,
    Constant,
    Vector(Length),
    Packed,
    Address,
    Image,
    Label,
    Labels,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Exactly(u32),
    Any,
}

impl Form {
    /// Decodes a spelling found at offset `at` of a module for `target`.
    pub fn decode(spelling: &str, target: u32, at: u32) -> Fallible<Self> {
        let mut words = spelling.split('.');
        let name = words.next().unwrap_or_default();
        let words: Vec<_> = words.take(MAX_MODIFIERS).collect();
        let row = table::rows(name).find(|row| row.matches(&words));
        let (Some(opcode), Some(row)) = (Opcode::from_name(name), row) else {
            return Err(refusal(spelling, name, &words, target, at));
        };
        if !row.is_supported() {
            return Err(Fault::unsupported(
                at,
                format!("`{spelling}` is not supported"),
            ));
        }
        let each = || words.iter().copied();
        let mut form = Self {
            spelling: spelling.into(),
            opcode,
            modifiers: each().filter_map(Modifier::from_name).collect(),
            types: each().filter_map(Type::from_name).collect(),
            space: each().find_map(|word| Space::from_name(word.split(':').next()?)),
            vector: each()
                .find_map(|word| word.strip_prefix(['v', 'x'])?.parse().ok())
                .unwrap_or(1),
            shape: each().find_map(MatrixShape::from_name).unwrap_or_default(),
            slots: Vec::new(),
        };
        form.slots = row.slots(&form, &words);
        form.check_combination()
            .map_err(|rule| Fault::invalid(at, format!("`{spelling}` is not valid: {rule}")))?;
        Ok(form)
    }

    /// The rules that the table cannot express.
    fn check_combination(&self) -> Result<(), &'static str> {
        match self.opcode {
            Opcode::Cvt => conversion::check(self),
            Opcode::Ld | Opcode::St | Opcode::Ldu if self.vector * self.ty().bits() > 256 => {
                Err("the vector is too long")
            }
            _ => Ok(()),
        }
    }

    pub fn has(&self, modifier: Modifier) -> bool {
        self.modifiers.contains(&modifier)
    }

    /// The first modifier that is one of `choices`.
    pub fn find(&self, choices: &[Modifier]) -> Option<Modifier> {
        let mut modifiers = self.modifiers.iter().copied();
        modifiers.find(|modifier| choices.contains(modifier))
    }

    /// The first type, or `.b32` if there is none.
    pub fn ty(&self) -> Type {
        self.types.first().copied().unwrap_or(Type::B32)
    }

    /// How many parts of a register a video instruction works on at once.
    pub fn video_lanes(&self) -> u32 {
        use Opcode::*;
        match self.opcode {
            Vadd2 | Vsub2 | Vavrg2 | Vabsdiff2 | Vmin2 | Vmax2 | Vset2 => 2,
            Vadd4 | Vsub4 | Vavrg4 | Vabsdiff4 | Vmin4 | Vmax4 | Vset4 => 4,
            _ => 1,
        }
    }

    /// Whether it is spelled with `word`, for the modifiers that only one family reads.
    pub fn has_word(&self, word: &str) -> bool {
        self.spelling.split('.').skip(1).any(|it| it == word)
    }

    /// Whether the lanes of a warp carry it out together.
    pub fn is_collective(&self) -> bool {
        use Opcode::*;
        let is_matrix = matches!(self.opcode, Ldmatrix | Stmatrix | Movmatrix | Mma | Wmma);
        is_matrix
            || matches!(
                self.opcode,
                Bar | Barrier | Shfl | Vote | Match | Redux | Elect
            )
    }

    pub fn geometry(&self) -> Option<Geometry> {
        self.spelling.split('.').find_map(Geometry::from_name)
    }

    /// Pairs each slot with its operand. Of the optional slots, the first that suit are filled.
    pub fn bind<'a>(
        &self,
        operands: &'a [Operand],
    ) -> impl Iterator<Item = (&Slot, Option<&'a Operand>)> {
        let mut spare = operands.len().saturating_sub(self.required_operands());
        let mut operands = operands.iter().peekable();
        let optional = self.slots.len() - self.required_operands();
        let may_skip_vector = optional > 1 && spare < optional;
        self.slots.iter().map(move |slot| {
            if slot.is_optional {
                let is_vector = |next: &&Operand| matches!(next.kind, OperandKind::Vector(_));
                let lacks_vector = may_skip_vector
                    && matches!(slot.shape, Shape::Vector(_))
                    && !operands.peek().is_some_and(is_vector);
                if spare == 0 || lacks_vector {
                    return (slot, None);
                }
                spare -= 1;
            }
            (slot, operands.next())
        })
    }

    pub fn required_operands(&self) -> usize {
        self.slots.iter().filter(|slot| !slot.is_optional).count()
    }
}

/// Says why a spelling matches no row.
fn refusal(spelling: &str, name: &str, words: &[&str], target: u32, at: u32) -> Fault {
    let is_known = table::rows(name).next().is_some();
    let is_newer_word = |word: &&str| NEWER_MODIFIERS.split(' ').any(|it| word.starts_with(it));
    let is_newer_opcode = NEWER_OPCODES.split(' ').any(|opcode| opcode == name);
    // Mixed-precision arithmetic and floating-point `redux` have no modifier of their own.
    let is_mixed = matches!(name, "add" | "sub" | "fma" | "redux")
        && matches!(words, [.., "f32", "f16" | "bf16"] | ["sync", .., "f32"]);
    let is_newer = is_newer_opcode || is_mixed || (is_known && words.iter().any(is_newer_word));
    if is_newer && target > NEWEST_COMPLETE_TARGET {
        let message = format!("`{spelling}` is not supported: it needs sm_90 or later");
        return Fault::unsupported(at, message);
    }
    let stranger = words
        .iter()
        .find(|word| !table::rows(name).any(|row| row.mentions(word)));
    let message = match stranger {
        _ if is_newer_opcode => format!("`{name}` needs a .target of sm_90 or later"),
        _ if !is_known => format!("unknown instruction `{name}`"),
        Some(word) => format!("`{name}` does not take `.{word}`"),
        None => {
            format!("`{spelling}` lacks a modifier or type, or has two that do not go together")
        }
    };
    Fault::invalid(at, message)
}
