//! Reads, indexes and writes BGV, the graph dump format of the Graal compiler.
