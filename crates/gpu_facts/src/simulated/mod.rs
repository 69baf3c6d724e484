//! What the simulator and its observers agree on: its GPUs, and how it shows the memory in use.

mod ledger;
mod model;

use std::env;
use std::ops::RangeInclusive;

pub use ledger::Ledger;
pub use model::Model;

use crate::gpu::{Gpu, Label, Process, Quantity, Reading, Source, Work};
use crate::identity::{PciAddress, Uuid};

pub const MOST_GPUS: usize = 8;
pub const SHADER_CLOCK_MHZ: u32 = 2400;
pub const MEMORY_CLOCK_MHZ: u32 = 1250;
pub const MEMORY_BUS_BITS: u32 = 384;

const AMD_VENDOR_ID: u32 = 0x1002;
/// A display controller of no particular kind.
const PCI_CLASS: u32 = 0x0380;

pub fn uuid(gpu: usize) -> Uuid {
    Uuid::from_unique_id((0x51a0 << 48) + gpu as u64 + 1)
}

pub fn pci_address(gpu: usize) -> PciAddress {
    PciAddress {
        domain: 0,
        bus: gpu as u32 + 1,
        device: 0,
    }
}

/// Whether HIP would get the simulator in this process, which is so if that has been preloaded.
pub fn is_loaded() -> bool {
    // SAFETY: the name is terminated, and the address is not used.
    !unsafe { libc::dlsym(libc::RTLD_DEFAULT, c"redshim_simulator".as_ptr()) }.is_null()
}

/// The settings that shape the simulated GPUs. Processes with the same ones see each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Machine {
    pub gpus: usize,
    pub gpu_memory_bytes: u64,
    pub models: [Model; MOST_GPUS],
}

impl Machine {
    pub fn read() -> Reading<Self> {
        let listed = Model::listed()?;
        let gpus = setting(
            "REDSHIM_SIM_GPUS",
            1..=MOST_GPUS as u64,
            listed.len() as u64,
        )? as usize;
        if ![1, gpus].contains(&listed.len()) {
            let count = listed.len();
            return Err(format!(
                "REDSHIM_SIM_ARCH lists {count} GPUs, but REDSHIM_SIM_GPUS is {gpus}"
            ));
        }
        Ok(Self {
            gpus,
            models: std::array::from_fn(|gpu| listed[gpu % listed.len()]),
            gpu_memory_bytes: setting("REDSHIM_SIM_MEMORY_MIB", 64..=1 << 20, 8 << 10)? << 20,
        })
    }

    pub(crate) fn gpus(self) -> Vec<Gpu> {
        let describe = |index: usize| Gpu {
            name: self.models[index].name(),
            architecture: self.models[index].architecture.into(),
            uuid: uuid(index),
            pci: pci_address(index),
            total_bytes: self.gpu_memory_bytes,
            queue_slots: None,
            speed: self.models[index].compute_units.into(),
            source: Box::new(Simulated {
                machine: self,
                index,
            }),
        };
        (0..self.gpus).map(describe).collect()
    }
}

pub fn setting(name: &str, range: RangeInclusive<u64>, default: u64) -> Reading<u64> {
    let Some(text) = env::var_os(name).filter(|text| !text.is_empty()) else {
        return Ok(default);
    };
    let value = text.to_str().and_then(|text| text.trim().parse().ok());
    value.filter(|value| range.contains(value)).ok_or_else(|| {
        format!(
            "{name} is {text:?}, but must be a number from {} to {}",
            range.start(),
            range.end()
        )
    })
}

struct Simulated {
    machine: Machine,
    index: usize,
}

impl Source for Simulated {
    fn read(&self, quantity: Quantity) -> Reading<u64> {
        Ok(u64::from(match quantity {
            Quantity::UsedBytes => {
                let users = self.processes(Work::Compute)?;
                return Ok(users.iter().fold(0, |sum, it| it.bytes.saturating_add(sum)));
            }
            Quantity::MemoryBusBits => MEMORY_BUS_BITS,
            Quantity::TopShaderMegahertz => SHADER_CLOCK_MHZ,
            Quantity::TopMemoryMegahertz => MEMORY_CLOCK_MHZ,
            Quantity::PciIds => self.machine.models[self.index].chip_id << 16 | AMD_VENDOR_ID,
            Quantity::PciClass => PCI_CLASS,
            Quantity::Fans => 0,
            Quantity::LinkGeneration
            | Quantity::TopLinkGeneration
            | Quantity::OwnLinkGeneration => 4,
            Quantity::LinkLanes | Quantity::TopLinkLanes => 16,
            _ => return Err("the simulator models neither time nor a board".into()),
        }))
    }

    fn label(&self, _: Label) -> Reading<String> {
        Err("the simulator models no board".into())
    }

    fn processes(&self, work: Work) -> Reading<Vec<Process>> {
        match work {
            Work::Compute => ledger::users(self.machine, self.index),
            Work::Graphics => Ok(Vec::new()),
        }
    }
}
