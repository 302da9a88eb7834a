"""The server answers only its own pages.

Every address starts with a token that is new at each start. It is no cookie, since a browser would hand that to any
other program on this machine that serves pages.
"""

import secrets
from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.util import shift_path_info

LOOPBACK = "127.0.0.1"
REFUSAL = b"This address is not the app's. Start aspogamo again, and use the page that it opens."
HEADERS = [
    (
        "Content-Security-Policy",
        "default-src 'self'; img-src 'self' data:; media-src 'self' blob:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
]

Wsgi = Callable[[dict[str, Any], Callable[..., Any]], Iterable[bytes]]


def guarded(application: Wsgi, token: str) -> Wsgi:
    def answer(request: dict[str, Any], start_response: Callable[..., Any]) -> Iterable[bytes]:
        if not _is_own(request, token):
            start_response("403 Forbidden", [("Content-Type", "text/plain"), *HEADERS])
            return [REFUSAL]
        return application(request, lambda status, headers, *more: start_response(status, headers + HEADERS, *more))

    return answer


def _is_own(request: dict[str, Any], token: str) -> bool:
    """The Host shows up a foreign name that was pointed here. A browser names the Origin of whatever changes things."""
    host = f"{LOOPBACK}:{request['SERVER_PORT']}"
    origins = [f"http://{host}", None] if request["REQUEST_METHOD"] in ("GET", "HEAD") else [f"http://{host}"]
    given = shift_path_info(request) or ""
    return (
        request.get("HTTP_HOST") == host
        and request.get("HTTP_ORIGIN") in origins
        and secrets.compare_digest(given.encode(), token.encode())
    )
