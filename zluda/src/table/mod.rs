//! Every export, with its arguments and its handler. `edge::declare_api!` explains the lines.
//! To implement a function, move its line from `unsupported` to its area.

mod arrays;
mod basics;
#[cfg(test)]
mod coverage;
mod graphs;
mod lookup;
mod modules;
mod names;
mod os;
mod pools;
mod stand_ins;
mod unsupported;
