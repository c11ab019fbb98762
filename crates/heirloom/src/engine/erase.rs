//! The only operation that destroys.

use serde::{Deserialize, Serialize};

use crate::selection::{Coverage, Intent, Part};
use crate::store::{Alias, Item, SHORTENED, SpaceDb, Tombstone};
use crate::{
    Action, Covered, Id, Kind, Removal, Result, Selection, Space, Status, facts, index, limits,
    lineage,
};

/// The answer to an erasure.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Erased {
    /// How many memories are gone or have lost words or, in a dry run, would.
    pub erased: u64,
    /// False if the store's files may still hold their bytes.
    pub scrubbed: bool,
    /// The messages in the spaces `beyond` that still hold the words of an erased fact.
    #[serde(default)]
    pub sources: Vec<Id>,
    /// In a dry run, the first thousand memories that would go or lose words.
    #[serde(default)]
    pub covered: Vec<Covered>,
    /// What `about` may also mean. It is erased only when the selection names it as `related`.
    #[serde(default)]
    pub related: Vec<Covered>,
    /// The facts that erased ones had replaced. They stay so until that is undone.
    #[serde(default)]
    pub still_replaced: Vec<Id>,
    /// The other spaces in which memories are gone or have lost words.
    #[serde(default)]
    pub spaces: Vec<String>,
    /// The spaces that have the same statements, and that the caller's token does not reach.
    #[serde(default)]
    pub beyond: Vec<String>,
    /// What may be left, and what to do.
    pub warnings: Vec<String>,
}

impl Space {
    pub(crate) fn erase_in_store(&self, selection: &Selection) -> Result<Erased> {
        let warnings = self.announce_removal(selection, Removal::Erase)?;
        let mut erased = if selection.all && !selection.dry_run {
            self.erase_space()?
        } else {
            self.erase_selected(selection)?
        };
        erased.warnings.extend(warnings);
        if !selection.dry_run {
            let left = self.store().scrub().err().map(|cause| cause.to_string());
            let left = left.or_else(|| self.store().what_scrubbing_leaves().map(str::to_owned));
            erased.scrubbed = left.is_none();
            erased.warnings.extend(left);
        }
        Ok(erased)
    }

    fn erase_space(&self) -> Result<Erased> {
        self.change(|db| {
            let erased = db.count_items()?;
            let linked = db
                .linked_spaces()?
                .into_iter()
                .filter(|it| self.reaches(&it.name));
            let warnings = linked
                .map(|it| {
                    format!(
                        "space `{}` stays, and may hold some of the same statements",
                        it.name
                    )
                })
                .collect();
            db.withdraw_grants(self.author.as_deref())?;
            db.delete()?;
            if erased > 0 {
                db.sql.owe_scrub()?;
            }
            Ok(Erased {
                erased,
                warnings,
                ..Erased::default()
            })
        })
    }

    fn erase_selected(&self, selection: &Selection) -> Result<Erased> {
        let similar = self.similar_to(selection)?;
        self.with_linked_spaces(selection.dry_run, |group| {
            let coverage = self.cover(group, selection, &similar, Intent::Erase)?;
            let replaced = coverage.replaced_facts()?;
            let report = coverage.report(selection, &replaced)?;
            let mut members: Vec<usize> = coverage
                .pages(|_| true)
                .into_iter()
                .map(|(member, _)| member)
                .collect();
            members.dedup();
            let covered = if selection.dry_run {
                coverage.listed(limits::PAGE)?
            } else {
                Vec::new()
            };
            if let Some(words) = &selection.about
                && !selection.dry_run
                && selection.filter.is_empty()
            {
                for member in &coverage.searched {
                    lineage::remember_erased_subject(group.members[*member].db, words, self.now())?;
                }
            }
            if !selection.dry_run && coverage.len() > 0 {
                self.erase_covered(&coverage)?;
                for facts in replaced.chunk_by(|one, other| one.0 == other.0) {
                    let db = group.members[facts[0].0].db;
                    facts::keep_replaced(db, &Vec::from_iter(facts.iter().map(|(_, fact)| fact)))?;
                }
                group.own().sql.owe_scrub()?;
            }
            Ok(Erased {
                erased: coverage.len() as u64,
                scrubbed: false,
                sources: report.sources,
                covered,
                related: report.related,
                still_replaced: report.still_replaced,
                spaces: members
                    .into_iter()
                    .filter(|it| *it > 0)
                    .map(|it| group.members[it].name.clone())
                    .collect(),
                beyond: report.beyond,
                warnings: report.warnings,
            })
        })
    }

    fn erase_covered(&self, coverage: &Coverage<'_, '_>) -> Result<()> {
        let db_of = |member: usize| coverage.group.members[member].db;
        // This comes first, since it asks which messages were still waiting for their replies.
        for (member, nums) in coverage.pages(|_| true) {
            let page = coverage.load(member, &nums)?;
            let erased = page
                .iter()
                .map(|(item, part)| (item, part.spans.as_deref()));
            lineage::remember_erased(db_of(member), erased, coverage.is_of_statements, self.now())?;
        }
        for (member, nums) in coverage.pages(|part| part.spans.is_some()) {
            let page = coverage.load(member, &nums)?.into_iter();
            let (facts, messages) = page.partition(|(item, _)| item.memory.kind == Kind::Fact);
            self.shorten(db_of(member), messages)?;
            self.retell(db_of(member), facts)?;
        }
        for member in 0..coverage.group.members.len() {
            let nums = coverage.numbers(member, |part| part.spans.is_none());
            self.erase_items(db_of(member), &nums)?;
        }
        Ok(())
    }

    /// Takes the covered words out of messages and digests that stay, and out of all that was derived from their texts.
    fn shorten(&self, db: SpaceDb<'_>, page: Vec<(Item, Part)>) -> Result<()> {
        let old: Vec<Item> = page.iter().map(|(item, _)| item.clone()).collect();
        let mut new = Vec::new();
        for (mut item, part) in page {
            item.memory.cut(&part.spans_in(&item.memory.text));
            if item
                .memory
                .without(&item.memory.hidden_spans())
                .text
                .is_empty()
            {
                item.memory.forgotten_at =
                    item.memory
                        .forgotten_at
                        .or(item.memory.hidden.last().map(|it| it.at));
            }
            self.note(&mut item.memory, Action::PartlyErased);
            db.update_text(&item)?;
            new.push(item);
        }
        index::replace(db, &old, &new)?;
        self.queue_embedding(db)?;
        let nums: Vec<i64> = new.iter().map(|item| item.num).collect();
        db.clear_causes_of_failure()?;

        db.mark_read(&nums, SHORTENED, 1)
    }

    /// Erases facts, and stores the rest of each as a new one. Copies of the old, such as notebook lines, then go too.
    fn retell(&self, db: SpaceDb<'_>, page: Vec<(Item, Part)>) -> Result<()> {
        let nums: Vec<i64> = page.iter().map(|(item, _)| item.num).collect();
        let mut rests = Vec::new();
        for (
            Item {
                memory: mut rest, ..
            },
            part,
        ) in page
        {
            rest.cut(&part.spans_in(&rest.text));
            rest.id = Id::derive(&["rest", &rest.id.to_string()]);
            let statement = facts::interpret(&rest);
            rest.describe(&statement);
            if let Some(fact) = &mut rest.fact
                && rest.status == Status::Replaced
            {
                fact.ended_at = rest.valid_to;
            }
            self.note(&mut rest, Action::PartlyErased);
            rests.push((rest, statement));
        }
        self.erase_items(db, &nums)?;
        self.insert_facts(db, rests).map(drop)
    }

    /// Every item that goes whole passes through here, unless its whole space goes.
    pub(super) fn erase_items(&self, db: SpaceDb<'_>, nums: &[i64]) -> Result<()> {
        let mut erased_facts = Vec::new();
        for page in nums.chunks(limits::PAGE) {
            let items = self.erase_page(db, page)?;
            erased_facts.extend(items.into_iter().filter(|item| item.memory.fact.is_some()));
        }
        // Settling after each page would work out afresh the facts that the next page erases.
        facts::unlink_facts(db, &erased_facts)
    }

    /// Deletes items, with all that is derived from them but the ledger, and returns them.
    fn erase_page(&self, db: SpaceDb<'_>, nums: &[i64]) -> Result<Vec<Item>> {
        let items = db.items(nums)?;
        let mut aliases = db.aliases_of(nums)?;
        for Item { num, memory } in &items {
            let own = Alias {
                id: memory.id,
                source: memory.source.clone(),
            };
            let turn = memory.thread_side();
            for Alias { id, source } in aliases.remove(num).into_iter().flatten().chain([own]) {
                db.insert_tombstone(&Tombstone {
                    id,
                    turn,
                    source: turn.and(source),
                    time: turn.map(|_| memory.time),
                    erased_at: self.now(),
                    erased_by: self.author.clone(),
                })?;
            }
        }
        index::remove(db, &items)?;
        db.delete_items(&items)?;
        db.clear_causes_of_failure()?;
        facts::unfile_items(db, nums)?;
        Ok(items)
    }
}
