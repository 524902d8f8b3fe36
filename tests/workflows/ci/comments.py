"""A stand-in for GitHub's API for the comments of one pull request.

Its arguments are the files that get its port and its comments.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

comments: list[dict[str, object]] = []


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.answer()

    def do_POST(self) -> None:
        number = len(comments) + 1
        comments.append({"id": number, "user": {"type": "Bot"}, "body": self.body()})
        self.answer()

    def do_PATCH(self) -> None:
        number = int(self.path.rsplit("/", 1)[1])
        comments[number - 1]["body"] = self.body()
        self.answer()

    def body(self) -> str:
        length = int(self.headers["Content-Length"])
        return str(json.loads(self.rfile.read(length))["body"])

    def answer(self) -> None:
        text = json.dumps(comments)
        Path(sys.argv[2]).write_text(text)
        is_allowed = self.headers["Authorization"] == "Bearer secret"
        self.send_response(200 if is_allowed else 401)
        self.end_headers()
        self.wfile.write(text.encode())


server = HTTPServer(("127.0.0.1", 0), Handler)
Path(sys.argv[1]).write_text(str(server.server_port))
server.serve_forever()
