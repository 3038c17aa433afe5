//! The first run on an ordinary developer's machine.
