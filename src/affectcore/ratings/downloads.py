"""Published files, fetched once and checked against their hashes."""

import logging
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from affectcore._runtime.errors import InputError
from affectcore._runtime.progress import task
from affectcore._runtime.resources import cache_folder

_TIMEOUT_SECONDS = 30


class Download(NamedTuple):
    url: str
    sha256: str
    member: str | None = None  # The table's name, if the download is a zip.
    encoding: str | None = None


def fetch(download: Download, title: str) -> Path:
    """The table's path in the cache."""
    import pooch

    folder = cache_folder("ratings")
    remedy = f"Get {download.url} in a browser and pass that file instead of the name."
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        with task(f"Fetching {title}"):
            fetched = pooch.retrieve(
                download.url,
                known_hash=f"sha256:{download.sha256}",
                fname=PurePosixPath(download.url).name,
                path=folder,
                downloader=pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS),
                processor=pooch.Unzip() if download.member else None,
            )
    except OSError as error:  # The errors of requests are among these.
        from requests import HTTPError, RequestException

        if isinstance(error, HTTPError) and error.response is not None:
            cause = f"the server answered {error.response.status_code}"
        elif isinstance(error, RequestException):
            cause = "the server cannot be reached; are you offline?"
        else:
            cause = f"{folder} cannot be written; AFFECTCORE_CACHE names another folder"
        raise InputError(f"Cannot download {title} ({cause}). {remedy}") from error
    except ValueError as error:
        raise InputError(
            f"The download of {title} does not have the expected checksum, so it was discarded. "
            f"{remedy}"
        ) from error
    if download.member is None:
        return Path(fetched)
    return next(path for path in map(Path, fetched) if path.name == download.member)
