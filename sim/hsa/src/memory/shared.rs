//! Allocations that other processes map.

use super::{Allocation, Memory};
use crate::abi::HSA_STATUS_ERROR_INVALID_ALLOCATION;
use crate::os::{FileName, Mapping};
use crate::status::{INVALID_ARGUMENT, Result, require};
use crate::threads::lock;
use crate::topology::{Agent, Pool};

impl Memory {
    pub(super) fn pause_all(&self) -> impl Sized {
        let spaces = self.gpus.iter().chain([&self.everything]);
        spaces.map(|space| space.pause()).collect::<Vec<_>>()
    }

    /// The pages move into a file, so no agent runs meanwhile.
    pub fn export(&self, address: u64, size: u64) -> Result<FileName> {
        let mut allocations = lock(&self.allocations);
        let block = &mut allocations.get_mut(&address).ok_or(INVALID_ARGUMENT)?.block;
        require(size <= block.size, INVALID_ARGUMENT)?;
        let _pauses = self.pause_all();
        block.mapping.publish(block.size)
    }

    /// The memory counts as the first agent's, but is charged only to the process that made it.
    pub fn import(&'static self, name: FileName, size: u64, agents: &[Agent]) -> Result<u64> {
        let Some(&Agent::Gpu(gpu)) = agents.first() else {
            return Err(INVALID_ARGUMENT);
        };
        let mapping = Mapping::of_file(name, size)?;
        let block = self.place(Pool::own(gpu), size, Some(mapping), agents.iter().copied())?;
        let address = block.address();
        lock(&self.allocations).insert(
            address,
            Allocation {
                block,
                charge: None,
            },
        );
        Ok(address)
    }

    pub fn close_import(&self, address: u64) -> Result {
        let is_import = lock(&self.allocations)
            .get(&address)
            .is_some_and(|it| it.charge.is_none());
        require(is_import, HSA_STATUS_ERROR_INVALID_ALLOCATION)?;
        self.free(address)
    }
}
