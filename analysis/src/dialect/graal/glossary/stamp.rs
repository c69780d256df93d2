//! Reads a stamp: what the compiler has proved about a value.

use std::sync::LazyLock;

use regex::Regex;

use crate::pattern::fixed_regex;

/// `a!# java.lang.Long`, or `n java.lang.Object` when compressed.
static OBJECT: LazyLock<Regex> = LazyLock::new(|| fixed_regex(r"^([an])([!#]*) (\S+)(.*)$"));
/// `i32 [0 - 255] bits:0xxx`, `i64 [7]` or `f64! [0.0 - 1.0]`.
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"^([iuf])([0-9]+)(!?)(?: ?\[([^\]]*)\])?(.*)$"));

/// A stamp in words, such as "a reference to exactly java.lang.Long, never null".
pub(super) fn explain_stamp(stamp: &str) -> Option<String> {
    let fixed = match stamp {
        "void" => "no value: the node is there for its effect or its place in control flow",
        "void*" => "a raw address, which the garbage collector does not follow",
        "ILLEGAL" => "no usable value, such as a local that is dead here",
        "condition" => "a condition, which only branches and guards can use",
        _ if stamp.starts_with("Klass*") => "a pointer to the virtual machine's record of a class",
        _ if stamp.contains("<empty>") => "no value is possible: this code cannot be reached",
        _ => return explain_object(stamp).or_else(|| explain_number(stamp)),
    };
    Some(fixed.to_owned())
}

fn explain_object(stamp: &str) -> Option<String> {
    let [width, flags, class, rest] = OBJECT.captures(stamp)?.extract().1;
    if rest.contains("NULL") {
        return Some("always null".to_owned());
    }
    let reference = if width == "n" { "a compressed reference" } else { "a reference" };
    let target = match class {
        "-" | "java.lang.Object" if !flags.contains('#') => "any object".to_owned(),
        _ if flags.contains('#') => format!("exactly {class}"),
        _ => format!("{class} or a subclass"),
    };
    let nullness = if flags.contains('!') { "never null" } else { "perhaps null" };
    Some(format!("{reference} to {target}, {nullness}"))
}

fn explain_number(stamp: &str) -> Option<String> {
    let found = NUMBER.captures(stamp)?;
    let noun = if &found[1] == "f" { "floating-point number" } else { "integer" };
    let mut words = format!("a {}-bit {noun}", &found[2]);
    match found.get(4).map(|range| (range.as_str(), range.as_str().split_once(" - "))) {
        Some((_, Some((low, high)))) => words += &format!(" from {low} to {high}"),
        Some((only, None)) => words += &format!(" that is always {only}"),
        None => {}
    }
    if &found[3] == "!" {
        words += ", never NaN";
    }
    if found[5].contains("bits:") {
        words += "; in its bits, 0 and 1 are known and x is not";
    }
    Some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stamps_read_as_words() {
        for (stamp, words) in [
            ("a!# T", "a reference to exactly T, never null"),
            ("n java.lang.Object", "a compressed reference to any object, perhaps null"),
            ("a - NULL", "always null"),
            ("i32 [-1 - 9]", "a 32-bit integer from -1 to 9"),
            ("i64 [7]", "a 64-bit integer that is always 7"),
            ("f64!", "a 64-bit floating-point number, never NaN"),
        ] {
            assert_eq!(explain_stamp(stamp).as_deref(), Some(words));
        }
        assert_eq!(explain_stamp("something else"), None);
    }
}
