//! Any text is a program or has an error that points into it, whichever way its lines end.

#![no_main]

mod deep_stack;
// The parser is private to its crate, and needs nothing else of it.
#[path = "../../runtime/sl/src/syntax/mod.rs"]
#[expect(dead_code, reason = "only the interpreter reads all of a tree")]
mod syntax;

use syntax::tree::Function;
use syntax::{SyntaxError, parse, parse_expression};

libfuzzer_sys::fuzz_target!(|text: &str| deep_stack::check_on_deep_stack(text, 500, check));

fn check(text: &str) {
    let program = parse(text);
    match &program {
        Ok(functions) => functions.iter().for_each(|function| check_function(text, function)),
        Err(error) => check_error(text, error),
    }
    if let Err(error) = parse_expression(text, &[("a", 0), ("b", 1), ("a", 2)]) {
        check_error(text, &error);
    }
    let as_windows_saves_it = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    if !text.starts_with('\u{feff}') {
        assert_eq!(parse(&as_windows_saves_it).is_ok(), program.is_ok());
    }
}

fn check_error(text: &str, error: &SyntaxError) {
    assert!(text.get(error.span.clone()).is_some(), "{error:?} points outside the text");
    assert!(!error.message.contains(char::is_control), "{error:?} is not one plain line");
}

/// A function's span is all of it, and its variables do not depend on the functions around it.
fn check_function(text: &str, function: &Function) {
    let alone = parse(&format!("function {}", &text[function.span.clone()]));
    let [alone] = &alone.expect("a function parses by itself")[..] else {
        panic!("a function's span holds another");
    };
    let names = |function: &Function| -> Vec<String> {
        function.variables.iter().map(|variable| variable.name.clone()).collect()
    };
    assert_eq!((&alone.name, names(alone)), (&function.name, names(function)));
    assert!(function.parameters.iter().enumerate().all(|(slot, each)| each.slot == slot));
}
