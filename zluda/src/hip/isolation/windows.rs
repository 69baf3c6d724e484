use crate::hip::device::{Gpu, Properties};

pub fn intercept(_hip: &std::path::Path) {}

pub fn keep_apart(_gpus: &[(Gpu, Properties)]) {}
