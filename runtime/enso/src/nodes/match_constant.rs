//! A pattern that is a literal, a type, or a constructor without fields.

use seaglass_engine::{BranchProfile, Child, Description, Flow, Machine, Node, Value};

use crate::builtins::Rust;

pub(crate) struct MatchConstant {
    subject: usize,
    constant: Child,
    /// For a text, a float or a big integer, which an equal one need not be the same word as.
    by_content: Option<Rust>,
    then: Child,
    matches: BranchProfile,
}

impl MatchConstant {
    pub(crate) fn new(subject: usize, constant: Child, is_one_word: bool, then: Child) -> Self {
        let by_content = (!is_one_word).then(|| Rust::named("Meta.is_same_object"));
        Self { subject, constant, by_content, then, matches: BranchProfile::default() }
    }
}

impl Node for MatchConstant {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let both = [m.read_local(self.subject), m.execute(&self.constant)?];
        let [found, wanted] = match self.by_content {
            None => both,
            Some(same) => [same.call(m, |index| both[index])?, m.constant(Value::TRUE)],
        };
        let matches = m.identical(found, wanted);
        m.branch(matches, &self.matches, |m| m.execute(&self.then), |m| Ok(m.constant(Value::NULL)))
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("constant", &self.constant).child("then", &self.then);
        description.branch("matches", &self.matches);
    }
}
