//! Tests of general.
