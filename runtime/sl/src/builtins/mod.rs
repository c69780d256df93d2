//! The builtin functions. They share the table with the program's, which may redefine them.
//!
//! Each is an ordinary function with a tree of one node, so compiled code inlines it. Most of
//! those nodes just call plain Rust; the ones in `intrinsics` become IR.

mod intrinsics;
mod process;
mod reflection;

use seaglass_engine::{
    Description, Effects, Engine, Flow, GuestError, Kinds, Machine, Node, RuntimeFunction,
    Signature, Span, Tags, Value, Variable,
};

use self::intrinsics::{EnsureVirtualized, IsKind, New};
pub(crate) use self::process::print_line;

type Outcome = Result<Value, GuestError>;

/// Defines a builtin that is a function of the runtime.
macro_rules! plain {
    ($engine:ident, $name:literal($($parameter:ident),*), $effects:ident, $result:expr, $run:expr) => {{
        const PARAMETERS: &[&str] = &[$(stringify!($parameter)),*];
        static FUNCTION: RuntimeFunction<{ PARAMETERS.len() }> = RuntimeFunction::new($name, Effects::$effects, $result, $run);
        define($engine, $name, PARAMETERS, Effects::$effects, Builtin(&FUNCTION));
    }};
}

pub(crate) fn install(engine: &Engine) {
    define(engine, "new", &["prototype"], Effects::Pure, New);
    define(engine, "isNull", &["value"], Effects::Pure, IsKind(Kinds::NULL));
    define(engine, "isExecutable", &["value"], Effects::Pure, IsKind(Kinds::FUNCTION));
    define(engine, "ensureVirtualized", &["object"], Effects::Pure, EnsureVirtualized);

    plain!(engine, "println"(value), Writes, Kinds::PRESENT, process::print_line);
    plain!(engine, "readln"(), Writes, Kinds::TEXT, process::read_line);
    plain!(engine, "nanoTime"(), Writes, Kinds::SMALL, process::nano_time);
    plain!(engine, "exit"(status), Writes, Kinds::NULL, process::exit);
    plain!(
        engine,
        "registerShutdownHook"(hook),
        Writes,
        Kinds::NULL,
        process::register_shutdown_hook
    );

    plain!(engine, "defineFunction"(code), Reenters, Kinds::TEXT, reflection::define_function);
    plain!(engine, "eval"(language, code), Reenters, Kinds::PRESENT, reflection::eval);
    plain!(engine, "stacktrace"(), Reenters, Kinds::TEXT, reflection::stacktrace);
    plain!(engine, "helloEqualsWorld"(), Reenters, Kinds::TEXT, reflection::hello_equals_world);
    plain!(engine, "typeOf"(value), Pure, Kinds::SYMBOL.union(Kinds::NULL), reflection::type_of);
    plain!(engine, "isInstance"(expected, value), Pure, Kinds::BOOLEAN, reflection::is_instance);

    // These are for working with other languages. With none present, their answers are fixed.
    plain!(engine, "hasSize"(value), Pure, Kinds::BOOLEAN, |_, _| Ok(Value::FALSE));
    plain!(engine, "getSize"(value), Pure, Kinds::SMALL, |_, _| Err(GuestError::new(
        "Element is not a valid array."
    )));
    plain!(engine, "wrapPrimitive"(value), Pure, Kinds::PRESENT, |_, [value]| Ok(value));
    plain!(engine, "import"(name), Pure, Kinds::NULL, |_, _| Ok(Value::NULL));
    plain!(engine, "inNativeImage"(), Pure, Kinds::BOOLEAN, |_, []| Ok(Value::TRUE));
    plain!(engine, "java"(name), Pure, Kinds::NULL, no_java);
    plain!(engine, "addToHostClassPath"(path), Pure, Kinds::NULL, no_java);
}

fn no_java(_: &Engine, _: [Value; 1]) -> Outcome {
    Err(GuestError::new("This builtin needs Java, and Seaglass runs without it."))
}

fn define(
    engine: &Engine,
    name: &str,
    parameters: &[&str],
    effects: Effects,
    node: impl Node + Copy,
) {
    let tags = if effects == Effects::Pure { Tags::ROOT | Tags::PURE } else { Tags::ROOT };
    let variables = parameters.iter().map(|&name| Variable::new(name, Span::default())).collect();
    let signature = Signature::new(name, None, parameters.len(), variables);
    engine.define(signature, move |builder| builder.child(node, Span::default(), tags));
}

/// Passes a builtin's parameters on to its Rust code.
#[derive(Clone, Copy)]
struct Builtin<const PARAMETERS: usize>(&'static RuntimeFunction<PARAMETERS>);

impl<const PARAMETERS: usize> Node for Builtin<PARAMETERS> {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let arguments = std::array::from_fn(|slot| m.read_local(slot));
        m.call_runtime(self.0, arguments)
    }

    fn describe<'node>(&'node self, _: &mut Description<'node>) {}
}
