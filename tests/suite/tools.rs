//! The launcher's commands for finding faults.
