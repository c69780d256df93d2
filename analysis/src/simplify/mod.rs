//! Simplifies a graph for drawing.
