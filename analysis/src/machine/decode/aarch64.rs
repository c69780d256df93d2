//! AArch64.

use yaxpeax_arch::{Decoder, U8Reader};
use yaxpeax_arm::armv8::a64::{InstDecoder, Opcode, Operand, SIMDSizeCode, SizeCode};

use super::{Control, Piece, Processor};

const WORD: usize = 4;

pub(super) struct AArch64;

impl Processor for AArch64 {
    fn unit(&self) -> usize {
        WORD
    }

    fn decode(&mut self, code: &[u8], offset: usize) -> Option<Piece> {
        let word = code.get(offset..offset + WORD)?;
        let instruction = InstDecoder::default().decode(&mut U8Reader::new(word)).ok()?;
        let mut text = instruction.to_string();
        let control = match instruction.opcode {
            _ if text == "nop" => Control::Nop,
            Opcode::BL | Opcode::BLR | Opcode::BLRAA | Opcode::BLRAAZ => Control::Call,
            Opcode::Bcc(_) | Opcode::CBZ | Opcode::CBNZ | Opcode::TBZ | Opcode::TBNZ => {
                Control::Branch
            }
            Opcode::B | Opcode::BR | Opcode::RET | Opcode::RETAA | Opcode::RETAB => Control::Away,
            Opcode::BRK | Opcode::HLT | Opcode::UDF | Opcode::DCPS1 => Control::Away,
            _ => Control::Next,
        };
        let address = instruction.operands.iter().find_map(|operand| match operand {
            Operand::PCOffset(distance) => Some(offset as i64 + distance),
            _ => None,
        });
        let loaded = match (instruction.opcode, instruction.operands[0]) {
            (Opcode::ADR, _) => Some(0),
            (Opcode::LDRSW, _) => Some(4),
            (Opcode::LDR, Operand::SIMDRegister(SIMDSizeCode::Q, _)) => Some(16),
            (Opcode::LDR, Operand::SIMDRegister(SIMDSizeCode::D, _)) => Some(8),
            (Opcode::LDR, Operand::Register(SizeCode::X, _)) => Some(8),
            (Opcode::LDR, _) => Some(4),
            _ => None,
        };
        let target = address.filter(|_| control != Control::Next);
        // The distance is the last operand, and is written as `$+0x10`.
        if let Some(distance) = text.rfind('$').filter(|_| target.is_some()) {
            text.truncate(distance);
        }
        let (bytes, control) = (offset..offset + WORD, Some(control));
        Some(Piece { bytes, text, control, target, reference: address.zip(loaded) })
    }
}
