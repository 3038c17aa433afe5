//! Asks a role a question, and keeps asking until the answer passes its check.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use serde_json::{Value, json};

use super::chat::{Chat, Ending, Reply, Request, text_of};
use super::question::{
    BYTES_A_TOKEN, Question, data_url, estimate, file_name, shorten_longest_list, text_bytes, user_message,
};
use super::server::Transport;
use super::{ModelError, Prompts, Role, SavedReplies, Server, Template, reply};
use crate::interrupt::Interrupt;
use crate::text::{one_line, stable_hash};

const TRIES: usize = 3;
const REPLY_TOKENS: u64 = 2048;
/// For a model whose reasoning used up the first allowance.
const ROOMY_REPLY_TOKENS: u64 = 8192;
/// No tokenizer packs this much of a prompt into a token, so a count this low means that some was dropped.
const BYTES_A_TOKEN_IF_CUT: u64 = 7;
/// One stray refusal must not starve every later prompt.
const SMALLEST_CONTEXT: u64 = 1500;

#[derive(Clone)]
pub struct ModelOptions {
    pub model: String,
    /// The roles that have a model of their own.
    pub role_models: BTreeMap<Role, String>,
    pub source: Source,
    pub prompts: Prompts,
    pub temperature: Option<f64>,
    pub max_tokens: u64,
    /// The most that a prompt may take.
    pub context_tokens: u64,
}

#[derive(Clone)]
pub enum Source {
    Server(Server),
    Saved(SavedReplies),
}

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
pub enum Remark {
    Exchange(Box<Exchange>),
    Notice(String),
    /// The model did not get what the method says that it gets.
    MethodChanged(String),
}

enum Answerer {
    Server(Chat),
    Saved(SavedReplies),
}

pub struct Client {
    answerer: Answerer,
    options: ModelOptions,
    tokens_spent: u64,
    /// The earlier turns of the one conversation that grows.
    conversation: Vec<[Value; 2]>,
    filtered_prompts: BTreeSet<u64>,
    /// A server that reports this for a real prompt too is not counting.
    probe_tokens: Option<u64>,
    remarks: Vec<Remark>,
}

impl ModelOptions {
    fn model_for(&self, role: Role) -> &str {
        self.role_models.get(&role).unwrap_or(&self.model)
    }

    /// Every model that some role uses.
    pub fn models(&self) -> BTreeSet<&str> {
        Role::ALL.into_iter().map(|role| self.model_for(role)).collect()
    }
}

impl Client {
    /// Sends each model one small request, so that a wrong URL, key or name shows before any device is touched.
    /// The models that will be sent screenshots get `picture` with theirs.
    pub fn connect(options: ModelOptions, picture: Option<Vec<u8>>, interrupt: Interrupt) -> Result<Self, ModelError> {
        let mut probe_tokens = None;
        let answerer = match &options.source {
            Source::Saved(replies) => Answerer::Saved(replies.clone()),
            Source::Server(server) => {
                let mut chat = Chat::new(Transport::new(server.clone(), interrupt)?, options.temperature);
                for model in options.models() {
                    let looks = |role: &Role| role.sees_pictures() && options.model_for(*role) == model;
                    let pictures = picture.iter().filter(|_| Role::ALL.iter().any(looks)).map(|jpeg| data_url(jpeg));
                    let messages = [user_message("Say OK.", pictures.collect())];
                    let request = Request { model, messages: &messages, schema: None, reply_tokens: 16 };
                    probe_tokens = chat.complete(&request)?.prompt_tokens;
                }
                Answerer::Server(chat)
            }
        };
        let (tokens_spent, conversation, filtered_prompts, remarks) = Default::default();
        Ok(Self { answerer, options, tokens_spent, conversation, filtered_prompts, probe_tokens, remarks })
    }

    pub fn set_deadline(&mut self, deadline: Instant) {
        if let Answerer::Server(chat) = &mut self.answerer {
            chat.transport.deadline = Some(deadline);
        }
    }

    pub fn tokens_spent(&self) -> u64 {
        self.tokens_spent
    }

    /// The replies of the earlier run that is being repeated, if one is.
    pub fn saved(&self) -> Option<&SavedReplies> {
        if let Answerer::Saved(replies) = &self.answerer { Some(replies) } else { None }
    }

    pub fn take_remarks(&mut self) -> Vec<Remark> {
        if let Answerer::Server(chat) = &mut self.answerer {
            self.remarks.extend(chat.notices.drain(..).map(Remark::Notice));
        }
        std::mem::take(&mut self.remarks)
    }

    /// `check` turns a reply into an answer or a complaint, which the model gets to read. None if it never passes.
    pub fn ask<T>(
        &mut self,
        mut question: Question,
        check: impl Fn(&Value) -> Result<T, String>,
    ) -> Result<Option<T>, ModelError> {
        let (role, mut room, mut reply_tokens) = (question.template.role(), self.options.context_tokens, REPLY_TOKENS);
        let mut corrections = Vec::new();
        for _ in 0..TRIES {
            if self.tokens_spent >= self.options.max_tokens {
                return Err(ModelError::BudgetSpent);
            }
            let prompt = self.fit(&mut question, room)?;
            let (asked, identity) = (prompt[prompt.len() - 1].clone(), stable_hash(prompt.iter().map(text_of)));
            if self.filtered_prompts.contains(&identity) {
                return Ok(None);
            }
            let messages = [prompt, corrections.clone()].concat();
            let size = estimate(&messages, &question);
            let reply = self.complete(&question, &messages, reply_tokens)?;
            let answer = match reply.ending {
                Ending::PromptTooLong | Ending::Filtered => Err(String::new()),
                _ => reply::json_object(&reply.content)
                    .map_or(Err("it is not a JSON object".into()), |json| check(&json)),
            };
            self.account(&question, messages, &reply, answer.is_ok())?;
            let said = json!({"role": "assistant", "content": one_line(reply::answer(&reply.content), 500)});
            match (answer, reply.ending) {
                (Ok(answer), _) => {
                    self.conversation.extend(
                        (question.template == Template::ActorOnly)
                            .then(|| [json!({"role": "user", "content": text_of(&asked)}), said]),
                    );
                    return Ok(Some(answer));
                }
                (_, Ending::Filtered) => {
                    self.filtered_prompts.insert(identity);
                    let text = format!(
                        "The server's content filter blocked a prompt to the {role}, so that step was skipped."
                    );
                    self.remarks.push(Remark::Notice(text));
                    return Ok(None);
                }
                (_, Ending::PromptTooLong) => {
                    room = size * 2 / 3;
                    self.options.context_tokens = self.options.context_tokens.min(room.max(SMALLEST_CONTEXT));
                    let text = "The server found a prompt too long, so long ones are shortened; see --context-tokens.";
                    self.remarks.push(Remark::Notice(text.to_owned()));
                }
                (_, Ending::OutOfRoom) if reply_tokens == REPLY_TOKENS => reply_tokens = ROOMY_REPLY_TOKENS,
                (Err(complaint), _) => corrections.extend([
                    said,
                    json!({"role": "user", "content": format!("That reply cannot be used: {complaint}. Reply again.")}),
                ]),
            }
        }
        Ok(None)
    }

    /// The question's messages, less whatever must go for them to fit the room. Its pictures go last of all.
    fn fit(&mut self, question: &mut Question, room: u64) -> Result<Vec<Value>, ModelError> {
        loop {
            let prompt = self.options.prompts.render(question.template, &question.facts)?;
            let mut messages = vec![json!({"role": "system", "content": prompt.system})];
            messages.extend(self.conversation.iter().flatten().cloned());
            messages.push(user_message(&prompt.user, question.pictures.iter().map(|jpeg| file_name(jpeg)).collect()));
            if estimate(&messages, question) <= room {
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
        match &mut self.answerer {
            Answerer::Saved(replies) => replies.next(role),
            Answerer::Server(chat) => {
                let mut messages = messages.to_vec();
                let parts = messages.iter_mut().filter_map(|message| message["content"].as_array_mut());
                for (part, jpeg) in parts.flat_map(|parts| &mut parts[1..]).zip(&question.pictures) {
                    part["image_url"]["url"] = data_url(jpeg).into();
                }
                let (model, schema) = (self.options.model_for(role), Some((role, &question.schema)));
                chat.complete(&Request { model, messages: &messages, schema, reply_tokens })
            }
        }
    }

    fn account(
        &mut self,
        question: &Question,
        messages: Vec<Value>,
        reply: &Reply,
        usable: bool,
    ) -> Result<(), ModelError> {
        let role = question.template.role();
        // Estimated for a server that reports no usage, so that the budget still runs out.
        let prompt_tokens = reply.prompt_tokens.unwrap_or_else(|| estimate(&messages, question));
        let completion_tokens = reply.completion_tokens.unwrap_or(reply.content.len() as u64 / BYTES_A_TOKEN);
        self.tokens_spent = self.tokens_spent.saturating_add(prompt_tokens).saturating_add(completion_tokens);
        let was_cut = (1..text_bytes(&messages) / BYTES_A_TOKEN_IF_CUT).contains(&prompt_tokens);
        self.remarks.push(Remark::Exchange(Box::new(Exchange {
            role,
            model: self.options.model_for(role).to_owned(),
            messages,
            pictures: question.pictures.iter().map(|jpeg| (file_name(jpeg), jpeg.clone())).collect(),
            reply: reply.clone(),
            prompt_tokens,
            completion_tokens,
            usable,
        })));
        match &self.answerer {
            Answerer::Saved(replies) => replies.confirm(usable)?,
            Answerer::Server(_) if was_cut && reply.prompt_tokens != self.probe_tokens => {
                self.remarks.push(Remark::MethodChanged(
                    "The server read only part of a prompt; raise its context length, or lower --context-tokens."
                        .into(),
                ));
            }
            Answerer::Server(_) => {}
        }
        Ok(())
    }
}
