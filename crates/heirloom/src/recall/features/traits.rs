//! Who said a candidate, when, and what sort of passage it is, against what the query asks for.

use super::{Features, flag};
use crate::recall::matches::{Column, highest};
use crate::store::index::Candidate;
use crate::{Kind, Role};

impl Features<'_> {
    pub(super) fn speakers(&mut self) {
        let (query, pool) = (self.query, self.pool);
        // Where a person takes no part, their name in the text stands for them.
        let is_of = |candidate: &Candidate, index: usize| {
            let speaks =
                |other: &Candidate| other.speaker.as_ref() == Some(&query.speakers[index].name);
            let takes_part = || {
                pool.candidates
                    .iter()
                    .any(|other| other.thread == candidate.thread && speaks(other))
            };
            speaks(candidate)
                || pool.keywords.holds_name(index, candidate.num)
                    && (candidate.thread == 0 || !takes_part())
        };
        let named = self
            .each(|candidate| flag((0..query.speakers.len()).any(|index| is_of(candidate, index))));
        let of_self = self.each(|Candidate { traits, thread, .. }| {
            match (thread, f32::from(traits.first_person)) {
                (0, _) => 0.5,
                (_, first) => first / (first + f32::from(traits.second_person) + 1.0),
            }
        });
        self.push("named speaker, about themselves", product(&named, &of_self));
        self.push("named speaker", named);
        self.push(
            "speaker named first",
            self.each(|candidate| flag(query.speakers.len() > 1 && is_of(candidate, 0))),
        );
        let is_open = query.cues.assistant || !query.speakers.is_empty();
        let by_others = self.each(|candidate| {
            flag(candidate.role != Role::User && candidate.kind == Kind::Episode)
        });
        let unasked: Column = by_others
            .iter()
            .map(|other| other * flag(!is_open))
            .collect();
        self.push(
            "not by the user, weak words",
            unasked
                .iter()
                .zip(self.column("words"))
                .map(|(x, w)| x * (1.0 - w))
                .collect(),
        );
        self.push("not by the user", unasked);
        self.push(
            "the assistant was asked about",
            self.each(|c| flag(query.cues.assistant && c.role == Role::Assistant)),
        );
    }

    pub(super) fn dates(&mut self) {
        let dates = &self.query.dates;
        let over_dates = |day: i32, value: &dyn Fn(i32, i32) -> f32| {
            highest(
                dates
                    .iter()
                    .map(|date| date.near(day))
                    .map(|days| value(*days.start(), *days.end())),
            )
        };
        // The fewer days a date covers, the more it tells.
        let narrowness =
            |first: i32, last: i32| (1.0 - ((last - first + 1) as f32).ln() / 7.0).max(0.0);
        let said_on = |c: &Candidate| {
            over_dates(c.day, &|a, b| {
                flag((a..=b + 1).contains(&c.day)) * narrowness(a, b)
            })
        };
        let said_near = |c: &Candidate| {
            over_dates(c.day, &|a, b| {
                (-((c.day - b).max(2 * (a - c.day)).max(0) as f32) / 7.0).exp()
            })
        };
        let names = |candidate: &Candidate| {
            let Some((first, last)) = candidate.traits.days.clone().map(|days| days.into_inner())
            else {
                return 0.0;
            };
            over_dates(first, &|a, b| {
                flag(first <= b && a <= last) * narrowness(first.min(a), last.max(b))
            })
        };
        self.push("said on the date", self.each(said_on));
        self.push("said near the date", self.each(said_near));
        self.push("speaks of the date", self.each(names));
    }

    pub(super) fn answer_kinds(&mut self) {
        let cues = self.query.cues;
        self.push(
            "tells when",
            self.each(|candidate| flag(cues.when && candidate.traits.days.is_some())),
        );
        self.push(
            "tells how long",
            self.each(|candidate| flag(cues.how_long && candidate.traits.has_duration)),
        );
        self.push(
            "tells how many",
            self.each(|candidate| flag(cues.how_many && candidate.traits.has_number)),
        );
        self.push(
            "tells a name",
            self.each(|candidate| flag(cues.name && candidate.traits.has_name)),
        );
    }

    pub(super) fn priors(&mut self) {
        let words = |candidate: &Candidate| f32::from(candidate.traits.length);
        self.push(
            "long",
            self.each(|candidate| (words(candidate) / 20.0).max(1.0).ln()),
        );
        self.push(
            "very short",
            self.each(|c| flag(c.thread != 0) * (1.0 - words(c) / 6.0).max(0.0)),
        );
        self.push(
            "brought new words",
            self.each(|candidate| f32::from(candidate.traits.new_terms.min(8)).ln_1p()),
        );
        self.push("asks", self.each(|candidate| flag(candidate.traits.asks)));
        self.push(
            "has a number",
            self.each(|candidate| flag(candidate.traits.has_number)),
        );
        self.push(
            "states a habit",
            self.each(|candidate| flag(candidate.traits.states_habit)),
        );
        self.push(
            "opens a thread",
            self.each(|candidate| flag(candidate.thread != 0 && candidate.position < 2)),
        );
        self.push(
            "stands alone",
            self.each(|candidate| flag(candidate.thread == 0)),
        );
    }
}

fn product(a: &[f32], b: &[f32]) -> Column {
    a.iter().zip(b).map(|(a, b)| a * b).collect()
}
