//! Descriptors for linear and pitched memory.
//!
//! Workaround *kept descriptors*: destroying one of HIP's textures waits for every stream, and programs
//! make textures for each frame. So HIP describes two small samples of each format, once, and a texture
//! gets a copy with its own address and size. That is done only if it turns each sample into the other.

use hip_sys::hip::{HIP_RESOURCE_DESC, HIPresourcetype};
use kernels::texture::ImageDescriptor;

use crate::device::{Device, PerDevice};
use crate::error::Result;
use crate::hip::{ByReading, Memory, Reading, TextureObject};
use crate::locks::Lazy;
use crate::memory::Kind;

/// Of an image's address and of its rows, in bytes.
const ALIGNMENT: usize = 256;
/// In texels, for the pitch too.
const LARGEST_SIDE: usize = 1 << 14;
/// The second sample's, in texels. It reaches the top bit, which has a field of its own.
const WIDE_PITCH: usize = LARGEST_SIDE / 2 + ALIGNMENT;
const WIDEST_ELEMENT: usize = 16;
const SAMPLES_BYTES: usize = ALIGNMENT + 3 * WIDE_PITCH * WIDEST_ELEMENT;

/// By the base-2 logarithm of the channels. `None` if the samples did not agree.
type Templates = [ByReading<Option<ImageDescriptor>>; 3];

static SAMPLES: PerDevice<Lazy<Memory>> = PerDevice::new();
static BUFFERS: PerDevice<Templates> = PerDevice::new();
static PLANES: PerDevice<Templates> = PerDevice::new();

/// All but the address are in texels.
#[derive(Clone, Copy)]
struct Place {
    address: u64,
    width: usize,
    height: usize,
    pitch: usize,
}

pub fn buffer(
    device: &'static Device,
    reading: Reading,
    address: u64,
    width: usize,
) -> Option<ImageDescriptor> {
    // The hardware's offsets have 32 bits.
    i32::try_from(width * reading.format.element_bytes()).ok()?;
    let template = template(&BUFFERS, device, reading, |memory| {
        let [small, large] = samples(memory, reading);
        let (first, second) = (
            describe(device, reading, small, false)?,
            describe(device, reading, large, false)?,
        );
        // Some runtimes give the length in bytes, so that is not compared.
        let agree = move_buffer(first, large.address, second[2] as usize)[..4] == second[..4];
        let (stride, bounds_check) = (first[1] >> 16 & 0x3fff, first[3] >> 28 & 3);
        let checks_indices = bounds_check < 2 && stride as usize == reading.format.element_bytes();
        Ok((agree && checks_indices).then_some(first))
    })?;
    Some(move_buffer(template, address, width))
}

pub fn plane(
    device: &'static Device,
    reading: Reading,
    address: u64,
    [width, height]: [usize; 2],
    pitch_bytes: usize,
) -> Option<ImageDescriptor> {
    let pitch = pitch_bytes / reading.format.element_bytes();
    if !pitch_bytes.is_multiple_of(ALIGNMENT) || width > pitch || pitch.max(height) > LARGEST_SIDE {
        return None;
    }
    let template = template(&PLANES, device, reading, |memory| {
        let [small, large] = samples(memory, reading);
        let (first, second) = (
            describe(device, reading, small, true)?,
            describe(device, reading, large, true)?,
        );
        Ok(
            (move_plane(first, large) == second && move_plane(second, small) == first)
                .then_some(first),
        )
    })?;
    Some(move_plane(
        template,
        Place {
            address,
            width,
            height,
            pitch,
        },
    ))
}

fn template(
    all: &PerDevice<Templates>,
    device: &'static Device,
    reading: Reading,
    make: impl FnOnce(&Memory) -> Result<Option<ImageDescriptor>>,
) -> Option<ImageDescriptor> {
    let place = all.of(device)[reading.format.channels.ilog2() as usize].of(reading);
    let memory = || {
        SAMPLES
            .of(device)
            .get_or_make(|| Kind::PINNED.allocate(device.gpu, SAMPLES_BYTES))
    };
    let made = place.get_or_make(|| {
        let template = memory().and_then(make).ok().flatten();
        if template.is_none() {
            log::info!("the texture unit cannot read linear memory as {reading:?}, so such lookups are slow");
        }
        Ok(template)
    });
    *made.ok()?
}

fn samples(memory: &Memory, reading: Reading) -> [Place; 2] {
    let address = memory.address() as u64;
    [
        Place {
            address,
            width: 2,
            height: 2,
            pitch: 2 * ALIGNMENT / reading.format.element_bytes(),
        },
        Place {
            address: address + ALIGNMENT as u64,
            width: 0x1555,
            height: 3,
            pitch: WIDE_PITCH,
        },
    ]
}

/// HIP's descriptor of the place as a plane, or else of its first row as a buffer.
fn describe(
    device: &Device,
    reading: Reading,
    place: Place,
    is_plane: bool,
) -> Result<ImageDescriptor> {
    let (mut resource, bytes) = (HIP_RESOURCE_DESC::default(), reading.format.element_bytes());
    // Both members of the union start with these.
    resource.res.linear.devPtr = place.address as _;
    resource.res.linear.format = reading.format.channel;
    resource.res.linear.numChannels = reading.format.channels;
    if is_plane {
        resource.resType = HIPresourcetype::HIP_RESOURCE_TYPE_PITCH2D;
        (resource.res.pitch2D.width, resource.res.pitch2D.height) = (place.width, place.height);
        resource.res.pitch2D.pitchInBytes = place.pitch * bytes;
    } else {
        resource.resType = HIPresourcetype::HIP_RESOURCE_TYPE_LINEAR;
        resource.res.linear.sizeInBytes = place.width * bytes;
    }
    let texture = TextureObject::texture(device.gpu, resource, None, &reading.sampler(), None)?;
    std::mem::ManuallyDrop::new(texture).descriptor()
}

fn put(word: &mut u32, low: u32, bits: u32, value: u64) {
    let mask = u32::MAX >> (32 - bits) << low;
    *word = *word & !mask | (value as u32) << low & mask;
}

fn move_buffer(mut words: ImageDescriptor, address: u64, width: usize) -> ImageDescriptor {
    words[0] = address as u32;
    put(&mut words[1], 0, 16, address >> 32);
    words[2] = width as u32;
    words
}

fn move_plane(mut words: ImageDescriptor, place: Place) -> ImageDescriptor {
    let [width, height, pitch] =
        [place.width, place.height, place.pitch].map(|count| count as u64 - 1);
    words[0] = (place.address >> 8) as u32;
    put(&mut words[1], 0, 8, place.address >> 40);
    put(&mut words[1], 30, 2, width);
    put(&mut words[2], 0, 12, width >> 2);
    put(&mut words[2], 14, 14, height);
    put(&mut words[4], 0, 14, pitch);
    words
}
