pub mod object;
pub mod reference;
