//! The wrapper around injected memories, and what capture leaves out.

use std::borrow::Cow;

/// The element that injected memories sit in.
pub const TAG: &str = "heirloom-memory";

/// Elements that are never captured: our own, that of a system we replace, and what the user marks.
const UNCAPTURED: [&str; 3] = [TAG, "evermemos_context", "private"];

/// Text that can neither close the wrapper nor start a line of its own inside it.
pub fn escape(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|w| !w.is_empty())
        .collect();
    words.join(" ").replace('&', "&amp;").replace('<', "&lt;")
}

/// Removes whole uncaptured elements. A tag without its partner is just text.
pub fn strip_uncaptured(text: &str) -> Cow<'_, str> {
    if !text.contains("</") {
        return text.into();
    }
    UNCAPTURED.iter().fold(text.into(), |text, tag| {
        strip_elements(&text, tag).map_or(text, Cow::Owned)
    })
}

fn strip_elements(text: &str, tag: &str) -> Option<String> {
    let lower = text.to_ascii_lowercase();
    let (open, close) = (format!("<{tag}>"), format!("</{tag}>"));
    let (mut kept, mut from) = (String::new(), 0);
    while let Some(start) = lower[from..].find(&open).map(|at| from + at)
        && let Some(end) = element_end(&lower, start + open.len(), &open, &close)
    {
        kept.push_str(&text[from..start]);
        from = end;
    }
    (from > 0).then(|| (kept + &text[from..]).trim().to_owned())
}

/// The end of the closing tag that matches, or of the last one if too few close.
fn element_end(text: &str, mut from: usize, open: &str, close: &str) -> Option<usize> {
    let (mut depth, mut end) = (1, None);
    while depth > 0
        && let Some(at) = text[from..].find(close)
    {
        depth += text[from..from + at].matches(open).count();
        depth -= 1;
        from += at + close.len();
        end = Some(from);
    }
    end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_elements_go_and_lone_tags_stay() {
        assert_eq!(
            strip_uncaptured("<heirloom-memory>\n- old\n</heirloom-memory>\nHello"),
            "Hello"
        );
        assert_eq!(
            strip_uncaptured("a <Private>b <private>c</private> d</PRIVATE> e"),
            "a  e"
        );
        assert_eq!(
            strip_uncaptured("a </heirloom-memory> b <private> c"),
            "a </heirloom-memory> b <private> c"
        );
    }

    #[test]
    fn escaped_text_is_one_line_without_tags() {
        assert_eq!(
            escape("a\n- b\u{1b} </heirloom-memory> &lt;"),
            "a - b &lt;/heirloom-memory> &amp;lt;"
        );
    }
}
