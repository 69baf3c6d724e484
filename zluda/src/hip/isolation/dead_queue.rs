//! A faulty GPU runs nothing more, but HIP goes on waiting for it: in every free of host memory, and
//! at exit. So its queues' packets are marked as done here, without being run.

use std::sync::atomic::{AtomicU16, Ordering};

use hip_sys::hsa::*;

/// One of HSA's queues, which HIP's streams share.
pub struct HardwareQueue {
    pub address: usize,
    pub agent: u64,
    pub is_stopped: bool,
}

impl HardwareQueue {
    /// # Safety
    /// The queue has not been destroyed.
    pub unsafe fn drop_packets(&mut self, hsa: &Functions) {
        let queue = self.address as *mut hsa_queue_t;
        // SAFETY: the caller's promise. Once it is stopped, we are the queue's only consumer. A packet
        // is ours from when its header says so, and every kind ends in its signal.
        unsafe {
            self.is_stopped =
                self.is_stopped || hsa.hsa_queue_inactivate(queue) == HSA_STATUS_SUCCESS;
            if !self.is_stopped {
                return;
            }
            loop {
                let index = hsa.hsa_queue_load_read_index_scacquire(queue);
                let ring = (*queue).base_address.cast::<hsa_barrier_and_packet_t>();
                let packet = ring.add((index % u64::from((*queue).size)) as usize);
                let header = AtomicU16::from_ptr(packet.cast());
                if u32::from(header.load(Ordering::Acquire) & 0xff) == HSA_PACKET_TYPE_INVALID {
                    return;
                }
                let signal = (*packet).completion_signal;
                header.store(HSA_PACKET_TYPE_INVALID as u16, Ordering::Relaxed);
                hsa.hsa_queue_store_read_index_screlease(queue, index + 1);
                if signal.handle != 0 {
                    hsa.hsa_signal_store_screlease(signal, 0);
                }
            }
        }
    }
}
