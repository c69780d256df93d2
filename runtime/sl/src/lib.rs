//! SimpleLanguage on the Seaglass engine.
