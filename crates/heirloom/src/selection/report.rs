//! Telling the caller what is covered, and what is not.

use serde::{Deserialize, Serialize};

use super::{Coverage, Part, Selection};
use crate::store::{Item, Tie};
use crate::{Id, Kind, Memory, Result, Role, Status, Time, limits};

const SHOWN_CHARACTERS: usize = 200;
/// So many of the facts that stay replaced get a warning each.
const NAMED_FACTS: usize = 10;

/// Why a selection covers a memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cover {
    /// It was named, or it matches.
    Selected,
    /// It says a covered fact again.
    Repeat,
    /// It is where a covered fact was said.
    Source,
    /// It is the assistant saying a covered memory back.
    Echo,
    /// It is a fact or a digest that came from a covered message.
    Derived,
    /// It seems to be about the same, in other words or in another space.
    Related,
}

crate::model::spelled_as_in_json!(Cover: "reason");

/// A memory that a selection covers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Covered {
    /// Its id.
    pub id: Id,
    /// What sort of thing it is.
    pub kind: Kind,
    /// Who it came from.
    pub role: Role,
    /// When it was said.
    pub time: Time,
    /// The first 200 characters of its text or, if it is `partial`, all of the covered words.
    pub text: String,
    /// Why it is covered.
    pub reason: Cover,
    /// Only some of its words are covered, and the rest stays.
    #[serde(default)]
    pub partial: bool,
    /// Whether it still holds.
    #[serde(default)]
    pub status: Status,
    /// The space that it is in, if that is another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub space: Option<String>,
}

impl Covered {
    /// Each run of covered words, if it is `partial`.
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.text
            .split(super::coverage::GAP)
            .filter(|part| !part.is_empty())
    }

    pub(crate) fn new(memory: &Memory, part: &Part) -> Self {
        let text = match part.spans {
            Some(_) => part.text_in(&memory.text),
            None => memory.text.chars().take(SHOWN_CHARACTERS).collect(),
        };
        Self {
            id: memory.id,
            kind: memory.kind,
            role: memory.role,
            time: memory.time,
            text,
            reason: part.reason,
            partial: part.spans.is_some(),
            status: memory.status,
            space: None,
        }
    }
}

/// What a removal leaves behind, for the reply.
#[derive(Default)]
pub(crate) struct Report {
    pub related: Vec<Covered>,
    pub still_replaced: Vec<Id>,
    pub beyond: Vec<String>,
    /// The messages in those spaces that hold a covered fact's words.
    pub sources: Vec<Id>,
    pub warnings: Vec<String>,
}

impl Coverage<'_, '_> {
    pub fn describe(&self, member: usize, memory: &Memory, part: &Part) -> Covered {
        let space = (member > 0).then(|| self.group.members[member].name.clone());
        Covered {
            space,
            ..Covered::new(memory, part)
        }
    }

    /// The first `limit` of the covered memories.
    pub fn listed(&self, limit: usize) -> Result<Vec<Covered>> {
        let mut listed = Vec::new();
        for (member, nums) in self.pages(|_| true) {
            let nums = &nums[..nums.len().min(limit - listed.len())];
            listed.extend(
                self.load(member, nums)?
                    .iter()
                    .map(|(item, part)| self.describe(member, &item.memory, part)),
            );
            if listed.len() == limit {
                break;
            }
        }
        Ok(listed)
    }

    /// The facts that are not covered, and that covered ones have replaced, each with its member.
    pub fn replaced_facts(&self) -> Result<Vec<(usize, Item)>> {
        let mut replaced = Vec::new();
        for (member, nums) in self.pages(|_| true) {
            let db = self.group.members[member].db;
            let ids: Vec<Id> = db.items(&nums)?.iter().map(|item| item.memory.id).collect();
            let facts = db.items_tied_to(Tie::ReplacedBy, &ids)?.into_iter();
            replaced.extend(
                facts
                    .filter(|it| !self.is_whole(member, it.num))
                    .map(|fact| (member, fact)),
            );
        }
        Ok(replaced)
    }

    /// `replaced` has the facts that stay replaced although their replacements are removed.
    pub fn report(&self, selection: &Selection, replaced: &[(usize, Item)]) -> Result<Report> {
        let mut report = Report::default();
        if self.len() == 0 && !selection.all {
            report.warnings.push(format!(
                "nothing in space `{}` matches",
                self.group.members[0].name
            ));
        }
        let offered = self.offered()?;
        if !offered.is_empty() {
            report.warnings.push(format!(
                "{} more may be about the same, and stay as they are; a dry run lists them as related, and `--related ID` covers one",
                offered.len()
            ));
        }
        for (member, item, part) in offered.iter().take(limits::PAGE) {
            report
                .related
                .push(self.describe(*member, &item.memory, part));
        }
        let shown = replaced
            .iter()
            .filter(|(_, it)| !it.memory.is_merged() && it.memory.forgotten_at.is_none());
        for (member, Item { memory, .. }) in shown {
            report.still_replaced.push(memory.id);
            if report.still_replaced.len() <= NAMED_FACTS {
                let text: String = memory.text.chars().take(SHOWN_CHARACTERS).collect();
                let space = self.group.members[*member].name.replace('\'', "'\\''");
                let command = format!("heirloom --space '{space}' review undo {}", memory.id);
                report.warnings.push(format!(
                    "{text:?} stays replaced; `{command}` brings it back"
                ));
            }
        }
        for (member, messages) in &self.beyond {
            let name = &self.group.members[*member].name;
            report.warnings.push(format!(
                "space `{name}` has the same statement, and this token does not reach it"
            ));
            report.beyond.push(name.clone());
            report.sources.extend(messages);
        }
        Ok(report)
    }
}
