//! The ways to install redshim.
