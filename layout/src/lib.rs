//! Lays compiler graphs out and draws them.
