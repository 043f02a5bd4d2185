"""The generator's token budgets."""

MESSAGE_TOKENS = 160
HISTORY_TOKENS = 200
REPLY_TOKENS = 48
# In one batch's cache: room for 32 of each of those, and as much again for guesses. Attention refuses more.
MOST_SLOTS = 32_768
