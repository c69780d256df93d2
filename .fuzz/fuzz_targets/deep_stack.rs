//! The stack that the languages' parsers can count on.

/// Half of what the engine gives a parser.
const STACK_BYTES: usize = 96 << 20;

/// No text shorter than `shallow_bytes` can nest deeply enough to need it, and making it takes time.
pub fn check_on_deep_stack(text: &str, shallow_bytes: usize, check: fn(&str)) {
    if text.len() < shallow_bytes {
        check(text);
    } else {
        stacker::grow(STACK_BYTES, || check(text));
    }
}
