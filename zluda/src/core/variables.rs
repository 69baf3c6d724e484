//! Where a program's variables live.

use std::sync::Arc;

use kernels::Source;

use super::context::Context;
use super::device::Device;
use super::handle::Owner;
use super::memory::{Allocation, Origin, Residence, spare};
use crate::error::Result;
use crate::hip::Memory;

/// Allocates a module's variables, in the interface's order. `shared` are its managed ones, if
/// they exist already.
pub fn place(
    context: &Context,
    source: &Source,
    shared: Option<&[Arc<Allocation>]>,
) -> Result<Vec<Arc<Allocation>>> {
    let plain = block(
        context.device,
        context.as_owner(),
        source,
        Residence::Device,
    )?;
    let managed = match shared {
        Some(shared) => shared.to_vec(),
        None => published(block(
            context.device,
            context.as_owner(),
            source,
            Residence::Managed,
        )?),
    };
    let mut kinds = [published(plain), managed].map(Vec::into_iter);
    let variables = source.interface().variables.iter();
    let placed = variables.filter_map(|variable| kinds[usize::from(variable.is_managed)].next());
    Ok(placed.collect())
}

fn published(variables: Vec<Allocation>) -> Vec<Arc<Allocation>> {
    variables.into_iter().map(Allocation::publish).collect()
}

/// The managed variables or the others, as parts of one block of memory.
fn block(
    device: &'static Device,
    owner: Owner,
    source: &Source,
    residence: Residence,
) -> Result<Vec<Allocation>> {
    let is_managed = residence == Residence::Managed;
    let variables = source.interface().variables.iter();
    let members = variables.filter(|variable| variable.is_managed == is_managed);
    // With room to align each, wherever the block lies.
    let sizes = members
        .clone()
        .flat_map(|variable| [variable.size, variable.alignment]);
    let memory = Arc::new(match sizes.fold(0, usize::saturating_add) {
        0 => return Ok(Vec::new()),
        bytes if is_managed => spare::with_room(|| Memory::managed(device.gpu, bytes))?,
        bytes => spare::with_room(|| Memory::device(device.gpu, bytes))?,
    });
    let mut next = memory.address();
    let placed = members.map(|variable| {
        let mut part = Allocation::on_device(
            device,
            memory.clone(),
            variable.size,
            residence,
            Origin::Variable,
        );
        part.owner = owner;
        part.base = next.next_multiple_of(variable.alignment);
        part.base_on_device = part.base;
        next = part.base + variable.size.max(1);
        part
    });
    Ok(placed.collect())
}

/// A library's managed variables. There is one copy, which outlasts every context.
#[derive(Default)]
pub struct Managed {
    variables: Vec<Arc<Allocation>>,
    /// The addresses that their first values assume, until the other variables have real ones.
    assumed: Option<Vec<u64>>,
}

impl Managed {
    /// Allocated and given their first values on the first call.
    pub fn get(&mut self, device: &'static Device, source: &Source) -> Result<&[Arc<Allocation>]> {
        let declared = &source.interface().variables;
        if self.variables.is_empty() && declared.iter().any(|variable| variable.is_managed) {
            self.variables = published(block(device, None, source, Residence::Managed)?);
            let mut bases = self.variables.iter().map(|part| part.base as u64);
            let addresses: Vec<_> = (declared.iter())
                .map(|variable| {
                    variable
                        .is_managed
                        .then(|| bases.next())
                        .flatten()
                        .unwrap_or(0)
                })
                .collect();
            for (index, part) in self.indexed(source) {
                let first = source.initial_bytes(index, &addresses);
                write(
                    part,
                    first.into_iter().chain(std::iter::repeat(0)).enumerate(),
                );
            }
            self.assumed = Some(addresses);
        }
        Ok(&self.variables)
    }

    /// A first value may be the address of a plain variable. That means the first module's.
    pub fn point_into_module(&mut self, source: &Source, addresses: Vec<u64>) {
        let Some(assumed) = self.assumed.take() else {
            return;
        };
        for (index, part) in self.indexed(source) {
            let [old, new] = [&assumed, &addresses].map(|with| source.initial_bytes(index, with));
            let changes = new.into_iter().enumerate();
            write(part, changes.filter(|&(offset, byte)| old[offset] != byte));
        }
    }

    pub fn release(&mut self) {
        self.variables
            .drain(..)
            .for_each(|part| _ = part.withdraw());
    }

    /// Each with its index among all of the variables.
    fn indexed(&self, source: &Source) -> impl Iterator<Item = (usize, &Arc<Allocation>)> {
        let declared = source.interface().variables.iter().enumerate();
        let indices = declared.filter_map(|(index, variable)| variable.is_managed.then_some(index));
        indices.zip(&self.variables)
    }
}

/// Stores bytes at rising offsets, up to the variable's end.
fn write(variable: &Allocation, bytes: impl Iterator<Item = (usize, u8)>) {
    for (offset, byte) in bytes.take_while(|&(offset, _)| offset < variable.bytes) {
        // SAFETY: the host may write managed memory, and this is inside the variable.
        unsafe { (variable.base as *mut u8).add(offset).write(byte) };
    }
}
