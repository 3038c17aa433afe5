//! Turns the agent's notes into the run's events.

use super::RunError;
use super::explorer::Explorer;
use crate::agent::{Note, Reflection};
use crate::events::{Event, Problem, ProblemKind};
use crate::oracle::Finding;
use crate::text::without_digits;

impl Explorer<'_> {
    pub(super) fn record_note(&mut self, note: Note) -> Result<(), RunError> {
        let event = match note {
            Note::TaskStarted { goal, end_condition, by, is_goal } => {
                Event::TaskStarted { goal, end_condition, by, is_goal }
            }
            Note::TaskRefused { goal, like } => Event::TaskRefused { goal, like },
            Note::Observation(text) => Event::Observation { text },
            Note::Critique(text) => Event::Critique { text },
            Note::PartDone { text, only_checks, assertion } => Event::PartDone { text, only_checks, assertion },
            Note::TaskEnded(Reflection { outcome, summary, evidence, assertion, lessons }) => {
                Event::TaskEnded { outcome, summary, evidence, lessons, assertion }
            }
            Note::Problem(report) => {
                let problem = self.session.screen().map(|screen| Problem {
                    title: report.saw.clone(),
                    detail: format!("Expected: {} Seen on the screen: {}", report.expected, report.evidence),
                    test: Vec::from_iter(report.assertion),
                    ..Problem::new(ProblemKind::Functional, "model", &without_digits(&report.evidence), screen)
                });
                return self.record_problems(Vec::from_iter(problem.map(Finding::from)));
            }
            Note::CheckStarted(name) => Event::CheckStarted { name },
            Note::CheckFinished(name) => Event::CheckFinished { name },
            Note::ListTested(activity) => Event::ListTested { activity },
            Note::CheckFailed(problem) | Note::WrongData(problem) => {
                return self.record_problems(vec![(*problem).into()]);
            }
            Note::ModelCall(exchange) => return Ok(self.recorder().save_exchange(*exchange)?),
            Note::Notice(text) => return Ok(self.recorder().notify(&text)?),
        };
        Ok(self.recorder().emit(event)?)
    }
}
