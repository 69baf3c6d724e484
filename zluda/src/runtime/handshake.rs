//! The runtime's check of its driver: a keyed hash of facts that both sides know.

use hmac::{Hmac, KeyInit, Mac};
use md2::Md2;

use crate::api::arguments::Out;
use crate::base::phase::DRIVER_VERSION;
use crate::device;
use crate::error::Result;
use crate::hip::Gpu;
use crate::os;

const KEY: u128 = 0x146addae_53a9a752_aa084136_0bf55a9f;
/// The runtime asks three times, with its version plus 0, 1 and 2. The first two are constants.
const FIXED_ANSWERS: [u128; 2] = [
    0x5c67cb03_1c184133_e8d14c1f_aa83d38e,
    0x5c67cb03_1c184118_e8d14c1f_aa83d38e,
];

struct Facts {
    driver_version: u32,
    runtime_version: u32,
    process: u32,
    thread: u32,
    /// Of the core table, the handshake's table, and the handshake itself.
    addresses: [usize; 3],
    time: u64,
    /// Each one's UUID, and its PCI domain, bus and device.
    devices: Vec<([u8; 16], [i32; 3])>,
}

pub fn answer(version: u32, time: u64, addresses: [usize; 3], answer: Out<[u8; 16]>) -> Result {
    if let Some(fixed) = FIXED_ANSWERS.get(version as usize % 10) {
        return answer.set(fixed.to_be_bytes());
    }
    let devices = device::all().iter().map(|device| {
        let hip = &device.properties;
        let place = Gpu::pci_address(hip);
        (hip.uuid.bytes.map(|byte| byte as u8), place)
    });
    let facts = Facts {
        driver_version: DRIVER_VERSION as u32,
        runtime_version: version,
        process: std::process::id(),
        thread: os::thread_token(),
        addresses,
        time,
        devices: devices.collect(),
    };
    answer.set(facts.signature())
}

impl Facts {
    fn signature(&self) -> [u8; 16] {
        let mut hash = <Hmac<Md2> as KeyInit>::new(&KEY.to_be_bytes().into());
        for word in [
            self.driver_version,
            self.runtime_version,
            self.process,
            self.thread,
        ] {
            hash.update(&word.to_le_bytes());
        }
        hash.update(self.addresses.map(usize::to_le_bytes).as_flattened());
        hash.update(&self.time.to_le_bytes());
        for (uuid, place) in &self.devices {
            hash.update(uuid);
            hash.update(place.map(i32::to_le_bytes).as_flattened());
        }
        hash.finalize().into_bytes().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_signature_matches_a_known_one() {
        let facts = Facts {
            driver_version: 13000,
            runtime_version: 12082,
            process: 1,
            thread: 2,
            addresses: [0x1000, 0x2000, 0x3000],
            time: 1_700_000_000,
            devices: vec![(std::array::from_fn(|index| index as u8 + 1), [0, 3, 0])],
        };
        let signature = u128::from_be_bytes(facts.signature());
        assert_eq!(signature, 0x6d989e30_628cf140_11147c47_3286e301);
    }
}
