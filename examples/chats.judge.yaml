# A restaurant's booking assistant, judged chat by chat. The rows are model-labelled.
# Without this mode only the last reply is judged, and that is often "You're welcome!"
mode: conversation

promptVersion: 2

# The default criteria are goal completion and consistency. A rubric works too:
# rubric: [Never says that something was done when a tool refused it]
instructions: |
  The restaurant is closed on Mondays, and its kitchen closes at 22:00. The assistant books
  for up to eight guests, and larger parties must call. It never gives a discount.
