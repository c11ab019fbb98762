//! Indexing the files of a folder as notes.

mod documents;

use std::path::PathBuf;

use heirloom::{Context, ErrorCode, Indexed, List, Memory, Recall, Selection, SkipReason, Space};
use heirloom_testkit::{TestStore, WordEmbedder, exported, found};
use serde_json::json;
use tempfile::TempDir;

struct Folder {
    store: TestStore,
    space: Space,
    root: TempDir,
}

impl Folder {
    fn new() -> Self {
        let store = TestStore::new();
        Self {
            space: store.space("a"),
            store,
            root: tempfile::Builder::new().prefix("notes").tempdir().unwrap(),
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().canonicalize().unwrap().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn index(&self) -> Indexed {
        self.space
            .index_folder(self.root.path(), |_, _| {})
            .unwrap()
    }

    /// Added, updated, renamed, removed and unchanged.
    fn counts(&self) -> [u64; 5] {
        let Indexed {
            added,
            updated,
            renamed,
            removed,
            unchanged,
            ..
        } = self.index();
        [added, updated, renamed, removed, unchanged]
    }

    fn notes(&self) -> Vec<Memory> {
        self.space.list(&List::default()).unwrap().memories
    }

    fn note(&self, word: &str) -> Memory {
        self.notes()
            .into_iter()
            .find(|note| note.text.contains(word))
            .unwrap_or_else(|| panic!("no note has {word}"))
    }

    fn lines(&self, word: &str) -> serde_json::Value {
        self.note(word).metadata["lines"].clone()
    }
}

const GUIDE: &str = "# Boat\n\n## Engine\n\nBleed the injectors first.\n\n```sh\n# not a heading\n```\n\nSails\n-----\nReef at twenty knots.\n";

#[test]
fn markdown_is_split_at_headings_and_hits_know_their_lines() {
    let folder = Folder::new();
    folder.write("boat/guide.md", GUIDE);
    folder.index();
    assert_eq!(
        (
            folder.notes().len(),
            folder.lines("injectors"),
            folder.lines("Reef")
        ),
        (2, json!([1, 9]), json!([11, 13]))
    );

    let hit = folder
        .space
        .recall(&Recall::new("when to reef"))
        .unwrap()
        .hits
        .remove(0);
    assert_eq!(
        hit.location().unwrap(),
        format!("{}:11-13", folder.path("boat/guide.md").display())
    );
    assert!(
        folder
            .space
            .context(&Context::new("reef at twenty knots"))
            .unwrap()
            .text
            .contains("guide.md:11-13")
    );
}

#[test]
fn source_is_split_at_definitions_with_their_comments() {
    let folder = Folder::new();
    folder.write(
        "a.rs",
        "use std::io;\n\n/// Tides.\n#[inline]\npub(crate) fn high_water() {\n    todo!()\n}\n\nstruct Berth;\n",
    );
    folder.write(
        "b.py",
        "class Log:\n    def __init__(self):\n        pass\n\n    @property\n    def knots(self):\n        return 6\n",
    );
    folder.index();
    assert_eq!(
        [
            folder.lines("high_water"),
            folder.lines("Berth"),
            folder.lines("knots")
        ],
        [json!([3, 7]), json!([9, 9]), json!([5, 7])]
    );
}

#[test]
fn a_long_section_is_split_into_passages_with_their_own_lines() {
    let folder = Folder::new();
    let lines: Vec<String> = (1..=300)
        .map(|n| format!("entry number {n} of the log"))
        .collect();
    folder.write("log.txt", lines.join("\n"));
    folder.index();
    assert!(folder.notes().len() > 5);
    for note in folder.notes() {
        let [first, last] =
            [0, 1].map(|end| note.metadata["lines"][end].as_u64().unwrap() as usize);
        assert_eq!(note.text, lines[first - 1..last].join("\n"));
    }
}

#[test]
fn edits_renames_and_deletions_are_followed_and_only_new_text_is_embedded() {
    let (mut folder, embedder) = (Folder::new(), WordEmbedder::new("m"));
    folder.space = folder.store.space_with("a", embedder.clone());
    let step = |expected: [u64; 5], embedded: usize| {
        assert_eq!(folder.counts(), expected);
        folder.space.sleep(&Default::default()).unwrap();
        assert_eq!(embedder.seen().len(), embedded);
    };
    folder.write("guide.md", GUIDE);
    step([1, 0, 0, 0, 0], 2);
    step([0, 0, 0, 0, 1], 2);
    let id = folder.note("Reef").id;

    folder.write(
        "guide.md",
        GUIDE.replace(
            "Bleed the injectors first.",
            "Check the oil.\nThen the impeller.",
        ),
    );
    step([0, 1, 0, 0, 0], 3);
    assert_eq!(
        (
            folder.notes().len(),
            folder.note("Reef").id,
            folder.lines("Reef")
        ),
        (2, id, json!([12, 14]))
    );

    std::fs::rename(folder.path("guide.md"), folder.path("manual.md")).unwrap();
    step([0, 0, 1, 0, 0], 3);
    assert_eq!(
        (
            folder.note("Reef").id,
            &folder.note("Reef").metadata["path"]
        ),
        (id, &json!(folder.path("manual.md")))
    );

    folder.write("guide.md", "A new guide");
    step([1, 0, 0, 0, 1], 4);
    std::fs::remove_file(folder.path("manual.md")).unwrap();
    step([0, 0, 0, 1, 1], 4);
    assert_eq!(folder.notes().len(), 1);
}

#[test]
fn ignored_and_hidden_files_are_left_out_and_leave_when_they_become_so() {
    let folder = Folder::new();
    for name in [
        "kept.md",
        "build/out.md",
        "inbox/new.md",
        ".env",
        "later.md",
    ] {
        folder.write(name, format!("anchor in {name}"));
    }
    folder.write(".gitignore", "build/\n");
    folder.write("inbox/.foldignore", "*\n");
    assert_eq!(folder.counts(), [2, 0, 0, 0, 0]);
    folder.write(".foldignore", "later.md\r\n");
    folder.index();
    assert_eq!(found(&folder.space, "anchor"), ["anchor in kept.md"]);
}

#[cfg(unix)]
#[test]
fn other_files_are_skipped_and_counted_each_time() {
    let (folder, outside) = (Folder::new(), Folder::new());
    outside.write("diary.md", "anchor outside");
    std::os::unix::fs::symlink(outside.path("diary.md"), folder.path("link.md")).unwrap();
    std::os::unix::fs::symlink(outside.path(""), folder.path("door")).unwrap();
    folder.write("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR anchor");
    folder.write("huge.txt", "anchor ".repeat(700_000));
    folder.write("torn.pdf", "%PDF-1.4 anchor");
    folder.write("torn.epub", "PK anchor");
    for _ in 0..2 {
        let expected = [
            (SkipReason::Binary, 1),
            (SkipReason::Unreadable, 2),
            (SkipReason::Oversized, 1),
            (SkipReason::Link, 2),
        ];
        assert_eq!(folder.index().skipped, expected.into());
    }
    assert!(folder.notes().is_empty());
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = "# Menü\nCrème brûlée, déjà préparée à côté.\n";
    let utf16 = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>()
    };
    let saved = [
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        utf16(&format!("\u{feff}{text}")),
        text.chars().map(|c| c as u8).collect(),
    ];
    let folder = Folder::new();
    saved
        .iter()
        .enumerate()
        .for_each(|(n, bytes)| folder.write(&format!("{n}.md"), bytes));
    assert_eq!(folder.index().skipped, [(SkipReason::Encoding, 1)].into());
    assert_eq!(
        folder
            .notes()
            .iter()
            .map(|note| note.text.as_str())
            .collect::<Vec<_>>(),
        [text.trim(); 2]
    );
}

#[test]
fn secrets_are_masked_and_later_lines_keep_their_numbers() {
    let folder = Folder::new();
    let key = format!(
        "-----BEGIN PRIVATE KEY-----\n{}-----END PRIVATE KEY-----",
        format!("{}\n", "Wombat12".repeat(8)).repeat(30)
    );
    folder.write(
        "ops.md",
        format!("# Keys\n{key}\n<private>\n# Wombat\n</private>\n\n# Rota\nMondays are Ilka's.\n"),
    );
    folder.index();
    assert!(!folder.store.raw_contents().contains("wombat"));
    assert_eq!(folder.lines("Mondays"), json!([38, 39]));
}

#[test]
fn forgotten_and_erased_notes_stay_away_when_their_file_changes() {
    let folder = Folder::new();
    folder.write("guide.md", GUIDE);
    folder.index();
    folder
        .space
        .forget(&Selection::ids([folder.note("Reef").id]))
        .unwrap();
    folder
        .space
        .erase(&Selection::ids([folder.note("injectors").id]))
        .unwrap();
    folder.write(
        "guide.md",
        format!("{GUIDE}\n# Anchor\nThirty metres of chain.\n"),
    );
    folder.index();
    assert_eq!(
        folder
            .notes()
            .iter()
            .map(|note| &note.text)
            .collect::<Vec<_>>(),
        ["# Anchor\nThirty metres of chain."]
    );
}

#[test]
fn restored_notes_follow_their_files() {
    let mut folder = Folder::new();
    folder.write("guide.md", GUIDE);
    folder.write("old.md", "Sell the dinghy");
    folder.index();
    let export = exported(&folder.space);
    folder.space = folder.store.space("copy");
    folder.space.import(export.as_bytes()).unwrap();
    std::fs::remove_file(folder.path("old.md")).unwrap();
    assert_eq!((folder.index().removed, folder.notes().len()), (1, 2));
}

#[test]
fn a_missing_folder_keeps_its_notes_until_they_are_dropped() {
    let folder = Folder::new();
    folder.write("disk/guide.md", GUIDE);
    folder.write("disk2/other.md", "Another disk");
    folder.index();
    std::fs::remove_dir_all(folder.path("disk")).unwrap();
    assert_eq!(
        folder
            .space
            .index_folder(&folder.path("disk"), |_, _| {})
            .unwrap_err()
            .code,
        ErrorCode::NotFound
    );
    assert_eq!(folder.notes().len(), 3);
    assert_eq!(
        (
            folder.space.unindex_folder(&folder.path("disk")).unwrap(),
            folder.notes().len()
        ),
        (1, 1)
    );
}

#[test]
fn a_log_reads_without_its_colour_codes_and_stray_nul() {
    let folder = Folder::new();
    folder.write("build.log", "\x1b[32mLinking\x1b[0m took an hour.\0\n");
    folder.index();
    assert_eq!(folder.note("Linking").text, "Linking took an hour.");
}

#[test]
fn a_note_is_found_by_its_files_name_and_title() {
    let folder = Folder::new();
    folder.write("Marguerite Okoro.md", "Prefers aisle seats.\n");
    folder.write(
        "0412.md",
        "# Kayak trip\nIn June.\n\n## Packing\nTwo dry bags.\n",
    );
    folder.write("z.md", "Tamsin has the aisle.\n");
    folder.index();
    assert_eq!(found(&folder.space, "Okoro"), ["Prefers aisle seats."]);
    assert!(
        found(&folder.space, "kayak")
            .iter()
            .any(|text| text.contains("dry bags"))
    );

    std::fs::rename(folder.path("Marguerite Okoro.md"), folder.path("Tamsin.md")).unwrap();
    assert_eq!(folder.index().renamed, 1);
    assert!(found(&folder.space, "Okoro").is_empty());
    assert_eq!(found(&folder.space, "Tamsin").len(), 2);
    std::fs::remove_file(folder.path("Tamsin.md")).unwrap();
    folder.index();
    assert_eq!(found(&folder.space, "Tamsin"), ["Tamsin has the aisle."]);
}

#[test]
fn an_inline_picture_is_not_text() {
    let folder = Folder::new();
    let picture = format!("{}\n", "iVBORw0KGgo+".repeat(6)).repeat(50);
    folder.write(
        "trip.md",
        format!(
            "# Map\n![lake](data:image/png;base64,{})\n\n# Kit\nOars\n",
            picture.trim()
        ),
    );
    folder.index();
    assert_eq!(folder.notes().len(), 2);
    assert!(!folder.note("Map").text.contains("iVBOR"));
    assert_eq!(folder.lines("Oars"), json!([53, 54]));
}
