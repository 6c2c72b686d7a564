//! Tests of acube.
