//! How each node reads: its words, with gaps for its operands.

use seaglass_formats::{EdgeKind, Graph, Node, NodeId};

use super::Token;
use crate::dialect::{self, Address, Code, Dialect, Form, Held, Kind, Op, Place, Role};
use crate::flow::Flow;

/// A longer constant or name is cut.
const MOST_CHARACTERS: usize = 60;

/// How tightly an expression holds together.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    #[default]
    Loose,
    Or,
    And,
    Not,
    Comparison,
    /// Shifts and operators on bits, whose order nobody remembers.
    Bits,
    Sum,
    Product,
    Prefix,
    Atom,
}

pub(super) enum Piece {
    Words(Token, String),
    /// A node by its index. It is put in parentheses if it binds less than `least`.
    Operand {
        node: usize,
        least: Binding,
        holds: bool,
    },
}

#[derive(Default)]
pub(super) struct Phrase {
    pub(super) pieces: Vec<Piece>,
    pub(super) binding: Binding,
    /// Nodes that are only parts of this one, such as a call's target.
    pub(super) parts: Vec<usize>,
}

impl Phrase {
    pub(super) fn operands(&self) -> impl Iterator<Item = usize> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Operand { node, .. } => Some(*node),
            Piece::Words(..) => None,
        })
    }
}

/// Makes the phrase of one node.
pub(super) struct Phraser<'a> {
    graph: &'a Graph,
    dialect: &'static dyn Dialect,
    node: &'a Node,
    phrase: Phrase,
}

impl<'a> Phraser<'a> {
    /// A condition reads as its opposite unless it `holds`.
    pub(super) fn phrase(graph: &'a Graph, flow: &Flow, index: usize, holds: bool) -> Phrase {
        let phrase = Phrase { binding: Binding::Atom, ..Phrase::default() };
        let mut phraser =
            Self { graph, dialect: dialect::of(graph), node: &graph.nodes()[index], phrase };
        let operands = match phraser.dialect.held_operands(graph, phraser.node) {
            Some(Held { operands, holders }) => {
                phraser
                    .phrase
                    .parts
                    .extend(holders.into_iter().filter_map(|id| graph.index_of(id)));
                operands
            }
            None => phraser.operands_of(phraser.node),
        };
        let form = phraser.dialect.form(phraser.node);
        if !phraser.condition(&form, &operands, holds) {
            if !phraser.statement(flow.kind(index), flow.op(index), &operands) {
                phraser.value(form, &operands);
            }
            if !holds {
                phraser.negate();
            }
        }
        phraser.phrase
    }

    fn operands_of(&self, node: &Node) -> Vec<NodeId> {
        let is_operand = |kind, from| match kind {
            EdgeKind::Value | EdgeKind::Condition => true,
            EdgeKind::Association => {
                self.graph.node(from).is_some_and(|it| Kind::of(it) == Kind::Arithmetic)
            }
            _ => false,
        };
        node.inputs()
            .filter(|edge| is_operand(edge.kind(), edge.from))
            .map(|edge| edge.from)
            .collect()
    }

    fn words(&mut self, token: Token, text: impl Into<String>) -> &mut Self {
        self.phrase.pieces.push(Piece::Words(token, shortened(text.into())));
        self
    }

    fn plain(&mut self, text: impl Into<String>) -> &mut Self {
        self.words(Token::Plain, text)
    }

    fn keyword(&mut self, text: &str) -> &mut Self {
        self.words(Token::Keyword, text)
    }

    fn outcome(&mut self, id: NodeId, least: Binding, holds: bool) -> &mut Self {
        match self.graph.index_of(id) {
            Some(node) => self.phrase.pieces.push(Piece::Operand { node, least, holds }),
            None => _ = self.plain("?"),
        }
        self
    }

    fn operand(&mut self, id: NodeId, least: Binding) -> &mut Self {
        self.outcome(id, least, true)
    }

    fn binds(&mut self, binding: Binding) {
        self.phrase.binding = binding;
    }

    fn infix(&mut self, left: NodeId, sign: &str, right: NodeId) {
        let (binding, least_left, least_right) = match sign {
            "+" | "-" => (Binding::Sum, Binding::Sum, Binding::Product),
            "*" | "/" | "%" => (Binding::Product, Binding::Product, Binding::Prefix),
            "==" | "!=" | "<" | ">=" | "<=" | ">" | "|<|" | "|>=|" => {
                (Binding::Comparison, Binding::Sum, Binding::Sum)
            }
            _ => (Binding::Bits, Binding::Prefix, Binding::Prefix),
        };
        self.operand(left, least_left)
            .plain(format!(" {sign} "))
            .operand(right, least_right)
            .binds(binding);
    }

    fn call(&mut self, name: String, arguments: &[NodeId]) {
        self.words(Token::Function, name).plain("(");
        for (position, &argument) in arguments.iter().enumerate() {
            self.plain(if position > 0 { ", " } else { "" }).operand(argument, Binding::Loose);
        }
        self.plain(")");
    }

    fn negate(&mut self) {
        let is_loose = self.phrase.binding < Binding::Prefix;
        let before = [(Token::Keyword, "not "), (Token::Plain, if is_loose { "(" } else { "" })];
        self.phrase
            .pieces
            .splice(..0, before.map(|(token, text)| Piece::Words(token, text.to_owned())));
        self.plain(if is_loose { ")" } else { "" }).binds(Binding::Not);
    }

    fn condition(&mut self, form: &Form, operands: &[NodeId], holds: bool) -> bool {
        match (form, operands) {
            (Form::Is(what), &[value]) => {
                self.operand(value, Binding::Sum).keyword(if holds { " is " } else { " is not " });
                self.words(Token::Type, what.clone()).binds(Binding::Comparison);
            }
            (&Form::Comparison { holds: sign, fails, is_unsigned }, &[left, right]) => {
                let sign = if holds { sign } else { fails };
                self.infix(
                    left,
                    &if is_unsigned { format!("|{sign}|") } else { sign.to_owned() },
                    right,
                );
            }
            (&Form::Overflow { sign, when_it_holds }, &[left, right]) => {
                self.infix(left, sign, right);
                self.keyword(if holds == when_it_holds { " overflows" } else { " fits" })
                    .binds(Binding::Comparison);
            }
            (Form::Disjoint, &[left, right]) => {
                self.plain("(").infix(left, "&", right);
                self.plain(if holds { ") == " } else { ") != " })
                    .words(Token::Literal, "0")
                    .binds(Binding::Comparison);
            }
            (Form::Either(wanted), &[left, right]) => {
                let (word, binding) =
                    if holds { (" or ", Binding::Or) } else { (" and ", Binding::And) };
                self.outcome(left, binding, wanted[0] == holds).keyword(word);
                self.outcome(right, binding, wanted[1] == holds).binds(binding);
            }
            _ => return false,
        }
        true
    }

    fn statement(&mut self, kind: Kind, op: Op, operands: &[NodeId]) -> bool {
        let (node, dialect) = (self.node, self.dialect);
        match (kind, op) {
            (Kind::Guard, _) => match (dialect.linked(node, Role::Condition), operands) {
                (Some(test), _) => {
                    _ = self.keyword("guard ").outcome(
                        test,
                        Binding::Loose,
                        !dialect.guard_facts(node).fails_on,
                    )
                }
                (None, &[object]) => {
                    _ = self
                        .keyword("guard ")
                        .operand(object, Binding::Sum)
                        .keyword(" is not ")
                        .words(Token::Type, "null")
                }
                _ => return false,
            },
            (Kind::Deopt, _) => _ = self.keyword("deoptimise"),
            (_, Op::Return | Op::Unwind) => {
                self.keyword(if op == Op::Return { "return" } else { "throw" });
                if let Some(&value) = operands.first() {
                    self.plain(" ").operand(value, Binding::Loose);
                }
            }
            (Kind::Call, _) => {
                let target =
                    dialect.linked(node, Role::CallTarget).and_then(|id| self.graph.index_of(id));
                let arguments = target.map(|target| self.operands_of(&self.graph.nodes()[target]));
                self.phrase.parts.extend(target);
                let callee = dialect.callee(self.graph, node);
                let name =
                    callee.guest_function.filter(|_| target.is_none()).unwrap_or(callee.name);
                self.call(name, arguments.as_deref().unwrap_or(operands));
            }
            (Kind::Branch, _) => {
                operands.iter().take(1).for_each(|&it| _ = self.operand(it, Binding::Loose))
            }
            _ => {
                return dialect
                    .code(self.graph, node)
                    .is_some_and(|code| self.code(code, operands));
            }
        }
        true
    }

    fn code(&mut self, code: Code, operands: &[NodeId]) -> bool {
        let role = |role| self.dialect.linked(self.node, role);
        let (object, array, index, stored) =
            (role(Role::Object), role(Role::Array), role(Role::Index), role(Role::Value));
        match (code, operands) {
            (Code::StaticField(name), _) => _ = self.plain(name),
            (Code::StoreField(name), _) if let Some(value) = stored => {
                object
                    .into_iter()
                    .for_each(|object| _ = self.operand(object, Binding::Atom).plain("."));
                self.plain(name).plain(" = ").operand(value, Binding::Loose);
            }
            (Code::StoreElement, _)
                if let (Some(array), Some(index), Some(value)) = (array, index, stored) =>
            {
                self.operand(array, Binding::Atom)
                    .plain("[")
                    .operand(index, Binding::Loose)
                    .plain("] = ");
                self.operand(value, Binding::Loose);
            }
            (Code::Access { place, stored }, _) => {
                match place {
                    Place::Field { object, name, address } => {
                        self.phrase
                            .parts
                            .extend(self.graph.index_of(address).filter(|_| address != object));
                        self.operand(object, Binding::Atom).plain(format!(".{name}"))
                    }
                    Place::At { address, memory } => self
                        .words(Token::Type, memory)
                        .plain("[")
                        .operand(address, Binding::Loose)
                        .plain("]"),
                };
                stored
                    .into_iter()
                    .for_each(|value| _ = self.plain(" = ").operand(value, Binding::Loose));
            }
            (Code::Address(address), _) => self.address(&address),
            (Code::Choice, &[test, yes, no]) => {
                self.operand(test, Binding::Or).plain(" ? ").operand(yes, Binding::Or).plain(" : ");
                self.operand(no, Binding::Or).binds(Binding::Loose);
            }
            (Code::Prefix("not "), &[test]) => {
                self.outcome(test, Binding::Not, false).binds(Binding::Not)
            }
            (Code::Prefix(sign), &[value]) => {
                self.plain(sign).operand(value, Binding::Atom).binds(Binding::Prefix)
            }
            (Code::Infix(sign), &[left, right]) => self.infix(left, sign, right),
            (Code::Function(name), _) => self.call(name, operands),
            (Code::New { class, fields }, _) => {
                self.keyword("new ").words(Token::Type, class).binds(Binding::Prefix);
                for (position, &value) in operands.iter().enumerate() {
                    let field = fields.get(position).filter(|_| fields.len() == operands.len());
                    self.plain(if position == 0 { "{" } else { ", " });
                    self.plain(field.map(|it| format!("{it}: ")).unwrap_or_default())
                        .operand(value, Binding::Loose);
                }
                self.plain(if operands.is_empty() { "" } else { "}" });
            }
            (Code::NewArray(element), &[length]) => {
                self.keyword("new ")
                    .words(Token::Type, element)
                    .plain("[")
                    .operand(length, Binding::Loose);
                self.plain("]").binds(Binding::Prefix);
            }
            _ => return false,
        }
        true
    }

    fn address(&mut self, &Address { base, index, scale, displacement }: &Address) {
        base.into_iter().for_each(|base| _ = self.operand(base, Binding::Sum));
        if let Some(index) = index {
            let least = if scale == 1 { Binding::Sum } else { Binding::Product };
            self.plain(if base.is_some() { " + " } else { "" }).operand(index, least);
            if scale != 1 {
                self.plain(" * ").words(Token::Literal, scale.to_string());
            }
        }
        let is_alone = base.or(index).is_none();
        if displacement != 0 || is_alone {
            self.plain(if is_alone { "" } else { " + " })
                .words(Token::Literal, displacement.to_string());
        }
        self.binds(Binding::Sum);
    }

    fn value(&mut self, form: Form, operands: &[NodeId]) {
        let role = |role| self.dialect.linked(self.node, role);
        match (form, operands, role(Role::Array).zip(role(Role::Index))) {
            (Form::Literal(text), ..) => {
                let binding = if text.starts_with('-') { Binding::Prefix } else { Binding::Atom };
                self.words(Token::Literal, text).binds(binding);
            }
            (Form::Field(name), &[object], _) => {
                _ = self.operand(object, Binding::Atom).plain(format!(".{name}"))
            }
            (Form::Element, _, Some((array, index))) => {
                self.operand(array, Binding::Atom)
                    .plain("[")
                    .operand(index, Binding::Loose)
                    .plain("]");
            }
            (_, operands, _) => {
                let name = self.node.name();
                match operands {
                    &[left, right] if !name.starts_with(char::is_alphanumeric) => {
                        self.infix(left, &name, right)
                    }
                    [] => _ = self.words(Token::Function, name),
                    _ => self.call(name.into_owned(), operands),
                }
            }
        }
    }
}

fn shortened(text: String) -> String {
    crate::words::shortened(&text, MOST_CHARACTERS)
}
