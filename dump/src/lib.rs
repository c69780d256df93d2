//! Writes what the Seaglass engine compiles as BGV.
