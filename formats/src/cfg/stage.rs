//! A `cfg` section: the blocks after one stage of the back end.
//!
//! A block has tables of rows. A row is columns of a key and a value, each ended by `<|@`, and an
//! empty column ends it. In a value, `<@short|@long>@` is text with more to show on hovering.

use crate::NodeId;

const COLUMN_END: &str = " <|@";

/// The blocks of a compilation after one stage.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stage {
    /// In the order of the file.
    pub blocks: Vec<LirBlock>,
}

/// A block of a [`Stage`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LirBlock {
    /// Such as `B3`. A block keeps it from stage to stage.
    pub name: String,
    /// The graph's nodes in the order of their schedule, which only the first stage has.
    pub nodes: Vec<HirNode>,
    /// Its LIR.
    pub operations: Vec<LirOperation>,
}

/// A node of the graph, as a [`LirBlock`] lists it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HirNode {
    /// Its id in the dump's last graph.
    pub id: NodeId,
    /// Whether it is part of the control flow.
    pub is_fixed: bool,
    /// Its class, with the package.
    pub class: String,
    /// Its edges, as `x: i4 y: i5`.
    pub edges: String,
    /// The LIR operand that holds its value, or nothing.
    pub result: String,
}

/// One instruction of LIR.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LirOperation {
    /// The number that the register allocator has given it.
    pub number: Option<u32>,
    /// As the compiler prints it.
    pub text: String,
}

impl Stage {
    pub(super) fn parse(text: &str) -> Self {
        let mut blocks = Vec::<LirBlock>::new();
        let (mut offset, mut table_start) = (0, None);
        for line in text.split_inclusive('\n') {
            match (line.trim_ascii(), table_start, blocks.last_mut()) {
                ("begin_block", ..) => {
                    blocks.push(LirBlock::default());
                    table_start = None;
                }
                ("HIR" | "LIR", None, _) => table_start = Some(offset + line.len()),
                ("end_IR", Some(start), Some(block)) => {
                    block.take_rows(&text[start..offset]);
                    table_start = None;
                }
                (line, None, Some(block)) => {
                    if let Some(name) = line.strip_prefix("name ") {
                        name.trim_matches('"').clone_into(&mut block.name);
                    }
                }
                _ => {}
            }
            offset += line.len();
        }
        Self { blocks }
    }
}

#[derive(Default)]
struct Row<'a> {
    id: Option<NodeId>,
    number: Option<&'a str>,
    is_fixed: bool,
    result: &'a str,
    instruction: &'a str,
}

impl LirBlock {
    fn take_rows(&mut self, table: &str) {
        let mut row = Row::default();
        for column in table.split(COLUMN_END).map(str::trim_ascii) {
            let (key, value) = column.split_once(' ').unwrap_or((column, ""));
            match key {
                "" => self.take_row(&std::mem::take(&mut row)),
                // A letter for the kind of its value comes first.
                "tid" => row.id = value.get(1..).and_then(|digits| digits.parse().ok()),
                "nr" => row.number = Some(value.trim_ascii()),
                "f" => row.is_fixed = value.contains("|@fixed"),
                "result" => row.result = value,
                "instruction" => row.instruction = value,
                _ => {}
            }
        }
    }

    fn take_row(&mut self, row: &Row<'_>) {
        if let Some(number) = row.number {
            let text = row.instruction.to_owned();
            self.operations.push(LirOperation { number: number.parse().ok(), text });
        } else if let Some(id) = row.id {
            let (name, edges) = row.instruction.rsplit_once(">@").unwrap_or_default();
            self.nodes.push(HirNode {
                id,
                is_fixed: row.is_fixed,
                class: name.rsplit("|@").next().unwrap_or_default().to_owned(),
                edges: edges.trim_ascii().to_owned(),
                result: row.result.to_owned(),
            });
        }
    }
}
