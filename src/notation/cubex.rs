//! The notation of Cubex.
