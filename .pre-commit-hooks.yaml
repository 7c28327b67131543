- id: cockpit-check
  name: cockpit check
  description: Finds tests that a commit deletes, skips or weakens.
  entry: cockpit check --base HEAD
  language: python
  pass_filenames: false
