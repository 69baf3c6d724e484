//! AMD's code object manager, loaded at run time.
