//! Tests of algset.
