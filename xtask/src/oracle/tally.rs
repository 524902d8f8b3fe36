//! The outcomes on one machine, as a row of a Markdown table.

use super::batch::Outcome;

#[derive(Default)]
pub struct Tally(Vec<Outcome>);

impl Tally {
    pub const HEADER: &str = "| machine | edits | really broke | only warned of | silent passes | false alarms |\n\
         |---|--:|--:|--:|--:|--:|";

    pub fn add(&mut self, outcome: Outcome) {
        self.0.push(outcome);
    }

    pub fn total(&self) -> usize {
        self.0.len()
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.0.iter().filter(|&&other| other == outcome).count()
    }

    /// False alarms are a share of the harmless edits.
    pub fn row(&self, machine: &str) -> String {
        let false_alarms = self.count(Outcome::FalseAlarm);
        let harmless = false_alarms + self.count(Outcome::Passed);
        format!(
            "| {machine} | {} | {} | {} | {} | {} |",
            self.total(),
            with_share(self.total() - harmless, self.total()),
            self.count(Outcome::OnlyWarned),
            self.count(Outcome::SilentPass),
            with_share(false_alarms, harmless),
        )
    }
}

fn with_share(part: usize, whole: usize) -> String {
    format!("{part} ({:.1}%)", 100.0 * part as f64 / whole.max(1) as f64)
}
