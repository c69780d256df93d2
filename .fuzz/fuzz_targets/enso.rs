//! Any text is a program or has an error that points into it, whichever way its lines end.

#![no_main]

// The parser is private to its crate. By itself it is quick, since it reads no library.
#[path = "../../runtime/enso/src/syntax/mod.rs"]
#[expect(dead_code, unused_imports, reason = "only the interpreter reads all of a tree")]
mod syntax;

use seaglass_engine::Source;

/// Half of what the engine gives the parser.
const STACK_BYTES: usize = 96 << 20;
/// No text this short can nest deeply enough to need that.
const SHALLOW_BYTES: usize = 200;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if text.len() < SHALLOW_BYTES {
        check(text);
    } else {
        stacker::grow(STACK_BYTES, || check(text));
    }
});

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
