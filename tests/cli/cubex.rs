//! Tests of cubex.
