# Small programming tasks. With no reference, the judge scores each answer by itself.
# The rows were written by a model, and are model-labelled: label_reason explains each label.

promptVersion: 2

# Checks are free and run first. A row that fails one scores 0, and costs no call.
checks:
  - notContains: TODO

criteria:
  # Neat code that is wrong must not pass, so this outweighs readability.
  - name: correctness
    description: The code does what was asked for every valid input, and is safe with untrusted input.
    weight: 3
    levels:
      1: Wrong for ordinary input, or open to injection.
      4: Wrong in an edge case.
      10: Right in every case.
  - code readability

instructions: Trace the code on a small input, and on an edge case, before you score it.
