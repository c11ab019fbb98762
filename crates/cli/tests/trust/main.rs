//! That nothing is lost. `docs/trust.md` says how to run each of these at length.
#![cfg(unix)]

mod backup;
mod disks;
mod encryption;
mod fixture;
mod kills;
mod parsers;
mod reference;
mod repair;
mod sample;

#[allow(dead_code, reason = "shared with the other suite")]
#[path = "../cli/agents/host.rs"]
mod host;
#[allow(dead_code, reason = "shared with the other suite")]
#[path = "../cli/support.rs"]
mod support;

use std::os::unix::fs::FileExt;

/// `HEIRLOOM_TEST_{name}`, or the size of a short run.
fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(format!("HEIRLOOM_TEST_{name}"))
        .map_or(usual, |value| value.parse().expect("a whole number"))
}

/// A user whose store is a file, whatever the suite is being run for.
fn user_with_file() -> (support::User, std::path::PathBuf) {
    let user = host::user();
    let file = user
        .home()
        .canonicalize()
        .unwrap()
        .join(".local/store/memory.db");
    (user.with("HEIRLOOM_DB", file.to_str().unwrap()), file)
}

/// Overwrites the first page of a table or an index, as a failing disk might.
fn damage(file: &str, name: &str) {
    let sql =
        "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = ?";
    let start: i64 = rusqlite::Connection::open(file)
        .unwrap()
        .query_row(sql, [name], |row| row.get(0))
        .unwrap();
    std::fs::File::options()
        .write(true)
        .open(file)
        .unwrap()
        .write_all_at(&[0xa5; 4096], start as u64)
        .unwrap();
}

/// What a command that must fail says.
fn refusal(user: &support::User, args: &[&str]) -> String {
    let ran = user.run(args);
    assert_eq!(ran.code, 1, "{args:?}: {}{}", ran.stdout, ran.stderr);
    ran.stdout + &ran.stderr
}

#[track_caller]
fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in: {text}");
}
