//! A cursor over the elements of XML, from any offset between two tags.
//!
//! Only XML's five entities and character references are replaced. Any other stays as it is
//! written, so nothing is ever fetched or expanded.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

use quick_xml::Reader;
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;

use super::plain;
use crate::bgv::{Fault, Input, Parsed, malformed};
use crate::{Properties, limits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Element {
    Document,
    Group,
    Properties,
    Property,
    Method,
    Bytecodes,
    Inlined,
    Graph,
    Nodes,
    Node,
    RemoveNode,
    Edges,
    Edge,
    RemoveEdge,
    ControlFlow,
    Block,
    Successors,
    Successor,
    Other,
}

impl Element {
    fn named(name: &[u8]) -> Self {
        match name {
            b"graphDocument" => Self::Document,
            b"group" => Self::Group,
            b"properties" => Self::Properties,
            b"p" => Self::Property,
            b"method" => Self::Method,
            b"bytecodes" => Self::Bytecodes,
            b"inlined" | b"inline" => Self::Inlined,
            b"graph" => Self::Graph,
            b"nodes" => Self::Nodes,
            b"node" => Self::Node,
            b"removeNode" => Self::RemoveNode,
            b"edges" => Self::Edges,
            b"edge" => Self::Edge,
            b"removeEdge" => Self::RemoveEdge,
            b"controlFlow" => Self::ControlFlow,
            b"block" => Self::Block,
            b"successors" => Self::Successors,
            b"successor" => Self::Successor,
            _ => Self::Other,
        }
    }
}

/// Hands the content to the parser, which would buffer a tag or a text of any length.
struct Feed<'a> {
    input: &'a mut Input,
    /// Where the tag or text that is being read began.
    piece_start: u64,
    /// Why no more was handed over.
    fault: Option<Box<Fault>>,
}

impl Feed<'_> {
    #[cold]
    fn refill(&mut self) {
        let limit = limits::STRING_BYTES;
        self.fault = match self.input.at_end() {
            Ok(false) if self.input.offset() - self.piece_start > limit => {
                malformed::<()>(format!("a tag or a text is over the limit of {limit} bytes")).err()
            }
            Ok(is_at_end) => is_at_end.then(|| Box::new(Fault::End)),
            Err(fault) => Some(fault),
        };
    }
}

impl BufRead for Feed<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.input.at_hand().is_empty() && self.fault.is_none() {
            self.refill();
        }
        Ok(if self.fault.is_none() { self.input.at_hand() } else { &[] })
    }

    #[inline]
    fn consume(&mut self, count: usize) {
        self.input.consume(count);
    }
}

impl Read for Feed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

pub(super) struct Markup<'a> {
    reader: Reader<Feed<'a>>,
    buffer: Vec<u8>,
    /// Those of the element that [`child`](Self::child) gave last.
    attributes: String,
}

impl<'a> Markup<'a> {
    pub(super) fn at(input: &'a mut Input, offset: u64) -> Self {
        input.seek(offset);
        let mut reader = Reader::from_reader(Feed { input, piece_start: offset, fault: None });
        let config = reader.config_mut();
        config.expand_empty_elements = true;
        // Reading may start inside elements, and JRuby does not escape its ampersands.
        config.allow_unmatched_ends = true;
        config.allow_dangling_amp = true;
        Self { reader, buffer: Vec::new(), attributes: String::new() }
    }

    pub(super) fn offset(&self) -> u64 {
        self.reader.get_ref().input.offset()
    }

    /// Enters the next element inside the current one, or leaves the current one if it has no more.
    /// Whoever gets an element reads it to its end, or skips it.
    pub(super) fn child(&mut self) -> Parsed<Option<Element>> {
        loop {
            match next(&mut self.reader, &mut self.buffer)? {
                Event::Start(tag) => {
                    self.attributes.clear();
                    self.attributes.push_str(&String::from_utf8_lossy(tag.attributes_raw()));
                    return Ok(Some(Element::named(tag.name().0)));
                }
                Event::End(_) => return Ok(None),
                _ => {}
            }
        }
    }

    /// Calls `read` in each child of one kind, and skips the others.
    pub(super) fn each(
        &mut self,
        wanted: Element,
        mut read: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        while let Some(child) = self.child()? {
            if child == wanted { read(self) } else { self.skip() }?;
        }
        Ok(())
    }

    /// The values of some attributes of the element that was just entered.
    pub(super) fn attributes<const N: usize>(&self, keys: [&str; N]) -> [Option<Cow<'_, str>>; N] {
        let mut values = [const { None }; N];
        let mut all = Attributes::new(&self.attributes, 0);
        for attribute in all.with_checks(false).map_while(Result::ok) {
            if let Some(place) = keys.iter().position(|key| key.as_bytes() == attribute.key.0)
                && let Cow::Borrowed(value) = attribute.value
                && let Ok(value) = str::from_utf8(value)
            {
                values[place] = Some(unescape(value).unwrap_or(value.into()));
            }
        }
        values
    }

    /// An attribute that the element that was just entered must have.
    pub(super) fn required(&self, key: &str) -> Parsed<Cow<'_, str>> {
        let [value] = self.attributes([key]);
        value.map_or_else(|| lacks(key), Ok)
    }

    /// Leaves the element that was just entered.
    pub(super) fn skip(&mut self) -> Parsed<()> {
        // The parser still owes the end of an empty element, whose tag is in the buffer.
        if !self.buffer.ends_with(b"/>") {
            let input = &mut *self.reader.get_mut().input;
            input.consume(plain::length_of_content(input.at_hand()).unwrap_or(0));
        }
        let mut depth = 1;
        while depth > 0 {
            match next(&mut self.reader, &mut self.buffer)? {
                Event::Start(_) if depth == limits::XML_DEPTH => return nested_too_deeply(),
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }

    /// Leaves the current element, and gives its text without the spaces round it.
    pub(super) fn text(&mut self) -> Parsed<String> {
        let mut text = Vec::new();
        while text.len() as u64 <= limits::STRING_BYTES {
            match next(&mut self.reader, &mut self.buffer)? {
                Event::Text(piece) => text.extend_from_slice(&piece),
                Event::CData(piece) => text.extend_from_slice(&piece),
                Event::GeneralRef(reference) => {
                    let name = String::from_utf8_lossy(&reference);
                    let letter = reference.resolve_char_ref().ok().flatten().map(String::from);
                    let known = letter.or_else(|| resolve_xml_entity(&name).map(String::from));
                    text.extend(known.unwrap_or_else(|| format!("&{name};")).bytes());
                }
                Event::Start(_) => self.skip()?,
                Event::End(_) => {
                    let text = String::from_utf8_lossy(&text);
                    return Ok(text.trim_matches(|letter| letter <= ' ').replace("\r\n", "\n"));
                }
                _ => {}
            }
        }
        malformed(format!("a text is over the limit of {} bytes", limits::STRING_BYTES))
    }

    /// Reads the `properties` that was just entered, on top of some that came before.
    pub(super) fn properties(&mut self, earlier: &Properties) -> Parsed<Properties> {
        let mut all: Vec<_> = earlier.owned_entries().collect();
        self.each(Element::Property, |markup| {
            let key = markup.required("name")?.into();
            all.push((key, markup.text()?.into()));
            Ok(())
        })?;
        Ok(all.into_iter().collect())
    }
}

#[inline]
fn next<'b>(reader: &mut Reader<Feed<'_>>, buffer: &'b mut Vec<u8>) -> Parsed<Event<'b>> {
    buffer.clear();
    let feed = reader.get_mut();
    feed.piece_start = feed.input.offset();
    let error = match reader.read_event_into(buffer) {
        Ok(Event::Eof) => Fault::End,
        Ok(event) => return Ok(event),
        Err(error) => Fault::Malformed(error.to_string()),
    };
    Err(reader.get_mut().fault.take().unwrap_or_else(|| Box::new(error)))
}

pub(super) fn lacks<T>(key: &str) -> Parsed<T> {
    malformed(format!("an element lacks its attribute `{key}`"))
}

pub(super) fn nested_too_deeply<T>() -> Parsed<T> {
    malformed(format!("elements are nested more than the limit of {} deep", limits::XML_DEPTH))
}
