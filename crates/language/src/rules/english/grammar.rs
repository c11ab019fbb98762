//! English function words. In all tables "a_b" is a phrase, and "a=b" means that b is a synonym of a.

use super::lexicon::Tag;
use crate::rules::claim::Marks;

#[rustfmt::skip]
pub(super) const TAGS: &[(Tag, &str)] = &[
    (Tag::I, "i"),
    (Tag::We, "we"),
    (Tag::My, "my"),
    (Tag::Our, "our"),
    (Tag::Me, "me us myself ourselves"),
    (Tag::You, "you your yours yourself u ya y'all"),
    (Tag::It, "it he she they them him this that these those there such the_following the_above mine ours theirs hers itself"),
    (Tag::Their, "his her their its"),
    (Tag::The, "the"),
    (Tag::A, "a an some any another"),
    (Tag::Be, "be am is are was were been being"),
    (Tag::Have, "have has had"),
    (Tag::Do, "do does did"),
    (Tag::May, "can may must should shall"),
    (Tag::Will, "will gonna"),
    (Tag::Would, "would could might wanna gotta"),
    (Tag::And, "and & plus or nor"),
    (Tag::But, "but so yet then however"),
    (Tag::If, "if unless whether in_case as_long_as provided_that assuming supposing"),
    (Tag::When, "when whenever while once wherever every_time"),
    (Tag::Because, "because cause cuz which who whom whose where although though whereas so_that considering given_that \
        especially including such_as"),
    (Tag::Interrogative, "what why how"),
    (Tag::Preposition, "in=inside=within on=upon at to=into=onto=towards=toward=in_favour_of=in_favor_of from for of with without by about=regarding \
        as like under=underneath=beneath behind beside=next_to near above below over between among through=via during=throughout \
        before after until=till=til around across against outside than except per \
        since=starting=starting_from=starting_on=as_of=effective instead=instead_of=rather_than=in_place_of named=called"),
    (Tag::Interjection, "oh ah wow hey hi hello yeah yes yep yup nope ok okay well hmm um lol haha btw by_the_way anyway anyways \
        sorry thanks honestly frankly personally please guess_what good_news big_news funny_enough sure \
        on_another_note on_a_different_note on_a_side_note in_other_news since_we_last_spoke since_we_last_talked \
        since_we_last_chatted since_we_spoke since_we_talked since_we_chatted since_we_chatted_last \
        i_want_you_to i_need_you_to i_would_like_you_to make_sure_to be_sure_to"),
    (Tag::Adverb, "just really very quite pretty super kinda kind_of sort_of a_bit a_little even already still ever \
        usually often mostly only all both back up down out off away forward together approximately roughly almost \
        nearly at_all a_lot very_much so_much for_sure of_course somewhat rather indeed soon later ago first_of_all \
        years_old year_old o'clock for_good at_last in_fact own here \
        definitely absolutely officially completely entirely totally permanently unfortunately sadly literally basically \
        exactly normally generally typically regularly strictly"),
];

#[rustfmt::skip]
pub(super) const MARKS: &[(Marks, &str)] = &[
    (Marks::NOT, "not no"),
    (Marks::NOT.and(Marks::STANDING), "never"),
    (Marks::NOT.and(Marks::NOW), "no_longer no_more"),
    (Marks::NOW, "now nowadays these_days anymore any_more any_longer currently presently actually instead right_now \
        at_the_moment at_present lately after_all correction update_: scratch_that change_of_plan change_of_plans \
        on_second_thought on_second_thoughts turns_out"),
    (Marks::NOW.and(Marks::STANDING), "from_now_on going_forward in_future in_the_future henceforth from_here_on"),
    (Marks::STANDING, "always by_default at_all_times as_a_rule"),
    (Marks::STANDING.and(Marks::CUED), "can_you_always could_you_always"),
    (Marks::BEGUN, "again recently finally"),
    (Marks::ALSO, "also too as_well additionally in_addition on_the_side part-time part_time"),
    (Marks::TEMPORARY, "sometimes occasionally rarely seldom hardly barely temporarily briefly not_always at_times"),
    (Marks::TEMPORARY.and(Marks::FOR_NOW), "for_now for_the_moment for_the_time_being just_this_once this_time \
        in_this_chat in_this_conversation for_this_conversation in_this_session for_this_session for_this_chat"),
    (Marks::HEDGED, "probably likely possibly maybe perhaps hopefully i_think i_guess i_believe i_suppose i_reckon"),
    (Marks::CUED, "remember_this remember_that remember_: remember_, note_that note_: important_: keep_in_mind \
        bear_in_mind fyi for_the_record for_your_information just_so_you_know for_future_reference heads_up \
        do_not_forget_that reminder_: can_you_remember_that could_you_remember_that you_should_know_that"),
];

pub(super) const CONTRACTIONS: &[(&str, &str)] = &[
    ("n't", "not"),
    ("'m", "am"),
    ("'re", "are"),
    ("'ve", "have"),
    ("'ll", "will"),
    ("'d", "would"),
    ("'s", "'s"),
];

/// Contractions that do not split by rule, and those typed without the apostrophe.
#[rustfmt::skip]
pub(super) const FUSED: &[(&str, &str, &str)] = &[
    ("can't", "can", "not"), ("cannot", "can", "not"), ("cant", "can", "not"), ("won't", "will", "not"),
    ("dont", "do", "not"), ("doesnt", "does", "not"), ("didnt", "did", "not"), ("isnt", "is", "not"),
    ("im", "i", "am"), ("ive", "i", "have"), ("let's", "we", "will"),
];

pub(super) const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen \
    fourteen fifteen sixteen seventeen eighteen nineteen twenty";
pub(super) const TENS: &str = "thirty forty fifty sixty seventy eighty ninety";
pub(super) const ORDINALS: &str =
    "first second third fourth fifth sixth seventh eighth ninth tenth";
pub(super) const SCALES: &[(&str, f64)] = &[
    ("k", 1e3),
    ("hundred", 1e2),
    ("thousand", 1e3),
    ("million", 1e6),
    ("billion", 1e9),
];

#[rustfmt::skip]
pub(super) const UNITS: &[(&str, &str)] = &[
    ("duration", "ms=millisecond second=sec=s minute=min hour=hr=h day week month year=yr night"),
    ("money", "dollar=$=usd=buck euro=€=eur pound=£=gbp=quid yen=¥ yuan franc rupee krona cent"),
    ("mass", "mcg mg=milligram g=gram kg=kilo=kilogram lb=lbs oz=ounce stone iu"),
    ("length", "mm cm m=metre=meter km=kilometre=kilometer mile ft=foot=feet inch"),
    ("volume", "ml litre=liter=l gallon"),
    ("data", "kb mb gb=gig=gigabyte tb mbps"),
    ("share", "percent=%"),
    ("heat", "degree=°=°c=°f"),
];

pub(super) const MONTHS: &str = "january=jan february=feb March april=apr May june=jun july=jul August=aug \
    september=sep=sept october=oct november=nov december=dec";
pub(super) const WEEKDAYS: &str =
    "monday tuesday wednesday thursday friday saturday sunday weekday weekend";
#[rustfmt::skip]
pub(super) const PERIODS: &[&str] = &[
    "second", "minute", "hour", "day", "week", "fortnight", "month", "quarter", "year", "sprint", "semester", "term",
];
#[rustfmt::skip]
pub(super) const DAY_PARTS: &[&str] = &[
    "morning", "afternoon", "evening", "night", "summer", "winter", "spring", "autumn", "fall", "christmas", "easter",
];

/// Words of time, by their class.
#[rustfmt::skip]
pub(super) const DAYS: &[(&str, &str)] = &[
    ("past", "yesterday the_other_day a_while_ago a_while_back"),
    ("near", "today tonight"),
    ("coming", "tomorrow"),
];
pub(super) const RATES: &str =
    "hourly daily nightly weekly fortnightly biweekly monthly quarterly yearly=annually";

/// Forms of address for the listener.
#[rustfmt::skip]
pub(super) const ADDRESSES: &[&str] = &[
    "buddy", "bud", "mate", "man", "dude", "bro", "pal", "friend", "guys", "folks", "dear", "honey", "sir",
];

/// Openings after which nothing in the message is the user's own claim.
#[rustfmt::skip]
pub(super) const MAKE_BELIEVE: &[&str] = &[
    "imagine", "pretend", "suppose", "hypothetically", "roleplay", "role-play", "translate", "proofread", "rewrite",
    "rephrase", "paraphrase", "summarize", "summarise",
];
