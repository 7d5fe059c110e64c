"""What the five clients have in common."""

from tests.clients.rig import install, terminal

FAKE_KEY = "not-a-key-the-model-is-scripted"


class Client:
    """One agent client in a sandbox.

    A subclass builds steps in its client's own tools, under shared names, so that one scenario runs on
    all of them: `shell`, `read`, `write`, `edit`, `grep`, `mcp` and `subagent`.
    Paths are relative to the root. `add_server` gives the client an MCP server.
    """

    name = ""
    full_context = 0  # a number of tokens at which the client compacts

    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.program = install.program(self.name)
        self.env = self.configure(sandbox.model.url)

    def configure(self, url):
        """Point the client at the model, in the scratch HOME, and return the variables that it needs."""
        raise NotImplementedError

    def arguments(self, prompt):
        """The command line of a headless session."""
        raise NotImplementedError

    def interactive_arguments(self, prompt):
        """The command line of a session on a terminal that begins with `prompt`."""
        raise NotImplementedError

    def absolute(self, path):
        return str(self.sandbox.repo / path)

    def run(self, *steps, prompt="Carry on.", cwd="", flags=(), env=None):
        """One session, in which the model takes `steps`. Returns its Transcript."""
        argv = [*self.arguments(prompt), *flags]
        return self.session(steps, argv, lambda process: process.communicate("")[0], cwd, env)

    def attend(self, *steps, prompt="Carry on."):
        """A session on a terminal, as when a person watches. It is closed once the script is used up."""
        model = self.sandbox.model
        transcript = model.play(steps)
        argv = [self.program, *self.interactive_arguments(prompt)]
        transcript.output = terminal.watch(self.sandbox, argv, self.env, until=lambda: not model.steps)
        assert not model.steps, f"{self.name} stopped early:\n{transcript.output}"
        return transcript

    def session(self, steps, argv, talk, cwd, env):
        transcript = self.sandbox.model.play(steps)
        with self.sandbox.start([self.program, *argv], cwd, self.env | (env or {})) as process:
            transcript.output = talk(process)
        transcript.exit_code = process.returncode
        assert process.returncode == 0, f"{self.name} exited {process.returncode}:\n{transcript.output}"
        assert not self.sandbox.model.steps, f"{self.name} stopped early:\n{transcript.output}"
        return transcript
