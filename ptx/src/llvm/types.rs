use std::fmt;

/// AMDGPU's numbering.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    Flat = 0,
    Global = 1,
    Shared = 3,
    Constant = 4,
    Private = 5,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Element {
    Integer(u32),
    Float(u32),
    Pointer(AddressSpace),
    /// An array of 32-bit words.
    Words(u32),
}

/// A scalar type, or a vector of one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ty {
    element: Element,
    pub lanes: u32,
}

impl Ty {
    pub const BOOL: Self = Self::int(1);
    pub const I8: Self = Self::int(8);
    pub const I16: Self = Self::int(16);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const F16: Self = Self::float(16);
    pub const F32: Self = Self::float(32);
    pub const F64: Self = Self::float(64);

    const fn of(element: Element) -> Self {
        Self { element, lanes: 1 }
    }

    pub const fn int(bits: u32) -> Self {
        Self::of(Element::Integer(bits))
    }

    pub const fn float(bits: u32) -> Self {
        Self::of(Element::Float(bits))
    }

    pub const fn pointer(space: AddressSpace) -> Self {
        Self::of(Element::Pointer(space))
    }

    pub const fn words(count: u32) -> Self {
        Self::of(Element::Words(count))
    }

    pub const fn times(self, lanes: u32) -> Self {
        Self { lanes, ..self }
    }

    /// The width of one lane.
    pub fn width(self) -> u32 {
        match self.element {
            Element::Integer(bits) | Element::Float(bits) => bits,
            Element::Pointer(AddressSpace::Shared | AddressSpace::Private) => 32,
            Element::Pointer(_) => 64,
            Element::Words(count) => count * 32,
        }
    }

    pub fn bits(self) -> u32 {
        self.width() * self.lanes
    }

    pub fn alignment(self) -> u32 {
        match self.element {
            Element::Words(_) => 4,
            _ => self.bits().div_ceil(8).next_power_of_two(),
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self.element, Element::Float(_))
    }

    pub fn address_space(self) -> Option<AddressSpace> {
        match self.element {
            Element::Pointer(space) => Some(space),
            _ => None,
        }
    }

    /// The number of stored bits in a float's significand.
    pub fn fraction_bits(self) -> u32 {
        match self.width() {
            16 => 10,
            32 => 23,
            _ => 52,
        }
    }

    /// How it is spelled in the name of an overloaded intrinsic.
    pub fn suffix(self) -> String {
        let kind = if self.is_float() { 'f' } else { 'i' };
        match self.lanes {
            1 => format!("{kind}{}", self.width()),
            lanes => format!("v{lanes}{kind}{}", self.width()),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.element {
            _ if self.lanes > 1 => write!(f, "<{} x {}>", self.lanes, self.times(1)),
            Element::Integer(32) => f.write_str("i32"),
            Element::Integer(bits) => write!(f, "i{bits}"),
            Element::Float(16) => f.write_str("half"),
            Element::Float(32) => f.write_str("float"),
            Element::Float(_) => f.write_str("double"),
            Element::Pointer(AddressSpace::Flat) => f.write_str("ptr"),
            Element::Pointer(space) => write!(f, "ptr addrspace({})", space as u8),
            Element::Words(count) => write!(f, "[{count} x i32]"),
        }
    }
}
