//! A node's name: its class's template with the placeholders filled in.
//!
//! `{p#key}` is a property and `{i#port}` the ids at a port. Either may end in `/l`, `/m` or `/s`.
//! Anything else is literal, and what is filled in is not scanned again.

use std::borrow::Cow;
use std::fmt::{self, Write};

use super::value::write_value;
use super::{BoundedText, Length, write_joined};
use crate::{Node, Value};

impl Node {
    /// The name that IGV gives it, such as `LoadField#Object.prime`.
    pub fn name(&self) -> Cow<'_, str> {
        match self.class().template() {
            "" => self.class().short_name().into(),
            literal if !literal.contains('{') => literal.into(),
            template => BoundedText::collect(|out| fill(out, template, self)).into(),
        }
    }
}

fn fill(out: &mut impl Write, template: &str, node: &Node) -> fmt::Result {
    let mut pieces = template.split('{');
    out.write_str(pieces.next().unwrap_or_default())?;
    for piece in pieces {
        let Some((placeholder, rest)) = Placeholder::parse(piece) else {
            write!(out, "{{{piece}")?;
            continue;
        };
        match placeholder {
            Placeholder::Property(key, length) => write_property(out, node, key, length)?,
            Placeholder::Port(name) => write_sources(out, node, name)?,
        }
        out.write_str(rest)?;
    }
    Ok(())
}

enum Placeholder<'a> {
    Property(&'a str, Length),
    Port(&'a str),
}

impl<'a> Placeholder<'a> {
    /// Reads what follows a `{`, and gives the text after the `}` too.
    fn parse(text: &'a str) -> Option<(Self, &'a str)> {
        let (inside, rest) = text.split_once('}')?;
        let (kind, name) = inside.split_once('#')?;
        let (name, length) = match name.split_once('/') {
            None => (name, Length::Long),
            Some((name, "l")) => (name, Length::Long),
            Some((name, "m")) => (name, Length::Medium),
            Some((name, "s")) => (name, Length::Short),
            Some(_) => return None,
        };
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'$' | b'_');
        match kind {
            _ if name.is_empty() || !name.bytes().all(is_word) => None,
            "p" => Some((Self::Property(name, length), rest)),
            "i" => Some((Self::Port(name), rest)),
            _ => None,
        }
    }
}

fn write_property(out: &mut impl Write, node: &Node, key: &str, length: Length) -> fmt::Result {
    // IGV keeps some keys for itself, and has set only a few of them when it names a node.
    let value = match key {
        "id" | "idx" => return write!(out, "{}", node.id()),
        "hasPredecessor" if node.has_predecessor() => return out.write_str("true"),
        "name" | "class" | "block" | "hasPredecessor" => None,
        _ => node.property(key),
    };
    match value {
        None | Some(Value::Null | Value::Graph(_)) => out.write_char('?'),
        Some(value) => write_value(out, value, length),
    }
}

fn write_sources<W: Write>(out: &mut W, node: &Node, port: &str) -> fmt::Result {
    let at_port = node.edges().filter(|edge| {
        let suffix = edge.port.name().strip_prefix(port);
        suffix.is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('['))
    });
    write_joined(out, ", ", at_port, |out, edge| write!(out, "{}", edge.from))
}
