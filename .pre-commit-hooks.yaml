# No file names are passed: pre-commit leaves out deleted files, and deleting a frozen record is an error.
- id: warmstart-check
  name: warmstart check
  description: Check documents, frozen records, drift, routers, tasks and issues.
  entry: warmstart check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
