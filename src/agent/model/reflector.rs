//! The Reflector: whether the task was done, a summary, lessons for later tasks, and what the app did wrong.

use serde_json::{Value, json};

use super::evidence::{self, Evidence};
use super::schema::{MAX_SENTENCE, escaped, object, sentence, sentence_schema};
use super::state::ModelPolicy;
use crate::agent::task::{AgentContext, Note, Outcome, ProblemReport, Purpose, Reflection, Situation, Task};
use crate::memory::Content;
use crate::model::{ModelError, Template};
use crate::screen::Screen;
use crate::text::one_line;

const MAX_LESSONS: usize = 2;
const MAX_PROBLEMS: usize = 2;

pub struct Judgement {
    reflection: Reflection,
    problems: Vec<ProblemReport>,
}

pub fn reflect(
    policy: &mut ModelPolicy,
    situation: &Situation,
    task: &Task,
    context: &mut AgentContext,
) -> Result<Reflection, ModelError> {
    let unjudged = |why| Judgement { reflection: Reflection::new(Outcome::Abandoned, why), problems: Vec::new() };
    let Judgement { reflection, problems } = match policy.judgement.take() {
        Some(judgement) => judgement,
        None if policy.method.no_reflector || task.purpose == Purpose::None => unjudged("It was not judged."),
        None => {
            judge(policy, situation, task, context)?.unwrap_or_else(|| unjudged("The model gave no usable verdict."))
        }
    };
    policy.rejection = None;
    if task.purpose != Purpose::None {
        let done = reflection.outcome == Outcome::Done;
        context.memory.remember(Content::Task { goal: task.goal.clone(), done, summary: reflection.summary.clone() });
    }
    for text in &reflection.lessons {
        context.memory.remember(Content::Lesson { text: text.clone() });
    }
    context.notes.extend(problems.into_iter().map(Note::Problem));
    Ok(reflection)
}

/// For a task that the Actor expects to be over. It is, if it is done or has met a problem, and the judgement is then kept.
pub fn finds_done(
    policy: &mut ModelPolicy,
    situation: &Situation,
    task: &Task,
    context: &mut AgentContext,
) -> Result<bool, ModelError> {
    if policy.method.no_reflector {
        return Ok(true);
    }
    let judgement = judge(policy, situation, task, context)?;
    policy.rejection = judgement.as_ref().map(|judgement| judgement.reflection.summary.clone());
    policy.judgement =
        judgement.filter(|judgement| judgement.reflection.outcome == Outcome::Done || !judgement.problems.is_empty());
    Ok(policy.judgement.is_some())
}

fn judge(
    policy: &mut ModelPolicy,
    situation: &Situation,
    task: &Task,
    context: &mut AgentContext,
) -> Result<Option<Judgement>, ModelError> {
    let problem =
        object(vec![("expected", sentence_schema()), ("saw", sentence_schema()), ("evidence", sentence_schema())]);
    let schema = object(vec![
        ("summary", sentence_schema()),
        ("evidence", sentence_schema()),
        ("done", json!({"type": "boolean"})),
        ("lessons", json!({"type": "array", "items": sentence_schema(), "maxItems": MAX_LESSONS})),
        ("problems", json!({"type": "array", "items": problem, "maxItems": MAX_PROBLEMS})),
    ]);
    // The Actor's reasons are left out: they say what it hoped for, and not what happened.
    let steps = task.steps.iter().zip(1..).map(|(step, number)| {
        let toasts: String = step.toasts.iter().map(|toast| format!(" [toast: {toast}]")).collect();
        escaped(&format!("{number}. {} => {}{toasts}", step.action, step.observation))
    });
    let goal_being_checked =
        policy.open_goal.as_ref().filter(|_| policy.open_part().is_some_and(|part| part.only_checks));
    let checked_screens = goal_being_checked.map(|goal| goal.earlier_screens().to_vec());
    let facts = json!({
        "task": task.goal,
        "end_condition": task.end_condition,
        "steps": steps.collect::<Vec<_>>(),
        "only_checks": checked_screens.is_some(),
    });
    let question = policy.question(Template::Reflector, facts, schema, situation, None);
    let reader = Reader {
        task,
        screen: &situation.place.screen,
        checked_screens,
        has_guards: !policy.method.no_guards,
        has_picture: policy.method.vision,
    };
    policy.ask(question, |reply| reader.read(reply), context)
}

struct Reader<'a> {
    task: &'a Task,
    screen: &'a Screen,
    /// For a part of a goal that only checks: the screens of the parts before it.
    checked_screens: Option<Vec<Screen>>,
    has_guards: bool,
    has_picture: bool,
}

impl Reader<'_> {
    fn read(&self, reply: &Value) -> Result<Judgement, String> {
        let claims_done = reply["done"].as_bool().ok_or("\"done\" must be true or false")?;
        let quotation = reply["evidence"].as_str().filter(|_| claims_done).unwrap_or_default();
        let quoted = self.quoted_by(quotation);
        let evidence = quoted.iter().find(|evidence| match self.checked_screens {
            Some(_) => evidence.assertion.holds_on(self.screen),
            None => evidence.proves(self.task, self.screen),
        });
        let is_in_picture = self.has_picture && quotation == evidence::PICTURE;
        let lacks_evidence = claims_done && self.has_guards && evidence.is_none() && !is_in_picture;
        let caveat = match (lacks_evidence, quoted.is_empty()) {
            (false, _) => "",
            (true, true) => " The model called it done, but pointed to nothing on the screen.",
            (true, false) => " The model called it done, but pointed to nothing that the task brought about.",
        };
        // What followed from a gap in the device says nothing about the app.
        let items = |field: &str| reply[field].as_array().into_iter().flatten().filter(|_| !self.task.met_gap);
        let lessons = items("lessons").filter_map(Value::as_str).map(|lesson| one_line(lesson, MAX_SENTENCE));
        let reflection = Reflection {
            outcome: if claims_done && !lacks_evidence { Outcome::Done } else { Outcome::Failed },
            summary: sentence(reply, "summary")? + caveat,
            evidence: evidence.map(|evidence| evidence.line.clone()).or(is_in_picture.then(|| quotation.to_owned())),
            assertion: evidence.map(|evidence| evidence.assertion.clone()),
            lessons: lessons.filter(|lesson| !lesson.is_empty()).take(MAX_LESSONS).collect(),
        };
        Ok(Judgement {
            reflection,
            problems: items("problems").filter_map(|problem| self.problem(problem)).take(MAX_PROBLEMS).collect(),
        })
    }

    fn quoted_by(&self, quotation: &str) -> Vec<Evidence> {
        evidence::quoted_by(quotation, self.task, self.screen, self.checked_screens.as_deref().unwrap_or_default())
    }

    /// None if the app never showed what the model quotes.
    fn problem(&self, reply: &Value) -> Option<ProblemReport> {
        let quotation = reply["evidence"].as_str()?;
        let (evidence, assertion) = match self.quoted_by(quotation).into_iter().next() {
            Some(found) => (found.line, found.assertion.negation().filter(|_| found.assertion.holds_on(self.screen))),
            None if self.has_picture && quotation == evidence::PICTURE => (quotation.to_owned(), None),
            None => return None,
        };
        Some(ProblemReport {
            expected: sentence(reply, "expected").ok()?,
            saw: sentence(reply, "saw").ok()?,
            evidence,
            assertion,
        })
    }
}
