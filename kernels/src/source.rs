//! A parsed module, and its division into units that compile separately.

use crate::{Error, ErrorKind, Image, Interface};

/// Kernels share a unit until it has this many PTX instructions. That many take about as long to
/// compile as the compiler takes to start.
const UNIT_INSTRUCTIONS: usize = 1000;

/// A valid PTX module. Kernels and variables are named by their index in [`Source::interface`].
pub struct Source {
    pub(crate) module: ptx::Module,
    pub(crate) units: Vec<Vec<usize>>,
    unit_of_kernel: Vec<Result<usize, ptx::Error>>,
}

impl Source {
    pub fn from_bytes(image: &[u8]) -> Result<Self, Error> {
        Self::parse(&Image::read(image)?)
    }

    /// Finds the faults that each file has by itself, before they are linked.
    pub fn check(image: &Image) -> Result<(), Error> {
        let mut files = image.files.iter();
        Ok(files.try_for_each(|file| ptx::Module::check("", file))?)
    }

    /// Links the image's files. Nothing refers to it afterwards.
    pub fn parse(image: &Image) -> Result<Self, Error> {
        let names: Vec<_> = match image.files.len() {
            0 => {
                return Err(Error::new(
                    ErrorKind::InvalidImage,
                    "there is no PTX to link",
                ));
            }
            1 => vec![String::new()],
            count => (1..=count)
                .map(|number| format!("input {number}"))
                .collect(),
        };
        let files = names.iter().zip(&image.files);
        let files: Vec<_> = files.map(|(name, file)| (&**name, &**file)).collect();
        let module = ptx::Module::link(&files)?;
        let mut units: Vec<Vec<usize>> = Vec::new();
        let mut unit_of_kernel = Vec::new();
        let mut filled = 0;
        for (index, kernel) in module.interface().kernels.iter().enumerate() {
            if let Some(reason) = &kernel.unsupported {
                unit_of_kernel.push(Err(reason.clone()));
                continue;
            }
            let size = module.instruction_count(index).max(1);
            filled += size;
            match units.last_mut() {
                Some(unit) if filled <= UNIT_INSTRUCTIONS => unit.push(index),
                _ => {
                    units.push(vec![index]);
                    filled = size;
                }
            }
            unit_of_kernel.push(Ok(units.len() - 1));
        }
        Ok(Self {
            module,
            units,
            unit_of_kernel,
        })
    }

    pub fn interface(&self) -> &Interface {
        self.module.interface()
    }

    pub fn unit_count(&self) -> usize {
        self.units.len()
    }

    /// The unit that holds a kernel, or why the kernel is unsupported.
    pub fn unit_of(&self, kernel: usize) -> Result<usize, Error> {
        Ok(self.unit_of_kernel[kernel].clone()?)
    }

    /// The static shared memory of a kernel and of all that it calls.
    pub fn shared_bytes(&self, kernel: usize) -> usize {
        self.module.shared_bytes(kernel)
    }

    /// The first bytes of a variable, given every variable's address. The rest are zero.
    pub fn initial_bytes(&self, variable: usize, addresses: &[u64]) -> Vec<u8> {
        self.module.initial_bytes(variable, addresses)
    }
}
