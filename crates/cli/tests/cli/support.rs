use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use heirloom_testkit::TestStore;
use serde_json::Value;
use tempfile::TempDir;

/// A user with an empty home folder, an empty store and no embedding model.
pub struct User {
    pub store: TestStore,
    home: TempDir,
    variables: Vec<(String, String)>,
}

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl User {
    pub fn new() -> Self {
        let store = TestStore::new();
        let db = store.location().to_owned();
        Self {
            store,
            home: tempfile::tempdir().unwrap(),
            variables: Vec::new(),
        }
        .with("HEIRLOOM_DB", &db)
        .with("HEIRLOOM_MODEL", "none")
    }

    /// With the real default model, which is downloaded on first use.
    pub fn with_model(mut self) -> Self {
        for name in [
            "SSL_CERT_FILE",
            "SSL_CERT_DIR",
            "HTTPS_PROXY",
            "https_proxy",
            "HF_ENDPOINT",
        ] {
            self = self.with(name, &std::env::var(name).unwrap_or_default());
        }
        self.with("HEIRLOOM_MODEL", "").with(
            "HEIRLOOM_MODEL_DIR",
            heirloom_testkit::model_dir().to_str().unwrap(),
        )
    }

    /// Sets a variable, or with an empty value, unsets it.
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.variables.retain(|(other, _)| other != name);
        self.variables
            .extend((!value.is_empty()).then(|| (name.into(), value.into())));
        self
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// Writes a file under the home folder, which is also where commands run.
    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.home().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_heirloom"));
        command
            .args(args)
            .env_clear()
            .env("HOME", self.home())
            .envs(self.variables.clone())
            .current_dir(self.home());
        // For scripts/coverage.
        command.envs(std::env::var_os("LLVM_PROFILE_FILE").map(|file| ("LLVM_PROFILE_FILE", file)));
        command
    }

    pub fn run_with_input(&self, args: &[&str], input: &str) -> Ran {
        let mut child = self
            .command(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A command that refuses its arguments never reads.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.run_with_input(args, "")
    }

    /// The output of a command that must succeed.
    pub fn text(&self, args: &[&str]) -> String {
        let ran = self.run(args);
        assert_eq!(ran.code, 0, "{args:?}: {}", ran.stderr);
        ran.stdout
    }

    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[&["--json"], args].concat())).unwrap()
    }

    /// The texts of the hits, best first.
    pub fn found(&self, query: &str) -> Vec<String> {
        texts(&self.json(&["recall", "--peek", "--", query])["hits"])
    }
}

pub fn texts(list: &Value) -> Vec<String> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["text"].as_str().unwrap().to_owned())
        .collect()
}
