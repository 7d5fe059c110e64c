"""`mcp`, `hook` and `completion`: the commands that other programs run."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from warmstart.base.errors import UsageError
from warmstart.base.messages import say
from warmstart.cli import output


def mcp_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--directory", metavar="DIR", default=".", help="for calls that name none (here)")


def mcp(args: Namespace) -> None:
    """Serve the memory over MCP on stdin and stdout, for a client that has no shell or no hooks.

    The tools are brief, search, why, check, read, task, doc and issue. `warmstart init --mcp` registers it.

      warmstart mcp --directory ~/code/shop
    """
    from warmstart.cli.commands import COMMANDS
    from warmstart.cli.main import run
    from warmstart.mcp.calls import Caller
    from warmstart.mcp.server import serve

    if args.session:
        os.environ["WARMSTART_SESSION"] = args.session
    serve(Caller(run, COMMANDS, os.path.abspath(os.path.expanduser(args.directory))))


def hook_arguments(parser: ArgumentParser) -> None:
    from warmstart.hosts.run import HOSTS

    parser.add_argument("host", choices=HOSTS, metavar="HOST", help=", ".join(HOSTS))


def hook(args: Namespace) -> None:
    """Answer an agent's hook: its payload on stdin, the reply on stdout. It always exits with 0.

    `warmstart init` installs the calls, and `warmstart doctor` tries them. WARMSTART=off silences them.

      warmstart hook claude < payload.json
    """
    # Hooks are dispatched before the command line loads. Only one with `-h` as a value gets this far.
    raise UsageError(say("mcp.hook_usage"))


def completion_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "tcsh", "powershell"))


def completion(args: Namespace) -> None:
    """Print a script that completes commands and options.

    warmstart completion bash > ~/.local/share/bash-completion/completions/warmstart
    warmstart completion zsh > ~/.zfunc/_warmstart
    warmstart completion fish > ~/.config/fish/completions/warmstart.fish
    """
    import shtab

    from warmstart.cli import parsers

    script = shtab.complete(parsers.for_everything(), args.shell)
    if args.json:
        output.as_json({"shell": args.shell, "script": script})
    else:
        output.line(script)
