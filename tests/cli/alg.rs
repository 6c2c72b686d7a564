//! `turnwise alg`.

use super::{stdout, turnwise};

fn alg(arguments: &[&str]) -> String {
    stdout(&[&["alg"], arguments].concat())
}

#[test]
fn each_verb_gives_the_known_answer() {
    for (arguments, answer) in [
        (&["expand", "[F: [R, U]]"][..], "F R U R' U' F'"),
        (&["invert", "R U2 F'"], "F U2 R'"),
        (&["simplify", "U D U' R L R M2 M2"], "D R2 L"),
        (&["mirror", "r U2 M x F"], "Lw' U2 M x F'"),
        (&["mirror", "--plane", "fb", "F R S"], "B' R' S"),
        (&["rotate", "R U F M"], "F U L S'"),
        (&["rotate", "--by", "x2", "R U"], "R D"),
        (&["length", "M2 U D x"], "htm\t4\nqtm\t6\nstm\t3\naxial\t2"),
        (&["length", "--metric", "qtm", "R2 U"], "3"),
        (&["order", "R", "U"], "105"),
        (&["expand", "-3 1", "--from", "digicube"], "F' R"),
        (&["order", "--puzzle", "2x2x2", "R U"], "15"),
        (&["mirror", "--puzzle", "megaminx", "R BR2 U"], "L' BL2' U'"),
        (&["mirror", "--puzzle", "skewb", "R U x y"], "L' U' z' y'"),
        (&["rotate", "--puzzle", "skewb", "R U L"], "D UR B"),
        (&["rotate", "--puzzle", "megaminx", "R U"], "F U"),
        (
            &["mirror", "--puzzle", "megaminx", "R++ D--"],
            "R2' Rv2 D++",
        ),
        (&["order", "R U2 D' B D'"], "1260"),
        (&["order", "R y"], "1260"),
        (&["order", "(R U)999999999"], "35"),
        (&["equal", "M", "R L' x'"], "true"),
        (&["equal", "M", "R L'"], "false"),
        (&["effect", "(R U R' U')6"], "nothing changes"),
        (&["effect", "<E1>"], "edge flipped: FR\nedge flipped: FL"),
        (
            &["effect", "<C7>"],
            "corner twisted clockwise: DFL\ncorner twisted anticlockwise: DLB",
        ),
        (&["effect", "--as", "flubrd", "<E1>"], "{fl fr -> lf rf}"),
        (
            &["invert", "{fu ul ur -> ul ur fu}"],
            "{fu ul ur -> ur fu ul}",
        ),
        (&["order", "--json", "R"], r#"{"input":"R","order":4}"#),
    ] {
        assert_eq!(alg(arguments), answer, "{arguments:?}");
    }
}

#[test]
fn every_notation_reads_back_what_it_wrote() {
    let moves = "R' U2 F D' L B2";
    for notation in ["flubrd", "digicube", "cubex"] {
        let written = alg(&["expand", "--as", notation, moves]);
        assert_eq!(
            alg(&["simplify", "--from", notation, &written]),
            moves,
            "{written}"
        );
    }
}

#[test]
fn standard_input_is_the_alg() {
    let run = |verb, input| turnwise().args(["alg", verb]).write_stdin(input).assert();
    run("order", "\u{feff}R\r\nU\r\n").success().stdout("105\n");
    run("equal", "R2\n\nR R\n").success().stdout("true\n");
    run("equal", "R2\n").code(2);
}

#[test]
fn bad_algs_are_refused_with_their_place() {
    for (arguments, code, words) in [
        (&["order", "R (U"][..], 1, "column 3"),
        (
            &["order", "Y := <RY> <Y>"],
            1,
            "recursive macro `Y` at column 8",
        ),
        (&["expand", "(R U)999999999"], 1, "10 million"),
        (&["rotate", "--by", "R", "U"], 1, "no move"),
        (&["order", "--fast"], 2, "no such option"),
        (&["order", "--by", "y", "U"], 2, "alg rotate"),
        (&["length", "{fl fr -> lf rf}"], 2, "solve --goal"),
    ] {
        let run = turnwise()
            .arg("alg")
            .args(arguments)
            .assert()
            .code(code)
            .stdout("");
        let message = String::from_utf8_lossy(&run.get_output().stderr).into_owned();
        assert!(message.contains(words), "{message}");
    }
}
