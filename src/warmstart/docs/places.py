"""Which folders are governed, and as what."""

from __future__ import annotations

from warmstart.base.files import MARKDOWN
from warmstart.base.text import fold

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from warmstart.base.config import Config

ARCHIVE_SUFFIXES = (*MARKDOWN, ".txt", ".rst", ".adoc")
_NOT_DOCUMENTS = ("readme", "index", "_index", "template", "agents", "claude", "gemini")


class Place:
    """A governed folder. `kind` is `own` (our format), `adopted` or `archive`."""

    __slots__ = ("append_only", "folder", "kind", "type")

    def __init__(self, folder: str, kind: str, doc_type: str, append_only: bool) -> None:
        self.folder = folder
        self.kind = kind
        self.type = doc_type
        self.append_only = append_only

    @property
    def listed(self) -> tuple[str, ...]:
        """The endings to scan for. The archive's pictures are no documents, but they are frozen too."""
        return ("",) if self.kind == "archive" else MARKDOWN

    @property
    def suffixes(self) -> tuple[str, ...]:
        return ARCHIVE_SUFFIXES if self.kind == "archive" else MARKDOWN

    def holds_document(self, path: str) -> bool:
        """False for a picture, and for the README, index or template that describes the folder."""
        folder, _, name = path.lower().rpartition("/")
        if not name.endswith(self.suffixes) or name[0] == ".":
            return False
        # Deeper down, a README may be the record itself: `adr/0007-queues/README.md`.
        nested = self.kind != "own" and folder != self.folder.lower()
        return nested or name.partition(".")[0] not in _NOT_DOCUMENTS


class Places:
    def __init__(self, config: Config) -> None:
        own = [Place(each["folder"], "own", name, name == "adr") for name, each in config.types.items()]
        adopted = [
            Place(each["folder"], "adopted", each["type"], each["append_only"]) for each in config.adopted
        ]
        archive = Place(config.archive, "archive", "", True)
        # Where two name one folder, the later wins. Case is ignored, as macOS and Windows ignore it.
        self._by_folder = {fold(place.folder): place for place in [*reversed(own), *adopted, archive]}
        self._known: dict[str, Place | None] = {}
        self.all = list(self._by_folder.values())

    def of(self, path: str) -> Place | None:
        """The innermost governed folder that holds `path`."""
        folder = path.rpartition("/")[0]
        if folder not in self._known:
            above = fold(folder)
            while above and above not in self._by_folder:
                above = above.rpartition("/")[0]
            self._known[folder] = self._by_folder.get(above)
        return self._known[folder]

    def in_archive(self, path: str) -> bool:
        place = self.of(path)
        return place is not None and place.kind == "archive"

    @staticmethod
    def nearest(choices: Sequence[Place], here: str | None) -> list[Place]:
        """Those that share the most folders with `here`: in a monorepo, the package's own."""
        own = fold(here or "").split("/")
        above = ["/".join(own[:depth]) + "/" for depth in range(1, len(own) + 1)]
        depths = [sum(map(f"{fold(place.folder)}/".startswith, above)) for place in choices]
        return [place for place, depth in zip(choices, depths, strict=True) if depth == max(depths)]

    def inside(self, path: str) -> list[Place]:
        """The governed folders that are `path` or lie below it."""
        prefix = fold(path).rstrip("/") + "/" if path else ""
        return [place for folder, place in self._by_folder.items() if f"{folder}/".startswith(prefix)]
