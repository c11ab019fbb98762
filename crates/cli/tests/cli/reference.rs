//! `docs/cli.md` is the binary's own help.

use crate::support::User;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/cli.md");
const UPDATE: &str = "HEIRLOOM_UPDATE_DOCS=1 cargo test --workspace --test cli reference";

#[test]
fn the_reference_is_up_to_date() {
    let mut page = format!(
        "<!-- Made from the help by `{UPDATE}`. -->\n\n# Command line\n\n\
        Every command takes the global options. It exits with 0, with 1 after an error, or with 2 if its arguments are\n\
        malformed. With `--json`, an error is an object with [a stable code](server.md#errors).\n"
    );
    describe(&User::new(), &[], &mut page);
    if std::env::var_os("HEIRLOOM_UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, &page).unwrap();
    }
    let committed = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    assert!(
        committed == page,
        "docs/cli.md is out of date: run `{UPDATE}`"
    );
}

fn describe(user: &User, command: &[&str], page: &mut String) {
    let help = user
        .text(&[command, &["-h"]].concat())
        .replace("heirloom.exe", "heirloom");
    let is_shown = |section: &&str| command.is_empty() || !section.starts_with("Global options:");
    let shown = help
        .trim_end()
        .split("\n\n")
        .filter(is_shown)
        .collect::<Vec<_>>()
        .join("\n\n");
    let shown = shown
        .lines()
        .map(str::trim_end)
        .collect::<Vec<_>>()
        .join("\n");
    let level = "#".repeat(command.len().max(1) + 1);
    let name = [&["heirloom"], command].concat().join(" ");
    page.push_str(&format!("\n{level} {name}\n\n```text\n{shown}\n```\n"));

    // The top level lists its commands in groups, each under its own heading.
    let is_list_of_commands = |heading: &str| match command {
        [] => heading != "Global options",
        _ => heading == "Commands",
    };
    let listed = help
        .split("\n\n")
        .filter_map(|section| section.split_once(":\n"))
        .filter(|(heading, _)| is_list_of_commands(heading))
        .flat_map(|(_, list)| list.lines());
    // A wrapped description is indented further, so its first word is empty.
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    for name in names.filter(|name| !["", "help"].contains(name)) {
        describe(user, &[command, &[name]].concat(), page);
    }
}
