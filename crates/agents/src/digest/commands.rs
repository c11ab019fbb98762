//! What a shell command and its output say about the work.

use std::sync::LazyLock;

use regex::Regex;

/// Commands that only inspect things or do housekeeping.
const ROUTINE: &str = "ls|cat|head|tail|wc|grep|rg|find|fd|tree|pwd|cd|echo|printf|which|file|stat|du|nl|sort|uniq|\
    cut|awk|jq|diff|sleep|true|date|mkdir|chmod|xargs|sed -n|git status|git diff|git log|git show|git grep|git blame|\
    git ls-files|git ls-tree|git cat-file|git rev-parse|git rev-list|git merge-base|git branch|git remote|git add|\
    git commit|git fetch|gh pr view|gh pr diff|gh pr list|gh pr checks|gh issue view|gh run view|gh run list|gh api|\
    apply_patch";

static COMMIT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^\[(\S+)(?: \(root-commit\)| HEAD)? ([0-9a-f]{7,40})\] (.+)$"));
static PULL_REQUEST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"https://\S+/(pull|merge_requests)/\d+"));
/// Lines that name a cause, and then lines that only say what failed.
static ERRORS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [
        r"(?m)^(\S+\.\w+:\d+:\d+: .+|\s*(error(\[\w+\])?|panic|fatal|\w*(Error|Exception)): .+|\S+: error\b.+|E {3}.+|.* panicked at .+)$",
        r"(?m)^\s*(--- FAIL: .+|FAILED .+|FAIL\s.+|not ok .+)$",
    ]
    .map(pattern)
});
static CHECK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"test|spec|lint|build|check|clippy|\b(vet|make|compile|tsc|mypy|ruff|jest|tox|verify|ci)\b",
    )
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is a valid pattern")
}

/// The first simple command of a line that does more than look around, without quoted text.
pub(super) fn main_part(line: &str) -> Option<String> {
    let unquoted: String = line.split(['"', '\'']).step_by(2).collect();
    let unquoted = unquoted.replace("2>&1", "");
    let is_routine = |part: &str| {
        let starts = |start| {
            part.strip_prefix(start)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        };
        part.is_empty() || ROUTINE.split('|').any(starts) && !part.contains(" > ")
    };
    let mut parts = unquoted.split(['|', '&', ';']).map(str::trim);
    parts.find(|part| !is_routine(part)).map(str::to_owned)
}

/// A line without the redirections and filters at its end.
pub(super) fn without_filters(line: &str) -> &str {
    let starts = [" 2>&1", " | tail", " | head"].map(|filter| line.find(filter));
    let first = starts
        .into_iter()
        .flatten()
        .find(|start| !line[*start..].contains("&&"));
    &line[..first.unwrap_or(line.len())]
}

/// The name of the build, linter or tests that a line runs, the same whichever files it is given.
pub(super) fn check_name(line: &str) -> Option<String> {
    let mut found = None;
    for part in line.split(['|', '&', ';']).filter_map(main_part) {
        let words = part
            .split_whitespace()
            .skip_while(|word| word.contains('='));
        let is_name = |(at, word): &(usize, &str)| {
            *at == 0 || !word.starts_with('-') && !word.contains(['/', '.', '>'])
        };
        let name: Vec<&str> = words
            .enumerate()
            .take_while(is_name)
            .take(3)
            .map(|(_, word)| word)
            .collect();
        let name = name.join(" ");
        if CHECK.is_match(&name) && !name.starts_with("git ") {
            found = Some(name);
        }
    }
    found
}

/// The line of some output that best says what went wrong.
pub(super) fn error_in(output: &str) -> Option<&str> {
    ERRORS
        .iter()
        .find_map(|error| error.find(output))
        .map(|line| line.as_str().trim())
}

/// The branch, the short hash and the subject of each commit that git reports.
pub(super) fn commits_in(output: &str) -> impl Iterator<Item = [&str; 3]> {
    COMMIT.captures_iter(output).map(|parts| parts.extract().1)
}

pub(super) fn pull_request_in(output: &str) -> Option<&str> {
    PULL_REQUEST.find(output).map(|url| url.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_commands_that_do_something_matter() {
        for looking in [
            "ls -la",
            "cd src && rg 'a|b' 2>&1 | head -5",
            "git status; git diff",
            "sed -n 1,9p a.rs",
            "",
        ] {
            assert!(main_part(looking).is_none(), "{looking}");
        }
        for doing in [
            "cd src && cargo test | tail",
            "git tag -m 'ls'",
            "sed -i s/a/b/ a",
            "lsof",
            "echo a > b",
        ] {
            assert!(main_part(doing).is_some(), "{doing}");
        }
    }

    #[test]
    fn a_check_has_one_name_whatever_it_is_given() {
        for line in [
            "go test ./kiln/...",
            "cd kiln && CGO=0 go test -run Fire . 2>&1 | tail -5",
        ] {
            assert_eq!(check_name(line).as_deref(), Some("go test"), "{line}");
        }
        assert_eq!(check_name("git checkout main"), None);
        assert_eq!(check_name("grep -r test ."), None);
    }
}
