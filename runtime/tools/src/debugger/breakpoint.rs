//! What a breakpoint is: where it sits, when it counts, and what it does then.

use std::rc::Rc;
use std::str::FromStr;
use std::sync::Arc;

use seaglass_engine::{Source, Tags};

use super::Position;

/// Names a breakpoint of one debugger. None is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BreakpointId(pub(super) u64);

/// Where a breakpoint sits, in the code that is loaded now and in any that comes later.
#[derive(Clone)]
pub struct Location(pub(super) Target);

type SourceFilter = dyn Fn(&Arc<Source>) -> bool;

#[derive(Clone)]
pub(super) enum Target {
    Line(Rc<SourceFilter>, Position),
    Function(String),
    Tags(Tags),
}

impl Location {
    /// The statement at or nearest to `position`, in each source that `is_meant`.
    /// A line that is outside every function has none.
    pub fn line(is_meant: impl Fn(&Arc<Source>) -> bool + 'static, position: Position) -> Self {
        Self(Target::Line(Rc::new(is_meant), position))
    }

    /// The start of the function of this name, which may be a builtin.
    pub fn function(name: impl Into<String>) -> Self {
        Self(Target::Function(name.into()))
    }

    /// Every node of the program that has one of these tags.
    pub fn tagged(tags: Tags) -> Self {
        Self(Target::Tags(tags))
    }
}

/// A reason to halt, or to log.
#[derive(Clone)]
#[non_exhaustive]
pub struct Breakpoint {
    /// Where it sits.
    pub location: Location,
    /// A guest expression. An arrival is no hit while it is false.
    pub condition: Option<String>,
    /// Which hits it acts on.
    pub hit_condition: HitCondition,
    /// What to log instead of halting.
    pub log_message: Option<LogMessage>,
    /// Whether it removes itself when it first acts.
    pub is_one_shot: bool,
    /// A disabled breakpoint keeps its place and its hit count, and costs nothing.
    pub is_enabled: bool,
}

impl Breakpoint {
    /// One that halts at every arrival.
    pub fn at(location: Location) -> Self {
        Self {
            location,
            condition: None,
            hit_condition: HitCondition::After(0),
            log_message: None,
            is_one_shot: false,
            is_enabled: true,
        }
    }
}

/// Which of a breakpoint's hits, counted from 1, it acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HitCondition {
    /// All but the first so many: an ignore count.
    After(u64),
    /// The first so many.
    UpTo(u64),
    /// This one alone.
    Exactly(u64),
    /// The multiples of this.
    Every(u64),
}

/// A text that is no [`HitCondition`].
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is no hit condition; write a number, alone or after one of = > >= < <= %")]
pub struct InvalidHitCondition(String);

impl HitCondition {
    pub(super) fn accepts(self, hit: u64) -> bool {
        match self {
            Self::After(ignored) => hit > ignored,
            Self::UpTo(last) => hit <= last,
            Self::Exactly(only) => hit == only,
            Self::Every(period) => hit.is_multiple_of(period),
        }
    }
}

impl FromStr for HitCondition {
    type Err = InvalidHitCondition;

    fn from_str(text: &str) -> Result<Self, InvalidHitCondition> {
        let invalid = || InvalidHitCondition(text.to_owned());
        let digits = text.find(|c: char| c.is_ascii_digit()).ok_or_else(invalid)?;
        let count: u64 = text[digits..].trim().parse().map_err(|_| invalid())?;
        match text[..digits].trim() {
            "" | "=" | "==" => Ok(Self::Exactly(count)),
            ">" => Ok(Self::After(count)),
            ">=" => Ok(Self::After(count.saturating_sub(1))),
            "<" => Ok(Self::UpTo(count.saturating_sub(1))),
            "<=" => Ok(Self::UpTo(count)),
            "%" if count > 0 => Ok(Self::Every(count)),
            _ => Err(invalid()),
        }
    }
}

/// Text with guest expressions in it.
#[derive(Clone, Debug)]
pub struct LogMessage(Vec<Piece>);

#[derive(Clone, Debug)]
enum Piece {
    Text(String),
    Expression(String),
}

impl LogMessage {
    /// From a text such as `total is {a + b}`. A brace that is never closed is text.
    pub fn from_template(template: &str) -> Self {
        let (mut pieces, mut rest) = (Vec::new(), template);
        while let Some((text, opened)) = rest.split_once('{')
            && let Some((expression, after)) = split_at_top_level(opened, '}')
        {
            pieces.extend([Piece::Text(text.to_owned()), Piece::Expression(expression.to_owned())]);
            rest = after;
        }
        pieces.push(Piece::Text(rest.to_owned()));
        Self(pieces)
    }

    /// From a list such as `"total is", a + b`, whose values are shown with spaces between.
    pub fn from_arguments(list: &str) -> Self {
        let (mut pieces, mut rest) = (Vec::new(), list);
        while let Some((argument, after)) = split_at_top_level(rest, ',') {
            pieces.extend([Piece::Expression(argument.to_owned()), Piece::Text(" ".to_owned())]);
            rest = after;
        }
        pieces.push(Piece::Expression(rest.to_owned()));
        Self(pieces)
    }

    pub(super) fn fill_in(&self, evaluate: impl Fn(&str) -> String) -> String {
        let filled = self.0.iter().map(|piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Expression(expression) => evaluate(expression),
        });
        filled.collect()
    }
}

/// Splits at the first `separator` that is outside quotes and parentheses.
fn split_at_top_level(text: &str, separator: char) -> Option<(&str, &str)> {
    let (mut is_quoted, mut depth) = (false, 0_usize);
    text.split_once(|character| {
        match character {
            '"' => is_quoted = !is_quoted,
            '(' if !is_quoted => depth += 1,
            ')' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == separator && !is_quoted && depth == 0
    })
}
