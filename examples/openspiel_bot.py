"""A bot for any `openspiel:NAME` game, which plays at random."""

import json
import os
import random
import sys

random.seed(os.environ.get("TESTGAME_SEED"))
greeting = json.loads(input())
print("ready", flush=True)
for line in sys.stdin:
    print(random.choice(json.loads(line)["legal"]), flush=True)
