//! Texture and surface objects. Their handles are the addresses of headers that kernels read; see
//! `kernels::texture`. Only over NVIDIA's driver are they `native`.

pub mod limits;
mod native;
pub mod reference;
mod resource;
mod sampler;
mod slot;

use std::collections::BTreeMap;
use std::sync::Arc;

use cuda_types::*;
use kernels::texture::Header;
use parking_lot::Mutex;

use super::context::Context;
use super::handle::{Handle, Object};
use crate::error::Result;
use resource::Resource;
use slot::Slot;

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
    fn checked_resource(&self) -> Result<Resource> {
        let mut resource = Resource::new(&self.resource)?;
        if let Some(view) = &self.view {
            resource.apply(view)?;
        }
        Ok(resource)
    }

    fn header(&self) -> Result<Header> {
        let resource = self.checked_resource()?;
        match &self.sampler {
            Some(sampler) => sampler::texture_header(&resource, sampler),
            None => resource.surface_header(),
        }
    }
}

/// NVIDIA's driver numbers each device's textures and surfaces separately.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Name {
    device: CUdevice,
    is_surface: bool,
    /// The handle that programs and kernels use.
    number: u64,
}

/// A texture or a surface.
pub struct Texture {
    pub description: Description,
    name: Name,
    /// What the number stands for.
    _backing: Box<dyn Send + Sync>,
}

impl Object for Texture {
    const NAME: &'static str = "texture or surface";
}

/// The context owns these handles, which only we use.
static BY_NAME: Mutex<BTreeMap<Name, Handle<Texture>>> = Mutex::new(BTreeMap::new());

impl Texture {
    /// Returns the handle that kernels take.
    pub fn create(context: &Arc<Context>, description: Description) -> Result<u64> {
        let (number, backing): (_, Box<dyn Send + Sync>) = if context.device.takes_ptx() {
            let object = native::create(context.device.gpu, &description)?;
            (object.handle, Box::new(object))
        } else {
            let slot = Slot::new(context, &description.header()?)?;
            (slot.address, Box::new(slot))
        };
        let name = Name {
            device: context.device.ordinal(),
            is_surface: description.sampler.is_none(),
            number: number as u64,
        };
        let texture = Self {
            description,
            name,
            _backing: backing,
        };
        let handle = Handle::new(context.as_owner(), Arc::new(texture))?;
        BY_NAME.lock().insert(name, handle);
        Ok(name.number)
    }

    /// The texture or surface, as asked, that programs know by this number.
    pub fn find(context: &Context, number: u64, is_surface: bool) -> Option<Handle<Self>> {
        let device = context.device.ordinal();
        BY_NAME
            .lock()
            .get(&Name {
                device,
                is_surface,
                number,
            })
            .copied()
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        BY_NAME.lock().remove(&self.name);
    }
}
