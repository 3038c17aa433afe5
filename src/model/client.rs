//! Asks a role a question, and keeps asking until the answer passes its check.

use std::time::Instant;

use serde_json::{Value, json};

use super::transport::{Failure, Transport};
use super::{ModelError, Role, reply};
use crate::interrupt::Interrupt;

const TRIES: usize = 3;
const MAX_REPLY_TOKENS: u32 = 2048;
/// For a server that reports no usage, so that the budget still runs out.
const BYTES_A_TOKEN: usize = 3;

#[derive(Clone)]
pub struct ModelOptions {
    pub model: String,
    pub base_url: String,
    pub api_key: Option<String>,
    pub max_tokens: u64,
}

/// One request and its reply.
#[derive(Debug)]
pub struct Exchange {
    pub role: Role,
    pub messages: Vec<Value>,
    pub reply: String,
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
    pub millis: u64,
    pub usable: bool,
}

pub struct Client {
    transport: Transport,
    options: ModelOptions,
    dialect: Dialect,
    tokens_spent: u64,
}

/// What this server has been found to accept.
#[derive(Clone, Copy)]
struct Dialect {
    format: Format,
    limit_name: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Schema,
    JsonMode,
    PlainText,
}

impl ModelOptions {
    /// The URL without any password in it.
    pub fn shown_url(&self) -> String {
        let Ok(mut url) = reqwest::Url::parse(&self.base_url) else { return self.base_url.clone() };
        let _ = (url.set_username(""), url.set_password(None));
        url.into()
    }

    pub(super) fn failure(&self, why: &str) -> ModelError {
        // Some servers quote the key that they refuse.
        let why =
            self.api_key.iter().filter(|key| key.len() > 4).fold(why.to_owned(), |why, key| why.replace(key, "…"));
        ModelError::Server { url: format!("{} (model {})", self.shown_url(), self.model), why }
    }
}

impl Client {
    /// Sends one small request, so that a wrong URL, key or model shows before any device is touched.
    pub fn connect(options: ModelOptions, interrupt: Interrupt) -> Result<Self, ModelError> {
        let transport = Transport::new(options.clone(), interrupt)?;
        let dialect = Dialect { format: Format::Schema, limit_name: "max_tokens" };
        let mut client = Self { transport, options, dialect, tokens_spent: 0 };
        client.complete(&[json!({"role": "user", "content": "Say OK."})], None, 16)?;
        Ok(client)
    }

    pub fn set_deadline(&mut self, deadline: Instant) {
        self.transport.deadline = Some(deadline);
    }

    /// `check` turns a reply into an answer or a complaint, which the model gets to read. None if it never passes.
    pub fn ask<T>(
        &mut self,
        role: Role,
        facts: &Value,
        schema: &Value,
        check: impl Fn(&Value) -> Result<T, String>,
        mut log: impl FnMut(Exchange),
    ) -> Result<Option<T>, ModelError> {
        let prompt = role.render(facts)?;
        let mut messages =
            vec![json!({"role": "system", "content": prompt.system}), json!({"role": "user", "content": prompt.user})];
        for _ in 0..TRIES {
            if self.tokens_spent >= self.options.max_tokens {
                return Err(ModelError::BudgetSpent);
            }
            let began = Instant::now();
            let body = self.complete(&messages, Some((role, schema)), MAX_REPLY_TOKENS)?;
            let content = body["choices"][0]["message"]["content"].as_str().unwrap_or_default();
            let answer = reply::json_object(content)
                .ok_or_else(|| "it is not a JSON object".to_owned())
                .and_then(|reply| check(&reply));
            let tokens =
                |name: &str, bytes: usize| body["usage"][name].as_u64().unwrap_or((bytes / BYTES_A_TOKEN) as u64);
            let exchange = Exchange {
                role,
                messages: messages.clone(),
                reply: content.to_owned(),
                prompt_tokens: tokens("prompt_tokens", json!(messages).to_string().len()),
                completion_tokens: tokens("completion_tokens", content.len()),
                millis: began.elapsed().as_millis() as u64,
                usable: answer.is_ok(),
            };
            self.tokens_spent =
                self.tokens_spent.saturating_add(exchange.prompt_tokens).saturating_add(exchange.completion_tokens);
            log(exchange);
            match answer {
                Ok(answer) => return Ok(Some(answer)),
                Err(complaint) => messages.extend([
                    json!({"role": "assistant", "content": crate::text::one_line(content, 500)}),
                    json!({"role": "user", "content": format!("That reply cannot be used: {complaint}. Reply again.")}),
                ]),
            }
        }
        Ok(None)
    }

    /// Adapts to what the server rejects, and remembers what worked.
    fn complete(
        &mut self,
        messages: &[Value],
        schema: Option<(Role, &Value)>,
        limit: u32,
    ) -> Result<Value, ModelError> {
        let mut dialect = self.dialect;
        loop {
            let mut request = json!({"model": self.options.model, "messages": messages, dialect.limit_name: limit});
            if let Some((role, schema)) = schema {
                dialect.format.ask_for(role, schema, &mut request);
            }
            match self.transport.complete(&request) {
                Ok(body) => {
                    self.dialect = dialect;
                    return Ok(body);
                }
                Err(Failure::Fatal(error)) => return Err(error),
                Err(Failure::Rejected(why)) => match dialect.format {
                    _ if why.contains("max_completion_tokens") && dialect.limit_name == "max_tokens" => {
                        dialect.limit_name = "max_completion_tokens";
                    }
                    Format::Schema if schema.is_some() => dialect.format = Format::JsonMode,
                    Format::JsonMode if schema.is_some() => dialect.format = Format::PlainText,
                    _ => return Err(self.options.failure(&why)),
                },
            }
        }
    }
}

impl Format {
    fn ask_for(self, role: Role, schema: &Value, request: &mut Value) {
        if self == Self::Schema {
            request["response_format"] =
                json!({"type": "json_schema", "json_schema": {"name": role, "strict": true, "schema": schema}});
            return;
        }
        if self == Self::JsonMode {
            request["response_format"] = json!({"type": "json_object"});
        }
        let question = &mut request["messages"][1]["content"];
        *question =
            format!("{}\n\nYour reply must fit this JSON schema: {schema}", question.as_str().unwrap_or_default())
                .into();
    }
}
