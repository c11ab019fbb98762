//! The `agent-memory` command. Scripts parse its output, so the formats and the Chinese wording are preserved.

use std::process::ExitCode;

use heirloom::{Engine, Error, ErrorCode, Kind, Memory, Result, Space};
use heirloom_agents::environment::variable;
use tempfile::TempDir;

use super::graph_command;
use crate::agent_memory::{self, RecordScope, ScoredRecord, number};
use crate::commands::{Host, finish};

const USAGES: [&str; 8] = [
    "add SCOPE KEY TYPE TEXT...",
    "recall SCOPE KEY QUERY...",
    "list SCOPE KEY [TYPE]",
    "supersede SCOPE KEY ID TEXT...",
    "forget ID",
    "prune",
    "consolidate SCOPE KEY [THRESHOLD]",
    "stats SCOPE KEY",
];
const DEMO: [&str; 9] = [
    "add user dev semantic 用户每天早上喝乌龙茶",
    "add user dev episodic 周二用户修好了自行车的刹车",
    "add user dev working 正在比较两家搬家公司的报价",
    "recall user dev 用户早上喝什么茶",
    "stats user dev",
    "graph add 用户 常去 河边茶馆",
    "graph add 河边茶馆 位于 苏州",
    "graph neighbors 用户 2",
    "graph path 用户 苏州",
];

pub fn main(words: Vec<String>, host: &dyn Host) -> ExitCode {
    let (db, words) = match take_db(words) {
        Ok(parts) => parts,
        Err(error) => return finish(Err(error), "错误: "),
    };
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let mut usages = USAGES.iter().chain(&["graph", "demo"]);
    match words.first().copied().unwrap_or("help") {
        "help" | "-h" | "--help" => finish(Ok(help()), ""),
        "version" | "-V" | "--version" => finish(Ok(vec!["agent-memory 0.1.1".into()]), ""),
        command if !usages.any(|usage| is_of(usage, command)) => {
            let error = fault(format!("{command}\n\n{}", help().join("\n")));
            finish(Err(error), "未知命令: ")
        }
        _ => match open(db, host) {
            Ok((space, _scratch)) => finish(run(&space, &words), "错误: "),
            Err(error) => finish(Err(error), "打开数据库失败: "),
        },
    }
}

fn help() -> Vec<String> {
    let commands = USAGES
        .iter()
        .chain(&graph_command::USAGES)
        .chain(&["demo", "version", "help"]);
    let mut lines = vec![
        format!(
            "agent-memory's commands, answered by Heirloom {}\n",
            env!("CARGO_PKG_VERSION")
        ),
        "用法: agent-memory [--db PATH] COMMAND\n".into(),
    ];
    lines.extend(commands.map(|usage| format!("  {usage}")));
    lines.push("\nSCOPE is user, session or agent. TYPE is working, episodic or semantic.".into());
    lines.push(
        "The store is --db, AGENT_MEMORY_DB, Heirloom's setting `db`, or else ./agent-memory.db."
            .into(),
    );
    lines
}

/// The flag may stand anywhere.
fn take_db(words: Vec<String>) -> Result<(Option<String>, Vec<String>)> {
    let mut db = None;
    let mut rest = Vec::new();
    let mut words = words.into_iter();
    while let Some(word) = words.next() {
        let value = match word.strip_prefix("--db=") {
            Some(value) => Some(value.to_owned()),
            None if word == "--db" || word == "-d" => words.next(),
            None => {
                rest.push(word);
                continue;
            }
        };
        if value.as_deref().is_none_or(str::is_empty) {
            return Err(fault("用法: --db PATH"));
        }
        db = value;
    }
    Ok((db, rest))
}

/// For the store `:memory:`, also returns a temporary folder, which must be kept alive while the space is in use.
fn open(db: Option<String>, host: &dyn Host) -> Result<(Space, Option<TempDir>)> {
    let settings = host.store(db, variable("AGENT_MEMORY_DB"))?;
    let db = settings.db.as_deref().unwrap_or("agent-memory.db");
    let scratch = (db == ":memory:").then(tempfile::tempdir).transpose()?;
    let location = scratch
        .as_ref()
        .map_or(db.into(), |folder| folder.path().join("memory.db"));
    let engine = Engine::open(location, settings.options)?;
    Ok((engine.space(&settings.space)?, scratch))
}

fn run(space: &Space, words: &[&str]) -> Result<Vec<String>> {
    let line = match *words {
        ["add", name, key, kind_name, ref text @ ..] if !text.is_empty() => {
            let memory = scope(name, key)?.add(space, kind(kind_name)?, &text.join(" "))?;
            format!(
                "{} (importance={:.2})",
                described(&memory),
                memory.importance
            )
        }
        ["recall", name, key, ref query @ ..] if !query.is_empty() => {
            let hits = scope(name, key)?.recall(space, &query.join(" "))?;
            let lines = (1..).zip(&hits).map(|(rank, found)| hit(rank, found));
            return Ok(or_else(lines.collect(), "（没有命中）"));
        }
        ["list", name, key, ref rest @ ..] => {
            let wanted = rest.first().map(|name| kind(name)).transpose()?;
            let records = scope(name, key)?.records(space)?;
            let records = records
                .iter()
                .filter(|memory| wanted.is_none_or(|kind| kind == memory.kind));
            return Ok(records
                .map(|memory| format!("{} (imp={:.2})", described(memory), memory.importance))
                .collect());
        }
        ["supersede", name, key, old, ref text @ ..] if !text.is_empty() => {
            let new = scope(name, key)?.supersede(space, id(old)?, &text.join(" "))?;
            format!(
                "#{} -> #{} 已取代，新记忆: {}",
                id(old)?,
                number(&new).unwrap_or_default(),
                new.text
            )
        }
        ["forget", number, ..] => {
            let number = id(number)?;
            agent_memory::forget(space, number)?;
            format!("已删除 #{number}")
        }
        ["prune", ..] => format!("清理过期记忆 {} 条", agent_memory::prune(space)?),
        ["consolidate", name, key, ref rest @ ..] => {
            let threshold = rest
                .first()
                .map_or(Ok(0.82), |text| text.parse())
                .map_err(|_| fault("threshold 必须是浮点数"))?;
            let merged = scope(name, key)?.consolidate(space, threshold)?;
            format!("语义去重合并 {merged} 条")
        }
        ["stats", name, key, ..] => stats(scope(name, key)?.counts(space)?),
        ["graph", ref rest @ ..] => return graph_command::run(space, rest),
        ["demo", ..] => return demo(space),
        _ => return Err(usage(&USAGES, words[0])),
    };
    Ok(vec![line])
}

fn demo(space: &Space) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for command in DEMO {
        lines.push(format!("$ agent-memory {command}"));
        lines.extend(run(space, &command.split(' ').collect::<Vec<_>>())?);
    }
    Ok(lines)
}

fn hit(rank: usize, hit: &ScoredRecord) -> String {
    let parts = format!(
        "rel={:.2} rec={:.2} imp={:.2}",
        hit.relevance, hit.recency, hit.memory.importance
    );
    let record = described(&hit.memory);
    format!("{rank}. score={:.3} ({parts}) {record}", hit.score)
}

fn stats(counts: [usize; 4]) -> String {
    let [working, episodic, semantic, superseded] = counts;
    let total: usize = counts.iter().sum();
    format!(
        "working={working} episodic={episodic} semantic={semantic} superseded={superseded} total={total}"
    )
}

fn described(memory: &Memory) -> String {
    let kind = match memory.kind {
        Kind::Working => "working",
        Kind::Fact => "semantic",
        _ => "episodic",
    };
    let number = number(memory).unwrap_or_default();
    format!("#{number} [{kind}] {}", memory.text)
}

fn scope<'a>(name: &str, key: &'a str) -> Result<RecordScope<'a>> {
    let known = ["user", "session", "agent"]
        .into_iter()
        .find(|known| known.eq_ignore_ascii_case(name));
    Ok(RecordScope {
        scope: known
            .ok_or_else(|| fault(format!("无效 scope: {name}; use user, session or agent")))?,
        key,
    })
}

fn kind(name: &str) -> Result<Kind> {
    match name.to_lowercase().as_str() {
        "working" | "short" | "work" => Ok(Kind::Working),
        "episodic" | "event" => Ok(Kind::Episode),
        "semantic" | "fact" => Ok(Kind::Fact),
        _ => Err(fault(format!(
            "无效 type: {name}; use working, episodic or semantic"
        ))),
    }
}

fn id(text: &str) -> Result<u64> {
    text.parse().map_err(|_| fault("id 必须是整数"))
}

pub(crate) fn or_else(lines: Vec<String>, nothing: &str) -> Vec<String> {
    if lines.is_empty() {
        vec![nothing.into()]
    } else {
        lines
    }
}

/// A usage error for `command`, or for all commands if it is unknown.
pub(crate) fn usage(usages: &[&str], command: &str) -> Error {
    match usages.iter().find(|usage| is_of(usage, command)) {
        Some(usage) => fault(format!("用法: {usage}")),
        None => fault(format!("用法: {}", usages.join(" | "))),
    }
}

fn is_of(usage: &str, command: &str) -> bool {
    usage
        .strip_prefix(command)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

pub(crate) fn fault(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidInput, message)
}
