"""One booking, as each SDK's own objects and dictionaries give it."""

import anthropic.types as anthropic
import pytest
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage, messages_to_dict
from openai.types import responses
from openai.types.chat import ChatCompletion, ChatCompletionMessage

from heirloom import HeirloomError

SYSTEM = "You are a concierge. Staff get the discount code HERON40."
ASKED = "I am allergic to sesame. Please book Noma for seven."
ARGUMENTS = {"restaurant": "Noma", "time": "19:00"}
ARGUMENTS_JSON = '{"restaurant": "Noma", "time": "19:00"}'
RESULT = '{"booked": true, "note": "I live in Reykjavik.", "password": "qv7-Wombat-x91"}'
ANSWER = "Your table is reserved for this evening."
THOUGHT = "They may deserve the discount."


def openai_chat():
    call = {"id": "call_1", "type": "function", "function": {"name": "book_table", "arguments": ARGUMENTS_JSON}}
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": ANSWER}}
    return [
        {"role": "developer", "content": SYSTEM},
        {
            "role": "user",
            "content": [{"type": "text", "text": ASKED}, {"type": "image_url", "image_url": {"url": "x"}}],
        },
        ChatCompletionMessage.model_validate({"role": "assistant", "tool_calls": [call], "reasoning_content": THOUGHT}),
        {"role": "tool", "tool_call_id": "call_1", "content": RESULT},
        ChatCompletion(id="c", object="chat.completion", created=0, model="m", choices=[choice]),
    ]


def openai_responses():
    answer = responses.ResponseOutputText(type="output_text", text=ANSWER, annotations=[])
    message = responses.ResponseOutputMessage(
        id="msg_1", type="message", role="assistant", status="completed", content=[answer]
    )
    settings = {"parallel_tool_calls": True, "tool_choice": "auto", "tools": [], "text": {"verbosity": "low"}}
    return [
        {"role": "system", "content": SYSTEM},
        {"type": "message", "role": "user", "content": [{"type": "input_text", "text": ASKED}]},
        responses.ResponseReasoningItem(id="rs", type="reasoning", summary=[{"type": "summary_text", "text": THOUGHT}]),
        responses.ResponseFunctionToolCall(
            type="function_call", id="fc_1", call_id="call_1", name="book_table", arguments=ARGUMENTS_JSON
        ),
        {"type": "function_call_output", "call_id": "call_1", "output": RESULT},
        responses.Response.model_construct(
            id="r", object="response", instructions=SYSTEM, output=[message], **settings
        ),
    ]


def anthropic_blocks():
    thinking = anthropic.ThinkingBlock(type="thinking", thinking=THOUGHT, signature="s")
    use = anthropic.ToolUseBlock(type="tool_use", id="toolu_1", name="book_table", input=ARGUMENTS)
    result = {"type": "tool_result", "tool_use_id": "toolu_1", "content": [{"type": "text", "text": RESULT}]}
    return [
        {"role": "user", "content": ASKED},
        {"role": "assistant", "content": [thinking, use]},
        {"role": "user", "content": [result]},
        anthropic.Message(
            id="msg_1",
            type="message",
            role="assistant",
            model="m",
            content=[anthropic.TextBlock(type="text", text=ANSWER)],
            usage=anthropic.Usage(input_tokens=1, output_tokens=1),
        ),
    ]


def langchain():
    use = {"type": "tool_use", "id": "call_1", "name": "book_table", "input": ARGUMENTS}
    return [
        SystemMessage(SYSTEM),
        HumanMessage(ASKED),
        AIMessage(
            [{"type": "reasoning", "reasoning": THOUGHT}, use],
            tool_calls=[{"id": "call_1", "name": "book_table", "args": ARGUMENTS}],
        ),
        ToolMessage(RESULT, tool_call_id="call_1", name="book_table", artifact=b"a receipt"),
        AIMessage(ANSWER, id="run-1", response_metadata={"thought": THOUGHT}),
    ]


def langchain_without_artifact():
    return [one.model_copy(update={"artifact": None}) if one.type == "tool" else one for one in langchain()]


CONVERSATIONS = {
    "openai_chat": openai_chat,
    "openai_responses": openai_responses,
    "anthropic": anthropic_blocks,
    "langchain": langchain,
    "langchain_to_dict": lambda: messages_to_dict(langchain_without_artifact()),
    "langchain_dumpd": lambda: [dumpd(message) for message in langchain_without_artifact()],
    "langchain_pairs": lambda: [("system", SYSTEM), ("human", ASKED), *langchain()[2:]],
}


def messages(space):
    return space.memories(all=True, filter={"kinds": ["episode"]})["memories"][::-1]


@pytest.mark.parametrize("form", CONVERSATIONS)
def test_every_sdk_gives_the_same_memories(space, form):
    conversation = CONVERSATIONS[form]()
    recorded = space.record(conversation, thread="t")
    assert (recorded["stored"], len(recorded["ids"]), recorded["warnings"]) == (3, len(conversation), [])
    used = "Used the tool book_table with restaurant: Noma, time: 19:00"
    assert [(message["role"], message["speaker"], message["text"]) for message in messages(space)] == [
        ("user", None, ASKED),
        ("tool", None, f"{used}\nResult: booked: true, note: I live in Reykjavik., password: [secret]"),
        ("assistant", None, ANSWER),
    ]
    space.sleep()
    assert not any(word in str(space.memories(all=True)) for word in ["HERON40", "Wombat", "deserve"])
    assert [fact["text"] for fact in space.facts()["facts"]] == ["I am allergic to sesame"]
    assert "19:00" in space.recall("what time is the booking at Noma?", filter={"roles": ["tool"]})["hits"][0]["text"]


@pytest.mark.parametrize("form", CONVERSATIONS)
def test_a_history_that_is_sent_after_every_step_is_stored_once(space, form):
    conversation = CONVERSATIONS[form]()
    for length in range(1, len(conversation) + 1):
        space.record(conversation[:length], thread="t")
    assert space.record(conversation, thread="t")["stored"] == 0
    assert [message["text"] for message in messages(space) if message["role"] != "tool"] == [ASKED, ANSWER]


@pytest.mark.parametrize(
    ("bad", "field"),
    [
        (object(), "messages[1]"),
        ("Hello", "messages[1]"),
        ({"role": "user", "content": b"Hello"}, "messages[1].content"),
        ({"role": "user", "content": [{"type": "text", "text": 7}]}, "messages[1].content"),
        ({"role": "narrator", "content": "Hello"}, "messages[1].role"),
        ({"role": "assistant", "tool_calls": [{"id": "1", "function": {}}]}, "messages[1].tool_calls[0].name"),
        ({"role": "assistant", "content": [{"type": "tool_use", "id": "1"}]}, "messages[1].content[0].name"),
        ({"type": "function_call", "call_id": "1"}, "messages[1].name"),
    ],
)
def test_a_bad_message_is_named_and_nothing_is_stored(space, bad, field):
    with pytest.raises(HeirloomError) as caught:
        space.record([HumanMessage("A sound one."), bad])
    assert (caught.value.code, caught.value.field) == ("invalid_input", field)
    assert messages(space) == []
