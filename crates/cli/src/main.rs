fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    grow_the_heap_in_large_steps();
    heirloom_cli::run()
}

/// Otherwise glibc grows a thread's heap by a few pages at a time, which takes a tenth of a hook's time.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn grow_the_heap_in_large_steps() {
    const STEP_BYTES: i32 = 4 << 20;
    // SAFETY: it only sets a number, and no other thread runs yet.
    unsafe { libc::mallopt(libc::M_TOP_PAD, STEP_BYTES) };
}
