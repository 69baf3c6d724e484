//! The crate's entry point.

use std::borrow::Cow;

use crate::error::{Fault, Locator};
use crate::interface::{Interface, Kernel, Variable};
use crate::ir::{FunctionId, VariableId};
use crate::lower::{self, Lowered, Variables};
use crate::validate::{self, Builtin, Valid};
use crate::{Error, ErrorKind, Gpu, MAX_SOURCE_BYTES, parse};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// A valid module. Kernels and variables are named by their index in the [`Interface`].
pub struct Module {
    valid: Valid,
    interface: Interface,
    kernels: Vec<FunctionId>,
}

impl Module {
    pub fn parse(source: &[u8]) -> Result<Self, Error> {
        if source.len() > MAX_SOURCE_BYTES {
            let message = format!("PTX is limited to {} MiB", MAX_SOURCE_BYTES >> 20);
            return Err(Error::new(ErrorKind::Invalid, &message));
        }
        let text = decode(source.strip_prefix(BYTE_ORDER_MARK).unwrap_or(source));
        let mut locator = Locator::new(text.as_bytes());
        let valid = parse::parse(&text)
            .and_then(validate::validate)
            .map_err(|fault| locator.locate(&fault))?;
        Ok(Self::describe(valid, &mut locator))
    }

    fn describe(valid: Valid, locator: &mut Locator) -> Self {
        let program = valid.program();
        let kernels: Vec<_> = (0..program.functions.len() as u32)
            .map(FunctionId)
            .filter(|&id| program[id].is_kernel && program[id].body.is_some())
            .collect();
        let mut faults: Vec<&Fault> = kernels
            .iter()
            .filter_map(|&id| valid.obstacle(id))
            .collect();
        faults.sort_by_key(|fault| fault.at());
        let errors: foldhash::HashMap<_, _> = faults
            .into_iter()
            .map(|fault| (fault.at(), locator.locate(fault)))
            .collect();

        let kernel = |&id: &FunctionId| {
            let body = valid.body(id);
            let parameters = validate::parameter_layout(program, body);
            Kernel {
                name: program[id].name.to_string(),
                symbol: lower::exported_symbol(&program[id].name),
                parameter_bytes: parameters.last().map_or(0, |last| last.offset + last.size),
                parameters,
                max_threads: body.max_threads,
                required_threads: body.required_threads,
                unsupported: valid.obstacle(id).map(|fault| errors[&fault.at()].clone()),
            }
        };
        let variable = |&id: &VariableId| Variable {
            name: program[id].name.to_string(),
            symbol: lower::variable_symbol(program, id),
            size: program[id].size as usize,
            alignment: program[id].alignment as usize,
            is_const: program[id].space == crate::isa::Space::Const,
            is_managed: program[id].is_managed,
            reference: program[id].reference,
            is_module_scope: program[id].is_module_scope,
        };
        let interface = Interface {
            target: program.target,
            version: program.version,
            kernels: kernels.iter().map(kernel).collect(),
            variables: valid.globals().iter().map(variable).collect(),
            uses_heap: valid.declares(Builtin::Malloc),
        };
        Self {
            valid,
            interface,
            kernels,
        }
    }

    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// The length of a kernel's own body.
    pub fn instruction_count(&self, kernel: usize) -> usize {
        self.valid.body(self.kernels[kernel]).statements.len()
    }

    /// The static shared memory of a kernel and of all that it calls.
    pub fn shared_bytes(&self, kernel: usize) -> usize {
        self.valid.shared_bytes(self.kernels[kernel]) as usize
    }

    /// The first bytes of a variable, given every variable's address. The rest are zero.
    pub fn initial_bytes(&self, variable: usize, addresses: &[u64]) -> Vec<u8> {
        let variable = &self.valid.program()[self.valid.globals()[variable]];
        let mut bytes = variable.data.clone();
        for pointer in &variable.pointers {
            let address = addresses[self.valid.global_index(pointer.target)];
            let address = address.wrapping_add_signed(pointer.addend).to_le_bytes();
            let part = &address[pointer.first_byte.into()..][..pointer.byte_count.into()];
            bytes[pointer.offset..][..part.len()].copy_from_slice(part);
        }
        bytes
    }

    /// IR that defines every kernel and variable, and needs nothing from its host.
    pub fn lower_standalone(&self, gpu: &Gpu) -> Result<String, Error> {
        let all: Vec<_> = (0..self.kernels.len()).collect();
        Ok(self.lower_with(&all, gpu, Variables::Defined)?.ir)
    }

    /// IR for some kernels, which finds the variables through its link table.
    pub fn lower(&self, kernels: &[usize], gpu: &Gpu) -> Result<Lowered, Error> {
        self.lower_with(kernels, gpu, Variables::Linked)
    }

    fn lower_with(&self, kernels: &[usize], gpu: &Gpu, mode: Variables) -> Result<Lowered, Error> {
        let supported = kernels.iter().map(|&index| {
            let unsupported = self.interface.kernels[index].unsupported.clone();
            unsupported.map_or(Ok(self.kernels[index]), Err)
        });
        lower::lower(
            &self.valid,
            &supported.collect::<Result<Vec<_>, _>>()?,
            gpu,
            mode,
        )
    }
}

/// Comments may be in any encoding. Each byte that is not UTF-8 becomes one that no token holds.
fn decode(source: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(source) {
        return text.into();
    }
    let mut text = String::with_capacity(source.len());
    for chunk in source.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|_| '\u{1a}'));
    }
    text.into()
}
