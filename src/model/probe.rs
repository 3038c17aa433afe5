//! One small request to each model, so that a wrong URL, key or name shows before any device is touched.

use super::chat::{Chat, Request};
use super::client::REPLY_TOKENS;
use super::question::{LEAST_TOKENS_PER_PICTURE, data_url, user_message};
use super::server::Transport;
use super::{ModelError, ModelOptions, Role, Server};
use crate::interrupt::Interrupt;

/// What the requests showed.
#[derive(Clone)]
pub struct Probe {
    /// It knows which parameters the server has rejected.
    pub(super) chat: Chat,
    pub(super) prompt_tokens: Option<u64>,
    pub(super) picture_tokens: u64,
}

impl Probe {
    /// The models that will be sent screenshots get `picture` with their request.
    pub(super) fn send(
        server: &Server,
        options: &ModelOptions,
        picture: Option<&[u8]>,
        interrupt: Interrupt,
    ) -> Result<Self, ModelError> {
        let transport = Transport::new(server.clone(), interrupt)?;
        let mut chat = Chat::new(transport, options.temperature, options.reasoning_effort.clone());
        let mut prompt_tokens = None;
        let mut picture_tokens = LEAST_TOKENS_PER_PICTURE;
        for model in options.models() {
            let needs_vision = |role: &Role| role.sees_pictures() && options.model_for(*role) == model;
            let picture = picture.filter(|_| Role::ALL.iter().any(needs_vision));
            let messages = [user_message("Say OK.", Vec::from_iter(picture.map(data_url)))];
            let request = Request { model, messages: &messages, schema: None, reply_tokens: REPLY_TOKENS };
            prompt_tokens = chat.complete(&request)?.prompt_tokens;
            if picture.is_some() {
                picture_tokens = picture_tokens.max(prompt_tokens.unwrap_or(0));
            }
        }
        Ok(Self { chat, prompt_tokens, picture_tokens })
    }
}
