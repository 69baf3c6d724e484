//! Initial values of variables.

use crate::error::{Fallible, Fault};
use crate::ir::{Constant, FunctionId, Pointer, VariableId};
use crate::isa::{Space, Type};

use super::Parser;
use super::lexer::Kind;
use super::scope::Symbol;

#[derive(Clone, Copy)]
enum Element {
    Constant(Constant),
    Address(VariableId, i64),
    Function(FunctionId),
}

impl Parser<'_> {
    pub(super) fn initializer(
        &mut self,
        id: VariableId,
        ty: Type,
        extents: &[u64],
    ) -> Fallible<()> {
        let rows = self.initial_value(id, ty, extents)?;
        if let [0, inner @ ..] = extents {
            let row_bytes = inner.iter().product::<u64>() * u64::from(ty.bytes());
            self.program.variables[id.index()].size = row_bytes.saturating_mul(rows);
        }
        Ok(())
    }

    /// Returns the number of rows. As in NVIDIA's compiler, a short row is not padded.
    fn initial_value(&mut self, id: VariableId, ty: Type, extents: &[u64]) -> Fallible<u64> {
        let Some((&extent, inner)) = extents.split_first() else {
            return self.initial_element(id, ty).map(|()| 1);
        };
        let mut count = 0;
        self.expect("{")?;
        self.until("}", |parser| {
            count += 1;
            if extent != 0 && count > extent {
                let message = format!("too many values for an array of {extent}");
                return Err(Fault::invalid(parser.token.at, message));
            }
            parser.initial_value(id, ty, inner).map(drop)
        })?;
        Ok(count)
    }

    fn initial_element(&mut self, id: VariableId, ty: Type) -> Fallible<()> {
        let at = self.token.at;
        let mut element = self.element()?;
        let (mut first_byte, mut byte_count) = (0, ty.bytes().min(8) as u8);
        // `0xff00(value)` picks one byte of the value.
        if let Element::Constant(mask) = element
            && self.eat("(")?
        {
            first_byte = (0..8)
                .find(|byte| mask.integer() == Some(0xff << (8 * byte)))
                .ok_or_else(|| Fault::invalid(at, "a mask must select one byte"))?;
            byte_count = 1;
            element = self.element()?;
            self.expect(")")?;
        }

        let variable = &mut self.program.variables[id.index()];
        let offset = variable.data.len();
        variable.data.resize(offset + ty.bytes() as usize, 0);
        let place = Pointer {
            offset,
            target: (),
            addend: 0,
            first_byte,
            byte_count,
        };
        match element {
            Element::Constant(constant) => {
                let whole = if first_byte > 0 { Type::U64 } else { ty };
                let bits = constant
                    .encode(whole)
                    .ok_or_else(|| Fault::invalid(at, format!("this is not a .{ty} value")))?;
                let bytes = &bits.to_le_bytes()[first_byte.into()..][..byte_count.into()];
                variable.data[offset..][..bytes.len()].copy_from_slice(bytes);
            }
            Element::Address(target, addend) => {
                add_pointer(
                    &mut variable.pointers,
                    Pointer {
                        addend,
                        ..place.with_target(target)
                    },
                );
            }
            Element::Function(target) => variable.function_pointers.push(place.with_target(target)),
        }
        Ok(())
    }

    fn element(&mut self) -> Fallible<Element> {
        if self.token.kind != Kind::Word || self.token.text == "WARP_SZ" {
            return self.constant().map(Element::Constant);
        }
        let mut name = self.advance()?;
        if name.text == "generic" && self.eat("(")? {
            name = self.name()?;
            self.expect(")")?;
        }
        match self.find(name)? {
            Symbol::Function(id) => {
                self.program.functions[id.index()].is_address_taken = true;
                Ok(Element::Function(id))
            }
            Symbol::Variable(id, _)
                if matches!(self.program[id].space, Space::Global | Space::Const) =>
            {
                Ok(Element::Address(id, self.offset()?))
            }
            _ => {
                let message = "an initial value can point only at .global, .const or a function";
                Err(Fault::invalid(name.at, message))
            }
        }
    }
}

/// Joins the bytes of one address, which a packed structure spells out one by one.
fn add_pointer(pointers: &mut Vec<Pointer<VariableId>>, next: Pointer<VariableId>) {
    match pointers.last_mut() {
        Some(last)
            if (last.target, last.addend) == (next.target, next.addend)
                && last.offset + usize::from(last.byte_count) == next.offset
                && last.first_byte + last.byte_count == next.first_byte =>
        {
            last.byte_count += next.byte_count;
        }
        _ => pointers.push(next),
    }
}
