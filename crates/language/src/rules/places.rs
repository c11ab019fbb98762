//! Which places lie within which, so that Leeds is not taken to contradict England.

use std::collections::HashMap;
use std::sync::LazyLock;

/// Each line: a place, its level, what it lies in, and its cities (or a city's districts). "a=b" says that b
/// means a.
const PLACES: &str = include_str!("places.txt");

/// Regions whose towns are not listed, after what they lie in.
const REGIONS: &str = "
usa : alabama alaska arkansas connecticut delaware hawaii idaho indiana iowa kansas kentucky louisiana maine mississippi missouri montana nebraska new_jersey new_mexico north_carolina south_carolina oklahoma utah vermont virginia wisconsin wyoming
england : yorkshire cornwall devon kent essex sussex surrey norfolk somerset
canada : alberta british_columbia manitoba nova_scotia
germany : bavaria saxony
france : provence brittany normandy
spain : catalonia andalusia galicia
italy : tuscany sicily lombardy
australia : queensland tasmania new_south_wales
india : kerala karnataka maharashtra punjab gujarat
";

/// Each place, with its level and what it lies in.
pub(super) fn all() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    let lines = |table: &'static str| table.lines().filter_map(|line| line.split_once(':'));
    let regions = lines(REGIONS).flat_map(|(within, regions)| {
        regions
            .split_whitespace()
            .map(move |region| (region, "area", within.trim()))
    });
    let places = lines(PLACES).flat_map(|(head, parts)| {
        let mut head = head.split_whitespace();
        let name = head.next().unwrap_or_default();
        let level = head.next().unwrap_or_default();
        let within = head.next().unwrap_or_default();
        let part_level = if level == "city" { "district" } else { "city" };
        [(name, level, within)].into_iter().chain(
            parts
                .split_whitespace()
                .map(move |part| (part, part_level, name)),
        )
    });
    places.chain(regions)
}

/// The level that the last word of an unlisted name implies. For a Chinese name, its last characters are used.
#[rustfmt::skip]
const SHAPES: &[(&str, &str)] = &[
    ("street", "路 街 巷 胡同"),
    ("building", "cottage house hall tower towers farm estate building apartments 小区 大厦 花园"),
    ("quarter", "district quarter borough downtown midtown uptown 区"),
    ("area", "north south east west northeast northwest southeast southwest midlands midwest highlands 省 南方 北方"),
];

pub(super) fn level_by_shape(word: &str) -> &'static str {
    let fits = |ending: &str| word == ending || !ending.is_ascii() && word.ends_with(ending);
    SHAPES
        .iter()
        .find(|(_, endings)| endings.split_whitespace().any(fits))
        .map_or("", |(level, _)| level)
}

pub(super) fn is_place(class: &str) -> bool {
    matches!(
        class,
        "district" | "city" | "area" | "region" | "country" | "continent"
    )
}

/// A listed place's level, and what it lies in.
fn find(place: &str) -> Option<(&'static str, &'static str)> {
    static BY_NAME: LazyLock<HashMap<String, (&str, &str)>> = LazyLock::new(|| {
        let mut places = HashMap::new();
        for (names, level, within) in all() {
            for name in names.split('=') {
                places
                    .entry(name.to_ascii_lowercase())
                    .or_insert((level, within));
            }
        }
        places
    });
    BY_NAME.get(&place.to_ascii_lowercase()).copied()
}

fn lies_in(inner: &str, outer: &str) -> bool {
    std::iter::successors(find(inner), |(_, within)| find(within))
        .any(|(_, within)| within == outer)
}

/// Whether one is known to lie within the other.
pub(super) fn overlap(one: &str, other: &str) -> bool {
    lies_in(one, other) || lies_in(other, one)
}

/// Whether neither place can be inside the other. Munich is listed only under Germany, so it may be in Bavaria.
pub(super) fn are_apart(one: &str, other: &str) -> bool {
    let may_lie_in = |inner: &str, outer: &str| {
        let (Some((level, within)), Some((outer_level, _))) = (find(inner), find(outer)) else {
            return true;
        };
        let is_region = |level: &str| matches!(level, "region" | "area");
        let (level, within) = if level == "district" {
            find(within).unwrap_or_default()
        } else {
            (level, within)
        };
        lies_in(inner, outer)
            || is_region(outer_level) && !is_region(level) && lies_in(outer, within)
    };
    !may_lie_in(one, other) && !may_lie_in(other, one)
}
