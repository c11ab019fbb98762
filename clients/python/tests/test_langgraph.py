import asyncio
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from langgraph.store.base import GetOp, InvalidNamespaceError, PutOp, SearchOp
from langgraph.store.memory import InMemoryStore

from heirloom import HeirloomError
from heirloom.langgraph import HeirloomStore

NAMESPACES = [("a",), ("a", "b"), ("a", "b", "c"), ("a", "bc"), ("ab",), ("x", "b"), ("A", 'q",\\ 家')]
FILTERS = [None, {"n": 1}, {"n": {"$gte": 1, "$lt": 3}}, {"n": {"$ne": 2}}, {"deep": {"odd": True}}, {"list": [1, "x"]}]


@pytest.fixture
def store(space):
    return HeirloomStore(space)


def keys(items):
    return [item.key for item in items]


@pytest.mark.parametrize("seed", range(2))
def test_it_answers_as_langgraphs_own_store_does(store, seed):
    chance, reference = random.Random(seed), InMemoryStore()

    def everything(one, prefix, filter):
        items = one.search(prefix, filter=filter, limit=100)
        return {(item.namespace, item.key): item.value for item in items}, len(items)

    for _ in range(30):
        namespace, key, n = chance.choice(NAMESPACES), chance.choice(["k", "K", ""]), chance.randrange(4)
        value = chance.choice([None, *[{"n": n, "deep": {"odd": n % 2 == 1, "more": None}, "list": [n, "x"]}] * 3])
        for one in (store, reference):
            one.batch([PutOp(namespace, key, value)])
        assert getattr(store.get(namespace, key), "value", None) == value
        prefix, filter = chance.choice(NAMESPACES)[: chance.randrange(3)], chance.choice(FILTERS)
        assert everything(store, prefix, filter) == everything(reference, prefix, filter)

    # That store goes on listing a namespace that has become empty.
    filled = InMemoryStore()
    filled.batch([PutOp(item.namespace, item.key, item.value) for item in reference.search((), limit=100)])
    for asked in [{}, {"prefix": ("a", "*")}, {"suffix": ("b",)}, {"max_depth": 1}, {"limit": 2, "offset": 1}]:
        assert store.list_namespaces(**asked) == filled.list_namespaces(**asked)


@pytest.mark.parametrize("value", [{}, {"text": " "}, {"a": "x\0y", "b": [None, 0.1, 2**63 - 1], "家": {"": "\n"}}])
def test_any_value_and_key_come_back(store, value):
    namespace, key = ("cards", "4111111111111111"), "token=4111111111111111"
    store.put(namespace, key, value)
    [item] = store.search(namespace)
    assert (item.namespace, item.key, item.value) == (namespace, key, value)


def test_items_neither_replace_each_other_nor_fade(store, space):
    for key, text in enumerate(["I work at Norvale", "I now work at Quillon", "I now work at Quillon"]):
        store.put(("ada",), key, {"text": text})
    space.remember("I work at Harbour Mill")
    space.sleep()
    space.prune(below=1, filter={"kinds": ["episode"]})
    assert sorted(keys(store.search((), query="Where do I work?"))) == ["0", "1", "2"]
    assert len(space.facts(all=True)["facts"]) == 1


def test_an_update_keeps_the_time_of_creation_and_drops_the_old_text(store):
    store.put(("ada",), "drink", {"text": "tea"})
    first = store.get(("ada",), "drink")
    for text in ["coffee", "cocoa"]:
        store.put(("ada",), "drink", {"text": text})
    [last] = store.search(("ada",), query="tea")
    assert last.value == {"text": "cocoa"} and last.created_at == first.created_at < last.updated_at


def test_a_query_ranks_by_meaning_and_pages(store, space):
    store.put(("ada",), "food", {"text": "I love pizza and pasta", "kind": "taste"})
    store.put(("ada",), "job", {"text": "I repair pipes", "aside": "hungry for Italian dinner"}, index=["text"])
    store.put(("ada",), "hidden", {"text": "Italian dinner"}, index=False)
    store.put(("ben",), "other", {"text": "Italian dinner"})
    space.sleep()
    found = store.search(("ada",), query="Italian dinner")
    assert found[0].key == "food" and found[0].score > 0
    assert {item.key: item.score for item in found}["hidden"] is None and len(found) == 3
    assert [store.search(("ada",), query="Italian dinner", limit=1, offset=n)[0].key for n in range(3)] == keys(found)
    assert keys(store.search((), query="pipes", filter={"kind": "taste"})) == ["food"]


def test_a_search_reads_past_the_first_page(store, monkeypatch):
    monkeypatch.setattr("heirloom.langgraph.PAGE", 10)
    store.batch([PutOp(("many",), str(n), {"n": n}, index=False) for n in range(25)])
    assert sorted(keys(store.search(("many",), filter={"n": {"$lt": 2}}))) == ["0", "1"]


def test_an_order_leaves_out_what_has_none(store):
    store.batch([PutOp(("a",), "dated", {"day": "2026-03-01"}), PutOp(("a",), "undated", {})])
    assert keys(store.search(("a",), filter={"day": {"$gt": "2026-01-01"}})) == ["dated"]


def test_a_batch_reads_first_and_its_last_write_wins(store):
    ops = [PutOp(("a",), "k", {"n": 1}), GetOp(("a",), "k"), PutOp(("a",), "k", {"n": 2}), SearchOp(("a",))]
    assert asyncio.run(store.abatch(iter(ops))) == [None, None, None, []]
    assert asyncio.run(store.aget(("a",), "k")).value == {"n": 2}


def test_writers_that_overlap_leave_one_version(store, space):
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(lambda n: store.put(("a",), "k", {"n": n}), range(24)))
    assert len(space.memories()["memories"]) == 1


@pytest.mark.parametrize("index", [None, ["login.password"]])
def test_a_secret_is_masked_with_a_warning(store, space, index):
    with pytest.warns(UserWarning, match="masked secret"):
        store.put(("a",), "k", {"login": {"password": "Tr0ub4dor-x91"}}, index=index)
    assert "Tr0ub4dor" not in str(space.memories(all=True))


def test_what_it_cannot_keep_is_refused_before_any_write(store):
    with pytest.raises(HeirloomError, match="512 bytes"):
        store.batch([PutOp(("a",), "fine", {}), PutOp(("a",), "k" * 600, {})])
    with pytest.raises(NotImplementedError):
        store.batch([PutOp(("a",), "k", {}, ttl=5)])
    with pytest.raises(InvalidNamespaceError):
        store.batch([PutOp(("a.b",), "k", {})])
    assert store.search(()) == [] and store.get(("a",), "k" * 600) is None
