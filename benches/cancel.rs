//! How long training takes to stop, when it is cancelled at moments spread over its whole run.

use std::sync::Arc;
use std::thread;
use std::time::Instant;

use anyhow::Result;
use bayeslens::{Dataset, Lab, Options, Progress};

const MOMENTS: u32 = 20;

fn main() -> Result<()> {
    let path = std::env::var("BAYESLENS_BENCH_FILE").unwrap_or_else(|_| "assets/demo.csv".into());
    let data = Arc::new(Dataset::open(path)?);
    let lab = || Lab::new(Arc::clone(&data), None);
    let (mut first, start) = (lab(), Instant::now());
    first.train(&Options::default(), &Progress::new())?;
    let whole = start.elapsed();
    drop(first);

    let mut waits = Vec::new();
    for moment in 0..MOMENTS {
        let (mut lab, progress) = (lab(), Progress::new());
        thread::scope(|scope| {
            let job = scope.spawn(|| lab.train(&Options::default(), &progress).is_err());
            thread::sleep(whole * moment / MOMENTS);
            let asked = Instant::now();
            progress.cancel();
            if job.join().is_ok_and(|was_cancelled| was_cancelled) {
                waits.push((asked.elapsed(), progress.stage().name()));
            }
        });
    }
    waits.sort_by_key(|&(wait, _)| std::cmp::Reverse(wait));
    println!("training takes {whole:.1?}; cancelled, it stops after");
    waits.iter().for_each(|(wait, stage)| println!("{wait:>10.1?}  while {stage}"));
    Ok(())
}
