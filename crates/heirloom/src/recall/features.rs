//! The signals that candidates are ranked by. `weights.tsv` says what each is worth.

use std::collections::HashMap;

use super::matches::{Column, Layout, Matches, NEAR, WIDE, dot, highest, scaled, scaled_like};
use super::meaning::Meaning;
use super::query::{Query, Spelling};
use super::sources::{Pool, mean};
use crate::store::index::Candidate;
use crate::{Kind, Role};

/// The cosine of a vector with its own signs.
pub(super) const SAME_WORD: f32 = 0.8;

/// The part of a feature that each candidate would have without the messages around it.
pub(super) struct OwnPart {
    pub feature: &'static str,
    /// What an explanation calls this part.
    pub name: &'static str,
    pub values: Column,
}

/// Every feature's name, and its value for each candidate.
pub(super) struct Features<'a> {
    pub columns: Vec<(&'static str, Column)>,
    /// For the features that take a candidate together with its surroundings, the part that it has by itself.
    pub own_parts: Vec<OwnPart>,
    query: &'a Query,
    pool: &'a Pool,
    layout: &'a Layout<'a>,
}

impl<'a> Features<'a> {
    pub fn of(
        query: &'a Query,
        meaning: Option<&Meaning>,
        pool: &'a Pool,
        layout: &'a Layout<'a>,
    ) -> Self {
        let mut features = Self {
            columns: Vec::new(),
            own_parts: Vec::new(),
            query,
            pool,
            layout,
        };
        features.words();
        if let Some(meaning) = meaning {
            features.meaning();
            if !meaning.tokens.is_empty() {
                features.similar_words(meaning);
            }
        }
        features.speakers();
        features.dates();
        features.answer_kinds();
        features.priors();
        features.threads(meaning.map_or(0.0, |meaning| meaning.trust));
        features
    }

    fn words(&mut self) {
        let (query, keywords) = (self.query, &self.pool.keywords);
        let weights: Vec<f32> = keywords.lists.iter().map(|list| list.weight).collect();
        let rows = self
            .pool
            .candidates
            .iter()
            .map(|candidate| keywords.strengths(candidate.num))
            .collect();
        let mut matches = Matches {
            layout: self.layout,
            rows,
        };
        self.push("words", scaled(matches.own(&weights), 0.0, 0.0));
        self.push("words of the question before", self.of_question("words"));
        self.push("words just after", self.just_after("words"));
        matches
            .rows
            .iter_mut()
            .flatten()
            .for_each(|strength| *strength = strength.ceil());
        let held = matches.own(&weights);
        let (most, all) = (
            highest(held.iter().copied()).max(0.01),
            weights.iter().sum::<f32>().max(0.01),
        );
        self.push(
            "all the words",
            held.iter().map(|held| (held / all).powi(2)).collect(),
        );
        self.push(
            "words that no other has",
            self.lead(&held)
                .iter()
                .map(|lead| (lead / all).powi(2))
                .collect(),
        );
        self.push("words held", scaled(held.clone(), 0.0, 0.0));
        for (name, distances) in [("words nearby", NEAR), ("words further off", WIDE)] {
            let window = matches.within(distances, &weights);
            let own = scaled_like(held.clone(), &window, 0.0, 0.0);
            self.push_window(name, "words held", scaled(window, 0.0, 0.0));
            self.note_own_part(name, "its own words", own);
        }
        let identifiers = query.keywords.iter().zip(&keywords.lists);
        let identifiers = identifiers.map(|(word, list)| {
            flag(word.spelling == Spelling::Identifier) / list.holders().max(1) as f32
        });
        self.push(
            "identifier",
            matches
                .own(&identifiers.collect::<Vec<_>>())
                .iter()
                .map(|x| x.min(1.0))
                .collect(),
        );
        let phrases = self
            .pool
            .candidates
            .iter()
            .zip(&matches.rows)
            .map(|(candidate, row)| {
                let held = query.pairs.iter().filter(|(hash, a, b)| {
                    row[*a] * row[*b] > 0.0 && candidate.traits.pairs.contains(hash)
                });
                held.map(|(_, a, b)| weights[*a].min(weights[*b]))
                    .sum::<f32>()
                    / most
            });
        self.push("phrase", phrases.collect());
    }

    fn meaning(&mut self) {
        let nearness = &self.pool.nearness;
        let usual = nearness.usual_cosine();
        let cosines = self.each(|candidate| {
            nearness
                .cosines
                .get(&candidate.num)
                .copied()
                .unwrap_or(usual)
        });
        self.push_embedded(
            "meaning",
            "words",
            scaled(cosines, usual, 0.2 * (1.0 - usual)),
        );
        self.push(
            "meaning of the question before",
            self.of_question("meaning"),
        );
        self.push("meaning just after", self.just_after("meaning"));
    }

    fn similar_words(&mut self, meaning: &Meaning) {
        let tokens = &self.pool.nearness.tokens;
        let sample: Vec<&Vec<f32>> = self
            .pool
            .nearness
            .sample
            .iter()
            .filter_map(|passage| tokens.get(passage))
            .collect();
        let usual: Vec<f32> = (0..meaning.tokens.len())
            .map(|at| mean(sample.iter().map(|row| row[at])))
            .collect();
        let row = |candidate: &Candidate| {
            let held = self.pool.keywords.strengths(candidate.num);
            let mut row = tokens.get(&candidate.num).unwrap_or(&usual).clone();
            // Only a passage's first words have signs, so its keywords vouch for the rest.
            for ((cosine, token), usual) in row.iter_mut().zip(&meaning.tokens).zip(&usual) {
                if token.keyword.is_some_and(|keyword| held[keyword] > 0.0) {
                    *cosine = cosine.max(usual.midpoint(SAME_WORD));
                }
            }
            row
        };
        let matches = Matches {
            layout: self.layout,
            rows: self.pool.candidates.iter().map(row).collect(),
        };
        let scale_like = |column: Column, reference: &[f32], weights: &[f32]| {
            let usual = dot(&usual, weights);
            let least_spread = 0.15 * (SAME_WORD * weights.iter().sum::<f32>() - usual);
            scaled_like(column, reference, usual, least_spread)
        };
        let scale = |column: Column, weights: &[f32]| scale_like(column.clone(), &column, weights);
        let (even, content) = (vec![1.0; usual.len()], token_weights(meaning, self.pool));
        self.push_embedded("similar wording", "words", scale(matches.own(&even), &even));
        self.push_embedded(
            "similar words",
            "words",
            scale(matches.own(&content), &content),
        );
        for (name, instead, distances) in [
            ("similar words nearby", "words nearby", NEAR),
            ("similar words further off", "words further off", WIDE),
        ] {
            let window = matches.within(distances, &content);
            let own = scale_like(matches.own(&content), &window, &content);
            let own = self.or_words(self.own_part(instead), own);
            let column = self.or_words(self.column(instead), scale(window, &content));
            self.push_window(name, "similar words", column);
            self.note_own_part(name, "its own similar words", own);
        }
    }

    fn speakers(&mut self) {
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

    fn dates(&mut self) {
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

    fn answer_kinds(&mut self) {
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

    fn priors(&mut self) {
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

    /// How much of the best matching lies in the candidate's thread, by a fixed first ranking.
    fn threads(&mut self, trust: f32) {
        let parts = [
            ("words", 2.0),
            ("words nearby", 2.0),
            ("named speaker", 2.0),
            ("said near the date", 2.0),
        ];
        let by_meaning = [
            ("meaning", 2.0 * trust),
            ("similar words", 2.0 * trust),
            ("words", 2.0 * (1.0 - trust)),
        ];
        let mut odds = vec![0.0; self.pool.candidates.len()];
        for (name, weight) in parts
            .into_iter()
            .chain(by_meaning)
            .chain([("not by the user", -2.0)])
        {
            odds.iter_mut()
                .zip(self.column(name))
                .for_each(|(odds, value)| *odds += weight * value);
        }
        let group = |candidate: &Candidate| {
            if candidate.thread == 0 {
                -candidate.item
            } else {
                candidate.thread
            }
        };
        let mut sums = HashMap::<i64, f32>::new();
        for (candidate, odds) in self.pool.candidates.iter().zip(&odds) {
            *sums.entry(group(candidate)).or_default() += odds.exp();
        }
        let sizes = self.each(|candidate| sums[&group(candidate)].sqrt());
        let own_sizes = odds.iter().map(|odds| (odds / 2.0).exp()).collect();
        let own_shares = scaled_like(own_sizes, &sizes, 0.0, 0.0);
        let shares = scaled(sizes, 0.0, 0.0);
        let own = scaled(
            odds.iter().map(|odds| (odds / 2.0).exp()).collect(),
            0.0,
            0.0,
        );
        let alone = self
            .pool
            .candidates
            .iter()
            .zip(own)
            .map(|(candidate, own)| flag(candidate.thread == 0) * own);
        self.push(
            "thread",
            shares
                .iter()
                .zip(alone)
                .map(|(share, alone)| share.max(alone))
                .collect(),
        );
        self.note_own_part("thread", "its own match", own_shares);
    }

    fn each(&self, value: impl Fn(&Candidate) -> f32) -> Column {
        self.pool.candidates.iter().map(value).collect()
    }

    /// Empty if the feature is not in use.
    fn column(&self, name: &str) -> &[f32] {
        self.columns
            .iter()
            .find(|column| column.0 == name)
            .map_or(&[], |column| &column.1)
    }

    fn push(&mut self, name: &'static str, column: Column) {
        self.columns.push((name, column));
    }

    /// What has no surroundings is as good with them as it is alone.
    fn push_window(&mut self, name: &'static str, own: &str, mut column: Column) {
        for ((value, own), candidate) in column
            .iter_mut()
            .zip(self.column(own))
            .zip(&self.pool.candidates)
        {
            *value = if candidate.thread == 0 { *own } else { *value };
        }
        self.push(name, column);
    }

    /// What has no surroundings owes them nothing, and they never count against a candidate.
    fn note_own_part(&mut self, feature: &'static str, name: &'static str, mut values: Column) {
        let wholes = self.column(feature).iter().zip(&self.pool.candidates);
        for (value, (whole, candidate)) in values.iter_mut().zip(wholes) {
            *value = match candidate.thread {
                0 => *whole,
                _ => value.max(0.0).min(*whole),
            };
        }
        self.own_parts.push(OwnPart {
            feature,
            name,
            values,
        });
    }

    fn own_part(&self, feature: &str) -> &[f32] {
        let part = self.own_parts.iter().find(|part| part.feature == feature);
        part.map_or(&[], |part| &part.values)
    }

    fn push_embedded(&mut self, name: &'static str, instead: &str, column: Column) {
        self.push(name, self.or_words(self.column(instead), column));
    }

    /// A passage that is not embedded yet is taken to be as near as its words suggest.
    fn or_words(&self, instead: &[f32], mut column: Column) -> Column {
        for ((value, words), candidate) in column.iter_mut().zip(instead).zip(&self.pool.candidates)
        {
            *value = if self.pool.nearness.cosines.contains_key(&candidate.num) {
                *value
            } else {
                *words
            };
        }
        column
    }

    /// A feature's value for the question that each candidate may answer.
    fn of_question(&self, name: &str) -> Column {
        let values = self.column(name);
        (0..values.len())
            .map(|at| highest(self.layout.question_before(at).map(|other| values[other])))
            .collect()
    }

    fn just_after(&self, name: &str) -> Column {
        let values = self.column(name);
        (0..values.len())
            .map(|at| highest(self.layout.around(at, 0..=2).map(|other| values[other])))
            .collect()
    }

    /// How far the passages of the leading memory are ahead of all other memories.
    fn lead(&self, values: &[f32]) -> Column {
        let all = || self.pool.candidates.iter().zip(values);
        let leader = all()
            .max_by(|a, b| a.1.total_cmp(b.1))
            .map(|(candidate, _)| candidate.item);
        let second = highest(
            all()
                .filter(|(candidate, _)| Some(candidate.item) != leader)
                .map(|(_, value)| *value),
        );
        values
            .iter()
            .map(|value| (value - second).max(0.0))
            .collect()
    }
}

/// What each of the query's tokens counts for: nothing for a function word, and more for a rarer one.
pub(super) fn token_weights(meaning: &Meaning, pool: &Pool) -> Vec<f32> {
    let weight = |keyword: usize| pool.keywords.lists[keyword].weight;
    meaning
        .tokens
        .iter()
        .map(|token| (token.keyword.map_or(0.0, weight) * token.share).sqrt())
        .collect()
}

fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

fn product(a: &[f32], b: &[f32]) -> Column {
    a.iter().zip(b).map(|(a, b)| a * b).collect()
}
