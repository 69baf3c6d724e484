//! Programs built on NVIDIA's runtime and on other projects.
