use std::collections::HashSet;
use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;

use crate::support::User;

#[test]
fn eight_processes_on_a_new_store_lose_no_acknowledged_write_when_some_are_killed() {
    let user = User::new();
    let write = |writer: u64| {
        let mut acknowledged = Vec::new();
        for n in 0..15 {
            let mut command =
                user.command(&["--json", "remember", &format!("token w{writer}n{n}")]);
            let mut child = command
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap();
            if writer == 0 {
                std::thread::sleep(Duration::from_millis(2 * n));
                child.kill().unwrap();
            }
            let output = child.wait_with_output().unwrap();
            assert!(
                writer == 0 || output.status.success(),
                "{}",
                String::from_utf8_lossy(&output.stderr)
            );
            acknowledged.extend(
                serde_json::from_slice::<Value>(&output.stdout)
                    .map(|reply| reply["id"].to_string()),
            );
        }
        acknowledged
    };
    let acknowledged: Vec<String> = std::thread::scope(|scope| {
        let writers: Vec<_> = (0..8)
            .map(|writer| scope.spawn(move || write(writer)))
            .collect();
        writers
            .into_iter()
            .flat_map(|writer| writer.join().unwrap())
            .collect()
    });

    let facts = user.json(&["facts", "--all"])["facts"]
        .as_array()
        .unwrap()
        .clone();
    let distinct = |field: &str| {
        facts
            .iter()
            .map(|fact| fact[field].to_string())
            .collect::<HashSet<_>>()
    };
    assert!(
        acknowledged.len() >= 7 * 15 && acknowledged.iter().all(|id| distinct("id").contains(id))
    );
    assert_eq!(distinct("text").len(), facts.len());
    assert_eq!(user.json(&["doctor"])["ok"], true);
}
