//! SL's nodes, one to a file.
//!
//! Each `execute` is both the interpreter and the compiler for its node: the engine runs it on
//! values to interpret, and on IR nodes to build the graph. That is why a node in a dump leads to
//! a line here. In each, the fast path comes first.

mod add;
mod block;
mod branch;
mod compare;
mod divide;
mod equal;
mod field_finder;
mod function_body;
mod invoke;
mod jump;
mod literal;
mod logical;
mod multiply;
mod operands;
mod read_element;
mod read_local;
mod read_property;
mod remainder;
mod subscript;
mod subtract;
mod to_boolean;
mod while_loop;
mod write_element;
mod write_local;
mod write_property;

pub(crate) use add::Add;
pub(crate) use block::Block;
pub(crate) use branch::If;
pub(crate) use compare::{Compare, Relation};
pub(crate) use divide::Divide;
pub(crate) use equal::Equal;
pub(crate) use function_body::FunctionBody;
pub(crate) use invoke::Invoke;
pub(crate) use jump::{BREAK, CONTINUE, Jump, RETURN};
pub(crate) use literal::Literal;
pub(crate) use logical::Logical;
pub(crate) use multiply::Multiply;
pub(crate) use operands::Operands;
pub(crate) use read_element::ReadElement;
pub(crate) use read_local::ReadLocal;
pub(crate) use read_property::ReadProperty;
pub(crate) use remainder::{Divisor, Remainder};
pub(crate) use subtract::Subtract;
pub(crate) use to_boolean::ToBoolean;
pub(crate) use while_loop::{While, WhileRound};
pub(crate) use write_element::WriteElement;
pub(crate) use write_local::WriteLocal;
pub(crate) use write_property::WriteProperty;
