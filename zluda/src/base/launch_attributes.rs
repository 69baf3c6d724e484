//! The launch attributes of a stream or a kernel node. Most are hints that a Radeon has no use
//! for, which programs read back.

use cuda_types::{CUlaunchAttribute, CUlaunchAttributeID as Id};

use crate::error::Result;

/// HIP's priorities are -1, 0 and 1, and CUDA's lowest is 0.
pub const LEAST_PRIORITY: i32 = 0;
pub const GREATEST_PRIORITY: i32 = -1;

/// The start of CUDA's union, as far as any member that is kept goes.
pub type Value = [u8; 32];

#[derive(Clone, Default)]
pub struct LaunchAttributes(Vec<(Id, Value)>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Stream,
    KernelNode,
}

/// The size of an attribute's value. The union itself has grown between CUDA's releases.
pub fn value_bytes(holder: Holder, id: Id) -> Result<usize> {
    Ok(match (id, holder) {
        (Id::CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW, _) => 32,
        (Id::CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP, _) => 2,
        (Id::CU_LAUNCH_ATTRIBUTE_PRIORITY | Id::CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN, _)
        | (Id::CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, Holder::Stream)
        | (
            Id::CU_LAUNCH_ATTRIBUTE_COOPERATIVE
            | Id::CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE
            | Id::CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT
            | Id::CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING,
            Holder::KernelNode,
        ) => 4,
        (Id::CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, Holder::KernelNode) => 12,
        (Id::CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE, Holder::KernelNode) => 16,
        _ => bail!(
            INVALID_VALUE,
            "launch attribute {} does not apply here",
            id.0
        ),
    })
}

/// All zeroes ask for no cluster.
pub fn check_cluster(size: [u32; 3]) -> Result {
    ensure!(
        size == [0; 3] || !size.contains(&0),
        INVALID_CLUSTER_SIZE,
        "a cluster cannot have the size {size:?}"
    );
    ensure!(
        size <= [1; 3],
        NOT_SUPPORTED,
        "this GPU has no clusters of blocks"
    );
    Ok(())
}

fn word(value: &Value, index: usize) -> i32 {
    i32::from_ne_bytes(value.as_chunks().0[index])
}

fn value_of(number: i32) -> Value {
    let mut value = Value::default();
    value[..4].copy_from_slice(&number.to_ne_bytes());
    value
}

impl LaunchAttributes {
    pub fn get(&self, id: Id) -> Value {
        match self.0.iter().find(|(other, _)| *other == id) {
            Some((_, value)) => *value,
            None if id == Id::CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY => value_of(-1),
            None => Value::default(),
        }
    }

    pub fn number(&self, id: Id) -> i32 {
        word(&self.get(id), 0)
    }

    pub fn set_number(&mut self, id: Id, number: i32) -> Result {
        self.set(id, value_of(number))
    }

    /// Takes one of a launch's attributes, if a kernel node keeps it.
    pub fn set_if_kept(&mut self, attribute: &CUlaunchAttribute) -> Result {
        let Ok(bytes) = value_bytes(Holder::KernelNode, attribute.id) else {
            return Ok(());
        };
        let mut value = Value::default();
        // SAFETY: the union is plain data, and longer than any value.
        unsafe {
            value
                .as_mut_ptr()
                .copy_from((&raw const attribute.value).cast(), bytes)
        };
        self.set(attribute.id, value)
    }

    pub fn set(&mut self, id: Id, mut value: Value) -> Result {
        let number = word(&value, 0);
        match id {
            Id::CU_LAUNCH_ATTRIBUTE_PRIORITY => {
                value = value_of(number.clamp(GREATEST_PRIORITY, LEAST_PRIORITY))
            }
            Id::CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY => {
                ensure!(
                    (1..=4).contains(&number),
                    INVALID_VALUE,
                    "there is no synchronization policy {number}"
                );
            }
            Id::CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION => {
                check_cluster([0, 1, 2].map(|axis| word(&value, axis) as u32))?;
            }
            Id::CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE => {
                ensure!(number == 0, NOT_SUPPORTED, "kernels cannot update a graph");
            }
            _ => {}
        }
        self.0.retain(|(other, _)| *other != id);
        self.0.push((id, value));
        Ok(())
    }
}
