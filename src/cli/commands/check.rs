//! `turnwise check`.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::Result;
use crate::api::{Checked, CountedLine};
use crate::cli::batch::Input;
use crate::cli::options::{ReadOptions, Resources};
use crate::cli::report::note;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten, next_help_heading = "Reading the position")]
    read: ReadOptions,
    #[command(flatten, next_help_heading = "Resources")]
    resources: Resources,
}

pub(crate) fn run(arguments: &Arguments) -> Result<u8> {
    let (input, read) = (&arguments.input, &arguments.read);
    let job = read.request().job(&read.puzzle.load()?)?;
    let (solver, solved) = (arguments.resources.solver(), AtomicU64::new(0));
    let code = input.answer(&job.reader, &solver, |text| {
        let checked = job.check(&solver, text)?;
        // Without comments, moves on several lines are more likely one long scramble.
        let is_solve = checked.solved && !checked.lines.is_empty()
            || checked.lines.iter().any(|line| !line.comment.is_empty());
        if is_solve && input.batch.is_none() && !input.json {
            note_lines(&checked);
        } else {
            solved.fetch_add(checked.solved.into(), Ordering::Relaxed);
        }
        Ok(match input.json {
            true => checked.json(text).to_string(),
            false => in_words(&checked),
        })
    })?;
    match (solved.into_inner(), &input.batch) {
        (0, _) => {}
        (_, None) => note("this position is already solved"),
        (1, Some(_)) => note("1 of the positions is already solved"),
        (count, Some(_)) => note(format_args!("{count} of the positions are already solved")),
    }
    Ok(code)
}

fn note_lines(checked: &Checked) {
    let count = |[htm, stm]: [u64; 2]| match htm == stm {
        true => format!("{htm} htm"),
        false => format!("{htm} htm, {stm} stm"),
    };
    for line in &checked.lines {
        let comment = Some(&line.comment).filter(|it| !it.is_empty());
        let comment = comment.map(|it| format!(" // {it}")).unwrap_or_default();
        note(format_args!(
            "line {}: {}{comment}",
            line.number,
            count(line.lengths)
        ));
    }
    let total = count(CountedLine::total(&checked.lines));
    match checked.solved {
        true => note(format_args!("the scramble is solved, in {total}")),
        false => note(format_args!("the scramble is not solved, after {total}")),
    }
}

fn in_words(checked: &Checked) -> String {
    let verdict = match checked.is_partial() {
        true => "solvable as far as it is given",
        false => "solvable",
    };
    match &checked.facelets {
        Some(facelets) => format!("{verdict}, read as {}: {facelets}", checked.form),
        None => format!("{verdict}, read as {}", checked.form),
    }
}
