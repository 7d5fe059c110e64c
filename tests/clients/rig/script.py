"""What the scripted model does, and the record of what it was sent."""

from collections import Counter
from dataclasses import dataclass, field

SUMMARY = "SCRIPTED-SUMMARY of the conversation so far."


@dataclass(eq=False)
class Step:
    """One reply of the model: a call of the client's `tool`, or else `text`, which ends the turn.

    `tokens` is the context size that the reply reports; a large one makes the client compact.
    `child` is the script of the subagent that this call starts, which is known by its `child_prompt`.
    """

    tool: str = ""
    arguments: dict | str = ""
    text: str = "Done."
    tokens: int = 100
    namespace: str = ""
    child_prompt: str = ""
    child: tuple = ()


def strings(value):
    """Every string in a request, but for the model's own earlier replies and the tool definitions."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from strings(item)
    elif isinstance(value, dict):
        own = value.get("role") in ("assistant", "model")
        if not own and value.get("type") not in ("function_call", "custom_tool_call"):
            yield from strings([item for key, item in value.items() if key != "tools"])


@dataclass
class Request:
    """One request to the model. `thread` is "main", "subagent", "summary" or "side" (titles and such)."""

    body: dict
    thread: str
    answer: Step

    @property
    def text(self):
        return "\n".join(strings(self.body))


@dataclass
class Transcript:
    """Everything that one client process sent to the model, and how the process ended."""

    requests: list = field(default_factory=list)
    exit_code: int | None = None
    output: str = ""

    def thread(self, name):
        return [request for request in self.requests if request.thread == name]

    @property
    def first(self):
        """What the model knew before it did anything."""
        return self.thread("main")[0].text

    @property
    def last(self):
        return self.thread("main")[-1].text

    @property
    def everything(self):
        return "\n".join(request.text for request in self.requests)

    def after(self, step):
        """What was new to the model after `step`: the tool's result and whatever hooks added."""
        asked = next(request for request in self.requests if request.answer is step)
        thread = self.thread(asked.thread)
        following = thread[[request.answer for request in thread].index(step) + 1]
        new = Counter(strings(following.body)) - Counter(strings(asked.body))
        return "\n".join(new.elements())
