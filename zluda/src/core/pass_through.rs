//! Modules on a HIP that takes PTX itself, as the adapter for NVIDIA's GPUs does. The whole text is
//! one unit, and HIP places its variables.

use std::ffi::CString;
use std::sync::Arc;

use kernels::Source;

use super::context::Context;
use super::memory::{Allocation, Origin, Residence};
use crate::error::Result;
use crate::hip;

/// Gives the variables in the interface's order. One that HIP does not show is empty.
pub fn load(
    context: &Context,
    source: &Source,
) -> Result<(Arc<hip::Module>, Vec<Arc<Allocation>>)> {
    let texts = source.texts().iter().flat_map(|text| {
        text.iter()
            .copied()
            .take_while(|&byte| byte != 0)
            .chain([0])
    });
    let code = Arc::new(hip::Module::load(
        context.device.gpu,
        texts.chain([0]).collect(),
    )?);
    let variables = source.interface().variables.iter().map(|variable| {
        let found = code.variable(&CString::new(variable.name.as_str()).unwrap_or_default());
        let (base, bytes) = found.unwrap_or_default();
        let residence = if variable.is_managed {
            Residence::Managed
        } else {
            Residence::Device
        };
        let mut allocation =
            Allocation::unowned(context.device, base, bytes, residence, Origin::Variable);
        allocation.owner = context.as_owner();
        allocation.publish()
    });
    let variables = variables.collect();
    Ok((code, variables))
}
