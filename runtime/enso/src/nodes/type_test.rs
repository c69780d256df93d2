//! Whether a value has a type. The answer is cached for each class of value, so in compiled code
//! it is the test of a tag or a shape, or nothing at all.

use std::rc::Rc;

use seaglass_engine::{
    Class, Description, Effects, Engine, Flow, Kinds, Machine, RuntimeFunction, SlowPath, Switch,
    Value,
};

use crate::program::{Check, TypeId};
use crate::world::World;

static IS_INSTANCE: RuntimeFunction<2> = RuntimeFunction::new(
    "isValueOfType",
    Effects::Pure,
    Kinds::BOOLEAN,
    |engine, [value, check]| {
        let world = World::of(engine);
        Ok(Value::boolean(
            world.is_instance(&world.sort_of(value), &world.registered_check(check).types),
        ))
    },
);

static COERCE: RuntimeFunction<2> = RuntimeFunction::new(
    "checkType",
    Effects::Reenters,
    Kinds::PRESENT,
    |engine, [value, check]| {
        let world = World::of(engine);
        world.coerce(engine, value, &world.registered_check(check))
    },
);

pub(super) struct TypeTest {
    types: Rc<[TypeId]>,
    /// What the runtime knows the check by.
    number: Value,
    verdicts: Switch<Verdict>,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Instance,
    /// Such as a dataflow error or a hole, which pass every check.
    Exempt,
    SmallIntegerForFloat,
    Other,
}

impl TypeTest {
    pub(super) fn new(world: &World, check: &Rc<Check>) -> Self {
        Self {
            types: Rc::clone(&check.types),
            number: world.register_check(check),
            verdicts: Switch::default(),
        }
    }

    fn verdict(&self, engine: &Engine, class: Class) -> Verdict {
        let world = World::of(engine);
        let sort = world.sort(class);
        if world.is_instance(&sort, &self.types) {
            Verdict::Instance
        } else if world.passes(&sort, &self.types) {
            Verdict::Exempt
        } else if class == Class::Kind(Kinds::SMALL) && self.types.contains(&TypeId::FLOAT) {
            Verdict::SmallIntegerForFloat
        } else {
            Verdict::Other
        }
    }

    /// A Boolean.
    #[track_caller]
    pub(super) fn is_instance<M: Machine>(&self, m: &mut M, value: M::Value) -> Flow<M> {
        m.inline(|m| {
            let number = m.constant(self.number);
            m.switch(
                value,
                &self.verdicts,
                |engine, class| Some(self.verdict(engine, class)),
                |m, &verdict| Ok(m.constant(Value::boolean(verdict == Verdict::Instance))),
                |m| m.call_slow_path(SlowPath::TooManyShapes, &IS_INSTANCE, [value, number]),
            )
        })
    }

    /// The value, as one of the type. It panics if that cannot be.
    #[track_caller]
    pub(super) fn check<M: Machine>(&self, m: &mut M, value: M::Value) -> Flow<M> {
        m.inline(|m| {
            let number = m.constant(self.number);
            let general = |m: &mut M| m.call_runtime(&COERCE, [value, number]);
            let cached = |m: &mut M, verdict: &Verdict| match verdict {
                Verdict::Instance | Verdict::Exempt => Ok(value),
                Verdict::SmallIntegerForFloat => {
                    let integer = m.untag(value);
                    let float = m.to_float(integer);
                    Ok(m.box_float(float))
                }
                Verdict::Other => general(m),
            };
            let look_up = |engine: &Engine, class| {
                let world = World::of(engine);
                // An autoscoped constructor is a function, but is resolved first if it can be.
                let is_resolved = world.scope_for(&world.sort(class), &self.types).is_some();
                Some(if is_resolved { Verdict::Other } else { self.verdict(engine, class) })
            };
            m.switch(value, &self.verdicts, look_up, cached, general)
        })
    }

    pub(super) fn describe(&self, description: &mut Description<'_>) {
        description.switch("verdicts", &self.verdicts);
    }
}
