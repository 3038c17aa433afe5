//! Steps that are taken only on a condition, or several times.

use std::fmt;
use std::ops::Range;
use std::time::Duration;

use crate::action::Expectation;
use crate::screen::Screen;

/// Of a `repeat`, and of a `while` that has none.
pub const MAX_ROUNDS: u32 = 1000;

#[derive(Debug, Clone, PartialEq)]
pub struct Block {
    /// Indexes into the script's steps, of which it has at least one.
    pub steps: Range<usize>,
    /// It is looked at before each round.
    pub condition: Option<Condition>,
    /// None for as long as the condition holds.
    pub rounds: Option<u32>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Condition {
    pub that: Expectation,
    /// False for `unless` and `until`.
    pub is_wanted: bool,
    /// How long to wait for the expectation to be met.
    pub timeout: Duration,
}

/// Goes through a script's steps in the order in which they are to be taken.
pub struct Cursor<'a> {
    /// By their first steps, and outer ones first.
    blocks: &'a [Block],
    end: usize,
    step: usize,
    next_block: usize,
    /// The blocks that the step lies in, each with the number of its round.
    open: Vec<(usize, u32)>,
}

#[derive(Debug, PartialEq)]
pub enum Next {
    Step(usize),
    /// The loop that begins at this step has not ended after the most rounds that it may have.
    Endless(usize),
    End,
}

impl Condition {
    pub fn holds_on(&self, screen: &Screen) -> bool {
        self.that.holds_on(screen) == self.is_wanted
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the screen {} {}", if self.is_wanted { "shows" } else { "does not show" }, self.that)
    }
}

impl<'a> Cursor<'a> {
    /// Blocks that begin before the first of the steps are left out.
    pub fn new(blocks: &'a [Block], steps: Range<usize>) -> Self {
        let next_block = blocks.partition_point(|block| block.steps.start < steps.start);
        Self { blocks, end: steps.end, step: steps.start, next_block, open: Vec::new() }
    }

    pub fn advance<E>(&mut self, mut holds: impl FnMut(&Condition) -> Result<bool, E>) -> Result<Next, E> {
        loop {
            let ending = self.open.pop_if(|(index, _)| self.blocks[*index].steps.end == self.step);
            let beginning = || self.blocks.get(self.next_block).filter(|block| block.steps.start == self.step);
            let Some((index, rounds)) = ending.or_else(|| beginning().map(|_| (self.next_block, 0))) else { break };
            let block = &self.blocks[index];
            let has_rounds_left = block.rounds.is_none_or(|most| rounds < most);
            if has_rounds_left && block.condition.as_ref().map_or(Ok(true), &mut holds)? {
                if rounds == MAX_ROUNDS {
                    return Ok(Next::Endless(block.steps.start));
                }
                self.open.push((index, rounds + 1));
                (self.step, self.next_block) = (block.steps.start, index + 1);
            } else {
                self.step = block.steps.end;
                self.next_block = self.blocks.partition_point(|other| other.steps.start < block.steps.end);
            }
        }
        if self.step == self.end {
            return Ok(Next::End);
        }
        self.step += 1;
        Ok(Next::Step(self.step - 1))
    }
}
