//! Reads a tree as what its place makes it: a parameter, an argument, or the head of a function.

use seaglass_engine::Span;

use super::tree::{ConstructorDeclaration, Definition, Kind, Name, Tree};
use super::{Checked, error};

/// A partial application is a record, and this leaves room in the largest.
const MOST_PARAMETERS: usize = 250;

/// A parameter or a field.
pub(crate) struct Parameter<'tree> {
    pub(crate) span: Span,
    /// `None` for `_`.
    pub(crate) name: Option<&'tree Name>,
    pub(crate) is_suspended: bool,
    pub(crate) check: Option<&'tree Tree>,
    pub(crate) default: Option<&'tree Tree>,
}

/// A function, with the lambdas that are directly inside it merged in.
pub(crate) struct Header<'tree> {
    pub(crate) parameters: Vec<Parameter<'tree>>,
    /// How many of them are not those of a lambda.
    pub(crate) written: usize,
    pub(crate) result: Option<&'tree Tree>,
    pub(crate) body: &'tree Tree,
}

impl Parameter<'_> {
    pub(crate) fn unnamed(span: Span) -> Self {
        Self { span, name: None, is_suspended: false, check: None, default: None }
    }
}

fn parameters<'tree>(trees: &[&'tree Tree]) -> Checked<Vec<Parameter<'tree>>> {
    match trees.get(MOST_PARAMETERS) {
        Some(extra) => {
            error(extra.span, format!("There can be at most {MOST_PARAMETERS} parameters."))
        }
        None => trees.iter().map(|tree| tree.as_parameter()).collect(),
    }
}

fn header<'tree>(
    written: &'tree [Tree],
    result: Option<&'tree Tree>,
    mut body: &'tree Tree,
) -> Checked<Header<'tree>> {
    let mut all: Vec<&Tree> = written.iter().collect();
    while let (None, Kind::Arrow(parameter, inner)) = (result, &*body.ungrouped().kind) {
        all.push(parameter);
        body = inner;
    }
    Ok(Header { parameters: parameters(&all)?, written: written.len(), result, body })
}

impl Definition {
    pub(crate) fn header(&self) -> Checked<Header<'_>> {
        header(&self.parameters, self.result.as_ref(), &self.body)
    }
}

impl ConstructorDeclaration {
    pub(crate) fn parameters(&self) -> Checked<Vec<Parameter<'_>>> {
        parameters(&self.fields.iter().collect::<Vec<_>>())
    }
}

impl Tree {
    pub(crate) fn as_lambda(&self) -> Checked<Header<'_>> {
        header(&[], None, self)
    }

    /// The name of a named argument, and the value.
    pub(crate) fn as_argument(&self) -> (Option<&Name>, &Self) {
        match &*self.ungrouped().kind {
            Kind::Named(left, value) if let Kind::Name(name) = &*left.kind => (Some(name), value),
            _ => (None, self),
        }
    }

    /// The `Name` of `..Name a b`.
    pub(crate) fn autoscoped_name(&self) -> Option<&Name> {
        match &*self.ungrouped().kind {
            Kind::Autoscope(name) => Some(name),
            Kind::Apply(callee, _) => callee.autoscoped_name(),
            _ => None,
        }
    }

    pub(super) fn as_parameter(&self) -> Checked<Parameter<'_>> {
        let mut tree = self.ungrouped();
        let mut parameter = Parameter::unnamed(self.span);
        if let Kind::Named(left, right) = &*tree.kind {
            (tree, parameter.default) = (left.ungrouped(), Some(right));
        }
        if let Kind::Typed(left, right) = &*tree.kind {
            (tree, parameter.check) = (left, Some(right));
        }
        if let Kind::Suspended(inner) = &*tree.kind {
            (tree, parameter.is_suspended) = (inner, true);
        }
        match &*tree.kind {
            Kind::Name(name) if !name.is_capitalised() => parameter.name = Some(name),
            Kind::Blank if !tree.is_implied() => {}
            _ => {
                let message = "Expected one parameter, such as `x`, `~x` or `(x : Integer = 0)`.";
                return error(self.span, message);
            }
        }
        Ok(parameter)
    }
}
