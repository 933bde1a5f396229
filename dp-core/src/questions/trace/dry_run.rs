//! A trace as text: a line for each step, then the tables.

use super::grid::Grid;
use super::{Cell, Trace};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Debug, Display};

/// Deeper steps give their depth as a number.
const DEEPEST_INDENT: usize = 32;

impl Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for step in &self.steps {
            f.write_str(&"  ".repeat(step.depth.min(DEEPEST_INDENT)))?;
            if step.depth > DEEPEST_INDENT {
                write!(f, "(depth {}) ", step.depth)?;
            }
            writeln!(f, "{}", step.text)?;
        }
        match &self.notice {
            Some(notice) => writeln!(f, "{notice}")?,
            None if self.steps.is_empty() => writeln!(f, "No steps: no `#[dp(trace)]` function computed a cell.")?,
            None => {}
        }
        self.grids().iter().try_for_each(|grid| self.draw(grid, f))
    }
}

impl Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Trace {
    fn draw(&self, grid: &Grid, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entry = |cell: &Option<usize>| match cell.map(|cell| &self.cells[cell]) {
            Some(Cell { value: Some(value), is_sentinel: true, .. }) => format!("({value})"),
            Some(Cell { value: Some(value), .. }) => value.clone(),
            _ => ".".into(),
        };
        let across = grid.columns.len() + 1;
        let mut texts: Vec<String> = [&grid.title].into_iter().chain(&grid.columns).cloned().collect();
        for (heading, cells) in grid.rows.iter().zip(grid.cells.chunks(across - 1)) {
            texts.push(heading.clone());
            texts.extend(cells.iter().map(entry));
        }
        let width = |column: usize| texts[column..].iter().step_by(across).map(|text| text.chars().count()).max();
        let widths: Vec<usize> = (0..across).filter_map(width).collect();
        writeln!(f)?;
        for row in texts.chunks(across) {
            let padded = |(text, width): (&String, &usize)| " ".repeat(width + 2 - text.chars().count()) + text;
            writeln!(f, "{}", row.iter().zip(&widths).map(padded).collect::<String>()[2..].trim_end())?;
        }
        Ok(())
    }
}
