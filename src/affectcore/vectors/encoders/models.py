"""Where an encoder's files are: in a folder, or on the Hugging Face Hub."""

import hashlib
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

from affectcore._runtime.errors import InputError
from affectcore._runtime.outputs import replacing
from affectcore._runtime.resources import cache_folder
from affectcore.vectors.encoders.recipe import WEIGHTS, Recipe, read_json, read_recipe

_EXPORTS = ("onnx/model.onnx", "model.onnx")
_HUB_NAME = re.compile(r"(?:\w[\w.-]*/)?\w[\w.-]*")
_SETTINGS = re.compile(r"(\d+_\w+/)?[^/]+\.json")
_TIMEOUT_SECONDS = 15


def _export_in(folder: Path) -> Path | None:
    exports = [folder / name for name in _EXPORTS if (folder / name).exists()]
    return exports[0] if exports and (folder / "tokenizer.json").exists() else None


class Model(ABC):
    """An encoder's files."""

    name: str
    location: str
    folder: Path
    revision: str
    """Changes whenever the files do."""

    @abstractmethod
    def export(self) -> tuple[Path, Recipe] | None:
        """The ONNX file and how to use it, if the model can run that way."""

    @abstractmethod
    def fetch_weights(self) -> None:
        """Make `folder` ready for sentence-transformers."""


class FolderModel(Model):
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.name, self.location = self.folder.resolve().name, str(self.folder)
        marks = ("config.json", "modules.json", *_EXPORTS)
        if not any((folder / name).exists() for name in marks):
            raise InputError(
                f"{folder} is a folder, but holds no encoder (it has no config.json). "
                "Name a vector file, or an encoder's folder."
            )
        files = sorted([*folder.glob("*"), *folder.glob("[!.]*/*")])
        stamps = [
            (str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns)
            for file in files
            if file.is_file() and file.suffix not in (".csv", ".tsv", ".html", ".md")
        ]
        self.revision = hashlib.sha256(repr(stamps).encode()).hexdigest()[:40]

    def export(self) -> tuple[Path, Recipe] | None:
        file, recipe = _export_in(self.folder), read_recipe(self.folder)
        return (file, recipe) if file and recipe else None

    def fetch_weights(self) -> None:
        pass


class HubModel(Model):
    """ORG/MODEL[@REVISION]. A revision that is on this machine is used without asking the Hub."""

    def __init__(self, spec: str) -> None:
        self._repository, _, branch = spec.partition("@")
        self._branch = branch or None
        self.name = self.location = f"hf:{spec}"
        if not _HUB_NAME.fullmatch(self._repository):
            raise InputError(f"{self.name} is not a model's name, which looks like hf:ORG/MODEL.")

    @contextmanager
    def _downloading(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # Its type depends on huggingface_hub's choice of HTTP client.
            if _is_refusal(error):
                raise InputError(
                    f"Cannot download {self.name}: huggingface.co has no such model, or it is "
                    "private. Check the name, or log in with `hf auth login`."
                ) from error
            raise InputError(
                f"Cannot download {self.name} from huggingface.co ({type(error).__name__}). Go "
                "online once, or give the model's folder or a vector file instead."
            ) from error

    @cached_property
    def folder(self) -> Path:  # type: ignore[override]
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        with self._downloading():
            config = try_to_load_from_cache(self._repository, "config.json", revision=self._branch)
            if not isinstance(config, str):
                self._listing  # noqa: B018 - Fails at once where a download would keep retrying.
                config = hf_hub_download(self._repository, "config.json", revision=self._branch)
        return Path(config).parent

    @cached_property
    def revision(self) -> str:  # type: ignore[override]
        return self.folder.name

    @cached_property
    def _listing(self) -> list[str]:
        from huggingface_hub import model_info

        revision = self.revision if "folder" in vars(self) else self._branch
        info = model_info(self._repository, revision=revision, timeout=_TIMEOUT_SECONDS)
        return [file.rfilename for file in info.siblings or []]

    def _fetch(self, names: Iterable[str]) -> None:
        from huggingface_hub import hf_hub_download

        for name in names:
            if not (self.folder / name).exists():
                hf_hub_download(self._repository, name, revision=self.revision)

    def _has_weights(self) -> bool:
        return any((self.folder / name).exists() for name in WEIGHTS)

    def export(self) -> tuple[Path, Recipe] | None:
        # Noted once, so that later runs need no network and pool in the same way.
        note = cache_folder("encoders") / f"{self.revision}.json"
        if note.exists():
            noted, file = read_json(note), _export_in(self.folder)
            if noted is None and self._has_weights():
                return None
            if noted and file:
                return file, Recipe(**noted)
        with self._downloading():
            try:
                recipe = self._fetch_export()
            except Exception:
                if not (_export_in(self.folder) or self._has_weights()):
                    raise
                recipe = read_recipe(self.folder)
        file = _export_in(self.folder)
        with suppress(OSError, InputError):
            note.parent.mkdir(parents=True, exist_ok=True)
            with replacing(note) as temporary:
                temporary.write_text(json.dumps(asdict(recipe) if file and recipe else None))
        return (file, recipe) if file and recipe else None

    def _fetch_export(self) -> Recipe | None:
        self._fetch(filter(_SETTINGS.fullmatch, self._listing))
        exports = [name for name in _EXPORTS if name in self._listing]
        if not exports or not (recipe := self._original_recipe()):
            return None
        # The graph comes last, so that having it means having everything.
        parts = [name for name in self._listing if name.startswith(exports[0])]
        try:
            self._fetch(sorted(parts, reverse=True))
        except OSError as error:
            if not _is_refusal(error):  # Mirrors list files that they do not serve.
                raise
        return recipe

    def _original_recipe(self) -> Recipe | None:
        """An export such as Xenova's lacks the pooling settings, but names its original."""
        original = str(read_json(self.folder / "config.json").get("_name_or_path", "")).strip("/")
        bare = not {"modules.json", *WEIGHTS} & set(self._listing)
        if bare and "/" in original and _HUB_NAME.fullmatch(original):
            other = HubModel(original)
            try:
                if "modules.json" in other._listing:
                    names = filter(_SETTINGS.fullmatch, other._listing)
                    other._fetch(name for name in names if name != "tokenizer.json")
                    return read_recipe(other.folder)
            except OSError as error:
                if not _is_refusal(error):
                    raise
        return read_recipe(self.folder)

    def fetch_weights(self) -> None:
        if self._has_weights():
            return
        with self._downloading():
            own = [name for name in self._listing if re.fullmatch(r"(\d+_\w+/)?[^/]+", name)]
            safe = any(name.endswith(".safetensors") for name in own)
            weights = [name for name in own if name.endswith(".safetensors" if safe else ".bin")]
            self._fetch(name for name in own if name.endswith((".json", ".txt", ".model")))
            self._fetch(sorted(weights))


def _is_refusal(error: BaseException | None) -> bool:
    """Whether the Hub answered that a file is absent or private, rather than not answering."""
    status = getattr(getattr(error, "response", None), "status_code", None)
    return error is not None and (status in (401, 403, 404) or _is_refusal(error.__cause__))
