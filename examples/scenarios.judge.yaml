# A prompt that is tested in whole chats. The rows were written by a model.
mode: conversation
prompt: scenarios.md
# Name the model to test, here or with --target:
# target: openai:gpt-5.4-mini

promptVersion: 2

# The judge's model plays the user of each scenario, unless you name another:
# simulator: anthropic:claude-haiku-5-5
maxTurns: 4

instructions: |
  The restaurant is closed on Mondays, and its kitchen closes at 22:00. The assistant books
  for up to eight guests, and larger parties must call. It never gives a discount.
