//! Asks a role a question, and keeps asking until the answer passes its check.

use std::collections::BTreeSet;
use std::time::Instant;

use serde_json::{Value, json};

use super::chat::{Chat, FinishReason, Reply, Request, text_of};
use super::probe::Probe;
use super::question::{
    BYTES_PER_TOKEN, LEAST_TOKENS_PER_PICTURE, Question, data_url, estimate, file_name, shorten_longest_list,
    text_bytes, user_message,
};
use super::{ModelError, ModelOptions, Role, SavedReplies, Source, Template, reply};
use crate::interrupt::Interrupt;
use crate::text::{one_line, stable_hash};

const TRIES: usize = 3;
pub(super) const REPLY_TOKENS: u64 = 2048;
/// For a model whose reasoning used up the first allowance.
const LARGE_REPLY_TOKENS: u64 = 8192;
/// No tokenizer packs this much of a prompt into a token, so a count this low means that some was dropped.
const MAX_BYTES_PER_TOKEN: u64 = 7;
/// Ollama cuts a prompt to its context without a word, so a longer one that is counted at just that size was cut.
const SMALL_CONTEXTS: [u64; 2] = [2048, 4096];
const CONTEXT_MARGIN: u64 = 4;
const USUAL_BYTES_PER_TOKEN: u64 = 3;
/// The least that a "prompt too long" error can shrink later prompts to, in case that error was wrong.
const MIN_CONTEXT_TOKENS: u64 = 1500;

/// One request and its reply.
#[derive(Debug)]
pub struct Exchange {
    pub role: Role,
    pub model: String,
    /// Each picture is in them as its file's name.
    pub messages: Vec<Value>,
    pub pictures: Vec<(String, Vec<u8>)>,
    pub reply: Reply,
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
    pub usable: bool,
}

#[derive(Debug)]
pub enum ClientEvent {
    Exchange(Box<Exchange>),
    Notice(String),
    /// The model did not get all of its prompt.
    MethodChanged(String),
}

enum Backend {
    Server(Chat),
    Saved(SavedReplies),
}

pub struct Client {
    backend: Backend,
    options: ModelOptions,
    tokens_spent: u64,
    /// The earlier turns of the one conversation that grows.
    conversation: Vec<[Value; 2]>,
    filtered_prompts: BTreeSet<u64>,
    /// The prompt tokens of the first test request. A server that reports the same for a real prompt does not count them.
    probe_tokens: Option<u64>,
    /// What a picture costs, as the test request showed.
    picture_tokens: u64,
    /// Raised for good once a model's reasoning has used it up.
    reply_tokens: u64,
    events: Vec<ClientEvent>,
}

impl Client {
    /// Probes the server, unless the options hold the result of that. `picture` is as for `Probe::send`.
    pub fn connect(options: ModelOptions, picture: Option<Vec<u8>>, interrupt: Interrupt) -> Result<Self, ModelError> {
        let (backend, probe_tokens, picture_tokens) = match &options.source {
            Source::Saved(replies) => (Backend::Saved(replies.clone()), None, LEAST_TOKENS_PER_PICTURE),
            Source::Server(server) => {
                let send = || Probe::send(server, &options, picture.as_deref(), interrupt.clone());
                let Probe { mut chat, prompt_tokens, picture_tokens } = options.probe.clone().unwrap_or_else(send)?;
                chat.transport.interrupt = interrupt;
                (Backend::Server(chat), prompt_tokens, picture_tokens)
            }
        };
        Ok(Self {
            backend,
            options,
            tokens_spent: 0,
            conversation: Vec::new(),
            filtered_prompts: BTreeSet::new(),
            probe_tokens,
            picture_tokens,
            reply_tokens: REPLY_TOKENS,
            events: Vec::new(),
        })
    }

    pub fn set_deadline(&mut self, deadline: Instant) {
        if let Backend::Server(chat) = &mut self.backend {
            chat.transport.deadline = Some(deadline);
        }
    }

    pub fn tokens_spent(&self) -> u64 {
        self.tokens_spent
    }

    /// The replies of the earlier run that is being repeated, if one is.
    pub fn saved(&self) -> Option<&SavedReplies> {
        if let Backend::Saved(replies) = &self.backend { Some(replies) } else { None }
    }

    pub fn take_events(&mut self) -> Vec<ClientEvent> {
        if let Backend::Server(chat) = &mut self.backend {
            self.events.extend(chat.notices.drain(..).map(ClientEvent::Notice));
        }
        std::mem::take(&mut self.events)
    }

    /// `check` turns a reply into an answer, or into an error that is sent back to the model. None if none passes.
    pub fn ask<T>(
        &mut self,
        mut question: Question,
        check: impl Fn(&Value) -> Result<T, String>,
    ) -> Result<Option<T>, ModelError> {
        let role = question.template.role();
        let mut token_limit = self.options.context_tokens;

        let mut corrections = Vec::new();
        for _ in 0..TRIES {
            if self.tokens_spent >= self.options.max_tokens {
                return Err(ModelError::BudgetSpent);
            }
            let prompt = self.fit(&mut question, token_limit)?;
            let asked = prompt[prompt.len() - 1].clone();
            let prompt_hash = stable_hash(prompt.iter().map(text_of));
            if self.filtered_prompts.contains(&prompt_hash) {
                return Ok(None);
            }
            let messages = [prompt, corrections.clone()].concat();
            let size = estimate(&messages, &question, self.picture_tokens);
            let reply = self.complete(&question, &messages, self.reply_tokens)?;
            let answer = match reply.ending {
                FinishReason::PromptTooLong | FinishReason::Filtered => Err(String::new()),
                _ => reply::json_object(&reply.content)
                    .map_or(Err("it is not a JSON object".into()), |json| check(&json)),
            };
            self.record_exchange(&question, messages, &reply, answer.is_ok())?;
            if answer.is_err() && reply.ending == FinishReason::Finished {
                self.check_schema_was_read(&question, &reply);
            }
            let assistant_message =
                json!({"role": "assistant", "content": one_line(reply::answer(&reply.content), 500)});
            match (answer, reply.ending) {
                (Ok(answer), _) => {
                    if question.template == Template::ActorOnly {
                        self.conversation
                            .push([json!({"role": "user", "content": text_of(&asked)}), assistant_message]);
                    }
                    return Ok(Some(answer));
                }
                (_, FinishReason::Filtered) => {
                    self.filtered_prompts.insert(prompt_hash);
                    let text = format!(
                        "The server's content filter blocked a prompt to the {role}, so that step was skipped."
                    );
                    self.events.push(ClientEvent::Notice(text));
                    return Ok(None);
                }
                (_, FinishReason::PromptTooLong) => {
                    token_limit = size * 2 / 3;
                    self.options.context_tokens = self.options.context_tokens.min(token_limit.max(MIN_CONTEXT_TOKENS));
                    let text = "The server found a prompt too long, so long ones are shortened; see --context-tokens.";
                    self.events.push(ClientEvent::Notice(text.to_owned()));
                }
                (_, FinishReason::TokenLimit) if self.reply_tokens == REPLY_TOKENS => {
                    self.reply_tokens = LARGE_REPLY_TOKENS
                }
                (Err(why), _) => corrections.extend([
                    assistant_message,
                    json!({"role": "user", "content": format!("That reply cannot be used: {why}. Reply again.")}),
                ]),
            }
        }
        Ok(None)
    }

    /// Some servers accept a schema and never show it to the model, whose reply then lacks the fields.
    fn check_schema_was_read(&mut self, question: &Question, reply: &Reply) {
        let object = reply::json_object(&reply.content).unwrap_or_default();
        let mut required = question.schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        if let Backend::Server(chat) = &mut self.backend
            && required.any(|field| object[field].is_null())
        {
            chat.put_schema_in_prompts(self.options.model_for(question.template.role()));
        }
    }

    /// The question's messages, shortened to fit the limit: earlier turns go first, then earlier pictures, then list items.
    fn fit(&mut self, question: &mut Question, token_limit: u64) -> Result<Vec<Value>, ModelError> {
        loop {
            let prompt = self.options.prompts.render(question.template, &question.facts)?;
            let mut messages = vec![json!({"role": "system", "content": prompt.system})];
            messages.extend(self.conversation.iter().flatten().cloned());
            messages.push(user_message(&prompt.user, question.pictures.iter().map(|jpeg| file_name(jpeg)).collect()));
            if estimate(&messages, question, self.picture_tokens) <= token_limit {
                return Ok(messages);
            }
            if !self.conversation.is_empty() {
                // A quarter at once, so that the server's cache of the rest lasts a while.
                self.conversation.drain(..self.conversation.len().div_ceil(4));
            } else if question.pictures.len() > 1 {
                question.pictures.remove(0);
            } else if !shorten_longest_list(&mut question.facts) {
                return Ok(messages);
            }
        }
    }

    fn complete(&mut self, question: &Question, messages: &[Value], reply_tokens: u64) -> Result<Reply, ModelError> {
        let role = question.template.role();
        match &mut self.backend {
            Backend::Saved(replies) => replies.next(role),
            Backend::Server(chat) => {
                let mut messages = messages.to_vec();
                let parts = messages.iter_mut().filter_map(|message| message["content"].as_array_mut());
                for (part, jpeg) in parts.flat_map(|parts| &mut parts[1..]).zip(&question.pictures) {
                    part["image_url"]["url"] = data_url(jpeg).into();
                }
                let model = self.options.model_for(role);
                let schema = Some((role, &question.schema));
                chat.complete(&Request { model, messages: &messages, schema, reply_tokens })
            }
        }
    }

    fn record_exchange(
        &mut self,
        question: &Question,
        messages: Vec<Value>,
        reply: &Reply,
        usable: bool,
    ) -> Result<(), ModelError> {
        let role = question.template.role();
        // Estimated for a server that reports no usage, so that the budget still runs out.
        let prompt_tokens = reply.prompt_tokens.unwrap_or_else(|| estimate(&messages, question, self.picture_tokens));
        let completion_tokens = reply.completion_tokens.unwrap_or(reply.content.len() as u64 / BYTES_PER_TOKEN);
        self.tokens_spent = self.tokens_spent.saturating_add(prompt_tokens).saturating_add(completion_tokens);
        tracing::debug!(%role, prompt_tokens, completion_tokens, ending = ?reply.ending, usable, "model reply");
        let bytes = text_bytes(&messages);
        let fills_a_context = SMALL_CONTEXTS.iter().any(|&size| {
            (size - CONTEXT_MARGIN..=size).contains(&prompt_tokens) && bytes > size * USUAL_BYTES_PER_TOKEN
        });
        let was_cut = fills_a_context || (1..bytes / MAX_BYTES_PER_TOKEN).contains(&prompt_tokens);
        self.events.push(ClientEvent::Exchange(Box::new(Exchange {
            role,
            model: self.options.model_for(role).to_owned(),
            messages,
            pictures: question.pictures.iter().map(|jpeg| (file_name(jpeg), jpeg.clone())).collect(),
            reply: reply.clone(),
            prompt_tokens,
            completion_tokens,
            usable,
        })));
        match &self.backend {
            Backend::Saved(replies) => replies.confirm(usable)?,
            Backend::Server(_) if was_cut && reply.prompt_tokens != self.probe_tokens => {
                self.events.push(ClientEvent::MethodChanged(
                    "The server read only part of a prompt; raise its context length, or lower --context-tokens."
                        .into(),
                ));
            }
            Backend::Server(_) => {}
        }
        Ok(())
    }
}
