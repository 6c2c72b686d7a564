//! The notation of Digicube.
