# Instruction following. Each row brings its own rubric, and some their own checks.
# The rows were written by a model, and are model-labelled: label_reason explains each label.

promptVersion: 2

# What can be counted or matched is a check, which is free. The rest is for the judge.
rubric:
  # This statement is added to those of every row.
  - id: nothing-extra
    text: The answer has no greeting, preamble or offer of more help.
