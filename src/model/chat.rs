//! Chat completions, in whatever dialect the server has been found to accept.

use std::collections::BTreeMap;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::complaint::Kind;
use super::server::{Failure, Transport};
use super::{ModelError, Role};

pub struct Chat {
    pub transport: Transport,
    temperature: Option<f64>,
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
    pub ending: Ending,
    /// As the server counted them, if it did.
    pub prompt_tokens: Option<u64>,
    pub completion_tokens: Option<u64>,
    pub millis: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    #[default]
    Finished,
    OutOfRoom,
    /// These two have the server's complaint as their content.
    PromptTooLong,
    Filtered,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Dialect {
    format: Format,
    renames_limit: bool,
    refuses_temperature: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Format {
    #[default]
    Schema,
    JsonMode,
    PlainText,
}

impl Chat {
    pub fn new(transport: Transport, temperature: Option<f64>) -> Self {
        Self { transport, temperature, dialects: BTreeMap::new(), notices: Vec::new() }
    }

    /// Adapts to what the server rejects, and remembers what worked.
    pub fn complete(&mut self, request: &Request) -> Result<Reply, ModelError> {
        let (began, known) = (Instant::now(), self.dialects.get(request.model).copied().unwrap_or_default());
        let mut dialect = known;
        let reply = loop {
            let body = self.body(request, dialect);
            let complaint = match self.transport.post("chat/completions", &body, "choices") {
                Ok(answer) => {
                    self.adopt(request.model, known, dialect);
                    break Reply::read(&answer);
                }
                Err(Failure::Fatal(error)) => return Err(error),
                Err(Failure::Declined(complaint)) => complaint,
            };
            let ending = match complaint.kind {
                Kind::TooLong => Ending::PromptTooLong,
                Kind::Filtered => Ending::Filtered,
                _ => {
                    let plainer = dialect.without(&complaint.why.to_lowercase(), &body);
                    dialect = plainer.ok_or_else(|| self.transport.server.failure(request.model, &complaint.why))?;
                    continue;
                }
            };
            let (prompt_tokens, completion_tokens) = (Some(0), Some(0));
            break Reply { content: complaint.why, ending, prompt_tokens, completion_tokens, millis: 0 };
        };
        Ok(Reply { millis: began.elapsed().as_millis() as u64, ..reply })
    }

    fn body(&self, request: &Request, dialect: Dialect) -> Value {
        let limit = if dialect.renames_limit { "max_completion_tokens" } else { "max_tokens" };
        let mut body = json!({"model": request.model, "messages": request.messages, limit: request.reply_tokens});
        if let Some(temperature) = self.temperature.filter(|_| !dialect.refuses_temperature) {
            body["temperature"] = temperature.into();
        }
        let Some((role, schema)) = request.schema else { return body };
        if dialect.format == Format::Schema {
            body["response_format"] =
                json!({"type": "json_schema", "json_schema": {"name": role, "strict": true, "schema": schema}});
            return body;
        }
        if dialect.format == Format::JsonMode {
            body["response_format"] = json!({"type": "json_object"});
        }
        let question = &mut body["messages"][request.messages.len() - 1]["content"];
        let text = if question.is_array() { &mut question[0]["text"] } else { question };
        *text =
            format!("{}\n\nYour reply must fit this JSON schema: {schema}", text.as_str().unwrap_or_default()).into();
        body
    }

    fn adopt(&mut self, model: &str, known: Dialect, dialect: Dialect) {
        if dialect.refuses_temperature && !known.refuses_temperature {
            self.notices.push(format!("The server refuses --temperature for {model}, so its own default is used."));
        }
        if dialect.format != known.format {
            self.notices.push(format!("The server refuses a JSON schema for {model}, so the prompt carries it."));
        }
        self.dialects.insert(model.to_owned(), dialect);
    }
}

impl Dialect {
    /// Without what the complaint is about. None if there is nothing left to give up.
    fn without(self, complaint: &str, body: &Value) -> Option<Self> {
        let sent = |field: &str| !body[field].is_null();
        Some(match self.format {
            _ if sent("max_tokens") && complaint.contains("max_completion_tokens") => {
                Self { renames_limit: true, ..self }
            }
            _ if sent("temperature") && complaint.contains("temperature") => Self { refuses_temperature: true, ..self },
            _ if !sent("response_format") => return None,
            Format::Schema => Self { format: Format::JsonMode, ..self },
            Format::JsonMode | Format::PlainText => Self { format: Format::PlainText, ..self },
        })
    }
}

impl Reply {
    fn read(body: &Value) -> Self {
        let (choice, usage) = (&body["choices"][0], &body["usage"]);
        Self {
            content: text_of(&choice["message"]),
            ending: match choice["finish_reason"].as_str() {
                Some("length") => Ending::OutOfRoom,
                Some("content_filter") => Ending::Filtered,
                _ => Ending::Finished,
            },
            prompt_tokens: usage["prompt_tokens"].as_u64().filter(|&count| count > 0),
            completion_tokens: usage["completion_tokens"].as_u64().filter(|&count| count > 0),
            millis: 0,
        }
    }
}

/// A message's content is either text, or parts of which some are text.
pub fn text_of(message: &Value) -> String {
    match &message["content"] {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        content => content.as_str().unwrap_or_default().to_owned(),
    }
}
