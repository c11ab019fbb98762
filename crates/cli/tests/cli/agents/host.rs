//! Plays an agent's host: sends hooks their events, and writes a transcript as Claude Code does.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};

use crate::support::{User, texts};

static NUMBERS: AtomicU32 = AtomicU32::new(0);

fn fresh_id() -> String {
    format!("id-{}", NUMBERS.fetch_add(1, Ordering::Relaxed))
}

/// A user whose hooks are not hurried, since a test build on a busy machine may need more than a second.
pub fn user() -> User {
    User::new().with("HEIRLOOM_HOOK_DEADLINE", "120s")
}

pub fn folder(user: &User, name: &str) -> PathBuf {
    user.file(&format!("{name}/README"), "")
        .parent()
        .unwrap()
        .canonicalize()
        .unwrap()
}

pub fn repository(user: &User, name: &str, remote: &str) -> PathBuf {
    user.file(
        &format!("{name}/.git/config"),
        format!("[remote \"origin\"]\n\turl = {remote}\n"),
    );
    folder(user, name)
}

pub fn json_in(user: &User, folder: &Path, args: &[&str]) -> Value {
    let ran = user
        .command(&[&["--json"], args].concat())
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(
        ran.status.success(),
        "{args:?}: {}",
        String::from_utf8_lossy(&ran.stderr)
    );
    serde_json::from_slice(&ran.stdout).unwrap()
}

/// The texts of one kind in the folder's project, the first said first.
pub fn stored(user: &User, folder: &Path, kind: &str) -> Vec<String> {
    texts(&json_in(user, folder, &["list", "--project", "--kind", kind])["memories"])
        .into_iter()
        .rev()
        .collect()
}

/// All that the user's files hold, the store's too, in lower case.
pub fn all_bytes(user: &User) -> String {
    text_under(&user.home().join(".local")).to_lowercase() + &user.store.raw_contents()
}

/// The contents of all files in a folder.
pub fn text_under(path: &Path) -> String {
    match std::fs::read_dir(path) {
        Ok(entries) => entries
            .map(|entry| text_under(&entry.unwrap().path()))
            .collect(),
        Err(_) => String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned(),
    }
}

pub struct Chat<'a> {
    user: &'a User,
    pub id: String,
    pub folder: PathBuf,
    pub transcript: PathBuf,
    turn: String,
}

impl<'a> Chat<'a> {
    pub fn new(user: &'a User, folder: &Path) -> Self {
        let id = fresh_id();
        let transcript = user.file(&format!(".claude/projects/any/{id}.jsonl"), "");
        Self {
            user,
            id,
            folder: folder.to_owned(),
            transcript,
            turn: String::new(),
        }
    }

    pub fn event(&self, name: &str, mut fields: Value) -> Value {
        (fields["hook_event_name"], fields["session_id"]) = (json!(name), json!(self.id));
        (fields["cwd"], fields["transcript_path"]) = (json!(self.folder), json!(self.transcript));
        fields["prompt_id"] = json!(self.turn);
        fields
    }

    /// What the hook gives the model.
    pub fn send(&self, name: &str, fields: Value) -> String {
        let mut command = self.user.command(&["hook", "claude-code"]);
        let mut hook = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        write!(hook.stdin.take().unwrap(), "{}", self.event(name, fields)).unwrap();
        let ran = hook.wait_with_output().unwrap();
        assert_eq!(ran.status.code(), Some(0));
        if ran.stdout.is_empty() {
            return String::new();
        }
        let answer: Value = serde_json::from_slice(&ran.stdout).unwrap();
        let context = answer["hookSpecificOutput"]["additionalContext"]
            .as_str()
            .unwrap();
        assert_eq!(
            answer,
            json!({ "hookSpecificOutput": { "hookEventName": name, "additionalContext": context } })
        );
        context.to_owned()
    }

    pub fn start(&self, source: &str) -> String {
        self.send("SessionStart", json!({ "source": source }))
    }

    pub fn ask(&mut self, prompt: &str) -> String {
        self.turn = fresh_id();
        let given = self.send("UserPromptSubmit", json!({ "prompt": prompt }));
        self.write_row("user", json!(prompt));
        given
    }

    pub fn answer(&self, reply: &str) {
        self.write_row("assistant", json!([{ "type": "text", "text": reply }]));
        assert_eq!(
            self.send("Stop", json!({ "last_assistant_message": reply })),
            ""
        );
    }

    pub fn turn(&mut self, prompt: &str, reply: &str) -> String {
        let given = self.ask(prompt);
        self.answer(reply);
        given
    }

    pub fn use_tool(&self, name: &str, input: Value, has_failed: bool) {
        let id = fresh_id();
        self.write_row(
            "assistant",
            json!([{ "type": "tool_use", "id": id, "name": name, "input": input }]),
        );
        self.write_row(
            "user",
            json!([{ "type": "tool_result", "tool_use_id": id, "is_error": has_failed }]),
        );
    }

    pub fn write_row(&self, role: &str, content: Value) {
        let row = json!({
            "type": role, "uuid": fresh_id(), "parentUuid": null, "sessionId": self.id, "cwd": self.folder,
            "timestamp": jiff::Timestamp::now().to_string(), "message": { "role": role, "content": content },
        });
        writeln!(
            std::fs::File::options()
                .append(true)
                .open(&self.transcript)
                .unwrap(),
            "{row}"
        )
        .unwrap();
    }
}
