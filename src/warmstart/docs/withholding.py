"""The rule that keeps retired text from agents. Hooks enforce it, and `rule` explains it."""

from warmstart.base.findings import Rule

RETIRED_READ = Rule("guard", "retired-read", "error")
