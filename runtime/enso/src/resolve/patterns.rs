//! Types in checks, and the patterns of a `case`.

use std::rc::Rc;

use seaglass_engine::Span;

use super::scopes::Resolver;
use crate::program::{Branch, Check, Constant, Form, Global, Pattern, Test, TypeId, Variable};
use crate::syntax::tree::{Kind, Name, Tree};
use crate::syntax::{Checked, MOST_DEPTH, error, join, outside_core, too_deep};

/// A branch whose pattern is being taken apart.
struct OpenBranch {
    scope: Span,
    tests: Vec<Test>,
    variables: Vec<Rc<Variable>>,
}

impl Resolver<'_> {
    /// `None` if any value passes.
    pub(super) fn check(&self, tree: &Tree, subject: String) -> Checked<Option<Rc<Check>>> {
        let types = self.types(tree)?;
        Ok((!types.contains(&TypeId::ANY)).then(|| Rc::new(Check { types: types.into(), subject })))
    }

    /// The types of which a value must have one.
    fn types(&self, tree: &Tree) -> Checked<Vec<TypeId>> {
        match &*tree.kind {
            Kind::Group(first) | Kind::Apply(first, _) => self.types(first),
            Kind::Arrow(..) => Ok(vec![TypeId::FUNCTION]),
            Kind::Operator(left, name, right) => match &*name.text {
                "|" => Ok([self.types(left)?, self.types(right)?].concat()),
                "!" => self.types(left),
                "&" => outside_core(tree.span, "An intersection of types"),
                _ => error(tree.span, "Expected a type."),
            },
            Kind::Name(name) if self.is_type_parameter(name) => Ok(vec![TypeId::ANY]),
            _ => match self.global(tree)? {
                Some(Global::Type(id)) => Ok(vec![id]),
                Some(Global::Namespace) => self.outside_core(tree),
                _ => error(tree.span, "Expected a type."),
            },
        }
    }

    fn is_type_parameter(&self, name: &Name) -> bool {
        self.context.type_parameters.iter().any(|parameter| parameter.text == name.text)
    }

    pub(super) fn case(&mut self, subject: &Tree, branches: &[[Tree; 2]]) -> Checked<Form> {
        let subject = self.expression(subject)?;
        self.function().has_statements = true;
        let variable = self.new_local(Variable::hidden());
        let branches = branches
            .iter()
            .map(|[pattern, body]| self.in_scope(|this| this.branch(&variable, pattern, body)));
        Ok(Form::Case { subject, branches: branches.collect::<Checked<_>>()?, variable })
    }

    fn branch(&mut self, subject: &Rc<Variable>, pattern: &Tree, body: &Tree) -> Checked<Branch> {
        let scope = join(pattern.span, body.span);
        let mut branch = OpenBranch { scope, tests: Vec::new(), variables: Vec::new() };
        self.pattern(&mut branch, subject, pattern)?;
        self.pattern_depth += branch.tests.len();
        if self.pattern_depth > MOST_DEPTH {
            return too_deep(pattern.span);
        }
        let body = self.expression(body)?.into_statement();
        self.pattern_depth -= branch.tests.len();
        Ok(Branch { span: scope, tests: branch.tests, variables: branch.variables, body })
    }

    fn pattern_variable(
        &mut self,
        branch: &mut OpenBranch,
        name: Option<&Name>,
    ) -> Checked<Rc<Variable>> {
        let named = |name: &Name| Variable::plain(name, branch.scope);
        let variable = self.new_local(name.map_or_else(Variable::hidden, named));
        name.map_or(Ok(()), |name| self.declare(name, &variable))?;
        branch.variables.push(Rc::clone(&variable));
        Ok(variable)
    }

    fn pattern(
        &mut self,
        branch: &mut OpenBranch,
        subject: &Rc<Variable>,
        tree: &Tree,
    ) -> Checked<()> {
        let tree = tree.ungrouped();
        let test = |pattern| Test { span: tree.span, subject: Rc::clone(subject), pattern };
        let pattern = match &*tree.kind {
            Kind::Blank => return Ok(()),
            Kind::Literal(literal) => Pattern::Constant(Constant::Literal(literal.clone())),
            Kind::Name(name) if !name.is_capitalised() => {
                Pattern::Bind(self.pattern_variable(branch, Some(name))?)
            }
            Kind::Typed(inner, types) => {
                branch.tests.push(test(Pattern::Instance(self.types(types)?.into())));
                return self.pattern(branch, subject, inner);
            }
            Kind::Apply(head, fields) => {
                return self.constructor_pattern(branch, test, head, fields);
            }
            _ => return self.constructor_pattern(branch, test, tree, &[]),
        };
        branch.tests.push(test(pattern));
        Ok(())
    }

    fn constructor_pattern(
        &mut self,
        branch: &mut OpenBranch,
        test: impl FnOnce(Pattern) -> Test,
        head: &Tree,
        fields: &[Tree],
    ) -> Checked<()> {
        let id = match self.global(head)? {
            Some(Global::Constructor(id)) => id,
            Some(Global::Type(id)) if fields.is_empty() => {
                branch.tests.push(test(Pattern::Constant(Constant::Type(id))));
                return Ok(());
            }
            Some(Global::Namespace) => return self.outside_core(head),
            _ => return error(head.span, "Expected a constructor, a literal, a name or `_`."),
        };
        let (name, expected, found) =
            (&self.program[id].name, self.program.fields(id).len(), fields.len());
        if expected != found {
            let message =
                format!("Cannot match on `{name}` using {found} fields (expecting {expected}).");
            return error(head.span, message);
        }
        let mut variables = Vec::new();
        let mut nested = Vec::new();
        for field in fields.iter().map(Tree::ungrouped) {
            variables.push(match &*field.kind {
                Kind::Blank => None,
                Kind::Name(name) if !name.is_capitalised() => {
                    Some(self.pattern_variable(branch, Some(name))?)
                }
                _ => {
                    let variable = self.pattern_variable(branch, None)?;
                    nested.push((Rc::clone(&variable), field));
                    Some(variable)
                }
            });
        }
        branch.tests.push(test(match fields {
            [] => Pattern::Constant(Constant::Atom(id)),
            _ => Pattern::Constructor(id, variables),
        }));
        nested.iter().try_for_each(|(variable, field)| self.pattern(branch, variable, field))
    }
}
