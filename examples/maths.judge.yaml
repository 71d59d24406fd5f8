# Word problems with one right answer. They need no judge, so a run is free.
# The rows were written by a model, and are model-labelled: label_reason explains each label.

judge: none
metrics: [exactMatch]

# Only the final answer is compared. The row in-words shows what exact match gets wrong.
fields:
  output: response.answer
