//! Chat completions, in whatever dialect the server has been found to accept.

use std::collections::BTreeMap;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::api_error::ApiErrorKind;
use super::server::{RequestError, Transport};
use super::{ModelError, Role};

/// The keywords of a schema that Azure and Anthropic reject.
const LIMITS: [&str; 5] = ["minLength", "maxLength", "minimum", "maximum", "maxItems"];

#[derive(Clone)]
pub struct Chat {
    pub transport: Transport,
    temperature: Option<f64>,
    reasoning_effort: Option<String>,
    /// By model.
    dialects: BTreeMap<String, Dialect>,
    pub notices: Vec<String>,
}

pub struct Request<'a> {
    pub model: &'a str,
    pub messages: &'a [Value],
    pub schema: Option<(Role, &'a Value)>,
    pub reply_tokens: u64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reply {
    #[serde(rename = "reply")]
    pub content: String,
    pub ending: FinishReason,
    /// As the server counted them, if it did.
    pub prompt_tokens: Option<u64>,
    pub completion_tokens: Option<u64>,
    pub millis: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FinishReason {
    #[default]
    Finished,
    #[serde(rename = "out_of_room")]
    TokenLimit,
    /// This and `Filtered` have the server's error message as their content.
    PromptTooLong,
    Filtered,
}

/// Which of the API's optional parts a server accepts.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Dialect {
    format: ReplyFormat,
    uses_max_completion_tokens: bool,
    refuses_temperature: bool,
    refuses_reasoning_effort: bool,
    refuses_limits_in_schema: bool,
    ignores_schema: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum ReplyFormat {
    #[default]
    Schema,
    JsonMode,
    PlainText,
}

impl Chat {
    pub fn new(transport: Transport, temperature: Option<f64>, reasoning_effort: Option<String>) -> Self {
        Self { transport, temperature, reasoning_effort, dialects: BTreeMap::new(), notices: Vec::new() }
    }

    pub fn put_schema_in_prompts(&mut self, model: &str) {
        self.dialects.entry(model.to_owned()).or_default().ignores_schema = true;
    }

    /// Adapts to what the server rejects, and remembers what worked.
    pub fn complete(&mut self, request: &Request) -> Result<Reply, ModelError> {
        let started = Instant::now();
        let known = self.dialects.get(request.model).copied().unwrap_or_default();
        let mut dialect = known;
        let reply = loop {
            let body = self.body(request, dialect);
            let error = match self.transport.post("chat/completions", &body, "choices") {
                Ok(answer) => {
                    self.save_dialect(request.model, known, dialect);
                    break Reply::read(&answer);
                }
                Err(RequestError::Fatal(error)) => return Err(error),
                Err(RequestError::Rejected(error)) => error,
            };
            let ending = match error.kind {
                ApiErrorKind::TooLong => FinishReason::PromptTooLong,
                ApiErrorKind::Filtered => FinishReason::Filtered,
                _ => {
                    let simpler = dialect.without(&error.why.to_lowercase(), &body);
                    dialect = simpler.ok_or_else(|| self.transport.server.failure(request.model, &error))?;
                    tracing::debug!(
                        model = request.model,
                        ?dialect,
                        "the server rejected a parameter; retrying without it"
                    );
                    continue;
                }
            };
            break Reply { content: error.why, ending, prompt_tokens: Some(0), completion_tokens: Some(0), millis: 0 };
        };
        Ok(Reply { millis: started.elapsed().as_millis() as u64, ..reply })
    }

    fn body(&self, request: &Request, dialect: Dialect) -> Value {
        let limit = if dialect.uses_max_completion_tokens { "max_completion_tokens" } else { "max_tokens" };
        let mut body = json!({"model": request.model, "messages": request.messages, limit: request.reply_tokens});
        if let Some(temperature) = self.temperature.filter(|_| !dialect.refuses_temperature) {
            body["temperature"] = temperature.into();
        }
        if let Some(effort) = self.reasoning_effort.as_ref().filter(|_| !dialect.refuses_reasoning_effort) {
            body["reasoning_effort"] = effort.as_str().into();
        }
        let Some((role, schema)) = request.schema else { return body };
        if dialect.format == ReplyFormat::Schema {
            let mut schema = schema.clone();
            if dialect.refuses_limits_in_schema {
                remove_limits(&mut schema);
            }
            body["response_format"] =
                json!({"type": "json_schema", "json_schema": {"name": role, "strict": true, "schema": schema}});
            if !dialect.ignores_schema {
                return body;
            }
        }
        if dialect.format == ReplyFormat::JsonMode {
            body["response_format"] = json!({"type": "json_object"});
        }
        let question = &mut body["messages"][request.messages.len() - 1]["content"];
        let text = if question.is_array() { &mut question[0]["text"] } else { question };
        *text =
            format!("{}\n\nYour reply must fit this JSON schema: {schema}", text.as_str().unwrap_or_default()).into();
        body
    }

    fn save_dialect(&mut self, model: &str, known: Dialect, dialect: Dialect) {
        if dialect.refuses_temperature && !known.refuses_temperature {
            self.notices.push(format!("The server refuses --temperature for {model}, so its own default is used."));
        }
        if dialect.refuses_reasoning_effort && !known.refuses_reasoning_effort {
            self.notices
                .push(format!("The server refuses --reasoning-effort for {model}, so its own default is used."));
        }
        if dialect.format != known.format {
            self.notices.push(format!("The server refuses a JSON schema for {model}, so the prompt carries it."));
        }
        self.dialects.insert(model.to_owned(), dialect);
    }
}

impl Dialect {
    /// Drops the parameter that the error message names, or else the next optional one. None if there is nothing left to drop.
    fn without(self, message: &str, body: &Value) -> Option<Self> {
        let sent = |field: &str| !body[field].is_null();
        Some(match self.format {
            _ if sent("max_tokens") && message.contains("max_completion_tokens") => {
                Self { uses_max_completion_tokens: true, ..self }
            }
            _ if sent("temperature") && message.contains("temperature") => Self { refuses_temperature: true, ..self },
            _ if sent("reasoning_effort") && (message.contains("reasoning") || !sent("response_format")) => {
                Self { refuses_reasoning_effort: true, ..self }
            }
            _ if sent("temperature") && !sent("response_format") => Self { refuses_temperature: true, ..self },
            _ if !sent("response_format") => return None,
            ReplyFormat::Schema
                if !self.refuses_limits_in_schema
                    && LIMITS.iter().any(|limit| message.contains(&limit.to_lowercase())) =>
            {
                Self { refuses_limits_in_schema: true, ..self }
            }
            ReplyFormat::Schema => Self { format: ReplyFormat::JsonMode, ..self },
            ReplyFormat::JsonMode | ReplyFormat::PlainText => Self { format: ReplyFormat::PlainText, ..self },
        })
    }
}

impl Reply {
    fn read(body: &Value) -> Self {
        let choice = &body["choices"][0];
        let usage = &body["usage"];
        Self {
            content: text_of(&choice["message"]),
            ending: match choice["finish_reason"].as_str() {
                Some("length") => FinishReason::TokenLimit,
                Some("content_filter") => FinishReason::Filtered,
                _ => FinishReason::Finished,
            },
            prompt_tokens: usage["prompt_tokens"].as_u64().filter(|&count| count > 0),
            completion_tokens: usage["completion_tokens"].as_u64().filter(|&count| count > 0),
            millis: 0,
        }
    }
}

fn remove_limits(schema: &mut Value) {
    match schema {
        Value::Object(fields) => {
            fields.retain(|name, _| !LIMITS.contains(&name.as_str()));
            fields.values_mut().for_each(remove_limits);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_limits),
        _ => {}
    }
}

/// A message's content is either text, or parts of which some are text.
pub fn text_of(message: &Value) -> String {
    match &message["content"] {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        content => content.as_str().unwrap_or_default().to_owned(),
    }
}
