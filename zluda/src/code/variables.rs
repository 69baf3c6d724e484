//! Where a program's variables live.

use std::sync::Arc;

use kernels::Source;

use crate::base::id::Owner;
use crate::device::Device;
use crate::error::Result;
use crate::hip::Pattern;
use crate::locks::{Lazy, Mutex};
use crate::memory::{Allocation, Kind, Origin};
use crate::queue::context::Context;
use crate::resources::copy::{Extent, Linear, Route, Side};

/// In the order of the program's interface. Those with an owner are its own, and leave the
/// allocation map with it.
pub struct Variables(Vec<Arc<Allocation>>);

impl Variables {
    pub fn new(all: Vec<Arc<Allocation>>) -> Self {
        Self(all)
    }

    /// Allocates them, and gives them their first values.
    pub fn place(
        context: &Context,
        source: &Source,
        shared: Option<&SharedManaged>,
    ) -> Result<Self> {
        let (device, owner) = (context.device, Some(context.owner()));
        let plain = block(device, owner, source, Kind::on(device))?;
        let managed = match shared {
            Some(shared) => shared.get(device, source)?.to_vec(),
            None => published(block(device, owner, source, Kind::Managed)?),
        };
        let mut kinds = [published(plain), managed].map(Vec::into_iter);
        let declared = source.interface().variables.iter();
        let placed = declared.filter_map(|variable| kinds[usize::from(variable.is_managed)].next());
        let variables = Self(placed.collect());
        variables.initialise(context, source)?;
        shared.inspect(|shared| shared.point_into_module(source, &variables.addresses()));
        Ok(variables)
    }

    fn initialise(&self, context: &Context, source: &Source) -> Result {
        if self.0.is_empty() {
            return Ok(());
        }
        let addresses = self.addresses();
        context.run_apart(|queue| {
            let route = Route::new(context.device, queue);
            for (index, variable) in self.0.iter().enumerate() {
                let Some(memory) = variable.memory().filter(|_| variable.owner.is_some()) else {
                    continue;
                };
                let given = source.initial_bytes(index, &addresses);
                if given.len() < variable.bytes {
                    // SAFETY: it is the module's own, and nothing has used it yet.
                    unsafe { queue.fill(variable.base, Pattern::Byte(0), variable.bytes) }?;
                }
                if !given.is_empty() {
                    let dst = Linear::within(&memory, variable.base, Extent::line(given.len()));
                    route.copy(&Side::Linear(dst), &Side::Linear(Linear::of_bytes(&given)))?;
                }
            }
            Ok(())
        })
    }

    pub fn get(&self, index: usize) -> &Arc<Allocation> {
        &self.0[index]
    }

    pub fn addresses(&self) -> Vec<u64> {
        self.0.iter().map(|variable| variable.base as u64).collect()
    }

    pub fn withdraw(&self) {
        let own = self.0.iter().filter(|variable| variable.owner.is_some());
        own.for_each(|variable| _ = variable.withdraw());
    }
}

impl Drop for Variables {
    fn drop(&mut self) {
        self.withdraw();
    }
}

fn published(variables: Vec<Allocation>) -> Vec<Arc<Allocation>> {
    variables.into_iter().map(Allocation::publish).collect()
}

/// The managed variables or the others, as parts of one block of memory.
fn block(
    device: &'static Device,
    owner: Option<Owner>,
    source: &Source,
    kind: Kind,
) -> Result<Vec<Allocation>> {
    let variables = source.interface().variables.iter();
    let members = variables.filter(|variable| variable.is_managed == (kind == Kind::Managed));
    // With room to align each, wherever the block lies.
    let sizes = members
        .clone()
        .flat_map(|variable| [variable.size, variable.alignment]);
    let memory = Arc::new(match sizes.fold(0, usize::saturating_add) {
        0 => return Ok(Vec::new()),
        bytes => kind.allocate(device.gpu, bytes)?,
    });
    let mut next = memory.address();
    let placed = members.map(|variable| {
        let mut part = Allocation::new(
            device,
            owner,
            memory.clone(),
            variable.size,
            kind.residence(),
            Origin::Variable,
        );
        part.base = next.next_multiple_of(variable.alignment);
        part.base_on_device = part.base;
        next = part.base + variable.size.max(1);
        part
    });
    Ok(placed.collect())
}

/// A library's managed variables. There is one copy, which outlasts every context.
#[derive(Default)]
pub struct SharedManaged {
    variables: Lazy<Vec<Arc<Allocation>>>,
    /// The addresses that their first values assume, until the other variables have real ones.
    assumed: Mutex<Option<Vec<u64>>>,
}

impl SharedManaged {
    /// Allocated and given their first values on the first call.
    pub fn get(&self, device: &'static Device, source: &Source) -> Result<&[Arc<Allocation>]> {
        let variables = self.variables.get_or_make(|| {
            let variables = published(block(device, None, source, Kind::Managed)?);
            let mut addresses = vec![0; source.interface().variables.len()];
            for (index, part) in indexed(source, &variables) {
                addresses[index] = part.base as u64;
            }
            for (index, part) in indexed(source, &variables) {
                let mut first = source.initial_bytes(index, &addresses);
                first.resize(part.bytes, 0);
                write(part, 0, &first);
            }
            *self.assumed.lock() = Some(addresses);
            Ok(variables)
        })?;
        Ok(variables)
    }

    /// A first value may be the address of a plain variable. That means the first module's.
    fn point_into_module(&self, source: &Source, addresses: &[u64]) {
        let mut assumed = self.assumed.lock();
        let Some((assumed, variables)) = assumed.take().zip(self.variables.get()) else {
            return;
        };
        for (index, part) in indexed(source, variables) {
            let [old, new] = [&assumed, addresses].map(|with| source.initial_bytes(index, with));
            for offset in (0..new.len()).filter(|&offset| old[offset] != new[offset]) {
                write(part, offset, &new[offset..=offset]);
            }
        }
    }

    pub fn withdraw(&self) {
        let variables = self.variables.get().into_iter().flatten();
        variables.for_each(|part| _ = part.withdraw());
    }
}

/// Each managed variable with its index among all.
fn indexed<'a>(
    source: &Source,
    managed: &'a [Arc<Allocation>],
) -> impl Iterator<Item = (usize, &'a Arc<Allocation>)> {
    let declared = source.interface().variables.iter().enumerate();
    let indices = declared.filter_map(|(index, variable)| variable.is_managed.then_some(index));
    indices.zip(managed)
}

fn write(variable: &Allocation, offset: usize, bytes: &[u8]) {
    if let Some(memory) = variable.memory().filter(|_| !bytes.is_empty()) {
        let dst = Linear::within(&memory, variable.base + offset, Extent::line(bytes.len()));
        dst.copy_on_host(&Linear::of_bytes(bytes));
    }
}
