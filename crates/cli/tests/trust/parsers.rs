//! A short run of each fuzz target: its seeds, which include all that ever failed, and mutations of them.

use std::path::Path;

use fastrand::Rng;

#[path = "../../../../fuzz/checks.rs"]
mod checks;

fn drive(target: &str, check: fn(&[u8]), usual_runs: u64) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../fuzz/seeds")
        .join(target);
    let mut seeds: Vec<Vec<u8>> = std::fs::read_dir(folder)
        .unwrap()
        .map(|file| std::fs::read(file.unwrap().path()).unwrap())
        .collect();
    seeds.sort();
    let mut rng = Rng::with_seed(crate::setting("SEED", 1));
    let mutations =
        (0..crate::setting("MUTATIONS", usual_runs)).map(|_| mutation(&seeds, &mut rng));
    for input in seeds.iter().cloned().chain(mutations) {
        assert!(
            std::panic::catch_unwind(|| check(&input)).is_ok(),
            "{target} fails on {}",
            input.escape_ascii()
        );
    }
}

/// A seed in which a few runs of bytes are replaced by noise, by nothing, or by a part of any seed.
fn mutation(seeds: &[Vec<u8>], rng: &mut Rng) -> Vec<u8> {
    let part = |bytes: &[u8], longest: usize, rng: &mut Rng| {
        let start = rng.usize(..=bytes.len());
        start..bytes.len().min(start + rng.usize(..=longest))
    };
    let mut input = rng.choice(seeds).unwrap().clone();
    for _ in 0..rng.usize(1..4) {
        let (place, donor) = (part(&input, 6, rng), rng.choice(seeds).unwrap());
        let new = match rng.u8(..4) {
            0 => Vec::new(),
            1 => place.clone().map(|_| rng.u8(..)).collect(),
            _ => donor[part(donor, 30, rng)].to_vec(),
        };
        input.splice(place, new);
    }
    input
}

macro_rules! targets {
    ($($target:ident: $runs:literal,)+) => {
        $(
            #[test]
            fn $target() {
                drive(stringify!($target), checks::$target, $runs);
            }
        )+
    };
}

targets! {
    conduct: 300,
    documents: 300,
    frames: 100,
    import: 1000,
    rules: 100,
    secrets: 500,
    store: 15,
    text: 500,
}
