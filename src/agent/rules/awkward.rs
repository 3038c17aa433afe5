//! What a form is sent once it has been sent properly.

use std::collections::BTreeMap;

use super::fields::{CLASS_MASK, CLASS_NUMBER, input_type};
use crate::map::Control;
use crate::screen::{Screen, State, Widget};
use crate::text::{has_phrase, words};

/// In actions' walk: after all that is plainly new, and before deleting.
const PRICE: u32 = super::frontier::UNPROMISING + 22;
const PRICE_OF_EACH_TRY: u32 = 2;
/// These leave a form without reading it.
const WAYS_OUT: &[&str] = &["cancel", "close", "back", "dismiss", "navigate up", "more options"];

// From android.text.InputType.
const CLASS_TEXT: u32 = 1;
const NUMBER_IS_SIGNED: u32 = 0x1000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Awkward {
    Empty,
    Long,
    Emoji,
    Negative,
}

const IN_ORDER: [Awkward; 4] = [Awkward::Empty, Awkward::Long, Awkward::Emoji, Awkward::Negative];

/// How many awkward values each control that sends a form has been given, by its kin.
#[derive(Default)]
pub struct Forms(BTreeMap<u64, usize>);

impl Forms {
    /// A sign-in is left alone, since wrong tries lock accounts.
    pub fn note_sent_by(&mut self, control: &Control, screen: &Screen) {
        let name = control.widget.map(|index| words(&screen.widgets[index].locator.name)).unwrap_or_default();
        let is_sign_in = screen.widgets.iter().any(|widget| widget.is(State::Password));
        if !is_sign_in && !WAYS_OUT.iter().any(|phrase| has_phrase(&name, phrase)) {
            self.0.entry(control.kin).or_default();
        }
    }

    pub fn price(&self, control: &Control) -> Option<u32> {
        self.0
            .get(&control.kin)
            .filter(|&&tries| tries < IN_ORDER.len())
            .map(|&tries| PRICE + PRICE_OF_EACH_TRY * tries as u32)
    }

    pub fn take_next(&mut self, control: &Control) -> Option<Awkward> {
        let tries = self.0.get_mut(&control.kin)?;
        *tries += 1;
        IN_ORDER.get(*tries - 1).copied()
    }
}

impl Awkward {
    /// Only what the field's keyboard could give.
    pub fn text_for(self, widget: &Widget) -> String {
        let input_type = input_type(widget);
        let is_text = input_type & CLASS_MASK <= CLASS_TEXT;
        let may_be_negative = input_type & CLASS_MASK != CLASS_NUMBER || input_type & NUMBER_IS_SIGNED != 0;
        match self {
            Self::Empty => String::new(),
            Self::Long if is_text => "A long line. ".repeat(24),
            Self::Long => "9".repeat(20),
            Self::Emoji if is_text => "🍵 O'Neil 100% a/b".to_owned(),
            Self::Negative if may_be_negative => "-1".to_owned(),
            Self::Emoji | Self::Negative => "0".to_owned(),
        }
    }
}
