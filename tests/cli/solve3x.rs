//! Tests of solve3x.
