//! The Markdown table of results.

use super::measure::{Figures, Measurement};

/// symgate's half of a row.
pub struct Row<'a> {
    work: &'a str,
    own: Figures,
    shows_output_size: bool,
}

pub fn print_header() {
    println!("| work | symgate: wall, CPU, peak | against | its wall, CPU, peak | ratios |");
    println!("|---|---|---|---|---|");
}

impl<'a> Row<'a> {
    pub fn new(work: &'a str, own: Figures) -> Self {
        Self { work, own, shows_output_size: false }
    }

    pub fn with_output_size(self) -> Self {
        Self { shows_output_size: true, ..self }
    }

    /// Prints the row, with what symgate is measured against.
    pub fn print(&self, against: &str, other: &Measurement) {
        print!("| {} | {} | {against} | ", self.work, self.cell(&self.own));
        match other {
            Measurement::Done(other) => println!("{} | {} |", self.cell(other), self.ratios(other)),
            Measurement::Failed(why) => println!("{why} |  |"),
        }
    }

    pub fn print_alone(&self) {
        self.print("", &Measurement::Failed(String::new()));
    }

    fn cell(&self, figures: &Figures) -> String {
        let mut cell = format!(
            "{:.0} ms, {:.0} ms, {:.0} MB",
            figures.wall_seconds * 1e3,
            figures.cpu_seconds * 1e3,
            figures.peak_megabytes
        );
        if self.shows_output_size {
            cell += &format!("; writes {:.2} MB", figures.output_bytes as f64 / 1e6);
        }
        cell
    }

    fn ratios(&self, other: &Figures) -> String {
        format!(
            "{:.1}, {:.1}, {:.1}",
            other.wall_seconds / self.own.wall_seconds,
            other.cpu_seconds / self.own.cpu_seconds,
            other.peak_megabytes / self.own.peak_megabytes
        )
    }
}
