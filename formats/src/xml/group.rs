//! A group's `method`, with those that were inlined into it, as properties of the group.

use std::sync::Arc;

use super::markup::{Element, Markup, nested_too_deeply};
use super::{METHOD, bytecode_key};
use crate::bgv::Parsed;
use crate::{Properties, Value, limits};

/// Reads the `method` that was just entered, on top of the group's other properties.
pub(super) fn with_method(markup: &mut Markup<'_>, earlier: &Properties) -> Parsed<Properties> {
    let mut reader = Methods { calls: Vec::new(), properties: earlier.owned_entries().collect() };
    reader.properties.push((METHOD.into(), call_of(markup).1.into()));
    reader.read(markup)?;
    Ok(reader.properties.into_iter().collect())
}

struct Methods {
    calls: Vec<(i32, String)>,
    properties: Vec<(Arc<str>, Value)>,
}

impl Methods {
    fn read(&mut self, markup: &mut Markup<'_>) -> Parsed<()> {
        if 2 * self.calls.len() > limits::XML_DEPTH {
            return nested_too_deeply();
        }
        while let Some(child) = markup.child()? {
            match child {
                Element::Bytecodes => {
                    let text = markup.text()?;
                    // IGV saves the markers as part of the text.
                    let listing =
                        text.trim_start_matches("<![CDATA[").trim_end_matches("]]>").trim();
                    let key = bytecode_key(self.calls.iter().map(|(bci, name)| (*bci, &**name)));
                    self.properties.push((key.into(), listing.into()));
                }
                Element::Inlined => markup.each(Element::Method, |markup| {
                    self.calls.push(call_of(markup));
                    self.read(markup)?;
                    self.calls.pop();
                    Ok(())
                })?,
                _ => markup.skip()?,
            }
        }
        Ok(())
    }
}

/// A method's call site, and its name without the package, as stacks have it.
fn call_of(markup: &Markup<'_>) -> (i32, String) {
    const LONGEST_NAME: usize = 256;
    let [bci, name] = markup.attributes(["bci", "shortName"]);
    let name = name.as_deref().unwrap_or_default().trim();
    let class_end = name.find("::").unwrap_or(0);
    let name = &name[name[..class_end].rfind('.').map_or(0, |dot| dot + 1)..];
    (bci.and_then(|it| it.parse().ok()).unwrap_or(-1), name.chars().take(LONGEST_NAME).collect())
}
