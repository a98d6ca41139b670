"""Fetching one file or folder of a corpus. The destination appears whole and verified, or not at all."""

import hashlib
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from graphwriter.errors import DataError

_ARCHIVE_SUFFIXES = (".zip", ".tar.gz")
_CHUNK_BYTES = 1 << 16
_TIMEOUT_SECONDS = 30


def digest(path: Path) -> str:
    """A SHA-256 of a file's contents, or of the contents of a folder's files in any order.

    Hosts rebuild their archives, so the archive's own checksum would go stale.
    """
    files = [path] if path.is_file() else [file for file in path.rglob("*") if file.is_file()]
    parts = sorted(hashlib.sha256(file.read_bytes()).digest() for file in files)
    return hashlib.sha256(b"".join(parts)).hexdigest()


def fetch(url: str, member: str, destination: Path, *, downloads: Path, expected: str | None = None) -> None:
    """Put the file at `url`, or the file or folder `member` of the archive there, at `destination`.

    Args:
        member: A path in the archive, under any leading folders.
        downloads: Where archives are kept for their other members, and partial downloads for resuming.
        expected: The `digest` of the result, if it is known.
    """
    from filelock import FileLock

    download = downloads / f"{hashlib.sha256(url.encode()).hexdigest()[:8]}-{PurePosixPath(url).name}"
    try:
        downloads.mkdir(parents=True, exist_ok=True)
        destination.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{download}.lock"), tempfile.TemporaryDirectory(dir=downloads) as scratch:
            if destination.exists():  # Another process fetched it while this one waited.
                return
            if not download.exists():
                _download(url, download)
            result = Path(scratch, "result")
            problem = _unpack(download, member, result)
            if not problem and expected not in (None, digest(result)):
                problem = "differs from the published corpus"
            if problem:
                download.unlink(missing_ok=True)
                raise DataError(f"the download from {url} {problem}, and has been discarded")
            result.rename(destination)
    except OSError as error:  # The errors of requests are OSErrors too.
        raise DataError(f"could not download {url}: {error}") from None


def _download(url: str, path: Path) -> None:
    import requests
    from tqdm.auto import tqdm

    partial, version = Path(f"{path}.part"), Path(f"{path}.etag")
    headers = {"Accept-Encoding": "identity"}
    if partial.exists() and version.exists() and partial.stat().st_size:
        # Asking again for the last byte keeps the range valid when nothing else is missing.
        # If-Range has the server send everything if its file has changed since.
        headers |= {"Range": f"bytes={partial.stat().st_size - 1}-", "If-Range": version.read_text()}
    with requests.get(url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        start = partial.stat().st_size - 1 if response.status_code == requests.codes.partial else 0
        length = response.headers.get("Content-Length", "")
        total = start + int(length) if length.isdigit() else None
        with (
            partial.open("ab") as file,
            tqdm(desc=PurePosixPath(url).name, initial=start, total=total, unit="B", unit_scale=True) as bar,
        ):
            file.truncate(start)
            version.unlink(missing_ok=True)
            if "ETag" in response.headers:
                version.write_text(response.headers["ETag"])
            for chunk in response.iter_content(_CHUNK_BYTES):
                bar.update(file.write(chunk))
    if total and partial.stat().st_size < total:
        raise ConnectionError("the connection closed early")
    partial.rename(path)
    version.unlink(missing_ok=True)


def _unpack(download: Path, member: str, result: Path) -> str | None:
    """Write `member` to `result`, or say what is wrong with the archive."""
    if not download.name.endswith(_ARCHIVE_SUFFIXES):
        download.rename(result)
        return None
    try:
        for name, contents in _archive_files(download):
            _, found, rest = f"/{name}/".partition(f"/{member}/")
            if not found or name.startswith("__MACOSX/"):
                continue
            target = result / rest
            if not target.resolve().is_relative_to(result.resolve()):
                return f"has the file {name!r}, which lies outside its folder"
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as file:
                shutil.copyfileobj(contents, file)
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError) as error:
        return f"is not a whole archive ({str(error).splitlines()[0]})"
    return None if result.exists() else f"has no {member}"


def _archive_files(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """Plain files only: links are never followed or made."""
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir():
                    with zipped.open(entry) as contents:
                        yield entry.filename, contents
    else:
        with tarfile.open(path) as tarred:
            for item in tarred:
                if item.isfile() and (extracted := tarred.extractfile(item)):
                    yield item.name, extracted
