//! Runs libFuzzer on the check that `FUZZ_TARGET` names.

#![no_main]

mod checks;

use std::sync::LazyLock;

static CHECK: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let target = std::env::var("FUZZ_TARGET").unwrap_or_default();
    match target.as_str() {
        "conduct" => checks::conduct,
        "documents" => checks::documents,
        "frames" => checks::frames,
        "import" => checks::import,
        "rules" => checks::rules,
        "secrets" => checks::secrets,
        "store" => checks::store,
        "text" => checks::text,
        _ => panic!("FUZZ_TARGET names no target: {target:?}"),
    }
});

/// libFuzzer aborts on any panic, but the engine recovers from those in the PDF library.
fn allow_pdf_panics() {
    let abort = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let is_ours = panic
            .location()
            .is_some_and(|at| at.file().contains("crates/heirloom/"));
        if is_ours || std::thread::current().name() != Some("pdf") {
            abort(panic);
        }
    }));
}

libfuzzer_sys::fuzz_target!(init: allow_pdf_panics(), |bytes: &[u8]| CHECK(bytes));
