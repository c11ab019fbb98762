//! PDF and EPUB files.

use std::io::Write;

use heirloom::SkipReason;
use heirloom_testkit::with;
use serde_json::json;

use super::Folder;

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
