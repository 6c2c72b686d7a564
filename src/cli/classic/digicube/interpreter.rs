//! Running scripts, loops and typed lines.

use super::operation::Operation;
use super::script::{Element, Placed, Script};
use super::session::Session;
use super::{Flow, Stop};
use crate::notation::digicube::DigicubeMove;

impl Session<'_> {
    /// Runs `script` to its end or, if `returns`, to its first Z.
    pub(super) fn run_script(&mut self, script: &mut Script, returns: bool) -> Flow {
        while let Some(element) = script.next(self.model())? {
            if returns && matches!(element, Element::Single((Operation::Return, _))) {
                break;
            }
            self.run(&element, Some(script))?;
        }
        Ok(())
    }

    /// Takes typed lines until an I. An error or Ctrl-C ends only the line that it is on.
    pub(super) fn interact(&mut self) -> Flow {
        self.console.line("Begin interactive")?;
        let outer_cycle = std::mem::take(&mut self.cycle);
        let ended = loop {
            match self.ask("> ").and_then(|line| self.run_line(line)) {
                Ok(true) => {}
                Ok(false) => break Ok(()),
                Err(Stop::Message(message)) => self.console.line(&message)?,
                Err(Stop::Interrupted) => self.console.line("** Stopped")?,
                Err(stop) => break Err(stop),
            }
        };
        self.cycle = outer_cycle;
        self.console.line("End interactive")?;
        ended
    }

    /// Whether interactive mode goes on after this line.
    fn run_line(&mut self, line: String) -> Flow<bool> {
        if line.trim_start().starts_with(['l', 'L', '*']) {
            return Ok(true);
        }
        for element in Script::typed(line).read_line(self.model())? {
            if matches!(element, Element::Single((Operation::Interactive, _))) {
                return Ok(false);
            }
            self.run(&element, None)?;
        }
        Ok(true)
    }

    /// Runs an element of `script`, or of a typed line.
    fn run(&mut self, element: &Element, script: Option<&Script>) -> Flow {
        let (count, body) = match element {
            Element::Single(operation) => return self.run_one(operation, script),
            Element::Loop(count, body) => (*count, body),
        };
        if self.leap(count, body) {
            return Ok(());
        }
        let ended = (1..=count).try_for_each(|cycle| {
            self.cycle = cycle;
            self.work.counts.cycles += 1;
            body.iter()
                .try_for_each(|operation| self.run_one(operation, script))
        });
        self.cycle = 0;
        ended
    }

    /// Does a whole loop at once, if it is only fixed moves and turns that nothing is watching.
    fn leap(&mut self, count: u32, body: &[Placed]) -> bool {
        let fixed = |placed: &Placed| match placed.0 {
            Operation::Step(step) if (1..=self.model().sides()).contains(&step.side) => Some(step),
            _ => None,
        };
        let steps: Option<Vec<DigicubeMove>> = body.iter().map(fixed).collect();
        let Some(steps) = steps.filter(|steps| steps.is_empty() || self.work.is_quiet()) else {
            return false;
        };
        self.work.position = self.work.position.after_repeating(&steps, count);
        let (counts, count) = (&mut self.work.counts, u64::from(count));
        let turns = steps.iter().filter(|step| step.whole).count() as u64;
        counts.turns += turns * count;
        counts.moves += (steps.len() as u64 - turns) * count;
        counts.cycles += count;
        true
    }

    fn run_one(&mut self, (operation, span): &Placed, script: Option<&Script>) -> Flow {
        let done = match operation {
            Operation::End => return Err(Stop::End),
            Operation::Interactive => return self.interact(),
            _ => self
                .operate(operation)
                .and_then(|()| Ok(self.control.check()?)),
        };
        match (done, script) {
            (Err(Stop::Message(message)), Some(script)) => Err(script.blame(&message, span)),
            (Err(Stop::Interrupted), Some(_)) => self.offer_to_resume(),
            (done, _) => done,
        }
    }

    /// After Ctrl-C in a script: goes on with the next element if the user says so.
    fn offer_to_resume(&mut self) -> Flow {
        self.console.line("** Stopped")?;
        match self.confirm("Press Enter to continue, X to end the run: ") {
            Err(Stop::End) => Err(Stop::Interrupted),
            answer => answer,
        }
    }
}
