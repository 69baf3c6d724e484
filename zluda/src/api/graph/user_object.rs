//! User objects.

use std::ffi::c_void;

use cuda_types::{CUhostFn, CUuserObject_flags, CUuserObjectRetain_flags};

use crate::api::arguments::Out;
use crate::base::handle::Handle;
use crate::error::{Result, known_flags};
use crate::graph::Graph;
use crate::graph::user_object::UserObject;
use crate::resources::host_work::HostCall;

#[track_caller]
fn checked(count: u32) -> Result<u32> {
    ensure!(
        count as i32 > 0,
        INVALID_VALUE,
        "{count} is no count of references"
    );
    Ok(count)
}

pub unsafe fn create(
    object: Out<Handle<UserObject>>,
    data: *mut c_void,
    destructor: CUhostFn,
    references: u32,
    flags: u32,
) -> Result {
    let required = CUuserObject_flags::CU_USER_OBJECT_NO_DESTRUCTOR_SYNC.0;
    ensure!(
        flags == required,
        INVALID_VALUE,
        "the flags must be CU_USER_OBJECT_NO_DESTRUCTOR_SYNC"
    );
    let object = object.required()?;
    // SAFETY: the caller's promise.
    let destructor = unsafe { HostCall::new(destructor, data) }?;
    object.set(UserObject::create(destructor, checked(references)?)?)
}

pub fn retain(object: Handle<UserObject>, count: u32) -> Result {
    object.get()?.retain(checked(count)?)
}

pub fn release(object: Handle<UserObject>, count: u32) -> Result {
    object.get()?.release(checked(count)?)
}

pub fn retain_in(
    graph: Handle<Graph>,
    object: Handle<UserObject>,
    count: u32,
    flags: u32,
) -> Result {
    let (graph, object, count) = (graph.get()?, object.get()?, checked(count)?);
    known_flags(flags, CUuserObjectRetain_flags::CU_GRAPH_USER_OBJECT_MOVE.0)?;
    graph.with_user_objects(|held| {
        held.retain(&object, count)?;
        if flags == 0 {
            Ok(())
        } else {
            object
                .release(count)
                .inspect_err(|_| _ = held.release(&object, count))
        }
    })
}

pub fn release_in(graph: Handle<Graph>, object: Handle<UserObject>, count: u32) -> Result {
    let (graph, object, count) = (graph.get()?, object.get()?, checked(count)?);
    graph.with_user_objects(|held| held.release(&object, count))
}
