//! What holds for a SQLite file in particular.

use std::time::Duration;

use heirloom::{Engine, ErrorCode, Recall, Remember, Selection};
use heirloom_testkit::TestStore;
use rusqlite::Connection;

fn assert_refused_untouched(store: &TestStore, code: ErrorCode) {
    let before = std::fs::read(store.location()).unwrap();
    assert_eq!(
        Engine::open(store.location(), store.options())
            .err()
            .unwrap()
            .code,
        code
    );
    assert_eq!(std::fs::read(store.location()).unwrap(), before);
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_files() {
    use std::os::unix::fs::PermissionsExt;

    let store = TestStore::sqlite();
    let space = store.space("a");
    space.remember(&Remember::new("private")).unwrap();
    for suffix in ["", "-wal", "-shm", "-lock"] {
        let mode = std::fs::metadata(format!("{}{suffix}", store.location()))
            .unwrap()
            .permissions()
            .mode();
        assert_eq!(mode & 0o777, 0o600, "{suffix}");
    }
}

#[test]
fn a_newer_store_is_refused_untouched() {
    let store = TestStore::sqlite();
    store.space("a").remember(&Remember::new("kept")).unwrap();
    Connection::open(store.location())
        .unwrap()
        .pragma_update(None, "user_version", 9999)
        .unwrap();
    assert_refused_untouched(&store, ErrorCode::NewerFormat);
}

#[test]
fn another_programs_file_is_refused_untouched() {
    let (database, text) = (TestStore::sqlite(), TestStore::sqlite());
    Connection::open(database.location())
        .unwrap()
        .execute_batch("CREATE TABLE recipes (name TEXT)")
        .unwrap();
    std::fs::write(
        text.location(),
        "{\"text\": \"a file of messages, named as the store by mistake\"}\n",
    )
    .unwrap();
    assert_refused_untouched(&database, ErrorCode::NotAStore);
    assert_refused_untouched(&text, ErrorCode::NotAStore);
}

fn space_with_short_timeout(store: &TestStore) -> heirloom::Space {
    let mut options = store.options();
    options.lock_timeout = Duration::from_millis(50);
    store.open(options).space("a").unwrap()
}

#[test]
fn erasure_admits_when_a_reader_keeps_the_bytes_and_sleep_finishes_it() {
    let store = TestStore::sqlite();
    let space = space_with_short_timeout(&store);
    let id = space
        .remember(&Remember::new("The safe is behind the Vexmoor print"))
        .unwrap()
        .id;
    let reader = Connection::open(store.location()).unwrap();
    reader
        .execute_batch("BEGIN; SELECT COUNT(*) FROM items")
        .unwrap();

    let erased = space.erase(&Selection::ids([id])).unwrap();
    assert!(!erased.scrubbed && erased.warnings[0].contains("heirloom sleep"));

    reader.execute_batch("COMMIT").unwrap();
    assert!(
        space
            .sleep(&Default::default())
            .unwrap()
            .warnings
            .is_empty()
    );
    assert!(!store.raw_contents().contains("vexmoor"));
}

#[test]
fn a_locked_store_refuses_writes_as_busy_and_still_answers() {
    let store = TestStore::sqlite();
    let space = space_with_short_timeout(&store);
    space.remember(&Remember::new("The van is teal")).unwrap();
    let writer = Connection::open(store.location()).unwrap();
    writer.execute_batch("BEGIN IMMEDIATE").unwrap();

    assert_eq!(
        space.remember(&Remember::new("more")).unwrap_err().code,
        ErrorCode::Busy
    );
    assert_eq!(
        space.recall(&Recall::new("teal van")).unwrap().hits.len(),
        1
    );
}
