use crate::support::User;

pub fn run(user: &User, line: &str) -> String {
    user.text(
        &["as", "agent-memory"]
            .into_iter()
            .chain(line.split(' '))
            .collect::<Vec<_>>(),
    )
}

/// Commands start with `$ `, and are followed by all that they print.
#[track_caller]
pub fn assert_session(user: &User, session: &str) {
    let expected: String = session
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .map(|line| format!("{line}\n"))
        .collect();
    let commands = expected.lines().filter_map(|line| line.strip_prefix("$ "));
    let found: String = commands
        .map(|command| format!("$ {command}\n{}", run(user, command)))
        .collect();
    assert!(found == expected, "the session went otherwise:\n{found}");
}

#[test]
fn records_are_numbered_scoped_and_replaced_only_on_request() {
    let user = User::new();
    assert_session(
        &user,
        "$ add user ana fact I live in Cork
        #1 [semantic] I live in Cork (importance=0.57)
        $ add user ana semantic I live in Sligo
        #2 [semantic] I live in Sligo (importance=0.57)
        $ add user ana event 记住：周五交房租
        #3 [episodic] 记住：周五交房租 (importance=0.66)
        $ add session ana short draft --json reply
        #4 [working] draft --json reply (importance=0.59)
        $ supersede user ana 1 I live in Cobh
        #1 -> #5 已取代，新记忆: I live in Cobh
        $ supersede user ana 3 周六交房租
        #3 -> #6 已取代，新记忆: 周六交房租
        $ list user ana
        #2 [semantic] I live in Sligo (imp=0.57)
        #5 [semantic] I live in Cobh (imp=0.57)
        #6 [episodic] 周六交房租 (imp=0.52)
        $ stats user ana
        working=0 episodic=1 semantic=2 superseded=2 total=5
        $ recall user ana Cork
        （没有命中）
        $ recall user ana draft
        （没有命中）
        $ forget 5
        已删除 #5
        $ add user ana fact I live in Sligo
        #7 [semantic] I live in Sligo (importance=0.57)
        $ consolidate user ana
        语义去重合并 1 条
        $ consolidate user ana 0.5
        语义去重合并 0 条
        $ list user ana semantic
        #7 [semantic] I live in Sligo (imp=0.57)
        $ prune
        清理过期记忆 0 条
        $ graph stats
        实体 0 | 有效边 0 | 失效边 0 | 社区 0 | 最大社区 0
        $ --version
        agent-memory 0.1.1",
    );
    assert!(!user.store.raw_contents().contains("cobh"));
    assert_eq!(user.found("Sligo")[0], "I live in Sligo");
    let hit = run(&user, "recall user ana 什么时候交房租");
    assert!(
        hit.starts_with("1. score=0.")
            && hit.ends_with(" rec=1.00 imp=0.52) #6 [episodic] 周六交房租\n"),
        "{hit}"
    );
    let (score, relevance): (f64, f64) =
        (hit[9..14].parse().unwrap(), hit[20..24].parse().unwrap());
    assert!(
        (score - (0.33 + 0.44 * relevance + 0.23 * 0.525)).abs() < 0.004,
        "{hit}"
    );
}

#[test]
fn the_graph_is_shared_by_all_scopes() {
    assert_session(
        &User::new(),
        "$ graph add Ana lives_in Cork
        #1 Ana -lives_in-> Cork
        $ graph add Ana lives_in Cork
        #1 Ana -lives_in-> Cork
        $ graph add Sligo part_of Ireland
        #2 Sligo -part_of-> Ireland
        $ graph replace Ana lives_in Sligo
        #3 Ana -lives_in-> Sligo
        $ graph add Annie plays oboe
        #4 Annie -plays-> oboe
        $ graph neighbors Ana
        #3 Ana -lives_in-> Sligo
        $ graph neighbors Nobody 99
        （没有相关关系）
        $ graph path Ana Ireland
        1. Ana -lives_in-> Sligo  =>  Sligo -part_of-> Ireland (2 跳)
        $ graph path Ireland Ana
        （3 跳内无路径）
        $ graph communities
        社区1 (3 个实体): Ana, Ireland, Sligo
        社区2 (2 个实体): Annie, oboe
        $ graph merge Ana Annie
        已把 'Annie' 合并进 'Ana'，受影响边 1 条
        $ graph edges --all
        #1 Ana -lives_in-> Cork conf=1.00 [已失效]
        #2 Sligo -part_of-> Ireland conf=1.00
        #3 Ana -lives_in-> Sligo conf=1.00
        #4 Ana -plays-> oboe conf=1.00
        $ graph entities
        #1 Ana (mentions=3)
        #2 Cork (mentions=1)
        #3 Sligo (mentions=2)
        #4 Ireland (mentions=1)
        #6 oboe (mentions=1)
        $ graph stats
        实体 5 | 有效边 3 | 失效边 1 | 社区 1 | 最大社区 4",
    );
}

#[test]
fn working_memory_keeps_its_cap() {
    let user = User::new().with("HEIRLOOM_WORKING_CAP", "2");
    ["one", "two", "three"]
        .iter()
        .for_each(|word| drop(run(&user, &format!("add agent a work {word}"))));
    assert_eq!(
        run(&user, "list agent a"),
        "#2 [working] two (imp=0.51)\n#3 [working] three (imp=0.52)\n"
    );
}

#[test]
fn mistakes_exit_with_one() {
    let user = User::new();
    run(&user, "add user ana fact The loft is insulated");
    let mistakes = "add team a fact x,add user a opinion x,add user a fact,forget 9,forget one,supersede user bo 1 x,\
        consolidate user ana high,graph neighbors a 0,graph path a b x,graph,graph fly,stats user --db";
    for line in mistakes.split(',') {
        let ran = user.run(
            &["as", "agent-memory"]
                .into_iter()
                .chain(line.split(' '))
                .collect::<Vec<_>>(),
        );
        assert!(
            ran.code == 1 && ran.stderr.starts_with("错误: ") && ran.stdout.is_empty(),
            "{line}: {}",
            ran.stderr
        );
    }
    assert_eq!(user.run(&["as", "agent-memory", "fly"]).code, 1);
    assert!(
        run(&user, "help").contains("graph merge")
            && run(&user, "-d :memory: demo").contains("(2 跳)")
    );
    assert!(!user.home().join(":memory:").exists());
}

#[cfg(unix)]
#[test]
fn a_link_by_its_name_takes_its_arguments() {
    let user = User::new();
    let link = user.home().join("agent-memory");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_heirloom"), &link).unwrap();
    for (variable, flags, file) in [
        ("", "", "agent-memory.db"),
        ("a.db", "", "a.db"),
        ("a.db", "-d b.db", "b.db"),
        ("", "--db=c.db", "c.db"),
    ] {
        let mut command = std::process::Command::new(&link);
        command
            .env_clear()
            .envs([("HEIRLOOM_MODEL", "none"), ("AGENT_MEMORY_DB", variable)])
            .env("HOME", user.home());
        let output = command
            .current_dir(user.home())
            .args(format!("add user {flags} a fact tea").split_whitespace())
            .output()
            .unwrap();
        assert!(
            output.stdout.starts_with(b"#1 [semantic] tea ") && user.home().join(file).exists(),
            "{output:?}"
        );
    }
}
