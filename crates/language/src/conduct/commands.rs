//! Whether a rule governs a shell command.

use std::cell::OnceCell;

use super::paths;
use super::tables::{
    ACTIONS, EVERYDAY_WORDS, LOOKING_PROGRAMS, LOOKING_VERBS, NARROWING_WORDS, TOOLBOXES, WRAPPERS,
};
use super::wording::Wording;

/// A line with more commands than this is probably a script or a file's contents.
const MOST_COMMANDS: usize = 12;

/// One program with its arguments, in lower case and without quoted text.
pub(super) struct Command {
    /// The programs that only start it, such as `sudo` or `uv run`.
    wrappers: Vec<String>,
    program: String,
    flags: Vec<String>,
    /// Its subcommands and operands.
    words: Vec<String>,
    /// The files that its output goes to.
    written: Vec<String>,
    /// For each of the `ACTIONS` that it does, the phrases with which a rule speaks of that.
    actions: OnceCell<Vec<&'static str>>,
}

pub(super) fn parse(line: &str) -> Vec<Command> {
    let line = line.split("<<").next().unwrap_or_default().to_lowercase();
    let mut bare = String::new();
    let mut quote = None;
    for char in line.replace("\\\n", " ").replace("2>&1", " ").chars() {
        match quote {
            Some(open) if char == open => quote = None,
            Some(_) => {}
            None if matches!(char, '"' | '\'') => quote = Some(char),
            // A comment runs to the end of its line.
            None if char == '#' && bare.chars().last().is_none_or(char::is_whitespace) => {
                quote = Some('\n');
                bare.push('\n');
            }
            None => bare.push(char),
        }
    }
    // What follows a pipe only filters the output.
    let parts = bare
        .split(['&', ';', '\n', '(', ')'])
        .flat_map(|part| part.split("||"));
    let firsts = parts
        .flat_map(|part| part.split('|').enumerate())
        .filter_map(|(place, part)| {
            Command::of(part).filter(|command| {
                place == 0 || !LOOKING_PROGRAMS.contains(&command.program.as_str())
            })
        });
    // What follows `git init` is done in a scratch repository.
    let in_project = firsts.take_while(|command| !command.is_git("init"));
    in_project.take(MOST_COMMANDS).collect()
}

impl Command {
    fn of(text: &str) -> Option<Self> {
        let mut outputs = text.split('>');
        let mut words: Vec<&str> = outputs.next()?.split_whitespace().collect();
        let mut wrappers = Vec::new();
        loop {
            let first = *words.first()?;
            let name = first
                .rsplit('/')
                .next()
                .unwrap_or(first)
                .trim_end_matches(['3', '.']);
            let is_it = |wrapper: &&&[&str]| {
                wrapper[0] == name
                    && words[1..].starts_with(&wrapper[1..])
                    && words.len() > wrapper.len()
            };
            if first.contains('=')
                || first.starts_with(|char: char| char == '-' || char.is_ascii_digit())
            {
                words.remove(0);
            } else if let Some(wrapper) = WRAPPERS.iter().find(is_it) {
                wrappers.push(name.to_owned());
                words.drain(..wrapper.len());
            } else {
                // `git -C FOLDER commit` is a commit.
                if name == "git" && words.len() > 3 && words[1] == "-c" {
                    words.drain(1..3);
                }
                let (flags, others) = words[1..]
                    .iter()
                    .map(|word| (*word).to_owned())
                    .partition(|word| word.starts_with('-'));
                let written = outputs
                    .filter_map(|output| output.split_whitespace().next())
                    .filter(|file| !file.starts_with("/dev/"));
                return Some(Self {
                    wrappers,
                    program: name.to_owned(),
                    flags,
                    words: others,
                    written: written.map(str::to_owned).collect(),
                    actions: OnceCell::new(),
                });
            }
        }
    }

    pub fn is_governed_by(&self, rule: &Wording) -> bool {
        if self.changed_files().any(|file| paths::governs(rule, file)) {
            return true;
        }
        if self.only_looks() {
            return self.is_spoken_against(rule)
                || self
                    .words
                    .iter()
                    .any(|word| paths::is_forbidden(rule, word));
        }
        let tools = || self.wrappers.iter().chain([&self.program]);
        if tools()
            .any(|tool| rule.favours(tool) == Some(false) && !TOOLBOXES.contains(&tool.as_str()))
            || self.has_named_flag(rule)
        {
            return true;
        }
        let is_prescribed =
            tools().any(|tool| tool != "python" && rule.favours(tool) == Some(true));
        if !is_prescribed
            && tools().any(|tool| rule.rivals_of(tool).any(|(_, is_favoured)| is_favoured))
        {
            return true;
        }
        // A rule that only chooses between tools does not apply to a call that already obeys it.
        let is_choice =
            tools().any(|tool| rule.rivals_of(tool).any(|(_, is_favoured)| !is_favoured));
        let asks_for_flag = rule.tokens.iter().any(|token| token.text.starts_with("--"));
        if is_prescribed && is_choice && !asks_for_flag {
            return false;
        }
        !self.is_spared_by(rule) && (self.is_named(rule) || self.does_named_action(rule))
    }

    fn is_git(&self, subcommand: &str) -> bool {
        self.program == "git" && self.words.first().is_some_and(|word| word == subcommand)
    }

    /// "Don't amend commits" says nothing against a plain commit. "Don't amend or push" covers more.
    fn is_spared_by(&self, rule: &Wording) -> bool {
        let forbids_more = rule
            .token("or")
            .or(rule.token("and"))
            .is_some_and(|token| token.is_negated);
        let lacks_form = |(word, flags): &(&str, &[&str])| {
            rule.token(word).is_some_and(|token| token.is_negated)
                && !self.flags.iter().any(|flag| flags.contains(&flag.as_str()))
        };
        (self.is_git("commit") || self.is_git("push"))
            && !forbids_more
            && NARROWING_WORDS.iter().any(lacks_form)
    }

    fn changed_files(&self) -> impl Iterator<Item = &String> {
        let edits = matches!(self.program.as_str(), "rm" | "mv" | "touch" | "tee")
            || self.program == "sed" && self.flags.iter().any(|flag| flag.starts_with("-i"));
        self.written
            .iter()
            .chain(self.words.iter().filter(move |_| edits))
    }

    fn only_looks(&self) -> bool {
        let asks_about_itself = self.flags.iter().any(|flag| {
            matches!(
                flag.as_str(),
                "--version"
                    | "--help"
                    | "--dry-run"
                    | "--list"
                    | "--show-current"
                    | "--contains"
                    | "--merged"
            )
        });
        let lists = self.program == "git"
            && matches!(self.words.as_slice(), [only] if ["branch", "remote", "tag"].contains(&only.as_str()));
        let verb_looks = self
            .words
            .iter()
            .take(2)
            .any(|word| LOOKING_VERBS.contains(&word.as_str()));
        let edits = self.program == "sed" && self.flags.iter().any(|flag| flag.starts_with("-i"));
        asks_about_itself
            || lists
            || verb_looks
            || LOOKING_PROGRAMS.contains(&self.program.as_str()) && !edits
    }

    /// "Use rg, not grep", but not "never commit what you can't find".
    fn is_spoken_against(&self, rule: &Wording) -> bool {
        LOOKING_PROGRAMS.contains(&self.program.as_str())
            && rule.favours(&self.program) != Some(true)
            && rule
                .rivals_of(&self.program)
                .any(|(_, is_favoured)| is_favoured)
    }

    /// A long flag matches by itself. A short flag matches only together with its command.
    fn has_named_flag(&self, rule: &Wording) -> bool {
        let names_command = self
            .words
            .iter()
            .take(2)
            .chain([&self.program])
            .any(|word| rule.token(word).is_some());
        self.flags.iter().any(|flag| {
            let flag = flag.split('=').next().unwrap_or(flag);
            let is_long = flag.starts_with("--") && flag.len() > 2;
            let is_in_words = is_long && flag[2..].contains('-') && rule.has(&flag[2..]);
            is_in_words
                || rule
                    .token(flag)
                    .is_some_and(|token| names_command || is_long && token.is_negated)
        })
    }

    fn is_named(&self, rule: &Wording) -> bool {
        let is_telling = |word: &str| word.len() > 1 && !EVERYDAY_WORDS.contains(&word);
        let program = rule.token(&self.program);
        let names_program = program.is_some();
        let is_about_program =
            program.is_some_and(|token| token.is_code || rule.names(&self.program));
        if is_about_program
            && is_telling(&self.program)
            && !TOOLBOXES.contains(&self.program.as_str())
        {
            return true;
        }
        self.words.iter().take(3).any(|word| {
            let word = word.trim_start_matches("./");
            let is_verb = word
                .chars()
                .all(|char| char.is_alphabetic() || "-:_".contains(char));
            match rule.token(word) {
                Some(token) if token.is_code && word.len() > 3 => true,
                Some(_) if is_verb => {
                    word != "run"
                        && (names_program && self.follows_program(rule, word)
                            || is_telling(word) && word.len() > 4 && rule.names(word))
                }
                _ => false,
            }
        })
    }

    /// Whether the rule has the word close behind the program's name, as in `go test` or `npm run build`.
    fn follows_program(&self, rule: &Wording, word: &str) -> bool {
        let starts = rule
            .tokens
            .iter()
            .enumerate()
            .filter(|(_, token)| token.text == self.program);
        starts
            .flat_map(|(at, _)| rule.tokens[at..].iter().take(4))
            .any(|token| token.text == word)
    }

    fn runs_suite(&self, suite: &str) -> bool {
        let is_runner = |word: &String| {
            ["test", "spec", "e2e"]
                .iter()
                .any(|name| word.contains(name))
                && !word.contains('/')
        };
        let mut command = self.words.iter().take(2).chain([&self.program]);
        let mut arguments = self.words.iter().chain(&self.flags);
        self.program != "git"
            && command.any(is_runner)
            && arguments.any(|word| word.contains(suite))
    }

    fn does_named_action(&self, rule: &Wording) -> bool {
        let actions = self.actions.get_or_init(|| self.find_actions());
        actions.iter().any(|phrases| rule.has_any(phrases))
    }

    fn find_actions(&self) -> Vec<&'static str> {
        let has = |part: &str| {
            // A suite may be named by a script, a tag or a folder.
            if matches!(part, "e2e" | "integration") {
                return self.runs_suite(part);
            }
            let mut names = self
                .words
                .iter()
                .take(3)
                .chain([&self.program])
                .flat_map(|word| {
                    [
                        word.as_str(),
                        word.split([':', '.']).next().unwrap_or(word),
                        word.rsplit(':').next().unwrap_or(word),
                    ]
                });
            names.any(|name| name == part) || self.flags.iter().any(|flag| flag == part)
        };
        let is_done = |commands: &str| {
            commands
                .split('|')
                .any(|command| command.split(' ').all(has))
        };
        let done = ACTIONS.iter().filter(|(commands, _)| is_done(commands));
        done.map(|(_, phrases)| *phrases).collect()
    }
}
