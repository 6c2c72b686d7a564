//! Alg sets: their cases, and the best algs for each.
