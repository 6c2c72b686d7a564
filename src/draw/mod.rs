//! Pictures of positions: nets for the terminal, and SVG.
