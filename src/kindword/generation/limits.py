"""The generator's token budgets."""

MESSAGE_TOKENS = 160
HISTORY_TOKENS = 200
REPLY_TOKENS = 48
# Room for all three and the chat template, and for the few-shot prompts of the benchmarks' peer.
MAX_POSITIONS = 1024
