//! Takes parts from an interface for as long as symgate is wrong about it in the same way.

use anyhow::Result;

use super::batch::{Batch, Outcome};
use super::sample::Sample;
use super::setup::Setup;

/// A batch of the one interface that is left.
pub fn shrink(setup: &Setup, sample: &Sample, outcome: Outcome) -> Result<Batch> {
    let mut smallest = sample.clone();
    loop {
        let mut candidates = Batch { setup: setup.clone(), samples: smallest.smaller() };
        if candidates.samples.is_empty() {
            break;
        }
        let judgements = candidates.judge()?;
        match judgements.iter().position(|judgement| judgement.outcome == outcome) {
            Some(index) => smallest = candidates.samples.swap_remove(index),
            None => break,
        }
    }
    Ok(Batch { setup: setup.clone(), samples: vec![smallest] })
}
