//! Any text is a program or has an error that points into it, whichever way its lines end.

#![no_main]

mod deep_stack;
// The parser is private to its crate. By itself it is quick, since it reads no library.
#[path = "../../runtime/enso/src/syntax/mod.rs"]
#[expect(dead_code, unused_imports, reason = "only the interpreter reads all of a tree")]
mod syntax;

use seaglass_engine::Source;

libfuzzer_sys::fuzz_target!(|text: &str| deep_stack::check_on_deep_stack(text, 200, check));

fn check(text: &str) {
    let module = syntax::parse_module(text);
    for error in
        [module.as_ref().err(), syntax::parse_block(text).as_ref().err()].into_iter().flatten()
    {
        assert!(
            text.get(error.span.start..error.span.end).is_some(),
            "{error:?} points outside the text"
        );
    }
    if !text.contains('\r') {
        assert_eq!(syntax::parse_module(&text.replace('\n', "\r\n")).is_ok(), module.is_ok());
    }
    if module.is_ok() {
        check_names(text);
    }
}

fn check_names(text: &str) {
    let Err(error) = seaglass_enso::check(&Source::new("fuzz.enso", None, text)) else { return };
    let at = error.stack()[0].section.as_ref().expect("a compile error has a place");
    assert!(
        at.source.name() == "fuzz.enso" && text.contains(at.text()),
        "{error} blames the library"
    );
}
