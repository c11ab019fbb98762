use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use heirloom::Selection;
use heirloom_testkit::{TestStore, said};

use crate::sample::{assert_answers, assert_takes_writes, contents, fill, options};
use crate::support::User;
use crate::{assert_says, refusal};

pub fn files_beside(file: &Path) -> Vec<String> {
    let files = std::fs::read_dir(file.parent().unwrap()).unwrap();
    files
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .collect()
}

#[test]
fn a_backup_is_one_private_file_that_holds_everything() {
    let (store, backup) = (TestStore::new(), TestStore::sqlite());
    let (engine, file) = (store.open(options(&store)), Path::new(backup.location()));
    fill(&engine);
    assert_eq!(engine.back_up(file).unwrap().spaces, 2);
    assert_eq!(files_beside(file), ["memory.db"]);
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    let restored = backup.open(options(&backup));
    assert_eq!(contents(&restored), contents(&engine));
    assert_answers(&restored);
    assert_takes_writes(&restored);
}

#[test]
fn a_backup_of_a_store_in_use_is_of_one_moment() {
    let (store, is_done) = (TestStore::new(), AtomicBool::new(false));
    let engine = store.open(store.options());
    let write = |n: u64| {
        engine
            .space("a")
            .unwrap()
            .record(&[said("t", &n.to_string(), &format!("tick{n}"))])
            .unwrap()
    };
    write(0);
    let backups: Vec<_> = std::thread::scope(|scope| {
        scope.spawn(|| {
            (1..)
                .take_while(|_| !is_done.load(Ordering::SeqCst))
                .for_each(|n| drop(write(n)))
        });
        let take = |backup: TestStore| (engine.back_up(backup.location()), backup);
        let backups = (0..4).map(|_| take(TestStore::sqlite())).collect();
        is_done.store(true, Ordering::SeqCst);
        backups
    });
    for (copied, backup) in backups {
        let (count, space) = (copied.unwrap().memories, backup.space("a"));
        // The index has the last memory and not the next, and the next number is free.
        let found = |n: u64| {
            heirloom_testkit::found(&space, &format!("tick{n}")).contains(&format!("tick{n}"))
        };
        assert!(found(count - 1) && !found(count) && space.jobs().unwrap().pending_jobs == count);
        assert_eq!(space.record(&[said("t", "new", "more")]).unwrap().stored, 1);
    }
}

#[test]
fn the_command_overwrites_nothing_and_names_a_file_in_a_folder() {
    let user = User::new();
    assert_says(&refusal(&user, &["backup", "today.db"]), "holds nothing");
    user.text(&["remember", "The spare key is under the fern"]);
    assert_says(
        &user.text(&["backup", "today.db"]),
        "Saved 1 memory in 1 space to today.db",
    );
    assert_says(&refusal(&user, &["backup", "today.db"]), "exists");
    assert_says(
        &refusal(&user, &["backup", "missing/today.db"]),
        "folder must exist",
    );
    assert_eq!(files_beside(&user.home().join("today.db")), ["today.db"]);

    let file = user.json(&["backup", "new/"])["file"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(file.starts_with("new/heirloom-2"), "{file}");
    assert_eq!(
        user.text(&["--db", &file, "export"]),
        user.text(&["export"])
    );
    assert_says(
        &user.run(&["--db", "tody.db", "export"]).stderr,
        "there was no store tody.db",
    );
}

#[test]
fn erased_space_is_given_back_while_the_store_is_open() {
    let store = TestStore::sqlite();
    let size = || -> u64 {
        let length = |suffix| {
            std::fs::metadata(format!("{}{suffix}", store.location()))
                .unwrap()
                .len()
        };
        length("") + length("-wal")
    };
    let space = store.space("a");
    space
        .record(&[said("kept", "1", "The loom is new")])
        .unwrap();
    let bulk: Vec<_> = (0..400)
        .map(|n| said("bulk", &n.to_string(), &format!("{n} {}", "-".repeat(8000))))
        .collect();
    space.record(&bulk).unwrap();
    let full = size();

    let in_bulk = heirloom_testkit::with(heirloom::Filter::default(), |filter| {
        filter.thread = Some("bulk".into())
    });
    assert!(space.erase(&Selection::matching(in_bulk)).unwrap().scrubbed);
    assert!(
        full > 3_000_000 && size() < full / 5,
        "{full} bytes became {}",
        size()
    );
}
