//! The screen as a role is shown it: lines of text and, with `--vision`, pictures.

use serde_json::{Value, json};

use super::schema::escaped;
use super::state::ModelPolicy;
use crate::agent::task::Situation;
use crate::map::ControlKind;
use crate::memory::Memory;
use crate::model::{Question, Template};
use crate::screen::{Screen, Widget};
use crate::text::{count, simple_name};

/// An embedding model reads no more than this.
const QUERY_LINES: usize = 30;

impl ModelPolicy {
    /// A question about the current screen. With `memory`, it also says what is known of each widget.
    pub(super) fn question(
        &mut self,
        template: Template,
        mut facts: Value,
        schema: Value,
        situation: &Situation,
        memory: Option<&Memory>,
    ) -> Question {
        let screen = &situation.place.screen;
        let lines = screen.nested_lines_with(|widget| {
            memory.map_or(String::new(), |memory| self.notes_on(widget, situation, memory))
        });
        facts["screen"] = json!(lines.iter().map(|line| escaped(line)).collect::<Vec<_>>());
        facts["page"] = page_of(screen).into();
        let mut pictures = Vec::new();
        if let Some(current) = self.screenshot(situation) {
            if template != Template::Reflector {
                pictures.extend(self.screenshots.history.iter().cloned());
            }
            pictures.push(current);
            let mut caption = "The last picture is this screen, with each ref marked.".to_owned();
            for number in 1..pictures.len() {
                caption += &format!(
                    " Picture {number} is the screen {} earlier.",
                    count(pictures.len() - number, "action", "actions")
                );
            }
            if self.may_tap_points(situation) && template != Template::Reflector {
                caption += " It has no refs, so you can also tap, with x and y from 0 at the top left to 1000.";
            }
            facts["pictures"] = caption.into();
        }
        Question { template, facts, schema, pictures }
    }

    pub(super) fn may_tap_points(&mut self, situation: &Situation) -> bool {
        situation.place.screen.widgets.is_empty() && self.screenshot(situation).is_some()
    }

    fn screenshot(&mut self, situation: &Situation) -> Option<Vec<u8>> {
        if !self.method.vision {
            return None;
        }
        self.screenshots.current(situation, self.method.history_screenshots as usize)
    }

    fn notes_on(&self, widget: &Widget, situation: &Situation, memory: &Memory) -> String {
        let Situation { place, map, .. } = situation;
        let is_own = |index: usize| place.screen.widgets[index].reference == widget.reference;
        let scroll = place
            .controls
            .iter()
            .find(|control| matches!(control.kind, ControlKind::Scroll(_)) && control.widget.is_some_and(is_own));
        let is_endless = scroll.is_some_and(|scroll| map.list(scroll).is_capped());
        let record = if is_ambiguous(widget, &place.screen) {
            Default::default()
        } else {
            memory.widget(&place.screen.signature(widget))
        };
        let notes = [
            list_position(widget, is_endless).filter(|_| !self.method.no_guards).map(str::to_owned),
            (record.uses > 0).then(|| format!("used {}x", record.uses)),
            record.role.filter(|_| !self.method.no_knowledge).map(|role| format!("role: {role}")),
        ];
        notes.into_iter().flatten().map(|note| format!(" | {note}")).collect()
    }
}

pub fn page_of(screen: &Screen) -> String {
    let page = simple_name(screen.activity.as_deref().unwrap_or("unknown"));
    escaped(&screen.overlay.as_ref().map_or(page.to_owned(), |overlay| format!("{page}, in a {overlay}")))
}

/// From the ways in which the list says that it can scroll.
fn list_position(list: &Widget, is_endless: bool) -> Option<&'static str> {
    let can_go = |forward: bool| list.scrolls.iter().any(|way| way.is_forward() == forward);
    match (can_go(false), can_go(true)) {
        (_, true) if is_endless => Some("endless: scroll no further"),
        (false, true) => Some("at its start"),
        (true, false) => Some("at its end"),
        _ => None,
    }
}

/// Memory knows it and another widget on the screen as one, and they are not the same part of two rows.
pub fn is_ambiguous(widget: &Widget, screen: &Screen) -> bool {
    let signature = screen.signature(widget);
    !widget.in_list
        && screen
            .widgets
            .iter()
            .filter(|other| other.locator.role == widget.locator.role && screen.signature(other) == signature)
            .count()
            > 1
}

/// The screen as a query for searching memory.
pub fn query(situation: &Situation) -> String {
    let screen = &situation.place.screen;
    let page = crate::text::words(simple_name(screen.activity.as_deref().unwrap_or_default())).join(" ");
    screen.content().take(QUERY_LINES).fold(page, |query, line| format!("{query}; {line}"))
}
