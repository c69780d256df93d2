//! Operations that go the way that an inline cache says. Way 0 is the miss, and way *n* + 1 belongs
//! to the entry with the index *n*.

use seaglass_compiler::{Comparison, NodeId, Op, Reason, Stamp};
use seaglass_heap::{Family, Kinds, ShapeId};

use super::control::{Case, Test};
use super::{Evaluator, Reached, Unreachable};
use crate::{Class, Engine, InlineCache, Switch};

impl Evaluator {
    pub(super) fn switch_on_class<T>(
        &mut self,
        value: NodeId,
        cache: &Switch<T>,
        look_up: impl FnOnce(&Engine, Class) -> Option<T>,
        hit: impl Fn(&mut Self, &T) -> Reached,
        miss: impl FnOnce(&mut Self) -> Reached,
    ) -> Reached {
        if let Some(class) = self.known_class(value) {
            return match cache.find_or_add(class, || look_up(&self.engine, class)) {
                Some(entry) => self.as_one(|this| {
                    this.way(entry.owner + 1, |this| hit(this, cache.content(entry.owner)))
                }),
                None => self.as_one(|this| this.way(0, miss)),
            };
        }
        let seen = cache.seen();
        let cases = seen.iter().map(|(_, classes, count)| Case {
            test: self.is_of_any(value, classes),
            count: *count,
        });
        let cases: Vec<Case> = cases.collect();
        let contents: Vec<_> =
            seen.iter().map(|&(owner, ..)| (owner, cache.content(owner))).collect();
        self.by_cases(&cases, &contents, cache.misses(), hit, miss)
    }

    pub(super) fn switch_on_shape<T>(
        &mut self,
        shape: NodeId,
        cache: &InlineCache<ShapeId, T>,
        hit: impl Fn(&mut Self, &T) -> Reached,
        miss: impl FnOnce(&mut Self) -> Reached,
    ) -> Reached {
        let (entries, misses) = cache.worth_testing(self.engine.options.megamorphic_tables);
        let cases = entries.iter().map(|(_, entry)| {
            let cached = self.graph.pure(Op::Shape(self.engine.heap().shape(entry.key)), &[]);
            let test = self.test(Op::Compare(Comparison::Equal), &[shape, cached]);
            Case { test, count: entry.hits.get() }
        });
        let cases: Vec<Case> = cases.collect();
        let contents: Vec<_> =
            entries.iter().map(|&(index, entry)| (index, &entry.content)).collect();
        self.by_cases(&cases, &contents, misses, hit, miss)
    }

    /// `contents` has the index and the content of each case's entry.
    fn by_cases<T>(
        &mut self,
        cases: &[Case],
        contents: &[(usize, &T)],
        misses: u32,
        hit: impl Fn(&mut Self, &T) -> Reached,
        miss: impl FnOnce(&mut Self) -> Reached,
    ) -> Reached {
        let mut miss = Some(miss);
        let arm = |this: &mut Self, case: usize| match contents.get(case) {
            Some(&(index, content)) => this.way(index + 1, |this| hit(this, content)),
            None => this.way(0, miss.take().ok_or(Unreachable)?),
        };
        self.as_one(|this| this.dispatch(cases, misses, Reason::InlineCacheMiss, arm))
    }

    fn known_class(&self, value: NodeId) -> Option<Class> {
        match (self.graph.as_constant(value), self.graph[value].stamp) {
            (Some(constant), _) => Some(Class::of(constant)),
            (_, Stamp::Shaped(shape)) => Some(Class::Shape(shape)),
            (_, stamp) => Class::of_kinds(stamp.kinds()),
        }
    }

    /// Only shapes come in groups.
    fn is_of_any(&mut self, value: NodeId, classes: &[Class]) -> Test {
        if let [class] = classes {
            return self.is_of_class(value, *class);
        }
        let shape =
            |class: &Class| if let Class::Shape(shape) = class { Some(*shape) } else { None };
        let mut shapes: Vec<ShapeId> = classes.iter().filter_map(shape).collect();
        shapes.sort_by_key(|shape| shape.number());
        let names: Vec<String> =
            shapes.iter().map(|&id| self.engine.heap().shape(id).name().into()).collect();
        self.test(
            Op::HasShapeAmong { shapes: shapes.into(), name: names.join("|").into() },
            &[value],
        )
    }

    fn is_of_class(&mut self, value: NodeId, class: Class) -> Test {
        match class {
            Class::Shape(shape) => self.is_of_shape(value, shape),
            Class::Kind(Kinds::OBJECT) => self.is_of_family(value, Family::DYNAMIC),
            Class::Kind(kind) => self.test(Op::IsKind(kind), &[value]),
            Class::Constant(constant) => {
                let constant = self.graph.constant(constant);
                self.test(Op::Identical, &[value, constant])
            }
        }
    }

    pub(super) fn is_of_family(&mut self, value: NodeId, family: Family) -> Test {
        let name = self.engine.language().family_name(family);
        let name = name.map_or_else(|| family.to_string().into(), Into::into);
        self.test(Op::IsFamily { family, name }, &[value])
    }

    pub(super) fn is_of_shape(&mut self, value: NodeId, shape: ShapeId) -> Test {
        assert!(shape.is_fixed(), "an object's shape changes, so only `by_shape` can test it");
        let name = self.engine.heap().shape(shape).name().into();
        self.test(Op::HasShape { shape, name }, &[value])
    }
}
