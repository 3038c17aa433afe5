//! Tests through the real binary.

mod adb;
mod bad_input;
mod corpus;
mod deny;
mod exploring;
mod inspect;
mod llama;
mod memory;
mod model;
mod model_faults;
#[path = "../phone/mod.rs"]
mod phone;
mod processes;
#[path = "../qdrant/mod.rs"]
mod qdrant;
mod rack;
mod research;
mod server;
mod support;
