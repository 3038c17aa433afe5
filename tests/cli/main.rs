//! Tests that need the real binary or a real device. The others run in process, in `src/cli/tests`.

mod adb;
mod architecture;
mod bad_input;
mod changes;
#[path = "../common/mod.rs"]
mod common;
mod config;
mod corpus;
mod crashes;
mod data;
mod devices;
mod diagnostics;
mod exploring;
mod findings;
mod first_run;
mod gates;
mod inspect;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod libraries;
mod llama;
mod login;
mod mcp;
mod memory;
mod model;
mod network;
mod outside;
mod packages;
#[path = "../phone/mod.rs"]
mod phone;
mod phone_quirks;
mod processes;
mod rack;
mod recipes;
mod release;
mod reports;
mod resume;
mod scripts;
mod suites;
mod support;
mod verdicts;

use common::server;
