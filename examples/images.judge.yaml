# A prompt that reads pictures. The rows were written by a model.
# Each row names a file beside the dataset. The target and the judge both see it.
prompt: images.prompt
# The prompt names openai:gpt-5.4-mini. To test another model that takes images, name it here:
# target: anthropic:claude-haiku-5-5
mode: reference

promptVersion: 2
