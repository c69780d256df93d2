//! `case subject of`.
//!
//! Each branch is a nest of tests with its body inside. A test that fails just returns, and the
//! next branch is tried. A body leaves the whole `case` with its value.

use seaglass_engine::{
    BranchProfile, Child, Description, Engine, Exit, Flow, GuestError, Machine, Node, Value,
};

use crate::world::{World, family};

const MATCHED: Exit = Exit(0);

pub(crate) struct Case {
    subject: Child,
    /// Where the tests find the subject.
    slot: usize,
    branches: Vec<Child>,
    /// The branch that matches anything, which ends them.
    catch_all: Option<Child>,
    /// The slots that the patterns write, which are emptied afterwards.
    pattern_slots: Vec<usize>,
    is_error: BranchProfile,
}

impl Case {
    pub(crate) fn new(
        subject: Child,
        slot: usize,
        branches: Vec<Child>,
        catch_all: Option<Child>,
        pattern_slots: Vec<usize>,
    ) -> Self {
        Self {
            subject,
            slot,
            branches,
            catch_all,
            pattern_slots,
            is_error: BranchProfile::default(),
        }
    }
}

impl Node for Case {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let subject = m.execute(&self.subject)?;
        m.write_local(self.slot, subject);
        let result = m.catch(MATCHED, |m| {
            for branch in &self.branches {
                m.perform(branch)?;
            }
            // A dataflow error fails every test, so it is only looked for now.
            let is_error = m.is_family(subject, family::ERROR);
            m.branch(
                is_error,
                &self.is_error,
                |_| Ok(subject),
                |m| match &self.catch_all {
                    Some(branch) => m.execute(branch),
                    None => m.fail([subject], inexhaustive),
                },
            )
        })?;
        self.pattern_slots.iter().for_each(|&slot| m.clear_local(slot));
        Ok(result)
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("scrutinee", &self.subject).children("branches", &self.branches);
        if let Some(branch) = &self.catch_all {
            description.child("catchAll", branch);
        }
    }
}

fn inexhaustive(engine: &Engine, subject: [Value; 1]) -> GuestError {
    let world = World::of(engine);
    world.panic(engine, world.library_atom(engine, "Inexhaustive_Pattern_Match", &subject))
}

/// The inside of a branch, once all its tests have passed.
pub(crate) struct Matched {
    /// Pairs of slots: a variable of the pattern, and where its value is.
    pub(crate) copies: Vec<[usize; 2]>,
    /// These only let tools see the pattern's variables arrive.
    pub(crate) variables: Vec<Child>,
    pub(crate) body: Child,
}

impl Node for Matched {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        for &[variable, source] in &self.copies {
            let value = m.read_local(source);
            m.write_local(variable, value);
        }
        for variable in &self.variables {
            m.perform(variable)?;
        }
        let value = m.execute(&self.body)?;
        m.leave(MATCHED, value)
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.children("variables", &self.variables).child("body", &self.body);
    }
}
