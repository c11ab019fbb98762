//! Tables of programming tools, commands and file types.

/// These negate what follows them, up to the end of the clause.
#[rustfmt::skip]
pub(super) const NEGATIONS: &[&str] = &[
    "not", "no", "never", "don't", "dont", "doesn't", "avoid", "stop", "nor", "neither", "mustn't", "shouldn't",
    "can't", "cannot", "quit", "ditch", "skip", "nicht", "kein", "keine", "nie", "niemals", "pas", "jamais",
    "nunca", "não", "не", "不", "别", "勿", "禁",
];

/// These negate what precedes them in the clause.
#[rustfmt::skip]
pub(super) const TRAILING_NEGATIONS: &[&str] = &[
    "banned", "forbidden", "deprecated", "prohibited", "disallowed", "breaks", "off-limits",
];

/// These end the scope of a negation.
#[rustfmt::skip]
pub(super) const CLAUSE_STARTS: &[&str] = &[
    "but", "so", "because", "since", "just", "always", "only", "otherwise", "sondern", "mais", "pero",
];

/// Like a negation, these come just before what a rule is about.
#[rustfmt::skip]
pub(super) const DIRECTIVE_WORDS: &[&str] = &[
    "always", "only", "must", "please", "pls", "before", "after", "every", "whenever", "without", "unless",
    "so", "why",
    "immer", "toujours", "siempre", "sempre",
];

/// A clause that opens with one of these gives the reason for what came before it.
pub(super) const REASON_OPENINGS: &[&str] = &[
    "because",
    "since",
    "otherwise",
    "it",
    "that",
    "that's",
    "thats",
    "they",
];

/// After these and a hyphen, a word keeps its meaning.
pub(super) const VERB_PREFIXES: &[&str] = &["force", "auto", "re", "pre", "post", "squash", "hot"];

/// Tools whose names are also ordinary words.
pub(super) const TOOLS_THAT_ARE_WORDS: &[&str] =
    &["make", "find", "stack", "black", "nose", "parcel", "pod"];

/// After one of these, such a word names the tool.
#[rustfmt::skip]
pub(super) const BEFORE_A_TOOL: &[&str] = &[
    "use", "uses", "using", "with", "via", "through", "run", "prefer", "not", "no", "of", "than", "it's", "is",
];

/// Before one of these, it does too.
#[rustfmt::skip]
pub(super) const TARGETS: &[&str] = &[
    "test", "build", "lint", "fmt", "format", "check", "dev", "deploy", "install", "clean", "generate", "migrate",
    "target", "targets", "instead",
];

/// Words that narrow a prohibition to one form of a command, each with the flags of that form.
#[rustfmt::skip]
pub(super) const NARROWING_WORDS: &[(&str, &[&str])] = &[
    ("amend", &["--amend"]),
    ("force", &["--force", "--force-with-lease", "-f"]),
    ("force-push", &["--force", "--force-with-lease", "-f"]),
];

/// Groups of alternative tools, of which a project normally uses one.
#[rustfmt::skip]
pub(super) const RIVALS: &[&[&str]] = &[
    &["npm", "yarn", "pnpm", "bun"],
    &["npx", "pnpx", "bunx"],
    &["npx", "pnpm", "bun", "yarn"],
    &["pip", "poetry", "uv", "pipenv", "pdm", "conda", "mamba", "pixi", "hatch", "rye"],
    &["jest", "vitest", "mocha", "ava", "jasmine"],
    &["pytest", "unittest", "nose"],
    &["rspec", "minitest"],
    &["cypress", "playwright", "selenium", "puppeteer"],
    &["eslint", "biome", "oxlint", "tslint"],
    &["prettier", "biome", "dprint"],
    &["black", "ruff", "yapf", "autopep8"],
    &["flake8", "pylint", "ruff"],
    &["isort", "ruff"],
    &["mypy", "pyright", "pyre"],
    &["gofmt", "gofumpt"],
    &["webpack", "vite", "parcel", "rollup", "esbuild", "rspack"],
    &["ts-node", "tsx"],
    &["mvn", "mvnw", "maven", "gradle", "gradlew"],
    &["make", "justfile", "taskfile", "mise"],
    &["docker", "podman", "nerdctl"],
    &["docker-compose", "podman-compose"],
    &["terraform", "tofu", "opentofu", "terragrunt", "pulumi"],
    &["git", "jj", "hg"],
    &["grep", "rg", "ripgrep", "ag", "ack"],
    &["find", "fd"],
    &["curl", "wget", "httpie"],
    &["brew", "apt", "apt-get", "nix"],
    &["nvm", "fnm", "volta", "asdf", "mise"],
    &["pod", "carthage", "spm"],
    &["stack", "cabal"],
    &["flyway", "liquibase"],
];

/// Words that only start another command.
#[rustfmt::skip]
pub(super) const WRAPPERS: &[&[&str]] = &[
    &["sudo"],
    &["time"],
    &["env"],
    &["nohup"],
    &["timeout"],
    &["xargs"],
    &["exec"],
    &["do"],
    &["then"],
    &["npx"],
    &["bunx"],
    &["pnpx"],
    &["uvx"],
    &["fvm"],
    &["python", "-m"],
    &["python", "manage.py"],
    &["php", "artisan"],
    &["uv", "run"],
    &["poetry", "run"],
    &["pdm", "run"],
    &["pipenv", "run"],
    &["bundle", "exec"],
    &["pnpm", "exec"],
    &["pnpm", "dlx"],
];

/// Programs that change nothing.
#[rustfmt::skip]
pub(super) const LOOKING_PROGRAMS: &[&str] = &[
    "ls", "cat", "head", "tail", "wc", "grep", "rg", "ag", "find", "fd", "tree", "pwd", "cd", "echo", "printf",
    "which", "file", "stat", "du", "df", "nl", "sort", "uniq", "cut", "awk", "sed", "jq", "diff", "sleep", "true",
    "date", "less", "ps", "whoami", "test", "for", "done", "if", "fi", "while", "read", "else", "set", "export",
];

/// Subcommands that change nothing.
#[rustfmt::skip]
pub(super) const LOOKING_VERBS: &[&str] = &[
    "status", "log", "logs", "diff", "show", "view", "list", "ls", "ps", "get", "describe", "info", "inspect",
    "version", "help", "blame", "grep", "outdated", "why", "search", "top", "images", "config", "env", "doctor",
    "checks", "tree", "rev-parse", "rev-list", "ls-files", "ls-tree", "cat-file", "merge-base", "history", "doc",
];

/// Programs with many subcommands, for which a rule must also name the subcommand.
#[rustfmt::skip]
pub(super) const TOOLBOXES: &[&str] = &[
    "git", "gh", "glab", "go", "cargo", "docker", "kubectl", "helm", "aws", "gcloud", "az", "python", "node",
    "ruby", "php", "java", "dotnet", "bash", "sh", "make", "just", "task", "mise", "rails", "rake", "mix",
    "flutter", "dart", "swift", "fly", "heroku", "vercel",
];

/// Names of programs and subcommands that are also common in a sentence.
#[rustfmt::skip]
pub(super) const EVERYDAY_WORDS: &[&str] = &[
    "make", "just", "go", "open", "time", "touch", "task", "check", "build", "test", "tests", "start", "stop",
    "create", "update", "remove", "delete", "clean", "change", "write", "apply", "master", "origin", "main",
    "branch", "script", "scripts", "server", "service", "local", "files", "source", "watch", "print", "patch",
    "issue", "issues", "comment", "review", "report", "format", "group", "image", "checkout", "switch",
    "integration",
];

/// Names of files and folders that say nothing of what is in them.
#[rustfmt::skip]
pub(super) const EVERYDAY_NAMES: &[&str] = &[
    "src", "lib", "libs", "app", "apps", "pkg", "cmd", "cli", "bin", "main", "index", "mod", "init", "core",
    "common", "shared", "util", "utils", "helpers", "internal", "packages", "crates", "modules", "source", "code",
    "base", "server", "client", "new", "old", "use", "run", "the", "all", "test", "tests", "spec", "file", "files",
    "data", "type", "types", "user", "users", "project", "home", "tmp", "name", "list", "state", "work", "build",
    "check", "command", "commands", "commit", "comment", "comments", "agent", "plan", "plans", "session", "sessions",
];

/// After a name, these show that it is a folder.
#[rustfmt::skip]
pub(super) const FOLDER_WORDS: &[&str] = &[
    "folder", "dir", "directory", "package", "module", "crate",
];

/// A request with no other words than these is a routine step.
#[rustfmt::skip]
pub(super) const CHORE_WORDS: &[&str] = &[
    "commit", "push", "pull", "merge", "rebase", "branch", "pr", "draft", "create", "open", "review", "fix",
    "fixes", "run", "rerun", "test", "tests", "lint", "build", "continue", "proceed", "go", "ahead", "yes", "yep",
    "yeah", "ok", "okay", "sure", "please", "pls", "thanks", "thank", "try", "retry", "now", "next",
    "change", "changes", "update", "check", "look", "good", "great", "nice", "done", "make", "let", "lets", "us",
    "can", "could", "main", "latest", "comment", "comments", "address", "implement", "plan", "following", "do",
    "it", "add", "stage", "issue", "issues", "error", "errors", "failing", "failure", "ci", "left", "right", "work",
    "works", "looks", "sounds", "think", "want", "need", "new", "take", "see", "one", "first", "second", "last",
    "rest", "also", "another", "more", "help",
];

/// Commands, each as words that it must all have, and the phrases with which a rule speaks of them.
#[rustfmt::skip]
pub(super) const ACTIONS: &[(&str, &str)] = &[
    ("git commit|jj commit|jj describe", "commit|amend|sign-off|signed-off-by|co-author|co-authored-by|提交"),
    ("git add", "stage|git add|never commit|don't commit|do not commit|check in|out of git"),
    ("git push", "push|protected|straight to main|directly to main|推送"),
    ("pr create|mr create|pr edit", "pr|prs|pull request|merge request|mr|mrs"),
    ("git merge|pr merge|mr merge|git pull|git rebase", "merge|squash|rebase|fast-forward|linear history"),
    ("git checkout -b|git switch -c|git branch|worktree add",
     "branch name|name branch|name the branch|new branch|branch off|branch from|feature branch|own branch|create a branch|\
      branches start|branches are|branches need|branches get|branches must|branches should|branches go|prefix|分支"),
    ("git reset|git restore|git clean|git stash|git checkout --", "reset|stash|discard|uncommitted|git clean"),
    ("git tag|publish|release|npm version|twine upload|gem push",
     "release|publish|tag|changelog|semver|version bump|bump the version|发布"),
    ("issue create|issue comment|pr comment|pr review",
     "file an issue|open an issue|issue tracker|ticket|review comment|post comment"),
    ("install|npm i|pnpm i|pnpm add|yarn add|bun add|uv add|poetry add|pdm add|cargo add|go get|bundle add|composer require|dotnet add|pub add",
     "dependency|dep|deps|new package|add package|add a package|library|libs|install|lockfile|lock file|pin|third-party|licence|license|依赖"),
    ("npm update|npm-check-updates|ncu|yarn upgrade|pnpm update|cargo update|bundle update|poetry update|audit fix|go get -u",
     "upgrade|bump|pin|lockfile|lock file"),
    ("test|pytest|jest|vitest|rspec|phpunit|nextest|tox|ctest|mocha|unittest|e2e",
     "run test|run the test|run all test|run only|suite|test run|when test|tests need|tests take|tests run|tests hit|跑测试"),
    ("e2e|playwright|cypress", "e2e|end-to-end"),
    ("integration", "integration test|integration suite"),
    ("deploy|kubectl apply|kubectl rollout|helm upgrade|helm install|terraform apply|tofu apply|pulumi up|--prod|ansible-playbook",
     "deploy|rollout|roll out|ship|prod|production|staging|部署"),
    ("kubectl delete|kubectl edit|kubectl apply|kubectl scale|kubectl patch|helm uninstall|destroy",
     "cluster|namespace|kubectl|by hand|manually|gitops|argocd"),
    ("migrate|makemigrations|migration|alembic|flyway|liquibase|db push|goose", "migration|migrate|schema|迁移"),
    ("psql|mysql|mongosh|sqlite|redis-cli|dropdb|db reset|db:reset|db:drop|flush",
     "database|db|sql|replica|production data|数据库"),
    ("runserver|dev|serve|npm start|yarn start|rails s|rails server|flask run|uvicorn",
     "dev server|port|start the server|start the app|localhost|already running"),
    ("compose down|compose up|docker run|docker build|prune|volume rm", "container|volume|docker image|compose"),
    ("build|tsc|xcodebuild|assemble",
     "run the build|run build|full build|release build|rebuild|build takes|to build|build with|before build"),
    ("fmt|format|prettier|black|gofmt|rustfmt|clang-format", "formatter|reformat|run format|formatting"),
    ("lint|eslint|clippy|flake8|pylint|rubocop|golangci-lint", "lint|linter|autofix"),
    ("generate|codegen|protoc", "generated|regenerate|codegen|generator"),
    ("--update-snapshots|jest -u|vitest -u|--snapshot-update|insta accept", "snapshot|golden"),
    ("rm", "rm|delete files|delete anything|trash"),
    ("kill|pkill|killall", "kill|pkill"),
    ("ssh|scp|rsync", "ssh|bastion|jump host"),
];

/// Patterns of paths, and the phrases with which a rule speaks of such files.
#[rustfmt::skip]
pub(super) const FILE_KINDS: &[(&str, &str)] = &[
    ("test|tests|__tests__|spec|e2e|test_*|*_test.*|*.test.*|*.spec.*|*_spec.*|*test.java|*test.kt|*tests.*|conftest.py",
     "mock|stub|assert|fixture|in tests|in test|in a test|write tests with|write tests in|write tests for|write tests using|write tests as|when writing tests|new test|unit test|test file|test name|test data|test case|table-driven|tests should|tests must|tests go|tests use|tests live|our tests|a test|snapshot|sleep|测试"),
    (".css|.scss|.sass|.less|.tsx|.jsx|.vue|.svelte|.html",
     "css|style|styling|color|colour|tailwind|font|spacing|hex|px|dark mode|theme|样式"),
    (".tsx|.jsx|.vue|.svelte|.html|.erb|.xib",
     "component|jsx|props|aria|accessibility|alt text|i18n|translate|translation|user-facing|button|组件"),
    (".md|.mdx|.rst|.adoc|docs", "docs|documentation|markdown|readme|文档"),
    ("migrations|migrate|alembic|.sql|schema.*", "migration|schema|column|sql|迁移"),
    ("package.json|cargo.toml|pyproject.toml|go.mod|requirements*.txt|requirements*.in|gemfile|pom.xml|build.gradle*|composer.json|pubspec.yaml|.csproj",
     "dependency|dep|deps|pin|new package|library|third-party|version|upgrade|bump|依赖"),
    (".lock|*-lock.*|go.sum", "lockfile|lock file"),
    ("generated|gen|__generated__|dist|*.pb.*|*_pb2.py|*.gen.*|*_gen.*|*.g.dart|*.generated.*|*.min.js",
     "generated|codegen|autogenerated|build output|生成"),
    ("vendor|third_party|node_modules", "vendor|vendored|third-party"),
    (".github/workflows|.gitlab-ci.yml|.circleci|jenkinsfile", "ci|workflow|pipeline|github actions"),
    ("dockerfile*|docker-compose*|compose.y*", "docker|container|base image"),
    (".env|.env.*|secrets*|credentials*", "secret|credential|api key|env var|environment variable|password"),
    (".tf|.tfvars", "terraform|infra|infrastructure"),
    ("k8s|helm|charts|kustomization.*", "kubernetes|k8s|manifest|helm"),
    ("locales|locale|lang|messages|i18n|translations|.po|.arb|.xliff|strings.xml", "translation|translate|locale|i18n|other languages"),
    ("routes|handlers|controllers|endpoints|api|views.py|*controller.*|openapi.*",
     "endpoint|route|handler|controller|api response|rest api"),
    (".proto", "protobuf|proto|grpc|field number"),
    (".sh|.bash", "shell script|bash|posix|shellcheck"),
    (".ipynb", "notebook"),
    (".py", "python|type hint|docstring|f-string"),
    (".ts|.tsx", "typescript|ts-ignore|default export|named export"),
    (".js|.jsx|.mjs", "javascript|typescript|default export|named export"),
    (".rs", "rust|unwrap|unsafe"),
    (".go", "golang|go code|go files|goroutine"),
    (".java|.kt", "java|kotlin|lombok"),
    (".rb", "ruby"),
];
