//! What the options H, L, C and Z display.

use super::options::Special;

const OPTIONS: &str = "\
Run options, in either case and any order:
  M1 M2 M3   the 3x3x3 (default), the 2x2x2, the Pyraminx
  D D1 D2    list a solution's initial position; also each step's end; also its goal
  J U A      show the initial position as rows, as pieces, as a schematic
  R          show each solution in reverse too
  W          show each solution widely spaced too
  I          run interactively
  Iname      read scripts from name.txt, not diginp.txt
  S1-S999    start after this label (#1-#999) in the input file
  Oname      log to name.txt, not digout.txt
  N          empty the log first
  K          write no log
  C1-C5      do a custom operation
These replace the run, and the first of them wins:
  X          end
  H L C      list the options, the operations, the custom operations
  Z          show the licence
  G1-G999    use the options after this label in digopt.txt
Ctrl-C stops a long operation.";

const OPERATIONS: &str = "\
Sides: 1 right, 2 left, 3 front, 4 back, 5 down, 6 up (M3: left, front, right, down)
  3 -3 (3) 0 (0)   move, move back, turn the whole puzzle, random move, random turn
  [n ...]          repeat n times
Positions; with G (PG, PG1, VG, RG, DG, JG, UG, AG, TG, FG), the goal instead:
  P  P1-P6         set all sides, or one, from the digits that follow (9: any colour)
  V  R             verify; turn to the standard orientation
  D J U A          show as a list, rows, pieces, a schematic; D\"title\" in scripts
  T1-T99  F1-F99   copy to, from a memory
  E                exchange the position and the goal
  Y YP  YT         scramble; scramble the goal's 9s
  ^loc=col  ^loc   set one piece; set it solved
  /loc  \\loc       twist or flip one piece clockwise, anticlockwise
Comparisons; with G, GG and GG0, a 9 in the memory matches anything:
  C1-C99           compare with a memory now
  CC1-CC99         compare with it after every change
  CC  CC0          show, clear the list of those memories
Solutions:
  S                the standard solution
  SA SC SE         the same up to the anchor, the corners, the edges (M1)
  SD SG            a shortest sequence to solved, to the goal
  M135 ... M531    the order in which faces are tried
  K1-K20  K        the longest sequence to try; the default
Others:
  L  L\"text\"  *    a blank line; a label; a comment
  ON OF            echo moves and turns, or stop
  Q  Q0  QC        show the counts; clear them; show the loop's cycle
  N3 N6  NS NR     random moves of 3, 6 faces; save, restore the generator
  +x -x            set, reset a run option: M D J U A R W K
  I  Z  X          begin or end interactive mode; return to C4 or C5; end the run";

const CUSTOMS: &str = "\
C1  Solve a random position
C2  Solve several random positions
C3  Solve the benchmark position
C4  List back sequences
C5  Repeat a script";

const LICENCE: &str = concat!(
    "Turnwise ",
    env!("CARGO_PKG_VERSION"),
    ", under the MIT License or the Apache License 2.0, at your choice.\n",
    "It runs the language of Andrei Sorin's Digicube 1.2, and has none of that program's code."
);

pub(super) fn text(special: Special) -> &'static str {
    match special {
        Special::Options => OPTIONS,
        Special::Operations => OPERATIONS,
        Special::Customs => CUSTOMS,
        Special::Licence => LICENCE,
        Special::End => "",
    }
}
