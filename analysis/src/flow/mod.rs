//! Control flow derived from a graph: blocks, loops, dominators, frequencies and the kinds of nodes.
