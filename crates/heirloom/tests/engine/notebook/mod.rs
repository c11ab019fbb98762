//! Syncing a notebook with its space.

mod edits;
mod files;
mod pages;
mod random_edits;
mod tiers;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use heirloom::{Id, NotebookMode, NotebookPass, NotebookReport, Remember, Space};
use heirloom_testkit::TestStore;
use tempfile::TempDir;

/// A space with a notebook.
struct TestNotebook {
    store: TestStore,
    space: Space,
    folder: TempDir,
}

impl TestNotebook {
    /// The folder is not a notebook yet.
    fn bare() -> Self {
        let store = TestStore::new();
        Self {
            space: store.space("a"),
            store,
            folder: tempfile::tempdir().unwrap(),
        }
    }

    fn new(mode: NotebookMode) -> Self {
        let notebook = Self::bare();
        notebook.init(mode);
        notebook
    }

    fn personal(facts: &[&str]) -> Self {
        let notebook = Self::new(NotebookMode::Personal);
        for fact in facts {
            notebook.tell(fact);
        }
        notebook.sync();
        notebook
    }

    fn init(&self, mode: NotebookMode) -> NotebookReport {
        self.space
            .init_notebook(self.folder.path(), mode, None)
            .unwrap()
    }

    fn tell(&self, text: &str) -> Id {
        self.store.advance_seconds(1);
        self.space.remember(&Remember::new(text)).unwrap().id
    }

    fn pass(&self, pass: NotebookPass) -> heirloom::Result<NotebookReport> {
        self.store.advance_seconds(1);
        self.space.sync_notebook(self.folder.path(), pass)
    }

    fn sync(&self) -> NotebookReport {
        self.pass(NotebookPass::Full).unwrap()
    }

    fn sleep(&self) -> NotebookReport {
        self.pass(NotebookPass::Sleep).unwrap()
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.folder.path().join(path))
            .unwrap_or_else(|_| panic!("{path}: {:?}", self.pages().keys()))
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{old} is not in {text}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// Takes out the line with these words, and returns it.
    fn cut(&self, path: &str, words: &str) -> String {
        let line = self
            .read(path)
            .lines()
            .find(|line| line.contains(words))
            .unwrap()
            .to_owned();
        self.replace(path, &format!("{line}\n"), "");
        line
    }

    fn put(&self, tier: &str, line: &str) {
        self.replace(
            "memory.md",
            &format!("## {tier}\n"),
            &format!("## {tier}\n{line}\n"),
        );
    }

    fn tier(&self, name: &str) -> String {
        let text = self.read("memory.md");
        text.split("\n## ")
            .find(|part| part.starts_with(name))
            .unwrap()
            .to_owned()
    }

    /// The facts that hold, in alphabetical order.
    fn facts(&self) -> Vec<String> {
        let facts = self.space.facts(&Default::default()).unwrap().facts;
        let mut texts: Vec<String> = facts.into_iter().map(|fact| fact.text).collect();
        texts.sort();
        texts
    }

    /// Every Markdown file, by its path.
    fn pages(&self) -> BTreeMap<String, String> {
        fn walk(folder: &Path, prefix: &str, pages: &mut BTreeMap<String, String>) {
            for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
                let name = format!("{prefix}{}", entry.file_name().to_str().unwrap());
                if entry.path().is_dir() {
                    walk(&entry.path(), &format!("{name}/"), pages);
                } else if name.ends_with(".md") {
                    pages.insert(
                        name,
                        String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into_owned(),
                    );
                }
            }
        }
        let mut pages = BTreeMap::new();
        walk(self.folder.path(), "", &mut pages);
        pages
    }

    fn everything(&self) -> String {
        self.pages()
            .into_iter()
            .map(|(path, text)| format!("{path}\n{text}"))
            .collect()
    }
}

/// Words that no other number has, and in which the rules see no change to another line.
fn phrase(number: usize) -> String {
    let letters: String = number
        .to_string()
        .bytes()
        .map(|digit| char::from(digit - b'0' + b'k'))
        .collect();
    format!("zu{letters}a vi{letters}o")
}
