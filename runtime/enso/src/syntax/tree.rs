//! What the parser makes. As in Enso, parameters, types and patterns are parsed as expressions,
//! and told apart by where they stand.

use std::rc::Rc;
use std::sync::Arc;

use seaglass_engine::Span;

use super::{Checked, MOST_DEPTH, too_deep};

#[derive(Clone)]
pub(crate) struct Name {
    pub(crate) text: Arc<str>,
    pub(crate) span: Span,
}

impl Name {
    pub(crate) fn new(text: &str, span: Span) -> Self {
        Self { text: text.into(), span }
    }

    /// Whether it is the name of a type, a constructor or a module.
    pub(crate) fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }
}

#[derive(Clone)]
pub(crate) enum Literal {
    /// The digits may start with a minus.
    Integer {
        digits: String,
        radix: u32,
    },
    Float(f64),
    Text(String),
}

pub(crate) struct Tree {
    pub(crate) span: Span,
    pub(crate) kind: Box<Kind>,
    depth: usize,
}

pub(crate) enum Kind {
    Name(Name),
    /// `_`, or the operand that a section lacks.
    Blank,
    Literal(Literal),
    /// `..Name`
    Autoscope(Name),
    /// `@Builtin_Method "name"`
    Builtin(String),
    /// `(a)`
    Group(Tree),
    Vector(Vec<Tree>),
    /// `f a b`
    Apply(Tree, Vec<Tree>),
    /// `a.name`, and also `-a`.
    Method(Tree, Name),
    Operator(Tree, Name, Tree),
    /// `~a`
    Suspended(Tree),
    /// `@Tail_Call a`
    TailCall(Tree),
    /// `f a ...`
    Held(Tree),
    /// `a = b`
    Named(Tree, Tree),
    /// `a : b`
    Typed(Tree, Tree),
    /// `a -> b`
    Arrow(Tree, Tree),
    /// The condition, and one or two branches.
    If(Tree, Vec<Tree>),
    /// The subject, and each branch's pattern and body.
    Case(Tree, Vec<[Tree; 2]>),
    Block(Vec<Statement>),
}

pub(crate) enum Statement {
    Expression(Tree),
    Definition(Definition),
}

/// `name parameters = body`, which with no parameters may be a plain variable.
pub(crate) struct Definition {
    pub(crate) span: Span,
    /// The type of an extension method, with any modules before it.
    pub(crate) owner: Vec<Name>,
    /// It may be `_`.
    pub(crate) name: Name,
    pub(crate) parameters: Vec<Tree>,
    pub(crate) result: Option<Tree>,
    pub(crate) body: Tree,
}

pub(crate) enum Declaration {
    Import(Import),
    Type(TypeDeclaration),
    Method(Rc<Definition>),
}

pub(crate) struct Import {
    pub(crate) path: Vec<Name>,
    pub(crate) names: Imported,
}

pub(crate) enum Imported {
    /// `import a.B`, which may end in `as C`.
    Last {
        alias: Option<Name>,
    },
    All {
        hiding: Vec<Name>,
    },
    Only(Vec<Name>),
}

pub(crate) struct TypeDeclaration {
    pub(crate) name: Name,
    pub(crate) parameters: Vec<Name>,
    pub(crate) constructors: Vec<Rc<ConstructorDeclaration>>,
    pub(crate) methods: Vec<Rc<Definition>>,
}

pub(crate) struct ConstructorDeclaration {
    pub(crate) span: Span,
    pub(crate) name: Name,
    pub(crate) fields: Vec<Tree>,
}

impl Tree {
    pub(super) fn new(span: Span, kind: Kind) -> Checked<Self> {
        let depth = 1 + kind.depth();
        if depth > MOST_DEPTH {
            return too_deep(span);
        }
        Ok(Self { span, kind: Box::new(kind), depth })
    }

    /// What is inside any brackets.
    pub(crate) fn ungrouped(&self) -> &Self {
        if let Kind::Group(inner) = &*self.kind { inner.ungrouped() } else { self }
    }

    /// Whether it is the operand that a section lacks.
    pub(crate) fn is_implied(&self) -> bool {
        self.span.start == self.span.end
    }

    /// The name that it is, or that it ends in.
    pub(crate) fn last_name(&self) -> Option<&Name> {
        if let Kind::Name(name) | Kind::Method(_, name) = &*self.kind { Some(name) } else { None }
    }
}

fn deepest<'tree>(trees: impl IntoIterator<Item = &'tree Tree>) -> usize {
    trees.into_iter().map(|tree| tree.depth).max().unwrap_or(0)
}

impl Kind {
    fn depth(&self) -> usize {
        match self {
            Self::Name(_)
            | Self::Blank
            | Self::Literal(_)
            | Self::Autoscope(_)
            | Self::Builtin(_) => 0,
            Self::Group(inner)
            | Self::Method(inner, _)
            | Self::Suspended(inner)
            | Self::Held(inner)
            | Self::TailCall(inner) => inner.depth,
            Self::Operator(left, _, right)
            | Self::Named(left, right)
            | Self::Typed(left, right)
            | Self::Arrow(left, right) => deepest([left, right]),
            Self::Vector(items) => deepest(items),
            Self::Apply(first, rest) | Self::If(first, rest) => first.depth.max(deepest(rest)),
            Self::Case(subject, branches) => subject.depth.max(deepest(branches.iter().flatten())),
            Self::Block(statements) => statements.iter().map(Statement::depth).max().unwrap_or(0),
        }
    }
}

impl Statement {
    fn depth(&self) -> usize {
        match self {
            Self::Expression(tree) => tree.depth,
            Self::Definition(Definition { parameters, result, body, .. }) => {
                deepest(parameters.iter().chain(result).chain([body]))
            }
        }
    }
}
