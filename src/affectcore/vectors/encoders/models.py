"""Where an encoder's files are, in a folder or on the Hub, and which of them it needs."""

import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from affectcore._runtime.errors import InputError
from affectcore.vectors.encoders.recipe import Recipe, read_json, read_recipe
from affectcore.vectors.encoders.transformer import is_supported
from affectcore.vectors.hub import Refused, Repository, is_repository_name, read_note, write_note

_EXPORTS = ("onnx/model.onnx", "model.onnx")
_SETTINGS = re.compile(
    r"(\d+_\w+/)?(modules|config|config_sentence_transformers|sentence_bert_config"
    r"|tokenizer_config|model\.safetensors\.index)\.json"
)
_PICKLES = re.compile(r"pytorch_model.*\.bin(\.index\.json)?")
# How an ONNX graph names a file that holds its weights.
_EXTERNAL_DATA = re.compile(rb"\n\x08location\x12([\x01-\x7f])")


class Model(ABC):
    """An encoder's files."""

    name: str

    @property
    @abstractmethod
    def location(self) -> str:
        """What opens exactly this model again."""

    @property
    @abstractmethod
    def revision(self) -> str | None:
        """The Hub's commit."""

    @property
    @abstractmethod
    def identity(self) -> str:
        """Changes whenever the files do."""

    @property
    @abstractmethod
    def folder(self) -> Path:
        """Holds the settings, and whatever has been fetched."""

    @property
    @abstractmethod
    def files(self) -> list[str]:
        """All that can be fetched, as paths inside the folder."""

    @abstractmethod
    def fetch(self, names: Iterable[str]) -> None:
        """Bring these files into the folder."""

    @cached_property
    def recipe(self) -> Recipe:
        return read_recipe(self.folder, exported=not self.weights(""))

    @property
    def export(self) -> str | None:
        return next((name for name in _EXPORTS if name in self.files), None)

    def holds(self, names: list[str]) -> bool:
        """Whether these files need no fetching."""
        return all((self.folder / name).exists() for name in names)

    def files_in(self, module: str) -> list[str]:
        return [name for name in self.files if PurePosixPath(name).parent == PurePosixPath(module)]

    def safetensors(self, module: str) -> list[str]:
        """A module's model.safetensors or its shards; none unless all are there."""
        index = read_json(self.folder / module / "model.safetensors.index.json")
        for names in ["model.safetensors"], set(index.get("weight_map", {}).values()):
            paths = [str(PurePosixPath(module, name)) for name in names]
            if set(paths) <= set(self.files):
                return paths
        return []

    def weights(self, module: str) -> list[str]:
        """A module's safetensors, or else PyTorch's own files."""
        pickles = [name for name in self.files_in(module) if _PICKLES.fullmatch(Path(name).name)]
        return self.safetensors(module) or pickles


class FolderModel(Model):
    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self.name = folder.resolve().name
        marks = ("config.json", "modules.json", *_EXPORTS)
        if not any((folder / name).exists() for name in marks):
            raise InputError(
                f"{folder} is a folder, but holds no encoder (it has no config.json). "
                "Name a vector file, or an encoder's folder."
            )

    @property
    def location(self) -> str:
        return str(self._folder)

    @property
    def revision(self) -> None:
        return None

    @cached_property
    def identity(self) -> str:
        stamps = [
            (str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns)
            for file in (self._folder / name for name in self.files)
            if file.suffix not in (".csv", ".tsv", ".html", ".md")
        ]
        return hashlib.sha256(repr(stamps).encode()).hexdigest()

    @property
    def folder(self) -> Path:
        return self._folder

    @cached_property
    def files(self) -> list[str]:
        found = sorted([*self._folder.glob("*"), *self._folder.glob("[!.]*/*")])
        return [file.relative_to(self._folder).as_posix() for file in found if file.is_file()]

    def fetch(self, names: Iterable[str]) -> None:
        pass


class HubModel(Model):
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self.name = repository.name.rpartition("/")[2]

    @property
    def location(self) -> str:
        return self._repository.location

    @property
    def revision(self) -> str:
        return self._repository.commit

    @property
    def identity(self) -> str:
        return self.location

    @property
    def folder(self) -> Path:
        self.fetch(filter(_SETTINGS.fullmatch, self.files))
        return self._repository.folder

    @cached_property
    def files(self) -> list[str]:
        fetched = list(self._repository.fetched())
        if _is_whole(self._repository.folder, fetched):
            return fetched
        try:
            return list(self._repository.files)
        except InputError:
            # Another program may have fetched all that this model has.
            if any(name.endswith((".safetensors", ".bin", ".onnx")) for name in fetched):
                return fetched
            raise

    def fetch(self, names: Iterable[str]) -> None:
        wanted = list(names)
        self._repository.fetch(wanted)
        for graph in set(wanted) & set(_EXPORTS):
            self._repository.fetch(self._external_data(graph))

    def _external_data(self, graph: str) -> list[str]:
        content = (self._repository.folder / graph).read_bytes()
        names = {content[m.end() : m.end() + ord(m[1])] for m in _EXTERNAL_DATA.finditer(content)}
        paths = (str(PurePosixPath(graph).parent / name.decode(errors="replace")) for name in names)
        return [path for path in paths if path in self.files]

    @cached_property
    def recipe(self) -> Recipe:
        """An export such as Xenova's lacks the pooling settings, but names its original."""
        own = read_recipe(self.folder, exported=not self.weights(""))
        name = str(read_json(self.folder / "config.json").get("_name_or_path", "")).strip("/")
        bare = "modules.json" not in self.files and not self.weights("")
        if not (bare and "/" in name and is_repository_name(name)):
            return own
        if noted := read_note(f"{self.revision}-recipe"):
            return Recipe(**noted)
        original = Repository(name)
        try:
            if "modules.json" not in original.fetched():
                original.fetch(filter(_SETTINGS.fullmatch, original.files))
            if "modules.json" in original.fetched():
                own = replace(read_recipe(original.folder, exported=True), root="")
        except Refused:
            pass
        except InputError:  # Offline: a guess, which is not noted.
            return own
        write_note(f"{self.revision}-recipe", asdict(own))
        return own


def _is_whole(folder: Path, fetched: list[str]) -> bool:
    """Whether a snapshot is plainly a complete sentence encoder, with nothing to ask the Hub."""
    needed = {"modules.json", "sentence_bert_config.json", "1_Pooling/config.json"}
    needed |= {"config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"}
    if not needed <= set(fetched):
        return False
    recipe = read_recipe(folder, exported=False)
    runs = is_supported(read_json(folder / "config.json"))
    return runs and bool(recipe.poolings) and not recipe.dense
