"""Whatever stops the explorer, it says so and gives what it has."""

from dataclasses import replace

import pytest

from file_search import Attachment, FileSearchError
from file_search.explorer import Explorer, budget
from tests.explorer.scripted import (
    ANSWER,
    FAILURES,
    NEW_CAP,
    OLD_CAP,
    Turn,
    answer,
    call,
    cite,
    http_error,
    kinds,
)

LOG = Attachment("log.txt", "an ordinary line of the log\n" * 2_000)
FROM_LOG = answer("Ordinary.", cite("log.txt", 1, "an ordinary line"))


def test_model_that_never_answers_leaves_search_hits_marked_as_unjudged(explore, model):
    result, steps = explore(*[call("list_files")] * 9, question="hotel stays", max_turns=3)
    assert (kinds(steps), len(model.requests)) == (["call", "call", "limit"], 3)
    assert (result.answer, result.found, result.stopped) == ("No answer was reached.", False, "max_turns")
    hit = result.evidence[0]
    assert (hit.file, hit.line_number) == ("travel.md", 22)
    assert "no model has judged" in hit.claim
    assert (result.verdict, hit.verified, hit.judged) == ("unfinished", False, False)


ABSENT = answer("Not said.", found=False)


@pytest.mark.parametrize(
    ("script", "limits", "verdict", "cause", "said"),
    [
        ([answer(ANSWER, NEW_CAP)], {}, "answered", None, ""),
        ([answer("€500.")] * 3, {}, "unsupported", None, "No verified citation"),
        ([Turn(text="It is €500.")] * 3, {}, "unsupported", None, "No verified citation"),
        ([call("grep_files", pattern="pets"), ABSENT], {}, "not_in_files", None, ""),
        ([call("grep_files", pattern="pets"), ABSENT], {"max_turns": 2}, "unfinished", None, "max_turns"),
        ([ABSENT] * 3, {}, "unfinished", None, "without searching"),
        ([call("list_files"), http_error(401)], {}, "unfinished", "key_refused", "refused the API key"),
        ([call("list_files"), http_error(400, "Broken")], {}, "unfinished", "server_error", "400: Broken"),
    ],
)
def test_verdict_tells_absent_from_unfinished_and_names_the_cause(
    explore, script, limits, verdict, cause, said
):
    result, _ = explore(*script, **limits)
    assert (result.verdict, result.cause) == (verdict, cause)
    assert said in result.message if said else result.message is None


def test_rejected_answer_is_kept_when_no_better_one_comes(explore):
    first = answer(ANSWER, OLD_CAP, NEW_CAP | {"line_number": 1})
    result, _ = explore(first, call("list_files"), max_turns=2)
    assert (result.answer, result.stopped) == (ANSWER, "max_turns")
    assert [evidence.verified for evidence in result.evidence] == [True, False]


def test_token_limit_leaves_room_for_an_answer(explore, model):
    costly = [replace(call("grep_files", pattern="zebra"), tokens=(count, 100)) for count in (8_000, 8_200)]
    result, steps = explore(*costly, replace(answer(ANSWER, NEW_CAP), tokens=(9_000, 100)), max_tokens=30_000)
    assert (kinds(steps), model.offered()) == (["call", "call", "limit"], model.offered(0))
    assert (result.answer, result.stopped) == (ANSWER, "max_tokens")
    assert "30,000 tokens (max_tokens)" in result.message


def test_result_that_would_pass_the_token_limit_is_dropped_and_the_model_told(explore, model):
    reads = Turn([("read_file", {"file": "log.txt"}), ("read_file", {"file": "log.txt", "end_line": 1})])
    result, _ = explore(reads, FROM_LOG, files=LOG, max_tokens=9_000)
    long, short = model.results()
    assert "dropped" in long["message"]
    assert (short["end_line"], result.stopped, result.found) == (1, "max_tokens", True)


def test_token_limit_too_low_for_one_request_sends_none(explore, model):
    result, _ = explore(max_tokens=500)
    assert (model.requests, result.stopped, result.found) == ([], "max_tokens", False)


def test_token_limit_holds_when_the_server_counts_none(explore):
    result, _ = explore(*[replace(call("list_files"), tokens=(0, 0))] * 20, max_tokens=20_000)
    assert result.stopped == "max_tokens"
    assert 10_000 < result.usage.input_tokens + result.usage.output_tokens <= 20_000


def test_time_limit_leaves_room_for_an_answer(explore, model, monkeypatch):
    monkeypatch.setattr(budget, "monotonic", lambda: 125.0 * len(model.requests))
    result, steps = explore(call("list_files"), call("list_files"), answer(ANSWER, NEW_CAP))
    assert (kinds(steps), model.offered()) == (["call", "call", "limit"], model.offered(0))
    assert (result.answer, result.stopped) == (ANSWER, "timeout_seconds")


def test_model_that_hangs_is_left_at_the_time_limit(explore):
    result, _ = explore(Turn(hangs=True), question="hotel", timeout_seconds=0.5)
    assert (result.found, result.stopped) == (False, "timeout_seconds")
    assert "0.5 seconds (timeout_seconds)" in result.message
    assert (result.verdict, result.cause) == ("unfinished", "no_reply")
    assert result.evidence


@pytest.mark.parametrize("status", [429, 500, 503])
def test_passing_failure_is_retried_and_costs_no_turn(explore, status):
    result, steps = explore(http_error(status), http_error(status), answer(ANSWER, NEW_CAP))
    assert (kinds(steps), result.usage.turns, result.stopped) == (["retry", "retry"], 1, None)


def test_retries_run_out(explore, model):
    result, steps = explore(call("list_files"), *[http_error(429, "Slow down")] * 9)
    assert kinds(steps) == ["call"] + ["retry"] * 5
    assert (result.stopped, result.message) == ("model_error", "The model's server replied 429: Slow down.")


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (http_error(429, retry_after="3600"), "replied 429"),
        (http_error(429, "No credit left.", "insufficient_quota"), "No credit left"),
        (http_error(404, "No such model.", "model_not_found"), "404: No such model"),
        (http_error(401, "Wrong key: dummy", "invalid_api_key"), r"refused the API key\.$"),
        (Turn(error={"hello": "I am some other service"}), "could not be used"),
    ],
)
def test_failure_that_waiting_cannot_mend_is_raised_at_once(explore, model, failure, message):
    with pytest.raises(FileSearchError, match=message) as caught:
        explore(*[failure] * 3)
    assert (caught.value.code, len(model.requests)) == ("model_error", 1)


@pytest.mark.parametrize(("script", "cause", "said"), FAILURES.values(), ids=FAILURES)
def test_true_cause_is_named(explore, script, cause, said):
    result, _ = explore(call("list_files"), *script)
    assert (result.verdict, result.cause) == ("unfinished", cause)
    assert said in result.message


def test_model_that_meets_the_token_cap_once_may_still_answer(explore):
    result, _ = explore(Turn(finish_reason="length"), answer(ANSWER, NEW_CAP))
    assert (result.verdict, result.cause) == ("answered", None)


def test_hang_after_a_retry_is_not_blamed_on_the_first_failure(explore):
    result, steps = explore(http_error(429), Turn(hangs=True), timeout_seconds=2)
    assert (kinds(steps), result.cause) == (["retry"], "no_reply")


def test_server_that_was_never_reached_is_tried_twice(explore, model):
    with pytest.raises(FileSearchError, match="could not be reached"):
        explore(*[Turn(drops=True)] * 5)
    assert len(model.requests) == 2


def test_full_context_drops_the_longest_result_and_goes_on(explore, model):
    full = http_error(400, "This model's maximum context length is 8192 tokens.", "context_length_exceeded")
    result, steps = explore(call("read_file", file="log.txt"), full, FROM_LOG, files=LOG)
    assert (kinds(steps), result.found, result.stopped) == (["call", "retry"], True, None)
    assert "dropped" in model.results()[0]["message"]


def test_prompt_that_fits_is_not_taken_for_cut(explore, model):
    model.context_tokens = 128_000
    reads = [call("read_file", file="log.txt"), call("list_files"), Turn(text="Hm.")]
    result, steps = explore(*reads, FROM_LOG, files=LOG)
    assert ("retry" in kinds(steps), result.verdict, result.message) == (False, "answered", None)


@pytest.mark.parametrize(("last", "verdict"), [(FROM_LOG, "answered"), (ABSENT, "unfinished")])
def test_reply_to_a_prompt_that_was_cut_in_silence_is_not_used(explore, model, last, verdict):
    model.context_tokens = 4_096
    looks = Turn([("read_file", {"file": "log.txt"}), ("grep_files", {"pattern": "pets"})])
    result, steps = explore(looks, ABSENT, last, files=LOG)
    assert (kinds(steps), result.verdict, result.usage.turns) == (["call", "call", "retry"], verdict, 2)
    assert "dropped" in model.results()[0]["message"]
    assert "OLLAMA_CONTEXT_LENGTH" in result.message


def test_context_that_cannot_hold_the_tools_is_named(explore, model):
    model.context_tokens = 2_048
    result, _ = explore(call("grep_files", pattern="pets"), *[ABSENT] * 3)
    assert (result.verdict, result.cause) == ("unfinished", "context_too_small")


@pytest.mark.parametrize("limit", ["max_turns", "max_tokens", "timeout_seconds"])
@pytest.mark.parametrize("value", [0, -1, "5", float("nan")])
def test_wrong_limit_is_named(model, limit, value):
    with pytest.raises(FileSearchError, match=limit):
        Explorer("openai:scripted", base_url=model.base_url, **{limit: value})


def test_line_that_was_read_past_the_cut_can_be_cited(explore):
    long = Attachment("log.txt", "an ordinary line of the log\n" * 9_000 + "At last, the walrus came.\n")
    search = call("grep_files", pattern="walrus", whole_files=True)
    result, _ = explore(search, answer("It came.", cite("log.txt", 9_001, "the walrus came")), files=long)
    assert (result.verdict, result.evidence[0].column) == ("answered", 10)
