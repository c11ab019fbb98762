//! Fixed statistics for SQLite's planner.
//!
//! Without statistics, it assumes that an index's first column selects ten rows, and so scans a whole space instead of
//! using a better index. Measured statistics would go stale, and would be wrong for a mix of large and small spaces.

/// Declares, for every index, that a space, model, kind or speaker selects very many rows, and any other column a few.
pub(super) const STATISTICS: &str = "
    ANALYZE sqlite_schema;
    DELETE FROM sqlite_stat1;
    INSERT INTO sqlite_stat1
    SELECT made.name, iif(made.wr AND own.origin = 'pk', made.name, own.name), '100000000 ' || (
        SELECT group_concat(CASE
            WHEN own.\"unique\" AND seqno = (SELECT MAX(seqno) FROM pragma_index_info(own.name)) THEN 1
            WHEN name = 'space' THEN 1000000
            WHEN name = 'speaker' THEN 800000
            WHEN name IN ('model', 'kind') THEN 500000
            ELSE 4 END, ' ' ORDER BY seqno)
        FROM pragma_index_info(own.name)) || ' noskipscan'
    FROM pragma_table_list AS made, pragma_index_list(made.name) AS own
    WHERE made.schema = 'main' AND made.name NOT LIKE 'sqlite%';
    ANALYZE sqlite_schema;";

#[cfg(test)]
pub(super) mod tests {
    use std::collections::BTreeMap;
    use std::path::{Path, PathBuf};
    use std::sync::Mutex;

    use crate::{Context, Engine, List, Message, Options, Recall, Selection, Sleep, Space};

    /// The instructions that SQLite has run for the queries on each file.
    static STEPS: Mutex<BTreeMap<PathBuf, i64>> = Mutex::new(BTreeMap::new());

    pub fn count_steps(file: &Path, steps: i32) {
        *STEPS.lock().unwrap().entry(file.to_owned()).or_default() += i64::from(steps);
    }

    fn take_steps(space: &Space) -> i64 {
        let file = PathBuf::from(space.engine().location());
        STEPS.lock().unwrap().remove(&file).unwrap_or(0)
    }

    fn message(number: i64, text: &str) -> Message {
        let time = crate::Time::from_unix_micros(number * 3_600_000_000);
        Message {
            thread: Some(format!("talk {}", number / 10)),
            time: Some(time),
            speaker: Some(if number == 25 { "Ines" } else { "Omar" }.into()),
            ..Message::new(text)
        }
    }

    fn steps_of_a_turn(space: &Space) -> i64 {
        take_steps(space);
        assert!(
            !space
                .context(&Context::new("Where was the heron on 2 January 1970?"))
                .unwrap()
                .hits
                .is_empty()
        );
        assert!(
            space.recall(&Recall::new("weir")).unwrap().hits[0]
                .text
                .contains("heron")
        );
        let named = space
            .recall(&Recall::new("Which weir did Ines see?"))
            .unwrap();
        assert!(named.hits[0].text.contains("heron"));
        let mut request = List::default();
        request.filter.thread = Some("talk 2".into());
        request.filter.kinds = vec![crate::Kind::Episode];
        assert_eq!(space.list(&request).unwrap().memories.len(), 10);
        space.record(&[message(35, "I live in Ghent.")]).unwrap();
        space.sleep(&Sleep::default()).unwrap();
        take_steps(space)
    }

    #[test]
    fn a_turn_reads_no_more_of_a_large_space_than_of_a_small_one() {
        let folder = tempfile::tempdir().unwrap();
        let engine = Engine::open(folder.path().join("db"), Options::default()).unwrap();
        let [small, large] = [200, 2_000].map(|size| {
            let space = engine.space(&format!("of-{size}")).unwrap();
            let said = |number| {
                message(
                    number,
                    if number == 25 {
                        "A heron stood by the weir."
                    } else {
                        "Quite so."
                    },
                )
            };
            space
                .record(&(0..size).map(said).collect::<Vec<_>>())
                .unwrap();
            // They crowd out the one visible match.
            let hidden = space
                .record(
                    &(-200..0)
                        .map(|n| message(n, "The weir."))
                        .collect::<Vec<_>>(),
                )
                .unwrap();
            space
                .forget(&Selection::ids(hidden.ids.into_iter().flatten()))
                .unwrap();
            space.sleep(&Sleep::default()).unwrap();
            steps_of_a_turn(&space)
        });
        assert!(
            small > 0 && large < small * 11 / 10,
            "{small} steps, then {large}"
        );
    }
}
