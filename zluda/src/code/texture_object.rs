//! Texture and surface objects. Programs know one by the number that its back end gives kernels.

use std::collections::BTreeMap;
use std::sync::Arc;

use cuda_types::CUdevice;

use super::backend;
use super::texture::Description;
use crate::base::handle::{Handle, object};
use crate::error::Result;
use crate::locks::Mutex;
use crate::queue::context::Context;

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

object!(Texture, "texture or surface", INVALID_HANDLE);

/// The context owns these handles, which only we use.
static BY_NAME: Mutex<BTreeMap<Name, Handle<Texture>>> = Mutex::new(BTreeMap::new());

impl Texture {
    /// Returns the handle that kernels take.
    pub fn create(context: &Context, description: Description) -> Result<u64> {
        let (number, backing) =
            backend::of(context.device).create_texture(context, &description)?;
        let name = Name {
            device: context.device.ordinal(),
            is_surface: description.sampler.is_none(),
            number,
        };
        let texture = Self {
            description,
            name,
            _backing: backing,
        };
        let handle = Handle::new(Some(context.owner()), Arc::new(texture))?;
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
