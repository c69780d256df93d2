//! x86-64, in Intel's syntax.

use iced_x86::{Decoder, DecoderOptions, FlowControl, Formatter, IntelFormatter, Mnemonic, OpKind};

use super::{Control, Piece, Processor};

pub(super) struct X86(IntelFormatter);

impl X86 {
    pub(super) fn new() -> Self {
        let mut formatter = IntelFormatter::new();
        let options = formatter.options_mut();
        options.set_hex_prefix("0x");
        options.set_hex_suffix("");
        options.set_uppercase_hex(false);
        options.set_signed_immediate_operands(true);
        options.set_rip_relative_addresses(true);
        options.set_show_branch_size(false);
        options.set_space_after_operand_separator(true);
        Self(formatter)
    }
}

impl Processor for X86 {
    fn unit(&self) -> usize {
        1
    }

    fn decode(&mut self, code: &[u8], offset: usize) -> Option<Piece> {
        let mut decoder =
            Decoder::with_ip(64, &code[offset..], offset as u64, DecoderOptions::NONE);
        let instruction = Some(decoder.decode()).filter(|it| !it.is_invalid())?;
        let control = match (instruction.mnemonic(), instruction.flow_control()) {
            (Mnemonic::Nop, _) => Control::Nop,
            (Mnemonic::Hlt | Mnemonic::Int3, _) => Control::Away,
            (_, FlowControl::ConditionalBranch) => Control::Branch,
            (_, FlowControl::Call | FlowControl::IndirectCall) => Control::Call,
            (
                _,
                FlowControl::UnconditionalBranch
                | FlowControl::IndirectBranch
                | FlowControl::Return
                | FlowControl::Exception,
            ) => Control::Away,
            _ => Control::Next,
        };
        let is_direct = instruction.op0_kind() == OpKind::NearBranch64;
        let mut text = String::new();
        if is_direct {
            self.0.format_mnemonic(&instruction, &mut text);
            text.push(' ');
        } else {
            self.0.format(&instruction, &mut text);
        }
        let reference = instruction.is_ip_rel_memory_operand().then(|| {
            (instruction.ip_rel_memory_address() as i64, instruction.memory_size().size())
        });
        Some(Piece {
            bytes: offset..offset + instruction.len(),
            text,
            control: Some(control),
            target: is_direct.then(|| instruction.near_branch_target() as i64),
            reference,
        })
    }
}
