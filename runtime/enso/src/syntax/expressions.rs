//! The items of a line, as one expression.

use seaglass_engine::Span;

use super::operators::{Yard, negative};
use super::token::{Item, Line, Token, span_of, words};
use super::tree::{Kind, Literal, Name, Tree};
use super::{Checked, MOST_DEPTH, error, join, outside_core, too_deep};

/// Makes a tree of a block's lines. Statements hold expressions and expressions hold blocks.
pub(super) type BlockParser = fn(&[Line<'_>], Span, Nesting) -> Checked<Tree>;

/// What the parser of an inner expression takes over from the outer one.
#[derive(Clone, Copy)]
pub(super) struct Nesting {
    pub(super) depth: usize,
    pub(super) block: BlockParser,
}

impl Nesting {
    /// All of `items`. `place` is blamed if there are none.
    pub(super) fn expression(self, items: &[Item<'_>], place: Span) -> Checked<Tree> {
        self.continuing(Yard::default(), items, place)
    }

    fn continuing(self, yard: Yard, items: &[Item<'_>], place: Span) -> Checked<Tree> {
        let mut cursor = Cursor { items, nesting: self };
        let tree = cursor.up_to_keyword(yard, place);
        let is_stray = tree.is_ok() || cursor.items.len() == items.len();
        let Some(stray) = cursor.items.first().filter(|next| is_stray && next.keyword().is_some())
        else {
            return tree;
        };
        let opener = if stray.keyword() == Some("of") { "case" } else { "if" };
        let word = stray.keyword().unwrap_or_default();
        error(stray.span, format!("This `{word}` belongs to no `{opener}` on its line."))
    }
}

struct Cursor<'items, 'text> {
    items: &'items [Item<'text>],
    nesting: Nesting,
}

impl<'items, 'text> Cursor<'items, 'text> {
    /// The next item, unless it ends the expression.
    fn peek(&self) -> Option<&'items Item<'text>> {
        self.items.first().filter(|next| !matches!(next.keyword(), Some("then" | "else" | "of")))
    }

    fn advance(&mut self) -> Option<&'items Item<'text>> {
        self.peek().inspect(|_| self.items = &self.items[1..])
    }

    fn skip_keyword(&mut self, word: &str) -> Option<Span> {
        let found = self.items.first().filter(|next| next.keyword() == Some(word))?;
        self.items = &self.items[1..];
        Some(found.span)
    }

    fn up_to_keyword(&mut self, mut yard: Yard, place: Span) -> Checked<Tree> {
        if self.nesting.depth == MOST_DEPTH {
            return too_deep(span_of(self.items, place));
        }
        self.nesting.depth += 1;
        while let Some(item) = self.advance() {
            self.feed(&mut yard, item)?;
        }
        self.nesting.depth -= 1;
        yard.finish(place)
    }

    fn after(&mut self, keyword: Span) -> Checked<Tree> {
        self.up_to_keyword(Yard::default(), keyword)
    }

    fn feed(&mut self, yard: &mut Yard, item: &Item<'text>) -> Checked<()> {
        let (span, nesting) = (item.span, self.nesting);
        let tree = match &item.token {
            Token::Operator("\\") => self.lambda(span)?,
            Token::Operator(symbol) => return self.operator(yard, item, symbol),
            Token::Annotation("Tail_Call") => {
                return yard.prefix(Name::new("@", span), item.is_spaced, false);
            }
            Token::Annotation(name) => match (*name, self.advance()) {
                (
                    "Builtin_Method",
                    Some(Item { token: Token::Literal(Literal::Text(name)), span: last, .. }),
                ) => Tree::new(join(span, *last), Kind::Builtin(name.clone()))?,
                _ => return outside_core(span, &format!("The annotation `@{name}`")),
            },
            Token::Keyword("if") => self.conditional(span)?,
            Token::Keyword(_) => self.case(span)?,
            Token::Name(name) => Tree::new(span, Kind::Name(Name::new(name, span)))?,
            Token::Autoscope(name) => Tree::new(span, Kind::Autoscope(Name::new(name, span)))?,
            Token::Blank => Tree::new(span, Kind::Blank)?,
            Token::Literal(literal) => Tree::new(span, Kind::Literal(literal.clone()))?,
            Token::Round(items) => Tree::new(span, Kind::Group(nesting.expression(items, span)?))?,
            Token::Square(items) => {
                let elements =
                    items.split(|item| item.is_operator(",")).filter(|_| !items.is_empty());
                let elements = elements.map(|element| nesting.expression(element, span));
                Tree::new(span, Kind::Vector(elements.collect::<Checked<_>>()?))?
            }
            Token::Block(lines) => match yard.take_applied()? {
                Some(left) => {
                    lines.iter().try_fold(left, |left, line| self.continued(left, line))?
                }
                None => (nesting.block)(lines, span, nesting)?,
            },
        };
        yard.operand(tree, item.is_spaced)
    }

    fn operator(&mut self, yard: &mut Yard, item: &Item<'text>, symbol: &str) -> Checked<()> {
        let next = self.peek();
        if symbol == "." {
            let Some((next, name)) =
                next.and_then(|next| Some((next, next.name().or(next.operator())?)))
            else {
                return error(item.span, "A dot needs the name of a method after it.");
            };
            self.advance();
            return yard.method(
                item.span,
                Name::new(name, next.span),
                [item.is_spaced, next.is_spaced],
            );
        }
        if symbol == "-"
            && (item.is_spaced || !yard.has_operand())
            && let Some(Item { token: Token::Literal(literal), span, is_spaced: false }) = next
            && let Some(literal) = negative(literal)
        {
            self.advance();
            return yard.operand(
                Tree::new(join(item.span, *span), Kind::Literal(literal))?,
                item.is_spaced,
            );
        }
        yard.operator(Name::new(symbol, item.span), item.is_spaced, next.map(|next| next.is_spaced))
    }

    /// One line of a block that goes on with the operand before it.
    fn continued(&self, left: Tree, line: &[Item<'text>]) -> Checked<Tree> {
        match line {
            [dot, Item { is_spaced: true, .. }, ..] if dot.is_operator(".") => {
                let mut yard = Yard::default();
                yard.operand(left, true)?;
                self.nesting.continuing(yard, line, dot.span)
            }
            [
                Item { token: Token::Operator(symbol), span, .. },
                Item { is_spaced: true, .. },
                ..,
            ] => {
                let right = self.nesting.expression(&line[1..], *span)?;
                let whole = join(left.span, right.span);
                Tree::new(whole, Kind::Operator(left, Name::new(symbol, *span), right))
            }
            [first, ..] if first.keyword().is_some_and(|word| word == "then" || word == "else") => {
                error(first.span, "`then` and `else` must be on the line of their `if`.")
            }
            _ => outside_core(
                span_of(line, left.span),
                "This line is indented under a complete expression. A block of arguments",
            ),
        }
    }

    fn conditional(&mut self, keyword: Span) -> Checked<Tree> {
        let condition = self.after(keyword)?;
        let Some(then) = self.skip_keyword("then") else {
            return error(keyword, "This `if` has no `then` on its line.");
        };
        let mut branches = vec![self.after(then)?];
        if let Some(otherwise) = self.skip_keyword("else") {
            branches.push(self.after(otherwise)?);
        }
        Tree::new(join(keyword, branches[branches.len() - 1].span), Kind::If(condition, branches))
    }

    fn case(&mut self, keyword: Span) -> Checked<Tree> {
        let subject = self.after(keyword)?;
        let Some(of) = self.skip_keyword("of") else {
            return error(keyword, "This `case` has no `of` on its line.");
        };
        let rest = std::mem::take(&mut self.items);
        let branches = match rest {
            [] => return error(of, "This `case` has no branches."),
            [Item { token: Token::Block(lines), .. }] => {
                lines.iter().map(|line| self.branch(line)).collect()
            }
            line => self.branch(line).map(|only| vec![only]),
        };
        Tree::new(join(keyword, span_of(rest, of)), Kind::Case(subject, branches?))
    }

    fn branch(&self, line: &[Item<'text>]) -> Checked<[Tree; 2]> {
        let Some(arrow) = line.iter().position(|item| item.is_operator("->")) else {
            return error(line[0].span, "A branch of a `case` is written `pattern -> result`.");
        };
        let side = |items| self.nesting.expression(items, line[arrow].span);
        Ok([side(&line[..arrow])?, side(&line[arrow + 1..])?])
    }

    /// `\a b -> body`
    fn lambda(&mut self, backslash: Span) -> Checked<Tree> {
        let Some(arrow) = self.items.iter().position(|item| item.is_operator("->")) else {
            return error(backslash, "This lambda has no `->`.");
        };
        let (parameters, rest) = self.items.split_at(arrow);
        self.items = &rest[1..];
        let body = self.after(rest[0].span)?;
        let parameters: Vec<_> = words(parameters).collect();
        parameters.iter().enumerate().try_rfold(body, |body, (index, word)| {
            let parameter = self.nesting.expression(word, backslash)?;
            let start = if index == 0 { backslash } else { parameter.span };
            Tree::new(join(start, body.span), Kind::Arrow(parameter, body))
        })
    }
}
