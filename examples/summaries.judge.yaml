# Two summaries of each text. output_a and output_b make this pairwise, with B as the candidate.
# The rows were written by a model, and are model-labelled: label_reason explains each label.

promptVersion: 2

# Each pair is judged in both orders, which shows a judge that favours one position.
criteria:
  - name: faithfulness
    description: The summary says nothing that the text does not, and keeps its figures and caveats.
    weight: 2
  - name: coverage
    description: The summary has what a reader most needs, such as the decision, the cause or the date.
  - conciseness
