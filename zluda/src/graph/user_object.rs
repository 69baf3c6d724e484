//! The program's own objects, whose destructors run once no graph or launch needs them.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use crate::base::handle::{Handle, object};
use crate::base::phase;
use crate::error::Result;
use crate::locks::{Mutex, rank};
use crate::resources::host_work::HostCall;

pub struct UserObject {
    life: Weak<Life>,
    /// The program's own references.
    own: Mutex<References, { rank::USER_OBJECT }>,
}

struct Life {
    handle: Handle<UserObject>,
    destructor: HostCall,
}

/// Counted references to objects.
#[derive(Clone, Default)]
pub struct References(HashMap<Handle<UserObject>, (Arc<Life>, u64)>);

object!(UserObject, "user object", INVALID_VALUE);

impl UserObject {
    pub fn create(destructor: HostCall, references: u32) -> Result<Handle<Self>> {
        let make = |handle| {
            let life = Arc::new(Life { handle, destructor });
            let weak = Arc::downgrade(&life);
            Self {
                life: weak,
                own: Mutex::new(References([(handle, (life, references.into()))].into())),
            }
        };
        Ok(Handle::create(None, make)?.life()?.handle)
    }

    fn life(&self) -> Result<Arc<Life>> {
        self.life
            .upgrade()
            .ok_or_else(|| error!(INVALID_VALUE, "the user object has been destroyed"))
    }

    pub fn retain(&self, count: u32) -> Result {
        self.own.lock().retain(self, count)
    }

    pub fn release(&self, count: u32) -> Result {
        self.own.lock().release(self, count)
    }
}

impl References {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn retain(&mut self, object: &UserObject, count: u32) -> Result {
        let life = object.life()?;
        self.0.entry(life.handle).or_insert((life, 0)).1 += u64::from(count);
        Ok(())
    }

    pub fn release(&mut self, object: &UserObject, count: u32) -> Result {
        let handle = object.life()?.handle;
        let Some((_, held)) = self
            .0
            .get_mut(&handle)
            .filter(|(_, held)| *held >= count.into())
        else {
            bail!(INVALID_VALUE, "fewer than {count} references are held");
        };
        *held -= u64::from(count);
        if *held == 0 {
            self.0.remove(&handle);
        }
        Ok(())
    }
}

impl Drop for Life {
    /// On a thread of its own, since the one that lets go may hold a lock that the destructor takes.
    fn drop(&mut self) {
        let _ = self.handle.remove();
        let destructor = self.destructor;
        let run = move || phase::run_callback(|| destructor.call());
        if std::thread::Builder::new()
            .name("redshim destructor".into())
            .spawn(run)
            .is_err()
        {
            run();
        }
    }
}
