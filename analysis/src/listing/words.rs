//! A piece of a line, with the nodes that it stands for.

use super::phrase::Binding;
use super::{Span, Token};

#[derive(Debug, Clone, Default)]
pub(super) struct Words {
    pub(super) text: String,
    pub(super) spans: Vec<Span>,
    pub(super) binding: Binding,
    /// By index, each after its operands.
    pub(super) nodes: Vec<usize>,
    /// The named values that it reads.
    pub(super) reads: Vec<usize>,
}

impl Words {
    pub(super) fn keyword(text: &str) -> Self {
        Self { binding: Binding::Atom, ..Self::default() }.with(Token::Keyword, text)
    }

    pub(super) fn push(&mut self, token: Token, text: &str) {
        let start = self.text.len();
        // A line is one line, whatever a dump's constants hold.
        self.text.extend(
            text.chars().map(|letter| if letter.is_control() { '\u{fffd}' } else { letter }),
        );
        if token != Token::Plain && !text.is_empty() {
            self.spans.push(Span { range: start..self.text.len(), token });
        }
    }

    pub(super) fn with(mut self, token: Token, text: &str) -> Self {
        self.push(token, text);
        self
    }

    /// Adds other words, in parentheses if they bind less than `least`.
    pub(super) fn add(&mut self, other: Self, least: Binding) {
        let is_loose = other.binding < least;
        self.text.extend(is_loose.then_some('('));
        let shift = self.text.len();
        let shifted =
            |Span { range, token }| Span { range: range.start + shift..range.end + shift, token };
        self.spans.extend(other.spans.into_iter().map(shifted));
        self.text.push_str(&other.text);
        self.text.extend(is_loose.then_some(')'));
        self.nodes.extend(other.nodes);
        self.reads.extend(other.reads);
    }

    pub(super) fn then(mut self, other: Self) -> Self {
        self.add(other, Binding::Loose);
        self
    }

    /// Two conditions, with `and` or `or` between them.
    pub(super) fn joined(left: Self, binding: Binding, right: Self) -> Self {
        let mut both = Self { binding, ..Self::default() };
        // Mixing the two without parentheses is correct, but is often misread.
        let least = |it: &Self| if it.binding == binding { binding } else { Binding::Not };
        let (least_left, least_right) = (least(&left), least(&right));
        both.add(left, least_left);
        both.push(Token::Keyword, if binding == Binding::Or { " or " } else { " and " });
        both.add(right, least_right);
        both
    }
}

/// What a line does to the flow of control.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Course {
    GoesOn,
    /// It only loads or works out a value.
    Computes,
    Guards,
    /// It returns or throws.
    Leaves,
    Deoptimises,
}

/// A line that has no others under it.
#[derive(Debug, Clone)]
pub(super) struct Statement {
    pub(super) words: Words,
    pub(super) course: Course,
    /// The node that it is mainly of.
    pub(super) node: usize,
    pub(super) block: usize,
}
