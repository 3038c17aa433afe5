//! Tests through the real binary.

mod bad_input;
mod corpus;
mod deny;
mod exploring;
mod inspect;
mod model;
mod processes;
mod support;
