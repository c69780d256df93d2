//! What a program that cannot run, or that panics, is told.

use crate::harness::{AT_ONCE, INTERPRETED, run, source};

fn compile_error(text: &str) -> String {
    let error = seaglass_enso::check(&source(text)).expect_err(text).to_string();
    error.strip_prefix("test.enso:").unwrap().to_owned()
}

#[test]
fn a_compile_error_names_its_place_and_its_cause() {
    for (text, expected) in [
        ("unused = nowhere + 1\nmain = 1", "1:10: error: The name `nowhere` could not be found."),
        ("main =\n    x = 1\n    x = 2", "3:5: error: The variable `x` is being redefined."),
        ("f x =\n    x = 1\n    x", "2:5: error: The variable `x` is being redefined."),
        (
            "main =\n    f _ = later\n    later = 1",
            "2:11: error: The name `later` could not be found.",
        ),
        ("f = 1\nf = 2", "2:1: error: `f` is defined twice."),
        ("type T\n    A x\n    x self = 1", "3:5: error: `x` is defined twice."),
        (
            "f p = case p of\n    Pair.Value a -> a",
            "2:5: error: Cannot match on `Value` using 1 fields (expecting 2).",
        ),
        ("main = fold_range", "1:8: error: The name `fold_range` could not be found."),
        ("main = Self", "1:8: error: `Self` can only be used in the definitions of a type."),
        ("f (x : 5) = x", "1:8: error: Expected a type."),
        (
            "IO.println 1",
            "1:1: error: Expected a definition. An expression must be inside a method, such as `main`.",
        ),
        (
            "main = IO.println(1)",
            "1:18: error: A space is needed between a function and its argument.",
        ),
        ("main = (1 +\n    2)", "1:8: error: This bracket is not closed on its line."),
        ("main = 1 + ...", "1:12: error: `...` needs a function before it."),
        ("main = 'a\\qb'", "1:10: error: Invalid escape sequence."),
        (
            "main =\n    if True then 1\n    else 2",
            "3:5: error: This `else` belongs to no `if` on its line.",
        ),
    ] {
        assert_eq!(compile_error(text), expected);
    }
}

#[test]
fn the_whole_library_compiles() {
    seaglass_enso::check(&source("from Standard.Test import all")).unwrap();
}

#[test]
fn what_is_outside_the_core_is_refused_by_name() {
    for (text, name) in [
        ("polyglot java import java.util.ArrayList", "`polyglot java import java.util.ArrayList`"),
        ("from Standard.Table import all", "The import of `Standard.Table`"),
        ("import project.Other.Module", "The import of `project.Other.Module`"),
        ("main = Table.new []", "`Table`"),
        ("import Standard.Base.Data.Tree.Tree\nmain = Tree.empty", "`Tree.empty`"),
        ("from Standard.Base import Tree\nf (x : Tree) = x", "`Tree`"),
        ("main = Standard.Base.Data.Tree.empty", "`Standard.Base.Data.Tree.empty`"),
        ("foreign js twice x = \"\"\"\n    return 2 * x", "The function `foreign js twice`"),
        ("Text.from (that : Integer) = 1", "A conversion with `from`"),
        ("f (x : Integer & Text) = x", "An intersection of types"),
        ("f x = @Builtin_Method \"Vector.store\"", "The annotation `@Builtin_Method`"),
        ("f v = v.filter (..Greater 1)", "The `Filter_Condition` `..Greater`"),
        ("f v = v.find start=1 condition=..Is_Empty", "The `Filter_Condition` `..Is_Empty`"),
    ] {
        let error = compile_error(text);
        assert!(
            error.ends_with(&format!("{name} is outside the core of Enso that Seaglass runs.")),
            "{error}"
        );
    }
}

#[test]
fn a_panic_has_the_payloads_message_and_the_stack_where_it_first_arose() {
    let text = "\
type Late
    By minutes
    to_display_text self = 'late by ' + self.minutes.to_text

check n =
    if n > 2 then Panic.throw (Late.By n)
    n

main =
    IO.println 'before'
    Panic.with_finalizer (IO.println 'finally') <|
        [1, 2, 3].map n->
            check n + 1
";
    for options in [INTERPRETED, AT_ONCE] {
        let behaviour = run(text, options).behaviour;
        assert_eq!((&*behaviour.output, behaviour.status), ("before\nfinally\n", 1));
        assert_eq!(behaviour.error.unwrap(), "Execution finished with an error: late by 3");
        let stack =
            ["test.check:6", "test.main<lambda-1>:13", "test.main<arg-1>:12", "test.main:11"];
        assert_eq!(behaviour.stack, stack);
    }
}

#[test]
fn a_payload_whose_own_message_fails_is_still_shown() {
    let text = "type Bad\n    Value n\n    to_display_text self = self.nothing\nmain = Panic.throw (Bad.Value 'x')";
    assert_eq!(
        run(text, INTERPRETED).behaviour.error.unwrap(),
        "Execution finished with an error: (Bad.Value 'x')"
    );
}

#[test]
fn main_must_be_there_and_need_no_argument() {
    let error = |text| run(text, INTERPRETED).behaviour.error.unwrap();
    assert_eq!(error("other = 1"), "The program has no `main`.");
    assert_eq!(error("main x = x"), "`main` is given no arguments, so `x` needs a default.");
}

#[test]
fn a_named_argument_that_fits_nothing_is_named() {
    let error = run("main = 'a,b'.split ',' keep=True", INTERPRETED).behaviour.error.unwrap();
    assert!(error.contains("The named argument `keep`"), "{error}");
}

#[test]
fn a_function_shows_its_place_and_the_arguments_that_it_has() {
    let text = "\
type Cart
    Of items
    total self tax rounded=True = tax
    empty size = size

price count each =
    count * each

main =
    unit = 'kg'
    weigh gross tare = gross.to_text + unit
    [price 2, price discount=1, Cart.Of, Cart.empty, Cart.total, (Cart.Of ['a']).total, weigh 3].each IO.println
    IO.println (Panic.recover Any (price 2).abs).catch.to_display_text
    IO.println (Panic.recover Any (..Of : Cart)).catch.to_display_text
    1 + price
";
    let behaviour = run(text, INTERPRETED).behaviour;
    let expected = "\
test.price[test.enso:6-7] self=test count=2 each=_
test.price[test.enso:6-7] self=test count=_ each=_ +discount=1
Cart.Of[test.enso:2-2] items=_
Cart.type.empty[test.enso:4-4] self=Cart size=_
Cart.type.total[test.enso:3-3] self=_ tax=_ rounded=_
Cart.total[test.enso:3-3] self=(Of ['a']) tax=_ rounded=_
test.main.weigh[test.enso:11-11] gross=3 tare=_
Method `abs` of test.price[test.enso:6-7] self=test count=2 each=_ could not be found.
Type error: expected expression to be Cart, but got Cart.Of[test.enso:2-2] items=_. Try to apply items argument.
";
    assert_eq!(behaviour.output, expected);
    assert!(behaviour.error.unwrap().ends_with("each=_. Try to apply count, each arguments."));
}
