//! The syntax tree. It is at most [`MAX_DEPTH`](super::MAX_DEPTH) levels deep.

/// A range of byte offsets into the source text.
pub(crate) type Span = std::ops::Range<usize>;

#[derive(Debug)]
pub(crate) struct Function {
    pub(crate) name: String,
    /// From the name to the closing brace.
    pub(crate) span: Span,
    pub(crate) parameters: Vec<Parameter>,
    /// The name of every slot, in the order of `stacktrace()`: the parameters, then the locals of
    /// each block, outer before nested. A name may occur twice.
    pub(crate) variables: Vec<Variable>,
    pub(crate) body: Block,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    /// Each parameter has a slot of its own, even one whose name is repeated.
    pub(crate) slot: usize,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    /// The block that it is visible in, or for a parameter the whole function.
    pub(crate) scope: Span,
}

#[derive(Debug)]
pub(crate) struct Block {
    pub(crate) statements: Vec<Statement>,
    /// Includes the braces.
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Statement {
    pub(crate) kind: StatementKind,
    /// Includes the final `;` or `}`.
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum StatementKind {
    While { condition: Expression, body: Block },
    If { condition: Expression, then_block: Block, else_block: Option<Block> },
    Break,
    Continue,
    Return(Option<Expression>),
    Debugger,
    Expression(Expression),
}

#[derive(Debug)]
pub(crate) struct Expression {
    pub(crate) kind: ExpressionKind,
    /// Starts with the leftmost operand, which is where a type error is placed.
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum ExpressionKind {
    /// Decimal digits, of any length.
    Number(String),
    /// The text between the quotes.
    String(String),
    /// A read of a slot.
    Local(usize),
    /// The function of this name, defined or not.
    Global(String),
    Parenthesized(Box<Expression>),
    Binary {
        operator: Operator,
        left: Box<Expression>,
        right: Box<Expression>,
    },
    Call {
        callee: Box<Expression>,
        arguments: Vec<Expression>,
    },
    /// `receiver[key]`, or `receiver.key`, whose key is a string that spans the name.
    ReadProperty {
        receiver: Box<Expression>,
        key: Box<Expression>,
    },
    WriteProperty {
        receiver: Box<Expression>,
        key: Box<Expression>,
        value: Box<Expression>,
    },
    WriteLocal {
        slot: usize,
        value: Box<Expression>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Expression {
    /// Visits this expression and then all those within it, in the order of the text.
    pub(super) fn walk(&mut self, visit: &mut impl FnMut(&mut Self)) {
        use ExpressionKind as Kind;
        visit(self);
        match &mut self.kind {
            Kind::Number(_) | Kind::String(_) | Kind::Local(_) | Kind::Global(_) => {}
            Kind::Parenthesized(inner) | Kind::WriteLocal { value: inner, .. } => inner.walk(visit),
            Kind::Binary { left, right, .. }
            | Kind::ReadProperty { receiver: left, key: right } => {
                left.walk(visit);
                right.walk(visit);
            }
            Kind::Call { callee, arguments } => {
                callee.walk(visit);
                arguments.iter_mut().for_each(|argument| argument.walk(visit));
            }
            Kind::WriteProperty { receiver, key, value } => {
                receiver.walk(visit);
                key.walk(visit);
                value.walk(visit);
            }
        }
    }
}
