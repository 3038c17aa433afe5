//! Whole commands, in process and on a scripted device. Tests that need the binary or a real device are in `tests/cli`.

mod blame;
mod checks;
mod configuration;
mod default_model;
mod deny;
mod devices;
mod gates;
mod goal_tests;
mod goals;
mod login;
mod memory;
mod model;
mod model_faults;
mod output;
mod ranking;
mod release;
mod replay;
mod reproduction;
mod research;
mod resume;
mod rig;
mod verdicts;
