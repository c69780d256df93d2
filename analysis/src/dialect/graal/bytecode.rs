//! The JVM bytecode that BGV holds for each method. It has no constant pool, so what an instruction
//! takes from that is left out.

use std::sync::Arc;

use seaglass_formats::{Group, Method, SourcePosition};

use super::Graal;
use crate::dialect::{BytecodeLine, BytecodeWords};

/// By opcode.
const MNEMONICS: &str = "\
    nop aconst_null iconst_m1 iconst_0 iconst_1 iconst_2 iconst_3 iconst_4 iconst_5 lconst_0 \
    lconst_1 fconst_0 fconst_1 fconst_2 dconst_0 dconst_1 bipush sipush ldc ldc_w ldc2_w iload \
    lload fload dload aload iload_0 iload_1 iload_2 iload_3 lload_0 lload_1 lload_2 lload_3 \
    fload_0 fload_1 fload_2 fload_3 dload_0 dload_1 dload_2 dload_3 aload_0 aload_1 aload_2 \
    aload_3 iaload laload faload daload aaload baload caload saload istore lstore fstore dstore \
    astore istore_0 istore_1 istore_2 istore_3 lstore_0 lstore_1 lstore_2 lstore_3 fstore_0 \
    fstore_1 fstore_2 fstore_3 dstore_0 dstore_1 dstore_2 dstore_3 astore_0 astore_1 astore_2 \
    astore_3 iastore lastore fastore dastore aastore bastore castore sastore pop pop2 dup dup_x1 \
    dup_x2 dup2 dup2_x1 dup2_x2 swap iadd ladd fadd dadd isub lsub fsub dsub imul lmul fmul dmul \
    idiv ldiv fdiv ddiv irem lrem frem drem ineg lneg fneg dneg ishl lshl ishr lshr iushr lushr \
    iand land ior lor ixor lxor iinc i2l i2f i2d l2i l2f l2d f2i f2l f2d d2i d2l d2f i2b i2c i2s \
    lcmp fcmpl fcmpg dcmpl dcmpg ifeq ifne iflt ifge ifgt ifle if_icmpeq if_icmpne if_icmplt \
    if_icmpge if_icmpgt if_icmple if_acmpeq if_acmpne goto jsr ret tableswitch lookupswitch \
    ireturn lreturn freturn dreturn areturn return getstatic putstatic getfield putfield \
    invokevirtual invokespecial invokestatic invokeinterface invokedynamic new newarray \
    anewarray arraylength athrow checkcast instanceof monitorenter monitorexit wide \
    multianewarray ifnull ifnonnull goto_w jsr_w";

impl BytecodeWords for Graal {
    fn compiled_method(&self, group: &Group) -> Option<Arc<Method>> {
        group.method.clone()
    }

    fn bytecode(&self, frame: &SourcePosition, _: &[&Group]) -> Option<Vec<BytecodeLine>> {
        frame.method().bytecode.as_deref().filter(|code| !code.is_empty()).map(disassemble)
    }
}

fn disassemble(code: &[u8]) -> Vec<BytecodeLine> {
    let mnemonics: Vec<&str> = MNEMONICS.split(' ').collect();
    let (mut cursor, mut lines) = (Cursor { code, mnemonics: &mnemonics, at: 0 }, Vec::new());
    while cursor.at < code.len() {
        let index = Some(cursor.at as u32);
        let Some(text) = cursor.instruction() else {
            lines.push(BytecodeLine { index, text: "(the rest cannot be decoded)".to_owned() });
            break;
        };
        lines.push(BytecodeLine { index, text });
    }
    lines
}

struct Cursor<'a> {
    code: &'a [u8],
    mnemonics: &'a [&'a str],
    at: usize,
}

impl Cursor<'_> {
    fn unsigned(&mut self, width: usize) -> Option<i64> {
        let bytes = self.code.get(self.at..self.at + width)?;
        self.at += width;
        Some(bytes.iter().fold(0, |number, &byte| number << 8 | i64::from(byte)))
    }

    fn signed(&mut self, width: usize) -> Option<i64> {
        let spare = 64 - 8 * width;
        Some(self.unsigned(width)? << spare >> spare)
    }

    fn instruction(&mut self) -> Option<String> {
        let (start, mnemonics) = (self.at as i64, self.mnemonics);
        let (mut name, mut width) = (*mnemonics.get(self.unsigned(1)? as usize)?, 1);
        if name == "wide" {
            (name, width) = (mnemonics.get(self.unsigned(1)? as usize)?, 2);
        }
        let operands = match (name, &name[1..]) {
            ("bipush", _) => self.signed(1)?.to_string(),
            ("sipush", _) => self.signed(2)?.to_string(),
            (_, "load" | "store") | ("ret", _) => self.unsigned(width)?.to_string(),
            ("iinc", _) => format!("{} {}", self.unsigned(width)?, self.signed(width)?),
            ("goto_w" | "jsr_w", _) => (start + self.signed(4)?).to_string(),
            _ if name.starts_with("if") || matches!(name, "goto" | "jsr") => {
                (start + self.signed(2)?).to_string()
            }
            ("tableswitch" | "lookupswitch", _) => self.cases(start, name == "tableswitch")?,
            _ => self.unsigned(pool_bytes(name)).map(|_| String::new())?,
        };
        Some(format!("{name} {operands}").trim_end().to_owned())
    }

    fn cases(&mut self, start: i64, is_table: bool) -> Option<String> {
        self.at = self.at.next_multiple_of(4);
        let (otherwise, first) = (start + self.signed(4)?, self.signed(4)?);
        let keys = if is_table { first..self.signed(4)? + 1 } else { 0..first };
        let case = |key| {
            let key = if is_table { key } else { self.signed(4)? };
            Some(format!("{key}: {}, ", start + self.signed(4)?))
        };
        Some(keys.map(case).collect::<Option<String>>()? + &format!("default: {otherwise}"))
    }
}

/// How many bytes name a constant, a type, a field or a method.
fn pool_bytes(name: &str) -> usize {
    match name {
        "ldc" | "newarray" => 1,
        "invokeinterface" | "invokedynamic" => 4,
        "multianewarray" => 3,
        "ldc_w" | "ldc2_w" | "new" | "anewarray" | "checkcast" | "instanceof" => 2,
        _ if ["get", "put", "invoke"].iter().any(|start| name.starts_with(start)) => 2,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instructions_have_their_lengths_and_jumps_their_targets() {
        let table =
            [0xaa, 0, 0, 0, 0, 0, 9, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0xff, 0xff, 0xff, 0xfe];
        let code = [
            &[0x10, 0xff, 0xc4, 0x84, 1, 0, 0xff, 0xfe, 0xb9, 0, 1, 2, 0][..],
            &table,
            &[0xa7, 0xff, 0xfd, 0xfe],
        ];
        let lines: Vec<_> = disassemble(&code.concat())
            .into_iter()
            .map(|it| (it.index.unwrap(), it.text))
            .collect();
        let expected = [
            (0, "bipush -1"),
            (2, "iinc 256 -2"),
            (8, "invokeinterface"),
            (13, "tableswitch 1: 16, 2: 11, default: 22"),
            (36, "goto 33"),
            (39, "(the rest cannot be decoded)"),
        ];
        assert_eq!(lines, expected.map(|(index, text)| (index, text.to_owned())));
    }
}
