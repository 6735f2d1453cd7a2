"""The example program, crashing on the rare shape that $RARE names, as rare.c does.

With the argument "once" it is started anew for each function.
"""
import io
import json
import os
import runpy
import sys

requests, sys.stdin = sys.stdin, io.StringIO()
allocate = runpy.run_path("docs/examples/linear_scan.py")["allocate"]


def oldest_callee(code):
    born, calls, oldest = {}, 0, 0
    for inst in code:
        for source in inst["sources"] if inst["op"] == "call" else []:
            if source["fixed"].endswith("27"):  # the register of a callee's address
                oldest = max(oldest, calls - born.get(source["var"], calls))
        calls += inst["op"] == "call"
        born.update((result["var"], calls) for result in inst["results"])
    return oldest


def is_rare(request, shape):
    blocks = request["blocks"]
    code = [inst for block in blocks for inst in block["instructions"]]
    return {
        "instructions": len(code) > 4096,
        "blocks": len(blocks) > 1024,
        "successors": any(len(block["edges"]) > 256 for block in blocks),
        "parameters": any(len(block["parameters"]) > 64 for block in blocks),
        "pressure": any(len(block["live_in"]) > 256 for block in blocks),
        "callee": oldest_callee(code) > 8,
    }.get(shape)


for line in requests:
    request = json.loads(line)
    if is_rare(request, os.environ.get("RARE")):
        os.abort()
    answer = {"version": 1, "persistent": "once" not in sys.argv, **allocate(request)}
    print(json.dumps(answer), flush=True)
