//! The state of one run: the shapes of the program's values, and the functions made of its code.
//!
//! | Enso | The engine |
//! |---|---|
//! | Integer, Text, Boolean, `Nothing`, Float | Its own kinds, and its floats |
//! | Atom | A record, with a shape for each constructor |
//! | Type | An empty record with a shape of its own |
//! | Function, thunk | A record of what it captured or was applied to. See [`FunctionSchema`] |
//! | Dataflow error | A record of its payload |

mod checks;
mod describe;
mod eigentypes;
mod function_text;
mod functions;
mod panics;
mod plan;
mod schema;

use std::cell::{OnceCell, RefCell};
use std::io::{self, Write};
use std::rc::Rc;

use seaglass_engine::{
    BigInteger, Class, Engine, Exhausted, Kinds, Mutability, Root, Shape, ShapeId, Value,
};

pub(crate) use self::describe::quoted;
use self::eigentypes::Eigentypes;
pub(crate) use self::functions::Define;
use self::functions::Functions;
use self::plan::Plans;
pub(crate) use self::plan::{CallForm, Failure, FormId, Input, Plan, Target};
pub(crate) use self::schema::FunctionSchema;
use self::schema::Schemas;
use crate::program::{Check, Constant, ConstructorId, Program, TypeId};
use crate::syntax::tree::Literal;

/// The classes of shapes that one test recognises.
pub(crate) mod family {
    use seaglass_engine::Family;

    /// An atom with fields.
    pub(crate) const ATOM: Family = Family::new(0);
    /// A type, or an atom without fields. It is equal to nothing but itself.
    pub(crate) const SINGLETON: Family = Family::new(1);
    pub(crate) const FUNCTION: Family = Family::new(2);
    /// A function whose parameters all have defaults, which runs when it is mentioned.
    pub(crate) const FULLY_APPLIED: Family = Family::new(3);
    pub(crate) const THUNK: Family = Family::new(4);
    pub(crate) const ERROR: Family = Family::new(5);
    pub(crate) const OTHER: Family = Family::new(6);

    /// What dumps call those that compiled code tests for.
    pub(crate) const NAMES: [(Family, &str); 4] = [
        (SINGLETON, "Singleton"),
        (FULLY_APPLIED, "FunctionSchema.isFullyApplied"),
        (THUNK, "Thunk"),
        (ERROR, "DataflowError"),
    ];
}

/// What a function is passed for a parameter that is to get its default.
pub(crate) const MISSING: Value = Value::symbol(0);

/// Enso, with the stream that a program prints to.
pub struct Enso {
    pub(crate) output: RefCell<Box<dyn Write>>,
    pub(crate) world: OnceCell<World>,
}

impl Enso {
    /// `IO.println` writes each line to `output` in one piece, and flushes it.
    pub fn new(output: impl Write + 'static) -> Self {
        Self { output: RefCell::new(Box::new(output)), world: OnceCell::new() }
    }

    /// With the standard output of the process.
    pub fn on_standard_streams() -> Self {
        Self::new(io::stdout())
    }
}

/// What all the values of one [`Class`] are to Enso.
#[derive(Clone)]
pub(crate) enum Sort {
    /// Of a type that has no constructors of its own.
    Instance(TypeId),
    Atom(ConstructorId),
    Type(TypeId),
    /// The type of a type, such as `Shape.type`.
    Eigentype(TypeId),
    Function(Rc<FunctionSchema>),
}

pub(crate) struct World {
    pub(crate) program: Program,
    pub(crate) vector_shape: Shape,
    pub(crate) error_shape: Shape,
    pub(crate) ref_shape: Shape,
    pub(crate) hole_shape: Shape,
    types: Vec<Root>,
    /// For each constructor its shape, and its atom if it has no fields.
    atoms: Vec<(Shape, Option<Root>)>,
    /// By the number of the shape.
    sorts: RefCell<Vec<Option<Sort>>>,
    checks: RefCell<Vec<Rc<Check>>>,
    eigentypes: Eigentypes,
    functions: Functions,
    schemas: Schemas,
    plans: Plans,
}

impl World {
    pub(crate) fn new(
        engine: &Engine,
        program: Program,
        define: Define,
    ) -> Result<Self, Exhausted> {
        let heap = engine.heap();
        let mut world = Self {
            vector_shape: heap.vector_shape("Vector", family::OTHER)?,
            error_shape: heap.record_shape(
                "Error",
                family::ERROR,
                &[("payload", Mutability::Final)],
            )?,
            ref_shape: heap.record_shape(
                "Ref",
                family::OTHER,
                &[("value", Mutability::Mutable)],
            )?,
            hole_shape: heap.placeholder_shape("Hole", family::OTHER, &[])?,
            types: Vec::new(),
            atoms: Vec::new(),
            sorts: RefCell::default(),
            checks: RefCell::default(),
            eigentypes: Eigentypes::default(),
            functions: Functions::new(define),
            schemas: Schemas::default(),
            plans: Plans::default(),
            program,
        };
        world.note(&world.vector_shape, Sort::Instance(TypeId::VECTOR));
        world.note(&world.error_shape, Sort::Instance(TypeId::ERROR));
        world.note(&world.ref_shape, Sort::Instance(TypeId::REF));
        world.note(&world.hole_shape, Sort::Instance(TypeId::HOLE));
        for id in world.program.all_types() {
            let name = format!("{}.type", world.program[id].name);
            let shape = heap.record_shape(&name, family::SINGLETON, &[])?;
            world.note(&shape, Sort::Type(id));
            let own = heap.new_record(&shape, []).value();
            world.types.push(heap.root(if id == TypeId::NOTHING { Value::NULL } else { own }));
        }
        for id in (0..world.program.constructors.len()).map(ConstructorId) {
            world.atoms.push(world.lay_out(engine, id)?);
        }
        Ok(world)
    }

    fn lay_out(
        &self,
        engine: &Engine,
        id: ConstructorId,
    ) -> Result<(Shape, Option<Root>), Exhausted> {
        let (heap, program) = (engine.heap(), &self.program);
        let fields = program.fields(id).iter().map(|field| {
            match field.is_suspended || program.has_holes.get() {
                true => (&*field.name, Mutability::WriteOnce),
                false => (&*field.name, Mutability::Final),
            }
        });
        let fields: Vec<_> = fields.collect();
        let family = if fields.is_empty() { family::SINGLETON } else { family::ATOM };
        let shape = heap.record_shape(&program[id].name, family, &fields)?;
        self.note(&shape, Sort::Atom(id));
        let only = fields.is_empty().then(|| match program[id].owner {
            TypeId::BOOLEAN => Value::boolean(&*program[id].name == "True"),
            _ => heap.new_record(&shape, []).value(),
        });
        Ok((shape, only.map(|atom| heap.root(atom))))
    }

    pub(crate) fn of(engine: &Engine) -> &Self {
        engine.language_as::<Enso>().world.get().expect("code runs once a program is loaded")
    }

    fn note(&self, shape: &Shape, sort: Sort) {
        let (mut sorts, number) = (self.sorts.borrow_mut(), shape.id().number());
        if sorts.len() <= number {
            sorts.resize(number + 1, None);
        }
        sorts[number] = Some(sort);
    }

    /// What a tool hands in that Enso has no word for is an instance of `Any`.
    pub(crate) fn sort(&self, class: Class) -> Sort {
        Sort::Instance(match class {
            Class::Kind(Kinds::SMALL | Kinds::BIG) => TypeId::INTEGER,
            Class::Kind(Kinds::TEXT) => TypeId::TEXT,
            Class::Kind(Kinds::BOOLEAN) => TypeId::BOOLEAN,
            Class::Kind(Kinds::NULL) => TypeId::NOTHING,
            Class::Shape(ShapeId::FLOAT) => TypeId::FLOAT,
            Class::Shape(shape)
                if let Some(Some(sort)) = self.sorts.borrow().get(shape.number()) =>
            {
                return sort.clone();
            }
            _ => TypeId::ANY,
        })
    }

    pub(crate) fn sort_of(&self, value: Value) -> Sort {
        self.sort(Class::of(value))
    }

    /// Every sort that has a shape so far.
    pub(crate) fn shaped_sorts(&self) -> Vec<Sort> {
        self.sorts.borrow().iter().flatten().cloned().collect()
    }

    /// The type whose instance methods a value has.
    pub(crate) fn type_of(&self, sort: &Sort) -> TypeId {
        match *sort {
            Sort::Instance(id) => id,
            Sort::Atom(id) => self.program[id].owner,
            Sort::Type(id) if self.program.is_singleton(id) => id,
            Sort::Type(_) | Sort::Eigentype(_) => TypeId::ANY,
            Sort::Function(_) => TypeId::FUNCTION,
        }
    }

    pub(crate) fn type_value(&self, id: TypeId) -> Value {
        self.types[id.0].get()
    }

    /// The type that a value is, if it is one.
    pub(crate) fn as_type(&self, value: Value) -> Option<TypeId> {
        match self.sort_of(value) {
            Sort::Type(id) | Sort::Instance(id @ TypeId::NOTHING) => Some(id),
            _ => None,
        }
    }

    pub(crate) fn atom_shape(&self, id: ConstructorId) -> &Shape {
        &self.atoms[id.0].0
    }

    pub(crate) fn constant(
        &self,
        engine: &Engine,
        constant: &Constant,
    ) -> Result<Value, Exhausted> {
        let heap = engine.heap();
        match constant {
            Constant::Type(id) => Ok(self.type_value(*id)),
            Constant::Atom(id) => Ok(self.atoms[id.0].1.as_ref().expect("it has no fields").get()),
            Constant::Literal(Literal::Float(float)) => Ok(heap.new_float(*float)),
            Constant::Literal(Literal::Text(text)) => heap.new_text(text),
            Constant::Literal(Literal::Integer { digits, radix }) => {
                let integer = BigInteger::from_str_radix(digits, *radix);
                heap.new_integer(integer.expect("the lexer only lets digits through"))
            }
        }
    }
}

/// Whether a value is a dataflow error.
pub(crate) fn is_error(value: Value) -> bool {
    value.is_family(family::ERROR)
}
