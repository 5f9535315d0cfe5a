//! Times each stage on the file named by `BAYESLENS_BENCH_FILE`, or on the demo.

use std::sync::Arc;
use std::time::Duration;

use bayeslens::{Dataset, Lab, Options, Progress, Stage};
use criterion::{Criterion, criterion_group, criterion_main};

fn stages(criterion: &mut Criterion) {
    let path = std::env::var("BAYESLENS_BENCH_FILE").unwrap_or("assets/demo.csv".into());
    let open = || Dataset::open(&path).expect("the benchmark file opens");
    criterion.bench_function("reading", |bencher| bencher.iter(open));

    let data = Arc::new(open());
    let tuned = Options::default();
    let mut plain = tuned.clone();
    plain.plain = true;
    let train = |lab: &mut Lab, options: &Options| {
        let progress = Progress::new();
        lab.train(options, &progress).expect("the benchmark file trains");
        progress.seconds()
    };
    // The stages are private, so each is timed by the lab's own clock within a whole run.
    let cases = [
        ("tokenising", &plain, &[Stage::Tokenising][..]),
        ("counting", &plain, &[Stage::Preparing, Stage::Training]),
        ("scoring", &plain, &[Stage::Scoring]),
        ("tuning", &tuned, &[Stage::Tuning]),
        ("calibrating", &tuned, &[Stage::Calibrating]),
    ];
    for (name, options, stages) in cases {
        criterion.bench_function(name, |bencher| {
            bencher.iter_custom(|runs| {
                let run = |_| train(&mut Lab::new(Arc::clone(&data), None), options);
                let timed = (0..runs).flat_map(run).filter(|(stage, _)| stages.contains(stage));
                Duration::from_secs_f64(timed.map(|(_, seconds)| seconds).sum())
            });
        });
    }

    for (name, options) in [("plain", &plain), ("tuned", &tuned)] {
        criterion.bench_function(&format!("{name}/first training"), |bencher| {
            bencher.iter(|| train(&mut Lab::new(Arc::new(open()), None), options));
        });
        let mut lab = Lab::new(Arc::clone(&data), None);
        let trained = lab.train(options, &Progress::new()).expect("the benchmark file trains");
        let (mut options, mut alpha) = (trained.pinned(), trained.model.settings().alpha);
        criterion.bench_function(&format!("{name}/new alpha"), |bencher| {
            bencher.iter(|| {
                // Never the same twice, or the lab would answer from memory.
                alpha *= 1.000_001;
                options.set("alpha", &alpha.to_string()).expect("alpha is in range");
                train(&mut lab, &options)
            });
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2));
    targets = stages
}
criterion_main!(benches);
