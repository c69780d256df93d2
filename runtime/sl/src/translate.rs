//! From the syntax tree to nodes that run, with the tags that tools go by.

use std::sync::Arc;

use seaglass_engine::{
    CallSite, Child, Engine, Exhausted, Exit, Key, Loop, Section, Signature, Source, Span, Tags,
    TreeBuilder, Value, Variable,
};

use crate::SimpleLanguage;
use crate::nodes::{self, Operands, Relation};
use crate::syntax::tree::{
    Block, Expression, ExpressionKind, Function, Operator, Statement, StatementKind,
};

/// Gives the function of this name the code. The syntax is kept, to build split copies from.
pub(crate) fn define(engine: &Engine, source: &Arc<Source>, function: Function) {
    let variables =
        function.variables.iter().map(|each| Variable::new(&*each.name, each.scope.clone().into()));
    let section = Section { source: Arc::clone(source), span: function.span.clone().into() };
    let signature = Signature::new(
        &*function.name,
        Some(section),
        function.parameters.len(),
        variables.collect(),
    );
    let variables = signature.variables.clone();
    engine.define(signature, move |builder| {
        Translator { builder, variables: &variables, attached_at: None }.function(&function)
    });
}

/// A tool's expression, over the variables of `function`, that runs at `place`.
pub(crate) fn detached_expression(
    engine: &Engine,
    expression: &Expression,
    function: &Signature,
    place: Span,
) -> Child {
    let builder = &mut TreeBuilder::for_expression(engine);
    Translator { builder, variables: &function.variables, attached_at: Some(place) }
        .expression(expression)
}

struct Translator<'a, 'engine> {
    builder: &'a mut TreeBuilder<'engine>,
    variables: &'a [Variable],
    /// Where a frame is during a tool's calls, whose own spans are not in the function's source.
    attached_at: Option<Span>,
}

impl Translator<'_, '_> {
    fn function(&mut self, function: &Function) -> Child {
        let parameters = function
            .parameters
            .iter()
            .map(|each| self.read_local(each.slot, each.span.clone().into(), Tags::WRITE));
        let node = nodes::FunctionBody {
            parameters: parameters.collect(),
            body: self.block(&function.body),
        };
        self.builder.child(node, function.span.clone().into(), Tags::ROOT)
    }

    fn block(&mut self, block: &Block) -> Child {
        let statements =
            block.statements.iter().map(|statement| self.statement(statement)).collect();
        self.builder.child(nodes::Block { statements }, block.span.clone().into(), Tags::empty())
    }

    /// To tools, an `if` or a `while` is no statement, but its condition is.
    fn statement(&mut self, statement: &Statement) -> Child {
        let span = Span::from(statement.span.clone());
        let keyword = |word: &str| Span { end: span.start + word.len(), ..span };
        match &statement.kind {
            StatementKind::Expression(expression) => self.tagged(expression, Tags::STATEMENT),
            StatementKind::If { condition, then_block, else_block } => {
                let condition = self.condition(condition);
                let then_block = self.block(then_block);
                let else_block = else_block.as_ref().map(|block| self.block(block));
                self.builder.child(
                    nodes::If::new(condition, then_block, else_block),
                    span,
                    Tags::empty(),
                )
            }
            StatementKind::While { condition, body } => {
                let round = nodes::WhileRound::new(self.condition(condition), self.block(body));
                let rounds = Loop::new(self.builder.child(round, span, Tags::empty()));
                self.builder.child(nodes::While { rounds }, span, Tags::empty())
            }
            StatementKind::Break => self.jump(nodes::BREAK, None, keyword("break")),
            StatementKind::Continue => self.jump(nodes::CONTINUE, None, keyword("continue")),
            StatementKind::Return(None) => self.jump(nodes::RETURN, None, keyword("return")),
            StatementKind::Return(Some(value)) => {
                self.jump(nodes::RETURN, Some(value), Span { end: value.span.end, ..span })
            }
            StatementKind::Debugger => {
                let nothing = nodes::Block { statements: Vec::new() };
                self.builder.child(nothing, keyword("debugger"), Tags::STATEMENT | Tags::HALT)
            }
        }
    }

    fn jump(&mut self, exit: Exit, value: Option<&Expression>, span: Span) -> Child {
        let value = value.map(|value| self.expression(value));
        self.builder.child(nodes::Jump { exit, value }, span, Tags::STATEMENT)
    }

    fn condition(&mut self, condition: &Expression) -> Child {
        let value = self.tagged(condition, Tags::STATEMENT);
        self.builder.child(nodes::ToBoolean { value }, condition.span.clone().into(), Tags::empty())
    }

    fn expression(&mut self, expression: &Expression) -> Child {
        self.tagged(expression, Tags::empty())
    }

    fn tagged(&mut self, expression: &Expression, more_tags: Tags) -> Child {
        let span = Span::from(expression.span.clone());
        let tags = more_tags | Tags::EXPRESSION;
        let engine = self.builder.engine();
        match &expression.kind {
            ExpressionKind::Parenthesized(inner) => self.tagged(inner, more_tags),
            ExpressionKind::Number(digits) => self.literal(number(engine, digits), span, tags),
            ExpressionKind::String(text) => {
                self.literal(SimpleLanguage::of(engine).text_literal(engine, text), span, tags)
            }
            ExpressionKind::Global(name) => self.literal(Ok(engine.function(name)), span, tags),
            ExpressionKind::Local(slot) => self.read_local(*slot, span, tags | Tags::READ),
            ExpressionKind::WriteLocal { slot, value } => {
                let node = nodes::WriteLocal { slot: *slot, value: self.expression(value) };
                self.builder.variable_access(node, span, tags | Tags::WRITE, *slot)
            }
            ExpressionKind::Binary { operator, left, right } => {
                let remainder = remainder(engine, expression);
                let left = self.expression(left);
                let right = self.expression(right);
                self.binary(*operator, [left, right], remainder, span, tags)
            }
            ExpressionKind::Call { callee, arguments } => {
                let callee = self.expression(callee);
                let arguments =
                    arguments.iter().map(|argument| self.expression(argument)).collect();
                let site = CallSite::new(self.attached_at.unwrap_or(span));
                self.builder.child(
                    nodes::Invoke { callee, arguments, site },
                    span,
                    tags | Tags::CALL,
                )
            }
            ExpressionKind::ReadProperty { receiver, key } => {
                let receiver = self.expression(receiver);
                let name = property_name(key);
                let key = self.expression(key);
                match name {
                    Some(name) => self.builder.child(
                        nodes::ReadProperty::new(receiver, key, name),
                        span,
                        tags,
                    ),
                    None => self.builder.child(nodes::ReadElement::new(receiver, key), span, tags),
                }
            }
            ExpressionKind::WriteProperty { receiver, key, value } => {
                let receiver = self.expression(receiver);
                let name = property_name(key);
                let key = self.expression(key);
                match (name, self.expression(value)) {
                    (Some(name), value) => self.builder.child(
                        nodes::WriteProperty::new(receiver, key, value, name),
                        span,
                        tags,
                    ),
                    (None, value) => self.builder.child(
                        nodes::WriteElement::new(receiver, key, value),
                        span,
                        tags,
                    ),
                }
            }
        }
    }

    fn literal(&mut self, value: Result<Value, Exhausted>, span: Span, tags: Tags) -> Child {
        let value = value.map(|value| self.builder.engine().heap().root(value));
        self.builder.child(nodes::Literal { value }, span, tags)
    }

    fn read_local(&mut self, slot: usize, span: Span, tags: Tags) -> Child {
        let node = nodes::ReadLocal { slot, name: Arc::clone(&self.variables[slot].name) };
        self.builder.variable_access(node, span, tags, slot)
    }

    fn binary(
        &mut self,
        operator: Operator,
        [left, right]: [Child; 2],
        remainder: Option<nodes::Remainder>,
        span: Span,
        tags: Tags,
    ) -> Child {
        if let Operator::And | Operator::Or = operator {
            return self.builder.child(
                nodes::Logical::new(left, right, operator == Operator::Or),
                span,
                tags,
            );
        }
        let builder = &mut *self.builder;
        let operands = Operands::new(left, right);
        let negated =
            matches!(operator, Operator::NotEqual | Operator::Greater | Operator::GreaterOrEqual);
        match operator {
            Operator::Add => builder.child(nodes::Add::new(operands), span, tags),
            Operator::Subtract => {
                builder.child(nodes::Subtract::new(operands, remainder), span, tags)
            }
            Operator::Multiply => builder.child(nodes::Multiply::new(operands), span, tags),
            Operator::Divide => builder.child(nodes::Divide::new(operands), span, tags),
            Operator::Less | Operator::GreaterOrEqual => builder.child(
                nodes::Compare { operands, relation: Relation::Less, negated },
                span,
                tags,
            ),
            Operator::LessOrEqual | Operator::Greater => builder.child(
                nodes::Compare { operands, relation: Relation::LessOrEqual, negated },
                span,
                tags,
            ),
            _ => builder.child(nodes::Equal::new(operands, negated), span, tags),
        }
    }
}

fn number(engine: &Engine, digits: &str) -> Result<Value, Exhausted> {
    engine.heap().parse_integer(digits).expect("the lexer only lets digits through")
}

/// If the expression is `a - a / m * m`, where `a` is a variable and `m` a variable or a number.
fn remainder(engine: &Engine, expression: &Expression) -> Option<nodes::Remainder> {
    use ExpressionKind::{Local, Number};
    fn bare(mut expression: &Expression) -> &ExpressionKind {
        while let ExpressionKind::Parenthesized(inner) = &expression.kind {
            expression = inner;
        }
        &expression.kind
    }
    fn sides(kind: &ExpressionKind, wanted: Operator) -> Option<[&ExpressionKind; 2]> {
        let ExpressionKind::Binary { operator, left, right } = kind else { return None };
        (*operator == wanted).then(|| [bare(left), bare(right)])
    }

    let [whole, rounded] = sides(&expression.kind, Operator::Subtract)?;
    let [quotient, factor] = sides(rounded, Operator::Multiply)?;
    let [dividend, divisor] = sides(quotient, Operator::Divide)?;
    let divisor = match (divisor, factor) {
        (Local(slot), Local(same)) if slot == same => nodes::Divisor::Local(*slot),
        (Number(digits), Number(same)) if digits == same => {
            nodes::Divisor::Literal(engine.heap().root(number(engine, digits).ok()?))
        }
        _ => return None,
    };
    match (whole, dividend) {
        (Local(slot), Local(same)) if slot == same => Some(nodes::Remainder::new(*slot, divisor)),
        _ => None,
    }
}

/// The name that a key is, if it is written in the program and is not an index in disguise.
fn property_name(key: &Expression) -> Option<&str> {
    let ExpressionKind::String(text) = &key.kind else { return None };
    matches!(Key::from_text(text), Key::Name(_)).then_some(text)
}
