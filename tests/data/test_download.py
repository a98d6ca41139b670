import hashlib
import io
import random
import tarfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from graphwriter.data import corpora
from graphwriter.data.download import digest
from graphwriter.data.readers import read
from graphwriter.errors import DataError

FILES = {
    "top/train/a.csv": b"a,p,b\n",
    "top/train/more/b.csv": b"c,p,d\n",
    "top/dev.csv": b"e,p,f\n",
    "top/padding": random.Random(0).randbytes(400_000),
}


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return data.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.server.body
        if body is None:
            self.send_error(404)
            return
        etag = f'"{hashlib.sha256(body).hexdigest()}"'
        resumes = self.headers["If-Range"] == etag
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-")) if resumes else 0
        self.server.starts.append(start)
        self.send_response(206 if resumes else 200)
        self.send_header("ETag", etag)
        self.send_header("Content-Length", str(len(body) - start))
        self.end_headers()
        self.wfile.write(body[start : self.server.stop])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Serve the corpus `toy` from this machine."""
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.starts = []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.delenv("GRAPHWRITER_DATA", raising=False)
    monkeypatch.setenv("GRAPHWRITER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def set_up(body, name="toy.zip", stop=None, **digests):
        server.body, server.stop = body, stop
        url = f"http://127.0.0.1:{server.server_port}/{name}"
        corpus = corpora.Corpus("toy", "csv", "toy", {"train": "train", "dev": "dev.csv"}, url, digests=digests)
        monkeypatch.setitem(corpora.CORPORA, "toy", corpus)
        return server

    yield set_up
    server.shutdown()
    server.server_close()


def subjects(source):
    return [example.entities[0] for example in read(source)]


@pytest.mark.parametrize(("pack", "name"), [(zipped, "toy.zip"), (tarred, "toy.tar.gz")])
def test_one_download_serves_every_split_and_reader(serve, pack, name):
    server = serve(pack(FILES), name)
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(subjects, ["toy", "toy", "toy:dev"])) == [["a", "c"], ["a", "c"], ["e"]]
    assert server.starts == [0]


def test_a_plain_file_is_verified(serve, tmp_path):
    (tmp_path / "good").write_bytes(b"e,p,f\n")
    serve(b"x,p,f\n", "{file}", dev=digest(tmp_path / "good"))
    with pytest.raises(DataError, match="differs from the published corpus"):
        read("toy:dev")
    serve(b"e,p,f\n", "{file}", dev=digest(tmp_path / "good"))
    assert subjects("toy:dev") == ["e"]


@pytest.mark.parametrize("is_rebuilt", [False, True])
def test_an_interrupted_download_resumes_unless_the_archive_changed(serve, is_rebuilt):
    body = zipped(FILES)
    serve(body, stop=200_000)
    with pytest.raises(DataError, match="could not download.*Try again"):
        read("toy")
    server = serve(zipped({"top/new": b"", **FILES}) if is_rebuilt else body)
    assert subjects("toy") == ["a", "c"]
    assert (server.starts[-1] == 0) == is_rebuilt


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (None, "404"),
        (b"<html>Sign in</html>", "not a whole archive"),
        (zipped({"other": b""}), "has no train"),
        (zipped({"train/a.csv": b"a,p,b", "train/../../../escaped": b""}), "outside its folder"),
    ],
    ids=["missing", "web page", "other files", "escaping"],
)
def test_a_bad_download_leaves_nothing_in_the_way(serve, tmp_path, body, message):
    serve(body)
    with pytest.raises(DataError, match=f"{message}.*put your own copy at"):
        read("toy")
    assert not list(tmp_path.rglob("escaped"))
    serve(zipped(FILES))
    assert subjects("toy") == ["a", "c"]
