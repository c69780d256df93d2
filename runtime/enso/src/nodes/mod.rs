//! Enso's nodes, one to a file.
//!
//! Each `execute` is both the interpreter and the compiler for its node: the engine runs it on
//! values to interpret, and on IR nodes to build the graph. That is why a node in a dump leads to
//! a line here. In each, the fast path comes first.
//!
//! `calls` is what the nodes that call share, and `primitives` are the library's methods that
//! become IR in the place of their call. Each such helper runs inside `m.inline`, which gives it a
//! frame of its own in a dump.

mod application;
mod assignment;
mod atom_field;
mod block;
mod builtin;
mod calls;
mod case;
mod catch_panic;
mod check_type;
mod create_function;
mod default_argument;
mod force;
mod function_root;
mod if_then_else;
mod instantiate;
mod invoke_known;
mod lazy_field;
mod literal;
mod match_constant;
mod match_constructor;
mod match_type;
mod operator;
mod primitives;
mod read_captured;
mod read_local;
mod tool_expression;
mod type_test;
mod vector_literal;

pub(crate) use application::Application;
pub(crate) use assignment::Assignment;
pub(crate) use block::Block;
pub(crate) use builtin::Builtin;
pub(crate) use calls::{Argument, Dispatch, Linked};
pub(crate) use case::{Case, Matched};
pub(crate) use catch_panic::CatchPanic;
pub(crate) use check_type::CheckType;
pub(crate) use create_function::CreateFunction;
pub(crate) use default_argument::DefaultArgument;
pub(crate) use force::Force;
pub(crate) use function_root::FunctionRoot;
pub(crate) use if_then_else::IfThenElse;
pub(crate) use instantiate::Instantiate;
pub(crate) use invoke_known::InvokeKnown;
pub(crate) use lazy_field::LazyField;
pub(crate) use literal::Literal;
pub(crate) use match_constant::MatchConstant;
pub(crate) use match_constructor::MatchConstructor;
pub(crate) use match_type::MatchType;
pub(crate) use operator::Operator;
pub(crate) use read_captured::ReadCaptured;
pub(crate) use read_local::ReadLocal;
pub(crate) use tool_expression::ToolExpression;
pub(crate) use vector_literal::VectorLiteral;
