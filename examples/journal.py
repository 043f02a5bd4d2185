"""A journal that answers each entry: python examples/journal.py "Today I..." """

import sys

from kindword import Responder

reply = Responder().reply(sys.argv[1])
print(f"Mood: {reply.mood}\n\n{reply}")
for line in reply.help:  # whenever this is filled, show it
    print(line)
