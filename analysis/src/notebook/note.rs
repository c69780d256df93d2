//! A bookmark with its text, and enough about what it is on to know that again.
//!
//! Source text is kept only as a digest, so a bundle with no sources has none in its notes.

use seaglass_formats::{Class, Location, Method, Node, NodeId};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Notebooks;
use super::keys::{FunctionKey, GraphKey};
use crate::compilations::GraphRef;
use crate::run::{Function, Run};
use crate::source::{SourceFile, SourceName, Sources};
use crate::stack::Frame;
use crate::{Analysis, dialect};

/// A bookmark on a node, a line or a function.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// What the user wrote, which may be nothing.
    pub text: String,
    #[serde(flatten)]
    pub(super) subject: Subject,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "on", rename_all = "lowercase")]
pub(super) enum Subject {
    Function { function: FunctionKey },
    Line { line: LineKey, graph: Option<GraphKey> },
    Node { node: NodeKey, graph: GraphKey },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct LineKey {
    file: String,
    language: String,
    /// An interpreter's file is found by its class.
    method: Option<String>,
    pub(super) number: u32,
    pub(super) digest: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct NodeKey {
    pub(super) id: NodeId,
    pub(super) name: String,
    /// The interpreter's method that made it.
    pub(super) method: Option<String>,
    /// Its guest line, or for Java its own.
    pub(super) place: Option<String>,
    /// Of that line's text and its expression, which outlast an edit further up.
    pub(super) digest: Option<u32>,
}

impl Note {
    /// A bookmark on a function.
    pub fn on_function(function: &Function) -> Self {
        Self::new(Subject::Function { function: FunctionKey::of(function) })
    }

    /// A bookmark on a line of the file that a frame is in, with the graph that it was seen beside.
    pub fn on_line(frame: &Frame, file: &SourceFile, number: u32, graph: Option<GraphKey>) -> Self {
        let line = LineKey {
            file: frame.source().as_dumped().to_owned(),
            language: frame.language().to_owned(),
            method: frame.qualified_method(),
            number,
            digest: digest(file.text().line(number).unwrap_or_default()),
        };
        Self::new(Subject::Line { line, graph })
    }

    /// A bookmark on a node, if the graph has it. This reads the node's source.
    pub fn on_node(
        notebooks: &Notebooks,
        run: &Run,
        sources: &Sources,
        (graph, analysis): (&GraphRef, &Analysis),
        id: NodeId,
    ) -> Option<Self> {
        let node = NodeKey::of(analysis.graph().node(id)?, graph, analysis, sources);
        Some(Self::new(Subject::Node { node, graph: GraphKey::new(notebooks, run, graph)? }))
    }

    fn new(subject: Subject) -> Self {
        Self { text: String::new(), subject }
    }

    /// `node`, `line` or `function`.
    pub fn kind(&self) -> &'static str {
        match self.subject {
            Subject::Function { .. } => "function",
            Subject::Line { .. } => "line",
            Subject::Node { .. } => "node",
        }
    }

    /// What it was made on.
    pub fn title(&self) -> String {
        match &self.subject {
            Subject::Function { function } => function.name.clone(),
            Subject::Line { line, .. } => line.frame(line.number).file_and_line(),
            Subject::Node { node, graph } => format!("{} in {}", node.name, graph.function.name),
        }
    }

    pub(super) fn to_json(&self) -> Value {
        serde_json::json!(self)
    }

    /// Nothing for a kind of note that a later version has added.
    pub(super) fn from_json(json: &Value) -> Option<Self> {
        Self::deserialize(json).ok()
    }
}

impl LineKey {
    pub(super) fn frame(&self, line: u32) -> Frame {
        let Some((class, name)) = self.method.as_ref().and_then(|it| it.rsplit_once('.')) else {
            return Frame::at_line(SourceName::from_uri(&self.file), line, &self.language);
        };
        let location = Location::new(&*self.language, &*self.file, line.try_into().unwrap_or(-1));
        Frame::interpreter(&Method::new(Class::new(class), name), Some(&location))
    }
}

impl NodeKey {
    pub(super) fn name_of(node: &Node, analysis: &Analysis) -> String {
        dialect::of(&**analysis.graph()).without_run_specifics(&node.name()).into_owned()
    }

    pub(super) fn frame_of(id: NodeId, analysis: &Analysis) -> Option<&Frame> {
        let (stacks, index) =
            (analysis.stacks(), analysis.graph().index_of(analysis.origin_of(id))?);
        stacks.guest_frame(index).or(stacks.interpreter_frame(index))
    }

    pub(super) fn of(
        node: &Node,
        graph: &GraphRef,
        analysis: &Analysis,
        sources: &Sources,
    ) -> Self {
        let (id, stacks) = (node.id(), analysis.stacks());
        let frame = Self::frame_of(id, analysis);
        let text = frame.and_then(|frame| {
            let file =
                sources.find_for(graph.dump().path(), frame, stacks.distinct_frames()).ok()?;
            let line = file.line_of(frame).filter(|_| file.misfit(frame).is_none())?;
            let expression = file.expression_of(frame).map(|bytes| &file.text().as_str()[bytes]);
            Some([line, expression.unwrap_or_default()].concat())
        });
        Self {
            id,
            name: Self::name_of(node, analysis),
            method: analysis
                .graph()
                .index_of(id)
                .and_then(|it| stacks.interpreter_frame(it)?.method()),
            place: frame.map(Frame::file_and_line),
            digest: text.as_deref().map(digest),
        }
    }
}

/// White space does not count.
pub(super) fn digest(text: &str) -> u32 {
    crc32fast::hash(text.split_whitespace().collect::<String>().as_bytes())
}
