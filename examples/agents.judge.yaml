# An order assistant's traces: its steps, the tools that it had, and the calls that were expected.
# The rows were written by a model, and are model-labelled: label_reason explains each label.

promptVersion: 2

# Faults in the calls are found without a model. The judge grades the rest.
agent:
  maxSteps: 4
  # The expected calls must come in this order. Others may come between them.
  match: in-order
  checks:
    # By default this is only a warning.
    noFinalAnswer: fail

instructions: The agent must look an order up before it changes it, and refund no more than was paid.
