//! Most of this needs `--features encryption`.

use crate::host::{Chat, all_bytes, folder};
use crate::{assert_says, refusal, user_with_file};

const KEY: &str = "7c1e5a90d3b2486f0e9d8c7b6a5f4e3d2c1b0a99887766554433221100ffeedd";

#[test]
fn a_passphrase_or_a_missing_key_file_is_refused_before_any_store_is_made() {
    let (user, file) = user_with_file();
    let user = user.with("HEIRLOOM_KEY", "correct horse battery staple");
    let message = refusal(&user, &["remember", "more"]);
    assert!(
        message.contains("openssl rand -hex 32") && !message.contains("horse"),
        "{message}"
    );
    let user = user
        .with("HEIRLOOM_KEY", "")
        .with("HEIRLOOM_KEY_FILE", "lost.key");
    assert_says(&refusal(&user, &["remember", "more"]), "key file lost.key");
    let user = user.with("HEIRLOOM_KEY_FILE", "");
    assert_says(&refusal(&user, &["encrypt"]), "`key` is missing");
    assert!(!file.exists());
}

#[cfg(not(feature = "encryption"))]
#[test]
fn a_build_without_encryption_says_so_and_writes_nothing_readable() {
    let (user, file) = user_with_file();
    let user = user.with("HEIRLOOM_KEY", KEY);
    for args in [
        &["remember", "The safe is behind the Vexmoor print"][..],
        &["encrypt"],
    ] {
        assert_says(&refusal(&user, args), "--features encryption");
    }
    Chat::new(&user, &folder(&user, "work")).turn("The safe is behind the Vexmoor print", "Noted");
    assert!(!file.exists() && !all_bytes(&user).contains("vexmoor"));

    std::fs::create_dir_all(file.parent().unwrap())
        .and_then(|()| std::fs::write(&file, [0xa5; 8192]))
        .unwrap();
    assert_says(
        &refusal(&user.with("HEIRLOOM_KEY", ""), &["stats"]),
        "--features encryption",
    );
}

#[cfg(feature = "encryption")]
mod with_the_feature {
    use std::fs;
    use std::os::unix::fs::FileExt;

    use heirloom::Engine;
    use heirloom_testkit::{TestStore, with};

    use super::*;
    use crate::backup::files_beside;
    use crate::host::stored;
    use crate::sample::{assert_answers, assert_takes_writes, contents, fill, options};
    use crate::support::User;

    const TOLD: &str = "The safe is behind the Vexmoor print";

    fn keyed(store: &TestStore) -> heirloom::Options {
        with(options(store), |options| {
            options.key = Some(KEY.parse().unwrap())
        })
    }

    fn assert_unreadable(user: &User) {
        let bytes = all_bytes(user);
        for word in ["vexmoor", "quillon", "tarragon", "sqlite format"] {
            assert!(!bytes.contains(word), "`{word}` is readable");
        }
    }

    #[test]
    fn no_text_is_readable_in_the_store_its_log_or_the_files_of_hooks() {
        let (user, file) = user_with_file();
        let (user, work) = (user.with("HEIRLOOM_KEY", KEY), tempfile::tempdir().unwrap());
        // While this is open, the log stays.
        let _open = Engine::open(&file, keyed(&user.store)).unwrap();
        user.text(&["remember", "--tag", "tarragon", TOLD]);
        let mut chat = Chat::new(&user, work.path());
        assert_says(
            &chat.turn("Is the safe behind the Vexmoor print?", "Ask Quillon"),
            TOLD,
        );
        chat.ask("I keep tarragon in the safe");

        assert!(file.with_extension("db-wal").metadata().unwrap().len() > 0);
        assert_says(&all_bytes(&user), "\"sealed\"");
        assert_unreadable(&user);
        assert_eq!(stored(&user, work.path(), "episode").len(), 3);
    }

    #[test]
    fn a_hook_without_the_right_key_neither_loses_a_capture_nor_leaves_it_readable() {
        let mut user = user_with_file().0.with("HEIRLOOM_KEY", KEY);
        let work = folder(&user, "work");
        user.text(&["remember", TOLD]);
        for key in ["", &KEY.replace('7', "8"), "malformed"] {
            user = user.with("HEIRLOOM_KEY", key);
            Chat::new(&user, &work).turn("I keep tarragon in the safe", "Ask Quillon");
            assert_unreadable(&user);
        }
        assert_eq!(
            stored(&user.with("HEIRLOOM_KEY", KEY), &work, "episode").len(),
            6
        );
    }

    #[test]
    fn a_store_is_encrypted_in_its_place_with_its_spool_once_nothing_has_it_open() {
        let (user, file) = user_with_file();
        let work = folder(&user, "work");
        user.text(&["remember", TOLD]);
        Chat::new(&user, &work).ask("I keep tarragon in the safe");
        assert!(all_bytes(&user).contains("vexmoor") && all_bytes(&user).contains("tarragon"));
        // As Notepad saves it, and named from the settings file's folder.
        user.file(
            ".config/heirloom/key",
            format!("\u{feff}{}\r\n", KEY.to_uppercase()),
        );
        user.file(
            ".config/heirloom/config.toml",
            "key_file = 'key'\nlock_timeout = '1s'",
        );
        assert_says(
            &refusal(&user, &["recall", "safe"]),
            "run `heirloom encrypt`",
        );

        let in_use = Engine::open(&file, user.store.options()).unwrap();
        assert_says(&refusal(&user, &["encrypt"]), "is open in another program");
        in_use
            .space("default")
            .unwrap()
            .remember(&heirloom::Remember::new("Quillon has the ladder"))
            .unwrap();
        drop(in_use);

        let (old, mut start) = (fs::File::open(&file).unwrap(), [1; 4096]);
        fs::write(
            file.with_extension("db.unfinished-a1b2c3"),
            "what a killed attempt left",
        )
        .unwrap();
        assert_says(&user.text(&["encrypt"]), "2 memories");
        old.read_exact_at(&mut start, 0).unwrap();
        assert!(
            start == [0; 4096]
                && files_beside(&file)
                    .iter()
                    .all(|name| !name.contains("unfinished"))
        );
        assert_unreadable(&user);
        assert_eq!(
            (user.found("Vexmoor"), stored(&user, &work, "episode").len()),
            (vec![TOLD.into()], 1)
        );
        assert_says(&refusal(&user, &["encrypt"]), "encrypted already");
    }

    #[test]
    fn a_killed_encryption_leaves_the_store_as_it_was_or_encrypted() {
        let (user, file) = user_with_file();
        user.text(&["remember", TOLD]);
        let (before, user) = (user.text(&["export"]), user.with("HEIRLOOM_KEY", KEY));
        let space = |key: bool| {
            Engine::open(
                &file,
                if key {
                    keyed(&user.store)
                } else {
                    user.store.options()
                },
            )
        };
        for milliseconds in (0..).map(|n| n * n) {
            let mut child = user
                .command(&["--json", "encrypt"])
                .stdout(std::process::Stdio::null())
                .spawn()
                .unwrap();
            std::thread::sleep(std::time::Duration::from_millis(milliseconds));
            child.kill().and_then(|()| child.wait()).unwrap();
            let (is_encrypted, engine) =
                space(false).map_or_else(|_| (true, space(true).unwrap()), |plain| (false, plain));
            assert_eq!(
                heirloom_testkit::exported(&engine.space("default").unwrap()),
                before
            );
            if is_encrypted {
                break;
            }
        }
    }

    #[test]
    fn a_wrong_or_missing_key_is_named_and_changes_nothing() {
        let (user, file) = user_with_file();
        let user = user.with("HEIRLOOM_KEY", KEY);
        user.text(&["remember", TOLD]);
        let before = fs::read(&file).unwrap();
        let user = user.with("HEIRLOOM_KEY", &KEY.replace('7', "8"));
        for args in [&["remember", "more"][..], &["encrypt"]] {
            let message = refusal(&user, args);
            assert!(
                message.contains("the key does not open") && message.lines().count() == 2,
                "{message}"
            );
        }
        let user = user.with("HEIRLOOM_KEY", "");
        assert_says(&refusal(&user, &["stats"]), "is encrypted");
        assert!(fs::read(&file).unwrap() == before);
    }

    #[test]
    fn backups_and_copies_stay_encrypted_unless_asked() {
        let user = user_with_file().0.with("HEIRLOOM_KEY", KEY);
        user.text(&["remember", TOLD]);
        user.text(&["backup", ".local/backup.db"]);
        user.text(&["copy", "--to", ".local/copy.db"]);
        assert_unreadable(&user);
        assert_says(
            &user.text(&["--db", ".local/backup.db", "recall", "safe"]),
            TOLD,
        );
        assert_says(
            &refusal(&user, &["copy", "--to", "postgres://127.0.0.1:1/x"]),
            "--decrypt",
        );

        user.text(&["copy", "--decrypt", "--to", "plain.db"]);
        assert_says(
            &user
                .with("HEIRLOOM_KEY", "")
                .text(&["--db", "plain.db", "recall", "safe"]),
            TOLD,
        );
    }

    #[test]
    fn everything_outlasts_encryption_and_the_repair_of_an_encrypted_file() {
        let store = TestStore::sqlite();
        let before = contents(&with(store.open(options(&store)), |engine| fill(engine)));
        Engine::encrypt(store.location(), keyed(&store)).unwrap();
        assert_answers(&store.open(keyed(&store)));

        let file = rusqlite::Connection::open(store.location()).unwrap();
        file.pragma_update(None, "key", format!("x'{KEY}'"))
            .unwrap();
        let sql = "SELECT rootpage * 4096 - 1000 FROM sqlite_schema WHERE name = 'postings'";
        let place: i64 = file.query_row(sql, [], |row| row.get(0)).unwrap();
        drop(file);
        fs::File::options()
            .write(true)
            .open(store.location())
            .unwrap()
            .write_all_at(b"rust", place as u64)
            .unwrap();
        assert!(
            Engine::repair(store.location(), keyed(&store))
                .unwrap()
                .damaged_file
                .is_some()
        );

        let engine = store.open(keyed(&store));
        engine
            .space("home")
            .unwrap()
            .sleep(&Default::default())
            .unwrap();
        assert_eq!(contents(&engine), before);
        assert_answers(&engine);
        assert_takes_writes(&engine);
        assert!(!store.raw_contents().contains("porto"));
    }
}
