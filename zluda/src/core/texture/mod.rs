//! Texture and surface objects. Their handles are the addresses of headers that kernels read; see
//! `kernels::texture`.

pub mod limits;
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
    fn header(&self) -> Result<Header> {
        let mut resource = Resource::new(&self.resource)?;
        if let Some(view) = &self.view {
            resource.apply(view)?;
        }
        match &self.sampler {
            Some(sampler) => sampler::texture_header(&resource, sampler),
            None => resource.surface_header(),
        }
    }
}

/// A texture or a surface.
pub struct Texture {
    pub description: Description,
    slot: Slot,
}

impl Object for Texture {
    const NAME: &'static str = "texture or surface";
}

/// By the handle that programs and kernels use. The context owns the one that we use.
static BY_ADDRESS: Mutex<BTreeMap<u64, Handle<Texture>>> = Mutex::new(BTreeMap::new());

impl Texture {
    /// Returns the handle that kernels take.
    pub fn create(context: &Arc<Context>, description: Description) -> Result<u64> {
        let slot = Slot::new(context, &description.header()?)?;
        let address = slot.address as u64;
        let handle = Handle::new(context.as_owner(), Arc::new(Self { description, slot }))?;
        BY_ADDRESS.lock().insert(address, handle);
        Ok(address)
    }

    /// The live texture or surface, as asked, that has this handle.
    pub fn find(address: u64, is_surface: bool) -> Option<(Handle<Self>, Arc<Self>)> {
        let handle = BY_ADDRESS.lock().get(&address).copied()?;
        let object = handle.find()?;
        (object.description.sampler.is_none() == is_surface).then_some((handle, object))
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        BY_ADDRESS.lock().remove(&(self.slot.address as u64));
    }
}
