//! The sea-of-nodes compiler of the Seaglass runtime.
