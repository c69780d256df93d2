//! Lays compiler graphs out and draws them, with no display.
//!
//! A [`Picture`] is the geometry of a graph as a view shows it. [`paint`] draws one on any
//! [`Canvas`](paint::Canvas), which is how the window and each [`export`] come to look the same.
//!
//! ```
//! use seaglass_analysis::{flow::Flow, simplify::View};
//! use seaglass_formats::{Graph, Node, NodeClass};
//! use seaglass_layout::Picture;
//!
//! let class = NodeClass::new("my.StepNode", "").with_successor("next").shared();
//! let nodes = vec![Node::new(0, &class).with_edges("next", [1]), Node::new(1, &class)];
//! let graph = Graph::new("two steps", nodes);
//! let picture = Picture::new(&graph, &Flow::new(&graph), &View::default());
//! assert!(picture.nodes()[0].rect.max.y < picture.nodes()[1].rect.min.y);
//! ```

mod arrange;
pub mod export;
mod geometry;
mod marks;
pub mod paint;
mod picture;
mod system_font;
mod text;

pub use geometry::{Point, Rect};
pub use marks::Rule;
pub use picture::{Edge, EdgeClass, Hit, NodeBox, Picture, Step, TooLargeToCurve, Transition};
pub use system_font::SystemFont;
