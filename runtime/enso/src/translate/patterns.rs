//! A `case`, and the tests of its branches.

use std::rc::Rc;

use seaglass_engine::{Child, Span, Tags};

use super::Translator;
use crate::nodes;
use crate::program::{Branch, Constant, Expression, Pattern, Test, Variable};

fn matches_anything(branch: &Branch) -> bool {
    branch.tests.iter().all(|test| matches!(test.pattern, Pattern::Bind(_)))
}

impl Translator<'_, '_> {
    pub(super) fn case(
        &mut self,
        subject: &Expression,
        variable: &Rc<Variable>,
        all: &[Branch],
        is_last: bool,
    ) -> nodes::Case {
        let subject = self.expression(subject, false);
        let tested = all.iter().take_while(|branch| !matches_anything(branch));
        let branches: Vec<Child> = tested.map(|branch| self.branch(branch, is_last)).collect();
        let catch_all = all.get(branches.len()).map(|branch| self.branch(branch, is_last));
        let written = all.iter().flat_map(|branch| &branch.variables).chain([variable]);
        let slots = self.slots_to_empty(written, is_last);
        nodes::Case::new(subject, self.frame.slot(variable), branches, catch_all, slots)
    }

    fn branch(&mut self, branch: &Branch, is_last: bool) -> Child {
        let span = branch.span;
        let copies = branch.tests.iter().filter_map(|test| match &test.pattern {
            Pattern::Bind(variable) => {
                Some([variable, &test.subject].map(|each| self.frame.slot(each)))
            }
            _ => None,
        });
        let copies = copies.collect();

        let variables = branch.variables.iter().filter_map(|each| self.arrival(each)).collect();
        let body = self.expression(&branch.body, is_last);
        // With a tag, the pattern's text counts when a tool asks whether code has changed.
        let matched = self.add(nodes::Matched { copies, variables, body }, span, Tags::EXPRESSION);
        branch.tests.iter().rfold(matched, |then, test| self.test(test, then, span))
    }

    /// `span` is that of the whole branch.
    fn test(&mut self, test: &Test, then: Child, span: Span) -> Child {
        let (engine, subject) = (self.engine, self.frame.slot(&test.subject));
        match &test.pattern {
            Pattern::Bind(_) => then,
            Pattern::Instance(types) => self.add(
                nodes::MatchType::new(self.world, subject, types, then),
                span,
                Tags::empty(),
            ),
            Pattern::Constructor(id, fields) => {
                let slots =
                    fields.iter().map(|field| field.as_ref().map(|each| self.frame.slot(each)));
                let node =
                    nodes::MatchConstructor::new(engine, subject, *id, slots, test.span, then);
                self.add(node, span, Tags::empty())
            }
            Pattern::Constant(constant) => {
                let value = self.world.constant(engine, constant);
                let is_one_word = !matches!(constant, Constant::Literal(_))
                    || value.is_ok_and(|value| value.is_small());
                let constant = self.literal(value, test.span, Tags::empty());
                self.add(
                    nodes::MatchConstant::new(subject, constant, is_one_word, then),
                    span,
                    Tags::empty(),
                )
            }
        }
    }
}
