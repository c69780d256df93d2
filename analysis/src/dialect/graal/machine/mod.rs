//! The comments in Graal's machine code and in our own runtime's, and the text of Graal's LIR.

mod origins;

use std::sync::LazyLock;

use regex::Regex;
use seaglass_formats::{LirBlock, NodeId};

use super::Graal;
use super::compilations::{identifier_in, names};
use crate::dialect::{MachineWords, Note};
use crate::pattern::fixed_regex;

/// The name within a method, a stub, a foreign call, an address of the VM's, or a class.
static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    fixed_regex(concat!(
        r"(?s)^(?:meta\{)?\w*Method<(.*)>",
        r"|^Stub<([^(]*?)(?:\(.*?)?>@",
        r"|^\w*ForeignCallDescriptor\{([^(]*)\(",
        r"|^Field\[name=(?:\w+::)*(?:SharedRuntime_)?(\w+),",
        r"|^meta\{\w*Type<(?:L([^;]*);|([^,]*)),",
    ))
});

/// A field that holds one of the compiler's objects, and the registers that a call destroys.
static CLUTTER: LazyLock<Regex> = LazyLock::new(|| {
    fixed_regex(concat!(
        r" \w+: [\w.$]+\.[\w$]+@[0-9a-f]+",
        r"|(?: temps:|;)? (?:temps=|\[)(?:\w+\|ILLEGAL(?:, ?)?)+\]?",
        r"| temps: \[\]| label: \?| inlinedY: null| moveKind: \w+",
    ))
});

impl MachineWords for Graal {
    fn owner_of_code(&self, name: &str) -> Option<(u64, String)> {
        let [id, function] = identifier_in(name)?;
        Some((id.parse().ok()?, names::target(function)))
    }

    fn note<'a>(&self, comment: &'a str) -> Option<Note<'a>> {
        let (word, rest) = comment.split_once(' ').unwrap_or((comment, ""));
        let braced = comment.strip_prefix('{').and_then(|inner| inner.strip_suffix('}'));
        Some(match (word, braced) {
            ("block", _) => Note::Block(rest.split(' ').next()?),
            ("outside", _) => Note::Outside(rest),
            ("nodes", _) => Note::Nodes(rest.split(' ').flat_map(str::parse).collect()),
            ("calls", _) => Note::NextCall(rest),
            _ if word.parse::<i32>().is_ok() => Note::Operation(rest),
            (_, Some("infopoint: IMPLICIT_EXCEPTION")) => Note::Remark("implicit null check"),
            (_, Some(inner)) if inner.starts_with("infopoint: ") => return None,
            (_, Some(inner)) => Note::Operand(plain_operand(inner)),
            _ => Note::Remark(remark(comment)?),
        })
    }

    fn infer_nodes(&self, generated: &LirBlock, operations: &[&str]) -> Vec<Vec<NodeId>> {
        origins::infer(generated, operations)
    }

    fn ends_in_call(&self, operation: &str) -> bool {
        Operation::new(operation).code == "DEOPT"
    }

    fn brief_operation(&self, operation: &str) -> String {
        CLUTTER.replace_all(operation, "").into_owned()
    }
}

fn plain_operand(text: &str) -> String {
    let Some(found) = NAMED.captures(text) else { return text.to_owned() };
    let name = found.iter().skip(1).flatten().next().map_or(text, |name| name.as_str());
    if text.contains("Type<") { format!("class {}", name.replace('/', ".")) } else { name.into() }
}

/// Frame states, and the marks by which the VM finds its way in the code, are mostly left out.
fn remark(comment: &str) -> Option<&str> {
    Some(match comment {
        "VERIFIED_ENTRY" => "entry",
        "UNVERIFIED_ENTRY" => "entry that checks the receiver's class",
        "OSR_ENTRY" => "entry from a loop",
        "ENTRY_BARRIER_PATCH" => "entry barrier",
        "EXCEPTION_HANDLER_ENTRY" => "exception handler",
        "DEOPT_HANDLER_ENTRY" | "DEOPT_MH_HANDLER_ENTRY" => "deoptimisation handler",
        _ if comment.starts_with("POLL_") => "safepoint poll",
        _ if comment.starts_with("[exception") || comment.contains('\n') => return None,
        _ => comment.strip_prefix('[')?.strip_suffix(']').filter(|it| !it.contains("[bci"))?,
    })
}

/// An instruction of LIR, which is printed as `OUTPUTS = CODE OPERANDS` or as `CODE OPERANDS`.
#[derive(Clone, Copy)]
struct Operation<'a> {
    outputs: &'a str,
    code: &'a str,
    operands: &'a str,
}

impl<'a> Operation<'a> {
    fn new(text: &'a str) -> Self {
        let has_outputs = !text.starts_with(|first: char| first.is_ascii_uppercase());
        let (outputs, rest) = text.split_once(" = ").filter(|_| has_outputs).unwrap_or(("", text));
        let (code, operands) = rest.split_once(' ').unwrap_or((rest, ""));
        Self { outputs, code, operands }
    }

    /// Whether the register allocator and later stages add, drop and reorder such operations.
    fn is_move(self) -> bool {
        (self.code.ends_with("MOVE") && !self.code.contains("CMOVE") && !self.code.contains("COND"))
            || (self.code.contains("LOAD") && self.code.contains("CONSTANT"))
    }
}

/// The variables, registers and stack slots in some text. Each stands before a bar and its kind.
fn places(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('|').filter_map(|(bar, _)| {
        let is_part = |letter: char| letter.is_ascii_alphanumeric() || letter == ':';
        let start = text[..bar].trim_end_matches(is_part).len();
        text[start..bar].starts_with(char::is_lowercase).then(|| &text[start..bar])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_and_constants_get_plain_names() {
        for (dumped, plain) in [
            ("HotSpotMethod<Arrays.fill(int[], int)>", "Arrays.fill(int[], int)"),
            ("Stub<AMD64MathStub.sin>@0x7f:CallingConvention[xmm0|DOUBLE]", "AMD64MathStub.sin"),
            ("Stub<new_array_or_null(KlassPointer,int)Object>@0x7f:Calling", "new_array_or_null"),
            ("HotSpotForeignCallDescriptor{javaTimeNanos()long, x=y}@0x7f", "javaTimeNanos"),
            ("Field[name=CompilerToVM::Data::SharedRuntime_ic_miss_stub, type=a]", "ic_miss_stub"),
            ("meta{HotSpotType<Ljava/lang/Integer;, resolved>}", "class java.lang.Integer"),
            ("meta{HotSpotType<[I, resolved>;compressed}", "class [I"),
            ("Object[Nullish@15]", "Object[Nullish@15]"),
        ] {
            assert_eq!(plain_operand(dumped), plain);
        }
    }

    #[test]
    fn a_condition_is_not_taken_for_an_assignment() {
        let branch = Operation::new("TESTBRANCH (x: v2|DWORD, y: stack:8|DWORD) condition: = y: 1");
        assert_eq!((branch.outputs, branch.code), ("", "TESTBRANCH"));
        assert_eq!(Vec::from_iter(places(branch.operands)), ["v2", "stack:8"]);
    }
}
