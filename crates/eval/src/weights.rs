//! The table of weights: a feature, the sign that its weights must have, and a weight for each mode.

use std::path::Path;

use crate::Result;

const HEAD: &str = "# feature\tsign\ttokens\tvectors\tkeywords\n";

pub struct Row {
    pub feature: String,
    pub is_positive: bool,
    pub weights: [f64; 3],
}

pub fn read(file: &Path) -> Result<Vec<Row>> {
    let text = std::fs::read_to_string(file)
        .map_err(|cause| format!("cannot read {}: {cause}", file.display()))?;
    let row = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
        [feature, sign @ ("+" | "-"), ..] => Ok(Row {
            feature: feature.into(),
            is_positive: sign == "+",
            weights: [0.0; 3],
        }),
        _ => Err(format!(
            "{}: expected a feature, a tab and + or -, and found {line:?}",
            file.display()
        )
        .into()),
    };
    text.lines()
        .filter(|line| !line.starts_with('#'))
        .map(row)
        .collect()
}

pub fn to_text(rows: &[Row]) -> String {
    let line = |Row {
                    feature,
                    is_positive,
                    weights,
                }: &Row| {
        // Adding 0 turns -0 into 0.
        let weights =
            weights.map(|weight| format!("{:.2}", (weight * 100.0).round() / 100.0 + 0.0));
        format!(
            "{feature}\t{}\t{}\n",
            if *is_positive { '+' } else { '-' },
            weights.join("\t")
        )
    };
    HEAD.to_owned() + &rows.iter().map(line).collect::<String>()
}
