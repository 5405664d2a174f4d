"""Calls the service with google-api-python-client, as Perspective's own samples do. Usage: URL KEY"""

import json
import sys

import httplib2
from googleapiclient import discovery
from googleapiclient.errors import HttpError

url, key = sys.argv[1:]


def client_with(developer_key):
    return discovery.build(
        "commentanalyzer",
        "v1alpha1",
        developerKey=developer_key,
        discoveryServiceUrl=f"{url}/$discovery/rest?version=v1alpha1",
        static_discovery=False,
        # Given a transport, the library looks for no credentials of its own.
        http=httplib2.Http(proxy_info=None),
    )


def analyze(client, text):
    body = {"comment": {"text": text}, "requestedAttributes": {"TOXICITY": {}}, "clientToken": text}
    return client.comments().analyze(body=body)


def toxicity(reply):
    return reply["attributeScores"]["TOXICITY"]["summaryScore"]["value"]


client = client_with(key)
rude = analyze(client, "you are a worthless idiot").execute()
assert toxicity(rude) > 0.85 > 0.5 > toxicity(analyze(client, "thanks for the help").execute())

try:
    analyze(client, "").execute()
    raise AssertionError("an empty comment was scored")
except HttpError as error:
    assert error.reason == "Comment must be non-empty."
    assert json.loads(error.content)["error"]["details"][0]["errorType"] == "COMMENT_EMPTY"

scores = {"TOXICITY": {"summaryScore": {"value": 0}}}
suggestion = {"comment": {"text": "fine"}, "attributeScores": scores, "clientToken": "c"}
assert client.comments().suggestscore(body=suggestion).execute() == {"clientToken": "c"}

# The largest batch that the library sends, with ids long enough for it to fold their header.
replies = {}
batch = client.new_batch_http_request(lambda id, reply, error: replies.update({id: reply or error}))
texts = {f"{'comment/' * 8}{index}": f"naïve 🙂 remark\n\nnumber {index}" for index in range(997)}
for id, text in {**texts, "rude": rude["clientToken"], "empty": ""}.items():
    batch.add(analyze(client, text), request_id=id)
batch.add(analyze(client_with("wrong"), "hello"), request_id="wrong key")
batch.execute()

assert all(replies[id]["clientToken"] == text for id, text in texts.items())
assert replies["rude"] == rude
assert (replies["empty"].status_code, replies["wrong key"].status_code) == (400, 403)
print(f"google-api-python-client: analyze, errors, suggestscore and a batch of {len(replies)} work")
