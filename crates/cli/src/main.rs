fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    grow_the_heap_in_large_steps();
    heirloom_cli::run()
}

/// Otherwise glibc grows a thread's heap by a few pages at a time, which takes a tenth of a hook's time.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn grow_the_heap_in_large_steps() {
    // Setting the first stops glibc from raising the others by itself, so that large blocks would be mapped each time.
    for (setting, megabytes) in [
        (libc::M_TOP_PAD, 4),
        (libc::M_MMAP_THRESHOLD, 8),
        (libc::M_TRIM_THRESHOLD, 16),
    ] {
        // SAFETY: it only sets a number, and no other thread runs yet.
        unsafe { libc::mallopt(setting, megabytes << 20) };
    }
}
