//! Tests of group.
