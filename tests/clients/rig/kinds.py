"""The clients that the rig can drive."""

from tests.clients.rig.claude import Claude
from tests.clients.rig.others import Codex, Copilot, Gemini, OpenCode

CLIENTS = {kind.name: kind for kind in (Claude, Codex, Gemini, Copilot, OpenCode)}
