//! Values, shapes and the collector of the Seaglass runtime.
