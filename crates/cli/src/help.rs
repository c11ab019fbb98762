//! Lists the commands by topic in `--help`. Clap itself can only list them under one heading.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &str); 8] = [
    ("Get started", "demo setup ui doctor"),
    ("Add memories", "remember import index notebook"),
    (
        "Find memories",
        "recall context reflect profile facts list show conversations graph",
    ),
    (
        "Correct and remove memories",
        "supersede history review pin unpin forget restore erase prune",
    ),
    (
        "Work with agents",
        "why rules project move pause resume exclude mcp hook",
    ),
    (
        "Maintain the store",
        "stats sleep space export backup copy encrypt",
    ),
    ("Run a server", "serve service token account"),
    ("Other commands", "as completions"),
];

/// Clap's usual layout, with the groups in place of its list of commands.
pub fn with_groups(root: Command) -> Command {
    let heading_style = root.get_styles().get_header();
    let name_style = root.get_styles().get_literal();
    let width = root
        .get_subcommands()
        .map(|command| command.get_name().len())
        .max()
        .unwrap_or_default();

    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n\n");
    for (heading, names) in GROUPS {
        let _ = writeln!(template, "{heading_style}{heading}:{heading_style:#}");
        for command in names
            .split(' ')
            .filter_map(|name| root.find_subcommand(name))
        {
            let name = command.get_name();
            let about = command.get_about().cloned().unwrap_or_default();
            let _ = writeln!(
                template,
                "  {name_style}{name:width$}{name_style:#}  {about}"
            );
        }
        template.push('\n');
    }
    let _ = writeln!(template, "{heading_style}Global options:{heading_style:#}");
    template.push_str("{options}{after-help}");
    root.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_in_exactly_one_group() {
        let root = crate::Cli::command();
        let mut commands: Vec<_> = root
            .get_subcommands()
            .filter(|command| !command.is_hide_set())
            .map(Command::get_name)
            .collect();
        let mut grouped: Vec<_> = GROUPS
            .iter()
            .flat_map(|(_, names)| names.split(' '))
            .collect();
        commands.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, commands);
    }
}
