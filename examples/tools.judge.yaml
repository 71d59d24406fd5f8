# A prompt that calls tools, tested without an agent. The rows were written by a model.
prompt: tools.prompty
# The prompt names openai:gpt-5.4-mini. To test another model, name it here:
# target: anthropic:claude-haiku-5-5

promptVersion: 2

# No tool is run. A call gets the result that its row gives, or else one of these.
toolResults:
  - tool: opening_hours
    arguments: { branch: central }
    result: Monday to Saturday, 9:00 to 18:00
  - tool: opening_hours
    arguments: { branch: harbour }
    result: Tuesday and Friday, 12:00 to 17:00
  - tool: find_book # without arguments, it answers any call
    result: { found: false }

# The most replies for one row. A row that is still calling tools then fails.
maxSteps: 5
