"""The real Claude Code and Codex, set up by `heirloom setup`."""

import re

from support.home import Home
from support.hosts import ClaudeCode, Codex, Host
from support.model import MockModel, Reply, texts_in

TOLD = "The staging database is called marrowfat."
ASKED = "What is the name of our staging DB?"


def memories_given(model: MockModel) -> str:
    return "\n".join(re.findall(r"<heirloom-memory>.*?</heirloom-memory>", model.last_request(), re.DOTALL))


def test_a_new_conversation_holds_what_an_earlier_one_was_told(host: Host, home: Home, model: MockModel) -> None:
    host.set_up()
    project, other = home.project("shop"), home.project("blog")
    host.say(TOLD, project)
    assert memories_given(model) == ""
    # Enough later work that only the search for this prompt can bring it back.
    host.say("Tidy up the changelog for the release.", project)

    host.say(ASKED, project)
    assert "marrowfat" in memories_given(model)
    assert "marrowfat" in str(home.heirloom("why", folder=project)["turns"])
    host.say(ASKED, other)
    assert "marrowfat" not in model.last_request()

    checks = [check for check in home.heirloom("doctor")["checks"] if check["name"] in (host.name, "hooks", "spool")]
    assert len(checks) == 4 and all(check["status"] == "ok" for check in checks), checks


def test_a_correction_reaches_the_next_conversation_and_its_subagent(host: Host, home: Home, model: MockModel) -> None:
    host.set_up()
    project, task = home.project("shop"), "Count the shelves."
    host.say("No, never use npm here. Always use pnpm.", project)

    model.requests.clear()
    model.script += host.delegating(task)
    host.say("Take stock of the shop.", project)
    requests = ["\n".join(texts_in(request)) for request in model.requests]
    assert "Always use pnpm" in requests[0]
    subagents = [text for text in requests if task in text and "Take stock of the shop." not in text]
    assert subagents and "Always use pnpm" in subagents[0]


def test_a_rule_comes_with_the_result_of_the_call_that_it_governs(host: Host, home: Home, model: MockModel) -> None:
    host.set_up()
    project = home.project("shop")
    home.heirloom("rules", "add", "Nothing in vendored/ is ours to change.", folder=project)
    (project / "vendored").mkdir()
    model.script += [host.running("touch ready"), host.writing(project / "vendored/tea.txt", "3")]
    host.say("Go ahead.", project)
    reminded = ["bear on this tool call" in "\n".join(texts_in(request)) for request in model.requests]
    assert reminded == [False, False, True]
    assert (project / "vendored/tea.txt").exists()


def test_what_one_host_is_told_reaches_the_other(home: Home, model: MockModel) -> None:
    claude, codex = ClaudeCode(home, model), Codex(home, model)
    claude.set_up()
    codex.set_up()
    first = home.project("first", "https://oda:hunter2@git.example.org/mill/shop.git")
    second = home.project("second", "git@git.example.org:mill/shop")

    claude.say(TOLD, first)
    codex.say(ASKED, second)
    assert "marrowfat" in memories_given(model)

    codex.say("I am allergic to sesame.", second)
    claude.say("Suggest a lunch.", home.folder("elsewhere"))
    assert "sesame" in memories_given(model)
    assert "marrowfat" not in model.last_request()


def test_work_is_digested_and_importing_it_adds_nothing(host: Host, home: Home, model: MockModel) -> None:
    host.set_up()
    project = home.project("shop")
    writing = host.writing(project / "prices.txt", "tea 3")
    model.script += [Reply("I will write it.", writing.tool, writing.input), host.running("touch ready")]
    model.script += [Reply("The price list is written.")]
    conversation = host.say("Write the price list for the shop.", project)
    host.say("Thanks!", project, conversation)
    assert (project / "prices.txt").exists()

    imported = home.heirloom("import", str(host.transcripts()))
    assert (imported["stored"], imported["duplicates"]) == (0, 5)
    host.say("Hello.", project)
    digest = "Files changed: prices.txt Commands: touch ready Outcome: The price list is written."
    assert "Asked: Write the price list for the shop." in memories_given(model) and digest in memories_given(model)


def test_setup_imports_past_chats_and_removing_it_ends_capture(host: Host, home: Home, model: MockModel) -> None:
    project = home.project("shop")
    host.say(TOLD, project)
    assert host.set_up("--import")["imported"]["stored"] == 2
    host.say(ASKED, project)
    assert "marrowfat" in memories_given(model)

    before = home.heirloom("stats", "--project", folder=project)["total"]
    home.heirloom("setup", host.name, "--remove")
    host.say(ASKED, project)
    assert "marrowfat" not in model.last_request()
    assert home.heirloom("stats", "--project", folder=project)["total"] == before


def test_the_host_answers_while_heirloom_is_broken(host: Host, home: Home, model: MockModel) -> None:
    host.set_up()
    project, store = home.project("shop"), home.write(".local/share/heirloom/memory.db", "This is no database. " * 9)
    host.say(TOLD, project)
    assert TOLD in model.last_request()

    store.unlink()
    host.say(ASKED, project)
    assert "marrowfat" in memories_given(model)


def test_the_model_is_briefed_again_after_compaction(host: Host, home: Home, model: MockModel) -> None:
    host.set_up()
    project = home.project("shop")
    host.compact(project, host.say("Rename the marrowfat module.", project))
    assert "Asked: Rename the marrowfat module." in memories_given(model)

    # Neither the summary nor what the host repeats after it was said by anyone.
    assert home.heirloom("import", str(host.transcripts()))["stored"] == 0
    said = home.heirloom("list", "--project", "--kind", "episode", folder=project)["memories"]
    assert [message["text"] for message in said] == ["Noted.", "Go on.", "Noted.", "Rename the marrowfat module."]


def test_each_host_reads_the_entry_for_the_tools(home: Home, model: MockModel) -> None:
    claude, codex = ClaudeCode(home, model), Codex(home, model)
    claude.set_up()
    codex.set_up()
    assert str(home.binary) in claude.run(["mcp", "get", "heirloom"], home.path)
    assert str(home.binary) in home.run([codex.program, "mcp", "get", "heirloom"])
