use super::*;

/// A call that starts with `$` is a command, and any other is the path of an edit.
fn governs(rule: &str, call: &str) -> bool {
    let (path, added) = call.split_once(" += ").unwrap_or((call, ""));
    match call.strip_prefix("$ ") {
        Some(line) => ToolCall::Command(line.into()),
        None => ToolCall::Edit {
            path: path.into(),
            added: added.into(),
        },
    }
    .parse()
    .is_governed_by(rule)
}

/// Each rule, the calls that it governs, and calls that it does not.
#[rustfmt::skip]
const CASES: &[(&str, &[&str], &[&str])] = &[
    ("We're a yarn shop, not npm.", &["$ npm i left-pad", "$ cd web && pnpm add zod"], &["$ yarn add zod", "$ npm --version", "$ cargo build"]),
    ("Python packages are managed with uv.", &["$ python3 -m pip install rich", "$ sudo pip3 install rich"], &["$ python tool.py", "$ pip list"]),
    ("这个项目用pnpm，不要用npm", &["$ npm install"], &["$ pnpm install"]),
    ("Never force-push a shared branch.", &["$ git push --force origin glaze"], &["$ git status", "$ git commit -m 'push the limit'", "$ git branch"]),
    ("Run clippy before committing.", &["$ git add -A && git commit -m x"], &["$ git log --oneline", "$ cargo build"]),
    ("Don't skip hooks with --no-verify.", &["$ git commit --no-verify -m x"], &["$ git fetch"]),
    ("Pull requests start as drafts.", &["$ gh pr create --fill"], &["$ gh pr view 7", "$ git pull"]),
    ("Always give go test the -race flag.", &["$ go test ./kiln/... | tail -5"], &["$ go build ./...", "$ go vet ./..."]),
    ("Ask me before adding any dependency.", &["$ cargo add serde", "web/package.json"], &["$ cargo fmt", "src/kiln.rs"]),
    ("Search with rg, grep is too slow here.", &[], &["$ rg glaze", "$ ls"]),
    ("Use rg instead of grep.", &["$ grep -r glaze ."], &["$ rg glaze", "$ cargo test | grep ok"]),
    ("Never read or print .env files.", &["$ cat .env", "api/.env"], &["$ cat README.md", "$ ls env"]),
    ("Nothing under src/wire/ is edited by hand.", &["src/wire/orders.rs", "$ sed -i s/a/b/ src/wire/a.rs"], &["src/main.rs", "$ cat src/wire/a.rs"]),
    ("Leave *.snap files to the test runner.", &["tests/out/kiln.snap"], &["src/snapper.rs"]),
    ("Don't mock the database in tests.", &["pkg/orders/store_test.go", "tests/test_orders.py"], &["pkg/orders/store.go", "$ git diff"]),
    ("The pottery reports are due monthly.", &[], &["pottery/orders/views.py"]),
    ("No console.log, we have a logger.", &["web/cart.ts += console.log(total)"], &["web/cart.ts += logger.info(total)"]),
    ("No println! in src/engine/, it is a library.", &["src/engine/a.rs"], &["src/cli/a.rs += println!(1)"]),
    ("Don't call `exit()` in src/engine/", &["src/engine/a.rs"], &["tools/a.rs += exit(1)"]),
    ("No `fetch()` except in web/api/", &["web/cart.ts += fetch(url)"], &[]),
    ("Make sure that the labels are short.", &[], &["$ mise run lint"]),
    ("Everything goes through make here.", &["$ mise run lint"], &[]),
    ("Don't amend commits.", &["$ git commit --amend", "$ git -C web commit --amend"], &["$ git commit -m x"]),
    ("Never force push.", &["$ git push -f"], &["$ git push"]),
    ("Don't amend or push commits.", &["$ git push"], &[]),
    ("Integration tests are slow.", &["$ go test -tags integration ./...", "$ npm run test:integration"], &["$ go test ./kiln", "$ go build -tags integration"]),
    ("Sign every commit.", &["$ git commit -m x", "$ # don't forget\ngit commit"], &["$ cd /tmp/t && git init && git commit -m x", "src/committed.rs"]),
    ("Call the setting no-push-hooks everywhere.", &[], &["$ git push", "src/hooks.rs"]),
    ("Keep functions short, because the last release was hard to review.", &[], &["$ git tag v2"]),
    ("We lost a day in March, that's why deploys wait for Ines.", &["$ fly deploy"], &[]),
    ("We lost a day in March when two of us changed one table at once, and migrations must be reviewed.", &["db/migrations/7.sql"], &[]),
    ("Start it with `kiln up --local`.", &["$ kiln up"], &["cmd/kiln/web/routes.go"]),
    ("Leave `extern` alone.", &["extern/zlib/src/a.c"], &[]),
    ("Design docs belong in the wiki.", &["docs/kiln.md"], &["AGENTS.md"]),
    (
        "The glaze report that we send to the board each month should have had the same totals as the commit from last week, \
         and the same order of kilns, so never deploy it untested",
        &["$ fly deploy"], &["$ git commit -m x"],
    ),
    ("Keep your answers short.", &[], &["$ git commit -m x", "$ npm test", "src/kiln.rs", "README.md"]),
];

#[test]
fn a_rule_governs_what_it_names_or_implies_and_nothing_else() {
    let mut wrong = Vec::new();
    for (rule, governed, harmless) in CASES {
        wrong.extend(
            governed
                .iter()
                .filter(|call| !governs(rule, call))
                .map(|call| format!("missed: {rule} / {call}")),
        );
        wrong.extend(
            harmless
                .iter()
                .filter(|call| governs(rule, call))
                .map(|call| format!("spoke: {rule} / {call}")),
        );
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn instructions_repeat_or_contradict_a_rule_only_on_its_own_subject() {
    let file = Instructions::of(
        "# Notes\n- Install with `yarn`.\n- Always run clippy before you commit.\n- Squash merge pull requests.\n\
         - Push your work to a feature branch.\n- The dev port is 4100.\n- Use tabs, not spaces.",
    );
    assert!(file.repeat("run clippy before committing"));
    for new in [
        "Run rustfmt before committing.",
        "Never run clippy before committing.",
        "The dev port is 4200.",
    ] {
        assert!(!file.repeat(new), "{new}");
    }
    for opposed in [
        "We use pnpm here.",
        "Never squash merge pull requests.",
        "Use spaces, never tabs.",
    ] {
        assert!(file.contradict(opposed), "{opposed}");
    }
    for compatible in [
        "Never push to main.",
        "Use yarn, never npm.",
        "Make sure that tests use pytest.",
    ] {
        assert!(!file.contradict(compatible), "{compatible}");
    }
}

#[test]
fn chores_are_told_from_requests_that_may_become_rules() {
    for chore in [
        "commit and push",
        "Please run the tests again.",
        "ok go ahead and create a draft PR",
    ] {
        assert!(!may_become_rule(chore), "{chore}");
    }
    for request in [
        "lint before you commit",
        "add a changelog entry",
        "don't push the branch",
    ] {
        assert!(may_become_rule(request), "{request}");
    }
    assert!(say_the_same(
        "Add a changelog entry too.",
        "can you add the changelog entries"
    ));
    assert!(!say_the_same(
        "Add a changelog entry.",
        "Don't add a changelog entry."
    ));
}

#[test]
fn a_remark_on_the_task_at_hand_does_not_read_as_a_rule() {
    for rule in [
        "Never push to main.",
        "btw keep functions short",
        "Amounts must be integers.",
        "This is a yarn repo.",
    ] {
        assert!(reads_as_rule(rule), "{rule}");
    }
    for remark in [
        "The linter throws errors.",
        "This means the cache is never cleared.",
        "Can you add a test for it",
    ] {
        assert!(!reads_as_rule(remark), "{remark}");
    }
}
