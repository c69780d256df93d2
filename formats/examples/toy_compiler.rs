//! A compiler for sums and products that dumps its graph before and after folding constants.
//!
//!     cargo run -p seaglass-formats --example toy_compiler -- "2 3 * x +"
//!
//! The program is in postfix notation. Open the folder that it prints with `seaglass view`.

use std::error::Error;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use seaglass_formats::{
    Class, DumpFolder, EdgeKind, Graph, Group, Location, Method, Node, NodeClass, NodeId,
    SourcePosition, Title, Writer,
};

/// The compiler's own IR. An instruction's id is its place in a vector.
#[derive(Clone)]
enum Operation {
    Constant(i64),
    Parameter(String),
    Binary(&'static str, [usize; 2]),
    Return(usize),
}

struct Instruction {
    /// `None` once it is dead.
    operation: Option<Operation>,
    characters: Range<usize>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let program = std::env::args().nth(1).unwrap_or_else(|| "2 3 * x +".to_owned());
    let mut instructions = parse(&program)?;

    let folder = DumpFolder::timestamped(".")?;
    let source = std::path::absolute(folder.path().join("main.toy"))?;
    std::fs::write(&source, &program)?;
    let (_, file) = folder.create_file("ToyCompilation-1[main]")?;

    let mut writer = Writer::new(file)?;
    writer.begin_group(&Group::new("main"))?;
    writer.write_graph(&to_graph(Title::new(0, "After parsing"), &instructions, &source))?;
    fold_constants(&mut instructions);
    writer.write_graph(&to_graph(Title::new(1, "After folding"), &instructions, &source))?;
    writer.finish()?;
    println!("{}", folder.path().display());
    Ok(())
}

/// Nodes keep their ids from phase to phase, which is what lets a viewer compare phases.
fn to_graph(title: Title, instructions: &[Instruction], source: &Path) -> Graph {
    let class = |name: &str, template| NodeClass::new(format!("toy.{name}Node"), template);
    let constant = class("Constant", "C({p#rawvalue})").shared();
    let parameter = class("Parameter", "P({p#variable})").shared();
    let binary =
        class("Binary", "{p#operator}").with_input_list("values", EdgeKind::Value).shared();
    let exit = class("Return", "").with_input("result", EdgeKind::Value).shared();

    let nodes = (0..).zip(instructions).filter_map(|(id, instruction)| {
        let node = match instruction.operation.clone()? {
            Operation::Constant(value) => Node::new(id, &constant).with_property("rawvalue", value),
            Operation::Parameter(name) => Node::new(id, &parameter).with_property("variable", name),
            Operation::Binary(operator, operands) => Node::new(id, &binary)
                .with_property("operator", operator)
                .with_edges("values", operands.map(|operand| operand as NodeId)),
            Operation::Return(result) => {
                Node::new(id, &exit).with_edges("result", [result as NodeId])
            }
        };
        Some(node.with_property(Node::POSITION_KEY, position(source, &instruction.characters)))
    });
    Graph::new(title, nodes.collect())
}

fn position(source: &Path, characters: &Range<usize>) -> Arc<SourcePosition> {
    let line = Location::new("toy", source.to_string_lossy(), 1);
    let location = Location { start: characters.start as i32, end: characters.end as i32, ..line };
    SourcePosition::new(Method::new(Class::new("toy.Program"), "main"), 0, [location], None)
}

fn parse(program: &str) -> Result<Vec<Instruction>, &'static str> {
    let (mut instructions, mut stack, mut start) = (Vec::new(), Vec::new(), 0);
    for word in program.split(' ') {
        let characters = start..start + word.chars().count();
        start = characters.end + 1;
        let operation = match (["+", "*"].into_iter().find(|&operator| operator == word), word) {
            (Some(operator), _) => {
                let (right, left) = stack.pop().zip(stack.pop()).ok_or("an operand is missing")?;
                Operation::Binary(operator, [left, right])
            }
            (None, "") => continue,
            (None, _) => {
                word.parse().map_or(Operation::Parameter(word.into()), Operation::Constant)
            }
        };
        stack.push(instructions.len());
        instructions.push(Instruction { operation: Some(operation), characters });
    }
    let [result] = stack[..] else { return Err("the program must leave exactly one value") };
    let operation = Some(Operation::Return(result));
    instructions.push(Instruction { operation, characters: 0..start - 1 });
    Ok(instructions)
}

fn fold_constants(instructions: &mut [Instruction]) {
    for id in 0..instructions.len() {
        if let Some(Operation::Binary(operator, operands)) = instructions[id].operation
            && let [Some(Operation::Constant(left)), Some(Operation::Constant(right))] =
                operands.map(|operand| instructions[operand].operation.clone())
        {
            let value =
                if operator == "+" { left.wrapping_add(right) } else { left.wrapping_mul(right) };
            instructions[id].operation = Some(Operation::Constant(value));
            operands.into_iter().for_each(|operand| instructions[operand].operation = None);
        }
    }
}
