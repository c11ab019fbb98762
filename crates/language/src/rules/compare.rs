//! Decides whether a later statement changes an earlier one, from their speakers and the verdicts on their clauses.

use std::borrow::Cow;

use super::claim::{About, Claim, ClaimTerm, Claims, Marks, Mode, Voice};
use super::meanings;
use super::{Verdict, conflicts, keys};

/// Prepositions that make a time a limit.
const TIME_BOUNDS: &[&str] = &["until", "from", "to", "by", "before", "after"];
/// A change that is dated more than this long before the earlier statement does not replace it.
const HISTORY_DAYS: i32 = 366;

pub(super) fn compare(earlier: &Claims, later: &Claims) -> Verdict {
    let same_day = !(earlier.relative || later.relative) || earlier.day == later.day;
    if earlier.wording == later.wording {
        let is_same = same_day && (earlier.speaker == later.speaker || !earlier.personal);
        return if is_same {
            Verdict::Duplicate("it says the same")
        } else {
            Verdict::Unrelated
        };
    }
    let later_keys = keys::keys(later);
    if !keys::keys(earlier)
        .iter()
        .any(|key| later_keys.contains(key))
    {
        return Verdict::Unrelated;
    }
    let verdicts: Vec<Verdict> = earlier
        .clauses
        .iter()
        .map(|clause| clause_verdict(clause, earlier, later))
        .collect();
    if let Some(&verdict) = verdicts.iter().find(|verdict| verdict.retires()) {
        let all_retired = verdicts.iter().all(|verdict| verdict.retires());
        return if all_retired {
            verdict
        } else {
            Verdict::Unsure("it changes only a part of the earlier statement")
        };
    }
    if let Some(&doubt) = verdicts
        .iter()
        .find(|verdict| matches!(verdict, Verdict::Unsure(_)))
    {
        return doubt;
    }
    if same_day && covers(earlier, later) {
        Verdict::Duplicate("it says nothing new")
    } else if (same_day || earlier.day.is_none()) && covers(later, earlier) {
        Verdict::Refinement("it says the same, and more")
    } else {
        Verdict::Unrelated
    }
}

/// The strongest verdict of `later` on one clause of `earlier`.
fn clause_verdict(clause: &[Claim], earlier: &Claims, later: &Claims) -> Verdict {
    let pairs = clause
        .iter()
        .flat_map(|old| later.clauses.iter().flatten().map(move |new| (old, new)));
    let verdicts = pairs.filter_map(|(old, new)| {
        let (old, new, doubt) = align(old, earlier, new, later)?;
        let verdict = conflicts::judge(&old, &new);
        if verdict == Verdict::Unrelated
            || new.has(Marks::TEMPORARY) && (!old.has(Marks::TEMPORARY) || earlier.day != later.day)
        {
            return None;
        }
        let dates_change = new.mode == Mode::Ends || meanings::slot(&new.relation).is_some();
        let is_history = dates_change
            && later
                .day
                .is_some_and(|day| day < earlier.said - HISTORY_DAYS);
        Some(if let Some(doubt) = doubt {
            Verdict::Unsure(doubt)
        } else if new.has(Marks::HEDGED) {
            Verdict::Unsure("the later statement is not certain")
        } else if is_history {
            Verdict::Unsure("it dates the change long before the earlier statement")
        } else {
            verdict
        })
    });
    verdicts
        .max_by_key(|verdict| verdict.retires())
        .unwrap_or(Verdict::Unrelated)
}

type Aligned<'a> = (Cow<'a, Claim>, Cow<'a, Claim>, Option<&'static str>);

/// Rewrites two claims so that their subjects can be compared, with any reason why the later must not replace the
/// earlier. Returns `None` if they are about different people.
fn align<'a>(
    old: &'a Claim,
    earlier: &Claims,
    new: &'a Claim,
    later: &Claims,
) -> Option<Aligned<'a>> {
    let one_speaker = earlier.speaker == later.speaker;
    if !old.role.is_empty() && !new.role.is_empty() && old.role != new.role {
        return None;
    }
    if new.voice != Voice::Plain
        && let Some(own) = as_own(old, &later.speaker)
    {
        return Some((Cow::Owned(own), Cow::Borrowed(new), None));
    }
    if old.voice != Voice::Plain
        && let Some(own) = as_own(new, &earlier.speaker)
    {
        let is_hearsay = !one_speaker && !later.speaker.is_empty();
        return Some((
            Cow::Borrowed(old),
            Cow::Owned(own),
            is_hearsay.then_some("someone else says so of the speaker"),
        ));
    }
    let is_private = |claim: &Claim| {
        matches!(claim.voice, Voice::Own | Voice::Order)
            || claim.voice == Voice::Group
                && claim.about.is_person()
                && !meanings::is_light(&claim.relation)
    };
    let doubt = match (old.voice, new.voice) {
        _ if one_speaker => None,
        (Voice::Plain, Voice::Plain) => None,
        _ if is_private(old) || is_private(new) => return None,
        _ => Some("different people speak for what may be one group"),
    };
    Some((Cow::Borrowed(old), Cow::Borrowed(new), doubt))
}

/// "Dana's rent" as Dana would say it.
fn as_own(claim: &Claim, speaker: &str) -> Option<Claim> {
    let name: Vec<&str> = speaker.split_whitespace().collect();
    let names_speaker = claim.subject.len() >= name.len()
        && claim
            .subject
            .iter()
            .zip(&name)
            .all(|(word, part)| word == part);
    if name.is_empty() || claim.voice != Voice::Plain || !names_speaker {
        return None;
    }
    let subject = claim.subject[name.len()..].to_vec();
    let about = if subject.is_empty() {
        About::Speaker
    } else {
        claim.about
    };
    Some(Claim {
        voice: Voice::Own,
        about,
        subject,
        ..claim.clone()
    })
}

/// Whether `whole` says all that `part` does.
fn covers(whole: &Claims, part: &Claims) -> bool {
    let is_covered = |clause: &Vec<Claim>| {
        whole.clauses.iter().flatten().any(|wide| {
            clause
                .first()
                .and_then(|narrow| align(wide, whole, narrow, part))
                .is_some_and(|(wide, narrow, doubt)| doubt.is_none() && implies(&wide, &narrow))
        })
    };
    !part.says_more && !part.clauses.is_empty() && part.clauses.iter().all(is_covered)
}

fn implies(wide: &Claim, narrow: &Claim) -> bool {
    let is_bound = |term: &ClaimTerm| TIME_BOUNDS.contains(&term.link.as_str());
    let same_link = |a: &ClaimTerm, b: &ClaimTerm| {
        a.link == b.link || a.is_time() && !is_bound(a) && !is_bound(b)
    };
    let is_in_wide = |term: &ClaimTerm| {
        wide.terms
            .iter()
            .any(|other| other.word == term.word && same_link(term, other))
    };
    let extra = wide.terms_not_in(narrow);
    let narrows_object = |term: &&ClaimTerm| {
        term.is_object() && (!term.is_value() || narrow.object().next().is_none())
    };
    let same_marks = [
        Marks::NOT,
        Marks::TEMPORARY,
        Marks::FOR_NOW,
        Marks::HEDGED,
        Marks::RULE,
    ]
    .into_iter()
    .all(|mark| wide.has(mark) == narrow.has(mark));
    let keeps_order = || {
        let places = narrow
            .terms
            .iter()
            .filter(|term| !term.is_time())
            .filter_map(|term| wide.terms.iter().position(|other| other.word == term.word));
        places.is_sorted()
    };
    conflicts::same_subject(wide, narrow)
        && (wide.relation == narrow.relation && wide.mode == narrow.mode && same_marks)
        && (wide.voice == Voice::Order) == (narrow.voice == Voice::Order)
        && (narrow.role.is_empty() || narrow.role == wide.role)
        && narrow.terms.iter().all(is_in_wide)
        && narrow
            .displaced
            .iter()
            .all(|word| wide.displaced.contains(word))
        && !extra.iter().any(narrows_object)
        && (extra.is_empty() || !wide.has(Marks::NOT) && wide.voice != Voice::Order)
        && keeps_order()
}
