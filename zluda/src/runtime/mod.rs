//! What NVIDIA's runtime library expects of a driver, beyond the public API.
