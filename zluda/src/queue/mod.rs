pub mod capture;
pub mod context;
pub mod current;
pub mod event;
pub mod history;
pub mod state;
pub mod stream;
mod stream_set;
mod timeline;
