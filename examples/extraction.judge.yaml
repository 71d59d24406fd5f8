# Invoices as JSON. A schema checks the form, and the judge checks the values.
# The rows were written by a model, and are model-labelled: label_reason explains each label.

promptVersion: 2

# A row that fails a check scores 0, and costs no call.
checks:
  - jsonSchema:
      type: object
      required: [invoice, total, currency, due]
      additionalProperties: false
      properties:
        invoice: { type: string }
        total: { type: number }
        currency: { enum: [USD, EUR, GBP] }
        due: { type: [string, "null"], pattern: '^\d{4}-\d{2}-\d{2}$' }

criteria:
  - name: correctness
    description: Every value equals the reference's. The order of the keys does not matter.
    levels:
      1: Any value is wrong or made up.
      10: Every value is right.
