//! The group that some moves generate: order, membership, short words, distance counts.
