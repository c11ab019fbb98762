"""The real OpenClaw, set up by `heirloom setup`. It is one test, since the gateway is slow to start."""

from support.home import Home
from support.hosts import ClaudeCode
from support.model import MockModel, Reply
from support.openclaw import OpenClaw, wait_until

OWN = "openclaw:main:owner"
ASKED = "Where do we keep the spare key?"
TURNS = 7


def messages(home: Home, *where: str) -> list[tuple[str, ...]]:
    listed = home.heirloom("list", "--kind", "episode", *where)["memories"]
    return [tuple(message[field] for field in ("thread", "role", "speaker", "text")) for message in listed]


def test_openclaw_remembers_for_the_right_audience_and_tells_other_hosts(home: Home, model: MockModel) -> None:
    def wait_for(word: str, *command: str) -> None:
        wait_until(lambda: word in str(home.heirloom(*command)), word)

    claw = OpenClaw(home, model)
    home.heirloom("setup", "openclaw")
    with claw.gateway():
        claw.say("The spare key is under the quince tree.", "first")
        wait_for("quince", "list", "--space", OWN)
        claw.say("I am allergic to walnuts.", "first")
        wait_for("walnuts", "facts")

        claw.say(ASKED, "second")
        assert "quince" in model.last_request() and "walnuts" in model.last_request()
        offered = {tool["function"]["name"] for tool in model.requests[-1]["tools"]}
        assert {"memory_search", "memory_get", "memory_store", "memory_profile"} <= offered

        for session, is_owners in [("third", True), ("telegram:group:5", False)]:
            model.script.append(Reply(tool="memory_search", input={"query": "spare key"}))
            claw.say(ASKED, session)
            [result] = [message["content"] for message in model.requests[-1]["messages"] if message["role"] == "tool"]
            assert '"results"' in result and ("quince" in result) == is_owners, result
        assert "quince" not in model.last_request() and "walnuts" not in model.last_request()

        claw.send("The oars are in the loft.", "first")
        wait_for("'The oars are in the loft.'", "list", "--space", OWN)
        model.script.append(Reply("Let me look.", "memory_search", {"query": "ferry"}))
        claw.say("The ferry leaves at nine.", "openai-user:kai")
        wait_for("ferry", "list", "--space", "openclaw:main:direct:openai:kai")
        claw.send("/memory store The boat is called Marigold.", "first")
        wait_for("Marigold", "facts", "--space", OWN)

    # What the real gateway wrote holds nothing that the plugin missed, and leads to the same spaces without it.
    again = home.heirloom("setup", "openclaw", "--import")["imported"]
    assert (again["stored"], again["duplicates"]) == (0, 2 * TURNS)
    fresh = ("--db", str(home.path / "fresh.db"))
    assert home.heirloom(*fresh, "import", ".openclaw/agents")["stored"] == 2 * TURNS
    for space in again["spaces"]:
        assert messages(home, "--space", space, *fresh) == messages(home, "--space", space)
    assert "walnuts" in str(home.heirloom(*fresh, "facts"))

    assert "need no change" in claw.run("heirloom", "setup")
    assert "Marigold" in claw.run("heirloom", "search", "boat")
    assert f"Memories in {OWN}" in claw.run("heirloom", "status")
    claw.run("heirloom", "wipe", "--yes")
    assert home.heirloom("stats", "--space", OWN)["total"] == 0

    claude = ClaudeCode(home, model)
    claude.set_up()
    claude.say("Suggest a lunch.", home.project("shop"))
    assert "walnuts" in model.last_request()
