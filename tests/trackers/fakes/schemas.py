"""The vendors' own schemas, loaded once per run. Each loader gives None where its schema is absent."""

import functools
import json
import os
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
SCHEMAS = ROOT.parent / "shared" / "schemas"
GITHUB_PACKAGE = "@octokit/openapi@24.0.0"
GITHUB_FOLDER = ROOT / ".clients" / "github-openapi"
GITHUB_EDITIONS = ("api.github.com", "ghes-3.17")
# Tests redirect HOME, and npm needs its own settings to find a registry.
ENVIRONMENT = dict(os.environ)


@functools.cache
def linear():
    from graphql import build_schema

    path = SCHEMAS / "linear.schema.graphql"
    return (
        build_schema(path.read_text("utf-8"), assume_valid=True, no_location=True) if path.exists() else None
    )


@functools.cache
def adf():
    from jsonschema import Draft4Validator

    path = SCHEMAS / "adf-full.schema.json"
    return Draft4Validator(json.loads(path.read_bytes())) if path.exists() else None


@functools.cache
def jira():
    return _openapi(SCHEMAS / "jira-cloud-v3.openapi.json")


@functools.cache
def github(edition):
    path = GITHUB_FOLDER / f"{edition}.json"
    if not path.exists():
        _install_github()
    return _openapi(path)


def _openapi(path):
    """A function that gives what is wrong with a request."""
    from openapi_core import Config, OpenAPI
    from openapi_core.testing import MockRequest

    if not path.exists():
        return None
    spec = {**json.loads(path.read_bytes()), "servers": [{"url": "http://fake"}]}
    api = OpenAPI.from_dict(spec, config=Config(spec_validator_cls=None))

    def faults(request, path):
        mock = MockRequest(
            "http://fake",
            request.method,
            path,
            args=request.query,
            headers=dict(request.headers),
            data=request.raw or None,
        )
        return [f"{error}: {error.__cause__}" for error in api.iter_request_errors(mock)]

    return faults


@functools.cache
def _install_github():
    """Fetch GitHub's description of its API, and keep the part about issues: the whole is slow to load."""
    npm = shutil.which("npm")
    if not npm:
        return
    GITHUB_FOLDER.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=GITHUB_FOLDER) as folder:
        command = [npm, "pack", GITHUB_PACKAGE, "--silent", "--fetch-retries=0"]
        if subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True).returncode:
            return
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:
            for edition in GITHUB_EDITIONS:
                spec = json.load(archive.extractfile(f"package/generated/{edition}.json"))
                trimmed = Path(folder, "trimmed.json")
                trimmed.write_text(json.dumps(_trim(spec)), "utf-8")
                trimmed.replace(GITHUB_FOLDER / f"{edition}.json")


def _trim(spec):
    repo = "/repos/{owner}/{repo}"
    paths = {
        path: {method: {**operation, "responses": {}} for method, operation in operations.items()}
        for path, operations in spec["paths"].items()
        if path in ("/user", repo, f"{repo}/milestones") or path.startswith(f"{repo}/issues")
    }
    components, pending = {}, [paths]
    while pending:
        node = pending.pop()
        if isinstance(node, dict) and "$ref" in node:
            kind, name = node["$ref"].split("/")[-2:]
            if name not in components.setdefault(kind, {}):
                components[kind][name] = spec["components"][kind][name]
                pending.append(components[kind][name])
        elif isinstance(node, dict | list):
            pending.extend(node.values() if isinstance(node, dict) else node)
    return {"openapi": spec["openapi"], "info": spec["info"], "paths": paths, "components": components}
