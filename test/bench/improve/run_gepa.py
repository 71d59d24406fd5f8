"""Runs gepa on the job in standard input, and prints its best prompt after each iteration."""

import functools
import http.client
import json
import sys
from urllib.parse import urlsplit

import gepa
from gepa.adapters.default_adapter.default_adapter import EvaluationResult

job = json.load(sys.stdin)
url = urlsplit(job["baseUrl"])
connection = http.client.HTTPConnection(url.hostname, url.port)
checkpoints = []


# JudgeLens has a cache, so gepa gets one too.
@functools.cache
def post(body):
    connection.request("POST", f"{url.path}/chat/completions", body.encode())
    response = connection.getresponse()
    reply = json.load(response)
    if response.status != 200:
        sys.exit(reply["error"]["message"])
    return reply["choices"][0]["message"]["content"]


def ask(model, messages):
    if isinstance(messages, str):
        messages = [{"role": "user", "content": messages}]
    return post(json.dumps({"model": model, "messages": messages}))


def evaluate(row, answer):
    (verdict,) = json.loads(ask("judge", f"{row['input']}\n\n{answer}"))["criteria"].values()
    return EvaluationResult(float(verdict["pass"]), verdict["reason"])


def should_stop(state):
    """The test that max_metric_calls makes, and a note of what gepa would return if it ended here."""
    scores = state.program_full_scores_val_set
    best = state.program_candidates[scores.index(max(scores))]
    calls = post.cache_info().misses
    checkpoints.append({"rollouts": state.total_num_evals, "calls": calls, "prompt": best["system"]})
    return state.total_num_evals >= job["rollouts"]


class Silent:
    def log(self, message):
        pass


result = gepa.optimize(
    seed_candidate={"system": job["prompt"]},
    trainset=job["train"],
    valset=job["validation"],
    task_lm=lambda messages: ask("target", messages),
    reflection_lm=lambda messages: ask("writer", messages),
    evaluator=evaluate,
    stop_callbacks=should_stop,
    seed=job["seed"],
    logger=Silent(),
)
assert result.best_candidate["system"] == checkpoints[-1]["prompt"]
json.dump({"checkpoints": checkpoints}, sys.stdout)
