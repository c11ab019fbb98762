//! Writes a graph as DOT or GraphML. Nodes are identified by number, so user text appears only in labels.

use std::collections::HashMap;

use crate::{Edge, Graph};

const GRAPHML_HEAD: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="name" for="node" attr.name="label" attr.type="string"/>
  <key id="aliases" for="node" attr.name="aliases" attr.type="string"/>
  <key id="mentions" for="node" attr.name="mentions" attr.type="long"/>
  <key id="predicate" for="edge" attr.name="label" attr.type="string"/>
  <key id="fact" for="edge" attr.name="fact" attr.type="string"/>
  <key id="confidence" for="edge" attr.name="confidence" attr.type="double"/>
  <key id="status" for="edge" attr.name="status" attr.type="string"/>
  <key id="valid_from" for="edge" attr.name="valid_from" attr.type="string"/>
  <key id="valid_to" for="edge" attr.name="valid_to" attr.type="string"/>
  <graph id="heirloom" edgedefault="directed">
"#;

impl Graph {
    /// The graph in Graphviz's language. Edges that no longer hold are dashed.
    pub fn to_dot(&self) -> String {
        let mut dot = "digraph heirloom {\n".to_owned();
        for entity in &self.entities {
            let label = dot_text(&entity.name);
            dot += &format!("  n{} [label=\"{label}\"];\n", entity.number);
        }
        for (from, to, edge) in self.numbered_edges() {
            let style = if edge.holds() { "" } else { ", style=dashed" };
            let label = dot_text(&edge.predicate);
            dot += &format!("  n{from} -> n{to} [label=\"{label}\"{style}];\n");
        }
        dot + "}\n"
    }

    /// The graph as GraphML. A node's aliases stand one to a line.
    pub fn to_graphml(&self) -> String {
        let mut xml = GRAPHML_HEAD.to_owned();
        for entity in &self.entities {
            let data = graphml_data(&[
                ("name", entity.name.clone()),
                ("aliases", entity.aliases.join("\n")),
                ("mentions", entity.mentions.to_string()),
            ]);
            xml += &format!("    <node id=\"n{}\">{data}</node>\n", entity.number);
        }
        for (from, to, edge) in self.numbered_edges() {
            let valid_to = edge.valid_to.map(|time| time.to_string());
            let data = graphml_data(&[
                ("predicate", edge.predicate.clone()),
                ("fact", edge.fact.to_string()),
                ("confidence", edge.confidence.to_string()),
                ("status", edge.status.to_string()),
                ("valid_from", edge.valid_from.to_string()),
                ("valid_to", valid_to.unwrap_or_default()),
            ]);
            xml += &format!(
                "    <edge id=\"e{}\" source=\"n{from}\" target=\"n{to}\">{data}</edge>\n",
                edge.number
            );
        }
        xml + "  </graph>\n</graphml>\n"
    }

    /// Each edge, after the numbers of its two ends.
    pub(crate) fn numbered_edges(&self) -> impl Iterator<Item = (u64, u64, &Edge)> {
        let numbers: HashMap<&str, u64> = self
            .entities
            .iter()
            .map(|entity| (&*entity.name, entity.number))
            .collect();
        self.edges.iter().filter_map(move |edge| {
            let from = *numbers.get(&*edge.subject)?;
            let to = *numbers.get(&*edge.object)?;
            Some((from, to, edge))
        })
    }
}

fn graphml_data(fields: &[(&str, String)]) -> String {
    let given = fields.iter().filter(|(_, value)| !value.is_empty());
    given
        .map(|(key, value)| format!("<data key=\"{key}\">{}</data>", xml_text(value)))
        .collect()
}

/// Graphviz expands both backslash escapes and HTML entities in a label.
fn dot_text(text: &str) -> String {
    printable(text)
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
}

fn xml_text(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

/// XML cannot hold these characters even as references.
fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() && c != '\n' || matches!(c, '\u{fffe}' | '\u{ffff}'),
        "\u{fffd}",
    )
}
