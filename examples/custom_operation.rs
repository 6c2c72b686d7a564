//! A Digicube custom operation, written against the library.
//!
//! For a position in Digicube's notation, it prints the shortest way to bring each edge home with
//! moves 1, 3 and 5 while the corners end up solved too.

use std::io::Write;

use turnwise::{Alg, ErrorKind, Form, Metric, MoveSet, PositionReader, Problem, Puzzle, Solver};

/// The edges that moves 1, 3 and 5 can reach.
const EDGES: [&str; 9] = ["13", "14", "15", "16", "23", "25", "35", "36", "45"];

/// `alg` in Digicube's moves, which are all quarter turns.
fn digits(alg: &Alg) -> turnwise::Result<String> {
    let mut words = Vec::new();
    for step in alg.moves()? {
        let side = "RLFBDU"
            .find(step.name())
            .map_or(0, |index| index as i32 + 1);
        words.extend((0..step.amount().abs()).map(|_| (side * step.amount().signum()).to_string()));
    }
    Ok(words.join(" "))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cube = Puzzle::cube();
    let reader = PositionReader::new(&cube).form(Form::Digicube);
    let start = reader.read(&std::env::args().skip(1).collect::<Vec<_>>().join(" "))?;
    let three_faces = Problem::new(&cube)
        .moves(MoveSet::parse(&cube, "R,F,D")?)
        .metric(Metric::Qtm)
        .optimal(true);

    let solver = Solver::new();
    let mut out = std::io::stdout().lock();
    for edge in EDGES {
        // A list of pieces starts from the solved cube, and 9s blank a piece out.
        let others = EDGES.iter().filter(|&&other| other != edge);
        let blanks: String = others.map(|other| format!("^{other}=99 ")).collect();
        let problem = three_faces.clone().goal(reader.read(&blanks)?);
        match solver.solve(&problem, &start) {
            Ok(solution) => writeln!(out, "^{edge}: {}", digits(solution.alg())?)?,
            Err(error) if error.kind() == ErrorKind::Unreachable => {
                return Err("Anchor wrong".into());
            }
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}
