use std::io::Write;
use std::path::PathBuf;

use heirloom::{Context, ErrorCode, Indexed, List, Memory, Recall, Selection, SkipReason, Space};
use heirloom_testkit::{TestStore, WordEmbedder, exported, found, with};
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

/// Each page is a string to show, and any operators that come after it.
fn pdf(pages: &[(&str, &str)]) -> String {
    const RESOURCES: &str =
        "/Font << /F 3 0 R /Song 4 0 R >> /XObject << /Stamp 5 0 R /Logo 6 0 R >>";
    let stream = |keys: &str, content: &str| {
        format!(
            "<< {keys} /Length {} >>\nstream\n{content}\nendstream",
            content.len()
        )
    };
    let kids: String = (0..pages.len())
        .map(|n| format!("{} 0 R ", 7 + 2 * n))
        .collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} /MediaBox [0 0 600 800] >>", pages.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>".to_owned(),
        "<< /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [<< >>] >>"
            .to_owned(),
        stream("/Subtype /Form", "BT /F 9 Tf (Stamped by the notary) Tj ET /Stamp Do"),
        stream("/Subtype /Image", "1 Tj"),
    ];
    for (text, more) in pages {
        let content = objects.len() + 2;
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /Resources << {RESOURCES} >> /Contents {content} 0 R >>"
        ));
        objects.push(stream(
            "",
            &format!("BT /F 12 Tf 14 TL 50 700 Td ({text}) Tj {more} ET"),
        ));
    }
    let (mut file, mut table) = (
        "%PDF-1.4\n".to_owned(),
        format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1),
    );
    for (n, object) in objects.iter().enumerate() {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{} 0 obj\n{object}\nendobj\n", n + 1);
    }
    format!(
        "{file}{table}trailer\n<< /Size {} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n",
        objects.len() + 1,
        file.len()
    )
}

#[test]
fn a_drawing_costs_a_pdf_no_words() {
    let folder = Folder::new();
    let drawing = "q 1 0 0 1 2 2 cm 0 0 m 9 9 l S Q\n".repeat(5_000);
    let after = format!("ET {drawing} BT /F 12 Tf 50 100 Td (Scale in metres) Tj");
    folder.write("chart.pdf", pdf(&[("Harbour chart", &after)]));
    folder.index();
    assert!(
        folder
            .note("Harbour chart")
            .text
            .contains("Scale in metres")
    );
}

#[test]
fn a_pdf_that_would_cost_too_much_is_skipped_and_the_rest_is_read() {
    let file = |objects: &[Vec<u8>]| {
        let (mut file, mut table) = (b"%PDF-1.4\n".to_vec(), String::new());
        for (number, object) in (1..).zip(objects) {
            table += &format!("{:010} 00000 n \n", file.len());
            file.extend(
                [
                    format!("{number} 0 obj\n").as_bytes(),
                    object,
                    b"\nendobj\n",
                ]
                .concat(),
            );
        }
        let (size, start) = (objects.len() + 1, file.len());
        let end = format!(
            "xref\n0 {size}\n0000000000 65535 f \n{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF"
        );
        [file, end.into_bytes()].concat()
    };
    let stream = |keys: &str, content: &[u8]| {
        [
            format!("<<{keys}/Length {}>>\nstream\n", content.len()).as_bytes(),
            content,
            b"\nendstream",
        ]
        .concat()
    };
    let page = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]/Contents 4 0 R/Resources<</XObject<</X 5 0 R>>>>>>",
    ]
    .map(|object| object.as_bytes().to_vec());
    let mut nested = page.to_vec();
    nested.push(stream("", b"/X Do"));
    for inner in 6..16 {
        let keys = format!("/Subtype/Form/Resources<</XObject<</X {inner} 0 R>>>>");
        nested.push(stream(&keys, "BT (a) Tj ET /X Do ".repeat(10).as_bytes()));
    }
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(&vec![b' '; 65 << 20]).unwrap();
    let packed = [
        &page[..],
        &[stream("/Filter/FlateDecode", &packer.finish().unwrap())],
    ]
    .concat();

    let folder = Folder::new();
    folder.write("nested.pdf", file(&nested));
    folder.write("packed.pdf", file(&packed));
    folder.write("sound.pdf", pdf(&[("Rent is due.", "")]));
    let report = folder.index();
    assert_eq!(
        (report.added, report.skipped),
        (1, [(SkipReason::Oversized, 2)].into())
    );
}

#[test]
fn a_pdfs_notes_know_their_page() {
    let folder = Folder::new();
    folder.write(
        "Lease.PDF",
        pdf(&[
            ("The deposit is two months.", ""),
            ("Pets need written consent.", ""),
        ]),
    );
    folder.index();
    assert_eq!(
        (
            &folder.note("deposit").metadata["page"],
            &folder.note("written consent").metadata["page"]
        ),
        (&json!(1), &json!(2))
    );
}

#[test]
fn no_picture_colour_or_font_costs_a_pdf_its_words() {
    let folder = Folder::new();
    let pages = [
        ("The land-", "(lord mends the roof.) '"),
        (
            "Rent is due.",
            "/Logo Do /Unknown cs ( Keys are returned.) Tj /Stamp Do",
        ),
        ("Signed in", "/Song 12 Tf <53174EAC> Tj"),
    ];
    folder.write("lease.pdf", pdf(&pages));
    folder.index();
    for (words, page) in [
        ("landlord mends", 1),
        ("Keys are returned", 2),
        ("notary", 2),
        ("北京", 3),
    ] {
        assert_eq!(folder.note(words).metadata["page"], page, "{words}");
    }
}

fn epub(second_chapter: &str) -> Vec<u8> {
    let package = r#"<?xml version="1.0"?><opf:package><opf:item id="b" href="../text/part%20two.xhtml"/>
        <opf:item href="one.xhtml" id="a"/><opf:itemref idref="a"/><opf:itemref idref="b"/></opf:package>"#;
    let entries = [
        (
            "META-INF/container.xml",
            r#"<container><rootfile full-path="book/content.opf"/></container>"#,
        ),
        ("book/content.opf", package),
        (
            "book/one.xhtml",
            "<head><title/><style>p { color: red }</style></head><h1>Salt</h1><p>Fish &amp;\n<i>chips</i>&hellip;",
        ),
        ("text/part two.xhtml", second_chapter),
    ];
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in entries {
        archive
            .start_file(
                name,
                with(zip::write::SimpleFileOptions::default(), |o| {
                    *o = o.compression_method(zip::CompressionMethod::Stored)
                }),
            )
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn an_epubs_notes_are_its_words_and_know_their_chapter() {
    let folder = Folder::new();
    folder.write("sea.epub", epub("<p>Kelp forests</p>"));
    folder.write("endless.epub", epub(&" ".repeat(33 << 20)));
    assert_eq!(folder.index().skipped, [(SkipReason::Oversized, 1)].into());
    assert_eq!(folder.note("Salt").text, "# Salt\n\nFish & chips…");
    assert_eq!(folder.note("Kelp").metadata["chapter"], 2);
}
