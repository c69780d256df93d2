//! Reads a stamp: what the compiler has proved about a value.

use std::fmt;

use seaglass_formats::Node;

use super::java::without_packages;

/// `Display` puts it in words, such as "a reference to exactly java.lang.Long, never null".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stamp<'a> {
    Void,
    /// `a!# java.lang.Long`, or `n java.lang.Object` when compressed.
    Object {
        class: &'a str,
        is_compressed: bool,
        is_exact: bool,
        nullness: Nullness,
    },
    /// `i32 [0 - 255] bits:0xxx`, `i64 [7]` or `f64! [0.0 - 1.0]`.
    Number {
        is_float: bool,
        bits: u32,
        is_never_nan: bool,
        range: Option<&'a str>,
        has_mask: bool,
    },
    /// A guest value of our own runtime, by its kinds or its shape: `a small|big`, `a shape 7`.
    Guest(&'a str),
    /// One of the few others, with its meaning.
    Special(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Nullness {
    Never,
    Perhaps,
    Always,
}

impl<'a> Stamp<'a> {
    pub(super) fn of(node: &'a Node) -> Option<Self> {
        Self::parse(node.properties().get_str("stamp")?)
    }

    pub(super) fn parse(text: &'a str) -> Option<Self> {
        Some(Self::Special(match text {
            "void" => return Some(Self::Void),
            "void*" => "a raw address, which the garbage collector does not follow",
            "ILLEGAL" => "no usable value, such as a local that is dead here",
            "condition" => "a condition, which only branches and guards can use",
            _ if text.starts_with("Klass*") => {
                "a pointer to the virtual machine's record of a class"
            }
            _ if text.contains("<empty>") => "no value is possible: this code cannot be reached",
            _ => return Self::object(text).or_else(|| Self::number(text)),
        }))
    }

    fn object(text: &'a str) -> Option<Self> {
        let (head, rest) = text.split_once(' ').unwrap_or((text, "-"));
        let flags =
            head.strip_prefix(['a', 'n']).filter(|it| it.trim_matches(['!', '#']).is_empty())?;
        let kinds = rest;
        let (class, rest) = rest.split_once(' ').unwrap_or((rest, ""));
        if head == "a" && class.bytes().all(|it| it.is_ascii_lowercase() || it == b'|') {
            return Some(Self::Guest(kinds));
        }
        let nullness = match (flags.contains('!'), rest.contains("NULL")) {
            (_, true) => Nullness::Always,
            (true, _) => Nullness::Never,
            _ => Nullness::Perhaps,
        };
        let (is_compressed, is_exact) = (head.starts_with('n'), flags.contains('#'));
        Some(Self::Object { class, is_compressed, is_exact, nullness })
    }

    fn number(text: &'a str) -> Option<Self> {
        let head = text.strip_prefix(['i', 'u', 'f'])?.split([' ', '[']).next()?;
        Some(Self::Number {
            is_float: text.starts_with('f'),
            bits: head.trim_end_matches('!').parse().ok()?,
            is_never_nan: head.ends_with('!'),
            range: text.split_once('[').and_then(|(_, rest)| Some(rest.split_once(']')?.0)),
            has_mask: text.contains("bits:"),
        })
    }

    /// `Shape` in `a!# com.oracle.truffle.api.object.Shape`.
    pub(super) fn short_class(self) -> Option<String> {
        match self {
            Self::Object { class, .. } if class != "-" => Some(without_packages(class)),
            _ => None,
        }
    }
}

impl fmt::Display for Stamp<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Void => out.write_str(
                "no value: the node is there for its effect or its place in control flow",
            ),
            Self::Guest(kinds) if kinds.starts_with("shape ") => {
                write!(out, "an object of {kinds}")
            }
            Self::Guest(kinds) => write!(out, "a guest value: {}", kinds.replace('|', " or ")),
            Self::Special(meaning) => out.write_str(meaning),
            Self::Object { nullness: Nullness::Always, .. } => out.write_str("always null"),
            Self::Object { class, is_compressed, is_exact, nullness } => {
                write!(out, "a {}reference to ", if is_compressed { "compressed " } else { "" })?;
                match class {
                    _ if is_exact => write!(out, "exactly {class}")?,
                    "-" | "java.lang.Object" => out.write_str("any object")?,
                    _ => write!(out, "{class} or a subclass")?,
                }
                write!(
                    out,
                    ", {} null",
                    if nullness == Nullness::Never { "never" } else { "perhaps" }
                )
            }
            Self::Number { is_float, bits, is_never_nan, range, has_mask } => {
                let noun = if is_float { "floating-point number" } else { "integer" };
                write!(out, "a {bits}-bit {noun}")?;
                match range.map(|range| (range, range.split_once(" - "))) {
                    Some((_, Some((low, high)))) => write!(out, " from {low} to {high}")?,
                    Some((only, None)) => write!(out, " that is always {only}")?,
                    None => {}
                }
                if is_never_nan {
                    out.write_str(", never NaN")?;
                }
                if has_mask {
                    out.write_str("; in its bits, 0 and 1 are known and x is not")?;
                }
                Ok(())
            }
        }
    }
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
            ("a small|big", "a guest value: small or big"),
            ("a shape 7", "an object of shape 7"),
            ("f64!", "a 64-bit floating-point number, never NaN"),
        ] {
            assert_eq!(Stamp::parse(stamp).unwrap().to_string(), words);
        }
        assert_eq!(Stamp::parse("something else"), None);
    }
}
