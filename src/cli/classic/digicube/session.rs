//! The state of one run, and the operations on it.

use super::console::Console;
use super::operation::{Operation, Role};
use super::options::{Options, Settings};
use super::wander::Wander;
use super::{Flow, Stop};
use crate::cli::watch;
use crate::notation::digicube::{ANY, DigicubeModel, DigicubeMove, Digits, DisplayForm};
use crate::{Control, Random, Solver};

pub(super) const WRONG_MODEL: &str = "Invalid for current model";

/// `1,260`.
pub(super) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Counts {
    pub(super) moves: u64,
    pub(super) turns: u64,
    pub(super) cycles: u64,
}

impl Counts {
    /// The counts that are not zero, or else all three.
    fn describe(self) -> String {
        let counts = [
            (self.moves, "move"),
            (self.turns, "turn"),
            (self.cycles, "cycle"),
        ];
        let shown = counts
            .into_iter()
            .filter(|count| count.0 != 0 || self == Self::default());
        let name = |(count, noun)| {
            format!(
                "{} {noun}{}",
                grouped(count),
                crate::text::plural(count == 1)
            )
        };
        shown.map(name).collect::<Vec<_>>().join(", ")
    }
}

/// All that a change of model starts afresh.
pub(super) struct Workspace {
    pub(super) position: Digits,
    pub(super) goal: Digits,
    /// By number, so the first is unused.
    memories: [Digits; 100],
    /// The CC list and the GG list.
    watched: [Vec<usize>; 2],
    pub(super) counts: Counts,
    echo: bool,
    six_faces: bool,
    /// The sides in the order that solutions try them.
    pub(super) order: [u8; 3],
    /// `None` for the model's own.
    pub(super) limit: Option<usize>,
}

impl Workspace {
    fn new(model: DigicubeModel) -> Self {
        let mut memories = [Digits::solved(model); 100];
        if model == DigicubeModel::Cube {
            memories[97] = model.solved_only(|place| model.anchors(place) || place.faces() == 3);
        }
        memories[98] = model.solved_only(|place| model.anchors(place));
        memories[99] = model.solved_only(|place| place.faces() == 1);
        Self {
            position: memories[1],
            goal: memories[98],
            memories,
            watched: Default::default(),
            counts: Counts::default(),
            echo: false,
            six_faces: false,
            order: [1, 3, 5],
            limit: None,
        }
    }

    fn digits(&mut self, role: Role) -> &mut Digits {
        match role {
            Role::Current => &mut self.position,
            Role::Goal => &mut self.goal,
        }
    }

    #[inline]
    fn matches(&self, role: Role, memory: usize) -> bool {
        match role {
            Role::Current => self.position == self.memories[memory],
            Role::Goal => self.position.matches(&self.memories[memory]),
        }
    }

    /// Whether a move has no effect but on the position and the counts.
    pub(super) fn is_quiet(&self) -> bool {
        !self.echo && self.watched.iter().all(Vec::is_empty)
    }
}

pub(super) struct Session<'a> {
    pub(super) console: &'a mut Console,
    pub(super) options: &'a Options,
    pub(super) settings: Settings,
    pub(super) work: Workspace,
    pub(super) solver: Solver,
    /// Tells of Ctrl-C since the last [`rearm`](Self::rearm).
    pub(super) control: Control,
    /// The cycle of the loop that is running, or 0.
    pub(super) cycle: u32,
    pub(super) wander: Wander,
    saved: Wander,
    /// For random positions, which NR does not bring back.
    pub(super) random: Random,
}

impl<'a> Session<'a> {
    pub(super) fn new(console: &'a mut Console, solver: &Solver, options: &'a Options) -> Self {
        let wander = Wander::default();
        let mut session = Self {
            console,
            options,
            settings: options.settings,
            work: Workspace::new(options.settings.model),
            solver: solver.clone(),
            control: Control::new(),
            cycle: 0,
            saved: wander.clone(),
            wander,
            random: Random::new(),
        };
        session.rearm();
        session
    }

    pub(super) fn model(&self) -> DigicubeModel {
        self.settings.model
    }

    /// Forgets any Ctrl-C so far.
    fn rearm(&mut self) {
        watch::rearm();
        self.control = watch::control();
        self.solver = self.solver.clone().control(self.control.clone());
    }

    /// Reads a line. Ctrl-C means nothing while it waits.
    pub(super) fn ask(&mut self, prompt: &str) -> Flow<String> {
        let answer = self.console.ask(prompt);
        self.rearm();
        answer
    }

    /// Carries out any operation but those that decide what is read next: I, Z and X.
    pub(super) fn operate(&mut self, operation: &Operation) -> Flow {
        let (model, work) = (self.model(), &mut self.work);
        let list_name = |role| ["CC", "GG"][role as usize];
        match *operation {
            Operation::Step(step) => return self.step(step),
            Operation::Paint(role, side, ref colours) => {
                work.digits(role).paint(side.unwrap_or(1), colours);
                return self.changed();
            }
            Operation::Exchange => {
                std::mem::swap(&mut work.position, &mut work.goal);
                return self.changed();
            }
            Operation::Verify(role) => return self.verify(role),
            Operation::Reset(role) => return self.reset(role),
            Operation::Scramble(message) => {
                self.console.line(message)?;
                return self.scramble();
            }
            Operation::ScrambleTemplate => return self.scramble_template(),
            Operation::Show(role, form, ref title) => {
                let digits = *work.digits(role);
                self.show(&digits, form, title.as_deref())?;
            }
            Operation::Label(ref text) => self.console.line(text.as_deref().unwrap_or_default())?,
            Operation::Echo(on) if on == work.echo => {}
            Operation::Echo(on) => {
                work.echo = on;
                self.console.line(if on { "Disp on" } else { "Disp off" })?;
            }
            Operation::Counts(ref title) => {
                let title = title.as_ref().map(|title| format!("{title}: "));
                self.console
                    .line(&(title.unwrap_or_default() + &work.counts.describe()))?;
            }
            Operation::ClearCounts => {
                work.counts = Counts::default();
                self.console.line("Clear count")?;
            }
            Operation::Cycle => self.console.line(&format!("#{}", self.cycle))?,
            Operation::Store(role, memory) => work.memories[memory] = *work.digits(role),
            Operation::Fetch(Role::Goal, memory) => work.goal = work.memories[memory],
            Operation::Fetch(Role::Current, memory) => {
                work.position = work.memories[memory];
                return self.changed();
            }
            Operation::Compare(role, memory) if work.matches(role, memory) => {
                self.matched(role, memory)?
            }
            Operation::Watch(role, memory) if !work.watched[role as usize].contains(&memory) => {
                work.watched[role as usize].push(memory);
            }
            Operation::ShowWatched(role) => {
                let add = |line, memory| format!("{line} {memory}");
                let line = work.watched[role as usize]
                    .iter()
                    .fold(format!("{}:", list_name(role)), add);
                self.console.line(&line)?;
            }
            Operation::ClearWatched(role) => {
                work.watched[role as usize].clear();
                self.console
                    .line(&format!("Clear {} list", list_name(role)))?;
            }
            Operation::Solve(kind) => return self.solve(kind),
            Operation::Order(_) | Operation::SixFaces(_) if model == DigicubeModel::Pyramid => {
                return Err(WRONG_MODEL.into());
            }
            Operation::Order(order) => work.order = order,
            Operation::SixFaces(six) => work.six_faces = six,
            Operation::Limit(limit) => work.limit = limit,
            Operation::SaveRandom => self.saved = self.wander.clone(),
            Operation::RestoreRandom => self.wander = self.saved.clone(),
            Operation::SetPiece(ref text) => {
                work.position.set_piece(text)?;
                return self.changed();
            }
            Operation::Twist(ref place, clockwise) => {
                work.position.twist(place, clockwise)?;
                return self.changed();
            }
            Operation::Switch(ref option, on) => return self.switch(option, on),
            Operation::Compare(..)
            | Operation::Watch(..)
            | Operation::Interactive
            | Operation::Return
            | Operation::End => {}
        }
        Ok(())
    }

    fn step(&mut self, step: DigicubeMove) -> Flow {
        let step = match step.side {
            0 => self
                .wander
                .draw(self.settings.model, step.whole, self.work.six_faces),
            side if side > self.model().sides() => return Err(WRONG_MODEL.into()),
            _ => step,
        };
        self.work.position = self.work.position.after([step]);
        self.work.counts.moves += u64::from(!step.whole);
        self.work.counts.turns += u64::from(step.whole);
        if self.work.echo {
            self.console.word(&step.to_string())?;
        }
        self.changed()
    }

    fn switch(&mut self, option: &str, on: bool) -> Flow {
        self.console.end_words()?;
        self.settings.switch(option, on);
        self.console.no_log = self.settings.no_log;
        if option.starts_with('m') {
            self.work = Workspace::new(self.model());
            self.console
                .line(&format!("Initialize M{}", self.model().number()))?;
        }
        Ok(())
    }

    /// Compares the position with the CC and GG lists.
    #[inline]
    pub(super) fn changed(&mut self) -> Flow {
        for role in [Role::Current, Role::Goal] {
            let mut list = self.work.watched[role as usize].iter();
            if let Some(&memory) = list.find(|&&memory| self.work.matches(role, memory)) {
                self.matched(role, memory)?;
            }
        }
        Ok(())
    }

    fn matched(&mut self, role: Role, memory: usize) -> Flow {
        let mut line = format!("Match {}mem {memory}", ["", "goal "][role as usize]);
        if self.work.counts != Counts::default() {
            line = format!("{line}: {}", self.work.counts.describe());
        }
        self.console.line(&line)
    }

    /// Displays a position. A title goes beside a list, and above a net.
    pub(super) fn show(&mut self, digits: &Digits, form: DisplayForm, title: Option<&str>) -> Flow {
        let mut lines = digits.lines(form);
        match (title, form) {
            (None, _) => {}
            (Some(title), DisplayForm::List | DisplayForm::Pieces) => {
                let mut margin = format!("{title}:");
                for line in &mut lines {
                    *line = format!("{:10}{line}", std::mem::take(&mut margin));
                }
            }
            (Some(title), _) => lines.insert(0, format!("{title}:")),
        }
        if matches!(form, DisplayForm::Rows | DisplayForm::Schematic) {
            lines.push(String::new());
        }
        self.console.line(&lines.join("\n"))
    }

    fn invalid(&self, role: Role, fault: impl std::fmt::Display) -> Stop {
        let what = match (role, self.model()) {
            (Role::Goal, _) => "goal",
            (_, DigicubeModel::Pyramid) => "pyramid",
            _ => "cube",
        };
        format!("Invalid {what}, {fault}").into()
    }

    /// What V asks of the position.
    pub(super) fn check_position(&self) -> Flow {
        let position = &self.work.position;
        position
            .verify(false)
            .map_err(|fault| self.invalid(Role::Current, fault))?;
        match self.model() {
            DigicubeModel::Cube if !position.is_upright() => {
                Err("Cube incorrectly oriented".into())
            }
            DigicubeModel::Pocket if !position.is_upright() => {
                Err("Anchor wrong, cube incorrectly oriented".into())
            }
            _ => Ok(()),
        }
    }

    /// What V asks of the position, and that moves 1, 3 and 5 can solve it.
    pub(super) fn check_anchor(&self) -> Flow {
        self.check_position()?;
        let model = self.model();
        if model == DigicubeModel::Cube
            && !self.work.position.has_solved(|place| model.anchors(place))
        {
            return Err("Anchor wrong".into());
        }
        Ok(())
    }

    /// What VG asks of the goal or, if its anchor may be anything, what YT does.
    pub(super) fn check_goal(&self, any_anchor: bool) -> Flow {
        let (model, goal) = (self.model(), &self.work.goal);
        goal.verify(true)
            .map_err(|fault| self.invalid(Role::Goal, fault))?;
        let missing = || {
            model
                .places()
                .iter()
                .any(|place| model.orients(place) && goal.is_blank(place))
        };
        Err(match model {
            DigicubeModel::Cube if !goal.is_upright() => "Goal incorrectly oriented",
            _ if any_anchor => return Ok(()),
            DigicubeModel::Cube if !goal.has_solved(|place| model.anchors(place)) => {
                "Goal anchor wrong"
            }
            DigicubeModel::Pocket if missing() => "Goal anchor missing",
            DigicubeModel::Pocket if !goal.is_upright() => "Goal incorrectly oriented",
            _ => return Ok(()),
        }
        .into())
    }

    fn verify(&mut self, role: Role) -> Flow {
        let (checked, praise) = match role {
            Role::Current if self.model() == DigicubeModel::Pyramid => {
                (self.check_position(), "Pyramid OK")
            }
            Role::Current => (self.check_position(), "Cube OK"),
            Role::Goal if self.work.goal.colours().contains(&ANY) => {
                (self.check_goal(false), "Goal appears OK")
            }
            Role::Goal => (self.check_goal(false), "Goal OK"),
        };
        match checked {
            Err(Stop::Message(fault)) => self.console.line(&fault),
            _ => self.console.line(praise),
        }
    }

    fn reset(&mut self, role: Role) -> Flow {
        let upright = self.work.digits(role).upright();
        *self.work.digits(role) =
            upright.ok_or_else(|| self.invalid(role, "cannot reset position"))?;
        if role == Role::Goal {
            return self.console.line("Reset goal position");
        }
        self.console.line("Reset position")?;
        self.changed()
    }

    /// Makes the position a uniform choice from those in the standard orientation.
    pub(super) fn scramble(&mut self) -> Flow {
        self.fill(self.model().solved_only(|place| place.faces() == 1))?;
        self.changed()
    }

    fn scramble_template(&mut self) -> Flow {
        self.check_goal(true)?;
        self.fill(self.work.goal)?;
        self.console.line("Scramble template")?;
        self.changed()
    }

    /// Makes the position match `template`, in the standard orientation if the template allows it.
    fn fill(&mut self, template: Digits) -> Flow {
        let model = self.model();
        let mut upright = template;
        for place in model
            .places()
            .iter()
            .filter(|place| model.orients(place) && template.is_blank(place))
        {
            upright.set_piece(&place.name)?;
        }
        let filled =
            (upright.complete(&mut self.random)).or_else(|_| template.complete(&mut self.random));
        let pieces = filled.map_err(|fault| self.invalid(Role::Goal, fault))?;
        self.work.position = Digits::arranged(model, &pieces);
        Ok(())
    }
}
