//! Tests of alg.
