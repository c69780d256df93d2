//! A graph's title: Java's `String.format`, as far as titles use it.
//!
//! Where Java would throw, the specifier stays as it was written.

use std::borrow::Cow;
use std::fmt::{self, Write};

use super::BoundedText;
use super::number::fixed_point;
use crate::{Graph, Properties, Title, Value};

const DEFAULT_PRECISION: usize = 6;

impl Title {
    /// The formatted text without the number, such as `After phase Canonicalizer`.
    pub fn text(&self) -> String {
        if self.arguments.is_empty() {
            return self.format.clone();
        }
        BoundedText::collect(|out| format(out, self).map(drop))
    }

    /// What IGV calls a graph with this title and these properties.
    pub(crate) fn name_given(&self, properties: &Properties) -> String {
        properties.get("name").map_or_else(|| self.to_string(), Value::to_string)
    }
}

impl fmt::Display for Title {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.id >= 0 {
            write!(formatter, "{}: ", self.id)?;
        }
        formatter.write_str(&self.text())
    }
}

impl Graph {
    /// The name that IGV shows: the title, unless a property `name` replaces it.
    pub fn name(&self) -> String {
        self.title().name_given(self.properties())
    }
}

/// Whether Java would have formatted the title without throwing.
pub(crate) fn arguments_fit(title: &Title) -> bool {
    title.arguments.is_empty() || format(&mut BoundedText::default(), title).unwrap_or(true)
}

/// Says whether every specifier could be filled in.
fn format(
    out: &mut impl Write,
    Title { format, arguments, .. }: &Title,
) -> Result<bool, fmt::Error> {
    let mut all_fit = true;
    let mut in_order = arguments.iter();
    let mut previous = None;
    let mut rest = format.as_str();
    while let Some((literal, after_percent)) = rest.split_once('%') {
        out.write_str(literal)?;
        rest = after_percent;
        let formatted = Specifier::parse(rest).and_then(|(specifier, after)| {
            let text = match specifier.conversion {
                '%' => "%".into(),
                'n' => "\n".into(),
                _ => {
                    previous = match specifier.argument {
                        Some(number) => arguments.get(number.checked_sub(1)?),
                        None if specifier.flags.contains('<') => previous,
                        None => in_order.next(),
                    };
                    specifier.convert(previous?)?
                }
            };
            rest = after;
            Some(specifier.pad(&text))
        });
        all_fit &= formatted.is_some();
        out.write_str(formatted.as_deref().unwrap_or("%"))?;
    }
    out.write_str(rest).map(|()| all_fit)
}

/// `%[argument$][flags][width][.precision]conversion`
struct Specifier<'a> {
    argument: Option<usize>,
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    conversion: char,
}

impl<'a> Specifier<'a> {
    /// Reads what follows a `%`, and gives the text after the specifier too.
    fn parse(text: &'a str) -> Option<(Self, &'a str)> {
        let (argument, text) = match leading_number(text) {
            (number @ Some(_), after) if after.starts_with('$') => (number, &after[1..]),
            _ => (None, text),
        };
        let after_flags = text.trim_start_matches(['-', '#', '+', ' ', '0', ',', '(', '<']);
        let flags = &text[..text.len() - after_flags.len()];
        let (width, text) = leading_number(after_flags);
        let (precision, text) = text.strip_prefix('.').map_or((None, text), leading_number);
        let mut rest = text.chars();
        let conversion = rest.next()?;
        let width = width.unwrap_or(0);
        Some((Self { argument, flags, width, precision, conversion }, rest.as_str()))
    }

    fn convert<'v>(&self, value: &'v Value) -> Option<Cow<'v, str>> {
        let alternate = |prefix| if self.flags.contains('#') { prefix } else { "" };
        let text: Cow<'_, str> = match (self.conversion.to_ascii_lowercase(), value) {
            ('b', _) => (!matches!(value, Value::Null | Value::Bool(false))).to_string().into(),
            ('s', _) | ('d' | 'x' | 'o' | 'f' | 'c', Value::Null) => {
                let text = argument_text(value);
                self.precision.map_or(text.clone(), |most| text.chars().take(most).collect())
            }
            ('d', _) => self.decorate(&value.as_i64()?.to_string()).into(),
            ('x', Value::Int(number)) => format!("{}{number:x}", alternate("0x")).into(),
            ('x', Value::Long(number)) => format!("{}{number:x}", alternate("0x")).into(),
            ('o', Value::Int(number)) => format!("{}{number:o}", alternate("0")).into(),
            ('o', Value::Long(number)) => format!("{}{number:o}", alternate("0")).into(),
            ('c', Value::Int(code)) => char::from_u32(*code as u32)?.to_string().into(),
            ('f', Value::Float(_) | Value::Double(_)) => {
                let precision = self.precision.unwrap_or(DEFAULT_PRECISION);
                self.decorate(&fixed_point(value.as_f64()?, precision)).into()
            }
            _ => return None,
        };
        Some(if self.conversion.is_ascii_uppercase() { text.to_uppercase().into() } else { text })
    }

    /// Applies the flags for signs and thousands to a decimal number.
    fn decorate(&self, number: &str) -> String {
        let magnitude = number.trim_start_matches('-');
        let mut text = magnitude.to_owned();
        if self.flags.contains(',') {
            let whole_digits = magnitude.bytes().take_while(u8::is_ascii_digit).count();
            for place in (1..whole_digits).rev().skip(2).step_by(3) {
                text.insert(place, ',');
            }
        }
        match number.starts_with('-') {
            true if self.flags.contains('(') => format!("({text})"),
            true => format!("-{text}"),
            false if self.flags.contains('+') => format!("+{text}"),
            false if self.flags.contains(' ') => format!(" {text}"),
            false => text,
        }
    }

    fn pad(&self, text: &str) -> String {
        let width = self.width;
        if self.flags.contains('-') {
            format!("{text:<width$}")
        } else if self.flags.contains('0') {
            let digits = text.trim_start_matches(['-', '+', ' ', '(']).trim_start_matches("0x");
            let sign = &text[..text.len() - digits.len()];
            format!("{sign}{digits:0>width$}", width = width.saturating_sub(sign.len()))
        } else {
            format!("{text:>width$}")
        }
    }
}

/// A number too large to be a sensible width or index is left unread.
fn leading_number(text: &str) -> (Option<usize>, &str) {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    digits.parse::<u16>().map_or((None, text), |number| (Some(number.into()), rest))
}

/// A class stands for a phase: `a.FooPhase$Instance` is shown as `Foo`.
fn argument_text(value: &Value) -> Cow<'_, str> {
    let Value::Class(class) = value else { return value.text() };
    let simple = class.simple_name();
    let outer = match simple.find('$') {
        Some(dollar) if dollar > 0 => &simple[..dollar],
        _ => simple,
    };
    outer.strip_suffix("Phase").unwrap_or(outer).into()
}
