"""A repository on the Hugging Face Hub. What is on this machine is used without asking the Hub."""

import glob
import json
import re
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from threading import Event
from typing import Any

from affectcore._runtime.errors import InputError
from affectcore._runtime.outputs import replacing
from affectcore._runtime.progress import task
from affectcore._runtime.resources import cache_folder

_NAME = re.compile(r"(?:\w[\w.-]*/)?\w[\w.-]*")
_COMMIT = re.compile(r"[0-9a-f]{40}")
_TIMEOUT_SECONDS = 15
_ANNOUNCED_BYTES = 20_000_000
_SECONDS_PER_LINE = 10


class Refused(InputError):
    """The Hub answered, and has no such repository or revision."""


def is_repository_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def read_note(name: str) -> Any:
    """What `write_note` kept, or None."""
    with suppress(OSError, ValueError):
        return json.loads((cache_folder("encoders") / f"{name}.json").read_bytes())
    return None


def write_note(name: str, content: object) -> None:
    """Keep an answer of the Hub's, if the cache can be written, to spare later runs the network."""
    _keep(cache_folder("encoders") / f"{name}.json", json.dumps(content))


def _keep(path: Path, text: str) -> None:
    with suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as temporary:
            temporary.write_text(text)


class Repository:
    """ORG/NAME[@REVISION]. Nothing is asked or read until it is used."""

    def __init__(self, spec: str) -> None:
        self.name, _, revision = spec.partition("@")
        self._revision = revision or None
        if not is_repository_name(self.name):
            raise InputError(f"hf:{spec} is not a model's name, which looks like hf:ORG/MODEL.")

    @property
    def _home(self) -> Path:
        from huggingface_hub import constants

        return Path(constants.HF_HUB_CACHE).expanduser() / f"models/{self.name}".replace("/", "--")

    @cached_property
    def commit(self) -> str:
        """The commit that the revision named when it was last downloaded, or else names now."""
        if self._revision and _COMMIT.fullmatch(self._revision):
            return self._revision
        with suppress(OSError):
            commit = (self._home / "refs" / (self._revision or "main")).read_text().strip()
            if _COMMIT.fullmatch(commit):
                return commit
        return self._resolve(self._revision)

    @property
    def location(self) -> str:
        return f"hf:{self.name}@{self.commit}"

    @property
    def folder(self) -> Path:
        """Where the files are once they are fetched."""
        return self._home / "snapshots" / self.commit

    def fetched(self) -> dict[str, int]:
        """The size of each file that is on this machine."""
        files = (file for file in self.folder.rglob("*") if file.is_file())
        return {file.relative_to(self.folder).as_posix(): file.stat().st_size for file in files}

    @cached_property
    def files(self) -> dict[str, int]:
        """The size of each file that the Hub has."""
        from huggingface_hub import HfApi

        if noted := read_note(f"{self.commit}-files"):
            return dict(noted)
        # Unlike the listing, this has a timeout, and tells a bad revision from a bad name.
        self._resolve(self.commit)
        with self._asking():
            entries = HfApi().list_repo_tree(self.name, recursive=True, revision=self.commit)
            files = {
                e.path: size for e in entries if (size := getattr(e, "size", None)) is not None
            }
        write_note(f"{self.commit}-files", files)
        return files

    def fetch(self, names: Iterable[str]) -> None:
        """Download those of these files that are not on this machine."""
        if missing := [name for name in names if not (self.folder / name).exists()]:
            self._download(missing)
        # huggingface_hub notes a branch's commit only if it is given the branch, which may move.
        reference = self._home / "refs" / (self._revision or "main")
        if self._revision != self.commit and self.folder.exists() and not reference.exists():
            _keep(reference, self.commit)

    def _download(self, missing: list[str]) -> None:
        size = sum(self.files[name] for name in missing)
        label = f"Downloading {self.name} ({_in_words(size)})"
        existing = next(folder for folder in (self._home, *self._home.parents) if folder.exists())
        if size > (free := shutil.disk_usage(existing).free):
            raise InputError(
                f"{self.name} takes {_in_words(size)}, and {existing} has {_in_words(free)} free. "
                "Make room, or set HF_HOME to a folder on another disk."
            )
        self._resolve(self.commit)  # Fails at once where a download would keep retrying.
        if size >= _ANNOUNCED_BYTES:
            print(f"{label} from huggingface.co. This happens only once.", file=sys.stderr)
        with self._asking():
            _transfer(self.name, self.commit, missing, size, label)

    def _resolve(self, revision: str | None) -> str:
        from huggingface_hub import HfApi

        try:
            with self._asking():
                info = HfApi().model_info(self.name, revision=revision, timeout=_TIMEOUT_SECONDS)
                return str(info.sha)
        except Refused as error:
            if revision is None:
                raise
            self._resolve(None)
            raise Refused(
                f"hf:{self.name} has no revision {revision!r}. Check the branch, tag or commit "
                "after the @."
            ) from error

    @contextmanager
    def _asking(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Its type depends on huggingface_hub's choice of HTTP client.
            failure = f"Cannot download hf:{self.name}"
            if _is_refusal(error):
                raise Refused(
                    f"{failure}: huggingface.co has no such model, or it is private. Check the "
                    "name, or log in with `hf auth login`."
                ) from error
            if isinstance(error, OSError) and error.strerror and error.filename:
                raise InputError(f"{failure} to {error.filename}: {error.strerror}.") from error
            raise InputError(
                f"{failure} from huggingface.co ({type(error).__name__}). Go online once, or give "
                "the model's folder or a vector file instead."
            ) from error


def _transfer(name: str, commit: str, files: list[str], size: int, label: str) -> None:
    """On a thread of its own, as snapshot_download would sit out a Ctrl-C until a file ends."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import tqdm

    abandoned = Event()
    received = [0]

    class Counter(tqdm):
        def __init__(self, *arguments: Any, **settings: Any) -> None:
            self._counts_bytes, self._count = settings.get("unit") == "B", 0
            total = settings.get("total")
            super().__init__(*arguments, total=total, disable=True)  # type: ignore[no-untyped-call]

        def update(self, n: int = 1) -> None:
            if abandoned.is_set():
                raise KeyboardInterrupt
            if self._counts_bytes:
                self._count += n
                received[0] = max(received[0], self._count)

    with ThreadPoolExecutor(1) as pool, task(label) as report:
        patterns = [glob.escape(file) for file in files]
        download = pool.submit(
            snapshot_download, name, revision=commit, allow_patterns=patterns, tqdm_class=Counter
        )
        said_at, said_share = time.monotonic(), 0.0
        try:
            while wait([download], timeout=0.1).not_done:
                report(share := min(received[0] / max(size, 1), 1))
                # Notebooks, scripts and logs have no bar.
                if share >= said_share + 0.1 and time.monotonic() >= said_at + _SECONDS_PER_LINE:
                    print(f"{label}: {share:.0%}", file=sys.stderr)
                    said_at, said_share = time.monotonic(), share
        finally:
            abandoned.set()
        download.result()
        report(1)


def _in_words(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"


def _is_refusal(error: BaseException | None) -> bool:
    """Whether the Hub answered that something is absent or private, rather than not answering."""
    status = getattr(getattr(error, "response", None), "status_code", None)
    return error is not None and (status in (401, 403, 404) or _is_refusal(error.__cause__))
