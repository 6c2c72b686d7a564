//! Tests of digicube.
