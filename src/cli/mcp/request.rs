//! One call, as it passes from the protocol's thread to the thread that owns the device.

use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::oneshot;

use super::tools::Call;
use crate::cli::{terminal, warn};
use crate::device::Progress;
use crate::events::{Event, RunState};
use crate::interrupt::Interrupt;
use crate::store::Monitor;
use crate::text::printable;

pub enum Reply {
    Text(String),
    Jpeg(Vec<u8>),
}

pub struct Request {
    pub call: Call,
    /// Set when the client cancels the call, or the server ends.
    pub interrupt: Interrupt,
    pub progress: Arc<CallProgress>,
    reply: Mutex<Option<oneshot::Sender<Result<Reply, String>>>>,
}

/// The latest word on what a call is doing.
pub struct CallProgress(Mutex<String>);

impl Request {
    pub fn new(call: Call, interrupt: Interrupt, reply: oneshot::Sender<Result<Reply, String>>) -> Self {
        let progress = Arc::new(CallProgress(Mutex::new("Waiting for an earlier call".to_owned())));
        Self { call, interrupt, progress, reply: Mutex::new(Some(reply)) }
    }

    /// A client that has cancelled the call, or has gone, needs no answer.
    pub fn answer(&self, reply: Result<Reply, String>) {
        if let Some(sender) = self.reply.lock().ok().and_then(|mut sender| sender.take()) {
            let _ = sender.send(reply);
        }
    }
}

impl CallProgress {
    pub fn message(&self) -> String {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Progress for CallProgress {
    /// Clients keep a server's standard error as its log.
    fn step(&self, text: &str) {
        warn(&printable(text));
        self.detail(text);
    }

    fn detail(&self, text: &str) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = printable(text.trim());
    }
}

impl Monitor for CallProgress {
    fn show(&self, event: &Event, state: &RunState) {
        match event {
            Event::Action { .. } => self.detail(&terminal::counts(state)),
            Event::ExploringEnded => self.detail("Replaying what was found"),
            _ => {}
        }
    }
}
