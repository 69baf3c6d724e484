use cuda_types::*;
use kernels::texture::Header;

use super::resource::Resource;
use super::{sampler, unit};
use crate::base::settings;
use crate::device::Device;
use crate::error::Result;

/// An object as the program described it. It does not keep its array alive.
#[derive(Clone, Copy)]
pub struct Description {
    pub resource: CUDA_RESOURCE_DESC,
    /// A surface has none.
    pub sampler: Option<CUDA_TEXTURE_DESC>,
    pub view: Option<CUDA_RESOURCE_VIEW_DESC>,
}

// SAFETY: its pointers are handles, which nothing follows.
unsafe impl Send for Description {}
// SAFETY: as for `Send`.
unsafe impl Sync for Description {}

impl Description {
    pub fn checked_resource(&self) -> Result<Resource> {
        let mut resource = Resource::new(&self.resource)?;
        if let Some(view) = &self.view {
            resource.apply(view)?;
        }
        Ok(resource)
    }

    pub fn header(&self, device: &'static Device) -> Result<Header> {
        let resource = self.checked_resource()?;
        match &self.sampler {
            Some(sampler) => {
                let mut header = sampler::texture_header(&resource, sampler)?;
                if settings::get()?.uses_texture_unit {
                    unit::offer(device, &resource, &mut header)?;
                }
                Ok(header)
            }
            None => resource.surface_header(),
        }
    }
}
