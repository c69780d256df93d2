//! Precedence, by shunting-yard.
//!
//! An operator without spaces round it binds tighter than every one with spaces, application
//! included. Only between two operators on values, such as `+` and `*`, does spacing not count.

use seaglass_engine::Span;

use super::tree::{Kind, Literal, Name, Tree};
use super::{Checked, error, join};

/// As many as a function can have parameters.
const MOST_ARGUMENTS: usize = 250;

#[derive(Clone, Copy)]
struct Strength {
    level: u8,
    is_tight: bool,
    is_on_values: bool,
    groups_right: bool,
}

const APPLICATION: Strength =
    Strength { level: 80, is_tight: false, is_on_values: false, groups_right: false };
const PREFIX_LEVEL: u8 = 79;

impl Strength {
    fn of(symbol: &str, is_tight: bool) -> Self {
        let (level, is_on_values) = match symbol {
            "." => (80, false),
            "=" => (1, false),
            "->" | ":" => (2, false),
            "!" => (3, false),
            "&&" | "||" => (4, true),
            "<<" | ">>" => (5, false),
            "==" | "!=" => (5, true),
            "<|" | "|>" => (6, false),
            _ => match symbol.as_bytes()[0] {
                b'!' => (10, true),
                b'|' => (11, true),
                b'&' => (13, true),
                b'<' | b'>' => (14, true),
                b'+' | b'-' => (15, true),
                b'*' | b'/' | b'%' => (16, true),
                b'^' => (17, true),
                _ => (18, true),
            },
        };
        Self {
            level,
            is_tight,
            is_on_values,
            groups_right: matches!(symbol, "=" | "->" | ":" | "<|"),
        }
    }

    /// Whether this operator takes the operand that lies between it and the `next`.
    fn wins_over(self, next: Self) -> bool {
        let spacing_counts = !(self.is_on_values && next.is_on_values);
        let [own, other] = [self, next].map(|each| (spacing_counts && each.is_tight, each.level));
        own > other || own == other && !next.groups_right
    }
}

/// An operator that waits for its right operand.
enum Waiting {
    Application(Tree),
    Infix(Tree, Name),
    /// `-`, `~` or `@Tail_Call`.
    Prefix(Name),
}

/// Takes operands and operators from left to right.
#[derive(Default)]
pub(super) struct Yard {
    waiting: Vec<(Waiting, Strength)>,
    operand: Option<Tree>,
}

/// What a section lacks.
fn blank_at(offset: usize) -> Checked<Tree> {
    Tree::new(Span { start: offset, end: offset }, Kind::Blank)
}

impl Yard {
    pub(super) fn has_operand(&self) -> bool {
        self.operand.is_some()
    }

    /// The operand that an operator of this strength gets on its left.
    fn take_left(&mut self, strength: Strength) -> Checked<Option<Tree>> {
        let Some(mut left) = self.operand.take() else { return Ok(None) };
        while let Some((waiting, _)) = self.waiting.pop_if(|(_, top)| top.wins_over(strength)) {
            left = complete(waiting, left)?;
        }
        Ok(Some(left))
    }

    /// The operand that a block of further operators continues.
    pub(super) fn take_applied(&mut self) -> Checked<Option<Tree>> {
        self.take_left(APPLICATION)
    }

    /// What comes next is an argument, if an operand came before it.
    fn start_operand(&mut self, span: Span, is_spaced: bool) -> Checked<()> {
        if let Some(function) = self.take_left(APPLICATION)? {
            if !is_spaced {
                return error(span, "A space is needed between a function and its argument.");
            }
            self.waiting.push((Waiting::Application(function), APPLICATION));
        }
        Ok(())
    }

    pub(super) fn operand(&mut self, tree: Tree, is_spaced: bool) -> Checked<()> {
        self.start_operand(tree.span, is_spaced)?;
        self.operand = Some(tree);
        Ok(())
    }

    pub(super) fn prefix(&mut self, name: Name, is_spaced: bool, is_tight: bool) -> Checked<()> {
        self.start_operand(name.span, is_spaced)?;
        let is_on_values = &*name.text == "-";
        let strength = Strength { level: PREFIX_LEVEL, is_tight, is_on_values, groups_right: true };
        self.waiting.push((Waiting::Prefix(name), strength));
        Ok(())
    }

    /// `.name`. With a space only before the dot, it starts an argument.
    pub(super) fn method(
        &mut self,
        dot: Span,
        name: Name,
        [before, after]: [bool; 2],
    ) -> Checked<()> {
        if before && !after {
            self.start_operand(dot, true)?;
        }
        let receiver =
            self.take_left(Strength::of(".", !before))?.map_or_else(|| blank_at(dot.start), Ok)?;
        self.operand =
            Some(Tree::new(join(receiver.span, name.span), Kind::Method(receiver, name))?);
        Ok(())
    }

    /// `...` ends the call before it.
    fn hold_defaults(&mut self, dots: Span, is_spaced: bool) -> Checked<()> {
        let Some(call) = self.take_left(Strength { is_tight: !is_spaced, ..APPLICATION })? else {
            return error(dots, "`...` needs a function before it.");
        };
        self.operand = Some(Tree::new(join(call.span, dots), Kind::Held(call))?);
        Ok(())
    }

    /// Any other operator. `space_after` is `None` if nothing comes after it.
    pub(super) fn operator(
        &mut self,
        name: Name,
        space_before: bool,
        space_after: Option<bool>,
    ) -> Checked<()> {
        let symbol = &*name.text;
        let is_punctuation = matches!(symbol, "=" | "->" | ":");
        let has_left = self.has_operand() && !(space_before && space_after == Some(false));
        let ends_word = has_left && !space_before && space_after == Some(true);
        let has_right = space_after.is_some() && (is_punctuation || !ends_word);
        match symbol {
            "-" | "~" if !has_left && space_after == Some(false) => {
                return self.prefix(name, space_before, true);
            }
            "..." => return self.hold_defaults(name.span, space_before),
            _ if symbol.starts_with(['.', ',', '~']) => {
                return error(name.span, format!("Unexpected `{symbol}`."));
            }
            _ if is_punctuation && !(has_left && has_right) => {
                let side =
                    if has_left { "after it" } else { "before it, spaced like what comes after" };
                return error(name.span, format!("`{symbol}` needs something {side}."));
            }
            _ if !has_left => self.start_operand(name.span, space_before)?,
            _ => {}
        }
        let left = self.take_left(Strength::of(symbol, !space_before))?;
        let left = left.map_or_else(|| blank_at(name.span.start), Ok)?;
        if has_right {
            let strength = Strength::of(symbol, space_after == Some(false));
            self.waiting.push((Waiting::Infix(left, name), strength));
        } else {
            let right = blank_at(name.span.end)?;
            self.operand = Some(complete(Waiting::Infix(left, name), right)?);
        }
        Ok(())
    }

    /// The whole expression. `place` is blamed if there is none.
    pub(super) fn finish(self, place: Span) -> Checked<Tree> {
        let Some(last) = self.operand else {
            return error(place, "An expression is missing here.");
        };
        self.waiting.into_iter().try_rfold(last, |right, (waiting, _)| complete(waiting, right))
    }
}

fn complete(waiting: Waiting, right: Tree) -> Checked<Tree> {
    let (Waiting::Application(Tree { span, .. })
    | Waiting::Infix(Tree { span, .. }, _)
    | Waiting::Prefix(Name { span, .. })) = waiting;
    let span = join(span, right.span);
    let kind = match waiting {
        Waiting::Application(function) if matches!(*function.kind, Kind::Apply(..)) => {
            let mut kind = *function.kind;
            if let Kind::Apply(_, arguments) = &mut kind {
                if arguments.len() == MOST_ARGUMENTS {
                    let why = format!("A call can have at most {MOST_ARGUMENTS} arguments.");
                    return error(right.span, why);
                }
                arguments.push(right);
            }
            kind
        }
        Waiting::Application(function) => Kind::Apply(function, vec![right]),
        Waiting::Infix(left, name) => match &*name.text {
            "=" => Kind::Named(left, right),
            ":" => Kind::Typed(left, right),
            "->" => Kind::Arrow(left, right),
            _ => Kind::Operator(left, name, right),
        },
        Waiting::Prefix(name) => match &*name.text {
            "-" => Kind::Method(right, Name::new("negate", name.span)),
            "~" => Kind::Suspended(right),
            _ => Kind::TailCall(right),
        },
    };
    Tree::new(span, kind)
}

/// The literal that a minus directly before this one makes.
pub(super) fn negative(literal: &Literal) -> Option<Literal> {
    match literal {
        Literal::Integer { digits, radix } => {
            Some(Literal::Integer { digits: format!("-{digits}"), radix: *radix })
        }
        Literal::Float(float) => Some(Literal::Float(-float)),
        Literal::Text(_) => None,
    }
}
