//! The binary, from outside, beside mem0 and MemPalace on the same messages and model.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use heirloom::Recalled;
use serde::Deserialize;
use serde_json::{Value, json};

use super::report::{Times, at_least, figure, latency};
use crate::Result;
use crate::bench::Bench;
use crate::data::{History, Set};
use crate::measure::{mean, share};

#[derive(Deserialize)]
struct Peer {
    recall_at_10: f64,
    search_p50_ms: f64,
    messages_per_s: f64,
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// As the peers do, each conversation gets a new store. Unlike theirs, our import's time includes starting the process.
pub fn run(bench: &Bench, set: &Set, binary: &Path, python: &Path) -> Result<()> {
    let home = tempfile::tempdir()?;
    let binary = binary.canonicalize()?;
    let heirloom = |store: &str| {
        let mut command = Command::new(&binary);
        bench
            .isolate(&mut command, home.path())
            .args(["--json", "--db", store]);
        command
    };
    output(
        heirloom("warm.db").args(["remember", "The model is prepared before the clock starts."]),
    )?;
    let [mut embedded, mut unembedded, mut peeks, mut searches] =
        [(); 4].map(|()| Times::default());
    let mut shares = Vec::new();
    for (number, history) in set.histories.iter().enumerate() {
        let lines = history
            .messages
            .iter()
            .map(|message| json!(message).to_string() + "\n");
        std::fs::write(home.path().join("chat.jsonl"), lines.collect::<String>())?;
        let store = format!("{number}.db");
        unembedded.of(|| {
            output(heirloom(&format!("quick-{store}")).args(["import", "--no-wait", "chat.jsonl"]))
        })?;
        embedded.of(|| output(heirloom(&store).args(["import", "chat.jsonl"])))?;
        shares.extend(ask_over_http(
            &mut heirloom(&store),
            history,
            true,
            &mut peeks,
        )?);
        ask_over_http(&mut heirloom(&store), history, false, &mut searches)?;
    }
    let messages = set
        .histories
        .iter()
        .map(|history| history.messages.len())
        .sum();
    figure("Heirloom: recall@10", mean(shares.into_iter()), "");
    latency("Heirloom: recall over HTTP", &searches);
    latency("Heirloom: the same without reinforcing", &peeks);
    figure(
        "Heirloom: import",
        embedded.per_second(messages),
        "messages a second",
    );
    figure(
        "Heirloom: import --no-wait",
        unembedded.per_second(messages),
        "messages a second",
    );

    let histories = set.histories.iter().map(|history| {
        let questions = history.questions.iter();
        let questions = questions
            .map(|asked| json!({ "question": asked.question, "evidence": asked.evidence }));
        json!({ "messages": history.messages, "questions": Vec::from_iter(questions) })
    });
    let file = home.path().join("histories.json");
    std::fs::write(&file, Value::from_iter(histories).to_string())?;
    let mut least_wait = f64::MAX;
    let mut best_rate = 0.0_f64;
    for name in ["mem0", "mempalace"] {
        let mut script = Command::new(python);
        script
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts/peers.py"))
            .arg(name)
            .arg(&file);
        let peer: Peer =
            serde_json::from_str(output(&mut script)?.lines().last().unwrap_or_default())?;
        figure(&format!("{name}: recall@10"), peer.recall_at_10, "");
        figure(&format!("{name}: search"), peer.search_p50_ms, "ms");
        figure(
            &format!("{name}: import"),
            peer.messages_per_s,
            "messages a second",
        );
        least_wait = least_wait.min(peer.search_p50_ms);
        best_rate = best_rate.max(peer.messages_per_s);
    }
    at_least(
        "recall against the faster peer",
        least_wait / searches.median(),
        10.0,
    );
    at_least(
        "import against the faster peer",
        embedded.per_second(messages) / best_rate,
        2.5,
    );
    at_least(
        "import --no-wait against the faster peer",
        unembedded.per_second(messages) / best_rate,
        50.0,
    );
    Ok(())
}

/// Each question's share of its evidence.
fn ask_over_http(
    heirloom: &mut Command,
    history: &History,
    peek: bool,
    times: &mut Times,
) -> Result<Vec<f64>> {
    let serve = heirloom
        .args(["serve", "--listen", "127.0.0.1:0"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut server = Server(serve.spawn()?);
    let mut line = String::new();
    BufReader::new(server.0.stdout.as_mut().ok_or("the server has no output")?)
        .read_line(&mut line)?;
    let url = serde_json::from_str::<Value>(&line)?["url"]
        .as_str()
        .ok_or("the server gave no URL")?
        .to_owned();
    let agent = ureq::Agent::config_builder()
        .proxy(None)
        .build()
        .new_agent();
    let ask = |query: &str| {
        let request = agent
            .post(format!("{url}/v1/spaces/default/recall"))
            .content_type("application/json");
        let reply = request
            .send(json!({ "query": query, "peek": peek }).to_string())?
            .body_mut()
            .read_to_string()?;
        Result::Ok(serde_json::from_str::<Recalled>(&reply)?)
    };
    ask("warm up")?;
    let questions = history.questions.iter();
    questions
        .map(|asked| {
            Ok(share(
                &times.of(|| ask(&asked.question))?.hits,
                &asked.evidence,
            ))
        })
        .collect()
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{command:?} failed: {stderr}").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
