//! Arrays, and mipmapped ones.

use std::sync::Arc;

use cuda_types::{CUDA_ARRAY_DESCRIPTOR, CUDA_ARRAY3D_DESCRIPTOR};

use super::arguments::{In, Out};
use crate::base::handle::Handle;
use crate::base::handle::Object;
use crate::error::Result;
use crate::queue::capture;
use crate::queue::context::Context;
use crate::resources::array::{Array, Mipmap};

pub fn create(array: Out<Handle<Array>>, descriptor: In<CUDA_ARRAY_DESCRIPTOR>) -> Result {
    let context = Context::current()?;
    let CUDA_ARRAY_DESCRIPTOR {
        Width,
        Height,
        Format,
        NumChannels,
    } = descriptor.read("the descriptor")?;
    create_in(
        &context,
        array,
        CUDA_ARRAY3D_DESCRIPTOR {
            Width,
            Height,
            Depth: 0,
            Format,
            NumChannels,
            Flags: 0,
        },
    )
}

pub fn create_3d(array: Out<Handle<Array>>, descriptor: In<CUDA_ARRAY3D_DESCRIPTOR>) -> Result {
    let context = Context::current()?;
    create_in(&context, array, descriptor.read("the descriptor")?)
}

fn create_in(
    context: &Context,
    array: Out<Handle<Array>>,
    descriptor: CUDA_ARRAY3D_DESCRIPTOR,
) -> Result {
    let array = array.required()?;
    capture::forbid_by_mode()?;
    array.set(Handle::new(
        Some(context.owner()),
        Arc::new(Array::new(context, descriptor)?),
    )?)
}

pub fn destroy(array: Handle<Array>) -> Result {
    if array.get()?.is_level {
        return Ok(());
    }
    capture::forbid_by_mode()?;
    array.remove().map(drop)
}

pub fn descriptor(descriptor: Out<CUDA_ARRAY_DESCRIPTOR>, array: Handle<Array>) -> Result {
    let CUDA_ARRAY3D_DESCRIPTOR {
        Width,
        Height,
        Format,
        NumChannels,
        ..
    } = array.get()?.descriptor;
    descriptor.set(CUDA_ARRAY_DESCRIPTOR {
        Width,
        Height,
        Format,
        NumChannels,
    })
}

pub fn descriptor_3d(descriptor: Out<CUDA_ARRAY3D_DESCRIPTOR>, array: Handle<Array>) -> Result {
    descriptor.set(array.get()?.descriptor)
}

pub fn create_mipmap(
    mipmap: Out<Handle<Mipmap>>,
    descriptor: In<CUDA_ARRAY3D_DESCRIPTOR>,
    levels: u32,
) -> Result {
    let context = Context::current()?;
    let (mipmap, descriptor) = (mipmap.required()?, descriptor.read("the descriptor")?);
    capture::forbid_by_mode()?;
    let made = Arc::new(Mipmap::new(&context, descriptor, levels)?);
    mipmap.set(Handle::new(Some(context.owner()), made)?)
}

pub fn destroy_mipmap(mipmap: Handle<Mipmap>) -> Result {
    mipmap.get()?;
    capture::forbid_by_mode()?;
    mipmap.remove().map(drop)
}

pub fn level(array: Out<Handle<Array>>, mipmap: Handle<Mipmap>, level: u32) -> Result {
    let levels = &mipmap.get()?.levels;
    match levels.get(level as usize) {
        Some(&(handle, _)) => array.set(handle),
        None => bail!(
            INVALID_VALUE,
            "there is no level {level} among {}",
            levels.len()
        ),
    }
}

/// For the calls that describe a sparse, deferred or planar array, which none is.
pub fn refuse_special<T: Object>(_answer: Out<u8>, array: Handle<T>) -> Result {
    array.get()?;
    bail!(INVALID_VALUE, "the array is not sparse, deferred or planar")
}

pub fn refuse_special_at<T: Object>(answer: Out<u8>, array: Handle<T>, _place: i32) -> Result {
    refuse_special(answer, array)
}
