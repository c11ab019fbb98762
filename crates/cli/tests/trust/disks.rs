//! A disk that is full, read-only, or has lost the end of a file.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::support::User;
use crate::{assert_says, refusal, user_with_file};

const KEPT: &str = "The spare key is under the fern";
const NOBODY: u32 = 65534;

/// The user's command, started by another program.
fn through(starter: &[&str], user: &User, args: &[&str]) -> Command {
    let (own, mut command) = (user.command(args), Command::new(starter[0]));
    let variables = own
        .get_envs()
        .filter_map(|(name, value)| Some((name, value?)));
    command
        .args(&starter[1..])
        .args(args)
        .env_clear()
        .envs(variables)
        .env("PATH", std::env::var_os("PATH").unwrap());
    command.current_dir(user.home());
    command
}

fn outcome(command: &mut Command) -> Result<String, String> {
    let ran = command.output().unwrap();
    let text = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
    assert!(
        matches!(ran.status.code(), Some(0 | 1)),
        "{}: {text}",
        ran.status
    );
    if ran.status.success() {
        Ok(text)
    } else {
        Err(text)
    }
}

/// A small tmpfs in a mount namespace or, where none can be made, a limit on the size of files.
struct SmallDisk {
    folder: PathBuf,
    namespace: Option<Child>,
    limit: String,
}

impl SmallDisk {
    fn at(folder: &Path) -> Self {
        fs::create_dir_all(folder).unwrap();
        let mut holder = Command::new("unshare");
        holder
            .args([
                "-rm",
                "sh",
                "-c",
                "mount -t tmpfs -o size=16m tmpfs \"$0\" && echo ready && exec cat",
            ])
            .arg(folder);
        let holder = holder
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .ok();
        let namespace = holder.and_then(|mut holder| {
            let is_ready = BufReader::new(holder.stdout.take()?)
                .lines()
                .next()
                .is_some();
            if is_ready {
                Some(holder)
            } else {
                holder.wait().ok().and(None)
            }
        });
        Self {
            folder: folder.to_owned(),
            namespace,
            limit: "unlimited".into(),
        }
    }

    /// Leaves this many kilobytes free, or with `None`, plenty.
    fn leave(&mut self, kilobytes: Option<u64>) {
        self.limit = kilobytes.map_or("unlimited".into(), |free| (2 * free).to_string());
        let Some(holder) = &self.namespace else {
            return;
        };
        let mut ballast = fs::File::create(format!(
            "/proc/{}/root{}/ballast",
            holder.id(),
            self.folder.display()
        ))
        .unwrap();
        if let Some(free) = kilobytes {
            std::io::copy(&mut std::io::repeat(1), &mut ballast).unwrap_err();
            ballast
                .set_len(ballast.metadata().unwrap().len() - free * 1024)
                .unwrap();
        }
    }

    fn run(&self, user: &User, args: &[&str]) -> Result<String, String> {
        let program = env!("CARGO_BIN_EXE_heirloom");
        outcome(&mut match self
            .namespace
            .as_ref()
            .map(|holder| holder.id().to_string())
        {
            Some(holder) => through(
                &[
                    "nsenter",
                    "-t",
                    &holder,
                    "-U",
                    "-m",
                    "--preserve-credentials",
                    program,
                ],
                user,
                args,
            ),
            None => through(
                &[
                    "sh",
                    "-c",
                    "trap '' XFSZ; ulimit -f \"$0\"; exec \"$@\"",
                    &self.limit,
                    program,
                ],
                user,
                args,
            ),
        })
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        drop(self.namespace.as_mut().map(Child::wait));
    }
}

#[test]
fn a_full_disk_is_named_and_loses_nothing() {
    let (user, file) = user_with_file();
    let mut disk = SmallDisk::at(file.parent().unwrap());
    let line = |n| {
        format!(
            "{{\"role\":\"tool\",\"text\":\"{n} {}\"}}\n",
            "-".repeat(8000)
        )
    };
    let bulk = user.file("bulk.jsonl", (0..100).map(line).collect::<String>());
    let (import, backup) = (
        ["import", bulk.to_str().unwrap()],
        file.with_file_name("backup.db"),
    );
    disk.run(&user, &["remember", KEPT]).unwrap();
    let before = disk.run(&user, &["export"]);

    for free in [0, 40, 200] {
        disk.leave(Some(free));
        for args in [&import, &["backup", backup.to_str().unwrap()]] {
            let message = disk.run(&user, args).unwrap_err();
            assert_says(
                &message,
                if disk.namespace.is_some() {
                    "full disk"
                } else {
                    "free space"
                },
            );
        }
        disk.leave(None);
        assert_eq!(disk.run(&user, &["export"]), before, "with {free} KB");
        disk.run(&user, &["doctor"]).unwrap();
    }
    disk.run(&user, &import).unwrap();
    assert_says(
        &disk
            .run(&user, &["backup", backup.to_str().unwrap()])
            .unwrap(),
        "101 memories",
    );
}

#[test]
fn memories_are_recalled_on_a_full_disk() {
    let (user, file) = user_with_file();
    let mut disk = SmallDisk::at(file.parent().unwrap());
    disk.run(&user, &["remember", KEPT]).unwrap();
    for free in [0, 16, 40] {
        disk.leave(Some(free));
        for read in ["recall", "context"] {
            assert_says(
                &disk.run(&user, &[read, "Where is the spare key?"]).unwrap(),
                KEPT,
            );
        }
    }
}

#[test]
fn a_read_only_folder_is_named_and_loses_nothing() {
    let (user, file) = user_with_file();
    user.text(&["remember", KEPT]);
    let (folder, before) = (file.parent().unwrap(), fs::read(&file).unwrap());
    // Root may write anywhere, and the user that it becomes may not reach the build folder.
    let (is_root, program) = (
        file.metadata().unwrap().uid() == 0,
        user.home().join("heirloom"),
    );
    assert!(
        Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_heirloom"))
            .arg(&program)
            .status()
            .unwrap()
            .success()
    );
    if is_root {
        let owned = file
            .ancestors()
            .take(4)
            .map(Path::to_owned)
            .chain([file.with_extension("db-lock"), program.clone()]);
        owned.for_each(|path| chown(path, Some(NOBODY), None).unwrap());
    }
    let run = |args: &[&str]| {
        let mut command = through(&[program.to_str().unwrap()], &user, args);
        outcome(if is_root {
            command.uid(NOBODY)
        } else {
            &mut command
        })
    };

    fs::set_permissions(folder, Permissions::from_mode(0o500)).unwrap();
    assert_says(
        &run(&["remember", "The gutter leaks"]).unwrap_err(),
        "permissions of the file and its folder",
    );
    assert_says(
        &run(&["--db", folder.join("new.db").to_str().unwrap(), "stats"]).unwrap_err(),
        "Permission denied",
    );
    assert!(fs::read(&file).unwrap() == before);

    fs::set_permissions(folder, Permissions::from_mode(0o700)).unwrap();
    run(&["remember", "The gutter leaks"]).unwrap();
    assert_says(&run(&["recall", "fern"]).unwrap(), KEPT);
}

#[test]
fn a_truncated_store_is_named_and_left_as_it_is() {
    let (user, file) = user_with_file();
    user.text(&["remember", KEPT]);
    let whole = fs::read(&file).unwrap();
    for length in [
        whole.len() - 1,
        whole.len() - 4096,
        whole.len() / 2 + 7,
        4096,
        200,
    ] {
        fs::write(&file, &whole[..length]).unwrap();
        for args in [
            &["remember", "more"][..],
            &["recall", "fern"],
            &["doctor", "--repair"],
        ] {
            assert_says(&refusal(&user, args), "is cut short");
        }
        assert!(fs::read(&file).unwrap() == whole[..length], "{length}");
    }
}

#[test]
fn the_log_of_an_emptied_store_is_kept() {
    let (user, file) = user_with_file();
    user.text(&["remember", KEPT]);
    let log = file.with_extension("db-wal");
    fs::write(&file, "")
        .and_then(|()| fs::write(&log, "the last writes"))
        .unwrap();
    assert_says(&refusal(&user, &["remember", "more"]), "is cut short");
    assert_eq!(fs::read(log).unwrap(), b"the last writes");
}

#[test]
fn a_half_downloaded_model_is_named_and_its_vectors_come_later() {
    let user = User::new().with_model();
    user.text(&["remember", "The gutter is leaking"]);
    user.text(&["sleep"]);
    let (models, copy) = (heirloom_testkit::model_dir(), user.home().join("models"));
    let weights = find(&models, "model.safetensors")
        .into_iter()
        .find(|file| file.to_str().unwrap().contains("all-MiniLM-L6"));
    let weights = weights.unwrap();
    let folder = copy.join(weights.parent().unwrap().strip_prefix(&models).unwrap());
    fs::create_dir_all(folder.parent().unwrap()).unwrap();
    assert!(
        Command::new("cp")
            .arg("-R")
            .arg(weights.parent().unwrap())
            .arg(&folder)
            .status()
            .unwrap()
            .success()
    );
    let half = fs::File::options()
        .write(true)
        .open(folder.join("model.safetensors"))
        .unwrap();
    half.set_len(weights.metadata().unwrap().len() / 2).unwrap();
    let user = user
        .with("HEIRLOOM_MODEL_DIR", copy.to_str().unwrap())
        .with("HEIRLOOM_OFFLINE", "1");

    user.text(&["remember", "The violin needs new strings"]);
    let ran = user.run(&["recall", "violin"]);
    assert!(
        ran.stdout.contains("strings") && ran.stderr.contains("keyword"),
        "{}",
        ran.stderr
    );
    assert_says(&user.text(&["doctor"]), "model.safetensors");

    let user = user.with_model();
    assert_eq!(user.json(&["sleep"])["pending_jobs"], 0);
    assert!(user.found("musical instrument repair")[0].contains("violin"));
}

fn find(path: &Path, name: &str) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(files) => files
            .flat_map(|file| find(&file.unwrap().path(), name))
            .collect(),
        Err(_) => path
            .ends_with(name)
            .then(|| path.to_owned())
            .into_iter()
            .collect(),
    }
}
